"""The options and the reading that the commands on motion files share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.errors import InputError

if TYPE_CHECKING:
    from cleansheet.formats import Asset

File = Annotated[Path, typer.Argument(metavar="FILE", help="A BVH, FBX, GLB, glTF, VRM, AMC or ASF file.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Take = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The animation to use, by name or from 0."),
]
Units = Annotated[
    str | None,
    typer.Option(metavar="UNIT", help="m, cm, mm, in, ft, cmu, or metres per unit."),
]
Up = Annotated[str | None, typer.Option(metavar="AXIS", help="The file's up axis: x, y or z.")]
Fps = Annotated[float | None, typer.Option(metavar="RATE", help="Frames per second.")]
Asf = Annotated[
    Path | None,
    typer.Option("--skeleton", metavar="FILE", help="The ASF file of an AMC."),
]
Roles = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A TOML file of humanoid roles. NAME.roles.toml beside the file is used without asking.",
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

    return read_asset(file, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles)


def print_rows(rows: Sequence[tuple[str, str]]) -> None:
    """Labels and values in two columns. A name from a file cannot smuggle terminal codes in."""
    width = max(len(label) for label, _ in rows)
    for label, value in rows:
        for number, line in enumerate(value.split("\n")):
            print(
                f"{'' if number else label:{width}}  {''.join(c if c.isprintable() else '?' for c in line)}"
            )


@contextmanager
def about(file: Path) -> Iterator[None]:
    """Name `file` in any complaint that does not name it already."""
    try:
        yield
    except InputError as error:
        if file.name in str(error):
            raise
        raise InputError(f"{file}: {error}") from error
