"""A shot with whatever happens to it on the way, and where it goes if no keeper is there."""

import math
from dataclasses import dataclass

import numpy as np

from cleansheet.errors import require_number
from cleansheet.football import collisions, obstacles
from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.football.goal import Goal
from cleansheet.football.shot import MAX_TIME, PENALTY_SPOT, Shot
from cleansheet.geometry.arrays import frozen
from cleansheet.geometry.vec import ZERO, Vec

FRAME = 1.0 / 60.0  # s
_LONGEST = 15.0  # s
_NO_ENDS, _NONE = np.empty((0, 2, 3)), frozen(np.empty(0))
_NO_BODY = _NO_ENDS, _NO_ENDS, _NONE, _NONE, _NONE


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
    state, wake, hits = attempt.shot.state(), attempt.shot.wake(), collisions.new_hits()
    touch = round(attempt.deflection.time / FRAME) if attempt.deflection else -1
    at, before = (math.nan,) * 3, attempt.shot.position
    for frame in range(round(_LONGEST / FRAME)):
        if frame == touch and attempt.deflection:
            state[VELOCITY:], wake = (attempt.deflection.velocity, ZERO), None
        if wake:
            wake.buffet(state, 0.5 * FRAME)
        count = collisions.advance(state, FRAME, goal.size, *_NO_BODY, hits)
        if wake:
            wake.buffet(state, 0.5 * FRAME)
        after, met = state[POSITION].tolist(), hits[:count].tolist() if count else ()
        for hit in met:
            if hit[collisions.WHAT] == obstacles.FRAME and math.isnan(at[0]):
                at = frame * FRAME + hit[collisions.TIME], *hit[collisions.CENTRE : collisions.CENTRE + 2]
        if after[2] <= 0.0 and math.isnan(at[0]):
            share = before[2] / (before[2] - after[2])
            x, y = (before[axis] + share * (after[axis] - before[axis]) for axis in (0, 1))
            at = (frame + share) * FRAME, x, y
        for hit in met:
            if hit[collisions.WHAT] in (obstacles.GOAL, obstacles.OUT):
                return Arrival(*at, hit[collisions.WHAT] == obstacles.GOAL)
        if after == before and frame > touch:
            break
        before = after
    return Arrival(*at, False)
