"""Stretching the modelled keeper onto the proportions of another standard skeleton."""

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.skeleton import Skeleton

_BUILD = (0.9, 1.15)  # How much narrower or broader than the model a trunk may be, for its height.
_NECK_SLACK = (-0.02, 0.03)  # m, at the standard height, by which a neck may shorten or lengthen


def stretches(standard: Skeleton) -> Floats:
    """(roles, 3, 4): for each joint, the affine map from the model's rest pose to that of `standard`."""
    model = h.standard_skeleton()
    hands = [_hand_length(standard, side) / _hand_length(model, side) for side in (0, 1)]
    girth = np.concatenate([np.ones(h.BODY), np.repeat(hands, 15)])
    offsets, tips = model.offsets * girth[:, None], model.tips * girth[:, None]
    offsets[: len(standard)], tips[: len(standard)] = standard.offsets, standard.tips
    # Each map takes a landmark `before` to `after`. Along a limb that is the joint itself.
    before, after = _places(model.offsets), _places(offsets)
    size = girth[: h.BODY] = (after[h.HEAD, 1] + tips[h.HEAD, 1]) / h.STANDARD_HEIGHT
    maps = np.empty((len(h.ROLES), 3, 3))
    for joint in range(len(h.ROLES)):
        if joint + 1 < len(h.ROLES) and h.PARENTS[joint + 1] == joint:
            maps[joint] = _along(model.offsets[joint + 1], offsets[joint + 1], girth[joint])
        else:
            maps[joint] = _along(model.tips[joint], tips[joint], girth[joint])
    for side in (0, 1):
        maps[h.HAND[side]] = hands[side] * np.eye(3)  # As `standard_shape` scales the palm.
        boot = [h.FOOT[side], h.TOE[side]]
        length = np.clip(offsets[boot[1], 2] / model.offsets[boot[1], 2], 0.8 * size, 1.2 * size)
        maps[boot] = np.diag((size, size, length))
        for places in (before, after):  # A boot stands on the ground however high the ankle is.
            places[boot] = places[boot[0]] * (1.0, 0.0, 1.0)
    before[h.HEAD] += model.tips[h.HEAD]
    after[h.HEAD] += tips[h.HEAD]
    _fit_trunk(maps, before, after, size)
    return np.concatenate([maps, after[..., None] - maps @ before[..., None]], axis=2)


def _fit_trunk(maps: Floats, before: Floats, after: Floats, size: float) -> None:
    """Hang the trunk between the hips and the shoulders, and the head above it.

    Rigs agree on where the limbs start, but put the joints of the spine and collar almost anywhere.
    """
    ends = [list(h.THIGH), list(h.ARM)]
    (old_hips, old_top), (hips, top) = before[ends].mean(axis=1), after[ends].mean(axis=1)
    spans = np.ptp(after[ends, 0], axis=1) / np.ptp(before[ends, 0], axis=1)
    pelvis, chest = np.clip(spans / size, *_BUILD)
    for joint, width in enumerate(np.linspace(pelvis, chest, h.CHEST + 1)):
        maps[joint] = size * np.diag((width, 1.0, 1.0))
        maps[joint, :, 1] = (top - hips) / (old_top - old_hips)[1]
        before[joint], after[joint] = old_hips, hips
    for shoulder, arm in zip(h.SHOULDER, h.ARM, strict=True):
        maps[shoulder], before[shoulder], after[shoulder] = maps[h.CHEST], before[arm], after[arm]
    shift = np.clip((after[h.HEAD] - top) / size - (before[h.HEAD] - old_top), *_NECK_SLACK)
    for joint, share in ((h.NECK, 0.5), (h.HEAD, 1.0)):
        maps[joint], before[joint], after[joint] = size * np.eye(3), old_top, top + share * size * shift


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
