"""The key poses of getting off the ground, in degrees. All are for his left side, and are mirrored."""

from dataclasses import KW_ONLY, dataclass

from cleansheet.keeper.bake.poses import LYING
from cleansheet.keeper.bake.script import Degrees, between, pose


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


def _arms(flexion: float, elbow: float, *, holding: bool, **others: float) -> Degrees:
    hands = dict(shoulder_abduction=6, shoulder_rotation=-16, pronation=0, wrist_extension=10)
    if not holding:
        hands = dict(shoulder_abduction=12, shoulder_rotation=-8, pronation=50, wrist_extension=25)
    return pose(hands, shoulder_flexion=flexion, elbow=elbow, **others)


def _curled(holding: bool) -> Degrees:
    arms = _arms(68, 88, holding=holding, shoulder_abduction=0, pronation=0, wrist_extension=10)
    return pose(arms, spine_flexion=16, neck_lean=-14, hip_flexion=72, knee=96, ankle_flexion=-25)


def get_up(*, holding: bool) -> tuple[FloorKey, ...]:
    """From his left side onto his knees, and then onto the left foot, so that the field is to his right."""
    free = not holding
    tucked = pose(
        _curled(holding),
        spine_lean=-10,
        spine_twist=10,
        hip_flexion=100,
        knee=118,
        left_shoulder_flexion=55,
        left_shoulder_abduction=15,
    )
    propped = pose(
        tucked,
        _arms(72, 75, holding=holding),
        spine_lean=-20,
        spine_twist=22,
        neck_flexion=-15,
        hip_flexion=112,
        knee=125,
        left_hip_abduction=18,
        right_hip_abduction=14,
        left_shoulder_flexion=62,
        left_shoulder_abduction=28,
        right_shoulder_abduction=-6,
    )
    all_fours = pose(
        _arms(82, 48, holding=holding),
        spine_flexion=20,
        neck_flexion=-32,
        hip_flexion=104,
        hip_abduction=9,
        knee=126,
        ankle_flexion=-40,
    )
    carried = _arms(36, 88, holding=holding, pronation=25 * free, wrist_extension=12)
    kneeling = pose(
        carried,
        spine_flexion=14,
        neck_flexion=-26,
        hip_flexion=44,
        hip_abduction=7,
        knee=122,
        ankle_flexion=12,
    )
    swinging = pose(
        kneeling,
        spine_lean=-6,
        left_hip_flexion=88,
        left_hip_abduction=30,
        left_knee=130,
        left_ankle_flexion=25,
        right_hip_flexion=24,
        right_hip_abduction=8,
        right_knee=108,
        right_ankle_flexion=20,
    )
    half_kneeling = pose(
        swinging,
        spine_lean=0,
        left_hip_flexion=112,
        left_hip_abduction=14,
        left_knee=108,
        left_ankle_flexion=20,
        right_hip_flexion=20,
        right_hip_abduction=2,
        right_knee=100,
        right_ankle_flexion=28,
    )
    return (
        FloorKey(0.30, tucked, pitch=86, roll=78, weight=0.2),
        FloorKey(0.60, propped, pitch=72, roll=52, weight=0.3),
        FloorKey(0.87, between(propped, all_fours, 0.6), pitch=72, roll=24, weight=0.8),
        FloorKey(1.14, all_fours, pitch=66, weight=2.0),
        FloorKey(1.50, kneeling, pitch=26, weight=1.2),
        FloorKey(1.71, swinging, pitch=18, roll=-5, weight=0.6),
        FloorKey(1.92, half_kneeling, pitch=22),
        FloorKey(2.07, half_kneeling, pitch=24, weight=2.0),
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
        FloorKey(0.42, knees_up, pitch=90, roll=175, weight=0.2),
        FloorKey(0.81, over, pitch=90, roll=125, weight=0.3),
        FloorKey(1.20, LYING, pitch=90, roll=88),
        FloorKey(1.41, LYING, pitch=90, roll=88, weight=2.0),
    )


def roll_from_front(*, holding: bool) -> tuple[FloorKey, ...]:
    """He draws the right knee up beside him, and pushes off it and the right arm."""
    flat = pose(
        _arms(135, 80, holding=holding, pronation=0),
        neck_flexion=-25,
        hip_flexion=4,
        knee=25,
        ankle_flexion=-35,
        right_hip_flexion=25,
        right_hip_abduction=30,
        right_hip_rotation=20,
        right_knee=60,
    )
    pushing = pose(
        flat,
        shoulder_flexion=105,
        left_shoulder_abduction=-15,
        right_shoulder_abduction=15,
        spine_twist=-10,
        left_hip_flexion=20,
        left_knee=50,
        right_hip_flexion=80,
        right_hip_abduction=5,
        right_hip_rotation=0,
        right_knee=85,
    )
    return (
        FloorKey(0.42, flat, pitch=90, roll=20, weight=0.2),
        FloorKey(0.81, pushing, pitch=90, roll=65, weight=0.4),
        FloorKey(1.20, LYING, pitch=90, roll=88),
        FloorKey(1.41, LYING, pitch=90, roll=88, weight=2.0),
    )


# fmt: off
GUARDS = (
    pose(spine_flexion=0, neck_flexion=-40, hip_flexion=45, hip_abduction=12, knee=85, ankle_flexion=5,
         shoulder_flexion=105, shoulder_abduction=15, shoulder_rotation=-20, elbow=65, pronation=60,
         wrist_extension=40),
    pose(spine_flexion=42, neck_flexion=40, hip_flexion=95, hip_abduction=14, knee=105, ankle_flexion=15,
         shoulder_flexion=35, shoulder_abduction=30, elbow=50, pronation=40),
    pose(LYING, spine_lean=-18, neck_lean=-32, neck_flexion=10, hip_flexion=65, left_knee=105, right_knee=75,
         left_hip_abduction=-5, shoulder_flexion=75, left_shoulder_abduction=15),
)
"""How he meets the ground when he falls forward, backward and to his left."""
# fmt: on
SPRAWL = pose(LYING, spine_flexion=15, spine_lean=0, neck_flexion=25, neck_lean=0, hip_flexion=45, knee=75)
"""On his back."""

SCRIPTS = {"get_up": get_up, "roll_from_back": roll_from_back, "roll_from_front": roll_from_front}
