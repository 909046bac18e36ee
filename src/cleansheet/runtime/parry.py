"""Where he turns a ball that he cannot hold. Both engines ask."""

import math

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

IN_REACH = 0.012  # m by which a hand may fall short, and still count as there
_UNDER_THE_BAR = 0.3  # m below the bar from which a ball is tipped over it
_TIPPING_DISTANCE = 1.2  # m from the line, beyond which it would come down again
_PARRY = 0.44  # the tangent of the angle by which the palm is turned from the ball
_REBOUND = 2.0  # m that it would come back the way it came, by which he judges the nearer way out
_TOP_HAND = 0.75  # share of the bar's height above which a ball is the top hand's
_ON_TOP = 0.15  # m of reach that he gives up for that, per metre that one shoulder is above the other
_IN_FRONT = 0.3  # m either side of his chest within which a ball is in front of him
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
    away, tilt = (math.copysign(1.0, x + _REBOUND * against[0]), 0.25, 0.0), _PARRY
    if y > bar - _UNDER_THE_BAR and z < _TIPPING_DISTANCE:
        away, tilt = vec.Y, _TIP
    shoulders = body.position(pose, h.ARM[0]), body.position(pose, h.ARM[1])
    # At full stretch he uses the top hand for a high ball, and the bottom one for any other.
    liked = _ON_TOP * (shoulders[0][1] - shoulders[1][1]) * (1.0 if y > _TOP_HAND * bar else -1.0)
    left = short[0] + 0.1 * vec.distance(centre, shoulders[0]) - liked
    right = short[1] + 0.1 * vec.distance(centre, shoulders[1])
    lone = int(right < left)
    if max(short) < IN_REACH and abs(body.seen_from(pose, h.CHEST, centre)[0]) < _IN_FRONT:
        # A palm turns more easily across him than outward.
        inward = vec.dot(quat.rotate(body.rotation(pose, h.CHEST), vec.X), away)
        lone = int(inward > 0.0) if abs(inward) > 0.7 else lone
    return lone, vec.unit(vec.step(against, vec.unit(vec.reject(away, against)), tilt))
