"""`cleansheet check`: a clip's quality measures against their bounds."""

import math
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.cli.motion_files import File, ReadOptions, Take, with_reading
from cleansheet.cli.options import Json
from cleansheet.cli.output import print_json, print_rows
from cleansheet.messages import about
from cleansheet.render.measures import UNITS

if TYPE_CHECKING:
    from cleansheet.motion.quality import Quality

_SHOWN = [name for name in UNITS if name != "grip"]  # A clip has no ball to hold.


@with_reading
def check(
    reading: ReadOptions,
    file: File,
    as_json: Json = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if a measure is out of bounds.")
    ] = False,
    take: Take = None,
) -> None:
    """Measure a humanoid clip: gravity, foot skate, penetration, stretch, hip speed, pops and anatomy."""
    from cleansheet.formats.reading import choose_take
    from cleansheet.motion.fitting import fit_shape
    from cleansheet.motion.quality import BOUNDS
    from cleansheet.motion.rig import Rig, measure

    asset = reading.read(file)
    clip = choose_take(asset, take, file)
    with about(file):
        rig = Rig.of(clip)
        shape = fit_shape(asset.character, rig) if asset.character else None
        quality = measure(clip[1:] if asset.t_pose_first and len(clip) > 1 else clip, rig=rig, shape=shape)
    if as_json:
        print_json(
            {
                "file": str(file),
                "take": clip.name,
                **{name: value for name, value in asdict(quality).items() if name != "grip"},
                "bounds": {name: [b if math.isfinite(b) else None for b in BOUNDS[name]] for name in _SHOWN},
                "failures": list(quality.failures),
            }
        )
    else:
        rows = [_row(quality, name, *BOUNDS[name]) for name in _SHOWN]
        faults = "\n".join(f"FAIL  {fault}" for fault in quality.anatomy)
        print_rows([*rows, ("Anatomy", faults or "ok")])
    if strict and quality.failures:
        raise typer.Exit(1)


def _row(quality: "Quality", name: str, low: float, high: float) -> tuple[str, str]:
    (factor, unit), value = UNITS[name], getattr(quality, name)
    bound = f"{factor * low:g} to {factor * high:g}"
    if not low or math.isinf(high):
        bound = f"at least {factor * low:g}" if low else f"at most {factor * high:g}"
    title = name.replace("_", " ").capitalize()
    if value is None:
        return title, "-     never in the air"
    verdict, shown = "FAIL" if name in quality.failures else "ok", f"{factor * value:z.2f}{unit}"
    return title, f"{verdict:6}{shown:12}{bound}{unit}"
