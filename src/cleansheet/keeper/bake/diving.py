"""Saves that end on the ground. He goes to his left, so the left leg is the near one."""

from dataclasses import replace

import numpy as np

from cleansheet.keeper.bake import poses as p
from cleansheet.keeper.bake.script import Degrees, Key, Target, between, pose

_PUSHING = (*p.LEGS, *p.SPINE)
_POISED = {"square": 2.0, "chest_up": 3.0, "knees_up": 12.0, "no_retreat": 6.0}
_FLYING = {"square": 3.0, "open_chest": 3.0, "legs_trail": 3.0}
_REACHING = {**_FLYING, "ball": 10.0, "pose": 1.3, "in_line": 2.0}


def dive(target: Target) -> tuple[Key, ...]:
    """The far leg drives him across while the near foot steps out, then the near leg launches him."""
    x, y, _ = target.ball
    high = float(np.interp(y, (0.3, 1.5), (0.0, 1.0)))
    top = float(np.interp(y, (1.5, 2.1), (0.0, 1.0)))
    take_off = target.time - (0.12 + 0.06 * y + 0.02 * (x - 2.0))
    plant = 0.56 * take_off
    drive = take_off - plant
    unweight = pose(
        p.SET,
        left_hip_flexion=85,
        left_knee=95,
        left_hip_abduction=20,
        left_hip_rotation=10,
        right_hip_flexion=66,
        right_knee=72 - 8 * high,
        right_hip_abduction=26,
        right_ankle_flexion=24,
        spine_lean=3,
    )
    step = pose(
        unweight,
        left_knee=90,
        left_hip_abduction=28,
        left_hip_rotation=18,
        left_ankle_flexion=24,
        right_hip_flexion=62 - 10 * high,
        right_knee=66 - 16 * high,
        right_hip_abduction=34,
        right_ankle_flexion=16,
        spine_lean=6,
        neck_twist=8,
    )
    planted = pose(
        step,
        p.SWINGING_ARMS,
        left_hip_flexion=84 - 12 * high,
        left_knee=88 - 20 * high - 8 * top,
        left_ankle_flexion=24 - 6 * high,
        right_hip_flexion=28,
        right_knee=12,
        right_ankle_flexion=-25,
        spine_lean=14 - 4 * high,
        neck_flexion=-26,
        neck_lean=-10,
    )
    load = pose(
        planted,
        left_hip_flexion=75 - 20 * high,
        left_knee=90 - 28 * high - 10 * top,
        left_hip_abduction=10,
        right_hip_flexion=42,
        right_knee=58,
        right_ankle_flexion=-15,
        right_hip_abduction=25,
        spine_lean=12,
    )
    push = pose(
        load,
        left_hip_flexion=12 - 12 * high,
        left_knee=10 - 15 * high,
        left_hip_abduction=0,
        right_ankle_flexion=-25,
        left_ankle_flexion=-45,
        right_hip_flexion=52 + 20 * high,
        right_knee=72 + 20 * high,
        right_hip_abduction=24,
        right_hip_rotation=15,
        spine_flexion=0,
        spine_lean=10,
        neck_flexion=-18,
    )
    stretch = pose(
        push,
        p.OVERHEAD_ARMS,
        shoulder_flexion=152 + 10 * top,
        shrug=20 + 6 * top,
        elbow=22 - 8 * top,
        left_hip_flexion=12,
        left_knee=14,
        left_hip_rotation=8,
        right_hip_flexion=48 + 14 * high,
        right_knee=76 + 18 * high,
        right_hip_abduction=20 + 8 * high,
        right_hip_rotation=22,
        ankle_flexion=-32,
        spine_lean=6 * high - 12 * top,
        left_hip_abduction=-4 * high - 8 * top,
        neck_lean=-6,
        neck_twist=4,
    )
    far_leg, near_leg = {**_POISED, "right_planted": 1.0}, {**_POISED, "left_planted": 1.0}
    turning = (*_PUSHING, "left_ankle_inversion")
    return (
        Key("unweight", 0.25 * plant, unweight, free=_PUSHING, wants=far_leg),
        Key("step", 0.6 * plant, step, free=_PUSHING, wants={**far_leg, "left_lifted": 1.0}),
        Key(
            "plant",
            plant,
            planted,
            free=turning,
            wants={**_POISED, "right_unskated": 1.0, "left_unskated": 0.5, "power_step": 3.0},
        ),
        Key(
            "load",
            plant + 0.42 * drive,
            _with_arms(load, p.LEADING_LOW, p.LEADING_HIGH, high),
            free=turning,
            wants={**near_leg, "right_unskated": 1.0},
        ),
        Key(
            "push",
            take_off - 0.04,
            _with_arms(push, p.THRUSTING_LOW, p.THRUSTING_HIGH, high),
            free=(*p.LEFT_LEG, *p.RIGHT_LEG[:4], *p.SPINE, *p.SHOULDERS),
            wants={**near_leg, "right_clear": 1.0},
        ),
        Key(
            "contact",
            target.time,
            stretch,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS, "shrug"),
            wants={**_REACHING, "launch": 3.0, "forward": 5.0, "airborne": 4.0 * high, "right_clear": 1.0},
        ),
        *_landing(target.time + float(np.interp(y, (0.3, 0.9, 1.5, 2.2), (0.14, 0.27, 0.39, 0.5)))),
    )


