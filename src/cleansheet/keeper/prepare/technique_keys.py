"""The key poses of the `runtime.techniques`, for the built-in keeper facing +Z.

The swings that send the ball are shaped so that no joint breaks the bound on pops at his greatest pace.
Angles are degrees, as `motion.anatomy.rotations_from_angles` names them. One that a key leaves out is zero.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cleansheet.geometry.vec import Vec


class Key(NamedTuple):
    time: float
    hips: Vec
    degrees: Mapping[str, float]


class Footfall(NamedTuple):
    """While a foot stands, the leg's angles only say which way its knee points."""

    side: int
    start: float
    end: float
    x: float
    z: float
    """Of the toe."""
    heading: float
    """In degrees."""


class Keyed(NamedTuple):
    keys: tuple[Key, ...]
    footfalls: tuple[Footfall, ...]
    moment: float
    """When the ball is met. For one that is sent, it is only roughly when."""
    rising: float = 0.0
    """Degrees above the level at which the hand or the boot is moving as it sends the ball."""
    let_go: float = 0.0
    """When he drops a ball that he punts."""
    flight: tuple[float, float] = (0.0, 0.0)
    """When he leaves the ground, and lands."""


def _left(**degrees: float) -> dict[str, float]:
    return {f"left_{name}": angle for name, angle in degrees.items()}


def _right(**degrees: float) -> dict[str, float]:
    return {f"right_{name}": angle for name, angle in degrees.items()}


def _key(time: float, hips: Vec, *parts: Mapping[str, float], **degrees: float) -> Key:
    return Key(time, hips, {name: angle for part in (*parts, degrees) for name, angle in part.items()})


LEFT, RIGHT = range(2)
_LONG = 9.0  # s: until the end
_BENT = dict(hip_flex=25, knee=35)
_CARRYING = dict(arm_flex=28, arm_abduct=6, arm_rotate=-22, elbow=88)
_READY = dict(pitch=20, spine_flex=6, neck_flex=-20, hip_flex=46, hip_abduct=12, knee=46, ankle=20)
_HANDS_UP = dict(arm_flex=32, arm_abduct=18, elbow=80, forearm_twist=30)

# fmt: off
ROLL = Keyed(
    (
        _key(0.00, (0.0, 0.98, 0.0), _BENT, _CARRYING, pitch=10),
        _key(0.28, (0.0, 0.90, 0.20), _BENT, _left(hip_flex=70, knee=55, arm_flex=45, arm_abduct=20,
             elbow=50),
             _right(arm_flex=5, arm_abduct=14, arm_rotate=25, elbow=45, forearm_twist=-30), pitch=26,
             turn=-12),
        _key(0.56, (0.0, 0.66, 0.52), _left(hip_flex=100, knee=85, arm_flex=70, arm_abduct=40, elbow=30),
             _right(hip_flex=25, knee=65, arm_flex=5, arm_abduct=20, arm_rotate=55, elbow=8,
                    forearm_twist=-35,
                    wrist=-25), pitch=44, spine_flex=16, spine_twist=-22, neck_flex=-35, turn=-16),
        _key(0.76, (0.0, 0.58, 0.70), _left(hip_flex=115, knee=100, arm_flex=40, arm_abduct=60, elbow=25),
             _right(hip_flex=30, knee=75, arm_flex=64, arm_abduct=16, arm_rotate=55, elbow=6,
                    forearm_twist=-35),
             pitch=44, spine_flex=20, spine_side=-12, neck_flex=-42, turn=-6),
        _key(0.98, (0.0, 0.64, 0.80), _left(hip_flex=105, knee=95, arm_flex=5, arm_abduct=50, elbow=25),
             _right(hip_flex=20, knee=65, arm_flex=135, arm_abduct=4, arm_rotate=55, elbow=18,
                    forearm_twist=-35),
             pitch=36, spine_flex=10, spine_twist=14, neck_flex=-36),
        _key(1.22, (0.0, 0.86, 0.92), _left(hip_flex=60, knee=60, arm_flex=15, arm_abduct=25, elbow=50),
             _right(hip_flex=25, hip_abduct=8, knee=85, arm_flex=75, arm_abduct=10, arm_rotate=20, elbow=50),
             pitch=24, neck_flex=-22),
        _key(1.48, (0.0, 0.95, 1.00), _READY, _HANDS_UP),
    ),
    (Footfall(LEFT, 0.0, 0.04, 0.2, 0.12, 8), Footfall(RIGHT, 0.0, 1.02, -0.16, 0.12, -10),
     Footfall(LEFT, 0.46, _LONG, 0.16, 1.16, 4), Footfall(RIGHT, 1.42, _LONG, -0.2, 1.12, -8)),
    moment=0.76,
)

