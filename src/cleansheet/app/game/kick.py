"""From a player's gesture to a shot."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import require_number
from cleansheet.football.aim import kick_for_time
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import PENALTY_SPOT, Shot
from cleansheet.geometry.vec import Vec, clamp

_DRILL = 1.0  # s of flight from the penalty spot in the slow drill: a side-footed ball
_FURTHER = 0.55  # The drill's flight time grows with this power of the distance.
_WILDEST = 2.0  # m outside the frame


@dataclass(frozen=True)
class Aim:
    """At (x, y) of the goal. `power` is from 0 to 1, and a `curl` of 1 bows it fully to the right."""

    x: float
    y: float
    power: float = 0.0
    curl: float = 0.0

    @classmethod
    def checked(cls, goal: Goal, x: float, y: float, power: float, curl: float) -> "Aim":
        half = 0.5 * goal.width + _WILDEST
        return cls(
            clamp(require_number("x", x), -half, half),
            clamp(require_number("y", y), RADIUS, goal.height + _WILDEST),
            require_number("power", power, low=0, high=1),
            require_number("curl", curl, low=-1, high=1),
        )


@dataclass(frozen=True)
class Technique:
    """A way to strike the ball. Its speeds are in m/s over the whole flight, and its spins in rad/s."""

    usual: float
    hardest: float
    sidespin: float = 0.0
    """At full curl."""
    topspin: float = 0.0
    scatter: float = 0.0
    """Assumed: the standard deviation of its direction, in radians. Full power doubles it."""


DRIVEN = Technique(24.0, 30.0, 55.0)
"""Off the foot, the 26 m/s of a club player's penalty and the 32 of a World Cup one. A hard curler turns
nine times a second."""
DIPPING = Technique(22.5, 27.0, 55.0, 20.0)
"""Up and over a wall."""
PLACED = Technique(17.0, 22.0)
"""A side-footed penalty, which a person at the controls has a chance against."""
RUNNING = Technique(19.0, 26.0, 35.0, scatter=0.025)
"""At a moving ball."""
HEADED = Technique(10.5, 15.0, scatter=0.045)


def kick(spot: Vec, aim: Aim, technique: Technique = DRIVEN, *, drill: bool = False) -> Shot:
    target = (aim.x, aim.y, 0.0)
    distance, gentle = math.dist(spot, target), technique.usual
    if drill:
        gentle = min(distance / (_DRILL * (distance / PENALTY_SPOT[2]) ** _FURTHER), gentle)
    time = distance / (gentle + aim.power * (technique.hardest - gentle))
    dip = technique.topspin / distance
    spin = (-dip * spot[2], aim.curl * technique.sidespin, dip * (spot[0] - aim.x))
    return sent(spot, target, time, spin)


def scattered(spot: Vec, aim: Aim, technique: Technique, rng: np.random.Generator) -> Aim:
    spread = technique.scatter * (1.0 + aim.power) * math.dist(spot, (aim.x, aim.y, 0.0))
    x, y = rng.normal((aim.x, aim.y), spread).tolist()
    return replace(aim, x=x, y=max(y, RADIUS))


def sent(spot: Vec, target: Vec, time: float, spin: Vec) -> Shot:
    """The kick that takes a ball from `spot` to any `target` in `time`."""
    return Shot(spot, kick_for_time(spot, target, spin, time), spin)
