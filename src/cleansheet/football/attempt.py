"""A shot with whatever happens to it on the way, and where it goes if no keeper is there."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from cleansheet.errors import require_number
from cleansheet.football import collisions, obstacles
from cleansheet.football.ball import POSITION, write
from cleansheet.football.goal import Goal, GoalSize
from cleansheet.football.knuckle import buffet
from cleansheet.football.shot import MAX_TIME, PENALTY_SPOT, Shot
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.geometry.records import Record, scratch
from cleansheet.geometry.vec import ZERO, Vec

FRAME = 1.0 / 60.0  # s
_LONGEST = 15.0  # s
_STEADY = np.empty((0, 2))  # The waves of a ball that does not knuckle.


@dataclass(frozen=True)
class Deflection:
    """A defender's touch, `time` seconds after the kick to the nearest frame, and the velocity off it."""

    time: float
    velocity: Vec

    def __post_init__(self) -> None:
        time = require_number("The deflection's time", self.time, low=0.5 * FRAME, high=MAX_TIME)
        object.__setattr__(self, "time", max(round(time / FRAME), 1) * FRAME)
        object.__setattr__(self, "velocity", Shot(PENALTY_SPOT, self.velocity).velocity)


@dataclass(frozen=True)
class Attempt:
    """A shot at goal. Its `kind` is a label to group results by."""

    shot: Shot
    kind: str = ""
    deflection: Deflection | None = None


@dataclass(frozen=True)
class Arrival:
    """When and where the ball's centre reaches z = 0 or meets the frame; NaN if it does neither."""

    time: float
    x: float
    y: float
    on_target: bool
    """Whether it is a goal."""


def unopposed(attempt: Attempt, goal: Goal) -> Arrival:
    """Fly the ball at an empty goal."""
    wake, touch = attempt.shot.wake(), attempt.deflection
    turn = (round(touch.time / FRAME), touch.velocity) if touch else (-1, ZERO)
    return Arrival(*_unopposed(attempt.shot.state(), wake.waves if wake else _STEADY, *turn, goal.size))


@uncounted_kernel
def _unopposed(
    state: Floats, waves: Floats, touch: int, off_it: Vec, size: GoalSize
) -> tuple[float, float, float, bool]:
    """`Arrival`'s fields. The ball leaves a defender at the velocity `off_it` in the frame `touch`."""
    room, origin = scratch(_Room), vec.at(state, POSITION)
    ends, none, hits = room.ends[:0], room.none[:0], room.hits
    time, x, y, before = math.nan, math.nan, math.nan, origin
    for frame in range(round(_LONGEST / FRAME)):
        if frame == touch:
            write(state, (before, off_it, ZERO))
        wobbling = 0.5 * FRAME * (len(waves) > 0 and not 0 <= touch <= frame)
        if wobbling:
            buffet(state, origin, waves, wobbling)
        count = collisions.advance(state, FRAME, size, ends, ends, none, none, none, hits)
        if wobbling:
            buffet(state, origin, waves, wobbling)
        after = vec.at(state, POSITION)
        for hit in hits[:count]:
            if hit.what == obstacles.FRAME and math.isnan(time):
                time, x, y = frame * FRAME + hit.time, hit.centre[0], hit.centre[1]
        if after[2] <= 0.0 and math.isnan(time):
            share = before[2] / (before[2] - after[2])
            time, (x, y, _) = (frame + share) * FRAME, vec.lerp(before, after, share)
        for hit in hits[:count]:
            if hit.what in (obstacles.GOAL, obstacles.OUT):
                return time, x, y, hit.what == obstacles.GOAL
        if after == before and frame > touch:
            break
        before = after
    return time, x, y, False


class _Room(Record):
    """For the hits, and for a body of no capsules."""

    hits: Annotated[collisions.Hits, collisions.MAX_HITS]
    ends: Annotated[Floats, 1, 2, 3]
    none: Annotated[Floats, 1]
