"""Saves that end on the ground. He goes to his left, so the left leg is the near one."""

from dataclasses import replace

import numpy as np

from cleansheet.keeper.bake import poses as p
from cleansheet.keeper.bake.script import Degrees, Key, Target, between, pose

_PUSHING = (*p.LEGS, *p.SPINE)
_POISED = {"square": 2.0, "chest_up": 3.0, "knees_up": 12.0, "no_retreat": 6.0}
_FLYING = {"square": 3.0, "open_chest": 3.0, "legs_follow": 3.0}
_SEEING = {"clear_view": 10.0}
_REACHING = {**_FLYING, **_SEEING, "ball": 10.0, "pose": 1.1, "in_line": 2.0}


def dive(target: Target) -> tuple[Key, ...]:
    """The far leg drives him across while the near foot steps out, then the near leg launches him."""
    x, y, _ = target.ball
    high = float(np.interp(y, (0.3, 1.5), (0.0, 1.0)))
    top = float(np.interp(y, (1.5, 2.1), (0.0, 1.0)))
    far = float(np.interp(x, (1.3, 2.6), (0.0, 1.0)))
    take_off = target.time - (0.095 + 0.06 * y + 0.02 * (x - 2.0))
    plant = 0.575 * take_off
    drive = take_off - plant
    unweight = pose(
        p.SET,
        left_hip_flexion=88,
        left_knee=93,
        left_hip_abduction=27,
        left_hip_rotation=10,
        right_hip_flexion=72,
        right_knee=62 - 2 * high,
        right_hip_abduction=31,
        right_hip_rotation=-11,
        right_ankle_flexion=22,
        spine_flexion=11,
        spine_lean=-1,
    )
    step = pose(
        unweight,
        left_hip_flexion=86,
        left_knee=88,
        left_hip_abduction=23 + 9 * high,
        left_hip_rotation=18,
        left_ankle_flexion=28,
        right_hip_flexion=63 - 7 * high,
        right_knee=58,
        right_hip_abduction=31 + 5 * high,
        right_ankle_flexion=7 + 8 * high,
        spine_flexion=8,
        spine_lean=5,
        neck_twist=8,
    )
    planted = pose(
        step,
        p.SWINGING_ARMS,
        left_hip_flexion=69 - 6 * high,
        left_hip_abduction=26,
        left_hip_rotation=14,
        left_knee=92 - 3 * high - 8 * top,
        left_ankle_flexion=20,
        right_hip_flexion=24 - 6 * high,
        right_hip_abduction=32,
        right_hip_rotation=-2,
        right_knee=23,
        right_ankle_flexion=-33 - 8 * high,
        spine_flexion=3,
        spine_lean=16 - 3 * high,
        spine_twist=-3,
        neck_flexion=-26,
        neck_lean=-10,
    )
    load = pose(
        planted,
        left_hip_flexion=74 - 27 * high,
        left_knee=100 - 27 * high - 10 * top,
        left_hip_abduction=19 - 4 * high,
        left_hip_rotation=17,
        left_ankle_flexion=35 - 12 * high,
        right_hip_flexion=49,
        right_knee=52,
        right_ankle_flexion=-18,
        right_hip_abduction=28,
        spine_flexion=6,
        spine_lean=12,
    )
    push = pose(
        load,
        left_hip_flexion=21 - 14 * high,
        left_knee=9 - 12 * high,
        left_hip_abduction=10,
        left_ankle_flexion=-45,
        right_ankle_flexion=-25,
        right_hip_flexion=56 + 10 * high,
        right_knee=68 + 8 * high,
        right_hip_abduction=26 + 16 * far,
        right_hip_rotation=-12 * far,
        spine_flexion=2,
        spine_lean=12 - 8 * high,
        neck_flexion=-18,
        neck_lean=-4,
    )
    stretch = pose(
        push,
        p.REACHING_ARMS,
        shoulder_flexion=150 + 8 * top,
        shrug=20 + 6 * top,
        left_hip_flexion=14,
        left_knee=18,
        left_hip_rotation=8,
        right_hip_flexion=38,
        right_knee=52,
        right_hip_abduction=24 + far * (6 + 12 * high),
        right_hip_rotation=-14 * far,
        ankle_flexion=-32,
        spine_lean=-4 * high - 10 * top,
        left_hip_abduction=-6 - 4 * high,
        neck_lean=-6,
        neck_twist=4,
    )
    far_leg, near_leg = {**_POISED, "right_planted": 1.0}, {**_POISED, **_SEEING, "left_planted": 1.0}
    turning = (*_PUSHING, "left_ankle_inversion")
    flying = {
        "launch": 4.0 - 2.5 * top,
        "forward": 5.0,
        "airborne": 4.0 * high,
        "far_leg_up": 7.0,
        "long_arms": 2.0,
    }
    arms_first = float(np.interp(y, (0.3, 0.9), (0.0, 2.0 + 3.0 * far)))
    fall = float(np.interp(y, (0.3, 0.9, 1.5, 2.2), (0.12, 0.21, 0.33, 0.44)))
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
            wants={**near_leg, "right_clear": 1.0, "grip": 0.8},
        ),
        Key(
            "contact",
            target.time,
            stretch,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS, "shrug"),
            wants={**_REACHING, **flying, "right_clear": 1.0},
        ),
        *_landing(target.time + fall, arms_first=arms_first),
    )


