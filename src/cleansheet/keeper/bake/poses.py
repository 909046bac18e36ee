"""Poses that several families of save share, in degrees, and groups of hinges."""

from cleansheet.keeper.bake.script import Degrees, Footing, pose

LEFT_LEG, RIGHT_LEG = (
    tuple(
        f"{side}_{hinge}"
        for hinge in ("hip_flexion", "hip_abduction", "hip_rotation", "knee", "ankle_flexion")
    )
    for side in ("left", "right")
)
LEGS = (*LEFT_LEG, *RIGHT_LEG)
THIGHS = ("hip_flexion", "hip_abduction", "knee")
SPINE = ("spine_flexion", "spine_lean", "spine_twist")
SHOULDERS = ("shoulder_flexion", "shoulder_abduction")
ARMS = (*SHOULDERS, "elbow")


def _arms(*degrees: float) -> dict[str, float]:
    names = "shrug shoulder_flexion shoulder_abduction shoulder_rotation elbow pronation wrist_extension"
    return dict(zip(names.split(), degrees, strict=True))


def _each(left: Degrees, right: Degrees) -> dict[str, float]:
    sides = (("left", left), ("right", right))
    return {f"{side}_{name}": value for side, arm in sides for name, value in arm.items()}


# fmt: off
#                      shrug  flexion  abduction  rotation  elbow  pronation  wrist
READY_ARMS =     _arms(    0,      42,        20,        8,    78,        30,    25)
GATHERED_ARMS =  _arms(    3,      50,        12,      -15,    92,        25,    20)
RISING_ARMS =    _arms(   10,      95,        14,      -22,    75,        35,    20)
OVERHEAD_ARMS =  _arms(   20,     152,        17,      -35,    30,        35,    15)
FRONT_ARMS =     _arms(    5,      78,        20,      -36,    58,        58,    48)
HIGH_ARMS =      _arms(   12,     116,        18,      -34,    48,        55,    46)
SCOOPING_ARMS =  _arms(    0,      70,        -6,        5,    28,       -60,    10)
CRADLING_ARMS =  _arms(    0,      52,        -6,        0,    50,       -65,    10)
REACHING_ARMS =  _arms(   20,     150,        12,      -30,    14,        35,    15)
LYING_ARMS =     _arms(    2,      88,         0,      -12,    72,         5,     5)
HOLDING_ARMS =   _arms(    0,      30,         8,      -22,    98,         0,    10)
HUGGING_ARMS =   _arms(    0,      56,         2,      -12,   106,       -10,    10)
BASKET_ARMS =    _arms(    4,      22,         2,      -14,   116,       -45,   -10)

# On the way to a ball on his left the near arm leads. The far one goes up outside his face, and over it.
SWINGING_ARMS = _each(
                 _arms(    0,      36,        26,       12,    66,        25,    20),
                 _arms(    0,      30,        24,      -12,    88,        25,    15))
LEADING_HIGH = _each(
                 _arms(   10,      94,        42,        0,    44,        35,    20),
                 _arms(    8,      84,        36,        4,    72,        30,    15))
LEADING_LOW = _each(
                 _arms(    2,      66,        32,        4,    48,        10,    20),
                 _arms(    6,      78,        32,        0,    68,        30,    15))
THRUSTING_HIGH = _each(
                 _arms(   18,     140,        20,      -25,    30,        35,    15),
                 _arms(   18,     142,        22,      -24,    40,        35,    15))
THRUSTING_LOW = _each(
                 _arms(   12,     120,        20,      -15,    40,        30,    20),
                 _arms(   16,     132,        18,      -26,    46,        40,    20))
# Both take the ball down to the ground, ahead of his shoulder.
LANDING_ARMS = _each(
                 _arms(   10,     126,        32,      -10,    16,        15,    10),
                 _arms(   10,     130,        -6,      -25,    24,        15,    10))
# fmt: on

# Knees as measured by Ibrahim et al. (2019).
SET = pose(
    READY_ARMS, spine_flexion=8, neck_flexion=-34, hip_flexion=66, hip_abduction=17, knee=62, ankle_flexion=28
)
SET_FOOTING = Footing(pitch=31)

STANDING = pose(
    SET, HOLDING_ARMS, spine_flexion=6, neck_flexion=-16, hip_flexion=42, knee=42, ankle_flexion=20
)
GATHERING = pose(STANDING, shoulder_flexion=40, spine_flexion=14, neck_flexion=-20, hip_flexion=62, knee=60)
FOLDED = pose(GATHERING, BASKET_ARMS, spine_flexion=30, neck_flexion=-24, hip_flexion=70)
LYING = pose(
    LYING_ARMS,
    spine_flexion=14,
    spine_lean=-4,
    neck_flexion=4,
    neck_lean=-14,
    left_hip_flexion=32,
    left_hip_abduction=2,
    left_knee=52,
    right_hip_flexion=52,
    right_hip_abduction=-8,
    right_knee=70,
    ankle_flexion=-20,
)
CURLED = pose(
    LYING,
    HUGGING_ARMS,
    spine_flexion=10,
    neck_flexion=10,
    left_hip_flexion=98,
    left_knee=100,
    right_hip_flexion=104,
    right_hip_abduction=0,
    right_knee=104,
)
