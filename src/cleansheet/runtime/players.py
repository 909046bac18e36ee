"""The other players, and how soon each could get to a ball."""

import math
from collections.abc import Sequence
from typing import Annotated

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector
from cleansheet.geometry.vec import Vec
from cleansheet.synthesis.step_path import time_to_go

MOST_PLAYERS = 32
NO_ONE = -1
PLAYING_DISTANCE = 0.6  # m from his hips at which a player can play the ball

_SPRINT = 7.5  # m/s, assumed


class Other(Record):
    """Another player. A ball that one has is no shot, and one that he will get to first is left to him."""

    position: Vector
    velocity: Vector
    opponent: bool
    has_ball: bool


class Players(Record):
    """In the goal's space."""

    count: int
    others: Annotated[Sequence[Other], MOST_PLAYERS]
    attacker: int
    """The opponent who has the ball, or else is nearest to it; or `NO_ONE`."""


@kernel
def run_time(start: Vec, velocity: Vec, point: Vec, reach: float, sprint: float) -> float:
    """Seconds in which a runner gets within `reach` of `point`, along the ground."""
    x, _, z = vec.sub(point, start)
    distance = trig.hypot(x, z)
    if distance <= reach:
        return 0.0
    return time_to_go(distance - reach, (velocity[0] * x + velocity[2] * z) / distance, sprint)


@kernel
def soonest(players: Players, point: Vec, reach: float, only_opponents: bool) -> float:
    """Seconds in which the first of them could be within `reach` of `point`."""
    time = math.inf
    for other in players.others[: players.count]:
        if other.opponent or not only_opponents:
            time = min(time, run_time(vec.of(other.position), vec.of(other.velocity), point, reach, _SPRINT))
    return time
