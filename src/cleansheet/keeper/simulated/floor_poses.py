"""The key poses of getting off the ground, in degrees. All are for his left side, and are mirrored.

The times of a get-up are a fit: as short as his policies could be taught to keep to.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache

import numpy as np

from cleansheet.control.routine import Routine
from cleansheet.keeper.bake.poses import LYING
from cleansheet.keeper.bake.script import Degrees, pose
from cleansheet.physics import joints


@dataclass(frozen=True)
class FloorKey:
    """A pose on the ground, and when he should be in it."""

    time: float
    pose: Degrees
    _: KW_ONLY
    pitch: float
    """How far the hips have tipped forward: 90 is lying."""
    roll: float = 0.0
    """Then about his own length: 0 is face down, 90 on the left side and 180 face up."""
    weight: float = 1.0
    """How much it matters that he gets there."""
    rest: bool = False
    """Whether he comes to rest in just this pose. Such a key funnels many starts into one."""
    poised: bool = False
    """Whether he is to be in balance on his feet."""


Script = Callable[..., tuple[FloorKey, ...]]


def routine_of(keys: Sequence[FloorKey]) -> Routine:
    return Routine(np.array([key.time for key in keys]), np.array([joints.angles(key.pose) for key in keys]))


def _arms(flexion: float, elbow: float, *, holding: bool, **others: float) -> Degrees:
    hands = dict(pronation=0, wrist_extension=10) if holding else dict(pronation=70, wrist_extension=45)
    arms = dict(shoulder_flexion=flexion, shoulder_abduction=6, shoulder_rotation=-16, elbow=elbow)
    return pose(arms, hands, **others)


def _curled(holding: bool) -> Degrees:
    arms = _arms(68, 88, holding=holding, shoulder_abduction=0, pronation=0, wrist_extension=10)
    return pose(arms, spine_flexion=16, neck_lean=-14, hip_flexion=72, knee=96, ankle_flexion=-25)


def get_up(*, holding: bool) -> tuple[FloorKey, ...]:
    """From his left side onto his knees, and from there with a hop into a wide squat."""
    # fmt: off
    tucked = pose(
        _curled(holding), spine_lean=-26, spine_twist=22, hip_flexion=96, knee=120, ankle_flexion=-15,
        left_hip_abduction=-22, left_hip_rotation=16, right_hip_abduction=12,
        left_shoulder_flexion=52, left_shoulder_abduction=22, right_shoulder_flexion=78, right_elbow=100)
    propped = pose(
        tucked, _arms(62, 74, holding=holding), spine_flexion=0, spine_twist=35, neck_flexion=-15,
        left_hip_abduction=-12, left_hip_rotation=17, right_hip_flexion=106, right_hip_abduction=30,
        left_shoulder_abduction=26, right_shoulder_abduction=-10)
    sitting = pose(
        propped, _arms(32, 34, holding=holding), spine_flexion=28, spine_lean=4, neck_flexion=-25,
        neck_lean=-6, hip_flexion=98, knee=128, ankle_flexion=-40, shoulder_rotation=-34,
        left_hip_abduction=-29, left_hip_rotation=44, right_hip_abduction=34, right_hip_rotation=-34,
        left_shoulder_abduction=32, right_shoulder_abduction=3)
    lifting = pose(
        _arms(88, 28, holding=holding), spine_flexion=12, spine_lean=28, neck_flexion=-32, hip_flexion=108,
        knee=128, ankle_flexion=-35, left_hip_abduction=-8, left_hip_rotation=12, right_hip_abduction=28,
        left_shoulder_abduction=-6)
    # fmt: on
    all_fours = pose(
        _arms(84, 36, holding=holding),
        spine_flexion=20,
        neck_flexion=-32,
        hip_flexion=96,
        hip_abduction=22,
        hip_rotation=-8,
        knee=126,
        ankle_flexion=5,
    )
    # fmt: off
    springing = pose(
        all_fours, spine_flexion=42, shoulder_flexion=66, shoulder_abduction=-5, elbow=32, hip_flexion=70,
        hip_abduction=15, hip_rotation=-23, knee=130, ankle_flexion=12)
    hopping = pose(
        springing, spine_flexion=46, shoulder_flexion=100, shoulder_abduction=6, elbow=0, hip_flexion=130,
        hip_abduction=28, knee=132, ankle_flexion=34)
    squatting = pose(
        hopping, spine_flexion=18, neck_flexion=-40, shoulder_flexion=60, elbow=28, hip_flexion=112,
        hip_abduction=19, hip_rotation=-6, knee=108, ankle_flexion=38)
    rising = pose(
        squatting, spine_flexion=13, shoulder_flexion=54, elbow=62, hip_flexion=102, knee=90,
        ankle_flexion=32)
    up = pose(
        rising, spine_flexion=10, neck_flexion=-34, shoulder_flexion=42, elbow=84, hip_flexion=76, knee=68,
        hip_rotation=0, ankle_flexion=28)
    # fmt: on
    return (
        FloorKey(0.11, tucked, pitch=86, roll=78, weight=0.1),
        FloorKey(0.27, propped, pitch=72, roll=52, weight=0.2),
        FloorKey(0.43, sitting, pitch=50, roll=50, weight=0.2),
        FloorKey(0.58, lifting, pitch=68, roll=10, weight=0.5),
        FloorKey(0.72, all_fours, pitch=72, weight=1.5, rest=True),
        FloorKey(0.86, springing, pitch=72, weight=0.2),
        FloorKey(1.03, hopping, pitch=62, weight=0.2),
        FloorKey(1.18, squatting, pitch=50, weight=0.7),
        FloorKey(1.29, rising, pitch=42, poised=True),
        FloorKey(1.5, up, pitch=33, poised=True),
    )


def get_up_from_front(*, holding: bool) -> tuple[FloorKey, ...]:
    """He gets onto his elbows and draws his knees in. From all fours it is as `get_up`."""
    keys = get_up(holding=holding)
    rest = keys[[key.rest for key in keys].index(True) :]
    legs = dict(hip_flexion=48, hip_abduction=20, knee=70, ankle_flexion=-20)
    propped = pose(rest[0].pose, _arms(92, 95, holding=holding), legs, spine_flexion=10)
    kneeling = pose(propped, _arms(98, 66, holding=holding), spine_flexion=22, hip_flexion=92, knee=112)
    return (
        FloorKey(0.24, propped, pitch=100, weight=0.2),
        FloorKey(0.48, kneeling, pitch=90, weight=0.4),
        *rest,
    )


def roll_from_back(*, holding: bool) -> tuple[FloorKey, ...]:
    """He draws his knees up, and lets them and his arms take him over."""
    curled = _curled(holding)
    knees_up = pose(curled, spine_flexion=6, neck_flexion=15, neck_lean=0, hip_flexion=80, knee=100)
    over = pose(
        knees_up,
        spine_twist=-10,
        left_hip_abduction=40,
        right_hip_abduction=-18,
        left_shoulder_abduction=30,
        right_shoulder_abduction=-22,
    )
    return (
        FloorKey(0.33, knees_up, pitch=90, roll=175, weight=0.2),
        FloorKey(0.66, over, pitch=90, roll=125, weight=0.3),
        FloorKey(0.96, _curled(holding), pitch=90, roll=88),
        FloorKey(1.14, _curled(holding), pitch=90, roll=88, weight=2.0, rest=True),
    )


# fmt: off
_DIVING = pose(
    neck_flexion=-45, hip_flexion=45, hip_abduction=12, knee=75, ankle_flexion=-20, shoulder_flexion=105,
    shoulder_abduction=15, shoulder_rotation=-20, elbow=65, pronation=60, wrist_extension=40)
_SITTING = pose(
    spine_flexion=38, neck_flexion=35, hip_flexion=90, hip_abduction=14, knee=110, ankle_flexion=15,
    shoulder_flexion=20, shoulder_abduction=30, elbow=45, pronation=40)
_SLAPPING = pose(
    _SITTING, spine_flexion=32, neck_flexion=44, hip_flexion=22, knee=40, ankle_flexion=-15,
    shoulder_flexion=-25, shoulder_abduction=45, elbow=30)
_FOLDING = pose(
    LYING, spine_lean=-18, neck_lean=-32, neck_flexion=15, hip_flexion=60, left_knee=100, right_knee=75,
    spine_twist=15, shoulder_flexion=70, left_shoulder_abduction=15)
FALLS = (
    (_DIVING, _DIVING, _DIVING),
    (_SITTING, _SLAPPING, pose(_SLAPPING, spine_flexion=15, neck_flexion=25, hip_flexion=40, knee=75)),
    (_FOLDING, pose(_FOLDING, hip_flexion=45, knee=60, spine_lean=-28), LYING),
)
"""Forward, backward and to his left: the poses on the way down, as he meets the ground, and after."""
# fmt: on

SETTLE = Routine(np.array([0.4, 0.5]), np.tile(joints.angles(_curled(False)), (2, 1)))
"""From any pose on his left side into one from which he can get up."""


@cache
def routine(script: Script, *, holding: bool) -> Routine:
    return routine_of(script(holding=holding))


def routine_name(script: Script, *, holding: bool) -> str:
    return f"{script.__name__}_holding" if holding else script.__name__


ROUTINES = {
    routine_name(script, holding=holding): (script, holding)
    for script in (get_up, get_up_from_front, roll_from_back)
    for holding in (True, False)
}
"""Each has a policy of its name."""
