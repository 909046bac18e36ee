"""Where he turns a ball that he cannot hold. Both engines ask."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_UNDER_THE_BAR = 0.3  # m below the bar from which a ball is tipped over it
_TIPPING_DISTANCE = 1.2  # m from the line, beyond which it would come down again
_PARRY = 0.35  # the tangent of the angle by which the palm is turned from the ball
_TIP = 0.75  # the same, to tip it


@kernel
def parry(
    pose: Floats, centre: Vec, incoming: Vec, short: tuple[float, float], bar: float
) -> tuple[int, Vec]:
    """The hand to parry with, and the way to turn its palm: over the bar, or else away from the goal.

    `short` is by how much each hand of `pose` falls short of a ball at `centre`.
    """
    against = vec.scale(vec.unit(incoming), -1.0)
    x, y, z = centre
    away, tilt = (math.copysign(1.0, x), 0.25, 0.0), _PARRY
    if y > bar - _UNDER_THE_BAR and z < _TIPPING_DISTANCE:
        away, tilt = vec.Y, _TIP
    left = short[0] + 0.1 * vec.distance(centre, body.position(pose, h.ARM[0]))
    right = short[1] + 0.1 * vec.distance(centre, body.position(pose, h.ARM[1]))
    return int(right < left), vec.unit(vec.step(against, vec.unit(vec.reject(away, against)), tilt))
