"""Key-pose style for a clip on a standard skeleton without fingers, after Ismail and Sunar's editor."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cleansheet.editing.clearance import clear_arms
from cleansheet.editing.feet import ease
from cleansheet.editing.human_limits import BOUNDS
from cleansheet.editing.rebalance import build_of, settle
from cleansheet.editing.warping import SPAN, through, within
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip

KEY_POSES = ("preparation", "minimum", "maximum", "finish")

_ARMS = [list(range(h.SHOULDER[side], h.HAND[side] + 1)) for side in (0, 1)]
_LEGS = [list(range(h.THIGH[side], h.TOE[side] + 1)) for side in (0, 1)]
PARTS = {
    "body": list(range(h.SPINE, h.BODY)),
    "trunk": [h.SPINE, h.SPINE1, h.CHEST],
    "head": [h.NECK, h.HEAD],
    "arms": _ARMS[0] + _ARMS[1],
    "legs": _LEGS[0] + _LEGS[1],
    "left_arm": _ARMS[0],
    "right_arm": _ARMS[1],
    "left_leg": _LEGS[0],
    "right_leg": _LEGS[1],
}

_PHASE = 0.7  # s within which a key pose is looked for beside the next
_SETTLING = 0.05  # s at either end that say nothing of the action: many files open with a T-pose
_LYING, _UPRIGHT = 0.3, 0.5  # of the hips' standing height
_LEAST_SWING, _MOST_GAIN = 0.02, 3.0  # rad added to each swing before they are compared, and the ratio's cap


class Manner(NamedTuple):
    """How a clip moves, as rotation vectors (BODY, 3) in radians."""

    posture: Floats
    """The mean pose."""
    swing: Floats
    """The standard deviation about it."""
    key_poses: Floats | None
    """(4, BODY, 3), if it leaves the ground just once."""


def key_frames(clip: Clip) -> list[int]:
    """The frames of the four `KEY_POSES`.

    For a jump they are the way down, the crouch, the top and the landing. For any other action they are
    the same points of its main movement, which is the first principal component of the pose.
    """
    if len(clip) < len(KEY_POSES) + 2:
        raise InputError(f"A clip of {len(clip)} frames is too short to have key poses. Use a longer one.")
    build, bodies = build_of(clip.skeleton), body.bodies_of(clip)
    phase, edge = round(_PHASE * clip.fps), min(round(_SETTLING * clip.fps), len(clip) // 4)
    if flights := build.flights(bodies, clip.fps):
        signal = build.centres(bodies)[:, 1]
        start, stop = max(flights, key=lambda flight: flight[1] - flight[0])
        top = start + int(signal[start:stop].argmax())
    else:
        seen = quaternions.rotate(quaternions.inverse(bodies[:, :1, :4]), bodies[..., 4:] - bodies[:, :1, 4:])
        poses = seen.reshape(len(clip), -1)[np.clip(np.arange(len(clip)), edge, len(clip) - 1 - edge)]
        signal = (poses - poses[0]) @ np.linalg.eigh(np.cov(poses.T))[1][:, -1]
        start = stop = top = int(np.abs(signal).argmax())
        signal *= np.sign(signal[top])
    first = max(start - phase, min(edge, start))
    bottom = start - int(signal[first : start + 1][::-1].argmin())
    first = max(bottom - phase, min(edge, bottom))
    descent = signal[first : bottom + 1]
    halfway = first + int(np.flatnonzero(descent >= 0.5 * (descent.max() + descent[-1]))[-1])
    halfway = halfway if halfway < bottom - edge else (first + bottom) // 2
    frames = np.array([halfway, bottom, top, stop + int(signal[stop : stop + phase + 1].argmin())])
    order = np.arange(len(frames))
    return list((np.maximum.accumulate(np.clip(frames - order, 1, len(clip) - 5)) + order).tolist())


def exaggerate(
    clip: Clip,
    amounts: Mapping[str, float],
    *,
    overall: float = 1.0,
    part: str = "body",
    times: Mapping[str, float] | None = None,
) -> Clip:
    """`clip` with each key pose `amounts` times as far from the mean pose, and every pose `overall` times.

    `times` puts key poses elsewhere than `key_frames` finds them.
    """
    if overall == 1.0 and all(amount == 1.0 for amount in amounts.values()):
        return clip
    frames = dict(zip(KEY_POSES, key_frames(clip), strict=True))
    frames |= {name: round(within(clip, time) * clip.fps) for name, time in (times or {}).items()}
    if (np.diff(list(frames.values())) <= 0).any():
        order = ", ".join(f"{name} at {frame / clip.fps:.2f} s" for name, frame in frames.items())
        raise InputError(f"The key poses are out of order ({order}). Move one.")
    extra = _across_keys(
        clip, list(frames.values()), np.array([amounts.get(name, 1.0) for name in frames]) - 1
    )
    angles = _angles(clip)
    change = (overall * (1.0 + extra) - 1.0)[:, None, None] * (angles - angles.mean(axis=0))
    return _restyled(clip, angles, change, part)


def manner_of(clip: Clip) -> Manner:
    angles = _angles(clip)
    jumps = len(build_of(clip.skeleton).flights(body.bodies_of(clip), clip.fps)) == 1
    return Manner(angles.mean(axis=0), angles.std(axis=0), angles[key_frames(clip)] if jumps else None)


def imitate(clip: Clip, manner: Manner, *, amount: float = 1.0, part: str = "body") -> Clip:
    """`clip` in another's manner: through its key poses if both jump, else with its posture and swing."""
    if amount == 0.0:
        return clip
    angles, own = _angles(clip), manner_of(clip)
    if manner.key_poses is None or own.key_poses is None:
        gain = np.minimum((manner.swing + _LEAST_SWING) / (own.swing + _LEAST_SWING), _MOST_GAIN)
        change = manner.posture - own.posture + (gain - 1.0) * (angles - own.posture)
    else:
        change = _across_keys(clip, key_frames(clip), manner.key_poses - own.key_poses)
    return _restyled(clip, angles, amount * change, part)


