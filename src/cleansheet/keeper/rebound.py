"""A ball that is left lying after a shot."""

import math

import numpy as np

from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.football.collisions import OVER_THE_LINE
from cleansheet.football.flight import predict
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.engine import Reading

_HARMLESS = 0.05  # m/s toward the goal
_GLANCE, _CHASE = 0.25, 8.0  # s between looks at the ball, and for which he goes after it
_IN_PLAY, _WITHIN_REACH = 0.5, 7.0  # m from the line and from him, within which he does


def harmless(ball: Floats) -> bool:
    """Whether a ball in this state is going away from the goal, and will not spin back."""
    if ball[VELOCITY, 2] < -_HARMLESS:
        return False
    return bool(predict(ball, _GLANCE, 20)[:, POSITION, 2].min() > OVER_THE_LINE)


class Rebound:
    """Watches the ball from the time `start`. It is slow and near, so there is nothing to misread."""

    def __init__(self, start: float) -> None:
        self._until = start + _CHASE
        self._reading: Reading | None = None

    def read(self, time: float, ball: Floats, keeper: Vec) -> Reading | None:
        """Where it will stop, or None once it is not worth going for."""
        if self._reading is None or time - self._reading.start > _GLANCE:
            self._reading = Reading(predict(ball, _GLANCE, 40), time, np.zeros((2, 3)), loose=True)
        rest = self._reading.path[-1, POSITION]
        worth_it = time < self._until and rest[2] > _IN_PLAY and math.dist(rest, keeper) < _WITHIN_REACH
        return self._reading if worth_it else None
