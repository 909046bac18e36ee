"""`cleansheet follow`: a folder of walks and runs becomes a character who goes where he is told."""

import fnmatch
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cleansheet.cli import motion_files as options
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.files import check_writable

if TYPE_CHECKING:
    from cleansheet.motion import Character, Clip, Skeleton
    from cleansheet.synthesis import Database, Route

_SHAPES = ("circle", "eight")
_OFF_PACE = 0.25  # share by which the speed may miss the one asked for without a warning


def follow(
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
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="glb, gltf, bvh, png, gif, mp4 or html. May repeat."
        ),
    ] = None,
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
    port: Annotated[int, typer.Option(metavar="N", help="The page's port.")] = 8080,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    units: options.Units = None,
    up: options.Up = None,
    fps: options.Fps = None,
    skeleton: options.Asf = None,
    roles: options.Roles = None,
    as_json: options.Json = False,
) -> None:
    """Walk or run along a path, or to wherever the ground is clicked."""
    from cleansheet import synthesis
    from cleansheet.cli.output import print_json
    from cleansheet.synthesis.database import clips_of
    from cleansheet.synthesis.following import check_request

    check_request(method, speed)
    outputs, kept = output or [], [file for file in (distances, save_database) if file is not None]
    if path is None and (outputs or (not kept and (method != "matching" or as_json))):
        raise InputError("Give --path FILE, circle or eight. Without it the page opens, which uses matching.")
    route = None if path is None else _route(path, require_number("--radius", radius, low=0.1, high=100.0))
    stored = clips.suffix.lower() == ".npz" and not clips.is_dir()
    files = [clips] if stored else _files(clips, only or ["*"])
    _check_outputs(outputs, distances, save_database, [*files, *([character] if character else [])])
    onto, worn = (None, None) if character is None else _character(character)
    if stored:
        database = synthesis.load_database(clips)
        if onto is not None:
            database = synthesis.Database.of(clips_of(database), skeleton=onto, mirror=False)
    else:
        takes, own = _read(files, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles)
        worn = own if onto is None else worn
        with options.about(clips):
            database = synthesis.Database.of(takes, skeleton=onto, mirror=mirror)

    report: dict[str, Any] = {"clips": len(database.names), "frames": len(database)}
    with options.about(clips):
        if route is None and not kept:
            return _serve(database, worn, speed, port, not no_browser)
        if route is not None:
            walk = replace(synthesis.follow(database, route, method=method, speed=speed), name="Follow")
            report |= {"method": method, **_measure(walk, database, route, speed)}
            _write(walk, database, worn, outputs)
    if distances is not None:
        _draw(database, speed, distances)
    if save_database is not None:
        synthesis.write_database(database, save_database)
    report["files"] = [str(file) for file in (*outputs, *kept)]
    print_json(report) if as_json else _print(report)


def _route(path: str, radius: float) -> "Route":
    from cleansheet.synthesis import Route

    if path.lower() in _SHAPES:
        return Route.circle(radius) if path.lower() == "circle" else Route.eight(radius)
    if not Path(path).exists():
        raise InputError(f"{path}: no such file. Give --path a file of x,z rows, or {' or '.join(_SHAPES)}.")
    return Route.load(path)


def _files(source: Path, patterns: list[str]) -> list[Path]:
    from cleansheet.formats import READABLE

    if not source.exists():
        raise InputError(f"{source}: no such folder. Name one that holds walks and runs.")
    if not source.is_dir():
        return [source]
    kinds = [suffix for suffix in READABLE if suffix != ".asf"]
    found = [
        file
        for file in sorted(source.rglob("*"))
        if file.suffix.lower() in kinds
        and file.is_file()
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(source).parts)
    ]
    if not found:
        raise InputError(f"{source} holds no motion files. Put walks and runs there, as {', '.join(kinds)}.")
    chosen = [
        file
        for file in found
        if any(fnmatch.fnmatch(name, pattern) for name in (file.name, file.stem) for pattern in patterns)
    ]
    if not chosen:
        names = ", ".join(file.name for file in found[:5])
        raise InputError(
            f"No file in {source} fits --only {' '.join(patterns)}. It has {names}, for example."
        )
    return chosen


