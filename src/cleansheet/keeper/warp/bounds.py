"""What may be changed in a reference save, and by how much."""

import math

import numpy as np

from cleansheet.editing.sections import shift_bounds
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.curves import Curve
from cleansheet.keeper.build import Build
from cleansheet.keeper.warp.moves import Move
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY

# An edit is six numbers.
ANGLE = 0
"""Launch angle: radians about +Z by which the body and its take-off velocity turn."""
ACROSS = 1
"""Root position and the ball-side foot's placement: metres along +X."""
UP = 2
"""Root position: metres along +Y."""
SPEED = 3
"""Take-off speed: m/s added along the take-off velocity."""
SPRING = 4
"""Take-off speed: m/s added upward."""
HANG = 5
"""Seconds longer in the air before the ball is met."""

USUAL = np.array([0.14, 0.12, 0.07, 0.4, 0.3, 0.045])
"""How much of each costs the same. A dive may differ from another by about this, unnoticed."""

_HURRIED_HIPS, _LANDING, _LEEWAY = 4.9, 4.9, 0.9  # m/s
KEY_GAP = 0.2  # s between the keys of the root's curves
_KEY_SPEED = 4.5  # m/s between two keys of the root; Mixamo's dives peak at 4.9
_FASTEST_TAKE_OFF = (
    4.1  # m/s: real keepers' 3.65, and one and a half standard deviations (Monteiro et al. 2022)
)


def key_times(move: Move, *, physical: bool) -> Floats:
    """Four times on the clip's clock. The section that is moved runs from the second to the third.

    The thesis moves the keys of the flight alone. Spread over the whole wind-up, a change is a push.
    """
    first = max(move.take_off, 0.05)
    last = max(move.contact, first + 0.02)
    after = max(move.landing, last + (0.45 if physical else KEY_GAP))
    return np.array([0.0 if physical else max(first - KEY_GAP, 0.0), first, last, after])


def fastest_wind_up(move: Move) -> float:
    """The rate at which the wind-up would drive his hips as fast as they may go."""
    hips = move.bodies[: max(move.frame(0.9 * move.take_off), 2), h.HIPS, 4:]
    peak = float(np.linalg.norm(np.diff(hips, axis=0), axis=1).max()) * move.clip.fps
    return max(_HURRIED_HIPS / max(peak, 0.1), 1.0)


def hardest_landing(move: Move) -> float:
    """The speed of the centre of mass at which he may come down.

    A user's few dives have to go far higher than they were recorded, and so must be let land harder.
    """
    usual = np.linalg.norm(move.launch_velocity() - (0.0, GRAVITY * (move.landing - move.take_off), 0.0))
    return max(_LANDING + _LEEWAY * move.from_clips, float(usual) + 0.1)


def edit_bounds(move: Move, build: Build, *, physical: bool) -> Floats:
    """(2, 6): the least and the most of each part of an edit."""
    times = key_times(move, physical=physical)
    x, y, _ = move.centres[[move.frame(time) for time in times]].T
    bounds = np.zeros((2, 6))
    bounds[:, ACROSS] = shift_bounds(Curve.through(times[:3], x[:3]), 1, 2, speed=_KEY_SPEED)
    bounds[:, UP] = shift_bounds(Curve.through(times, y), 1, 2, speed=_KEY_SPEED)
    bounds[:, ANGLE] = -0.45, 0.45
    if not physical:
        return bounds
    # Feet that stay planted allow only what the legs can take up.
    standing = not move.launched and math.isinf(move.leaves[0])
    lean = (-0.13, 0.13) if standing or not move.direction else (-0.06, 0.2)
    outward = build.size * np.array((-0.2, 0.26) if move.stride else lean)
    legs = bounds.copy()
    legs[:, ACROSS] = outward if move.side == 0 else -outward[::-1]
    legs[:, UP] = np.multiply(
        (-0.04, 0.02) if move.launched else (-0.14, 0.05) if standing else 0.0, build.size
    )
    if move.launched:
        speed = float(np.linalg.norm(move.launch_velocity()))
        legs[:, SPEED] = -0.3 * speed, np.clip(_FASTEST_TAKE_OFF * math.sqrt(build.size) - speed, 0.0, 0.9)
        legs[:, ANGLE] *= min((move.landing - move.take_off) / 0.4, 1.0)  # He needs time to turn back.
        legs[:, SPRING] = -0.35, 0.55
        legs[:, HANG] = -0.3 * (move.contact - move.take_off), 0.25
        if not move.stride and move.goes_down:  # With one leg folded under the other there is little room.
            legs[:, ANGLE] = -0.12, 0.12
        if not move.goes_down:  # A jump cannot become a dive by leaning: he would land at a run.
            legs[:, ANGLE], legs[1, SPEED], legs[1, HANG] = (-0.18, 0.18), min(legs[1, SPEED], 0.4), 0.08
    else:
        # Along the ground a tilt would lift him off it. A lunge can be tilted about the foot.
        legs[:, ANGLE] = (-0.06, 0.06) if standing else (-0.2, 0.2) if move.lunges else 0.0
    legs[0, :SPEED], legs[1, :SPEED] = (
        np.maximum(legs[0], bounds[0])[:SPEED],
        np.minimum(legs[1], bounds[1])[:SPEED],
    )
    return legs
