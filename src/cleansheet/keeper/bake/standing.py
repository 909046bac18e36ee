"""Saves that end on the feet, with the ball gathered to the chest."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cleansheet.keeper.bake import poses as p
from cleansheet.keeper.bake.script import Degrees, Footing, Key, Point, Target, between, pose

_BALANCING = (*p.LEGS, "spine_flexion", "spine_lean")
_FLAT = {"left_flat": 1.0, "right_flat": 1.0}
_UPRIGHT = {"square": 2.0, "knees_up": 8.0, "level": 2.0}
_CATCHING = {**_UPRIGHT, "ball": 10.0, "pose": 0.6}
_UNSKATED = {"left_unskated": 1.0, "right_unskated": 1.0}
_CLOSING = 0.12  # m that each foot comes in behind a low ball, so that it cannot go between them
_STEP_SHARE = 0.86  # of the way to the ball that his feet go. He leans and reaches the rest.
_DRIFT_SHARE = 0.62  # the same, for a jump
_STEP_HEIGHT = 0.07  # m
_GROUND_BALL = 0.18  # m, the height under which he kneels
_KNEELING = 0.085  # m, the height of a knee that brushes the grass
_BASKET = 1.15  # m, the height under which he takes a ball with his palms up


def catch(target: Target) -> tuple[Key, ...]:
    """He bends or rises to the ball's height. For a ball to one side he first shuffles behind it.

    From the chest up his hands make a W behind the ball. Below that they are a basket, which he folds over.
    """
    x, y, _ = target.ball
    time, stride = target.time, _STEP_SHARE * x
    reach, pitch = _reach(target.ball)
    closing = float(np.interp(y, (0.3, 0.6), (_CLOSING, 0.0)))
    steps = (stride - closing, stride + closing)

    def key(name: str, share: float, feet: Mapping[str, float], footing: Footing) -> Key:
        ready = float(np.interp(share, (0.25, 1.0) if stride else (0.0, 1.0), (0.0, 1.0)))
        leaning = replace(footing, pitch=(1.0 - ready) * p.SET_FOOTING.pitch + ready * pitch)
        posed = between(p.SET, reach, ready)
        return Key(name, share * time, posed, free=_BALANCING, wants={**_UPRIGHT, **feet}, footing=leaning)

    if stride:
        left, right = steps
        up = _STEP_HEIGHT
        approach = [
            key("unweight", 0.14, {"right_planted": 1.0}, Footing(lifts=(up, 0.0), weight=0.02)),
            key(
                "step",
                0.33,
                {"right_planted": 1.0, "left_lifted": 1.0},
                Footing(steps=(0.65 * left, 0.0), lifts=(up, 0.0), weight=0.22 * stride),
            ),
            key(
                "plant",
                0.52,
                {**_UNSKATED, "in_place": 2.0},
                Footing(steps=(left, 0.08 * right), lifts=(0.0, 0.3 * up), weight=0.52 * stride),
            ),
            key(
                "follow",
                0.72,
                {"left_planted": 1.0, "right_lifted": 1.0},
                Footing(steps=(left, 0.6 * right), lifts=(0.0, up), weight=0.85 * stride),
            ),
        ]
    elif closing:
        inward = (-0.6 * closing, 0.6 * closing)
        approach = [
            key("spring", 0.15, _UNSKATED, Footing()),
            key("hop", 0.36, {"left_clear": 0.3}, Footing(steps=inward, lifts=(_STEP_HEIGHT, _STEP_HEIGHT))),
            key("plant", 0.56, {**_UNSKATED, "in_place": 3.0}, Footing(steps=steps)),
        ]
    else:
        approach = [key("ready", 0.45, {**_FLAT, "in_place": 2.0}, Footing())]
    contact = Key(
        "contact",
        time,
        reach,
        free=(*_BALANCING, *p.ARMS),
        wants={**_CATCHING, "left_flat": 1.0, "right_unskated": 1.5, "in_place": 3.0},
        footing=Footing(pitch=pitch, steps=steps, weight=stride, ball=target.ball),
    )
    rising = float(np.interp(y, (0.2, 0.9), (0.42, 0.3)))
    gathered = p.FOLDED if y < _BASKET else p.GATHERING
    return *approach, contact, *_recovery(time + rising, gathered, Footing(steps=steps), _FLAT)


def scoop(target: Target) -> tuple[Key, ...]:
    """He kneels behind a ball on the ground, and stoops to one that is off it."""
    return _kneel(target) if target.ball[1] < _GROUND_BALL else catch(target)


def _kneel(target: Target) -> tuple[Key, ...]:
    """He splits his feet as he drops, closes the gap between them with his right knee, and rises again."""
    time = target.time
    split = Footing(steps=(-0.08, 0.12), ahead=(0.14, -0.22), weight=0.05)
    hop = Footing(pitch=36, steps=(-0.05, 0.08), ahead=(0.09, -0.15), lifts=(_STEP_HEIGHT, _STEP_HEIGHT))
    down = pose(
        p.SET,
        p.SCOOPING_ARMS,
        spine_flexion=30,
        neck_flexion=-42,
        left_hip_flexion=112,
        left_hip_abduction=28,
        left_knee=105,
        right_hip_flexion=55,
        right_hip_abduction=-4,
        right_hip_rotation=-22,
        right_knee=112,
        right_ankle_flexion=22,
    )
    hugging = pose(down, p.BASKET_ARMS, spine_flexion=22, neck_flexion=-24)
    free = (*_BALANCING, "spine_twist")
    feet = {"left_flat": 1.0, "right_planted": 1.0}
    kneeling = {"square": 1.5, "level": 1.0, **feet, "in_place": 3.0, "knee_down": 8.0}
    return (
        Key(
            "spring",
            0.13 * time,
            p.SET,
            free=free,
            wants={**_UPRIGHT, **_UNSKATED},
            footing=Footing(pitch=32),
        ),
        Key(
            "hop",
            0.32 * time,
            between(p.SET, down, 0.3),
            free=free,
            wants={**_UPRIGHT, "left_clear": 0.3, "right_clear": 0.3},
            footing=hop,
        ),
        Key(
            "plant",
            0.54 * time,
            between(p.SET, down, 0.6),
            free=free,
            wants={"square": 1.5, **_UNSKATED, "in_place": 3.0},
            footing=replace(split, pitch=40, knee=0.28),
        ),
        Key(
            "contact",
            time,
            down,
            free=(*free, *p.ARMS),
            wants={**kneeling, "ball": 10.0, "pose": 0.6},
            footing=replace(split, pitch=48, knee=_KNEELING, ball=target.ball),
        ),
        Key(
            "hug",
            time + 0.26,
            hugging,
            free=free,
            wants={**kneeling, "grip": 3.0},
            footing=replace(split, pitch=32, knee=_KNEELING),
        ),
        *_recovery(time + 0.7, p.GATHERING, split, feet, knee=0.42),
    )


def jump(target: Target) -> tuple[Key, ...]:
    """He dips, springs from both feet and takes the ball at the top, one knee raised."""
    time, drift = target.time, _DRIFT_SHARE * target.ball[0]
    rise = float(np.interp(target.ball[1] + 0.1 * target.ball[0], (2.2, 2.35), (0.17, 0.24)))  # s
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
    return (
        Key(
            "drop",
            0.2 * (time - rise),
            dip,
            free=_BALANCING,
            wants=planted,
            footing=Footing(pitch=36, weight=0.1 * drift),
        ),
        Key(
            "dip",
            0.53 * (time - rise),
            dip,
            free=_BALANCING,
            wants=planted,
            footing=Footing(pitch=36, weight=0.3 * drift),
        ),
        Key("spring", time - rise, spring, free=_BALANCING, wants={**_UPRIGHT, **_UNSKATED}),
        Key(
            "contact",
            time,
            hang,
            free=(*p.THIGHS, *p.SPINE, *p.ARMS),
            wants={**_CATCHING, "pose": 1.0, "open_chest": 2.0, "left_clear": 1.0, "right_clear": 1.0},
        ),
        Key(
            "touch", time + rise, touch, free=_BALANCING, wants={**_UPRIGHT, "in_place": 3.0}, footing=landed
        ),
        *_recovery(time + rise + 0.26, p.GATHERING, landed, _UNSKATED),
    )


def _reach(ball: Point) -> tuple[Degrees, float]:
    """The pose that suits a ball's height, and how far the hips tip forward in it."""
    heights = (0.2, 0.6, 1.0, 1.45, 2.0)
    columns = {
        "knee": (98, 84, 66, 48, 26),
        "hip_flexion": (115, 98, 70, 48, 24),
        "spine_flexion": (34, 28, 24, 4, -4),
        "neck_flexion": (-46, -38, -26, -22, -24),
    }
    trunk = {name: float(np.interp(ball[1], heights, values)) for name, values in columns.items()}
    arms = (p.SCOOPING_ARMS, p.CRADLING_ARMS, p.FRONT_ARMS, p.HIGH_ARMS)[bisect((0.6, _BASKET, 1.7), ball[1])]
    return pose(p.SET, arms, trunk), float(np.interp(ball[1], heights, (58, 46, 35, 21, 9)))


def _recovery(
    time: float, gathered: Degrees, place: Footing, feet: Mapping[str, float], *, knee: float | None = None
) -> tuple[Key, ...]:
    """He has the ball in the pose `gathered` by `time`, and stands up where the feet of `place` are."""

    def footing(pitch: float) -> Footing:
        return replace(place, pitch=pitch, weight=0.5 * sum(place.steps))

    holding = {**_UPRIGHT, "grip": 3.0, "in_place": 3.0, "square": 0.7 if knee else _UPRIGHT["square"]}
    gathering = {**holding, **feet, "knees_up": 0.0 if knee else _UPRIGHT["knees_up"]}
    return (
        Key(
            "gather",
            time,
            gathered,
            free=_BALANCING,
            wants=gathering,
            footing=replace(footing(28), knee=knee),
        ),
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
