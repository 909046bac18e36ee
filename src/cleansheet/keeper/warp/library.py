"""Everything that the warp engine plays for one keeper, prepared once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Bools, frozen
from cleansheet.keeper.build import Build
from cleansheet.keeper.repertoire import Reference
from cleansheet.keeper.warp.between import get_up, living
from cleansheet.keeper.warp.moves import Move, prepare
from cleansheet.keeper.warp.zones import Zones, zones_of
from cleansheet.motion.clip import Clip
from cleansheet.motion.mirror import mirror_standard

# Where the thesis's five clips meet the ball: its low, middle and high catch, and its short and long dive.
_THESIS_TARGETS = ((0.0, 0.2), (0.0, 1.3), (0.0, 2.35), (1.4, 0.5), (2.6, 1.1))


@dataclass(frozen=True, eq=False)
class Library:
    build: Build
    physical: bool
    """Off for the thesis's engine, which mends neither flight nor feet."""
    moves: tuple[Move, ...]
    zones: Zones
    """One for each move."""
    set_position: Clip
    get_ups: tuple[tuple[Clip, Bools], ...]
    """From his left side and from his right, each with its foot contacts."""


def library_of(
    build: Build,
    built_in: Sequence[Reference],
    own: Sequence[Reference] = (),
    *,
    idle: Clip | None = None,
    physical: bool = True,
) -> Library:
    """The user's `own` saves, with the `built_in` ones where those do not reach. All are on `build`."""
    if not physical and built_in:
        nearest = (
            min(built_in, key=lambda save: float(np.hypot(save.ball[0] - x, save.ball[1] - y)))
            for x, y in build.size * np.array(_THESIS_TARGETS)
        )
        built_in = list(dict.fromkeys(nearest))
    moves = tuple(
        move
        for saves, from_clips in ((own, True), (built_in, False))
        for save in saves
        for move in prepare(save, build, from_clips=from_clips, repair=physical)
    )
    if not moves:
        raise InputError("The keeper has no saves. Give him some clips, or let the built-in ones fill in.")
    up, planted = get_up(build)
    return Library(
        build,
        physical,
        moves,
        zones_of(moves, build, physical=physical),
        living(moves[0].clip if idle is None else idle, build),
        ((up, frozen(planted, np.bool_)), (mirror_standard(up), frozen(planted[:, ::-1], np.bool_))),
    )
