"""After a bad landing he curls up on his side. A get-up that begins from a slide or a roll often topples."""

import math

import numpy as np

from cleansheet.control.routine import Routine, rows_at
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated.floor_poses import SETTLE
from cleansheet.physics import joints
from cleansheet.physics.simulation import Simulation

# All are a fit to the landings of open play. His knees go well out in front, where they stop a roll.
_CURL = Routine(np.array([0.24, 0.3]), SETTLE.keys + joints.angles(dict(hip_flexion=18, knee=-10)))
_LEAST, _MOST = 0.3, 0.7  # s that he gives it
_SIDEWAYS = -0.3, 0.12  # the sines of the hips' roll, to his front and his back, within which he can get up
_FLAT = 0.8  # and beyond which he has to roll over
_STILL, _ROLLING = 0.6, 1.8  # m/s and rad/s
_HIPS, _FLEXED = joints.select(["hip_flexion"]), 0.55  # rad


def needs_curling(sim: Simulation) -> bool:
    """Whether he lies more or less on his side, but is not yet still and curled there."""
    roll = sim.reading("hips_forward")[1]
    still = math.hypot(*sim.velocity) < _STILL and abs(sim.qvel[4]) < _ROLLING
    ready = still and _SIDEWAYS[0] < roll < _SIDEWAYS[1] and sim.angles[_HIPS].min() > _FLEXED
    return bool(abs(roll) < _FLAT and not ready)


class Curl:
    """It begins as it is made."""

    def __init__(self, sim: Simulation) -> None:
        on_right = sim.reading("hips_left")[1] > 0.0
        self._start, self._targets = sim.time, (_CURL.mirrored() if on_right else _CURL).targets(sim)

    def act(self, sim: Simulation) -> Floats:
        return rows_at(self._targets, sim.time - self._start)

    def is_over(self, sim: Simulation) -> bool:
        elapsed = sim.time - self._start
        return elapsed > _MOST or (elapsed > _LEAST and not needs_curling(sim))
