"""Humanoid roles, and the standard skeleton that has one joint for each.

A *standard* skeleton lists its joints in `ROLES` order and rests in a T-pose with no rotations: feet
flat on y = 0, facing +Z, left arm along +X, palms down, thumbs forward. Only its proportions vary.
It may stop after the `BODY` joints and have no fingers. Code that knows the human body works on
standard skeletons, and `Rig` carries any other humanoid to one and back.
"""

from functools import cache

import numpy as np

from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.motion.skeleton import Skeleton

SIDES = ("Left", "Right")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")

ROLES = (
    *("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"),
    *(side + part for side in SIDES for part in ("Shoulder", "Arm", "ForeArm", "Hand")),
    *(side + part for side in SIDES for part in ("UpLeg", "Leg", "Foot", "ToeBase")),
    *(f"{side}Hand{finger}{bone}" for side in SIDES for finger in FINGERS for bone in (1, 2, 3)),
)
BODY = 22
"""How many roles come before the fingers."""

HIPS, SPINE, SPINE1, CHEST, NECK, HEAD = range(6)
# Paired joints are indexed by side: 0 is left, 1 is right.
SHOULDER, ARM, FOREARM, HAND = ((6 + part, 10 + part) for part in range(4))
THIGH, SHIN, FOOT, TOE = ((14 + part, 18 + part) for part in range(4))
OUTWARD = (1.0, -1.0)
"""The sign of x on each side."""

PARENTS = frozen(
    [
        *(-1, HIPS, SPINE, SPINE1, CHEST, NECK),
        *(joint for side in (0, 1) for joint in (CHEST, SHOULDER[side], ARM[side], FOREARM[side])),
        *(joint for side in (0, 1) for joint in (HIPS, THIGH[side], SHIN[side], FOOT[side])),
        *(HAND[index // 15] if index % 3 == 0 else BODY + index - 1 for index in range(30)),
    ],
    np.int64,
)
OPPOSITE = frozen(
    [ROLES.index(r.replace("Left", "Right") if "Left" in r else r.replace("Right", "Left")) for r in ROLES],
    np.int64,
)
"""Each role's twin on the other side, or itself."""

STANDARD_HEIGHT = 1.88  # m, a professional keeper

# The centre line and the left side of a body of that height, each joint from its parent, in metres.
_OFFSETS = {
    "Hips": (0.0, 1.04, 0.0),
    "Spine": (0.0, 0.10, 0.0),
    "Spine1": (0.0, 0.13, 0.0),
    "Spine2": (0.0, 0.13, 0.0),
    "Neck": (0.0, 0.195, -0.01),
    "Head": (0.0, 0.095, 0.01),
    "LeftShoulder": (0.035, 0.13, 0.0),
    "LeftArm": (0.165, 0.0, 0.0),
    "LeftForeArm": (0.31, 0.0, 0.0),
    "LeftHand": (0.275, 0.0, 0.0),
    "LeftUpLeg": (0.095, -0.05, 0.0),
    "LeftLeg": (0.0, -0.455, 0.0),
    "LeftFoot": (0.0, -0.45, 0.0),
    "LeftToeBase": (0.0, -0.06, 0.145),
    "LeftHandThumb1": (0.028, -0.008, 0.028),
    "LeftHandThumb2": (0.028, -0.004, 0.032),
    "LeftHandThumb3": (0.025, 0.0, 0.022),
    "LeftHandIndex1": (0.100, 0.0, 0.036),
    "LeftHandIndex2": (0.042, 0.0, 0.007),
    "LeftHandIndex3": (0.027, 0.0, 0.004),
    "LeftHandMiddle1": (0.104, 0.0, 0.011),
    "LeftHandMiddle2": (0.046, 0.0, 0.001),
    "LeftHandMiddle3": (0.030, 0.0, 0.001),
    "LeftHandRing1": (0.100, 0.0, -0.014),
    "LeftHandRing2": (0.042, 0.0, -0.005),
    "LeftHandRing3": (0.028, 0.0, -0.003),
    "LeftHandPinky1": (0.092, 0.0, -0.037),
    "LeftHandPinky2": (0.033, 0.0, -0.010),
    "LeftHandPinky3": (0.021, 0.0, -0.006),
}
_TIPS = {
    "Head": (0.0, 0.19, 0.0),
    "LeftToeBase": (0.0, 0.0, 0.075),
    "LeftHandThumb3": (0.023, 0.0, 0.018),
    "LeftHandIndex3": (0.026, 0.0, 0.004),
    "LeftHandMiddle3": (0.027, 0.0, 0.001),
    "LeftHandRing3": (0.026, 0.0, -0.003),
    "LeftHandPinky3": (0.023, 0.0, -0.007),
}


@cache
def standard_skeleton(height: float = STANDARD_HEIGHT) -> Skeleton:
    """The built-in keeper's skeleton, `height` metres tall."""
    size = height / STANDARD_HEIGHT
    roles = {role: role for role in ROLES}
    return Skeleton(ROLES, PARENTS, size * _both_sides(_OFFSETS), tips=size * _both_sides(_TIPS), roles=roles)


def without_fingers(standard: Skeleton) -> Skeleton:
    """The `BODY` joints of a standard skeleton, each hand ending where its middle finger did."""
    if len(standard) == BODY:
        return standard
    tips = standard.tips[:BODY].copy()
    for side, hand in zip(SIDES, HAND, strict=True):
        knuckle = ROLES.index(f"{side}HandMiddle1")
        tips[hand] = standard.offsets[knuckle : knuckle + 3].sum(axis=0) + standard.tips[knuckle + 2]
    names = standard.names[:BODY]
    roles = dict(zip(ROLES, names, strict=False))
    return Skeleton(names, PARENTS[:BODY], standard.offsets[:BODY], tips=tips, roles=roles)


def _both_sides(table: dict[str, tuple[float, float, float]]) -> Floats:
    rows = np.array([table.get(role.replace("Right", "Left"), (0.0, 0.0, 0.0)) for role in ROLES])
    rows[[role.startswith("Right") for role in ROLES], 0] *= -1.0
    return rows
