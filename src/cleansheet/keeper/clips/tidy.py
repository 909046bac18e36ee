"""Making a clip fit to play: on the goal line, without its waiting, and at a person's pace."""

import math
from dataclasses import replace

import numpy as np

from cleansheet.editing.smoothing import smoothed
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.clips.study import Study
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.mass import GRAVITY
from cleansheet.runtime.positioning import quickest
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_FPS = 60.0
_TICK = 0.005  # s between the moments at which a new clock is worked out
_ANKLE_LINE = 0.05  # m in front of the goal line
_HURRIED = 0.75  # share of a person's time under which a clip is slowed
_AFTERWARD = 1.35  # how much a hurried clip is slowed once the ball has been met
_TAIL = 4.0  # s that are kept after the ball
_GET_UP = 1.5  # s that it takes a person


def on_the_line(clip: Clip) -> tuple[Clip, Place]:
    """A standard clip without fingers, starting on the line and facing the field, and the move that took."""
    clip = Clip.from_root(
        h.without_fingers(clip.skeleton),
        clip.translations[:, h.HIPS],
        clip.rotations[:, : h.BODY],
        fps=clip.fps,
    )
    bodies = body.bodies_of(clip)
    x, _, z = bodies[0, list(h.FOOT), 4:].mean(axis=0).tolist()
    place = facing.aligning((x, facing.place_of(bodies[0])[1], z), (0.0, 0.0, _ANKLE_LINE))
    for pose in bodies:
        facing.move(pose, place)
    return body.with_bodies(clip, bodies), place


def at_human_pace(study: Study, contact: float, ball: Vec) -> tuple[Clip, float]:
    """A save from its first movement on, slowed if it is hurried, and its new contact time."""
    clip, start = study.clip, study.first_movement(contact)
    times = np.arange(start, min(clip.duration, contact + _TAIL) + 1e-9, _TICK)
    stretch, human = np.ones(len(times)), quickest(ball, study.build.size)
    if contact - start < _HURRIED * human:
        stretch[:], wind_up = _AFTERWARD, times < contact
        centres = body.all_centres(study.bodies, study.build.masses)[:, 1]
        for first, last in study.flights:
            # A flight lasts as long as gravity says, for the height that it has.
            bulge = (
                centres[first : last + 1] - np.linspace(centres[first], centres[last], last - first + 1)
            ).max()
            inside = (first / clip.fps <= times) & (times < last / clip.fps)
            stretch[inside] = np.clip(math.sqrt(8.0 * bulge / GRAVITY) * clip.fps / (last - first), 1.0, 3.0)
            wind_up &= ~inside
        in_air = _TICK * stretch[(times < contact) & ~wind_up].sum()
        stretch[wind_up] = max((0.9 * human - in_air) / max(_TICK * wind_up.sum(), _TICK), 1.0)
    clock = np.concatenate(([0.0], np.cumsum(_TICK * smoothed(stretch, 4.0)[:-1])))
    return _retimed(clip, times, clock), float(np.interp(contact, times, clock))


def unhurried_get_up(clip: Clip) -> Clip:
    return _retimed(clip, clip.times, clip.times * max(_GET_UP / clip.duration, 1.0))


def _retimed(clip: Clip, times: Floats, clock: Floats) -> Clip:
    """`clip` with each of its `times` brought to that point of the `clock`."""
    ticks = np.arange(math.ceil(clock[-1] * _FPS) + 1) / _FPS
    return replace(retime(clip, np.interp(ticks, clock, times), fps=_FPS), name=clip.name)
