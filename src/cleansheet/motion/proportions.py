"""The standard skeleton that has a given humanoid's proportions."""

from dataclasses import replace

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.contacts import standing_toe_heights
from cleansheet.motion.reference import Figure, Habits
from cleansheet.motion.skeleton import Skeleton

_MADE_UP_COLLAR = 0.25  # of the way from the arm to the centre line: short, since the real arm must follow it
_BALL_OF_FOOT = 0.7  # of the way from the ankle to the toe's tip
_HIGHEST_TOE = 0.12  # leg lengths; a toe that stands higher is on a step, not on the ground


def proportioned(figure: Figure, turns: Floats) -> Skeleton:
    """`figure` after its `turns` to the T-pose, with the joints it lacks made up, standing on y = 0."""
    model, present = h.standard_skeleton(), figure.present
    usual = model.rest_transforms()[0]
    places = np.zeros((len(h.ROLES), 3))
    for role in np.flatnonzero(present)[1:]:
        above = nearest_present(figure, role)
        places[role] = places[above] + quaternions.rotate(
            turns[above], figure.positions[role] - figure.positions[above]
        )
    ends = quaternions.rotate(turns, figure.ends) * present[:, None]
    size = _stature(places) / _stature(usual)
    tips = size * model.tips
    _make_trunk(places, tips, ends, figure, size * usual)
    for side in (0, 1):
        _make_arm(places, tips, ends, figure, side, size)
        _make_foot(places, tips, ends, figure, side, size)
    offsets = places - places[h.PARENTS]
    sole = size * standing_toe_heights(model).min() - places[list(h.TOE), 1].min()
    offsets[h.HIPS] = (0.0, sole, 0.0)
    return replace(model, offsets=offsets, tips=tips)


def nearest_present(figure: Figure, role: int) -> int:
    """The nearest role above `role` that the figure has."""
    above = int(h.PARENTS[role])
    return above if figure.present[above] else nearest_present(figure, above)


def grounded(standard: Skeleton, figure: Figure, habits: Habits | None) -> Skeleton:
    """`standard` with its ankles as high as they are when he stands: in his clip, or else in `figure`."""
    rest, leg = standard.rest_transforms()[0], figure.leg_length()
    rises = []
    for side, foot in enumerate(h.FOOT):
        if habits is None:
            seen = figure.positions[foot : foot + 1, 1] if figure.present[foot] else np.zeros(0)
        else:
            seen = habits.positions[habits.stance(figure, side), foot, 1]
        if len(seen):
            rise = float(np.median(seen) - rest[foot, 1])
            if -0.02 * leg <= rest[h.TOE[side], 1] + rise <= _HIGHEST_TOE * leg:
                rises.append(rise)
    offsets = standard.offsets.copy()
    offsets[h.HIPS, 1] += np.mean(rises) if rises else 0.0
    return replace(standard, offsets=offsets)


def _stature(places: Floats) -> float:
    """From the knees to the shoulders, which every humanoid has."""
    return float(places[h.ARM, 1].mean() - places[h.SHIN, 1].mean())


def _make_trunk(places: Floats, tips: Floats, ends: Floats, figure: Figure, usual: Floats) -> None:
    known = figure.present.copy()
    if not known[h.NECK]:
        places[h.NECK] = places[h.ARM, :].mean(axis=0) + usual[h.NECK] - usual[h.ARM, :].mean(axis=0)
        if known[h.HEAD]:
            places[h.NECK] = places[h.HEAD] - 0.3 * (usual[h.HEAD] - usual[h.NECK])
        known[h.NECK] = True
    if not known[h.HEAD]:
        rise = usual[h.HEAD] - usual[h.NECK]
        if ends[h.NECK, 1] > 2.0 * rise[1]:
            rise = rise * ends[h.NECK, 1] / (rise[1] + tips[h.HEAD, 1])
            tips[h.HEAD, 1] = ends[h.NECK, 1] - rise[1]
        places[h.HEAD] = places[h.NECK] + rise
    elif ends[h.HEAD, 1] > max(0.4 * tips[h.HEAD, 1], 1.5 * abs(ends[h.HEAD, 2])):  # A crown, not an eye.
        tips[h.HEAD, 1] = ends[h.HEAD, 1]
    spine = np.flatnonzero(known[: h.HEAD])
    for axis in range(3):
        places[: h.HEAD, axis] = np.interp(usual[: h.HEAD, 1], usual[spine, 1], places[spine, axis])


def _make_arm(places: Floats, tips: Floats, ends: Floats, figure: Figure, side: int, size: float) -> None:
    model, present = h.standard_skeleton(), figure.present
    arm, elbow, hand = h.ARM[side], h.FOREARM[side], h.HAND[side]
    if not present[h.SHOULDER[side]]:
        places[h.SHOULDER[side]] = places[arm] * (1.0 - _MADE_UP_COLLAR, 1.0, 1.0)
    if not present[hand]:
        forearm = (places[elbow] - places[arm]) * model.offsets[hand, 0] / model.offsets[elbow, 0]
        # A longer last bone includes the hand.
        places[hand] = places[elbow] + (
            ends[elbow] if 0.0 < abs(ends[elbow, 0]) < abs(forearm[0]) else forearm
        )
    fingers = range(h.BODY + 15 * side, h.BODY + 15 * (side + 1))
    length = abs(ends[hand, 0] / h.without_fingers(model).tips[hand, 0])
    scale = length if 0.7 * size < length < 2.0 * size else size
    for role in fingers:
        above = h.PARENTS[role]
        if not present[role]:
            places[role] = places[above] + scale * model.offsets[role]
            if above != hand and present[above] and ends[above].any():
                places[role] = places[above] + 0.55 * ends[above]
        if model.tips[role].any():
            own = ends[role] if present[role] else 0.45 * ends[above]
            tips[role] = own if own.any() else scale * model.tips[role]


def _make_foot(places: Floats, tips: Floats, ends: Floats, figure: Figure, side: int, size: float) -> None:
    model, present = h.standard_skeleton(), figure.present
    knee, foot, toe = h.SHIN[side], h.FOOT[side], h.TOE[side]
    if not present[foot]:
        places[foot] = places[knee] + (ends[knee] if ends[knee].any() else places[knee] - places[knee - 1])
    if present[toe]:
        tips[toe] = ends[toe] if ends[toe].any() else tips[toe]
    elif ends[foot, 2] > 0.4 * size * model.offsets[toe, 2]:
        places[toe] = places[foot] + ends[foot] * (1.0, 1.0, _BALL_OF_FOOT)
        tips[toe] = places[foot] + ends[foot] - places[toe]
    else:
        places[toe] = places[foot] + size * model.offsets[toe]