def step_dive(target: Target) -> tuple[Key, ...]:
    """A side-step first, which lets the far leg drive twice. From the power step on it is a dive."""
    unweight, step, plant, load, push, *flight = dive(target)
    touch, gather, second = (share * push.time for share in (0.34, 0.54, 0.72))
    reaching = pose(
        step.pose,
        left_hip_flexion=60,
        left_knee=55,
        left_hip_abduction=14,
        left_ankle_flexion=14,
        right_hip_flexion=41,
        right_hip_rotation=3,
        right_knee=26,
    )
    passing = pose(
        reaching,
        left_hip_flexion=70,
        left_knee=65,
        left_hip_abduction=21,
        right_hip_flexion=78,
        right_knee=83,
        right_hip_abduction=12,
        right_ankle_flexion=25,
        spine_lean=-1,
    )
    gathered = pose(
        passing,
        left_hip_flexion=91,
        left_hip_abduction=35,
        left_knee=81,
        left_ankle_flexion=33,
        right_hip_flexion=58,
        right_hip_rotation=-8,
        right_knee=68,
        right_hip_abduction=34,
        right_ankle_flexion=18,
        spine_lean=9,
    )
    far_leg = {**_POISED, "right_unskated": 1.0, "left_unskated": 1.0}
    return (
        replace(unweight, time=0.3 * touch, pose=pose(unweight.pose, right_hip_abduction=37)),
        replace(
            step, time=0.65 * touch, pose=pose(step.pose, left_hip_flexion=74, left_knee=76, right_knee=46)
        ),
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
        left_hip_flexion=94,
        left_knee=115,
        left_hip_abduction=8,
        left_hip_rotation=28,
        left_ankle_flexion=5,
        right_hip_flexion=68,
        right_knee=94,
        right_hip_abduction=19,
        spine_lean=16,
        spine_flexion=2,
        neck_lean=-10,
    )
    fall = pose(
        fold,
        p.LEADING_LOW,
        left_shoulder_flexion=98,
        left_shoulder_abduction=24,
        right_shoulder_flexion=114,
        right_shoulder_abduction=20,
        right_shoulder_rotation=-22,
        left_hip_flexion=63,
        left_knee=99,
        left_hip_rotation=15,
        right_hip_flexion=50,
        right_knee=58,
        right_hip_abduction=20,
        ankle_flexion=-10,
        spine_lean=16,
        neck_flexion=-22,
    )
    reach = pose(
        fall,
        p.REACHING_ARMS,
        shrug=12,
        shoulder_flexion=132,
        elbow=38,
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
            wants={**falling, **_SEEING, "left_unskated": 1.0, "right_unskated": 1.0, "grip": 0.8},
        ),
        Key(
            "contact",
            time,
            reach,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS),
            wants={**_REACHING, "in_line": 0.7, "forward": 3.0},
        ),
        *_landing(time + float(np.interp(target.ball[1], (0.3, 0.9), (0.14, 0.28))), curl=0.35),
    )


def _with_arms(body: Degrees, low: Degrees, high: Degrees, share: float) -> Degrees:
    return between(pose(body, low), pose(body, high), share)


def _landing(time: float, *, arms_first: float = 0.0, curl: float = 0.0) -> tuple[Key, ...]:
    """The ball meets the ground at `time`, then shoulder and hip, and he rolls through into a curl round it.

    `arms_first` is the weight of that order, and he is already `curl` of the way round as he lands.
    """
    land = pose(
        p.LYING,
        p.LANDING_ARMS,
        left_hip_flexion=30,
        left_hip_abduction=-8,
        left_knee=50,
        right_hip_flexion=40,
        right_hip_abduction=20,
        right_knee=55,
        spine_flexion=6,
        spine_lean=4,
        neck_flexion=-6,
        neck_lean=-20,
    )
    land = between(land, p.CURLED, curl)
    roll = pose(between(land, p.CURLED, 0.55), right_hip_abduction=20, neck_lean=-22)
    free = (*p.THIGHS, *p.SPINE, *p.ARMS)
    down = {
        "square": 3.0,
        "grip": 4.0,
        "head_up": 8.0,
        "legs_follow": 3.0,
        "clear_of_post": 8.0,
        "forward": 1.5,
    }
    landing = {
        **down,
        "open_chest": 3.0,
        "on_side": 0.6,
        "pose": 0.6,
        "arms_first": arms_first,
        "clear_view": 4.0,
    }
    lying = {**down, "square": 0.0, "on_side": 1.5, "ball_down": 3.0, "facing": 4.0}
    return (
        Key("land", time, land, free=free, wants=landing),
        Key("roll", time + 0.22, roll, free=free, wants=lying),
        Key("curl", time + 0.46, p.CURLED, free=free, wants={**lying, "pose": 0.8, "curled": 3.0}),
        Key("rest", time + 0.72, p.CURLED, free=(), wants={**lying, "curled": 3.0, "still": 1.5}),
    )
