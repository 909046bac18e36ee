"""`cleansheet convert`: one file or a folder to another format, and onto another character."""

from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli.motion_files import Format, ReadOptions, Take, with_reading
from cleansheet.cli.options import RootMotion
from cleansheet.cli.output import print_rows, progress
from cleansheet.errors import InputError


@with_reading
def convert(
    reading: ReadOptions,
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A motion or character file, or a folder of them.")
    ],
    output: Annotated[
        Path,
        typer.Argument(
            metavar="OUT", help="A .glb, .gltf, .bvh, .png, .gif, .mp4 or .html file, or a folder."
        ),
    ],
    character: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Retarget the motion to this humanoid.")
    ] = None,
    height: Annotated[
        float | None, typer.Option(metavar="M", help="Scale the figure to this height.")
    ] = None,
    root_motion: RootMotion = False,
    kind: Format = None,
    take: Take = None,
) -> None:
    """Convert motion to another format, or put it on another character."""

    from cleansheet import batch

    jobs = batch.destinations(source, output, kind=kind, aside=character)
    target = None if character is None else batch.read_target(character, height)
    converter = batch.Converter(
        read=reading.read,
        inputs=[*jobs, character],
        take=take,
        target=target,
        height=height,
        root_motion=root_motion,
        keep_takes=target is not None and not source.is_dir(),
    )
    if not source.is_dir():
        converter.convert(source, jobs[source])
        print_rows([("Wrote", str(jobs[source]))])
        return
    faults = [fault for _, fault in converter.convert_each(progress(jobs.items(), "Converting")) if fault]
    print_rows([("Wrote", f"{len(jobs) - len(faults)} of {len(jobs)} files to {output}")])
    if faults:
        raise InputError("\n  ".join([f"{len(faults)} of {len(jobs)} files were not converted:", *faults]))


# Only cli/simulate.py still uses what follows.
_PICTURES = (".png", ".gif", ".mp4", ".html")


def _suffix(extension: str, what: str) -> None:
    from cleansheet.render.output_paths import EXPORT_SUFFIXES

    if extension.lower() not in EXPORT_SUFFIXES:
        raise InputError(f"{what} must be one of {', '.join(EXPORT_SUFFIXES)}.")
