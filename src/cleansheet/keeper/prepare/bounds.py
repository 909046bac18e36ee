"""What may be changed in a reference save, and by how much."""

import math

import numpy as np

from cleansheet.editing.sections import shift_bounds
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.curves import Curve
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare.moves import PhasedSave
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.runtime.asset import ACROSS, ANGLE, EDITS, HANG, SPEED, SPRING, UP

_HURRIED_HIPS = 4.9  # m/s that a hurried wind-up may drive them
_LANDING = 4.9  # m/s at which his centre of mass may come down
_LEEWAY = 0.9  # m/s more, in a user's clip
_KEY_SPEED = 4.5  # m/s between two keys of the root; Mixamo's dives peak at 4.9
_FASTEST_TAKE_OFF = 4.1  # m/s: real keepers' 3.65, and 1.5 standard deviations (Monteiro et al. 2022)
_KNEELING = 0.5  # m, the height of his hips from which he can sink no further
_FOLLOW_THROUGH = 0.45  # s after the ball over which an edit fades


def key_times(move: PhasedSave, *, before: float = math.inf, after: float = _FOLLOW_THROUGH) -> Floats:
    """Four times on the clip's clock. The section that is moved runs from the second to the third.

    The others are `before` and `after` it. Spread over the whole wind-up, a change is a push.
    """
    first = max(move.take_off, 0.05)
    last = max(move.contact, first + 0.02)
    return np.array([max(first - before, 0.0), first, last, max(move.landing, last + after)])


def fastest_wind_up(move: PhasedSave) -> float:
    """The rate at which the wind-up would drive his hips as fast as they may go."""
    hips = move.bodies[: max(move.frame(0.9 * move.take_off), 2), h.HIPS, 4:]
    peak = float(np.linalg.norm(np.diff(hips, axis=0), axis=1).max()) * move.clip.fps
    return max(_HURRIED_HIPS / max(peak, 0.1), 1.0)


def hardest_landing(move: PhasedSave) -> float:
    """The speed of the centre of mass at which he may come down.

    A user's few dives have to go far higher than they were recorded, and so must be let land harder.
    """
    usual = np.linalg.norm(move.launch_velocity() - (0.0, GRAVITY * (move.landing - move.take_off), 0.0))
    return max(_LANDING + _LEEWAY * move.from_clips, float(usual) + 0.1)


def curve_bounds(move: PhasedSave, times: Floats) -> Floats:
    """(2, `EDITS`): the least and the most of each part of an edit that keeps the root's curves in shape."""
    x, y, _ = move.centres[[move.frame(time) for time in times]].T
    bounds = np.zeros((2, EDITS))
    bounds[:, ACROSS] = shift_bounds(Curve.through(times[:3], x[:3]), 1, 2, speed=_KEY_SPEED)
    bounds[:, UP] = shift_bounds(Curve.through(times, y), 1, 2, speed=_KEY_SPEED)
    bounds[:, ANGLE] = -0.45, 0.45
    return bounds


def edit_bounds(move: PhasedSave, build: Build) -> Floats:
    """`curve_bounds`, within what his legs can do: feet that stay planted allow only what they take up."""
    bounds = curve_bounds(move, key_times(move))
    standing = not move.launched and math.isinf(move.leaves[0])
    lean = (-0.13, 0.13) if standing or not move.direction else (-0.06, 0.2)
    outward = build.size * np.array((-0.2, 0.26) if move.stride else lean)
    legs = bounds.copy()
    legs[:, ACROSS] = outward if move.side == 0 else -outward[::-1]
    sink = np.clip(0.5 * (move.bodies[:, h.HIPS, 5].min() / build.size - _KNEELING), 0.0, 0.14)
    legs[:, UP] = np.multiply(
        (-0.04, 0.02) if move.launched else (-sink, 0.05) if standing else 0.0, build.size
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
