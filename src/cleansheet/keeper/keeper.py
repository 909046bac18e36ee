"""A goalkeeper: his engine, his skill, his character and his saves."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, get_args

import numpy as np

from cleansheet.editing.retarget import retarget_standard
from cleansheet.errors import InputError, require_number
from cleansheet.files import PathLike
from cleansheet.football.goal import Goal
from cleansheet.geometry import quaternions
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.clips import ClipSet, load_clips
from cleansheet.keeper.engine import Engine
from cleansheet.keeper.repertoire import Reference, Repertoire, built_in_repertoire, load_repertoire
from cleansheet.keeper.skill import Skill
from cleansheet.keeper.warp.engine import WarpEngine
from cleansheet.keeper.warp.library import Library, library_of
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip

EngineName = Literal["warp", "physics", "thesis"]


class Keeper:
    """He holds no state of play, so one keeper can serve any number of matches.

    `level` is perfect, pro, amateur or beginner, a number (see `Skill.of`) or a `Skill`. `offset` sends
    each hand that many metres wide of its target, in a random direction. `clips` is a folder of the
    user's saves, which the built-in ones complete unless `fill` is off.
    """

    def __init__(
        self,
        *,
        engine: EngineName = "warp",
        level: str | float | Skill = "perfect",
        offset: float = 0.0,
        character: Character | PathLike | None = None,
        clips: ClipSet | PathLike | None = None,
        fill: bool = True,
        repertoire: Repertoire | PathLike | None = None,
        style: PathLike | None = None,
    ) -> None:
        if engine not in get_args(EngineName):
            raise InputError(f"There is no engine {engine!r}. Use {', '.join(get_args(EngineName))}.")
        if clips is None and not fill:
            raise InputError("With no fill he has only your clips. Name their folder with --clips.")
        self.engine, self.skill, self.fill = engine, Skill.of(level), fill
        self.offset = require_number("The offset", offset, low=0.0, high=5.0)
        self.clips = clips if clips is None or isinstance(clips, ClipSet) else load_clips(clips)
        self._character = (
            character if character is None or isinstance(character, Character) else _read(character)
        )
        self._repertoire = (
            repertoire
            if repertoire is None or isinstance(repertoire, Repertoire)
            else load_repertoire(repertoire)
        )
        self.cast = _cast(self._character, None if fill else self.clips, self.repertoire)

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
        return _library(
            self.build, self.repertoire if self.fill else None, self.clips, self.engine != "thesis"
        )

    def start(self, goal: Goal, ball: Vec) -> Engine:
        """A live engine, set to face a ball at `ball`."""
        return WarpEngine(self.library, self.skill, goal, ball)

    def _choices(self) -> dict[str, Any]:
        return {
            "engine": self.engine,
            "level": self.skill,
            "offset": self.offset,
            "character": self._character,
            "clips": self.clips,
            "fill": self.fill,
            "repertoire": self._repertoire,
        }


def _read(path: PathLike) -> Character:
    from cleansheet.formats import load_character

    return load_character(path)


@lru_cache(maxsize=8)
def _cast(character: Character | None, clips: ClipSet | None, repertoire: Repertoire) -> Cast:
    if character is not None:
        return Cast.of_character(character)
    if clips is not None:
        return Cast.of_standard(clips.rig.standard, dict(clips.rig.roles))
    return Cast.of_standard(repertoire.skeleton)


@lru_cache(maxsize=8)
def _library(build: Build, repertoire: Repertoire | None, clips: ClipSet | None, physical: bool) -> Library:
    built_in = [_on(build, save) for save in repertoire.saves] if repertoire else []
    own = [_on(build, save) for save in clips.saves] if clips else []
    idle = _clip_on(build, clips.idle) if clips and clips.idle else None
    return library_of(build, built_in, own, idle=idle, physical=physical)


def _clip_on(build: Build, clip: Clip) -> Clip:
    if np.allclose(clip.skeleton.offsets[: h.BODY], build.skeleton.offsets, atol=1e-6):
        return replace(clip, skeleton=build.skeleton)
    return retarget_standard(clip, build.skeleton, shape=build.shape)


def _on(build: Build, save: Reference) -> Reference:
    """A save on another body. The ball keeps its place relative to his palms."""
    clip = _clip_on(build, save.clip)
    if clip.rotations is save.clip.rotations:
        return replace(save, clip=clip)
    palms = []
    for source in (save.clip, clip):
        positions, rotations = source.pose(save.contact_time).world_transforms()
        hands = list(h.HAND)
        palms.append(
            (positions[hands] + quaternions.rotate(rotations[hands], 0.4 * source.skeleton.tips[hands])).mean(
                0
            )
        )
    x, y, z = (save.ball + palms[1] - palms[0]).tolist()
    return replace(save, clip=clip, ball=(x, y, z))
