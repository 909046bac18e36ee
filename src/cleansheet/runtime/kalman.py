"""A Kalman filter for the ball's position, velocity and bend, from noisy sights of its position.

The bend is any acceleration beyond gravity and drag: the curl of a spinning ball, or the way in which a
game's air differs from ours.
"""

import math
from typing import Annotated

from cleansheet.football.ball import POSITION, RADIUS, SPIN, VELOCITY, rolling_spin
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector, clear
from cleansheet.geometry.vec import Vec
from cleansheet.runtime.flights import curl

_SURPRISE = 5.0  # standard deviations from where it should be at which a ball must have been struck
_KICKED = 25.0  # m/s: how unsure he is of a new flight's velocity
_SWERVE = 2.5  # m/s²: the same, of its bend
_WOBBLE = 20.0  # m²/s⁵: how fast he allows that bend to change
_STEADY = 0.3  # The same, once the ball has hung in the air and shown its curl.
_SHOWING = 0.15  # s, the time constant of that
_LOFTED = 2.0  # m
_ROLLING = 8.0  # m/s under which a ball on the turf has stopped skidding
_HOP, _SKIMMING = 0.005, 0.03  # m above the turf: a ball that rolls, and one that skids
_HOPPING = 0.3  # m/s up or down


class Estimate(Record):
    time: float
    position: Vector
    velocity: Vector
    bend: Vector
    spin: Vector
    """It cannot be seen, and is zero unless the ball is on the turf."""
    hung: float
    """Seconds for which it has been lofted."""
    covariance: Annotated[Floats, 3, 3]
    """Of position, velocity and bend. The three axes share it."""


@kernel
def predict(estimate: Estimate, time: float) -> None:
    """Move the ball on to `time`, which is at most a tick or two later."""
    ball = vec.of(estimate.position), vec.of(estimate.velocity), vec.of(estimate.spin)
    ball, bend = curl(ball, vec.of(estimate.bend), min(time - estimate.time, 0.05))
    vec.store(estimate.position, ball[POSITION])
    vec.store(estimate.velocity, ball[VELOCITY])
    vec.store(estimate.bend, bend)
    vec.store(estimate.spin, ball[SPIN])
    estimate.time = time


@kernel
def update(estimate: Estimate, sight: Vec, noise: float, time: float) -> float:
    """Take in a `sight` whose standard deviation is `noise`. Returns zero, unless the ball must have been
    struck: then the filter starts again, and it returns how far the ball is from where it should be.
    """
    dt, doubt = time - estimate.time, estimate.covariance
    predict(estimate, time)
    for _ in range(2):  # F P Fᵀ, as F (F P)ᵀ.
        for column in range(3):
            doubt[0, column] += dt * doubt[1, column] + 0.5 * dt * dt * doubt[2, column]
            doubt[1, column] += dt * doubt[2, column]
        for row, column in ((0, 1), (0, 2), (1, 2)):
            doubt[row, column], doubt[column, row] = doubt[column, row], doubt[row, column]
    estimate.hung = estimate.hung + dt if estimate.position[1] > _LOFTED else 0.0
    wobble = _STEADY + (_WOBBLE - _STEADY) * math.exp(-estimate.hung / _SHOWING)
    doubt[2, 2] += wobble * dt * min(vec.length(vec.of(estimate.velocity)) / _KICKED, 1.0)

    surprise, spread = vec.sub(sight, vec.of(estimate.position)), doubt[0, 0] + noise * noise
    if vec.dot(surprise, surprise) > _SURPRISE**2 * spread:
        clear(estimate)
        vec.store(estimate.position, sight)
        estimate.time, doubt[0, 0], doubt[1, 1], doubt[2, 2] = time, noise * noise, _KICKED**2, _SWERVE**2
        return vec.length(surprise)
    gains = vec.scale(vec.at(doubt, 0), 1.0 / spread)
    for row, values in enumerate((estimate.position, estimate.velocity, estimate.bend)):
        vec.store(values, vec.step(vec.of(values), surprise, gains[row]))
        for column in range(3):
            doubt[row, column] -= gains[row] * gains[column] * spread
    _guess_spin(estimate, noise)
    return 0.0


@kernel
def _guess_spin(estimate: Estimate, noise: float) -> None:
    """A ball on the turf keeps the spin that skidding has given it, and a slow one is rolling.

    Taken to skid afresh at each sight, it would seem to stop far too soon.
    """
    velocity, above = vec.of(estimate.velocity), estimate.position[1] - RADIUS - 2.0 * noise
    if above > _SKIMMING:
        clear(estimate.spin)
    elif above < _HOP and abs(velocity[1]) < _HOPPING and vec.length(velocity) < _ROLLING:
        estimate.position[1], estimate.velocity[1], estimate.bend[1] = RADIUS, 0.0, 0.0
        vec.store(estimate.spin, rolling_spin(velocity))
