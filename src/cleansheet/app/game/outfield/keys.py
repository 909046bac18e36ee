"""An outfield player's key poses, in degrees as `rotations_from_angles` names them. He is right-footed."""

from collections.abc import Mapping
from typing import NamedTuple

LEFT, RIGHT, AIR = 0, 1, -1


class Key(NamedTuple):
    time: float
    """In seconds. A ball is struck at zero."""
    support: int
    """The foot that carries him on the way to this key, or `AIR`."""
    degrees: Mapping[str, float]


def _legs(left: tuple[float, ...], right: tuple[float, ...]) -> dict[str, float]:
    """Each is the hip's flexion, the knee, the ankle and the toes."""
    return _both(("hip_flex", "knee", "ankle", "toe"), left, right)


def _arms(left: tuple[float, ...], right: tuple[float, ...]) -> dict[str, float]:
    """Each is the shoulder's flexion and abduction, and the elbow."""
    return _both(("arm_flex", "arm_abduct", "elbow"), left, right)


def _both(names: tuple[str, ...], left: tuple[float, ...], right: tuple[float, ...]) -> dict[str, float]:
    return {
        f"{side}_{name}": value
        for side, values in (("left", left), ("right", right))
        for name, value in zip(names, values, strict=True)
    }


def _mirrored(degrees: Mapping[str, float]) -> dict[str, float]:
    other = {"left": "right", "right": "left"}
    return {
        "_".join(other.get(word, word) for word in name.split("_")): (
            -value if name in ("turn", "roll", "spine_side", "spine_twist") else value
        )
        for name, value in degrees.items()
    }


STANDING = dict(
    pitch=4, spine_flex=4, neck_flex=-4, hip_flex=11, hip_abduct=6, hip_rotate=8, knee=13, ankle=6,
    arm_flex=2, arm_abduct=11, elbow=22,
)  # fmt: skip
_GUARDING = dict(
    pitch=3, spine_flex=10, neck_flex=-4, hip_flex=8, hip_abduct=2, hip_rotate=6, knee=9, ankle=4,
    arm_flex=16, arm_abduct=-2, arm_rotate=-62, elbow=42,
)  # fmt: skip
_RUNNING = dict(pitch=8, spine_flex=6, neck_flex=-8, arm_rotate=-14)

# fmt: off
_STRIDE = (
    Key(0.00, AIR, _RUNNING | _legs((33, 18, -6, 0), (-6, 85, -22, 0)) | _arms((-36, 14, 72), (26, 8, 100))
        | dict(turn=-5, spine_twist=14)),
    Key(0.09, LEFT, _RUNNING | _legs((22, 42, 26, 2), (20, 112, -14, 0)) | _arms((-6, 12, 84), (-4, 12, 86))),
    Key(0.20, LEFT, _RUNNING | _legs((-14, 16, -12, 45), (54, 78, 0, 0)) | _arms((32, 8, 104), (-44, 14, 74))
        | dict(turn=7, spine_twist=-18)),
    Key(0.27, AIR, _RUNNING | _legs((-14, 48, -26, 8), (48, 38, 0, 0)) | _arms((34, 8, 106), (-46, 14, 70))
        | dict(turn=7, spine_twist=-18)),
)
RUN_CYCLE = 0.68  # s for two steps
_OTHER_STRIDE = tuple(
    Key(time + 0.5 * RUN_CYCLE, RIGHT if support == LEFT else AIR, _mirrored(degrees))
    for time, support, degrees in _STRIDE
)
RUN = tuple(
    key._replace(time=key.time + lap * RUN_CYCLE) for lap in (-1, 0, 1) for key in _STRIDE + _OTHER_STRIDE
)
"""Three cycles, so that the middle one loops. It begins as the left foot lands."""
_ON_THE_RIGHT_FOOT = _OTHER_STRIDE[1]
ENTRY_PHASE = _ON_THE_RIGHT_FOOT.time / RUN_CYCLE
"""Where in the run's cycle the kick and the header begin."""

