"""Saves that end on the feet, with the ball gathered to the chest."""

import numpy as np

from cleansheet.keeper.bake import poses as p
from cleansheet.keeper.bake.script import Degrees, Footing, Key, Point, Target, pose

_BALANCING = (*p.LEGS, "spine_flexion", "spine_lean")
_FLAT = {"left_flat": 1.0, "right_flat": 1.0}
_UPRIGHT = {"square": 2.0, "knees_up": 8.0}
_CATCHING = {**_UPRIGHT, "ball": 10.0, "pose": 0.6}
_STEP_SHARE = 0.62  # of the way to the ball that his feet go. He leans and reaches the rest.
_STEP_HEIGHT = 0.07  # m


def catch(target: Target) -> tuple[Key, ...]:
    """He bends or rises to the ball's height, and for a ball to one side shuffles behind it."""
    x, y, _ = target.ball
    time, stride = target.time, _STEP_SHARE * x
    reach, pitch = _reach(target.ball)
    halfway, lean = _between(p.SET, reach, 0.5), 0.5 * (pitch + p.SET_FOOTING.pitch)
    contact = Key(
        "contact",
        time,
        reach,
        free=(*_BALANCING, *p.ARMS),
        wants={**_CATCHING, "left_flat": 1.0, "right_planted": 1.0, "in_place": 3.0},
        footing=Footing(pitch=pitch, steps=(stride, 0.0), weight=0.85 * stride, ball=target.ball),
    )
    rising = float(np.interp(y, (0.2, 0.9), (0.42, 0.3)))
    if not stride:
        wants = {**_UPRIGHT, **_FLAT, "in_place": 2.0}
        ready = Key("ready", 0.45 * time, halfway, free=_BALANCING, wants=wants, footing=Footing(pitch=lean))
        return ready, contact, *_recovery(time + rising, 0.0, _FLAT)
    gathering = _between(reach, p.GATHERING, 0.6)
    return (
        Key(
            "unweight",
            0.2 * time,
            p.SET,
            free=_BALANCING,
            wants={**_UPRIGHT, "right_planted": 1.0, "left_unskated": 1.0},
            footing=Footing(pitch=p.SET_FOOTING.pitch, lifts=(_STEP_HEIGHT, 0.0), weight=0.02),
        ),
        Key(
            "step",
            0.45 * time,
            _between(p.SET, reach, 0.3),
            free=_BALANCING,
            wants={**_UPRIGHT, "right_planted": 1.0, "left_lifted": 1.0},
            footing=Footing(
                pitch=lean, steps=(0.7 * stride, 0.0), lifts=(_STEP_HEIGHT, 0.0), weight=0.28 * stride
            ),
        ),
        Key(
            "plant",
            0.68 * time,
            _between(p.SET, reach, 0.7),
            free=_BALANCING,
            wants={**_UPRIGHT, "right_planted": 1.0, "left_unskated": 1.0, "in_place": 3.0},
            footing=Footing(pitch=lean, steps=(stride, 0.0), weight=0.52 * stride),
        ),
        contact,
        Key(
            "follow",
            time + 0.2,
            gathering,
            free=_BALANCING,
            wants={**_UPRIGHT, "left_flat": 1.0, "right_unskated": 1.5, "grip": 3.0, "in_place": 2.0},
            footing=Footing(
                pitch=0.5 * (pitch + 28),
                steps=(stride, 0.45 * stride),
                lifts=(0.0, _STEP_HEIGHT),
                weight=1.12 * stride,
            ),
        ),
        *_recovery(time + 0.42, stride, {"left_flat": 1.0, "right_unskated": 1.5}),
    )


def jump(target: Target) -> tuple[Key, ...]:
    """He dips, springs from both feet and takes the ball at the top, one knee raised."""
    time, drift = target.time, _STEP_SHARE * target.ball[0]
    dip = pose(p.SET, p.GATHERED_ARMS, shoulder_flexion=30, hip_flexion=85, knee=88, ankle_flexion=30)
    spring = pose(
        p.RISING_ARMS,
        shoulder_flexion=125,
        elbow=55,
        hip_flexion=8,
        hip_abduction=16,
        knee=0,
        ankle_flexion=-40,
        ankle_inversion=10,
        neck_flexion=-25,
    )
    hang = pose(
        spring,
        p.OVERHEAD_ARMS,
        shoulder_flexion=142,
        wrist_extension=35,
        hip_abduction=8,
        hip_flexion=12,
        knee=22,
        left_hip_flexion=58,
        left_knee=85,
        ankle_flexion=-28,
    )
    touch = pose(p.STANDING, p.RISING_ARMS, knee=38)
    landed = Footing(pitch=14, steps=(drift, drift), weight=drift)
    planted = {**_UPRIGHT, "left_planted": 1.0, "right_planted": 1.0}
    unskated = {"left_unskated": 1.0, "right_unskated": 1.0}
    return (
        Key(
            "drop",
            time - 0.58,
            dip,
            free=_BALANCING,
            wants=planted,
            footing=Footing(pitch=36, weight=0.1 * drift),
        ),
        Key(
            "dip",
            time - 0.44,
            dip,
            free=_BALANCING,
            wants=planted,
            footing=Footing(pitch=36, weight=0.3 * drift),
        ),
        Key("spring", time - 0.24, spring, free=_BALANCING, wants={**_UPRIGHT, **unskated}),
        Key(
            "contact",
            time,
            hang,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS),
            wants={**_CATCHING, "pose": 1.0, "open_chest": 2.0, "left_clear": 1.0, "right_clear": 1.0},
        ),
        Key(
            "touch", time + 0.24, touch, free=_BALANCING, wants={**_UPRIGHT, "in_place": 3.0}, footing=landed
        ),
        *_recovery(time + 0.5, drift, unskated),
    )


def _reach(ball: Point) -> tuple[Degrees, float]:
    """The pose that suits a ball's height, and how far the hips tip forward in it."""
    heights = (0.2, 0.6, 1.0, 1.45, 2.0)
    columns = {
        "knee": (98, 82, 60, 48, 26),
        "hip_flexion": (115, 98, 70, 48, 24),
        "spine_flexion": (34, 20, 12, 4, -4),
        "neck_flexion": (-46, -38, -26, -22, -24),
    }
    trunk = {name: float(np.interp(ball[1], heights, values)) for name, values in columns.items()}
    arms = p.SCOOPING_ARMS if ball[1] < 1.15 else p.FRONT_ARMS if ball[1] < 1.7 else p.HIGH_ARMS
    return pose(p.SET, arms, trunk), float(np.interp(ball[1], heights, (58, 46, 32, 21, 9)))


def _between(first: Degrees, second: Degrees, share: float) -> Degrees:
    return {
        name: (1.0 - share) * first.get(name, 0.0) + share * second.get(name, 0.0)
        for name in {**first, **second}
    }


def _recovery(time: float, stride: float, feet: dict[str, float]) -> tuple[Key, ...]:
    def footing(pitch: float) -> Footing:
        return Footing(pitch=pitch, steps=(stride, stride), weight=stride)

    holding = {**_UPRIGHT, "grip": 3.0, "in_place": 3.0}
    return (
        Key("gather", time, p.GATHERING, free=_BALANCING, wants={**holding, **feet}, footing=footing(28)),
        Key("stand", time + 0.36, p.STANDING, free=p.LEGS, wants={**holding, **_FLAT}, footing=footing(18)),
        Key(
            "rest",
            time + 0.8,
            p.STANDING,
            free=(),
            wants={**holding, **_FLAT, "still": 3.0},
            footing=footing(18),
        ),
    )
