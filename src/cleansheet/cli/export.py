"""`cleansheet export`: the keeper himself, for a game."""

from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli.options import Json, KeeperOptions, with_keeper
from cleansheet.cli.output import print_json


@with_keeper
def export(
    options: KeeperOptions,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")],
    target: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="wasm (the default), linux, macos or windows. May repeat."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the live keeper as a library for JavaScript, C or C#. The level is pro by default."""
    from cleansheet.keeper.export import folder

    keeper, targets = options.make_keeper(level="pro"), list(dict.fromkeys(target or ["wasm"]))
    paths = folder.export(
        keeper, options.make_goal(), output, targets, lambda news: typer.echo(news, err=True)
    )
    if as_json:
        print_json({"files": [str(path) for path in paths]})
        return
    for path in paths:
        typer.echo(f"Wrote {path} ({path.stat().st_size / 1e3:,.0f} kB).")
