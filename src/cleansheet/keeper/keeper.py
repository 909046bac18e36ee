"""A goalkeeper: his engine, his skill, his character and his saves."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, NamedTuple, get_args

from cleansheet.editing.recipe import Recipe, load_recipe
from cleansheet.errors import InputError, require_number
from cleansheet.files import PathLike
from cleansheet.football.goal import Goal
from cleansheet.formats import load_character
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.clips import ClipSet, load_clips
from cleansheet.keeper.engine import Engine
from cleansheet.keeper.prepare.library import Library
from cleansheet.keeper.prepare.packing import packed
from cleansheet.keeper.prepare.sources import library_for
from cleansheet.keeper.repertoire import Repertoire, built_in_repertoire, load_repertoire
from cleansheet.keeper.skill import Skill
from cleansheet.keeper.warp_engine import WarpEngine
from cleansheet.motion.character import Character
from cleansheet.runtime import starting
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.state import State

EngineName = Literal["warp", "physics", "thesis"]
MOST_OFFSET = 5.0  # m
_SEEDS = 2**63  # that the runtime tells apart


class Keeper:
    """He holds no state of play, so one keeper can serve any number of matches.

    `level` is perfect, pro, amateur or beginner, a number (see `Skill.of`) or a `Skill`. `offset` sends
    each hand that many metres wide of its target, in a random direction. `clips` is a folder of the
    user's saves, which the built-in ones complete unless `fill` is off. `style` is a recipe of edits
    that every save gets. `height` scales him to that many metres.
    """

    def __init__(
        self,
        *,
        engine: EngineName = "warp",
        level: str | float | Skill = "perfect",
        offset: float = 0.0,
        character: Character | PathLike | None = None,
        height: float | None = None,
        clips: ClipSet | PathLike | None = None,
        fill: bool = True,
        repertoire: Repertoire | PathLike | None = None,
        style: Recipe | PathLike | None = None,
    ) -> None:
        if engine not in get_args(EngineName):
            raise InputError(f"There is no engine {engine!r}. Use {', '.join(get_args(EngineName))}.")
        if clips is None and not fill:
            raise InputError("With no fill he has only your clips. Name their folder with --clips.")
        self.engine, self.skill, self.fill = engine, Skill.of(level), fill
        self.offset = require_number("The offset", offset, low=0.0, high=MOST_OFFSET)
        self.clips = clips if clips is None or isinstance(clips, ClipSet) else load_clips(clips)
        self._character = (
            character if character is None or isinstance(character, Character) else load_character(character)
        )
        self._repertoire = (
            repertoire
            if repertoire is None or isinstance(repertoire, Repertoire)
            else load_repertoire(repertoire)
        )
        self._style = style if style is None or isinstance(style, Recipe) else load_recipe(style)
        self._height = height
        self.cast = _cast(
            self._character, None if fill else self.clips, self.repertoire, height, engine == "physics"
        )

    def __repr__(self) -> str:
        return f"Keeper({self.engine}, {self.skill})"

    def __reduce__(self) -> tuple[Callable[[], "Keeper"], tuple[()]]:
        """A worker process is sent the choices, and prepares the saves itself."""
        return partial(Keeper, **self._choices()), ()

    def replace(self, **changes: Any) -> "Keeper":
        """The same keeper with some arguments changed. What is already prepared is shared."""
        return Keeper(**(self._choices() | changes))

    @property
    def repertoire(self) -> Repertoire:
        return self._repertoire or built_in_repertoire()

    @property
    def character(self) -> Character:
        """What to draw, on the skeleton of each frame's pose."""
        return self.cast.character

    @property
    def build(self) -> Build:
        return self.cast.build

    @cached_property
    def library(self) -> Library:
        """The warp engine's saves, on his body."""
        repertoire = self.repertoire if self.fill else None
        engine = "thesis" if self.engine == "thesis" else "warp"
        return library_for(self.build, repertoire, self.clips, self._style, engine)

    def start(self, goal: Goal, ball: Vec) -> Engine:
        """A live engine, set to face a ball at `ball`. To play in a game, use `LiveKeeper`."""
        return start_engine(self, State.new(), Placement(goal), ball, seed=0)

    def _engine(self, state: State, goal: Goal) -> Engine:
        if self.engine != "physics":
            return WarpEngine(self.library, packed(self.library), state)
        from cleansheet.keeper.simulated.athlete import athlete_for  # The warp engine need not load MuJoCo.
        from cleansheet.keeper.simulated.engine import PhysicsEngine

        if self.clips is not None or self._style is not None:
            raise InputError(
                "The physics engine cannot play clips or styles, only saves that were baked for his body. "
                "Use `--engine warp`, or make them with `cleansheet bake --character FILE -o keeper.npz`."
            )
        return PhysicsEngine(athlete_for(self.repertoire, self.build), self.skill, goal, state)

    def _choices(self) -> dict[str, Any]:
        return {
            "engine": self.engine,
            "level": self.skill,
            "offset": self.offset,
            "character": self._character,
            "height": self._height,
            "clips": self.clips,
            "fill": self.fill,
            "repertoire": self._repertoire,
            "style": self._style,
        }


class Placement(NamedTuple):
    """A goal, and where it stands in a game."""

    goal: Goal
    at: Vec = ZERO
    heading: float = 0.0


def start_engine(keeper: Keeper, state: State, placement: Placement, ball: Vec, *, seed: int) -> Engine:
    """Start `state` afresh, with him set for a `ball` in the goal's space."""
    engine = keeper._engine(state, placement.goal)
    settings = _settings(keeper.skill, keeper.offset, placement, engine.tick)
    starting.start(engine.asset.header, state, settings, int(seed) % _SEEDS)
    engine.set_for(ball)
    return engine


@lru_cache(maxsize=8)
def _settings(skill: Skill, offset: float, placement: Placement, tick: float) -> Settings:
    goal, at, heading = placement
    return Settings.new(**asdict(skill), **asdict(goal), offset=offset, at=at, heading=heading, tick=tick)


@lru_cache(maxsize=8)
def _cast(
    character: Character | None,
    clips: ClipSet | None,
    repertoire: Repertoire,
    height: float | None,
    baked: bool,
) -> Cast:
    if character is not None and baked and height is None:
        return Cast.of_baked(character, repertoire)
    if character is not None:
        return Cast.of_character(character, height)
    if clips is not None:
        return Cast.of_standard(clips.rig.standard, dict(clips.rig.roles), height)
    return Cast.of_standard(repertoire.skeleton, height=height)
