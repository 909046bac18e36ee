"""Reflexes of a limb near the ground: a foot that would scuff it is lifted, one that would slide is braked,
and a limb that would slam into it is held back. Each asks the limb's own joints for a force at its end.
A body that is rolling onto its back or its front puts out a leg or an arm, and never so fast that it whips.
"""

import math

import numpy as np

from cleansheet.control.routine import mirrored
from cleansheet.control.whole_body import moves
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS, STANDARD_MASS
from cleansheet.physics.simulation import Simulation

# For the standard body. All are a fit to the quality bounds and the landings of open play.
_SOFTLY = 1.95  # m/s at which a hand, an elbow or a foot may meet the ground
_BRAKING, _BRAKED = 30.0, 0.135  # m/s² that he counts on to slow it, and the height in m by which he has
_DAMPING, _MOST_DAMPING = 105.0, 420.0  # N for each m/s that it is too fast, and at most
_LOW, _EDGE = 0.06, 0.02  # m: the height of a toe under which it may scuff, and over which that sets in
_FORESIGHT = 0.025  # s
_SCUFF = 0.3  # m/s along the ground from which it does
_LIFTING, _MOST_LIFT = 700.0, 450.0  # N for each m/s more, and at most
_LOADED = 400.0  # N at which he stands on the foot, and does not lift it
_GRIP = 200.0  # N against each m/s of a foot that is coming down or stood on

_LYING = 0.5  # m, the height of the centre of mass under which he props himself
# Toward his back and toward his front: the sine of the roll from which, and the seconds that he looks ahead.
_ROLLING, _ROLL_AHEAD = (0.14, 0.29), (0.06, 0.1)
_MOST_ROLL = 0.6
_WHIP = 0.22  # rad by which a leg's targets may then lead its hinges, which bounds their speed
_LEGS = slice(joints.NAMES.index("left_hip_flexion"), None)
_PROPS = {  # degrees for each whole sine, each way, on his left side
    "right_hip_flexion": (-286, 0),
    "right_hip_abduction": (-45, -48),
    "right_knee": (48, -19),
    "left_hip_flexion": (86, 92),
    "left_hip_abduction": (-77, -22),
    "left_knee": (-19, 79),
    "spine_twist": (109, 47),
    "spine_flexion": (-15, 44),
    "right_shoulder_flexion": (12, -27),
    "left_shoulder_flexion": (13, -108),
}
_ON_LEFT = frozen([joints.angles({name: both[way] for name, both in _PROPS.items()}) for way in (0, 1)])
_ON_RIGHT = frozen(mirrored(_ON_LEFT))

_ENDS = frozen(
    [READINGS.index(f"{side}_{end}") for end in ("toe", "palm") for side in joints.SIDES], np.int64
)


def _freedoms(side: str, *names: str) -> list[int]:
    return [6 + joints.NAMES.index(f"{side}_{name}") for name in names]


_LEG = ("hip_flexion", "hip_abduction", "hip_rotation", "knee", "ankle_flexion")
_ARM = ("shrug", "shoulder_flexion", "shoulder_abduction", "shoulder_rotation", "elbow")
_LIMBS = frozen([_freedoms(side, *limb) for limb in (_LEG, _ARM, _ARM) for side in joints.SIDES], np.int64)
"""The degrees of freedom of each toe, palm and elbow."""
_TRUNK = (6, 6, 9, 9, 9, 9)  # How many of the first degrees of freedom carry each.
_ELBOWS = frozen([1 + joints.NAMES.index(f"{side}_elbow") for side in joints.SIDES], np.int64)


def guard(targets: Floats, sim: Simulation, *, hands: bool) -> None:
    """Change one tick's `targets` (steps, hinges). The `hands` are left alone while they go for the ball."""
    body = sim.readings, sim.anchors, sim.centre, sim.axes, sim.qvel, sim.foot_forces, sim.stiffness
    _guard(targets, *body, 6 if hands else 2, sim.body.mass / STANDARD_MASS)


def prop(targets: Floats, sim: Simulation, side: int, share: float = 1.0) -> None:
    """Change the same, as he lands from a dive toward +X for a `side` of 1, or -X for -1."""
    if sim.centre[1] < _LYING * sim.body.size:
        roll, rate = float(sim.reading("hips_forward")[1]), -side * float(sim.qvel[4])
        for way, sign in enumerate((1.0, -1.0)):
            if (over := sign * (roll + _ROLL_AHEAD[way] * rate) - _ROLLING[way]) > 0.0:
                targets += share * min(over, _MOST_ROLL) * (_ON_LEFT if side > 0 else _ON_RIGHT)[way]
        legs, angles = targets[:, _LEGS], sim.angles[_LEGS]
        np.minimum(np.maximum(legs, angles - _WHIP), angles + _WHIP, out=legs)


@uncounted_kernel
def _guard(
    targets: Floats,
    readings: Floats,
    anchors: Floats,
    centre: Floats,
    axes: Floats,
    qvel: Floats,
    loads: Floats,
    stiffness: Floats,
    limbs: int,
    weight: float,
) -> None:
    for limb in range(limbs):
        end = vec.at(readings, _ENDS[limb]) if limb < 4 else vec.at(anchors, _ELBOWS[limb - 4])
        arm, velocity = vec.sub(end, vec.of(centre)), vec.ZERO
        for i in range(_TRUNK[limb]):
            velocity = vec.step(velocity, moves(axes[i], arm), qvel[i])
        for i in _LIMBS[limb]:
            velocity = vec.step(velocity, moves(axes[i], arm), qvel[i])
        allowed = math.sqrt(_SOFTLY**2 + 2.0 * _BRAKING * max(end[1] - _BRAKED, 0.0))
        force = 0.0, vec.clamp(_DAMPING * (-velocity[1] - allowed), 0.0, _MOST_DAMPING), 0.0
        if limb < 2:
            lift = vec.clamp(_LIFTING * (math.hypot(velocity[0], velocity[2]) - _SCUFF), 0.0, _MOST_LIFT)
            near = vec.clamp((_LOW - end[1] - _FORESIGHT * velocity[1]) / _EDGE, 0.0, 1.0)
            free = vec.clamp(2.0 - 2.0 * loads[limb, 1] / (weight * _LOADED), 0.0, 1.0)
            brake = near * _GRIP * (1.0 if velocity[1] < 0.0 else 1.0 - free)
            force = -brake * velocity[0], force[1] + lift * near * free, -brake * velocity[2]
        for i in _LIMBS[limb]:
            for step in range(len(targets)):
                targets[step, i - 6] += weight * vec.dot(force, moves(axes[i], arm)) / stiffness[i - 6]
