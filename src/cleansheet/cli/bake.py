"""`cleansheet bake`: optimise a repertoire of saves for one body."""

import contextlib
import os
from pathlib import Path
from typing import Annotated

import typer


def bake(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .npz file to write.")],
    height: Annotated[float, typer.Option(metavar="M", help="The keeper's height.")] = 1.88,
    mass: Annotated[
        float | None,
        typer.Option(metavar="KG", help="His mass. By default, that of 85 kg at 1.88 m, scaled."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Threads. By default, one for each core.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="One seed gives one repertoire.")] = 0,
) -> None:
    """Optimise a repertoire of saves for a body. Run it again to go on with a bake that was stopped."""
    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    from cleansheet import files
    from cleansheet.errors import InputError
    from cleansheet.keeper.bake.baking import MAX_JOBS, bake_repertoire
    from cleansheet.keeper.repertoire import write_repertoire

    if output.suffix.lower() != ".npz":
        raise InputError(f"Cannot write {output}: a repertoire is a .npz file. End its name with .npz.")
    files.check_writable(output)
    checkpoints, console = output.with_name(f"{output.name}.partial"), Console(stderr=True)
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=1.0)
        repertoire = bake_repertoire(
            height=height,
            mass=mass,
            seed=seed,
            jobs=min(os.cpu_count() or 1, MAX_JOBS) if jobs is None else jobs,
            checkpoints=checkpoints,
            progress=lambda name, share: bar.update(task, description=f"{name:<16}", completed=share),
        )
    write_repertoire(repertoire, output)
    with contextlib.suppress(OSError):
        for solution in checkpoints.glob("*.npy"):
            solution.unlink()
        checkpoints.rmdir()
    typer.echo(f"Wrote {len(repertoire.saves)} saves to {output}.")
