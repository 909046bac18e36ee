"""A small game with a ball of its own, which has gravity and no air."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

RADIUS, GRAVITY = 0.11, np.array([0.0, -9.81, 0.0])
FAR_END = {"at": (52.5, 0.0, 0.0), "facing": (-1.0, 0.0, 0.0)}


class Played(NamedTuple):
    goal: bool
    """At the far end."""
    frames: list

    @property
    def events(self):
        return [event for frame in self.frames for event in frame.events]


def at_far_end(point):
    return 52.5 - point[2], point[1], point[0]


def kicked(origin, target, flight):
    return (np.array(target) - origin) / flight - 0.5 * GRAVITY * flight


def moved(ball, velocity, dt, ground=0.0):
    ball, velocity = ball + velocity * dt + 0.5 * GRAVITY * dt * dt, velocity + GRAVITY * dt
    if ball[1] < ground + RADIUS:
        ball[1], velocity[1] = ground + RADIUS, 0.6 * abs(velocity[1])
    return ball, velocity


def play(live, origin, target, flight, steps, *, ground=0.0, until=0.8):
    """One shot, and `until` so many seconds after it should arrive."""
    ball, velocity = np.array(origin), kicked(origin, target, flight)
    frames = [live.step(0.3, ball, (0, 0, 0))]
    end = live.time + flight + until
    for dt in cycle(steps):
        frames.append(live.step(dt, *moved(ball, velocity, dt, ground)))
        ball, velocity = frames[-1].ball, frames[-1].ball_velocity
        if ball[0] > 52.73 or live.time > end:
            return Played(bool(ball[0] > 52.73 and abs(ball[2]) < 3.72 and ball[1] < 2.5), frames)
