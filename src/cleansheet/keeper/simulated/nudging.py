"""A get-up is open loop, and from some landings it topples. He rehearses it as it begins, and nudges it."""

import math
from collections.abc import Generator, Iterator

import numpy as np

from cleansheet.control.routine import mirrored
from cleansheet.editing.feet import ease
from cleansheet.geometry.arrays import Floats
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS, STEP
from cleansheet.physics.simulation import Simulation

# For getting up from his left side, in degrees. Most help the lower arm out from under him.
_NUDGES = np.array(
    [
        joints.angles(nudge)
        for nudge in (
            {"shoulder_flexion": -25},
            {"shoulder_flexion": -42},
            {"shoulder_flexion": -25, "right_hip_flexion": -15},
            {"right_shoulder_abduction": -25},
            {"right_hip_abduction": 25},
            {"shoulder_flexion": -35, "left_elbow": 20, "spine_twist": 15},
            {"shoulder_flexion": -12},
            {"shoulder_flexion": 12},
        )
    ]
)
_BRANCH, _ONSET, _FADE, _GONE = 0.15, 0.07, 0.14, 0.64  # shares of the routine, for a nudge
_STRIDE, _STRIDES = 12, 9  # steps of rehearsal at a time, and such strides in a tick; a frame may hold two
_ON_ALL_FOURS = -0.5  # the most upward that his chest may face when a nudge has gone
_FEET = [READINGS.index(f"{side}_{part}") for side in joints.SIDES for part in ("heel", "toe")]
_FORESIGHT, _POISED = 0.25, 0.1  # s, and m that his weight may by then be off the middle of his feet


def nudging(sim: Simulation, targets: Floats, *, on_right: bool) -> Iterator[None]:
    """Advance this once a tick, from the first of `targets`. It changes them in place, ahead of time."""
    for count, _ in enumerate(_search(sim, targets, on_right), 1):
        if count % _STRIDES == 0:
            yield


def _search(sim: Simulation, targets: Floats, on_right: bool) -> Iterator[None]:
    branch, began, shares = round(_BRANCH * len(targets)), sim.time, np.linspace(0.0, 1.0, len(targets))
    weight = (ease((shares - _BRANCH) / _ONSET) * ease((_GONE - shares) / _FADE))[branch:, None]
    start = sim.rehearsal()
    yield from _play(start, targets[:branch])
    kneeling = round(_GONE * len(targets)) - branch
    lowest = yield from _rehearse(start, targets[branch:], kneeling)
    plain = targets[branch:].copy()
    for nudge in mirrored(_NUDGES) if on_right else _NUDGES:
        if lowest < _POISED * sim.body.size or sim.time - began > (branch - 1) * STEP:
            return
        tried = plain + weight * nudge
        off = yield from _rehearse(start, tried, kneeling)
        if sim.time - began > (branch - 1) * STEP:
            return
        if off < lowest:
            lowest, targets[branch:] = off, tried


def _play(copy: Simulation, targets: Floats) -> Iterator[None]:
    for first in range(0, len(targets), _STRIDE):
        copy.step(targets[first : first + _STRIDE])
        yield


def _rehearse(start: Simulation, targets: Floats, kneeling: int) -> Generator[None, None, float]:
    """How far off his feet he ends. It is given up if he is not on all fours after `kneeling` steps."""
    copy = start.rehearsal()
    yield from _play(copy, targets[:kneeling])
    if copy.reading("chest_forward")[1] > _ON_ALL_FOURS:
        return math.inf
    yield from _play(copy, targets[kneeling:])
    feet = copy.readings[_FEET]
    weight = copy.centre + _FORESIGHT * copy.velocity
    return math.dist(weight[::2], feet.mean(axis=0)[::2]) + max(feet[:, 1].mean() - weight[1] + 0.35, 0.0)
