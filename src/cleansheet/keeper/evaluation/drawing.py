"""Drawing shots like those of real matches.

The data gives each shot's distance, its zone, and whether it was a header. Everything else is assumed
here. The assumptions were fixed before the keeper was calibrated against them: to change a save rate,
change the keeper.
"""

import contextlib
import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cleansheet.errors import InputError
from cleansheet.football import kicks
from cleansheet.football.attempt import Attempt, unopposed
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.evaluation import real
from cleansheet.runtime.positioning import is_penalty

# A zone is a third of the goal's width by a third of its height, evenly filled. Left is the kicker's.
PENALTY_SPEED = (26.0, 3.0)  # m/s, mean and deviation: club players (Science and Football V).

NEAREST, FURTHEST = 2.0, 35.0  # m. The nearest band is filled by area, the others evenly by distance.
ANGLE, WIDEST = 25.0, 60.0  # degrees from straight on: the deviation, and the limit.
FOOT_SPEED = ((3.0, 11.0, 20.0, 30.0), (16.0, 21.0, 24.0, 26.0))  # m, and mean m/s: near ones are stabs.
FOOT_SCATTER = 4.0  # m/s of deviation
HEADER_SPEED = (12.0, 2.5)  # m/s, mean and deviation
TAILS = 2.5  # deviations beyond which no speed is drawn

# Each of these is drawn evenly between its two ends.
HEADER_HEIGHT = (1.7, 2.4)  # m
CURL = (30.0, 63.0)  # rad/s either way: a hard curler spins ten times a second.
TOPSPIN = (20.0, 45.0)  # rad/s
KNUCKLE_SPEED = (24.0, 30.0)  # m/s, the speeds at which it is seen
LANDING = (0.55, 0.9)  # share of the way at which a bouncing shot lands
LOB_APEX = (3.5, 6.0)  # m
DEFLECTED_AT = (0.15, 0.5)  # share of the way
DEFLECTED_FROM = (0.15, 0.4)  # share of the goal's width between where it was going and where it goes
DEFLECTED_KEEPS = (0.6, 0.9)  # share of its speed


class Kind(NamedTuple):
    weight: float
    """Against the other kinds that the distance and the height allow."""
    nearest: float = 0.0
    heights: tuple[str, ...] = real.HEIGHTS


FOOT_KINDS = {
    "driven": Kind(50),
    "curling": Kind(15, nearest=11.0),
    "dipping": Kind(7, nearest=16.0),
    "knuckling": Kind(4, nearest=20.0),
    "bouncing": Kind(25, nearest=6.0, heights=("low",)),
    "rolling": Kind(20, heights=("low",)),
    "lobbed": Kind(4, nearest=9.0, heights=("mid", "high")),
    "deflected": Kind(6, nearest=11.0),
}
HEAD_KINDS = {"header": Kind(50), "bouncing header": Kind(50, heights=("low",))}

_TRIES = 200


def height_band(y: float, goal: Goal) -> int:
    """An index into `real.HEIGHTS`."""
    return min(int(3.0 * y / goal.height), 2)


def penalty(rng: Generator, goal: Goal) -> Attempt:
    x, y = _target(rng, _zone(rng, real.PENALTY_ZONES), goal)
    return Attempt(Shot.at(x, y, speed=_normal(rng, *PENALTY_SPEED), origin=goal.penalty_ball), "penalty")


