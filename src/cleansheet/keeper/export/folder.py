"""All that `cleansheet export` writes."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from cleansheet import files
from cleansheet.errors import InputError
from cleansheet.football import goal as goals
from cleansheet.football.goal import Goal
from cleansheet.formats import encode
from cleansheet.formats.writing import make_folder
from cleansheet.geometry.records import array_of
from cleansheet.keeper import skill
from cleansheet.keeper.export import bindings, building
from cleansheet.keeper.keeper import MOST_OFFSET, Keeper
from cleansheet.keeper.prepare.packing import packed_for_export
from cleansheet.runtime.asset import Setup
from cleansheet.runtime.game_ball import FURTHEST

_WEB = ("cleansheet.mjs", "cleansheet.d.mts")
_NATIVE = ("cleansheet.h", "Cleansheet.cs")


def export(
    keeper: Keeper,
    goal: Goal,
    folder: files.PathLike,
    targets: Sequence[str],
    report: Callable[[str], object],
) -> list[Path]:
    """All is made before any is written, so a failure leaves an earlier export as it was."""
    if unknown := [name for name in targets if name not in building.TARGETS]:
        raise InputError(f"There is no target {unknown[0]!r}. Use {', '.join(building.TARGETS)}.")
    if keeper.engine == "physics":
        raise InputError(
            "The physics engine needs MuJoCo and Python, and cannot be exported. Use --engine warp."
        )
    files.check_folder(folder, ("keeper.bin", "keeper.glb"))
    building.require_linker()
    contents = {
        "keeper.glb": encode((), ".glb", character=keeper.character),
        "keeper.bin": asset_of(keeper, goal),
    }
    for name in targets:
        contents[building.TARGETS[name].file] = building.library(name, report)
        contents |= {
            source: bindings.text(source).encode() for source in (_WEB if name == "wasm" else _NATIVE)
        }
    make_folder(folder)
    for name, data in contents.items():
        files.write_bytes(Path(folder, name), data)
    return [Path(folder, name) for name in contents]


def asset_of(keeper: Keeper, goal: Goal) -> bytes:
    """The file `keeper.bin`."""
    given = Setup.new(**asdict(keeper.skill), **asdict(goal), offset=keeper.offset, facing=(0.0, 0.0, 1.0))
    anywhere = (-FURTHEST, FURTHEST)
    ranges = {
        **skill.RANGES,
        **goals.RANGES,
        "offset": (0.0, MOST_OFFSET),
        "at": anywhere,
        "facing": anywhere,
    }
    limits = [Setup.new(**{name: span[end] for name, span in ranges.items()}) for end in (0, 1)]
    levels = [Setup.new(**asdict(skill.Skill.of(level))) for level in ("perfect", 0.0, 0.5, 1.0, 1.5)]
    setups = array_of(Setup, [given, *limits, *levels])
    return packed_for_export(keeper.library, keeper.cast, setups).memory.tobytes()
