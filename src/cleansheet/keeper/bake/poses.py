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
FRONT_ARMS =     _arms(    5,      80,        10,      -25,    62,        45,    40)
HIGH_ARMS =      _arms(   12,     120,        12,      -28,    55,        45,    40)
SCOOPING_ARMS =  _arms(    0,      70,        -6,        5,    28,       -60,    10)
CRADLING_ARMS =  _arms(    0,      52,        -2,        0,    56,       -55,    10)
LANDING_ARMS =   _arms(   10,     128,         5,      -20,    45,        15,    10)
LYING_ARMS =     _arms(    2,      88,         0,      -12,    72,         5,     5)
HOLDING_ARMS =   _arms(    0,      30,         8,      -22,    98,         0,    10)

# On the way to a ball on his left the near arm leads, and the far one comes across below the chin.
SWINGING_ARMS = _each(
                 _arms(    0,      36,        26,       12,    72,        25,    20),
                 _arms(    0,      36,         8,      -18,    88,        25,    15))
LEADING_HIGH = _each(
                 _arms(   10,      94,        42,        0,    58,        35,    20),
                 _arms(    6,      82,        -2,      -35,    72,        30,    15))
LEADING_LOW = _each(
                 _arms(    2,      62,        40,       10,    38,        10,    20),
                 _arms(    2,      58,       -12,      -35,    58,        30,    15))
THRUSTING_HIGH = _each(
                 _arms(   18,     142,        26,      -25,    32,        35,    15),
                 _arms(   18,     140,        16,      -35,    48,        35,    15))
THRUSTING_LOW = _each(
                 _arms(   10,     118,        26,      -15,    30,        30,    20),
                 _arms(   10,     108,         2,      -30,    44,        40,    20))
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
