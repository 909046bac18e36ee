"""How far and how readily the joints of a standard skeleton turn, in the solvers' terms."""

import numpy as np

from cleansheet.geometry.arrays import Floats, seal
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import RANGES

_Span = tuple[float, float]
_HELD = (0.0, 0.0)


def _reverse(name: str) -> _Span:
    return -RANGES[name][1], -RANGES[name][0]


# Degrees about X, Y and Z from the T-pose, for the centre line and the left side. Those that are not
# `RANGES` are our estimates, or one joint's share of a range that several make up.
_DEGREES: dict[int, tuple[_Span, _Span, _Span]] = {
    **dict.fromkeys((h.SPINE, h.SPINE1, h.CHEST), ((-12, 25), (-15, 15), (-14, 14))),
    **dict.fromkeys((h.NECK, h.HEAD), ((-28, 28), (-40, 40), (-20, 20))),
    h.SHOULDER[0]: (_HELD, (-20, 15), (-8, 30)),
    h.ARM[0]: ((-150, 90), (-135, 45), (-110, 100)),
    h.FOREARM[0]: (_HELD, _reverse("left_elbow"), _HELD),
    h.HAND[0]: (RANGES["left_forearm_twist"], (-25, 25), (-65, 65)),
    h.THIGH[0]: (_reverse("left_hip_flex"), RANGES["left_hip_rotate"], RANGES["left_hip_abduct"]),
    h.SHIN[0]: (RANGES["left_knee"], _HELD, _HELD),
    h.FOOT[0]: (_reverse("left_ankle"), (-25, 25), (-25, 25)),
    h.TOE[0]: ((-60, 20), _HELD, _HELD),
}


def _bounds() -> Floats:
    table = np.full((2, h.BODY, 3), np.inf)
    table[0] *= -1.0
    for joint, spans in _DEGREES.items():
        left = np.radians(spans).T
        table[:, h.OPPOSITE[joint]] = np.sort(left * (1.0, -1.0, -1.0), axis=0)
        table[:, joint] = left
    return seal(table)


BOUNDS = _bounds()
"""(2, BODY, 3): the least and the most of each joint's rotation vector, in radians."""

LIMITS = {h.ROLES[joint]: (BOUNDS[0, joint], BOUNDS[1, joint]) for joint in range(1, h.BODY)}

STIFFNESS = {
    h.ROLES[joint]: factor
    for joints, factor in (((h.HIPS,), 20.0), ((h.SPINE, h.SPINE1, h.CHEST), 30.0), (h.SHOULDER, 5.0))
    for joint in joints
}
"""A person reaches with the arm before the shoulder, and with the shoulder before the trunk."""
