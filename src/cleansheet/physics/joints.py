"""The simulated body's hinges: where each sits, how far it turns and how strong it is.

With every angle at zero the body stands upright, arms hanging, palms to the thighs. A positive angle
is flexion, abduction, outward rotation, or a turn or lean to the left.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion import humanoid as h

SIDES = ("left", "right")


@dataclass(frozen=True)
class Hinge:
    """One degree of freedom and its servo, for a body of 1.88 m and 85 kg."""

    name: str
    joint: int
    """The standard skeleton's joint that it turns."""
    axis: tuple[float, float, float]
    """In the pitch's axes, with every angle at zero."""
    degrees: tuple[float, float]
    torque: float
    """Peak, in N·m."""
    speed: float
    """In rad/s. The torque that is left falls in a straight line, to nothing at this speed."""
    stiffness: float
    """Of the servo, in N·m/rad."""
    damping: float
    """Of the servo, in N·m·s/rad."""


# The hip's 390 N·m is from Ibrahim et al. (2020). The other torques, and the speeds, are estimates.
_CENTRE = (
    Hinge("spine_flexion", h.SPINE1, (1, 0, 0), (-20, 45), 300, 12, 1200, 40),
    Hinge("spine_lean", h.SPINE1, (0, 0, -1), (-30, 30), 220, 12, 1000, 35),
    Hinge("spine_twist", h.SPINE1, (0, 1, 0), (-35, 35), 120, 12, 500, 12),
    Hinge("neck_flexion", h.HEAD, (1, 0, 0), (-50, 45), 50, 12, 120, 3),
    Hinge("neck_lean", h.HEAD, (0, 0, -1), (-35, 35), 50, 12, 120, 3),
    Hinge("neck_twist", h.HEAD, (0, 1, 0), (-70, 70), 25, 12, 50, 1),
)
_LEFT = (
    Hinge("shrug", h.SHOULDER[0], (0, 0, 1), (-8, 30), 120, 12, 500, 8),
    Hinge("shoulder_flexion", h.ARM[0], (-1, 0, 0), (-50, 175), 110, 24, 260, 8),
    Hinge("shoulder_abduction", h.ARM[0], (0, 0, 1), (-35, 80), 100, 24, 260, 8),
    Hinge("shoulder_rotation", h.ARM[0], (0, 1, 0), (-70, 70), 50, 24, 120, 2),
    Hinge("elbow", h.FOREARM[0], (-1, 0, 0), (0, 145), 75, 24, 150, 3),
    Hinge("pronation", h.HAND[0], (0, -1, 0), (-80, 80), 12, 24, 20, 0.5),
    Hinge("wrist_extension", h.HAND[0], (0, 0, 1), (-60, 65), 20, 24, 30, 0.5),
    Hinge("hip_flexion", h.THIGH[0], (-1, 0, 0), (-15, 125), 390, 20, 1100, 25),
    Hinge("hip_abduction", h.THIGH[0], (0, 0, 1), (-25, 45), 240, 16, 1000, 25),
    Hinge("hip_rotation", h.THIGH[0], (0, 1, 0), (-40, 45), 110, 16, 500, 8),
    Hinge("knee", h.SHIN[0], (1, 0, 0), (0, 130), 330, 24, 1100, 18),
    Hinge("ankle_flexion", h.FOOT[0], (-1, 0, 0), (-50, 35), 240, 26, 800, 12),
    Hinge("ankle_inversion", h.FOOT[0], (0, 0, -1), (-25, 35), 70, 16, 200, 2),
)


def _on_side(hinge: Hinge, side: int) -> Hinge:
    x, y, z = hinge.axis
    return replace(
        hinge,
        name=f"{SIDES[side]}_{hinge.name}",
        joint=int(h.OPPOSITE[hinge.joint]) if side else hinge.joint,
        axis=(x, y * h.OUTWARD[side], z * h.OUTWARD[side]),
    )


HINGES = tuple(
    sorted((*_CENTRE, *(_on_side(hinge, side) for side in (0, 1) for hinge in _LEFT)), key=lambda j: j.joint)
)
"""In the order of every array of angles or servo targets."""
NAMES = tuple(hinge.name for hinge in HINGES)
LOWER, UPPER = np.radians([hinge.degrees for hinge in HINGES]).T


def select(names: Iterable[str]) -> Bools:
    """Which hinges are among `names`. A name without a side, such as `knee`, means both."""
    chosen = np.zeros(len(NAMES), dtype=np.bool_)
    for name in names:
        found = np.array([own in (name, f"left_{name}", f"right_{name}") for own in NAMES])
        if not found.any():
            raise KeyError(f"There is no hinge {name!r}. The hinges are {', '.join(NAMES)}.")
        chosen |= found
    return chosen


def angles(degrees: Mapping[str, float]) -> Floats:
    """Every hinge's angle in radians. Later names win, and a hinge that is not named is at zero."""
    result = np.zeros(len(NAMES))
    for name, value in degrees.items():
        result[select([name])] = np.radians(value)
    return result


def hanging(joint: int) -> Floats:
    """The turn from the skeleton's T-pose to the pose in which every hinge is at zero."""
    for side in (0, 1):
        if h.ARM[side] <= joint <= h.HAND[side]:
            return quaternions.from_rotvec((0.0, 0.0, -h.OUTWARD[side] * np.pi / 2))
    return quaternions.identity()
