"""Where the next feet of a run must land: model predictive control of a pendulum whose leg pushes and flies.

Given when each foot is down, his height is linear in how hard each pushes. Given those pushes, his travel is
linear in where each is put. So two small least-squares problems look four steps ahead, afresh at every tick.
"""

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
DOWN, UP, X, Z, OFF_X, OFF_Z, VELOCITY_X, VELOCITY_Z = range(8)
"""A footfall's columns: when it begins and ends, in seconds from now; where it is; and halfway through it,
where it should be from his centre of mass and how fast he should be going.
"""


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
def plan(falls: Floats, centre: Vec, velocity: Vec, height: float, weights: Weights) -> tuple[Vec, Vec]:
    """Fill in the places of the footfalls to come, for a centre of mass that is to keep about `height`.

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
    _push(shares, falls, centre[1] - height, velocity[1], weights)
    shares /= height
    shift = _place(shares, falls, centre, velocity, weights)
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
def _place(rates: Floats, falls: Floats, centre: Vec, velocity: Vec, weights: Weights) -> Vec:
    """The unknowns are the shift of the pressure under the feet that are down, and each place to come."""
    size, shift = COUNT - NEXT + 1, np.zeros(3)
    for axis in range(2):
        normal, wanted, row = np.zeros((size, size)), np.zeros(size), np.zeros(size)
        places, speeds = np.zeros(size + 1), np.zeros(size + 1)  # For a unit of each unknown, and for none.
        origin, speeds[size], normal[0, 0], due = centre[2 * axis], velocity[2 * axis], weights.pressure, NEXT
        for tick in range(len(rates)):
            for unknown in range(size + 1):
                change = 0.0
                for fall in range(COUNT):
                    foot = 1.0 if unknown == max(fall - NEXT + 1, 0) else 0.0
                    if unknown == size and fall < NEXT:
                        foot = falls[fall, X + axis] - origin
                    change += rates[tick, fall] * (places[unknown] + 0.5 * TICK * speeds[unknown] - foot)
                places[unknown] += TICK * (speeds[unknown] + 0.5 * TICK * change)
                speeds[unknown] += TICK * change
            late = (tick + 1) * TICK - 0.5 * (falls[due, DOWN] + falls[due, UP])
            if late >= 0.0:
                for unknown in range(size):
                    row[unknown] = (unknown == due - NEXT + 1) - places[unknown] + late * speeds[unknown]
                ask(normal, wanted, row, falls[due, OFF_X + axis] + places[size] - late * speeds[size], 1.0)
                lack = falls[due, VELOCITY_X + axis] - speeds[size]
                ask(normal, wanted, speeds[:size], lack, weights.velocity)
                due = min(due + 1, COUNT - 1)
        found = solve(normal, wanted)
        shift[2 * axis] = found[0]
        for fall in range(NEXT, COUNT):
            falls[fall, X + axis] = origin + found[fall - NEXT + 1]
    return shift[0], 0.0, shift[2]
