"""Critically damped springs, solved exactly, so that the step size does not matter."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec

HALVING = 1.678346990016661
"""The x at which (1 + x) exp(-x) is a half: a spring's rate times its half-life."""


@kernel
def decay(offset: Vec, velocity: Vec, half_life: float, dt: float) -> tuple[Vec, Vec]:
    """An offset and its velocity `dt` later. Let go from rest, it halves in `half_life`."""
    rate = HALVING / half_life
    push, fade = vec.step(velocity, offset, rate), math.exp(-rate * dt)
    return vec.scale(vec.step(offset, push, dt), fade), vec.scale(vec.step(velocity, push, -rate * dt), fade)


@kernel
def follow(spring: Floats, goal: Vec, half_life: float, dt: float) -> Vec:
    """Move `spring` (2, 3), a value and its velocity, toward `goal` in place, and return the value."""
    offset, velocity = decay(vec.sub(vec.at(spring, 0), goal), vec.at(spring, 1), half_life, dt)
    vec.put(spring, 0, vec.add(goal, offset))
    vec.put(spring, 1, velocity)
    return vec.at(spring, 0)
