"""From what a player or a route asks for to the places that he should pass through in the next second."""

import math

import numpy as np

from cleansheet.geometry import springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.synthesis import facing, tracks
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.features import HORIZONS
from cleansheet.synthesis.route import Route

_HALF_LIFE = 0.35  # s in which half of a change of speed or heading is made
_REJOIN = 0.3  # s in which half of the way back to a route is made
_SUBSTEPS = 4  # between one horizon and the next


@kernel
def steer(spring: Floats, heading: float, velocity: Vec, dt: float) -> Floats:
    """The steps (3, 3) from his place to where he should be at the `HORIZONS`, for a wanted `velocity`.

    `spring` (2, 3) holds a speed and a heading, and their rates. It is moved on by `dt`. Springing
    these two, and not the velocity, makes him turn round on a curve and not by backing up.
    """
    speed = vec.length(velocity)
    turn = facing.wrapped(math.atan2(velocity[0], velocity[2]) - heading) if speed > 0.0 else 0.0
    goal = speed * (0.75 + 0.25 * math.cos(turn)), turn, 0.0  # He slows into a sharp turn.
    spring[0, 1] = 0.0  # The heading starts from the one that he really has.
    springs.follow(spring, goal, _HALF_LIFE, dt)
    coming, steps, place, time = spring.copy(), np.empty((len(HORIZONS), 3)), vec.ZERO, 0.0
    for row in range(len(HORIZONS)):
        step, time = (HORIZONS[row] - time) / _SUBSTEPS, HORIZONS[row]
        for _ in range(_SUBSTEPS):
            pace, bearing, _ = springs.follow(coming, goal, _HALF_LIFE, step)
            x, _, z = vec.step(place, facing.turned(vec.Z, 0.5 * (bearing + place[1])), pace * step)
            place = x, bearing, z
        vec.put(steps, row, place)
    return steps


def along(route: Route, progress: float, here: Place, speed: float) -> Floats:
    """The same steps for someone `progress` metres along `route`, who is drawn back to it as he goes."""
    place = np.array(here)
    places = route.at(progress + speed * np.concatenate(([0.0], HORIZONS)))
    aside = tracks.between(places[0], place)[0] * 0.5 ** (HORIZONS / _REJOIN)
    back = np.arctan(-aside * math.log(2.0) / (_REJOIN * speed))
    return tracks.between(place, tracks.compose(places[1:], np.column_stack((aside, back, 0.0 * back))))
