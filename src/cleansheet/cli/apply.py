"""`cleansheet apply`: replay a recipe on one file or a folder."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.cli import motion_files as options
from cleansheet.cli.convert import _Converter, _folder_jobs, _make_folder, _suffix
from cleansheet.errors import InputError

if TYPE_CHECKING:
    from cleansheet.formats import Asset


def apply(
    recipe: Annotated[
        Path, typer.Argument(metavar="RECIPE", help="A JSON recipe, or a motion file to take the style of.")
    ],
    source: Annotated[Path, typer.Argument(metavar="IN", help="A motion file, or a folder of them.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="A file or a folder, as for convert.")],
    kind: Annotated[
        str | None,
        typer.Option("--format", metavar="EXTENSION", help="What to write into a folder: glb if not given."),
    ] = None,
    take: options.Take = None,
    units: options.Units = None,
    up: options.Up = None,
    fps: options.Fps = None,
    skeleton: options.Asf = None,
    roles: options.Roles = None,
) -> None:
    """Make a recipe's edits to a humanoid's motion, and write the result elsewhere."""
    from cleansheet.cli.output import progress
    from cleansheet.editing import Recipe, apply_recipe, load_recipe, style_of
    from cleansheet.formats import READABLE
    from cleansheet.formats.reading import choose_take

    if recipe.suffix.lower() in READABLE:
        with options.about(recipe):
            edits = Recipe([style_of(choose_take(options.open_asset(recipe), None, recipe))])
    else:
        edits = load_recipe(recipe)

    def read(file: Path) -> "Asset":
        asset = options.open_asset(file, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles)
        clips = asset.clips if take is None and asset.clips else (choose_take(asset, take, file),)
        with options.about(file):
            return replace(asset, clips=tuple(apply_recipe(edits, clip) for clip in clips))

    if source.is_dir():
        jobs = _folder_jobs(source, output, _suffix(kind or "glb", "--format"), recipe)
    elif output.is_dir():
        jobs = {source: output / (source.stem + _suffix(kind or "glb", "--format"))}
    else:
        _suffix(output.suffix, f"Cannot write {output}: its ending")
        jobs = {source: output}
    writer, failures = _Converter(read, None, None, [f for f in (*jobs, recipe) if f.exists()]), []
    for file, place in progress(jobs.items(), "Editing"):
        try:
            if file != source:
                _make_folder(place.parent)
            writer.run(file, place)
            options.print_rows([("Wrote", str(place))])
        except InputError as error:
            failures.append(str(error))
    if failures:
        raise InputError("\n".join(failures))
