"""`cleansheet pack`: saves and their index, for a game engine."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli.options import Json, KeeperOptions, RootMotion, with_keeper
from cleansheet.cli.output import print_json, progress
from cleansheet.errors import InputError


@with_keeper
def pack(
    options: KeeperOptions,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Take his travel out of the clips, and put it in the index.")
    ] = False,
    root_motion: RootMotion = False,
    spacing: Annotated[
        float | None, typer.Option(metavar="M", help="The most between two catches; 0.45 by default.")
    ] = None,
    fbx: Annotated[
        bool | None,
        typer.Option("--fbx/--no-fbx", help="An FBX too. By default, if Blender is installed."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write saves that cover the goal, and their index, for a game engine. The level is pro by default."""
    from cleansheet.formats.blender import find_blender
    from cleansheet.keeper.pack import make_pack, packing, write_pack

    packing.check_folder(output)
    blender = fbx is not False and find_blender() is not None
    no_blender = "Blender writes it, and is not on the path. Install it, or name it in CLEANSHEET_BLENDER."
    if fbx and not blender:
        raise InputError(f"Cannot write an FBX: {no_blender}")
    made = make_pack(
        options.make_keeper(level="pro"),
        goal=options.make_goal(),
        spacing=packing.SPACING if spacing is None else spacing,
        in_place=in_place,
        root_motion=root_motion,
        seed=options.seed,
        progress=lambda shots: progress(shots, "Shooting"),
    )
    if blender:
        typer.echo("Blender is writing the FBX, which takes a few minutes. --no-fbx skips it.", err=True)
    paths = write_pack(made, output, fbx=blender)
    if fbx is None and not blender:
        typer.echo(f"There is no FBX, which Unity's humanoid import wants: {no_blender}", err=True)
    if not blender and (output / packing.FBX).exists():
        typer.echo(f"Warning: {output / packing.FBX} is from an earlier pack, and may not match.", err=True)

    kinds = Counter(clip["kind"] for clip in made.index["clips"])
    if as_json:
        print_json({"clips": kinds, "unsaved": made.index["unsaved"], "files": [str(path) for path in paths]})
        return
    typer.echo(f"{kinds.total()} clips: {', '.join(f'{count} {kind}' for kind, count in kinds.items())}.")
    if unsaved := made.index["unsaved"]:
        typer.echo(f"He was beaten at {len(unsaved)} targets, which the index lists as unsaved.")
    for path in paths:
        typer.echo(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB).")