THROW = Keyed(
    (
        _key(0.00, (0.0, 0.98, 0.0), _BENT, _CARRYING, pitch=8),
        _key(0.30, (-0.04, 0.98, 0.10), _BENT,
             _left(hip_flex=45, knee=60, arm_flex=55, arm_abduct=30, elbow=50),
             _right(arm_flex=8, arm_abduct=22, arm_rotate=50, elbow=45, forearm_twist=-45),
             turn=-42, spine_twist=-12),
        _key(0.62, (-0.02, 0.92, 0.34), _BENT,
             _left(hip_flex=30, hip_abduct=30, hip_rotate=30, knee=25, arm_flex=30, arm_abduct=105, elbow=15),
             _right(arm_flex=-6, arm_abduct=61, arm_rotate=85, elbow=12, forearm_twist=-70, wrist=-20),
             turn=-65, pitch=-9, spine_twist=-29, spine_side=-27),
        _key(0.72, (0.0, 0.92, 0.60), _BENT,
             _left(hip_flex=40, hip_abduct=15, hip_rotate=20, knee=30, arm_flex=45, arm_abduct=50, elbow=50),
             _right(hip_flex=5, arm_flex=47, arm_abduct=79, arm_rotate=85, elbow=0, forearm_twist=-45),
             turn=-42, pitch=9, spine_twist=-40, spine_side=-6, spine_flex=-17),
        _key(0.84, (0.02, 0.95, 0.92), _BENT, _left(arm_flex=10, arm_abduct=25, elbow=75),
             _right(hip_flex=0, arm_flex=25, arm_abduct=135, arm_rotate=85, elbow=0, forearm_twist=-5),
             turn=-10, pitch=19, spine_twist=-22, spine_side=12, spine_flex=-3, neck_flex=-12),
        _key(1.00, (0.04, 0.94, 1.16), _BENT, _left(arm_flex=-20, arm_abduct=25, elbow=70),
             _right(hip_flex=10, knee=55, arm_flex=-43, arm_abduct=181, arm_rotate=90, elbow=5),
             turn=10, pitch=17, spine_twist=8, spine_side=11, spine_flex=22, neck_flex=-32),
        _key(1.22, (0.02, 0.94, 1.35), _BENT, _left(arm_flex=-10, arm_abduct=22, elbow=60),
             _right(hip_flex=50, hip_abduct=8, knee=85, arm_flex=-118, arm_abduct=178, arm_rotate=120,
                    elbow=30),
             turn=20, pitch=26, spine_twist=17, spine_flex=14, neck_flex=-32),
        _key(1.54, (0.0, 0.95, 1.40), _READY, _HANDS_UP,
             _right(arm_flex=-148, arm_abduct=162, arm_rotate=175)),
    ),
    (Footfall(LEFT, 0.0, 0.06, 0.2, 0.12, 8), Footfall(RIGHT, 0.0, 0.84, -0.2, 0.12, -30),
     Footfall(LEFT, 0.68, _LONG, 0.14, 1.30, -8), Footfall(RIGHT, 1.46, _LONG, -0.22, 1.60, -6)),
    moment=0.84, rising=27.0,
)

