"""What both kinds of body share: the clock, and reaching."""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints

TICK = 0.02  # s between two readings of the inputs

_PASSES = 4
_LONGEST_STRIDE = 0.6  # of the way from shoulder to hand; beyond it the linear model is poor
_DAMPING = 0.08  # of the same, which keeps a straight arm from flailing


@dataclass(frozen=True, eq=False)
class Arm:
    """A chain of hinges from shoulder to hand, as it is now, in the world."""

    hinges: Ints
    pivots: Floats
    axes: Floats
    hand: Floats


def turns_toward(arm: Arm, target: Floats) -> Floats:
    """How far to turn each hinge to bring the hand to `target`, or near it, by damped least squares."""
    points, axes, total = np.array([*arm.pivots, arm.hand]), arm.axes.copy(), np.zeros(len(arm.hinges))
    length = float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum()) + 1e-6
    target = points[0] + _at_most(target - points[0], length)
    for _ in range(_PASSES):
        slopes = np.cross(axes, points[-1] - points[:-1])
        normal = slopes @ slopes.T + (_DAMPING * length) ** 2 * np.eye(len(slopes))
        turns = np.linalg.solve(normal, slopes @ _at_most(target - points[-1], _LONGEST_STRIDE * length))
        total += turns
        for hinge, angle in enumerate(turns):
            turn = quaternions.from_rotvec(angle * axes[hinge])
            points[hinge:] = points[hinge] + quaternions.rotate(turn, points[hinge:] - points[hinge])
            axes[hinge:] = quaternions.rotate(turn, axes[hinge:])
    return total


def _at_most(vector: Floats, length: float) -> Floats:
    return vector * min(1.0, length / (float(np.linalg.norm(vector)) + 1e-12))
