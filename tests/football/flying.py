"""Flying a ball with `advance`, as a match does."""

from itertools import pairwise

import numpy as np

from cleansheet.football import Goal
from cleansheet.football.ball import GRAVITY, INERTIA, POSITION, RADIUS, SPIN, VELOCITY
from cleansheet.football.collisions import MAX_HITS, Hit, advance

GOAL_SIZE = Goal().size


def ball(position, velocity=(0, 0, 0), spin=(0, 0, 0)):
    return np.array((position, velocity, spin), dtype=float)


def fly(state, seconds, *, dt=1 / 60, size=GOAL_SIZE, capsules=(), moving=0.0, radius=0.05, bounce=0.5):
    """The ball's states (steps + 1, 3, 3) up to exactly `seconds`, and its hits, timed from the start.

    `moving` is the velocity of the capsules' ends.
    """
    state, hits, found = state.copy(), np.zeros(MAX_HITS, Hit.dtype), []
    ends = np.array(capsules, dtype=float).reshape(-1, 2, 3)
    velocity, ones = np.broadcast_to(moving, ends.shape), np.ones(len(ends))
    surface = radius * ones, bounce * ones, 0.5 * ones
    times, states = [*np.arange(0.0, seconds - 1e-9, dt), seconds], [state.copy()]
    for start, stop in pairwise(times):
        before, after = ends + start * velocity, ends + stop * velocity
        count = advance(state, stop - start, size, before, after, *surface, hits)
        hits["time"][:count] += start
        found.extend(hits[:count].copy())
        states.append(state.copy())
    return np.array(states), np.array(found, Hit.dtype)


def energy(states):
    """J/kg of height, speed and spin."""
    squares = (states**2).sum(axis=-1)
    moving = squares[:, VELOCITY] + INERTIA * RADIUS**2 * squares[:, SPIN]
    return GRAVITY * states[:, POSITION, 1] + 0.5 * moving
