"""Stretching the modelled keeper onto the proportions of another standard skeleton."""

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.skeleton import Skeleton


def stretches(standard: Skeleton) -> Floats:
    """(roles, 3, 4): for each joint, the affine map from the model's rest pose to that of `standard`."""
    model = h.standard_skeleton()
    hands = [_hand_length(standard, side) / _hand_length(model, side) for side in (0, 1)]
    offsets, tips = model.offsets.copy(), model.tips.copy()
    girth = np.empty(len(h.ROLES))
    girth[h.BODY :] = np.repeat(hands, 15)
    offsets[h.BODY :] *= girth[h.BODY :, None]
    tips[h.BODY :] *= girth[h.BODY :, None]
    offsets[: len(standard)], tips[: len(standard)] = standard.offsets, standard.tips
    before, after = _places(model.offsets), _places(offsets)
    size = (after[h.HEAD, 1] + tips[h.HEAD, 1]) / h.STANDARD_HEIGHT
    girth[: h.BODY] = size

    maps = np.empty((len(h.ROLES), 3, 3))
    for joint in range(len(h.ROLES)):
        # A joint's first child, if it has any, is the next joint, and its bone runs to there.
        last = joint + 1 == len(h.ROLES) or h.PARENTS[joint + 1] != joint
        old, new = (
            (model.tips[joint], tips[joint]) if last else (model.offsets[joint + 1], offsets[joint + 1])
        )
        maps[joint] = _along(old, new, girth[joint])
    # A head keeps its shape, and a rig's guess at where its top is counts for only half.
    maps[h.HEAD] = (
        np.eye(3) * size * np.sqrt(np.clip(tips[h.HEAD, 1] / model.tips[h.HEAD, 1] / size, 0.7, 4.0))
    )
    for side in (0, 1):
        maps[h.HAND[side]] = hands[side] * np.eye(3)  # As `standard_shape` scales the palm.
        foot, toe = h.FOOT[side], h.TOE[side]
        length = np.clip(offsets[toe, 2] / model.offsets[toe, 2], 0.7 * size, 1.3 * size)
        maps[[foot, toe]] = np.diag((size, size, length))
        # A boot stands on the ground however high the ankle is.
        before[toe], after[toe] = before[foot], after[foot]
        before[[foot, toe], 1] = after[[foot, toe], 1] = 0.0
    return np.concatenate([maps, after[..., None] - maps @ before[..., None]], axis=2)


def _places(offsets: Floats) -> Floats:
    places = offsets.copy()
    for joint in range(1, len(places)):
        places[joint] += places[h.PARENTS[joint]]
    return places


def _hand_length(standard: Skeleton, side: int) -> float:
    return float(np.linalg.norm(h.without_fingers(standard).tips[h.HAND[side]]))


def _along(old: Floats, new: Floats, girth: float) -> Floats:
    """The map that takes the bone `old` to `new`, and scales what is round it by `girth`."""
    start, end = unit(old), unit(new)
    if not new.any() or not old.any():
        return girth * np.eye(3)
    # Two reflections make the shortest turn from one direction to the other.
    half = unit(start + end)
    turn = (np.eye(3) - 2.0 * np.outer(half, half)) @ (np.eye(3) - 2.0 * np.outer(start, start))
    stretch = max(float(np.linalg.norm(new) / np.linalg.norm(old)), 0.05 * girth)
    return np.asarray(turn @ (girth * np.eye(3) + (stretch - girth) * np.outer(start, start)))