def open_play(rng: Generator, goal: Goal) -> Attempt:
    counts = [shots for shots, _ in real.BY_DISTANCE["open-play"]]
    band = _pick(rng, counts)
    near, far = (*real.DISTANCES, FURTHEST)[band : band + 2]
    distance = rng.uniform(near, far) if band else math.sqrt(rng.uniform(NEAREST**2, far**2))
    tables = list(real.FOOT_ZONES)
    zone = _zone(rng, real.FOOT_ZONES[tables[bisect_right(tables, distance) - 1]])
    kinds = HEAD_KINDS if rng.random() < real.HEADERS[band] / counts[band] else FOOT_KINDS
    weights = [
        k.weight * (distance >= k.nearest and real.HEIGHTS[zone[0]] in k.heights) for k in kinds.values()
    ]
    # A kick that falls short or misses its zone is drawn again, but what the data decided stands.
    for tries in range(_TRIES):
        if tries % (_TRIES // 5) == 0:
            kind = list(kinds)[_pick(rng, weights)] if tries < _TRIES // 2 else "driven"
        with contextlib.suppress(InputError):
            attempt = _strike(rng, kind, distance, _target(rng, zone, goal), goal)
            arrival = unopposed(attempt, goal)
            fits = arrival.on_target and height_band(arrival.y, goal) == zone[0]
            if fits and not is_penalty(attempt.shot.position, goal.penalty_spot):
                return attempt
    raise InputError(f"Open play does not fit a goal of {goal.width:g} by {goal.height:g} m. Enlarge it.")


def _strike(rng: Generator, kind: str, distance: float, target: tuple[float, float], goal: Goal) -> Attempt:
    angle, (x, y) = math.radians(_normal(rng, 0.0, ANGLE, tails=WIDEST / ANGLE)), target
    headed = kind in HEAD_KINDS
    height = rng.uniform(*HEADER_HEIGHT) if headed else RADIUS
    origin: Vec = distance * math.sin(angle), height, distance * math.cos(angle)
    usual = HEADER_SPEED if headed else (float(np.interp(distance, *FOOT_SPEED)), FOOT_SCATTER)
    speed, side = _normal(rng, *usual), 1.0 if rng.random() < 0.5 else -1.0
    deflection = None
    match kind:
        case "curling":
            shot = Shot.at(x, y, speed=speed, origin=origin, spin=(0.0, side * rng.uniform(*CURL), 0.0))
        case "dipping":
            axis = np.array([-origin[2], 0.0, origin[0] - x]) / math.hypot(origin[2], origin[0] - x)
            shot = Shot.at(x, y, speed=speed, origin=origin, spin=rng.uniform(*TOPSPIN) * axis)
        case "knuckling":
            seed = int(rng.integers(1 << 31))
            shot = Shot.at(x, y, speed=rng.uniform(*KNUCKLE_SPEED), origin=origin, knuckle=seed)
        case "bouncing" | "bouncing header":
            shot = kicks.bounced(x, share=rng.uniform(*LANDING), speed=speed, origin=origin)
        case "rolling":
            shot = kicks.rolled(x, speed=speed, origin=origin)
        case "lobbed":
            shot = kicks.lobbed(x, y, apex=rng.uniform(*LOB_APEX), origin=origin)
        case "deflected":
            shot = Shot.at(
                x + side * goal.width * rng.uniform(*DEFLECTED_FROM), y, speed=speed, origin=origin
            )
            time = rng.uniform(*DEFLECTED_AT) * distance / speed
            deflection = kicks.deflected(shot, x, y, time=time, kept=rng.uniform(*DEFLECTED_KEEPS))
        case _:
            shot = Shot.at(x, y, speed=speed, origin=origin)
    return Attempt(shot, kind, deflection)


def _zone(rng: Generator, counts: Sequence[Sequence[int]]) -> tuple[int, int]:
    return divmod(_pick(rng, [count for row in counts for count in row]), 3)


def _target(rng: Generator, zone: tuple[int, int], goal: Goal) -> tuple[float, float]:
    """A point of the zone at which the whole ball is inside the frame."""
    row, column = zone
    side = 0.5 * goal.width - RADIUS
    xs = (-side, -goal.width / 6.0, goal.width / 6.0, side)
    ys = (RADIUS, goal.height / 3.0, goal.height / 1.5, goal.height - RADIUS)
    return rng.uniform(xs[column], xs[column + 1]), rng.uniform(ys[row], ys[row + 1])


def _pick(rng: Generator, weights: Sequence[float]) -> int:
    sums = np.cumsum(weights)
    return int(sums.searchsorted(rng.random() * sums[-1], side="right"))


def _normal(rng: Generator, mean: float, deviation: float, *, tails: float = TAILS) -> float:
    while abs(score := rng.normal()) > tails:
        pass
    return mean + deviation * score
