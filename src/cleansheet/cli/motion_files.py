"""The options that the commands on motion files share.

A command under `@with_reading` takes `reading: ReadOptions`, and gets each field as a flag.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cleansheet.cli.options import as_flags
from cleansheet.messages import about as about

if TYPE_CHECKING:
    from cleansheet.formats import Asset

File = Annotated[Path, typer.Argument(metavar="FILE", help="A BVH, FBX, GLB, glTF, VRM, AMC or ASF file.")]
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
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="EXTENSION", help="What to write into a folder: glb if not given."),
]
_Asf = Annotated[Path | None, typer.Option("--skeleton", metavar="FILE", help="The ASF file of an AMC.")]
_Roles = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        help="A TOML file of humanoid roles. NAME.roles.toml beside the file is used without asking.",
    ),
]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    units: Units = None
    up: Up = None
    fps: Fps = None
    skeleton: _Asf = None
    roles: _Roles = None

    def read(self, file: Path) -> "Asset":
        from cleansheet.formats import read_asset

        return read_asset(file, **asdict(self))


with_reading = as_flags("reading", ReadOptions)

# Only cli/simulate.py still uses what follows.
from cleansheet.cli.options import Json as Json  # noqa: E402
from cleansheet.cli.output import print_rows as print_rows  # noqa: E402

Asf = _Asf
Roles = _Roles


def open_asset(file: Path, **given: Any) -> "Asset":
    return ReadOptions(**given).read(file)