KICK = (
    _ON_THE_RIGHT_FOOT._replace(time=-0.42),
    Key(-0.31, RIGHT, _legs((52, 62, 0, 0), (-16, 14, -14, 45)) | _arms((10, 42, 56), (-14, 20, 60))
        | dict(pitch=6, turn=-10, roll=3, spine_flex=4, neck_flex=10)),
    Key(-0.22, AIR, _legs((46, 24, 0, 0), (-22, 56, -34, 5)) | _arms((18, 78, 26), (-8, 26, 44))
        | dict(pitch=3, turn=-20, roll=7, spine_twist=16, neck_flex=22)),
    Key(-0.13, AIR, _legs((36, 16, -12, 0), (-24, 96, -42, 0)) | _arms((14, 92, 18), (4, 26, 36))
        | dict(turn=-22, roll=11, spine_flex=2, spine_side=-6, spine_twist=26, neck_flex=30,
               left_hip_abduct=10, left_hip_rotate=22, right_hip_abduct=8)),
    Key(-0.06, LEFT, _legs((27, 34, 8, 0), (-2, 108, -46, 0)) | _arms((34, 78, 24), (-10, 26, 32))
        | dict(pitch=-2, turn=-10, roll=14, spine_flex=10, spine_side=-10, spine_twist=10, neck_flex=32,
               left_hip_abduct=10, left_hip_rotate=14, right_hip_abduct=12)),
    Key(0.00, LEFT, _legs((14, 36, 17, 0), (24, 40, -48, 0)) | _arms((52, 52, 30), (-26, 28, 28))
        | dict(pitch=-5, turn=6, roll=16, spine_flex=22, spine_side=-12, spine_twist=-10, neck_flex=30,
               left_hip_abduct=10, right_hip_abduct=10, right_hip_rotate=12)),
    Key(0.10, LEFT, _legs((-6, 22, 6, 14), (58, 10, -42, 0)) | _arms((66, 8, 42), (-42, 36, 26))
        | dict(pitch=-9, turn=24, roll=12, spine_flex=32, spine_side=-8, spine_twist=-30, neck_flex=8,
               left_hip_abduct=8, left_hip_rotate=-14, right_hip_abduct=-4)),
    Key(0.22, LEFT, _legs((-16, 30, -8, 45), (60, 28, -26, 0)) | _arms((44, 4, 58), (-34, 40, 34))
        | dict(pitch=-4, turn=30, roll=6, spine_flex=28, spine_twist=-28, neck_flex=-12,
               left_hip_rotate=-18, right_hip_abduct=-10)),
    Key(0.38, AIR, _legs((-6, 72, -24, 0), (25, 22, -4, 0)) | _arms((12, 18, 58), (-6, 26, 50))
        | dict(pitch=5, turn=26, spine_flex=14, spine_twist=-10, neck_flex=-12)),
    Key(0.58, RIGHT, _legs((26, 52, 0, 0), (18, 30, 18, 0)) | _arms((-6, 14, 44), (8, 14, 48))
        | dict(pitch=7, turn=23, spine_flex=8, neck_flex=-10, hip_abduct=3)),
    Key(0.85, RIGHT, STANDING | dict(turn=22)),
)

HEADER = (
    _ON_THE_RIGHT_FOOT._replace(time=-0.62),
    Key(-0.51, RIGHT, _legs((46, 46, 0, 0), (-10, 24, -4, 40)) | _arms((-34, 16, 56), (-30, 16, 56))
        | dict(pitch=8, spine_flex=6, neck_flex=-20)),
    Key(-0.45, AIR, _legs((40, 24, -8, 0), (-6, 66, -20, 0)) | _arms((-40, 18, 50), (-38, 18, 50))
        | dict(pitch=8, spine_flex=8, neck_flex=-22)),
    Key(-0.36, LEFT, _legs((36, 54, 26, 0), (26, 98, -14, 0)) | _arms((4, 20, 74), (4, 20, 74))
        | dict(pitch=10, spine_flex=8, neck_flex=-24)),
    Key(-0.26, LEFT, _legs((-8, 8, -30, 45), (58, 92, -14, 0)) | _arms((62, 44, 84), (62, 44, 84))
        | dict(pitch=2, spine_flex=-6, neck_flex=-16)),
    Key(-0.11, AIR, _legs((-12, 58, -36, 0), (8, 84, -30, 0)) | _arms((58, 58, 80), (58, 58, 80))
        | dict(pitch=-4, spine_flex=-24, neck_flex=-6)),
    Key(0.00, AIR, _legs((16, 48, -34, 0), (24, 60, -30, 0)) | _arms((6, 52, 84), (6, 52, 84))
        | dict(pitch=8, spine_flex=12, neck_flex=6)),
    Key(0.10, AIR, _legs((36, 30, -26, 0), (38, 36, -26, 0)) | _arms((-24, 38, 70), (-24, 38, 70))
        | dict(pitch=14, spine_flex=28, neck_flex=4)),
    Key(0.26, AIR, _legs((32, 20, -16, 14), (32, 20, -16, 14)) | _arms((-6, 30, 50), (-6, 30, 50))
        | dict(pitch=10, spine_flex=14, neck_flex=-14, hip_abduct=6)),
    Key(0.42, LEFT, _legs((56, 66, 30, 0), (56, 66, 30, 0)) | _arms((22, 20, 56), (22, 20, 56))
        | dict(pitch=20, spine_flex=14, neck_flex=-26, hip_abduct=7)),
    Key(0.85, LEFT, STANDING),
)

WALL_JUMP = (
    Key(-0.14, LEFT, _GUARDING),
    Key(0.03, LEFT, _GUARDING | dict(pitch=16, hip_flex=46, knee=56, ankle=26, arm_flex=22)),
    Key(0.18, LEFT, _GUARDING | dict(hip_flex=4, knee=6, ankle=-30, toe=34)),
    Key(0.42, AIR, _GUARDING | dict(hip_flex=12, knee=20, ankle=-34, neck_flex=16, spine_twist=14)),
    Key(0.66, AIR, _GUARDING | dict(hip_flex=10, knee=14, ankle=-24, toe=30, neck_flex=8, spine_twist=8)),
    Key(0.80, LEFT, _GUARDING | dict(pitch=14, hip_flex=40, knee=48, ankle=22, arm_flex=20)),
    Key(1.20, LEFT, _GUARDING),
)
# fmt: on
