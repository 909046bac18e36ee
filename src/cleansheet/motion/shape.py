"""The room that a humanoid takes up: capsules on a standard skeleton, and its palms."""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.motion import humanoid as h
from cleansheet.motion.skeleton import Skeleton

PARTS = (
    *("pelvis", "belly", "chest", "head"),
    *(f"{side}_{part}" for part in ("arm", "forearm", "thigh", "shin", "foot") for side in ("left", "right")),
    *(f"{side}_{part}" for part in ("palm", "fingers") for side in ("left", "right")),
)
PALM_NORMAL = (0.0, -1.0, 0.0)
"""Out of the palm, in either hand's frame."""

_STANDARD_HAND = 0.207  # m, wrist to fingertip


@dataclass(frozen=True, eq=False)
class Shape:
    """One capsule for each of `PARTS`, fixed in a joint's frame."""

    joints: Ints
    ends: Floats
    """(parts, 2, 3)."""
    radii: Floats
    palms: Floats
    """(2, 3): the middle of each palm's surface, in its hand's frame."""


def standard_shape(standard: Skeleton) -> Shape:
    """An athlete's build, in gloves, on the proportions of a standard skeleton."""
    body = h.without_fingers(standard)
    offsets, tips = body.offsets, body.tips
    rest = body.rest_transforms()[0]
    size = (rest[h.HEAD, 1] + tips[h.HEAD, 1]) / h.STANDARD_HEIGHT
    x, y, z = size * np.eye(3)
    parts = {
        "pelvis": (h.HIPS, -0.06 * x - 0.02 * y, 0.06 * x - 0.02 * y, 0.112 * size),
        "belly": (h.SPINE, -0.045 * x + 0.07 * y, 0.045 * x + 0.07 * y, 0.11 * size),
        "chest": (h.CHEST, -0.06 * x + 0.03 * y, 0.06 * x + 0.03 * y, 0.122 * size),
        "head": (h.HEAD, 0.2 * tips[h.HEAD] + 0.015 * z, 0.52 * tips[h.HEAD] + 0.005 * z, 0.09 * size),
    }
    palms = np.zeros((2, 3))
    for side, name in enumerate(("left", "right")):
        for part, joints, first, last, radius in (
            ("arm", h.ARM, 0.0, 0.95, 0.05),
            ("forearm", h.FOREARM, 0.0, 0.9, 0.04),
            ("thigh", h.THIGH, 0.1, 0.9, 0.078),
            ("shin", h.SHIN, 0.0, 0.9, 0.054),
        ):
            bone = offsets[joints[side] + 1]
            parts[f"{name}_{part}"] = (joints[side], first * bone, last * bone, radius * size)
        sole = np.array([0.0, 0.035 * size - rest[h.FOOT[side], 1], 0.0])
        toe = offsets[h.TOE[side]] * (1.0, 0.0, 1.0)
        parts[f"{name}_foot"] = (h.FOOT[side], sole - 0.03 * z, sole + toe, 0.035 * size)
        hand = float(np.linalg.norm(tips[h.HAND[side]])) / _STANDARD_HAND
        along, back, across = hand * np.diag((h.OUTWARD[side], 1.0, 1.0))
        # A flat hand is two capsules lying across it, their undersides level with the palm.
        for part, place in (("palm", 0.075), ("fingers", 0.15)):
            centre = place * along + 0.01 * back
            parts[f"{name}_{part}"] = (
                h.HAND[side],
                centre - 0.02 * across,
                centre + 0.02 * across,
                0.035 * hand,
            )
        palms[side] = 0.075 * along - 0.025 * back
    rows = [parts[name] for name in PARTS]
    return Shape(
        frozen([row[0] for row in rows], np.int64),
        frozen([row[1:3] for row in rows]),
        frozen([row[3] for row in rows]),
        frozen(palms),
    )
