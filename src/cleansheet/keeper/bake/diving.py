"""Saves that end on the ground. He goes to his left, so the left leg is the near one."""

import numpy as np

from cleansheet.keeper.bake import poses as p
from cleansheet.keeper.bake.script import Key, Target, pose

_PUSHING = (*p.LEGS, *p.SPINE)
_POISED = {"square": 2.0, "chest_up": 3.0, "knees_up": 12.0, "no_retreat": 6.0}
_FLYING = {"square": 3.0, "open_chest": 3.0, "legs_trail": 3.0}
_REACHING = {**_FLYING, "ball": 10.0, "pose": 1.0, "in_line": 2.0}


def dive(target: Target) -> tuple[Key, ...]:
    """The far leg drives him across while the near foot steps out, then the near leg launches him."""
    x, y, _ = target.ball
    take_off = target.time - (0.08 + 0.085 * y + 0.05 * (x - 2.0))
    plant = 0.55 * take_off
    drive = take_off - plant
    unweight = pose(
        p.SET,
        left_hip_flexion=85,
        left_knee=95,
        left_hip_abduction=20,
        left_hip_rotation=10,
        right_hip_flexion=62,
        right_knee=62,
        right_hip_abduction=26,
        right_ankle_flexion=20,
        spine_lean=3,
    )
    step = pose(
        unweight,
        left_knee=85,
        left_hip_abduction=28,
        left_hip_rotation=18,
        left_ankle_flexion=20,
        right_hip_flexion=52,
        right_knee=50,
        right_hip_abduction=34,
        right_ankle_flexion=10,
        spine_lean=6,
        neck_twist=12,
    )
    planted = pose(
        step,
        p.GATHERED_ARMS,
        left_hip_flexion=72,
        left_knee=65,
        left_ankle_flexion=15,
        right_hip_flexion=28,
        right_knee=12,
        right_ankle_flexion=-25,
        spine_lean=10,
        neck_flexion=-26,
        neck_lean=-8,
    )
    load = pose(
        planted,
        p.RISING_ARMS,
        left_hip_flexion=55,
        left_knee=60,
        left_hip_abduction=10,
        right_hip_flexion=35,
        right_knee=40,
        right_hip_abduction=25,
        spine_lean=12,
    )
    push = pose(
        load,
        p.OVERHEAD_ARMS,
        shoulder_flexion=138,
        elbow=45,
        left_hip_flexion=0,
        left_knee=-5,
        left_hip_abduction=0,
        left_ankle_flexion=-45,
        right_hip_flexion=68,
        right_knee=90,
        right_hip_abduction=22,
        spine_flexion=0,
        spine_lean=10,
        neck_flexion=-18,
    )
    stretch = pose(
        push,
        p.OVERHEAD_ARMS,
        left_hip_flexion=10,
        left_knee=14,
        right_hip_flexion=58,
        right_knee=88,
        right_hip_abduction=22,
        hip_rotation=12,
        elbow=22,
        ankle_flexion=-32,
        spine_lean=5,
        neck_lean=-4,
        neck_twist=4,
    )
    far_leg, near_leg = {**_POISED, "right_planted": 1.0}, {**_POISED, "left_planted": 1.0}
    airborne = float(np.interp(y, (0.3, 1.5), (0.3, 1.0)))
    return (
        Key("unweight", 0.25 * plant, unweight, free=_PUSHING, wants=far_leg),
        Key("step", 0.6 * plant, step, free=_PUSHING, wants={**far_leg, "left_lifted": 1.0}),
        Key(
            "plant",
            plant,
            planted,
            free=(*_PUSHING, "left_ankle_inversion"),
            wants={**_POISED, "right_planted": 0.6, "power_step": 3.0},
        ),
        Key("load", plant + 0.42 * drive, load, free=(*_PUSHING, "left_ankle_inversion"), wants=near_leg),
        Key(
            "push",
            take_off - 0.04,
            push,
            free=(*p.LEFT_LEG, *p.RIGHT_LEG[:4], *p.SPINE, *p.SHOULDERS),
            wants={**near_leg, "right_clear": 1.0},
        ),
        Key(
            "contact",
            target.time,
            stretch,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS),
            wants={**_REACHING, "launch": 1.5, "left_clear": airborne, "right_clear": 1.0},
        ),
        *_landing(target.time + float(np.interp(y, (0.3, 0.9, 1.5, 2.2), (0.16, 0.32, 0.44, 0.56)))),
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
        p.GATHERED_ARMS,
        left_hip_flexion=78,
        left_hip_abduction=-6,
        left_hip_rotation=25,
        left_ankle_flexion=0,
        right_hip_flexion=52,
        right_hip_abduction=25,
        spine_lean=16,
        spine_flexion=2,
        neck_lean=-10,
    )
    fall = pose(
        fold,
        p.RISING_ARMS,
        left_hip_flexion=55,
        left_knee=72,
        left_hip_rotation=12,
        right_hip_flexion=45,
        right_knee=50,
        right_hip_abduction=20,
        ankle_flexion=-10,
        spine_lean=12,
        neck_flexion=-22,
    )
    reach = pose(
        fall,
        p.LANDING_ARMS,
        pronation=40,
        wrist_extension=30,
        left_hip_flexion=38,
        left_knee=55,
        left_hip_abduction=0,
        right_hip_abduction=10,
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
        Key("contact", time, reach, free=(*p.THIGHS, *p.SPINE, *p.ARMS), wants={**_REACHING, "in_line": 0.7}),
        *_landing(time + float(np.interp(target.ball[1], (0.3, 0.9), (0.14, 0.3)))),
    )


def _landing(time: float) -> tuple[Key, ...]:
    land = pose(
        p.LYING,
        p.LANDING_ARMS,
        left_hip_flexion=22,
        left_knee=35,
        right_hip_flexion=42,
        right_hip_abduction=4,
        right_knee=60,
        spine_flexion=8,
        neck_flexion=-6,
        neck_lean=-20,
    )
    free = (*p.THIGHS, *p.SPINE, *p.ARMS)
    down = {"square": 3.0, "grip": 4.0, "head_up": 8.0, "legs_trail": 3.0, "clear_of_post": 8.0}
    lying = {**down, "on_side": 2.0, "open_chest": 1.5}
    return (
        Key("land", time, land, free=free, wants={**down, "open_chest": 3.0, "on_side": 1.2, "pose": 0.6}),
        Key("gather", time + 0.3, pose(p.LYING, shoulder_flexion=105, elbow=60), free=free, wants=lying),
        Key("lie", time + 0.55, p.LYING, free=free, wants={**lying, "pose": 1.0}),
        Key("rest", time + 0.75, p.LYING, free=(), wants={**lying, "still": 1.5}),
    )
