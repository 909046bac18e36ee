"""`cleansheet apply`: replay a recipe on one file or a folder."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.cli.motion_files import Format, ReadOptions, Take, with_reading
from cleansheet.cli.output import print_rows, progress
from cleansheet.errors import InputError
from cleansheet.messages import about

if TYPE_CHECKING:
    from cleansheet.formats import Asset


@with_reading
def apply(
    reading: ReadOptions,
    recipe: Annotated[
        Path, typer.Argument(metavar="RECIPE", help="A JSON recipe, or a motion file to take the style of.")
    ],
    source: Annotated[Path, typer.Argument(metavar="IN", help="A motion file, or a folder of them.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A file or a folder, as for convert.")],
    kind: Format = None,
    take: Take = None,
) -> None:
    """Make a recipe's edits to a humanoid's motion, and write the result elsewhere."""
    from cleansheet import batch
    from cleansheet.editing import Recipe, apply_recipe, load_recipe, style_of
    from cleansheet.formats.reading import READABLE, choose_take, load

    if recipe.suffix.lower() in READABLE:
        with about(recipe):
            edits = Recipe([style_of(load(recipe))])
    else:
        edits = load_recipe(recipe)

    def read(file: Path) -> "Asset":
        asset = reading.read(file)
        clips = asset.clips if take is None and asset.clips else (choose_take(asset, take, file),)
        with about(file):
            return replace(asset, clips=tuple(apply_recipe(edits, clip) for clip in clips))

    jobs = batch.destinations(source, output, kind=kind, aside=recipe)
    converter, faults = batch.Converter(read=read, inputs=[*jobs, recipe]), []
    if not source.is_dir():
        converter.convert(source, jobs[source])
        print_rows([("Wrote", str(jobs[source]))])
        return
    for place, fault in converter.convert_each(progress(jobs.items(), "Editing")):
        if fault:
            faults.append(fault)
        else:
            print_rows([("Wrote", str(place))])
    if faults:
        raise InputError("\n".join(faults))
