"""How he moved in one shot, in the terms in which real keepers were measured."""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.replay import FPS, Replay
from cleansheet.motion import anatomy
from cleansheet.motion import humanoid as h

# Lengths are for legs of the built-in size.
_DOWN = 0.35  # m: hips below this are on the ground
_UPRIGHT = 0.6  # m: hips above this are over his feet,
_LEANING = 30.0  # if his trunk has also rolled by fewer degrees than this
_DRIFTING = 1.5  # m/s sideways under which he could have stayed up
_FAR = 2.2  # m to the side of where he stood, from which a ball is far
_HIGH = 1.5  # m from which it is high
_LANDED = 0.8  # s on the ground in which the curl and the gather are taken
_RISEN = 0.85  # of his head's height when he is set
_ANGLES = list(anatomy.RANGES)
_ELBOWS = [_ANGLES.index(f"{side}_elbow") for side in ("left", "right")]
_HIPS = [_ANGLES.index(f"{side}_hip_flex") for side in ("left", "right")]


class Technique(NamedTuple):
    """Degrees, metres and seconds, or NaN where a measure does not apply.

    All but the last two are of far high catches. "The top" is his hips' highest frame in that dive.
    """

    elbow: float = math.nan
    """The bend of the straighter one, at the top."""
    ankle: float = math.nan
    """The height of the higher one then."""
    hips_top: float = math.nan
    trunk_roll: float = math.nan
    """At the top, seen from the front."""
    head_roll: float = math.nan
    curl: float = math.nan
    """The greatest mean flexion of his hips, once they are on the ground."""
    gather: float = math.nan
    """The least distance from his chest to the middle of his wrists, in that time."""
    rise: float = math.nan
    """From when his hips are on the ground until he is up, with the ball."""
    loose_rise: float = math.nan
    """The same, after any ball that he has touched, not held, and kept in play."""
    needless_fall: float = 0.0
    """1 if he was upright and barely moving sideways as the ball met or passed him, and fell all the same."""


def technique_of(replay: Replay) -> Technique:
    bodies, size = replay.bodies, replay.cast.build.size
    hips, head = bodies[:, h.HIPS, 4:], bodies[:, h.HEAD, 5]
    down = int(np.argmax(hips[:, 1] < _DOWN * size))
    if not down:
        return Technique()
    ahead = vec.unit(vec.reject(vec.of(quaternions.rotate(bodies[0, h.HIPS, :4], vec.Z)), vec.Y))
    across, met = np.cross(vec.Y, ahead), _meeting(replay, np.array(ahead))
    trunk = _roll(bodies[:, h.NECK, 4:] - hips, across)
    drift = abs(np.gradient(hips @ across)[met]) * FPS
    upright = hips[met, 1] > _UPRIGHT * size and trunk[met] < _LEANING
    found = Technique(needless_fall=float(met < down and upright and drift < _DRIFTING))

    risen = int(np.argmax(head[down:] > _RISEN * head[0]))
    rise = risen / FPS if risen else math.nan
    if not replay.held[down:][: risen + 1].any():
        in_play = replay.outcome in ("parried", "blocked") and replay.ball[down + risen, 2] > 0.0
        return found._replace(loose_rise=rise if in_play else math.nan)
    ball = replay.ball[met]
    if abs((ball - hips[0]) @ across) < _FAR * size or ball[1] < _HIGH * size:
        return found
    top, lying = int(hips[:down, 1].argmax()), bodies[down : down + round(_LANDED * FPS)]
    wrists = lying[:, list(h.HAND), 4:].mean(axis=1)
    return found._replace(
        elbow=anatomy.joint_angles(bodies[top : top + 1])[0, _ELBOWS].min(),
        ankle=bodies[top, list(h.FOOT), 5].max(),
        hips_top=hips[top, 1],
        trunk_roll=trunk[top],
        head_roll=float(_roll(quaternions.rotate(bodies[top, h.HEAD, :4], vec.Y), across)),
        curl=anatomy.joint_angles(lying)[:, _HIPS].mean(axis=1).max(),
        gather=np.linalg.norm(wrists - lying[:, h.CHEST, 4:], axis=1).min(),
        rise=rise,
    )


def _meeting(replay: Replay, ahead: Floats) -> int:
    """The frame in which he touched the ball, or in which it passed his hips or came nearest to that."""
    if replay.contact_time is not None:
        return min(round(replay.contact_time * FPS), len(replay.ball) - 1)
    return int(np.maximum((replay.ball - replay.bodies[:, h.HIPS, 4:]) @ ahead, 0.0).argmin())


def _roll(up: Floats, across: Floats) -> Floats:
    return np.degrees(np.abs(np.arctan2(up @ across, up[..., 1])))
