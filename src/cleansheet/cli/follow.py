"""`cleansheet follow`: a folder of walks and runs becomes a character who goes where he is told."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cleansheet.cli.motion_files import ReadOptions, with_reading
from cleansheet.cli.options import Json, NoBrowser, Port, output_files
from cleansheet.cli.output import print_json, print_rows, progress
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.messages import about

if TYPE_CHECKING:
    from cleansheet.motion import Character, Clip, Skeleton
    from cleansheet.synthesis import Database, Route

_SHAPES = ("circle", "eight")


@with_reading
def follow(
    reading: ReadOptions,
    clips: Annotated[
        Path,
        typer.Argument(metavar="CLIPS", help="A folder of walks and runs, one file, or a saved database."),
    ],
    path: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|circle|eight", help="Rows of x,z in metres. With none, the browser opens."
        ),
    ] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="graph, matching or bend.")] = "matching",
    output: Annotated[list[Path] | None, output_files("glb, gltf, bvh, png, gif, mp4 or html.")] = None,
    speed: Annotated[
        float | None, typer.Option(metavar="M/S", help="The clips' median if not given.")
    ] = None,
    radius: Annotated[
        float, typer.Option(metavar="M", help="Of the circle, or each half of the eight.")
    ] = 4.0,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Use the files with such names: '16_*'.")
    ] = None,
    mirror: Annotated[bool, typer.Option(help="Also use each clip's mirror image.")] = True,
    character: Annotated[Path | None, typer.Option(metavar="FILE", help="A humanoid to play it.")] = None,
    distances: Annotated[
        Path | None, typer.Option("--map", metavar="FILE.png", help="Draw the pose distance map.")
    ] = None,
    save_database: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="Keep the prepared clips, to give as CLIPS.")
    ] = None,
    port: Port = 8080,
    no_browser: NoBrowser = False,
    as_json: Json = False,
) -> None:
    """Walk or run along a path, or to wherever the ground is clicked."""
    from cleansheet import batch, synthesis
    from cleansheet.synthesis.database import clips_of
    from cleansheet.synthesis.following import check_request, measure_walk

    check_request(method, speed)
    outputs, kept = output or [], [file for file in (distances, save_database) if file is not None]
    if path is None and (outputs or (not kept and (method != "matching" or as_json))):
        raise InputError("Give --path FILE, circle or eight. Without it the page opens, which uses matching.")
    route = None if path is None else _route(path, require_number("--radius", radius, low=0.1, high=100.0))
    stored = clips.suffix.lower() == ".npz" and not clips.is_dir()
    files = [clips] if stored else batch.choose_files(clips, only or ["*"])
    _check_outputs(outputs, distances, save_database, [*files, character])
    onto, worn = (None, None) if character is None else _character(character)
    if stored:
        database = synthesis.load_database(clips)
        if onto is not None:
            database = synthesis.Database.of(clips_of(database), skeleton=onto, mirror=False)
    else:
        takes, own = batch.read_humanoids(progress(files, "Reading"), reading.read)
        worn = own if onto is None else worn
        with about(clips):
            database = synthesis.Database.of(takes, skeleton=onto, mirror=mirror)

    report: dict[str, Any] = {"clips": len(database.names), "frames": len(database)}
    with about(clips):
        if route is None and not kept:
            return _serve(database, worn, speed, port, not no_browser)
        if route is not None:
            walk = replace(synthesis.follow(database, route, method=method, speed=speed), name="Follow")
            report |= {"method": method, **measure_walk(walk, database, route, speed)}
            _write(walk, database, worn, outputs)
    if distances is not None:
        _draw(database, speed, distances)
    if save_database is not None:
        synthesis.write_database(database, save_database)
    report["files"] = [str(file) for file in (*outputs, *kept)]
    if as_json:
        print_json(report)
    else:
        _print(report)


def _route(path: str, radius: float) -> "Route":
    from cleansheet.synthesis import Route

    if path.lower() in _SHAPES:
        return Route.circle(radius) if path.lower() == "circle" else Route.eight(radius)
    if not Path(path).exists():
        raise InputError(f"{path}: no such file. Give --path a file of x,z rows, or {' or '.join(_SHAPES)}.")
    return Route.load(path)


def _check_outputs(
    outputs: list[Path], picture: Path | None, database: Path | None, inputs: list[Path | None]
) -> None:
    from cleansheet.render.output_paths import check_export

    for file in outputs:
        check_export(file, inputs=inputs)
    if picture is not None:
        check_export(picture, inputs=inputs, suffixes=(".png",))
    if database is not None:
        check_export(database, inputs=inputs, suffixes=(".npz",))


def _character(file: Path) -> "tuple[Skeleton, Character | None]":
    from cleansheet.formats.reading import read_asset
    from cleansheet.motion.rig import Rig

    asset = read_asset(file)
    with about(file):
        Rig.of(asset.skeleton)
    return asset.skeleton, asset.character


def _write(walk: "Clip", database: "Database", character: "Character | None", outputs: list[Path]) -> None:
    from cleansheet.render.export import export
    from cleansheet.render.output_paths import is_picture
    from cleansheet.render.scene import dressed

    for file in outputs:
        # With no character of his own, a picture shows the built-in keeper on the standard skeleton.
        clip = database.rig.to_standard(walk) if is_picture(file) and not character else walk
        export([clip], file, character=dressed(clip.skeleton, character))


def _draw(database: "Database", speed: float | None, file: Path) -> None:
    from cleansheet.render.distance_map import write_distance_map
    from cleansheet.synthesis import MotionGraph

    try:
        source: Database | MotionGraph = MotionGraph.of(database, speed=speed)
    except InputError as error:  # The map is most wanted when there is no graph.
        warnings.warn(str(error), InputWarning, stacklevel=1)
        source = database
    write_distance_map(source, file)


def _serve(
    database: "Database", character: "Character | None", speed: float | None, port: int, browser: bool
) -> None:
    from cleansheet.app.follow import RATE, FollowPage
    from cleansheet.app.server import serve, ticks
    from cleansheet.render.scene import dressed
    from cleansheet.synthesis import Matcher

    if character is None:  # The built-in keeper can wear the standard skeleton.
        database = replace(database, model=database.rig.standard)
    matcher = Matcher(database)
    with serve("cleansheet follow", port=port, browser=browser) as server:
        page = FollowPage(server, matcher, dressed(database.rig.skeleton, character), speed=speed)
        for dt in ticks(RATE):
            page.step(dt)


def _print(report: dict[str, Any]) -> None:
    rows = [("Motion", "{clips} clips, {frames:,} frames")]
    if "method" in report:
        rows += [
            ("Path", "{length:.1f} m in {duration:.1f} s ({speed:.1f} m/s) by {method}"),
            ("Error", "{mean_error:.2f} m on average, {max_error:.2f} m at most"),
            ("Quality", "pop {pop:.3f} m, skate {skate:.1%}"),
        ]
    wrote = [("Wrote", file) for file in report["files"]]
    print_rows([*((name, text.format(**report)) for name, text in rows), *wrote])
