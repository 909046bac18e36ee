"""The wobble of a fast ball without spin, whose wake swings from side to side and pushes it about."""

import math

import numpy as np

from cleansheet.football.ball import (
    AIR,
    CRISIS_SPEED,
    CRISIS_WIDTH,
    POSITION,
    RADIUS,
    SPIN,
    VELOCITY,
    fly,
)
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec

# Assumed, to match the reported swerve of about 0.2 m at 24 to 30 m/s.
SIDE_FORCE = 0.075  # The peak coefficient, sideways and upward alike.
WAVELENGTHS = (14.0, 28.0)  # m of flight for one swing of the wake.
STEADYING_SPIN = 0.05  # The spin ratio rω / v that holds the wake still.

_STEP = 1.0 / 60.0  # s


class Wake:
    """The swings of one kick's wake, which its `seed` decides."""

    def __init__(self, seed: int, origin: Vec) -> None:
        rng = np.random.default_rng(seed)
        self.origin = origin
        self.waves = np.array([math.tau / rng.uniform(*WAVELENGTHS, 2), rng.uniform(0.0, math.tau, 2)])
        """The wavenumbers of the sideways and the upward swing, and then their phases."""

    def buffet(self, state: Floats, dt: float) -> None:
        buffet(state, self.origin, self.waves, dt)

    def arrival(self, velocity: Vec, spin: Vec, time: float) -> Vec:
        """Where the kick has the ball after `time`, with no turf in the way."""
        state, steps = np.array([self.origin, velocity, spin]), math.ceil(time / _STEP)
        _fly(state, self.origin, self.waves, time / steps, steps)
        x, y, z = state[POSITION].tolist()
        return x, y, z


@kernel
def buffet(state: Floats, origin: Vec, waves: Floats, dt: float) -> None:
    """Give the ball `state` the push of `dt` seconds. Give half of a step's before it, and half after."""
    position, velocity = vec.at(state, POSITION), vec.at(state, VELOCITY)
    speed = vec.length(velocity)
    if position[1] <= RADIUS or speed < 1.0:
        return
    still = max(1.0 - RADIUS * vec.length(vec.at(state, SPIN)) / (STEADYING_SPIN * speed), 0.0)
    turbulent = 1.0 / (1.0 + math.exp((CRISIS_SPEED - speed) / CRISIS_WIDTH))
    gain, flown = AIR * SIDE_FORCE * still * turbulent * speed * dt, vec.length(vec.sub(position, origin))
    side = vec.scale(vec.unit(vec.cross(velocity, vec.Y)), speed)
    up = vec.cross(side, vec.unit(velocity))
    velocity = vec.step(velocity, side, gain * math.sin(waves[0, 0] * flown + waves[1, 0]))
    vec.put(state, VELOCITY, vec.step(velocity, up, gain * math.sin(waves[0, 1] * flown + waves[1, 1])))


@kernel
def _fly(state: Floats, origin: Vec, waves: Floats, dt: float, steps: int) -> None:
    for _ in range(steps):
        buffet(state, origin, waves, 0.5 * dt)
        ball = fly((vec.at(state, POSITION), vec.at(state, VELOCITY), vec.at(state, SPIN)), dt)
        vec.put(state, POSITION, ball[POSITION])
        vec.put(state, VELOCITY, ball[VELOCITY])
        buffet(state, origin, waves, 0.5 * dt)
