"""`cleansheet bake`: optimise a repertoire of saves for one body."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from cleansheet.messages import about


def bake(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .npz file to write.")],
    height: Annotated[
        float | None, typer.Option(metavar="M", help="The keeper's height. By default, 1.88.")
    ] = None,
    character: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A rigged character, whose body to bake for.")
    ] = None,
    mass: Annotated[
        float | None,
        typer.Option(metavar="KG", help="His mass. By default, that of 85 kg at 1.88 m, scaled."),
    ] = None,
    strength: Annotated[
        float, typer.Option(metavar="SHARE", help="His peak torques, as a share of a professional's.")
    ] = 1.0,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the saves.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", help="Threads. By default one for each core, or 1 on a cluster."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="One seed gives one repertoire.")] = 0,
) -> None:
    """Optimise a repertoire of saves for a body. Run it again to go on with a bake that was stopped."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    from cleansheet import files
    from cleansheet.errors import InputError
    from cleansheet.formats import load_character
    from cleansheet.keeper.bake.baking import bake_repertoire
    from cleansheet.keeper.repertoire import write_repertoire
    from cleansheet.workers import cores

    if output.suffix.lower() != ".npz":
        raise InputError(f"Cannot write {output}: a repertoire is a .npz file. End its name with .npz.")
    files.check_writable(output)
    figure = None if character is None else load_character(character)
    checkpoints, console = output.with_name(f"{output.name}.partial"), Console(stderr=True)
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with (
        contextlib.nullcontext() if character is None else about(character),
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        task = bar.add_task("", total=1.0)
        repertoire = bake_repertoire(
            height=height,
            character=figure,
            mass=mass,
            strength=strength,
            cluster=cluster,
            seed=seed,
            jobs=(1 if cluster else cores()) if jobs is None else jobs,
            checkpoints=checkpoints,
            progress=lambda name, share: bar.update(task, description=f"{name:<16}", completed=share),
        )
    write_repertoire(repertoire, output)
    with contextlib.suppress(OSError):
        for kept in checkpoints.glob("*.np[yz]"):
            kept.unlink()
        checkpoints.rmdir()
    typer.echo(f"Wrote {len(repertoire.saves)} saves to {output}.")
