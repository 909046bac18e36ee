"""From a player's gesture to a shot."""

import math

from cleansheet.errors import require_number
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import PENALTY_SPOT, Shot
from cleansheet.geometry.vec import Vec, clamp

_USUAL = 24.0  # m/s over the whole flight, which is the 26 off the foot of a club player's penalty
_HARDEST = 30.0  # m/s likewise at full power: the 32 off the foot of a World Cup penalty
_DRILL = 1.0  # s of flight from the penalty spot in the slow drill: a side-footed ball
_FURTHER = 0.55  # The drill's flight time grows with this power of the distance.
_CURL = 55.0  # rad/s: a hard curler's nine turns a second
_WILDEST = 2.0  # m outside the frame
_SNAP = 1.0  # m from the penalty spot within which a ball is put on it
_ACROSS, _NEAREST, _FURTHEST = 22.0, 5.5, 32.0  # m: where a free kick can be taken
_TIGHTEST = 0.5  # z over x: from a tighter angle a curler would cross the line before the goal


def kick(
    spot: Vec, goal: Goal, x: float, y: float, *, power: float = 0.0, curl: float = 0.0, drill: bool = False
) -> Shot:
    """The shot at (x, y). `power` is from 0 to 1, and a `curl` of 1 bows it fully to the kicker's right."""
    half = 0.5 * goal.width + _WILDEST
    x = clamp(require_number("x", x), -half, half)
    y = clamp(require_number("y", y), RADIUS, goal.height + _WILDEST)
    power, curl = require_number("power", power, low=0, high=1), require_number("curl", curl, low=-1, high=1)
    distance = math.dist(spot, (x, y, 0.0))
    gentle = distance / (_DRILL * (distance / PENALTY_SPOT[2]) ** _FURTHER) if drill else _USUAL
    time = distance / (gentle + power * (_HARDEST - gentle))
    return Shot.at(x, y, time=time, origin=spot, spin=(0.0, curl * _CURL, 0.0))


def spot_near(x: float, z: float, penalty: Vec = PENALTY_SPOT) -> Vec:
    """Where a ball that is moved to (x, z) is put down."""
    x, z = require_number("x", x), require_number("z", z)
    if math.hypot(x - penalty[0], z - penalty[2]) < _SNAP:
        return penalty
    x = clamp(x, -_ACROSS, _ACROSS)
    return x, RADIUS, clamp(z, max(_NEAREST, _TIGHTEST * abs(x)), _FURTHEST)