_OFFERING = dict(arm_flex=50, arm_abduct=0, arm_rotate=-14, elbow=36)
PUNT = Keyed(
    (
        _key(0.00, (0.0, 0.98, 0.0), _BENT, _CARRYING, pitch=8),
        _key(0.26, (0.02, 0.99, 0.22), _BENT, _CARRYING, _right(hip_flex=48, knee=45), pitch=10, arm_flex=38,
             elbow=64),
        _key(0.57, (-0.02, 0.97, 0.72), _BENT, _OFFERING, _left(hip_flex=35, knee=80), pitch=14, spine_flex=8,
             neck_flex=16, spine_twist=-10),
        _key(0.80, (0.02, 0.96, 1.35), _left(hip_flex=42, knee=18, arm_flex=45, arm_abduct=55, elbow=25),
             _right(hip_flex=-5, knee=55, ankle=-23, arm_flex=15, arm_abduct=35, elbow=30),
             pitch=10, turn=-16, spine_flex=6, neck_flex=24),
        _key(0.94, (0.05, 0.97, 1.42), _BENT, _left(arm_flex=40, arm_abduct=70, elbow=20),
             _right(hip_flex=40, hip_abduct=6, knee=70, ankle=-16, arm_flex=-10, arm_abduct=38, elbow=25),
             pitch=-2, spine_flex=12, neck_flex=26),
        _key(1.09, (0.06, 1.02, 1.68), _BENT, _left(arm_flex=55, arm_abduct=50, elbow=20),
             _right(hip_flex=80, hip_abduct=4, knee=43, ankle=-52, arm_flex=-25, arm_abduct=38, elbow=25),
             pitch=-13, turn=8, spine_flex=24, neck_flex=20),
        _key(1.24, (0.06, 1.06, 1.97), _BENT, _left(arm_flex=70, arm_abduct=10, elbow=25),
             _right(hip_flex=94, hip_abduct=-4, knee=4, ankle=-42, arm_flex=-30, arm_abduct=35, elbow=30),
             pitch=-17, turn=15, spine_flex=32, spine_twist=-20, neck_flex=-10),
        _key(1.52, (0.0, 0.99, 2.06), _BENT, _HANDS_UP, _right(hip_flex=45, hip_abduct=6, knee=45), pitch=6,
             spine_flex=10, neck_flex=-18),
        _key(1.78, (0.0, 0.95, 2.12), _READY, _HANDS_UP),
    ),
    (Footfall(LEFT, 0.0, 0.38, 0.14, 0.12, 6), Footfall(RIGHT, 0.0, 0.02, -0.2, 0.12, -8),
     Footfall(RIGHT, 0.42, 0.70, -0.1, 0.82, -6), Footfall(LEFT, 0.81, _LONG, 0.16, 1.86, 4),
     Footfall(RIGHT, 1.66, _LONG, -0.2, 2.36, -6)),
    moment=1.05, rising=36.0, let_go=0.62,
)

