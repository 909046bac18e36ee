"""A rigid frame for each segment on its own, from its points. The fitter makes one skeleton of them."""

import numpy as np

from cleansheet.capture.subject import Subject
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion import humanoid as h

_TRUNK = (h.HIPS, h.CHEST, *h.SHOULDER)
_FOLDS = np.radians(np.arange(0.0, 156.0, 5.0))
_HABIT = 2e-4  # m²: a segment keeps its usual turn unless its points lie about 1.5 cm off the axis
_STRAIGHT_WRIST = 3e-3  # m², likewise


def rigid_turn(source: Floats, target: Floats, weights: Floats, habit: Floats | float = 0.0) -> Floats:
    """The matrices (..., 3, 3) that best turn vectors `source` onto `target`, both (..., points, 3).

    This is Kabsch's method. `habit` is a rotation matrix times its weight, and settles what they leave open.
    """
    left, _, right = np.linalg.svd((target * weights[..., None]).swapaxes(-1, -2) @ source + habit)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
    return np.asarray(left @ right)


def centre(positions: Floats, weights: Floats) -> Floats:
    """(..., 1, 3): the weighted mean of (..., points, 3)."""
    return np.asarray((weights / weights.sum(axis=-1, keepdims=True))[..., None, :] @ positions)


def segment_frames(subject: Subject, positions: Floats, trust: Floats) -> tuple[Floats, Floats]:
    """The hips' place (frames, 3) and every segment's world rotation (frames, BODY, 4), NaN if it has none.

    `positions` has no gaps, and `trust` (points,) weighs them. No frame depends on another, so a bad one
    cannot leave a limb flipped.
    """
    joints, rest = subject.skeleton.rest_transforms()[0], subject.rest
    turns = np.full((len(positions), h.BODY, 4), np.nan)

    def on(*segments: int) -> Floats:
        return np.asarray(trust * np.isin(subject.segments, segments))

    def orient(segment: int, weights: Floats, habit: Floats | float = 0.0) -> None:
        used = weights > 0.0
        source, target, weights = rest[used], positions[:, used], weights[used]
        turn = rigid_turn(source - centre(source, weights), target - centre(target, weights), weights, habit)
        turns[:, segment] = quaternions.from_matrix(turn)

    def locate(joint: int, segment: int, weights: Floats) -> Floats:
        reach = quaternions.rotate(turns[:, segment], joints[joint] - centre(rest, weights)[0])
        return np.asarray(centre(positions, weights)[:, 0] + reach)

    def follow(segment: int, above: Floats) -> None:
        weights = on(segment) + trust * (subject.anchors == segment) * (subject.segments != segment)
        if on(segment).any():
            # Markers on a hand are nearly in a line, and show its twist better than its bend.
            habit = (_HABIT + _STRAIGHT_WRIST * (segment in h.HAND), _HABIT, _HABIT)
            orient(segment, weights, quaternions.to_matrix(above) * habit)

    # Two hips or two shoulders leave the pitch open, and then the rest of the trunk decides it.
    orient(h.HIPS, on(h.HIPS) + 0.002 * on(*_TRUNK))
    orient(h.CHEST, on(h.CHEST) + 0.3 * on(*h.SHOULDER) + 0.002 * on(*_TRUNK))
    follow(h.HEAD, turns[:, h.CHEST])
    for side in (0, 1):
        shoulder = on(h.SHOULDER[side]) + 0.01 * on(h.CHEST, *h.SHOULDER)
        for upper, base, weights, axis in (
            (h.ARM[side], h.CHEST, shoulder, (0.0, -h.OUTWARD[side], 0.0)),
            (h.THIGH[side], h.HIPS, on(h.HIPS), (1.0, 0.0, 0.0)),
        ):
            weights, pivot = on(upper, upper + 1) + 0.2 * on(upper + 2), locate(upper, base, weights)
            used = weights > 0.0
            seen = positions[:, used] - pivot[:, None]
            folds = quaternions.from_rotvec(np.outer(_FOLDS, axis))
            bone, source = joints[upper + 1] - joints[upper], rest[used] - joints[upper]
            folded = bone + quaternions.rotate(folds[:, None], source - bone)
            shapes = np.where((subject.segments[used] == upper)[:, None], source, folded)
            fold = _nearest_shape(shapes, seen, weights[used])
            turns[:, upper] = _limb_turn(shapes[fold], seen, weights[used], turns[:, base])
            turns[:, upper + 1] = quaternions.multiply(turns[:, upper], folds[fold])
            follow(upper + 2, turns[:, upper + 1])
    return locate(h.HIPS, h.HIPS, on(h.HIPS)), turns


def _nearest_shape(shapes: Floats, seen: Floats, weights: Floats) -> Ints:
    """Which of `shapes` (folds, points, 3) has its points as far from the pivot as each frame does."""
    reaches, lengths = np.linalg.norm(shapes, axis=2), np.linalg.norm(seen, axis=2)
    return np.asarray((reaches**2 @ weights - 2.0 * (lengths * weights) @ reaches.T).argmin(axis=1))


def _limb_turn(shape: Floats, seen: Floats, weights: Floats, base: Floats) -> Floats:
    """A straight limb hides its twist, and is then taken to have swung there from rest without any."""
    along = quaternions.rotate(base, centre(shape, weights)[:, 0])
    swung = quaternions.multiply(quaternions.between(along, centre(seen, weights)[:, 0]), base)
    return quaternions.from_matrix(rigid_turn(shape, seen, weights, _HABIT * quaternions.to_matrix(swung)))
