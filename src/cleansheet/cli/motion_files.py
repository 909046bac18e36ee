"""The options and the reading that the commands on motion files share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.errors import InputError

if TYPE_CHECKING:
    from cleansheet.formats import Asset

_PANEL = "Reading the file"

File = Annotated[Path, typer.Argument(metavar="FILE", help="A BVH, FBX, GLB, glTF, VRM, AMC or ASF file.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Take = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The animation to use, by name or from 0.", rich_help_panel=_PANEL),
]
Units = Annotated[
    str | None,
    typer.Option(metavar="UNIT", help="m, cm, mm, in, ft, cmu, or metres per unit.", rich_help_panel=_PANEL),
]
Up = Annotated[
    str | None, typer.Option(metavar="AXIS", help="The file's up axis: x, y or z.", rich_help_panel=_PANEL)
]
Fps = Annotated[float | None, typer.Option(metavar="RATE", help="Frames per second.", rich_help_panel=_PANEL)]
Asf = Annotated[
    Path | None,
    typer.Option("--skeleton", metavar="FILE", help="The ASF file of an AMC.", rich_help_panel=_PANEL),
]
Roles = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A TOML file of humanoid roles. NAME.roles.toml beside the file is used without asking.",
        rich_help_panel=_PANEL,
    ),
]


def open_asset(
    file: Path,
    *,
    units: str | None = None,
    up: str | None = None,
    fps: float | None = None,
    skeleton: Path | None = None,
    roles: Path | None = None,
) -> "Asset":
    """Everything in `file`, with the roles of the file `roles`, or of the roles file beside it."""
    from cleansheet.formats import read_asset
    from cleansheet.motion.roles_file import roles_beside, with_roles

    asset = read_asset(file, units=units, up=up, fps=fps, skeleton=skeleton)
    if (roles := roles or roles_beside(file)) is None:
        return asset
    mapped = with_roles(asset.skeleton, roles)
    return replace(
        asset,
        skeleton=mapped,
        character=asset.character and replace(asset.character, skeleton=mapped),
        clips=tuple(replace(clip, skeleton=mapped) for clip in asset.clips),
    )


def print_rows(rows: Sequence[tuple[str, ...]]) -> None:
    """Plain text in columns. Names from a file are never taken for markup or terminal codes."""
    from rich.table import Table
    from rich.text import Text

    from cleansheet.cli.output import console

    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for _ in rows[0][1:]:
        table.add_column(overflow="fold")
    for row in rows:
        table.add_row(
            *(Text("".join(c if c.isprintable() or c == "\n" else "?" for c in cell)) for cell in row)
        )
    console().print(table)


@contextmanager
def about(file: Path) -> Iterator[None]:
    """Name `file` in any complaint that does not name it already."""
    try:
        yield
    except InputError as error:
        if file.name in str(error):
            raise
        raise InputError(f"{file}: {error}") from error