_RUNNING = dict(arm_abduct=14, elbow=75)
KICK = Keyed(
    (
        _key(0.00, (0.0, 0.97, 0.0), _BENT, _RUNNING, pitch=14),
        _key(0.22, (0.0, 0.98, 0.26), _BENT, _RUNNING, _right(hip_flex=58, knee=60, arm_flex=-25),
             _left(arm_flex=35), pitch=16, neck_flex=8),
        _key(0.46, (-0.04, 0.96, 0.86), _BENT,
             _left(hip_flex=45, knee=90, arm_flex=10, arm_abduct=45, elbow=45),
             _right(arm_flex=20, arm_abduct=20, elbow=60), pitch=12, neck_flex=14),
        _key(0.68, (0.0, 0.95, 1.41), _left(hip_flex=48, knee=16, arm_flex=15, arm_abduct=85, elbow=15),
             _right(hip_flex=-17, hip_abduct=8, knee=51, ankle=-26, arm_flex=15, arm_abduct=25, elbow=30),
             pitch=13, turn=-14, spine_twist=18, spine_flex=-4, neck_flex=24),
        _key(0.84, (0.02, 0.96, 1.79), _BENT, _left(arm_flex=35, arm_abduct=75, elbow=15),
             _right(hip_flex=19, hip_abduct=15, hip_rotate=10, knee=63, ankle=-27),
             _right(arm_flex=-5, arm_abduct=28, elbow=25),
             pitch=3, roll=10, turn=-3, spine_flex=8, spine_side=-4, neck_flex=28),
        _key(0.94, (0.04, 0.98, 2.00), _BENT, _left(arm_flex=55, arm_abduct=50, elbow=20),
             _right(hip_flex=44, hip_abduct=15, hip_rotate=16, knee=46, ankle=-52),
             _right(arm_flex=-22, arm_abduct=32, elbow=25),
             pitch=-6, roll=12, turn=4, spine_flex=20, spine_side=-6, neck_flex=24),
        _key(1.13, (0.06, 1.04, 2.36), _BENT, _left(arm_flex=70, arm_abduct=5, elbow=25),
             _right(hip_flex=71, hip_abduct=-6, knee=8, ankle=-44, arm_flex=-30, arm_abduct=35, elbow=30),
             pitch=-12, roll=6, turn=11, spine_flex=30, spine_twist=-22, neck_flex=-6),
        _key(1.36, (0.0, 0.99, 2.44), _BENT, _HANDS_UP, _right(hip_flex=42, hip_abduct=6, knee=42), pitch=6,
             spine_flex=10, neck_flex=-18),
        _key(1.60, (0.0, 0.95, 2.50), _READY, _HANDS_UP),
    ),
    (Footfall(LEFT, 0.0, 0.28, 0.14, 0.1, 6), Footfall(RIGHT, 0.0, 0.01, -0.2, 0.1, -8),
     Footfall(RIGHT, 0.36, 0.56, -0.1, 0.92, -6), Footfall(LEFT, 0.72, _LONG, 0.12, 2.20, 4),
     Footfall(RIGHT, 1.48, _LONG, -0.2, 2.72, -6)),
    moment=0.89, rising=6.0,
)


def _leap(rising: Mapping[str, float], top: Mapping[str, float], after: Mapping[str, float]) -> Keyed:
    """Off the left foot with the right knee up, on the spot. The three are his arms."""
    trailing = _left(hip_flex=0, knee=14, ankle=-35)
    driven = _right(hip_flex=92, hip_abduct=8, knee=105, ankle=-20)
    return Keyed(
        (
            _key(0.00, (0.0, 0.94, 0.0), _BENT, _right(hip_flex=36, hip_abduct=8, knee=92), pitch=14,
                 arm_flex=10,
                 arm_abduct=16,
                 elbow=75),
            _key(0.10, (0.02, 0.92, 0.0), _BENT, _right(hip_flex=60, hip_abduct=8, knee=108), pitch=12,
                 arm_flex=45,
                 arm_abduct=12, elbow=85, neck_flex=-20),
            _key(0.22, (0.03, 1.10, 0.0), trailing, driven, rising, pitch=4, neck_flex=-25),
            _key(0.52, (0.03, 1.50, 0.0), trailing, driven, top, pitch=2, neck_flex=-28, left_knee=24),
            _key(0.66, (0.03, 1.42, 0.0), trailing, after,
                 _right(hip_flex=30, hip_abduct=12, knee=60, ankle=-20),
                 pitch=4, neck_flex=-12, left_hip_flex=10, left_knee=24),
            _key(0.84, (0.0, 1.0, 0.0), _HANDS_UP, hip_flex=20, hip_abduct=7, knee=20, ankle=-12, pitch=8,
                 arm_flex=55, arm_abduct=8),
            _key(1.00, (0.0, 0.86, -0.03), _READY, _HANDS_UP, pitch=26, hip_flex=65, knee=70),
            _key(1.20, (0.0, 0.95, 0.0), _READY, _HANDS_UP),
        ),
        (Footfall(LEFT, 0.03, 0.2, 0.07, 0.1, 6), Footfall(LEFT, 0.84, _LONG, 0.2, 0.16, 8),
         Footfall(RIGHT, 0.81, _LONG, -0.2, 0.16, -8)),
        moment=0.52, flight=(0.22, 0.84),
    )


