"""Putting the feet of a clip on a standard skeleton where they belong, and keeping them there."""

import math

import numpy as np

from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import foot_contacts, runs, standing_toe_heights

_RELEASE = 0.2  # s over which a correction fades once the foot has lifted
_SWING_HEIGHT = 0.018  # m that a moving toe is kept above its standing height
_STRAIGHT = 0.985  # share of a leg's length that the hips will sink to stay within
_SINK_SPREAD = 0.12  # s either side over which the hips' sinking is spread


def lock_feet(clip: Clip, contacts: Bools | None = None, *, slack: float = 0.2, sink: float = 0.06) -> Clip:
    """`clip` with each toe still while it is planted, and clear of the ground while it is not.

    `contacts` is (frames, 2) and is detected if not given. The heel stays free to rise. A toe that the
    clip carries further than `slack` metres from its spot is dragged from there on. The hips sink by up
    to `sink` metres where a leg would otherwise be too short.
    """
    planted = foot_contacts(clip) if contacts is None else contacts
    bodies = body.bodies_of(clip)
    feet = bodies[:, list(h.FOOT)]
    for side, height in enumerate(standing_toe_heights(clip.skeleton)):
        toe = bodies[:, h.TOE[side], 4:]
        feet[:, side, 4:] += _corrections(toe, planted[:, side], height, clip.fps, slack)
    return body.with_bodies(clip, place_feet(bodies, feet, clip.fps, sink=sink, weight_on=planted))


def place_feet(
    bodies: Floats, feet: Floats, fps: float, *, sink: float, weight_on: Bools | None = None
) -> Floats:
    """`bodies` with the feet at `feet` (frames, 2, 7): world rotations, then ankle positions.

    The hips sink by up to `sink` metres so that the legs with `weight_on` them (frames, 2) can reach.
    """
    result, feet = bodies.copy(), np.ascontiguousarray(feet)
    short = _shortfall(result, feet)
    needed = np.minimum((short if weight_on is None else short * weight_on).max(axis=1), sink)
    result[:, :, 5] -= _spread(needed, max(round(_SINK_SPREAD * fps), 1))[:, None]
    _solve(result, feet)
    return result


def _corrections(toe: Floats, planted: Bools, height: float, fps: float, slack: float) -> Floats:
    """(frames, 3): what to add to one toe's path."""
    frames = np.arange(len(toe))
    shift = np.zeros_like(toe)
    contacts = runs(planted)
    for start, stop in contacts:
        # A contact at either end of the clip keeps its spot, so that clips still join.
        spot = toe[0 if start == 0 else -1 if stop == len(toe) else (start + stop) // 2]
        pull = (spot[0], height, spot[2]) - toe[start:stop]
        shift[start:stop] = pull * (slack / np.maximum(np.linalg.norm(pull, axis=1, keepdims=True), slack))
    for start, stop in runs(~planted):
        gap = frames[start:stop]
        fade = min(_RELEASE * fps, stop - start + 1)
        for edge in (start - 1, stop):
            if 0 <= edge < len(toe):
                shift[gap] += shift[edge] * ease(1.0 - np.abs(gap - edge) / fade)[:, None]
    moved = toe + shift
    if len(toe) > 1:
        speed = np.linalg.norm(np.gradient(moved[:, ::2], axis=0), axis=1) * fps
        floor = height + _SWING_HEIGHT * ease(speed / 0.6) * ~planted
        shift[:, 1] += np.maximum(floor - moved[:, 1], 0.0)
    return shift


def ease(share: Floats) -> Floats:
    """`vec.smoothstep` for arrays."""
    s = np.clip(share, 0.0, 1.0)
    return s * s * (3.0 - 2.0 * s)


@kernel
def _spread(values: Floats, radius: int) -> Floats:
    """A smooth curve that is nowhere below `values`."""
    out = values.copy()
    for centre in range(len(values)):
        if values[centre] > 0.0:
            for frame in range(max(centre - radius, 0), min(centre + radius + 1, len(values))):
                out[frame] = max(
                    out[frame], values[centre] * vec.smoothstep(1.0 - abs(frame - centre) / radius)
                )
    return out


@kernel
def _shortfall(bodies: Floats, feet: Floats) -> Floats:
    """(frames, 2): how far each hip is above the height from which its leg would reach."""
    out = np.zeros((len(bodies), 2))
    for frame in range(len(bodies)):
        pose = bodies[frame]
        for side in range(2):
            hip = body.position(pose, h.THIGH[side])
            now = vec.length(vec.sub(hip, body.position(pose, h.FOOT[side])))
            longest = max(_STRAIGHT * ik.limb_length(pose, h.THIGH[side]), now)
            x, y, z = vec.sub(hip, body.position(feet[frame], side))
            out[frame, side] = max(y - math.sqrt(max(longest * longest - x * x - z * z, 0.0)), 0.0)
    return out


@kernel
def _solve(bodies: Floats, feet: Floats) -> None:
    for frame in range(len(bodies)):
        pose = bodies[frame]
        for side in range(2):
            ik.reach(pose, h.THIGH[side], body.position(feet[frame], side))
            body.orient(pose, h.FOOT[side], quat.at(feet[frame], side))
