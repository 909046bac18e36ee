"""The one skeleton fitter: the pose that best agrees with each segment's own frame and with the points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.capture.subject import Subject
from cleansheet.editing.human_limits import BOUNDS
from cleansheet.editing.whole_body import BodySolver, Reached
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import standing_toe_heights

# What was measured happened, so the limits are wider than an animator's, and ball joints have none.
_BALLS = (h.HIPS, *h.ARM, *h.THIGH)
_LIMITED = [joint for joint in range(h.BODY) if joint not in _BALLS]
LIMITS = 1.6 * BOUNDS
LIMITS[:, [*h.FOREARM, *h.SHIN]] = 1.12 * BOUNDS[:, [*h.FOREARM, *h.SHIN]]
LIMITS[:, list(h.TOE)] = 0.0
LIMITS[:, list(_BALLS)] = BOUNDS[:, :1]

# Joints with no frame of their own lie this share of the way between two that have.
_BETWEEN = {
    h.SPINE: (h.HIPS, h.CHEST, 1 / 3),
    h.SPINE1: (h.HIPS, h.CHEST, 2 / 3),
    h.NECK: (h.CHEST, h.HEAD, 1 / 2),
}
_SETTLE = 0.002  # of a point's weight: enough for a frame to decide only what the points leave open
_FIRMER = (
    ([h.HIPS, h.CHEST, *_BETWEEN], 0.05),
    ([*h.HAND, *h.FOOT], 0.01),
)  # Noise would bend these too easily.
_ITERATIONS = 8
_MOST_BENT = np.radians(70.0)  # by the ground


def fit(
    subject: Subject,
    root: Floats,
    frames: Floats,
    *,
    fps: float,
    positions: Floats | None = None,
    weights: Floats | None = None,
) -> Reached[Clip]:
    """The subject's skeleton, started at `root` (frames, 3) with its segments' world rotations `frames`.

    A segment whose frame is NaN follows its neighbours. With `positions` (frames, points, 3) and their
    `weights` (frames, points), the points decide and the frames only settle what is left.
    """
    turns, count = _completed(frames), len(subject.segments)
    local = quaternions.identity(len(turns), len(subject.skeleton))
    local[:, : h.BODY] = turns
    local[:, 1 : h.BODY] = quaternions.multiply(
        quaternions.inverse(turns[:, h.PARENTS[1 : h.BODY]]), turns[:, 1:]
    )
    within = np.clip(quaternions.to_rotvec(local[:, _LIMITED]), *LIMITS[:, _LIMITED])
    local[:, _LIMITED] = quaternions.from_rotvec(within)
    trust = np.where(np.isnan(frames[0, :, 0]), 0.01, 1.0 if positions is None else _SETTLE)
    for joints, least in _FIRMER:
        trust[joints] = np.maximum(trust[joints], least)
    # A hand or a foot with nothing on it rides on its limb, and has no say.
    oriented = [j for j in range(h.BODY) if j in (*_BETWEEN, *h.SHOULDER) or not np.isnan(frames[0, j, 0])]
    every = np.ones((len(turns), count + len(oriented)))
    every[:, :count], every[:, count:] = 1.0 if weights is None else weights, trust[oriented]
    solver = BodySolver(
        subject.skeleton,
        points=[(h.ROLES[j], point) for j, point in zip(subject.segments, subject.local, strict=True)],
        orientations=[h.ROLES[joint] for joint in oriented],
        limits={h.ROLES[joint]: (LIMITS[0, joint], LIMITS[1, joint]) for joint in _LIMITED},
        iterations=_ITERATIONS,
    )
    start = Clip.from_root(subject.skeleton, root, local, fps=fps)
    return solver.solve_clip(
        start, positions=positions, rotations=turns[:, oriented], weights=every, memory=1.0
    )


def _completed(frames: Floats) -> Floats:
    turns, known = frames.copy(), ~np.isnan(frames[0, :, 0])
    for joint in np.flatnonzero(~known):
        first, last, share = _BETWEEN.get(int(joint), (0, joint, 0.0))
        if known[last]:
            turns[:, joint] = quaternions.slerp(turns[:, first], turns[:, last], share)
        else:
            turns[:, joint] = turns[:, h.PARENTS[joint]]
    return turns


def bent_by_ground(clip: Clip, joints: Sequence[int]) -> Clip:
    """`clip` with these ankles, toes and wrists bent up where their ends would go through the ground."""
    skeleton, floor = h.without_fingers(clip.skeleton), standing_toe_heights(clip.skeleton).min()
    for joint in joints:
        places, turns = (values[:, joint] for values in clip.world_transforms())
        bone = skeleton.offsets[joint + 1] if joint in h.FOOT else skeleton.tips[joint]
        heights = np.array([quaternions.rotate(turns, bone)[:, 1], floor - places[:, 1]])
        slope, least = np.arcsin(np.clip(heights / np.linalg.norm(bone), -1.0, 0.0))
        # Only a sole or a palm that faces the ground is bent back by it.
        soled = np.clip(1.0 + 3.0 * quaternions.rotate(turns, vec.Y)[:, 1], 0.0, 1.0)
        bend = soled * np.clip(least - slope, 0.0, _MOST_BENT)
        rotations = clip.rotations.copy()
        axis = np.cross(bone, vec.Y) / np.hypot(bone[0], bone[2])
        rotations[:, joint] = quaternions.multiply(
            rotations[:, joint], quaternions.from_rotvec(np.outer(bend, axis))
        )
        clip = replace(clip, rotations=rotations)
    return clip
