"""The key poses of the simulated keeper's roll and throw. He faces +Z, and uses his right hand.

The angles of each swing were found by a search for range and for balance, so they are a fit.
"""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.bake.script import pose
from cleansheet.physics import joints
from cleansheet.runtime.techniques import ROLL, THROW

_HINGES = (
    *poses.SPINE,
    *(f"right_{name}" for name in poses.HOLDING_ARMS),
    *("left_shoulder_flexion", "left_shoulder_abduction", "left_elbow", "neck_flexion"),
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Swing:
    """Lengths and times are for the standard body, and angles are radians."""

    stride: complex
    """From the right foot to the left: forward, and to his left."""
    side_on: float
    """How far to the right his feet point."""
    height: float
    """Of his centre of mass."""
    pitches: tuple[float, float]
    """Of his hips, wound up and in the swing."""
    settling: float
    """Seconds from his stride to his swing."""
    times: Floats
    """Of the keys after the first, at his quickest."""
    keys: Floats
    """(keys, hinges). The first is wound up."""
    angle: float
    """Above the level, at which the ball is moving when he lets it go."""
    turning: float
    """+1 if its path is then bending up, and -1 if down."""
    efforts: tuple[float, ...]
    """The shares of his quickest swing that he practises."""


def _keys(*rows: tuple[float, ...]) -> Floats:
    return np.array(
        [joints.angles(pose(poses.STANDING, dict(zip(_HINGES, row, strict=True)))) for row in rows]
    )


# fmt: off
SWINGS = {
    ROLL: Swing(
        stride=0.35 + 0.455j, side_on=0.35, height=0.707, pitches=(0.97, 0.93), settling=0.67,
        times=np.array([0.135, 0.229, 0.474]), angle=-0.05, turning=1.0, efforts=(0.35, 0.5, 0.75, 1.0),
        keys=_keys(
            # spine           right shoulder          elbow and hand    left arm         neck
            ( 44, -12, -25,      0,  -34,   22,   32,    14, -46, -20,    85,  45,  65,   -40),
            ( 42, -19,  12,     -4,   52,   18,   30,     1, -51,   3,    50,  55,  45,   -45),
            ( 26,   3,  29,     24,  138,    9,   36,    12, -46,  17,    10,  50,  25,   -48),
            ( 20,   0,  10,      5,  125,   12,   30,    25, -40,   0,    15,  35,  40,   -40))),
    THROW: Swing(
        stride=0.46 + 0.43j, side_on=0.51, height=0.947, pitches=(-0.09, 0.57), settling=0.2,
        times=np.array([0.099, 0.167, 0.353]), angle=0.61, turning=-1.0, efforts=(0.2, 0.3, 0.45, 0.7, 1.0),
        keys=_keys(
            # spine           right shoulder          elbow and hand    left arm         neck
            (-15, -29, -17,     -7,  164,   79,  -50,    79,  35,  42,    95,  30,  20,    -5),
            (-19,  13,  16,      6,  174,   56,   26,   125,  41,  46,    45,  25,  70,   -15),
            ( 31,  26,  32,     28,   97,    6,  -40,     7,  46, -28,     0,  20,  90,   -35),
            ( 25,   5,  25,      5,   55,    5,  -25,    25,  35,   0,     5,  20,  80,   -35))),
}
# fmt: on
