"""`cleansheet solve`: markers, keypoints or inertial sensors to a clip."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cleansheet.cli.motion_files import Fps, Units, Up
from cleansheet.cli.options import Json, output_files
from cleansheet.cli.output import print_json, print_rows
from cleansheet.errors import InputError, require_number
from cleansheet.messages import about

if TYPE_CHECKING:
    from cleansheet.capture import Solution
    from cleansheet.motion.skeleton import Skeleton


def _option(metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel)


_POINTS, _SENSORS = "Markers and keypoints", "Inertial sensors"


def solve(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A C3D, TRC or CSV file, or a folder of cameras' keypoints."),
    ],
    output: Annotated[
        list[Path] | None, output_files("A .glb, .gltf, .bvh, .png, .gif, .mp4 or .html.")
    ] = None,
    plot: Annotated[
        Path | None, _option("FILE", "Plot residuals, gaps and repairs: .png, .svg or .pdf.")
    ] = None,
    markers: Annotated[Path | None, _option("FILE", "A TOML file of another marker set.", _POINTS)] = None,
    subject: Annotated[str | None, _option("NAME", "Whose markers, if several people's.", _POINTS)] = None,
    cameras: Annotated[Path | None, _option("FILE", "The cameras' calibration, in TOML.", _POINTS)] = None,
    smooth: Annotated[
        float | None, _option("HZ", "Low-pass cut-off, or 0. Keypoints get 7 if not given.", _POINTS)
    ] = None,
    pose: Annotated[str | None, _option("n|t", "The calibration pose: n if not given.", _SENSORS)] = None,
    still: Annotated[float | None, _option("S", "How long it is held: 1 if not given.", _SENSORS)] = None,
    forward: Annotated[
        str | None, _option("AXES", "The sensor axes that point ahead in it: z if not given.", _SENSORS)
    ] = None,
    height: Annotated[
        float | None, _option("M", "The subject's height: 1.88 if not given.", _SENSORS)
    ] = None,
    proportions: Annotated[
        Path | None, _option("FILE", "A humanoid with the subject's bone lengths.", _SENSORS)
    ] = None,
    units: Units = None,
    up: Up = None,
    fps: Fps = None,
    as_json: Json = False,
) -> None:
    """Turn markers, keypoints or inertial sensors into a clip."""
    from cleansheet import capture
    from cleansheet.render.export import export

    outputs = output or []
    _check_outputs(outputs, plot, [file, proportions])
    marker_set = None if markers is None else capture.read_marker_set(markers)
    with about(file):
        measured = capture.read_capture(file, fps=fps, cameras=cameras)
    for_points = _given(markers=marker_set, subject=subject, smooth=smooth, units=units, up=up)
    for_sensors = _given(pose=pose, still=still, forward=forward)
    if isinstance(measured, capture.Points):
        _refuse(for_sensors | _given(height=height, proportions=proportions), file, "markers or keypoints")
        with about(file):
            solution = capture.solve_points(measured, **for_points)
    else:
        _refuse(for_points, file, "inertial sensors")
        skeleton = _skeleton(height, proportions)
        with about(file):
            solution = capture.solve_sensors(measured, skeleton=skeleton, **for_sensors)

    clip = replace(solution.clip, name=file.resolve().stem)
    for path in outputs:
        export([clip], path)
    if plot is not None:
        from cleansheet.render.capture_plot import write_plot

        write_plot(solution, plot, title=file.resolve().name)
    _report(solution, [*outputs, *filter(None, [plot])], as_json)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _refuse(given: dict[str, Any], file: Path, kind: str) -> None:
    if given:
        raise InputError(f"{file} holds {kind}, so --{next(iter(given))} does not apply. Leave it out.")


def _check_outputs(outputs: list[Path], plot: Path | None, inputs: list[Path | None]) -> None:
    from cleansheet.render.output_paths import check_export

    if plot is not None:
        from cleansheet.render.capture_plot import check_plot

        check_plot(plot)
    for path in outputs:
        check_export(path, inputs=inputs)
        if plot is not None and path.resolve() == plot.resolve():
            raise InputError(f"{path} is named twice, and would be overwritten. Choose another name.")


def _skeleton(height: float | None, proportions: Path | None) -> "Skeleton | None":
    from cleansheet.formats.reading import read_asset
    from cleansheet.motion.humanoid import standard_skeleton
    from cleansheet.motion.rig import Rig

    if proportions is None:
        return (
            None
            if height is None
            else standard_skeleton(require_number("--height", height, low=0.9, high=2.4))
        )
    if height is not None:
        raise InputError("--height and --proportions both give the subject's size. Leave one out.")
    asset = read_asset(proportions)
    with about(proportions):
        return Rig.of(next(iter(asset.clips), asset.skeleton)).standard


def _report(solution: "Solution", written: list[Path], as_json: bool) -> None:

    clip, mean = solution.clip, solution.mean_residual
    filled, relabelled = int(solution.gaps.sum()), int(solution.relabelled.sum())
    if as_json:
        print_json(
            {
                "kind": solution.kind,
                "used": solution.names,
                "frames": len(clip),
                "fps": clip.fps,
                "height": solution.height,
                "residual": mean,
                "filled": filled,
                "relabelled": relabelled,
            }
        )
        return
    residual = f"{math.degrees(mean):.1f}°" if solution.kind == "sensors" else f"{100.0 * mean:.2f} cm"
    print_rows(
        [
            ("Solved", f"{len(solution.names)} {solution.kind}, {len(clip)} frames at {clip.fps:g} fps"),
            ("Height", f"{solution.height:.2f} m"),
            ("Residual", f"{residual} on average"),
            ("Repairs", f"{filled} samples filled, {relabelled} relabelled"),
            ("Wrote", ", ".join(map(str, written)) or "nothing: name a file with -o"),
        ]
    )
