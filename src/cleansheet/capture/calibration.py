"""Joint centres, bone lengths and the points' places, from the trial itself.

This is Gauss-Newton on the subject with the poses eliminated (variable projection): each round fits a few
frames, and then changes the subject by what no change of pose could explain. A joint that moves shows
where its centre is; one that does not stays where its landmarks say.
"""

import numpy as np

from cleansheet.capture.fitter import LIMITS, fit
from cleansheet.capture.segments import segment_frames
from cleansheet.capture.sites import lineage
from cleansheet.capture.subject import Subject, typical
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip

FRAMES = 48

# What differs from person to person: the joints whose offsets grow together, along which axis, and by
# how many metres it usually does. Left and right are alike.
_DIMENSIONS = (
    ((h.SPINE1, h.CHEST), 1, 0.015),
    ((h.NECK,), 1, 0.02),
    ((h.HEAD,), 1, 0.015),
    (h.SHOULDER, 1, 0.02),
    (h.ARM, 0, 0.02),
    (h.FOREARM, 0, 0.03),
    (h.HAND, 0, 0.03),
    (h.THIGH, 0, 0.01),
    (h.SHIN, 1, 0.04),
    (h.FOOT, 1, 0.04),
    (h.TOE, 2, 0.015),
)
_ROUNDS = 4
_SCATTER = 0.02  # m, of one sample: thrice the real one, since skin slides alike in many frames
_OUTLIER = 0.04  # m
_POSE_DAMPING = 1e-3  # m²


def calibrate(subject: Subject, positions: Floats, weights: Floats) -> Subject:
    """The subject that best explains some frames of `positions`, which have no gaps."""
    shapes, count = _shapes(), len(subject.segments)
    doubts = np.concatenate((np.ones(len(shapes)), subject.doubts.ravel()))
    change = np.zeros(len(doubts))  # So far, in units of the doubt.
    for turn in range(_ROUNDS):
        placing = turn == 0
        trust = np.where(subject.loose & placing, 0.0, 1.0)
        root, frames = segment_frames(subject, positions, trust)
        clip = fit(subject, root, frames, fps=1.0, positions=positions, weights=weights * trust).motion
        places, axes = _placed(clip)
        on = axes[:, subject.segments]
        errors = positions - places[:, subject.segments] - (on @ subject.local[..., None])[..., 0]
        if placing:
            found = typical((errors[..., None, :] @ on)[..., 0, :]) * subject.loose[:, None]
            subject = subject.reshaped(np.zeros((h.BODY, 3)), found)
            errors -= (on @ found[..., None])[..., 0]
        firm = np.sqrt(weights / (1.0 + (errors**2).sum(axis=2) / _OUTLIER**2)).repeat(3, axis=1)[..., None]
        by_pose = firm * _by_pose(subject, places, axes, positions - errors)
        by_subject = _by_subject(subject, axes, shapes) * doubts
        rows = firm * np.concatenate((by_subject, errors.reshape(len(errors), -1, 1)), axis=2)
        gram = by_pose.swapaxes(1, 2) @ by_pose + _POSE_DAMPING * np.eye(by_pose.shape[2])
        explained = (np.linalg.inv(np.linalg.cholesky(gram)) @ by_pose.swapaxes(1, 2)) @ rows
        rows, explained = rows.reshape(-1, len(doubts) + 1), explained.reshape(-1, len(doubts) + 1)
        normal = (rows.T @ rows - explained.T @ explained) / _SCATTER**2
        step = np.linalg.solve(normal[:-1, :-1] + np.eye(len(doubts)), normal[:-1, -1] - change)
        change += step
        bones, offsets = np.split(step * doubts, [len(shapes)])
        subject = subject.reshaped(np.tensordot(bones, shapes, 1), offsets.reshape(count, 3))
    return subject


def _shapes() -> Floats:
    """(dimensions, BODY, 3): the usual change of each dimension, as one of the skeleton's offsets."""
    shapes, usual = np.zeros((len(_DIMENSIONS), h.BODY, 3)), h.standard_skeleton().offsets
    for shape, (joints, axis, doubt) in zip(shapes, _DIMENSIONS, strict=True):
        shape[joints, axis] = doubt * np.sign(usual[joints, axis])
    return shapes


def _placed(clip: Clip) -> tuple[Floats, Floats]:
    places, turns = clip.world_transforms()
    return places[:, : h.BODY], quaternions.to_matrix(turns[:, : h.BODY])


def _by_pose(subject: Subject, places: Floats, axes: Floats, points: Floats) -> Floats:
    """(frames, 3 points, freedoms): how the points move with each free axis, and with the root's travel."""
    joints, about = np.nonzero(LIMITS[0] < LIMITS[1])
    spins = axes.swapaxes(2, 3)[:, joints, about]
    moves = np.cross(spins[:, None], points[:, :, None] - places[:, None, joints])
    moves *= lineage()[subject.segments][:, joints, None]
    travel = np.broadcast_to(np.eye(3), (*points.shape, 3))
    return np.concatenate((moves.swapaxes(2, 3), travel), axis=3).reshape(len(points), -1, len(joints) + 3)


def _by_subject(subject: Subject, axes: Floats, shapes: Floats) -> Floats:
    """(frames, 3 points, unknowns): how they move with each dimension, and with each point's own offset."""
    frames, count = len(axes), len(subject.segments)
    grown = axes[:, np.maximum(h.PARENTS[: h.BODY], 0)] @ shapes.transpose(1, 2, 0)
    by_shape = lineage()[subject.anchors] @ grown.reshape(frames, h.BODY, -1)
    by_offset = np.zeros((frames, count, 3, count, 3))
    for point, segment in enumerate(subject.segments):
        by_offset[:, point, :, point] = axes[:, segment]
    parts = (by_shape.reshape(frames, 3 * count, -1), by_offset.reshape(frames, 3 * count, -1))
    return np.concatenate(parts, axis=2)