def _angles(clip: Clip) -> Floats:
    """(frames, BODY, 3): rotation vectors that go on past half a turn, so that they never jump."""
    turns = quaternions.continuous(clip.rotations)
    turns *= np.where(turns[..., 3].sum(axis=0) < 0.0, -1.0, 1.0)[:, None]
    sines = np.maximum(np.sqrt(np.einsum("...i,...i->...", turns[..., :3], turns[..., :3])), 1e-12)
    return np.asarray(turns[..., :3] * (2.0 * np.arctan2(sines, turns[..., 3]) / sines)[..., None])


def _across_keys(clip: Clip, frames: list[int], values: Floats) -> Floats:
    """`values` at the key `frames`, fading to zero before the first and after the last."""
    fade, zero = max(round(SPAN * clip.fps), 1), np.zeros_like(values[:1])
    first = min(max(frames[0] - fade, 0), frames[0] - 1)
    last = max(min(frames[-1] + fade, len(clip) - 1), frames[-1] + 1)
    return through([first, *frames, last], np.concatenate((zero, values, zero)), np.arange(len(clip)))


def _restyled(clip: Clip, angles: Floats, change: Floats, part: str) -> Clip:
    """`clip` with a part's `angles` changed within their limits, on the same footprints and flights."""
    joints, rotations = PARTS[part], clip.rotations.copy()
    old, (low, high) = angles[:, joints], BOUNDS[:, joints]
    new = np.clip(old + change[:, joints], np.minimum(low, old), np.maximum(high, old))
    rotations[:, joints] = quaternions.from_rotvec(new)
    build, source = build_of(clip.skeleton), body.bodies_of(clip)
    bodies = body.bodies_of(replace(clip, rotations=seal(rotations)))
    holds, centres = build.holds(source), build.centres(source)
    # Legs that bend more bring the body down, if he is standing on them.
    lifted = np.sum(holds * (bodies - source)[:, h.FOOT, 5], axis=1) / np.maximum(holds.sum(axis=1), 1.0)
    standing = ease((source[:, h.HIPS, 5] / build.hips - _LYING) / (_UPRIGHT - _LYING))
    rise = build.centres(bodies)[:, 1] - centres[:, 1] - standing * lifted
    for start, stop in build.flights(source, clip.fps):  # A straight line added to a parabola keeps gravity.
        rise[start : stop + 1] = np.linspace(rise[start], rise[stop], stop - start + 1)
    centres[:, 1] += rise
    bodies = clear_arms(bodies, build.shape, source, build.shape, clip.fps)
    settle(bodies, source, centres, holds, build.masses, build.floors)
    return body.with_bodies(clip, bodies)
