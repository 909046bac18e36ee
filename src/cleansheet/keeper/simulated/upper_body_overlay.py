"""What he does above the waist while his legs are another controller's: watch the ball, or carry it."""

import math

import numpy as np

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.bake import poses
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints
from cleansheet.physics.simulation import Simulation

_ARMS = slice(joints.NAMES.index("left_shrug"), joints.NAMES.index("left_hip_flexion"))
_HOLDING = joints.angles(poses.HOLDING_ARMS)[_ARMS]
_NECK = joints.NAMES.index("neck_twist")
_EASING = 0.12  # share of the way that the head and the arms go in a tick
_EYES = 0.15  # rad to either side that his eyes cover with no turn of the head
_MOST_TURN, _BEHIND = 1.0, 2.2  # rad
_NOTHING = 0.002  # rad


class UpperBodyOverlay:
    """Lays a turn of the head and a carried ball over a controller's servo targets."""

    def __init__(self) -> None:
        self._turn, self._carrying, self._arms = 0.0, 0.0, _HOLDING

    def lay_over(self, targets: Floats, sim: Simulation, pose: Floats, ball: Vec, *, free: bool) -> Floats:
        """Unless he is `free`, which is upright and in no hurry, both fade away."""
        wanted, carrying = 0.0, free and sim.holding
        if free and not carrying:
            x, _, z = body.seen_from(pose, h.CHEST, ball)
            bearing = math.atan2(x, z)
            if abs(bearing) < _BEHIND:
                wanted = vec.clamp(bearing - vec.clamp(bearing, -_EYES, _EYES), -_MOST_TURN, _MOST_TURN)
        self._turn += _EASING * (wanted - self._turn)
        if carrying:
            self._arms = sim.targets[_ARMS] + _EASING * (_HOLDING - sim.targets[_ARMS])
        self._carrying = 1.0 if carrying else (1.0 - _EASING) * self._carrying
        if abs(self._turn) < _NOTHING and self._carrying < _NOTHING:
            return targets
        targets = np.array(targets)
        targets[..., _NECK] += self._turn
        if self._carrying >= _NOTHING:
            targets[..., _ARMS] += self._carrying * (self._arms - targets[..., _ARMS])
        return targets
