"""Where the next feet of a run must land: model predictive control of a pendulum whose leg pushes and flies.

Given when each foot is down, his height is linear in how hard each pushes. Given those pushes, his travel is
linear in where each is put. So two small least-squares problems look four steps ahead, afresh at every tick.
"""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.control.least_squares import ask, solve
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion.mass import GRAVITY

COUNT, NEXT = 6, 2
"""Footfalls in a plan, and the first of them that is still to come. The feet take turns."""
DOWN, UP, Z, X, OFF_Z, OFF_X, VELOCITY_Z, VELOCITY_X = range(8)
"""A footfall's columns: when it begins and ends, in seconds from now; where it is; and halfway through it,
where it should be from his centre of mass and how fast he should be going. Places are from the ground
under that centre, and he faces +Z.
"""

_UNCROSSED = 300.0  # the cost of a metre by which the feet are too close


class Weights(NamedTuple):
    ramp: float
    """Seconds in which a foot takes his weight, and gives it up."""
    push: float
    """The cost of a push that is 1 m/s² off the usual, beside a metre of height for one tick."""
    velocity: float
    """The cost of 1 m/s, beside a foot that is a metre off its place."""
    pressure: float
    """The same for a metre between the pressure and the middle of the sole."""


@kernel
def plan(
    falls: Floats, centre: float, velocity: Vec, height: float, gap: float, weights: Weights
) -> tuple[Vec, Vec]:
    """Fill in the places of the footfalls to come, each at least `gap` to its own side of the last.

    His centre of mass is at the height `centre`, and is to keep about `height`.
    Returns the push that is due now, as acceleration for each metre from the pressure; and the pressure.
    """
    ticks = int(0.5 * (falls[-1, DOWN] + falls[-1, UP]) / TICK) + 1
    shares = np.zeros((ticks, COUNT))
    for tick in range(ticks):
        for fall in range(COUNT):
            time = (tick + 0.5) * TICK
            inside = min(time - falls[fall, DOWN], falls[fall, UP] - time)
            share = vec.clamp(inside / weights.ramp, 0.0, 1.0)
            shares[tick, fall] = share * (2.0 - share)
    _push(shares, falls, centre - height, velocity[1], weights)
    shares /= height
    shift = _place(shares, falls, velocity, gap, weights)
    rate, pressure = 0.0, vec.ZERO
    for fall in range(NEXT):
        rate += shares[0, fall]
        pressure = vec.step(pressure, (falls[fall, X], 0.0, falls[fall, Z]), shares[0, fall])
    return (rate, rate * height - GRAVITY, rate), vec.add(vec.scale(pressure, 1.0 / max(rate, 1e-9)), shift)


@kernel
def _push(shares: Floats, falls: Floats, above: float, climb: float, weights: Weights) -> None:
    """Scale each footfall's `shares` into the upward accelerations that keep him nearest to his height."""
    normal, wanted = np.zeros((COUNT, COUNT)), np.zeros(COUNT)
    heights, climbs = np.zeros(COUNT), np.zeros(COUNT)
    for tick in range(len(shares)):
        above, climb = above + TICK * (climb - 0.5 * TICK * GRAVITY), climb - TICK * GRAVITY
        for fall in range(COUNT):
            heights[fall] += TICK * (climbs[fall] + 0.5 * TICK * shares[tick, fall])
            climbs[fall] += TICK * shares[tick, fall]
        ask(normal, wanted, heights, -above, 1.0)
    period = falls[-1, DOWN] - falls[-2, DOWN]
    usual = GRAVITY * period / (falls[-1, UP] - falls[-1, DOWN] - weights.ramp * 2.0 / 3.0)
    for fall in range(COUNT):
        normal[fall, fall] += weights.push
        wanted[fall] += weights.push * usual
    pushes = solve(normal, wanted)
    for tick in range(len(shares)):
        for fall in range(COUNT):
            shares[tick, fall] *= vec.clamp(pushes[fall], 0.3 * usual, 1.6 * usual)


@kernel
def _place(rates: Floats, falls: Floats, velocity: Vec, gap: float, weights: Weights) -> Vec:
    """The unknowns are the shift of the pressure under the feet that are down, and each place to come."""
    size, shift = COUNT - NEXT + 1, np.zeros(2)
    for axis in range(2):
        normal, wanted, row = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        places, speeds = np.zeros(size + 1), np.zeros(size + 1)  # For a unit of each unknown, and for none.
        speeds[size], normal[0, 0], due = velocity[2 - 2 * axis], weights.pressure, NEXT
        for tick in range(len(rates)):
            for unknown in range(size + 1):
                change = 0.0
                for fall in range(COUNT):
                    foot = 1.0 if unknown == max(fall - NEXT + 1, 0) else 0.0
                    if unknown == size and fall < NEXT:
                        foot = falls[fall, Z + axis]
                    change += rates[tick, fall] * (places[unknown] + 0.5 * TICK * speeds[unknown] - foot)
                places[unknown] += TICK * (speeds[unknown] + 0.5 * TICK * change)
                speeds[unknown] += TICK * change
            late = (tick + 1) * TICK - 0.5 * (falls[due, DOWN] + falls[due, UP])
            if late >= 0.0:
                for unknown in range(size):
                    row[unknown] = (unknown == due - NEXT + 1) - places[unknown] + late * speeds[unknown]
                ask(normal, wanted, row, falls[due, OFF_Z + axis] + places[size] - late * speeds[size], 1.0)
                lack = falls[due, VELOCITY_Z + axis] - speeds[size]
                ask(normal, wanted, speeds[:size], lack, weights.velocity)
                due = min(due + 1, COUNT - 1)
        found = _uncrossed(normal, wanted, falls, gap) if axis else solve(normal, wanted)
        shift[axis] = found[0]
        for fall in range(NEXT, COUNT):
            falls[fall, Z + axis] = found[fall - NEXT + 1]
    return shift[1], 0.0, shift[0]


@kernel
def _uncrossed(normal: Floats, wanted: Floats, falls: Floats, gap: float) -> Floats:
    """Solve across him. The step that falls furthest short of `gap` is held at it, until none does."""
    held = np.zeros(len(wanted))
    while True:
        found, worst, short = solve(normal, wanted), 0, 0.0
        for step in range(1, len(found)):
            last = found[step - 1] if step > 1 else falls[NEXT - 1, X]
            lack = gap - math.copysign(1.0, falls[NEXT + step - 1, OFF_X]) * (found[step] - last)
            if lack > short and not held[step]:
                worst, short = step, lack
        if not worst:
            return found
        row, out = np.zeros(len(found)), math.copysign(1.0, falls[NEXT + worst - 1, OFF_X])
        held[worst], row[worst], row[worst - 1] = 1.0, 1.0, -1.0 if worst > 1 else 0.0
        ask(normal, wanted, row, out * gap + (falls[NEXT - 1, X] if worst == 1 else 0.0), _UNCROSSED)
