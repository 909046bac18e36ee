"""The options that several commands share.

A command under `@with_keeper` takes `options: KeeperOptions`, and gets each field as a flag.
"""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cleansheet.errors import InputError

if TYPE_CHECKING:
    from cleansheet.football import Goal
    from cleansheet.keeper.keeper import Keeper


Command = Callable[..., None]

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Port = Annotated[int, typer.Option(metavar="N", help="The page's port. If it is busy, the next free one.")]
RootMotion = Annotated[
    bool, typer.Option("--root-motion", help="Put his travel on a root bone, not the hips.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def output_files(kinds: str) -> Any:
    """The flag `-o FILE`, for a list of paths."""
    return typer.Option("--output", "-o", metavar="FILE", help=f"{kinds} May repeat.")


def _flag(metavar: str | None, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


@dataclass(frozen=True, kw_only=True)
class KeeperOptions:
    engine: Annotated[list[str] | None, _flag("NAME", "warp (the default), physics or thesis.")] = None
    level: Annotated[
        str | None, _flag("LEVEL", "perfect, pro, amateur, beginner, or a skill from 0 to 1.")
    ] = None
    reaction: Annotated[float | None, _flag("S", "His reaction time, whatever the level.")] = None
    reading: Annotated[float | None, _flag("RAD", "The noise in each sight of the ball.")] = None
    hand_error: Annotated[float | None, _flag("M", "The scatter of his hands, for a ball at 20 m/s.")] = None
    handling: Annotated[float | None, _flag("M/S", "The fastest ball that he can hold.")] = None
    athleticism: Annotated[float | None, _flag("SHARE", "His quickness; a professional's is 1.")] = None
    offset: Annotated[
        float, _flag("M", "Send each hand this far from its target, in a random direction.")
    ] = 0.0
    character: Annotated[Path | None, _flag("FILE", "A rigged character to play him.")] = None
    height: Annotated[float | None, _flag("M", "Scale him to this height.")] = None
    clips: Annotated[Path | None, _flag("DIR", "A folder of your own saves.")] = None
    no_fill: Annotated[bool, _flag(None, "Use those clips alone.", "--no-fill")] = False
    repertoire: Annotated[Path | None, _flag("FILE", "Saves made by `cleansheet bake`.")] = None
    style: Annotated[Path | None, _flag("RECIPE", "Edits from `cleansheet edit`, for every save.")] = None
    goal: Annotated[tuple[float, float] | None, _flag("W H", "The goal's size; 7.32 2.44 by default.")] = None
    penalty_spot: Annotated[float, _flag("M", "Its distance from the goal line; 11 by default.")] = 11.0
    area: Annotated[float, _flag("M", "The depth of his area; by default, what goes with the spot.")] = 0.0
    seed: Annotated[int, _flag("N", "One seed gives one result.")] = 0

    def make_goal(self) -> "Goal":
        from cleansheet.football import Goal

        return Goal(*(self.goal or Goal().size), penalty_spot=self.penalty_spot, area=self.area)

    def fixed_skills(self) -> dict[str, float]:
        """The fields of `Skill` that are given, and so hold at any level."""
        from cleansheet.keeper.skill import Skill

        given = {field.name: getattr(self, field.name) for field in fields(Skill)}
        return {name: value for name, value in given.items() if value is not None}

    def make_keeper(self, *, level: str = "perfect") -> "Keeper":
        """`level` is the command's default."""
        if self.engine and len(self.engine) > 1:
            raise InputError("Give --engine once. Only `cleansheet evaluate` compares engines.")
        return self.make_keepers(level=level)[0]

    def make_keepers(self, *, level: str = "perfect") -> "list[Keeper]":
        """One for each `--engine`."""
        from cleansheet.keeper.keeper import Keeper
        from cleansheet.keeper.skill import Skill

        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")
        engines: list[Any] = list(dict.fromkeys(self.engine or ["warp"]))
        first = Keeper(
            engine=engines[0],
            level=replace(Skill.of(self.level or level), **self.fixed_skills()),
            offset=self.offset,
            character=self.character,
            height=self.height,
            clips=self.clips,
            fill=not self.no_fill,
            repertoire=self.repertoire,
            style=self.style,
        )
        return [first, *(first.replace(engine=engine) for engine in engines[1:])]


def as_flags(parameter: str, group: type) -> Callable[[Command], Command]:
    """A decorator that gives a command each field of `group` as a flag, and passes them as `parameter`."""
    shared = inspect.signature(group).parameters

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            given[parameter] = group(**{name: given.pop(name) for name in shared})
            command(**given)

        own = [one for one in inspect.signature(command).parameters.values() if one.name != parameter]
        run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
        run.__annotations__ = {one.name: one.annotation for one in (*own, *shared.values())}
        return run

    return decorate


with_keeper = as_flags("options", KeeperOptions)