JUMP = _leap(
    dict(arm_flex=105, arm_abduct=8, elbow=65, forearm_twist=30),
    dict(arm_flex=150, arm_abduct=-2, arm_rotate=-15, elbow=20, forearm_twist=45),
    dict(arm_flex=110, arm_abduct=2, arm_rotate=-15, elbow=55, forearm_twist=20),
)
PUNCH = _leap(
    dict(arm_flex=58, arm_abduct=2, arm_rotate=-16, elbow=124),
    dict(arm_flex=116, arm_abduct=-8, arm_rotate=-16, elbow=58),
    dict(arm_flex=144, arm_abduct=-9, arm_rotate=-10, elbow=8),
)

_OFFERED = dict(arm_flex=62, arm_abduct=4, arm_rotate=-15, elbow=62, forearm_twist=20)
HOP = Keyed(
    (
        JUMP.keys[0],
        _key(0.12, (0.02, 0.94, 0.0), _BENT, _HANDS_UP, _right(hip_flex=42, hip_abduct=8, knee=92), pitch=12),
        _key(0.26, (0.02, 1.07, 0.0), _OFFERED, _left(knee=16, ankle=-30),
             _right(hip_flex=48, hip_abduct=8, knee=80), pitch=5, neck_flex=-10),
        _key(0.44, (0.02, 1.20, 0.0), _OFFERED, _left(hip_flex=8, knee=28, ankle=-30),
             _right(hip_flex=44, hip_abduct=8, knee=66, ankle=-15), pitch=5, neck_flex=-10),
        _key(0.66, (0.0, 1.0, 0.0), _HANDS_UP, hip_flex=22, hip_abduct=7, knee=24, ankle=-10, pitch=8),
        _key(0.80, (0.0, 0.88, -0.02), _READY, _HANDS_UP, pitch=24, hip_flex=60, knee=64),
        _key(1.00, (0.0, 0.95, 0.0), _READY, _HANDS_UP),
    ),
    (Footfall(LEFT, 0.03, 0.24, 0.07, 0.1, 6), Footfall(LEFT, 0.64, _LONG, 0.2, 0.16, 8),
     Footfall(RIGHT, 0.64, _LONG, -0.2, 0.16, -8)),
    moment=0.44, flight=(0.26, 0.66),
)

_KNEELING = _left(hip_flex=92, hip_abduct=24, knee=100) | _right(hip_flex=16, hip_abduct=6, knee=108, toe=45)
_STAR = (
    _left(hip_flex=62, hip_abduct=44, hip_rotate=15, knee=16, ankle=-5)
    | _right(hip_flex=22, hip_abduct=36, hip_rotate=-30, knee=104, ankle=-25)
    | dict(pitch=2, spine_flex=10, neck_flex=-8, arm_flex=12, arm_abduct=50, arm_rotate=65, elbow=14)
)
SPREAD = Keyed(
    (
        _key(0.00, (0.0, 0.88, 0.0), _READY, _HANDS_UP, arm_abduct=30, elbow=50),
        _key(0.13, (0.0, 0.72, 0.16), _STAR, _left(hip_flex=58, hip_abduct=34, knee=50),
             _right(hip_flex=26, hip_abduct=26, hip_rotate=-20, knee=76, ankle=0), pitch=10, arm_abduct=50),
        _key(0.30, (0.0, 0.39, 0.36), _STAR),
        _key(0.62, (0.0, 0.38, 0.44), _STAR),
        _key(0.92, (0.04, 0.56, 0.48), _KNEELING, _HANDS_UP, pitch=20, spine_flex=12, neck_flex=-22),
        _key(1.16, (0.08, 0.80, 0.56), _READY, _HANDS_UP, _right(hip_flex=36, knee=84), pitch=30),
        _key(1.38, (0.06, 0.93, 0.60), _READY, _HANDS_UP),
    ),
    (Footfall(RIGHT, 0.0, 0.14, -0.42, 0.14, -10), Footfall(LEFT, 0.90, _LONG, 0.32, 0.82, 14),
     Footfall(RIGHT, 1.34, _LONG, -0.16, 0.72, -8)),
    moment=0.28,
)

