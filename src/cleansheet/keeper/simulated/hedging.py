"""The flight that he chooses a move for, while his reading of the ball is still rough.

Early readings scatter by a third of a metre. A dive that proves too long can be eased, and one that proves
too short cannot be made up for. So he goes for a ball that is a little wider than he reads it.
"""

import math

from cleansheet.football.ball import POSITION
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats

# All are a fit to open play.
_SURE, _ROUGH = 0.3, 0.8  # s before the ball: he trusts a reading from the one, and least before the other
_WIDER = 0.35  # m
_DIVING = 1.3, 2.0  # m to the side between which that comes in


def doubt(left: float) -> float:
    """How rough a reading is with so many seconds `left`, from 0 to 1."""
    return vec.clamp((left - _SURE) / (_ROUGH - _SURE), 0.0, 1.0)


def hedged(path: Floats, across: float, left: float) -> Floats:
    """For a ball on `path` that is to pass him so far `across`, in `left` seconds."""
    share = doubt(left) * vec.clamp((abs(across) - _DIVING[0]) / (_DIVING[1] - _DIVING[0]), 0.0, 1.0)
    wider = path.copy()
    wider[:, POSITION, 0] += math.copysign(_WIDER * share, across)
    return wider
