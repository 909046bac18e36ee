"""Making clips meet. Every clip of a pack starts and ends in one of a few shared poses, facing +Z.

A shared pose is a clip of one frame, on the keeper's standard skeleton.
"""

from dataclasses import replace

import numpy as np

from cleansheet.editing.feet import ease
from cleansheet.editing.ground import keep_above_ground
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.keeper.build import Build
from cleansheet.keeper.replay import FPS
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.synthesis import facing
from cleansheet.synthesis.player import Playback, Player
from cleansheet.synthesis.procedural_steps import Footwork
from cleansheet.synthesis.standard import joined

LEVEL = frozen((1.0, 0.0, 1.0))
"""Multiplies the height out of a position."""

_SHUFFLE = 1.9  # m/s
_HALF_LIFE = 0.1  # s, of what is left of the last motion
_STEPPING = (0.35, 4.0)  # s: the least and the most that he takes to stand


def hips_of(clip: Clip) -> Floats:
    """(frames, 3)."""
    return clip.translations[:, h.HIPS]


def moved(clip: Clip, by: Floats) -> Clip:
    """`clip` with its hips moved by (3,) or (frames, 3) metres."""
    return Clip.from_root(clip.skeleton, hips_of(clip) + by, clip.rotations, fps=clip.fps, name=clip.name)


def still(pose: Clip, seconds: float) -> Clip:
    return retime(pose, np.zeros(round(seconds * FPS) + 1), fps=FPS)


def end_of(clip: Clip, pose: Clip) -> Floats:
    """(3,): where on the ground the shared `pose` must be put for its hips to be over the clip's last."""
    return np.asarray((hips_of(clip)[-1] - hips_of(pose)[0]) * LEVEL)


def starting_in(clip: Clip, pose: Clip, *, within: float) -> Clip:
    """`clip` with `pose` as its first frame. The change is gone `within` seconds."""
    return _eased(clip, 0, pose, 1.0 - ease(np.minimum(clip.times / within, 1.0)))


def ending_in(clip: Clip, pose: Clip, build: Build, *, within: float) -> Clip:
    """`clip` with `pose` as its last frame, reached over `within` seconds and clear of the turf."""
    weights = ease(np.maximum(1.0 - clip.times[::-1] / min(within, clip.duration), 0.0))
    clear = keep_above_ground(_eased(clip, -1, pose, weights), shape=build.shape)
    return _eased(clear, -1, pose, weights)


def running_into(clip: Clip, last: Clip) -> Clip:
    """`clip` with its last frames faded into those of `last`, so that it ends moving as that does."""
    count, weights = len(last), ease(np.linspace(0.0, 1.0, len(last)))[:, None]
    hips, rotations = hips_of(clip).copy(), clip.rotations.copy()
    hips[-count:] += weights * (hips_of(last) - hips[-count:])
    rotations[-count:] = quaternions.slerp(rotations[-count:], last.rotations, weights)
    return Clip.from_root(clip.skeleton, hips, rotations, fps=clip.fps, name=clip.name)


def stepping_to(clip: Clip, pose: Clip, build: Build, spot: Floats) -> Clip:
    """`clip`, which ends on his feet, then the steps that leave him near the standing `pose` at `spot`."""
    last = clip[-2:]
    planted = frozen(contacts.foot_contacts(last), np.bool_)
    player = Player(build.skeleton, Playback(last, planted))
    player.advance(1.0 / FPS)
    rest = body.bodies_of(pose)[0]
    place = facing.aligning(facing.place_of(rest), facing.place_of(player.pose))
    footwork = Footwork(still(pose, 1.0), place, speed=_SHUFFLE * build.size**0.5, feet=player.pose)
    footwork.goal = float(spot[0]), 0.0, float(spot[2])
    player.play(footwork, half_life=_HALF_LIFE)
    bodies = []
    while footwork.time < _STEPPING[0] or (not footwork.settled and footwork.time < _STEPPING[1]):
        player.advance(1.0 / FPS)
        bodies.append(player.pose.copy())
    return joined([clip, body.with_bodies(still(pose, (len(bodies) - 1) / FPS), np.array(bodies))])


def with_arms_of(clip: Clip, source: Clip) -> Clip:
    """`clip` with the arms and fingers of the last frame of `source` throughout."""
    rotations = clip.rotations.copy()
    for joints in (slice(h.SHOULDER[0], h.HAND[1] + 1), slice(h.BODY, None)):
        rotations[:, joints] = source.rotations[-1, joints]
    return replace(clip, rotations=rotations)


def _eased(clip: Clip, frame: int, pose: Clip, weights: Floats) -> Clip:
    gap = quaternions.multiply(pose.rotations[0], quaternions.inverse(clip.rotations[frame]))
    turns = quaternions.from_rotvec(weights[:, None, None] * quaternions.to_rotvec(gap))
    turned = replace(clip, rotations=quaternions.multiply(turns, clip.rotations))
    return moved(turned, weights[:, None] * (hips_of(pose)[0] - hips_of(clip)[frame]))
