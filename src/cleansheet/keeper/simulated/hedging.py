"""How he chooses a move while his reading of the ball is still rough.

His legs cannot take back a push. So he believes in no curl until it is distinct, and goes a little later
than he might. A dive that proves too long can be eased, and one that proves too short cannot be made up for,
so he goes for a ball that is a little wider than he reads it, and nearer to a middling height.
"""

import math

import numpy as np

from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.geometry.records import scratch
from cleansheet.keeper.simulated.moves import FAMILIES
from cleansheet.runtime import flights, positioning
from cleansheet.runtime.flights import Flight
from cleansheet.runtime.perception import SEEN
from cleansheet.runtime.settings import knows_the_shot
from cleansheet.runtime.state import State

# All are a fit to open play.
_SURE, _ROUGH = 0.37, 0.8  # s before the ball: he trusts a reading from the one, and least before the other
_WIDER = 0.21  # m
_DIVING = 1.45, 2.15  # m to the side between which that comes in
_MIDDLE, _MIDDLING = 1.25, 0.14  # m high, and the share of the way to that which he takes a ball to be
_LATER = 0.035  # s
_FROM_A_CATCH = 30.0  # the cost of going over from one to any other kind of move
_GOOD_LOOK = 0.37  # s for which he has watched a ball before he sets off on a step and dive
_DISTINCT = 1.85  # standard deviations at which he half believes in a bend


@uncounted_kernel
def straighten(state: State) -> None:
    """Trace the flight that he means to go for again, without any bend that may be only his own blur.

    Most shots have none, and the filter's guess at one moves an early reading more than all else.
    """
    belief, intent, estimate = state.belief, state.mind.intent, state.belief.estimate
    if belief.kind != SEEN or belief.told or intent.ordered or knows_the_shot(state.settings):
        return
    spread, (x, y, z) = estimate.covariance[2], vec.of(estimate.bend)
    variance = max(spread[2], 1e-9)
    blur = (_DISTINCT**2 * variance) ** 2
    doubted = x * blur / (x**4 + blur), y * blur / (y**4 + blur), z * blur / (z**4 + blur)
    position = vec.step(vec.of(estimate.position), doubted, -spread[0] / variance)
    velocity = vec.step(vec.of(estimate.velocity), doubted, -spread[1] / variance)
    flight = scratch(Flight)
    ball = position, velocity, vec.of(estimate.spin)
    flights.trace(flight, estimate.time, ball, vec.sub((x, y, z), doubted))
    _, inside = positioning.miss(flight, state.settings.width, state.settings.height)
    flights.shifted(intent.flight, flight, inside)


def handicaps(begun: int | None, watched: float) -> Floats:
    """What is added to the cost of each of `FAMILIES`, when he has `begun` one and `watched` for so long.

    A dive never becomes a jump or a catch, nor a jump a catch.
    """
    costs, jump = np.zeros(len(FAMILIES)), FAMILIES.index("jump")
    if begun is not None:
        costs[jump:] = _FROM_A_CATCH * (begun < jump)
        costs[: min(begun, jump + 1)] = math.inf
    if watched < _GOOD_LOOK:
        costs[FAMILIES.index("step_dive")] = math.inf
    return costs


def doubt(left: float) -> float:
    """How rough a reading is with so many seconds `left`, from 0 to 1."""
    return vec.clamp((left - _SURE) / (_ROUGH - _SURE), 0.0, 1.0)


def hedged(path: Floats, across: float, height: float, left: float) -> Floats:
    """For a ball on `path` that is to pass him so far `across` and at that `height`, in `left` seconds."""
    share = doubt(left) * vec.clamp((abs(across) - _DIVING[0]) / (_DIVING[1] - _DIVING[0]), 0.0, 1.0)
    taken = path.copy()
    taken[:, POSITION, 0] += math.copysign(_WIDER * share, across)
    taken[:, POSITION, 1] += doubt(left) * _MIDDLING * (_MIDDLE - height)
    taken[:, POSITION] -= _LATER * doubt(left) * path[:, VELOCITY]
    return taken
