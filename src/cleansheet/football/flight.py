"""Where a ball is going if only air and turf touch it."""

import math

import numpy as np

from cleansheet.football.ball import POSITION, RADIUS, VELOCITY, bounce, pieces, read, travel
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec


@kernel
def predict(state: Floats, step: float, steps: int) -> Floats:
    """The ball's path (steps + 1, 2, 3): its position and velocity now and every `step` seconds on."""
    path = np.empty((steps + 1, 2, 3))
    ball = read(state)
    count = pieces(step)
    for index in range(steps + 1):
        for axis in range(3):
            path[index, POSITION, axis] = ball[POSITION][axis]
            path[index, VELOCITY, axis] = ball[VELOCITY][axis]
        for _ in range(count):
            left = step / count
            while left > 0.0:
                ball, taken = travel(ball, left)
                left -= taken
                if left > 0.0:
                    ball = bounce(ball)
    return path


@kernel
def crossing(path: Floats, step: float, z: float) -> tuple[float, Vec, Vec]:
    """Time, position and velocity as a predicted `path` first reaches the plane at `z`, from either side.

    If it never does, the time is infinite and the rest is the path's end.
    """
    positions, velocities = path[:, POSITION], path[:, VELOCITY]
    for index in range(len(path) - 1):
        near, far = positions[index, 2] - z, positions[index + 1, 2] - z
        if near * far <= 0.0:
            share = near / (near - far) if near != far else 0.0
            x, y, _ = vec.lerp(vec.at(positions, index), vec.at(positions, index + 1), share)
            before, after = vec.at(velocities, index), vec.at(velocities, index + 1)
            if before[1] < 0.0 < after[1]:
                # It bounces in this step, and a straight line would cut the corner: follow one side of it.
                for row in (index, index + 1):
                    velocity = vec.at(velocities, row)
                    wait = (z - positions[row, 2]) / velocity[2]
                    place = vec.step(vec.at(positions, row), velocity, wait)
                    if place[1] >= RADIUS and 0.0 <= (row - index) * step + wait <= step:
                        return row * step + wait, place, velocity
            return (index + share) * step, (x, y, z), vec.lerp(before, after, share)
    return math.inf, vec.at(positions, len(path) - 1), vec.at(velocities, len(path) - 1)