_LOW_HANDS = dict(arm_flex=22, arm_abduct=34, arm_rotate=60, elbow=16)
_K = _left(hip_flex=80, hip_abduct=40, hip_rotate=10, knee=90) | _right(
    hip_flex=22, hip_abduct=-2, hip_rotate=-42, knee=100, ankle=-20
)
BARRIER = Keyed(
    (
        _key(0.00, (0.0, 0.88, 0.0), _READY, _HANDS_UP, arm_abduct=26, elbow=50),
        _key(0.24, (0.0, 0.5, 0.08), _K, _LOW_HANDS, pitch=12, spine_flex=8, neck_flex=-16),
        _key(0.52, (0.0, 0.5, 0.08), _K, _LOW_HANDS, pitch=12, spine_flex=8, neck_flex=-16),
        _key(0.78, (0.1, 0.78, 0.08), _READY, _HANDS_UP, _right(hip_flex=36, hip_rotate=-15, knee=84),
             pitch=28),
        _key(1.00, (0.14, 0.93, 0.1), _READY, _HANDS_UP),
    ),
    (Footfall(RIGHT, 0.0, 0.1, -0.3, 0.1, -8), Footfall(LEFT, 0.12, _LONG, 0.44, 0.26, 28), Footfall(RIGHT,
           0.96, _LONG, -0.1, 0.22, -8)),
    moment=0.22,
)

_ON_HIS_SIDE = dict(
    turn=-52, roll=84, spine_flex=14, spine_side=-8, neck_side=-16, neck_flex=-10, left_hip_flex=30,
    left_knee=56,
    right_hip_flex=58, right_hip_abduct=20, right_knee=76, ankle=-20, arm_rotate=-12,
)
SMOTHER = Keyed(
    (
        _key(0.00, (0.0, 0.88, 0.0), _READY, _HANDS_UP, pitch=32),
        _key(0.17, (0.0, 0.64, 0.42), _left(hip_flex=85, knee=100),
             _right(hip_flex=30, hip_abduct=24, knee=50),
             turn=-22, pitch=34, roll=32, spine_flex=16, neck_flex=-30, arm_flex=84, arm_abduct=4, elbow=46),
        _key(0.36, (-0.04, 0.27, 0.88), _ON_HIS_SIDE, pitch=12, roll=72, left_hip_flex=44, left_knee=76,
             right_hip_flex=36, right_hip_abduct=30, right_knee=50, arm_flex=122, elbow=34),
        _key(0.52, (-0.06, 0.17, 1.12), _ON_HIS_SIDE, arm_flex=112, elbow=50),
        _key(0.72, (-0.06, 0.17, 1.18), _ON_HIS_SIDE, arm_flex=92, elbow=66),
    ),
    (Footfall(RIGHT, 0.0, 0.2, -0.2, 0.2, -20),),
    moment=0.46,
)
# fmt: on

ALL = (ROLL, THROW, PUNT, KICK, JUMP, PUNCH, HOP, SPREAD, BARRIER, SMOTHER)
"""In the order of `techniques.NAMES`."""
