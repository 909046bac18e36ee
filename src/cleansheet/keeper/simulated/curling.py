"""After a bad landing he curls up on his side. A get-up that begins from a slide or a roll often topples."""

import math

import numpy as np

from cleansheet.control.routine import Routine, rows_at
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated.floor_poses import SETTLE
from cleansheet.keeper.simulated.limb_reflexes import prop
from cleansheet.physics import joints
from cleansheet.physics.simulation import Simulation

# All are a fit to the landings of open play. His knees go well out in front, where they stop a roll.
_CURL = Routine(
    np.array([0.225, 0.3]), SETTLE.keys + joints.angles(dict(hip_flexion=23, right_hip_flexion=33, knee=-2))
)
_PROPPING = 0.4  # the share of that reflex that goes on
_LEAST, _MOST = 0.2, 0.7  # s that he gives it
_SIDEWAYS = -0.3, 0.12  # the sines of the hips' roll, to his front and his back, within which he can get up
ON_FRONT, _ON_BACK = 0.8, 0.8  # and beyond which he gets up from his front, or has to roll over
_STILL, _ROLLING = 0.6, (-1.8, 0.8)  # m/s, and rad/s toward his front and his back
_AHEAD, _TIPPING = 0.25, 0.19  # s that he looks ahead, and the sine to his back from which he would tip over
_HIPS, _FLEXED = joints.select(["hip_flexion"]), 0.55  # rad


def needs_curling(sim: Simulation) -> bool:
    """Whether he lies more or less on his side, but is not yet still and curled there."""
    roll = sim.reading("hips_forward")[1]
    rolling = sim.qvel[4] * math.copysign(1.0, sim.reading("hips_left")[1])
    still = math.hypot(*sim.velocity) < _STILL and _ROLLING[0] < rolling < _ROLLING[1]
    ready = (
        still
        and _SIDEWAYS[0] < roll < _SIDEWAYS[1]
        and roll + _AHEAD * rolling < _TIPPING
        and sim.angles[_HIPS].min() > _FLEXED
    )
    return bool(-ON_FRONT <= roll < _ON_BACK and not ready)


class Curl:
    """It begins as it is made."""

    def __init__(self, sim: Simulation) -> None:
        self._side = -1 if sim.reading("hips_left")[1] > 0.0 else 1
        self._start, self._targets = sim.time, (_CURL if self._side > 0 else _CURL.mirrored()).targets(sim)

    def act(self, sim: Simulation) -> Floats:
        rows = np.array(np.atleast_2d(rows_at(self._targets, sim.time - self._start)))
        prop(rows, sim, self._side, _PROPPING)
        return rows if len(rows) > 1 else rows[0]

    def is_over(self, sim: Simulation) -> bool:
        elapsed = sim.time - self._start
        return elapsed > _MOST or (elapsed > _LEAST and not needs_curling(sim))
