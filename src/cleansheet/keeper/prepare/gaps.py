"""More saves from a user's few, for the parts of the goal that none of them was recorded for.

They are blends of neighbours, and dives with a side-step before them.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from cleansheet.editing.feet import ease, place_feet
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare.blends import blended
from cleansheet.keeper.prepare.moves import PhasedSave, both_sides, played_as
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import retime
from cleansheet.motion.quality import measure_standard
from cleansheet.runtime.positioning import quickest

# The shares, distances and costs here are a fit to the sets of clips in docs/clips.md.
_SHARES = (0.25, 0.5, 0.75)
# For a keeper of the standard size.
_NEIGHBOURS = 2.8  # m between the balls of two saves that can be blended
_GAP = 0.3  # m from the ball of every other save that a blend's must be, to be worth keeping
_STANDING_REACH = (0.9, 1.5)  # m aside and up within which no ball is worth a fall
_STEP = 0.5  # m
_STEP_TIME = 0.33  # s
_STEP_HEIGHT = 0.05  # m
_SINK = 0.08  # m by which his hips may sink as his feet part

_SWING = 0.6  # share of a step's time for which each foot is in the air
_LAG = 0.4  # share of the wind-up for which his weight is still coming across
_SLOWEST = 1.25  # of a professional's time to the ball, beyond which a step and a dive come too late
# The cost by which each must beat a save as it was recorded.
_LIKE_BLEND = 3.0
_UNLIKE_BLEND = 9.0  # A leap that is drawn toward a standing catch is showy, and a last resort.
_STEPPING = 3.0


def fillers(saves: Sequence[PhasedSave], build: Build) -> list[PhasedSave]:
    """What can be made of `saves`, to both sides. Each has the name of the one that it is most like."""
    blends = list(_blends(saves, build))
    stepped = [
        side
        for save in (*saves, *blends)
        if _worth_a_step(save, build)
        for side in _sides(_after_a_step(save, build), build, save.handicap + _STEPPING)
    ]
    return [*blends, *stepped]


def _blends(saves: Sequence[PhasedSave], build: Build) -> Iterator[PhasedSave]:
    """Those that meet the ball where no other save does, and have no fault that their lead has not."""
    faults = {save: _faults(save.reference, build) for save in saves if save.side == 0}
    taken = [save.reference.ball[:2] for save in saves]
    wanted = [blend for blend in product(faults, saves, _SHARES) if _suit(*blend[:2], build)]
    for lead, partner, share in sorted(wanted, key=lambda blend: blend[2] * _apart(*blend[:2])):
        reference = blended(lead, partner, share, build)
        x, y, _ = reference.ball
        needless = lead.goes_down and bool((np.divide((x, y), build.size) < _STANDING_REACH).all())
        if needless or min(math.dist((x, y), ball) for ball in taken) < _GAP * build.size:
            continue
        sides = _sides(reference, build, _LIKE_BLEND if lead.launched == partner.launched else _UNLIKE_BLEND)
        if _faults(reference, build) <= faults[lead]:
            taken += [side.reference.ball[:2] for side in sides]
            yield from sides


def _suit(lead: PhasedSave, partner: PhasedSave, build: Build) -> bool:
    """Whether they are neighbours, and the lead's footwork can carry him toward the partner's pose."""
    can = (lead.goes_down or not partner.goes_down) and (lead.launched or not partner.launched)
    return can and lead is not partner and _apart(lead, partner) < _NEIGHBOURS * build.size


def _apart(a: PhasedSave, b: PhasedSave) -> float:
    return math.dist(a.reference.ball[:2], b.reference.ball[:2])


def _faults(save: Reference, build: Build) -> set[str]:
    return set(measure_standard(save.clip, shape=build.shape).failures)


def _sides(save: Reference, build: Build, handicap: float) -> list[PhasedSave]:
    return [replace(side, handicap=handicap) for side in both_sides(save, build, from_clips=True)]


def _worth_a_step(save: PhasedSave, build: Build) -> bool:
    """Whether it is a dive to his left, and quick enough to leave time for one."""
    x, y, z = save.reference.ball
    allowed = _SLOWEST * quickest((x + _STEP * build.size, y, z), build.size)
    return save.direction > 0 and save.goes_down and save.contact + _STEP_TIME <= allowed


def _after_a_step(save: PhasedSave, build: Build) -> Reference:
    """With a side-step to his left first: that foot goes out, and the other follows."""
    fps, length = save.clip.fps, _STEP * build.size
    frames = round(_STEP_TIME * fps)
    times, delay = np.arange(len(save.clip) + frames) / fps, frames / fps
    clip = retime(save.clip, np.maximum(times - delay, 0.0), fps=fps)
    bodies = body.bodies_of(clip)
    feet = bodies[:, list(h.FOOT)]
    swings = np.clip((times[:, None] / delay - (0.0, 1.0 - _SWING)) / _SWING, 0.0, 1.0)
    feet[..., 4] += length * ease(swings)
    feet[..., 5] += _STEP_HEIGHT * build.size * np.sin(np.pi * swings)
    bodies[..., 4] += length * ease(times / (delay + _LAG * save.take_off))[:, None]
    clip = body.with_bodies(clip, place_feet(bodies, feet, fps, sink=_SINK * build.size))
    return played_as(save.reference, clip, save.contact + delay)
