"""The clips that are keyed by pose: standing, and getting up."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cleansheet.editing.feet import lock_feet, place_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.editing.smoothing import smoothed
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools
from cleansheet.geometry.curves import Curve
from cleansheet.keeper.build import Build
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.clip import Clip, resample

_FPS = 60.0
_SLOW_FPS = 10.0  # enough for breathing
_IDLE_TIME = 3.2  # s: one breath, one sway from foot to foot, and four bounces on the knees


class _Key(NamedTuple):
    time: float
    support: int
    """The joint that is on the ground, and stays where it is on the way to this key."""
    degrees: Mapping[str, float]


# He lies on his left side or his front, with the head toward +X.
# fmt: off
_FROM_THE_SIDE = (
    _Key(0.00, h.THIGH[0], dict(
        roll=86, spine_flex=14, spine_side=-4, neck_side=-14,
        left_hip_flex=36, left_knee=56, right_hip_flex=52, right_hip_abduct=2, right_knee=70, ankle=-20,
        arm_flex=84, arm_rotate=-12, elbow=68)),
    _Key(0.36, h.THIGH[0], dict(
        turn=6, pitch=10, roll=66, spine_flex=12, spine_side=-26, neck_side=-18,
        left_hip_flex=80, left_hip_abduct=20, left_knee=112, right_hip_flex=82, right_hip_abduct=20,
        right_knee=104, ankle=-28, left_arm_flex=52, left_arm_abduct=30, left_elbow=74,
        right_arm_flex=66, right_arm_abduct=-22, right_elbow=34, arm_rotate=-18, wrist=20)),
)
_FROM_THE_FRONT = (
    _Key(0.00, h.THIGH[0], dict(
        turn=82, pitch=84, spine_flex=-8, neck_flex=-25, hip_flex=6, hip_abduct=8, knee=24, ankle=-35,
        arm_flex=140, arm_abduct=12, arm_rotate=-20, elbow=50)),
    _Key(0.38, h.SHIN[0], dict(
        turn=68, pitch=84, spine_flex=6, neck_flex=-35, hip_flex=62, hip_abduct=10, knee=76, ankle=-35,
        arm_flex=112, arm_abduct=6, arm_rotate=-20, elbow=46, forearm_twist=40, wrist=25)),
)
# With the ball he curls round it, rocks back, and comes up out of the swing of his legs.
_CRADLING = dict(arm_flex=58, arm_abduct=4, arm_rotate=-22, elbow=112, wrist=5)
_ROUND_THE_BALL = (
    _Key(-0.20, h.THIGH[0], dict(
        roll=88, spine_flex=10, spine_side=-4, neck_side=-14,
        left_hip_flex=40, left_knee=58, right_hip_flex=58, right_hip_abduct=8, right_knee=76, ankle=-20,
        arm_flex=92, arm_rotate=-16, elbow=70)),
    _Key(0.06, h.THIGH[0], dict(
        _CRADLING, pitch=-20, roll=88, spine_flex=20, spine_side=-6, neck_flex=14, neck_side=-14,
        left_hip_flex=90, left_knee=102, right_hip_flex=100, right_hip_abduct=8, right_knee=98, ankle=-22)),
    _Key(0.38, h.THIGH[0], dict(
        _CRADLING, turn=6, pitch=10, roll=64, spine_flex=10, spine_side=-26, neck_side=-18,
        left_hip_flex=82, left_hip_abduct=20, left_knee=112, right_hip_flex=80, right_hip_abduct=18,
        right_knee=104, ankle=-28)),
    _Key(0.74, h.SHIN[0], dict(
        _CRADLING, turn=46, pitch=34, roll=12, spine_flex=20, spine_twist=-10, neck_flex=-24,
        left_hip_flex=74, left_hip_abduct=4, left_knee=122, right_hip_flex=74, right_hip_abduct=20,
        right_knee=124, ankle=-30)),
)
_ON_ALL_FOURS = (
    _Key(0.74, h.SHIN[0], dict(
        turn=46, pitch=56, roll=12, spine_flex=24, spine_twist=-10, neck_flex=-34,
        left_hip_flex=92, left_hip_abduct=4, left_knee=118, right_hip_flex=92, right_hip_abduct=20,
        right_knee=122, ankle=-30,
        arm_flex=84, arm_abduct=2, arm_rotate=-20, elbow=26, forearm_twist=50, wrist=40)),
)
_FROM_THE_KNEES = (
    _Key(1.10, h.SHIN[0], dict(
        turn=26, pitch=18, roll=8, spine_flex=18, spine_side=-6, spine_twist=-8, neck_flex=-24,
        left_hip_flex=20, left_hip_abduct=8, left_knee=112, left_ankle=14, left_toe=55,
        right_hip_flex=100, right_hip_abduct=26, right_knee=104, right_ankle=22,
        arm_flex=42, arm_abduct=8, arm_rotate=-18, elbow=72, forearm_twist=20, wrist=15)),
    _Key(1.44, h.TOE[1], dict(
        turn=14, pitch=32, spine_flex=8, neck_flex=-30,
        left_hip_flex=24, left_hip_abduct=10, left_knee=58, left_ankle=2, left_toe=50,
        right_hip_flex=82, right_hip_abduct=18, right_knee=70, right_ankle=20,
        arm_flex=36, arm_abduct=14, arm_rotate=-8, elbow=80, forearm_twist=25, wrist=15)),
    _Key(1.80, h.TOE[1], dict(
        pitch=22, spine_flex=6, neck_flex=-22, hip_flex=48, hip_abduct=14, hip_rotate=6, knee=48, ankle=22,
        arm_flex=32, arm_abduct=18, elbow=80, forearm_twist=30, wrist=20)),
)
_AT_EASE = dict(
    pitch=4, spine_flex=2, neck_flex=-4, hip_flex=10, hip_abduct=14, knee=14, ankle=6,
    arm_flex=4, arm_abduct=11, arm_rotate=-10, elbow=24, forearm_twist=15)
_HANDS_ON_HIPS = dict(
    _AT_EASE, pitch=6, spine_flex=12, neck_flex=34,
    arm_flex=-26, arm_abduct=53, arm_rotate=-56, elbow=104, forearm_twist=6, wrist=45)
# fmt: on
_STANDING_HIPS = 0.962  # of their height with straight legs together
_PLANTED = (((1.06, 1.40), (1.76, 9.0)), ((1.08, 9.0),))  # s, for the left foot and the right
_SMOOTHING = 0.03  # s, which rounds the corners where one support takes over from another


def get_up(build: Build, *, prone: bool = False, cradling: bool = False) -> tuple[Clip, Bools]:
    """From lying to standing, facing +Z, and when each foot is planted."""
    opening = (
        _ROUND_THE_BALL if cradling else (*(_FROM_THE_FRONT if prone else _FROM_THE_SIDE), *_ON_ALL_FOURS)
    )
    keys = [key._replace(time=key.time - opening[0].time) for key in (*opening, *_FROM_THE_KNEES)]
    key_times = np.array([key.time for key in keys])
    poses = quaternions.continuous([rotations_from_angles(key.degrees) for key in keys])
    times = np.arange(round(key_times[-1] * _FPS) + 1) / _FPS
    turns = np.stack(
        [Curve.through(key_times, values)(times) for values in poses.reshape(len(poses), -1).T], axis=1
    )
    turns = turns.reshape(len(times), h.BODY, 4)
    turns /= np.linalg.norm(turns, axis=-1, keepdims=True)
    joints = Clip.from_root(build.skeleton, np.zeros(3), turns, fps=_FPS).world_positions()

    root = np.zeros((len(times), 3))
    root[0, 1] = build.floors[keys[0].support, 3] - joints[0, keys[0].support, 1]
    for before, key in pairwise(keys):
        first, last = round(before.time * _FPS), round(key.time * _FPS)
        start = root[first] + joints[first, key.support]
        support = np.linspace(start, (start[0], build.floors[key.support, 3], start[2]), last - first + 1)
        root[first : last + 1] = support - joints[first : last + 1, key.support]
    root = smoothed(root, _SMOOTHING * _FPS)

    clock = times + opening[0].time
    planted = np.stack(
        [np.any([(a <= clock) & (clock <= b) for a, b in foot], axis=0) for foot in _PLANTED], axis=1
    )
    clip = keep_above_ground(
        Clip.from_root(build.skeleton, root, turns, fps=_FPS, name="get_up"), shape=build.shape
    )
    return keep_above_ground(lock_feet(clip, planted, slack=0.5), shape=build.shape), planted


def standing_tall(set_position: Clip, build: Build, *, dejected: bool) -> Clip:
    """A loop with his feet where they are in `set_position`: at ease, or hands on hips and head down."""
    start, turns = (
        body.bodies_of(set_position[:1]),
        rotations_from_angles(_HANDS_ON_HIPS if dejected else _AT_EASE),
    )
    feet = start[:, list(h.FOOT)]
    x, _, z = feet[0, :, 4:].mean(axis=0).tolist()
    root = x, _STANDING_HIPS * build.skeleton.offsets[h.HIPS, 1], z + 0.02 * build.size
    still = Clip.from_root(build.skeleton, root, turns[None], fps=_FPS)
    still = body.with_bodies(still, place_feet(body.bodies_of(still), feet, _FPS, sink=0.1 * build.size))
    return resample(living(still, build, bounce=0.0), _SLOW_FPS)


def living(still: Clip, build: Build, *, bounce: float = 1.0) -> Clip:
    """A loop that starts in the first pose of `still`: he breathes, sways, and keeps his knees working."""
    phase = np.linspace(0.0, 2.0 * np.pi, round(_IDLE_TIME * _FPS) + 1)
    breath, sway, dip = np.sin(phase), np.sin(phase), bounce * (0.5 - 0.5 * np.cos(4.0 * phase))
    turns = np.zeros((len(phase), h.BODY, 3))
    turns[:, h.SPINE1, 0], turns[:, h.HEAD, 0] = 0.02 * dip - 0.015 * breath, -0.02 * dip
    turns[:, h.SPINE, 2] = 0.02 * sway
    for side, out in enumerate(h.OUTWARD):
        turns[:, h.ARM[side], 2] = 0.035 * out * breath
        turns[:, h.FOREARM[side], 1] = (
            0.05 * bounce * out * (np.sin(4.0 * phase - 0.6 - side) + np.sin(0.6 + side))
        )
    rotations = quaternions.multiply(quaternions.from_rotvec(turns), still.rotations[0])
    loop = Clip.from_root(still.skeleton, still.translations[0, h.HIPS], rotations, fps=_FPS, name="set")
    bodies = body.bodies_of(loop)
    feet = bodies[:, list(h.FOOT)]
    bodies[:, :, 4] += 0.022 * build.size * sway[:, None]
    bodies[:, :, 5] -= 0.018 * build.size * dip[:, None]
    return body.with_bodies(loop, place_feet(bodies, feet, _FPS, sink=0.0))
