"""The flight that he chooses a move for, while his reading of the ball is still rough.

Early readings scatter by a third of a metre. A dive that proves too long can be eased, and one that proves too
short cannot be made up for. So he goes by the mean of his last readings, and for a ball that is a little wider.
"""

import math

import numpy as np

from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.football.flight import crossing
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

# All are a fit to open play.
_SURE, _ROUGH = 0.3, 0.8  # s before the ball: he trusts a reading from the one, and least before the other
_MEMORY = 0.5  # the share of the last mean that is kept then
_TURNED = 1.2  # m from that mean at which a reading is of a ball that has changed its course
_WIDER = 0.35  # m
_DIVING = 1.0, 1.8  # m to the side between which that comes in
_SLOWING = 9.0  # the most by which he expects a ball to take longer than at its present speed


class Hedge:
    """For one ball."""

    def __init__(self) -> None:
        self._mean: Vec | None = None

    def flight(self, path: Floats, age: float, place: Place) -> tuple[Floats, float]:
        """For a new reading's `path`, which began `age` seconds ago: another, and how much sooner it is."""
        arrival, ball, _ = crossing(path, PATH_STEP, place[2])
        if math.isinf(arrival):
            return path, 0.0
        doubt = vec.clamp((arrival - age - _SURE) / (_ROUGH - _SURE), 0.0, 1.0)
        last = ball if self._mean is None or math.dist(ball, self._mean) > _TURNED else self._mean
        self._mean = mean = vec.lerp(ball, last, _MEMORY * doubt)
        across = facing.to_local(place, mean)[0]
        wider = _WIDER * doubt * vec.clamp((abs(across) - _DIVING[0]) / (_DIVING[1] - _DIVING[0]), 0.0, 1.0)
        hedged = path.copy()
        hedged[:, POSITION] += np.array(vec.sub(mean, ball)) + (math.copysign(wider, across), 0.0, 0.0)
        direct = (path[0, POSITION, 2] - place[2]) / max(-path[0, VELOCITY, 2], 0.1)
        return hedged, doubt * max(arrival - _SLOWING * direct, 0.0)
