"""Where a ball is going if only air and turf touch it."""

import math

import numpy as np

from cleansheet.football.ball import POSITION, RADIUS, VELOCITY, coast, pieces, read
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
        vec.put(path[index], POSITION, ball[POSITION])
        vec.put(path[index], VELOCITY, ball[VELOCITY])
        for _ in range(count):
            ball = coast(ball, step / count)
    return path


@kernel
def crossing(path: Floats, step: float, z: float) -> tuple[float, Vec, Vec]:
    """Time, position and velocity as a predicted `path` first reaches the plane at `z`, from either side.

    If it never does, the time is infinite and the rest is the path's end.
    """
    for index in range(len(path) - 1):
        near, far = path[index, POSITION, 2] - z, path[index + 1, POSITION, 2] - z
        if near * far <= 0.0:
            share = near / (near - far) if near != far else 0.0
            x, y, _ = vec.lerp(vec.at(path[index], POSITION), vec.at(path[index + 1], POSITION), share)
            before, after = vec.at(path[index], VELOCITY), vec.at(path[index + 1], VELOCITY)
            if before[1] < 0.0 < after[1]:
                # It bounces in this step, and a straight line would cut the corner: follow one side of it.
                for row in (index, index + 1):
                    velocity = vec.at(path[row], VELOCITY)
                    wait = (z - path[row, POSITION, 2]) / velocity[2]
                    place = vec.step(vec.at(path[row], POSITION), velocity, wait)
                    if place[1] >= RADIUS and 0.0 <= (row - index) * step + wait <= step:
                        return row * step + wait, place, velocity
            return (index + share) * step, (x, y, z), vec.lerp(before, after, share)
    return math.inf, vec.at(path[len(path) - 1], POSITION), vec.at(path[len(path) - 1], VELOCITY)