def step_dive(target: Target) -> tuple[Key, ...]:
    """A side-step first, which lets the far leg drive twice. From the power step on it is a dive."""
    unweight, step, plant, load, push, *flight = dive(target)
    touch, gather, second = (share * push.time for share in (0.34, 0.54, 0.72))
    reaching = pose(step.pose, left_hip_flexion=70, left_knee=66, left_hip_abduction=14, right_knee=30)
    passing = pose(
        reaching,
        left_knee=56,
        left_hip_abduction=20,
        right_hip_flexion=72,
        right_knee=88,
        right_hip_abduction=8,
    )
    gathered = pose(
        passing,
        left_hip_flexion=78,
        left_knee=82,
        right_hip_flexion=62,
        right_knee=58,
        right_hip_abduction=14,
    )
    far_leg = {**_POISED, "right_unskated": 1.0, "left_unskated": 1.0}
    return (
        replace(unweight, time=0.3 * touch),
        replace(step, time=0.65 * touch, pose=between(unweight.pose, reaching, 0.6)),
        Key("touch", touch, reaching, free=_PUSHING, wants=far_leg),
        Key(
            "pass",
            0.5 * (touch + gather),
            passing,
            free=_PUSHING,
            wants={**_POISED, "left_planted": 1.0, "right_unskated": 1.0},
        ),
        Key("close", gather, gathered, free=_PUSHING, wants={**far_leg, "side_step": 4.0}),
        replace(
            plant,
            time=second,
            wants={**_POISED, "right_planted": 0.5, "left_unskated": 1.0, "second_step": 3.0},
        ),
        replace(load, time=second + 0.45 * (push.time - second)),
        push,
        *flight,
    )


def collapse(target: Target) -> tuple[Key, ...]:
    """For a low ball too near to dive at: the near leg folds away and he drops on his side."""
    unweight = pose(
        p.SET,
        left_hip_flexion=85,
        left_knee=100,
        left_hip_abduction=10,
        right_hip_abduction=22,
        spine_lean=10,
    )
    fold = pose(
        unweight,
        p.SWINGING_ARMS,
        left_hip_flexion=88,
        left_knee=112,
        left_hip_abduction=4,
        left_hip_rotation=28,
        left_ankle_flexion=5,
        right_hip_flexion=68,
        right_knee=78,
        right_hip_abduction=30,
        spine_lean=16,
        spine_flexion=2,
        neck_lean=-10,
    )
    fall = pose(
        fold,
        p.LEADING_LOW,
        left_shoulder_flexion=82,
        right_shoulder_flexion=74,
        left_hip_flexion=58,
        left_knee=85,
        left_hip_rotation=15,
        right_hip_flexion=50,
        right_knee=58,
        right_hip_abduction=28,
        ankle_flexion=-10,
        spine_lean=12,
        neck_flexion=-22,
    )
    reach = pose(
        fall,
        p.LANDING_ARMS,
        pronation=40,
        wrist_extension=30,
        left_hip_flexion=32,
        left_knee=50,
        left_hip_abduction=0,
        right_hip_flexion=58,
        right_knee=75,
        right_hip_abduction=20,
        right_hip_rotation=15,
        spine_lean=4,
        spine_flexion=8,
        neck_flexion=-12,
    )
    falling = {"square": 2.5, "chest_up": 3.0, "no_retreat": 6.0}
    time = target.time
    return (
        Key("unweight", 0.18 * time, unweight, free=_PUSHING, wants={**falling, "right_planted": 1.0}),
        Key(
            "fold",
            0.42 * time,
            fold,
            free=_PUSHING,
            wants={**falling, "right_planted": 1.0, "left_unskated": 1.0},
        ),
        Key(
            "fall",
            0.7 * time,
            fall,
            free=(*_PUSHING, *p.SHOULDERS),
            wants={**falling, "left_unskated": 1.0, "right_unskated": 1.0},
        ),
        Key(
            "contact",
            time,
            reach,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS),
            wants={**_REACHING, "in_line": 0.7, "forward": 3.0},
        ),
        *_landing(time + float(np.interp(target.ball[1], (0.3, 0.9), (0.14, 0.3))), curl=0.6),
    )


def _with_arms(body: Degrees, low: Degrees, high: Degrees, share: float) -> Degrees:
    return between(pose(body, low), pose(body, high), share)


def _landing(time: float, *, curl: float = 0.0) -> tuple[Key, ...]:
    """He lands on his side, `curl` of the way from full length to lying round the ball."""
    land = pose(
        p.LYING,
        p.LANDING_ARMS,
        left_hip_flexion=22,
        left_knee=35,
        right_hip_flexion=48,
        right_hip_abduction=14,
        right_hip_rotation=14,
        right_knee=70,
        spine_flexion=8,
        neck_flexion=-6,
        neck_lean=-20,
    )
    land = between(land, p.LYING, curl)
    free = (*p.THIGHS, *p.SPINE, *p.ARMS)
    down = {
        "square": 3.0,
        "grip": 4.0,
        "head_up": 8.0,
        "legs_trail": 3.0,
        "clear_of_post": 8.0,
        "forward": 1.5,
    }
    lying = {**down, "on_side": 2.0, "open_chest": 1.5}
    return (
        Key("land", time, land, free=free, wants={**down, "open_chest": 3.0, "on_side": 1.2, "pose": 0.6}),
        Key("gather", time + 0.3, between(land, p.LYING, 0.55), free=free, wants=lying),
        Key("lie", time + 0.55, p.LYING, free=free, wants={**lying, "pose": 1.0}),
        Key("rest", time + 0.75, p.LYING, free=(), wants={**lying, "still": 1.5}),
    )