def _check_outputs(
    outputs: list[Path], picture: Path | None, database: Path | None, inputs: list[Path]
) -> None:
    from cleansheet.formats import WRITABLE
    from cleansheet.render.output import PICTURE_SUFFIXES, check_picture

    wanted = [(file, (*WRITABLE, *PICTURE_SUFFIXES)) for file in outputs]
    for file, suffixes in [*wanted, (picture, (".png",)), (database, (".npz",))]:
        if file is None:
            continue
        if file.suffix.lower() not in suffixes:
            raise InputError(f"Cannot write {file}: end its name in {' or '.join(suffixes)}.")
        if file.exists() and any(other.exists() and file.samefile(other) for other in inputs):
            raise InputError(f"{file} is an input, and would be overwritten. Choose another name or folder.")
        (check_picture if file.suffix.lower() in PICTURE_SUFFIXES else check_writable)(file)


def _read(files: list[Path], **reading: Any) -> "tuple[list[Clip], Character | None]":
    """Every humanoid take, and the meshes of the first one's file."""
    from cleansheet.cli.output import progress
    from cleansheet.motion.rig import Rig

    takes: list[Clip] = []
    character, faults = None, []
    for file in progress(files, "Reading"):
        asset = options.open_asset(file, **reading)
        found = [clip[1:] if asset.t_pose_first else clip for clip in asset.clips]
        if not found:
            faults.append(f"{file} has no animation.")
            continue
        try:
            with options.about(file):
                Rig.of(found[0])
        except InputError as error:
            faults.append(str(error))
            continue
        character = character if takes else asset.character
        takes += [replace(c, name=f"{file.stem} {c.name}" if len(found) > 1 else file.stem) for c in found]
    if not takes:
        raise InputError(f"There is no humanoid's motion to use. {faults[0]}")
    for fault in faults:
        warnings.warn(f"{fault} It is left out.", InputWarning, stacklevel=1)
    return takes, character


def _character(file: Path) -> "tuple[Skeleton, Character | None]":
    from cleansheet.motion.rig import Rig

    asset = options.open_asset(file)
    with options.about(file):
        Rig.of(asset.skeleton)
    return asset.skeleton, asset.character


def _dressed(database: "Database", character: "Character | None") -> "Character":
    from cleansheet.render.scene import stage

    rest = database.rig.from_standard(database.frames[:1])
    return stage(rest, character=character).actors[0].character


def _measure(walk: "Clip", database: "Database", route: "Route", speed: float | None) -> dict[str, float]:
    from cleansheet.motion.rig import measure

    errors = route.errors(database.rig.to_standard(walk).translations[:, 0])
    quality, pace = measure(walk, rig=database.rig), route.length / max(walk.duration, 1e-9)
    if speed is not None and abs(pace / speed - 1.0) > _OFF_PACE:
        message = f"He goes at {pace:.1f} m/s and not {speed:g}. Add clips at that speed."
        warnings.warn(message, InputWarning, stacklevel=1)
    return {
        "length": route.length,
        "duration": walk.duration,
        "speed": pace,
        "mean_error": errors.mean(),
        "max_error": errors.max(),
        "pop": quality.pop,
        "skate": quality.skate,
    }


def _write(walk: "Clip", database: "Database", character: "Character | None", outputs: list[Path]) -> None:
    from cleansheet.formats import WRITABLE, write
    from cleansheet.render.output import write_picture

    for file in outputs:
        if file.suffix.lower() in WRITABLE:
            write(walk, file, character=_dressed(database, character))
        else:
            write_picture(walk if character else database.rig.to_standard(walk), file, character=character)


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
    from cleansheet.synthesis import Matcher

    if character is None:  # The built-in keeper can wear the standard skeleton.
        database = replace(database, model=database.rig.standard)
    matcher = Matcher(database)
    with serve("cleansheet follow", port=port, browser=browser) as server:
        page = FollowPage(server, matcher, _dressed(database, character), speed=speed)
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
    options.print_rows([*((name, text.format(**report)) for name, text in rows), *wrote])
