"""Motion warping and time warping (Witkin and Popović, 1995), on any skeleton."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import curves, quaternions
from cleansheet.geometry.arrays import Floats, Ints, frozen, seal
from cleansheet.geometry.jit import kernel
from cleansheet.motion.clip import Clip, Pose, retime

SPAN = 0.4  # s either side of a key over which its change fades

_MOST_STRETCH = 20.0  # times its length that a clip may become


@dataclass(frozen=True, eq=False)
class Edited:
    """An edited clip, and how its clock relates to its source's."""

    clip: Clip
    source_times: Floats
    """(frames,): the moment of the source that each frame shows."""
    pace: Floats | float = 1.0
    """(frames,): how fast time itself runs. Slow motion changes it; a jump that lasts longer does not."""

    def time_of(self, source_time: float) -> float:
        """When the edited clip shows the source's moment `source_time`."""
        return float(np.interp(source_time, self.source_times, self.clip.times))

    def source_time(self, time: float) -> float:
        """The inverse of `time_of`."""
        return float(np.interp(time, self.clip.times, self.source_times))


def within(clip: Clip, time: float, name: str = "The time") -> float:
    """`time`, provided that it is in the clip. Half a frame beyond the end counts as the end."""
    time = require_number(name, time)
    if not 0.0 <= time <= clip.duration + 0.5 / clip.fps:
        raise InputError(f"{name} {time:g} s is outside the clip. Use 0 to {clip.duration:.2f} s.")
    return min(time, clip.duration)


def frames_around(clip: Clip, time: float) -> range:
    """The frame at `time`, or the two either side of it."""
    frame = round(within(clip, time) * clip.fps, 3)
    return range(math.floor(frame), math.ceil(frame) + 1)


def warp(clip: Clip, keys: Mapping[float, Pose], *, span: float = SPAN) -> Clip:
    """`clip` passing through each pose of `keys` at its time, with all its own detail.

    A smooth curve carries each key's change to the next key, or lets it fade over `span` seconds. Frames
    further than that from every key are untouched.
    """
    reach = max(round(require_number("span", span, low=0.0) * clip.fps), 1)
    changes: dict[int, Floats] = {}
    for time, pose in keys.items():
        if len(pose.skeleton) != len(clip.skeleton):
            raise InputError(f"The key at {time:g} s is a pose of another skeleton. Retarget it first.")
        was = clip.pose(within(clip, time))
        turn = quaternions.to_rotvec(quaternions.multiply(pose.rotations, quaternions.inverse(was.rotations)))
        changes |= dict.fromkeys(
            frames_around(clip, time), np.hstack((pose.translations - was.translations, turn))
        )
    if not any(change.any() for change in changes.values()):
        return clip
    keyed, still = np.array(list(changes)), np.zeros((len(clip.skeleton), 6))
    rests = [frame for frame in {*(keyed - reach), *(keyed + reach)} if np.abs(keyed - frame).min() >= reach]
    knots = sorted([*keyed, *rests])
    frames = slice(max(knots[0], 0), min(knots[-1], len(clip)))
    moves = through(knots, np.array([changes.get(k, still) for k in knots]), np.arange(len(clip))[frames])
    translations, rotations = clip.translations.copy(), clip.rotations.copy()
    translations[frames] += moves[..., :3]
    rotations[frames] = quaternions.multiply(quaternions.from_rotvec(moves[..., 3:]), rotations[frames])
    return replace(clip, translations=seal(translations), rotations=seal(rotations))


def time_warp(clip: Clip, keys: Mapping[float, float]) -> Edited:
    """`clip` with each moment in `keys` moved to a new time, and its speed changing smoothly.

    Time zero stays. After the last key the clip runs at its own speed.
    """
    pairs = {0.0: 0.0} | {within(clip, old): require_number("A new time", new) for old, new in keys.items()}
    old, new = np.array(sorted(pairs.items())).T
    if new[0] != 0.0 or (np.diff(new) <= 0.0).any():
        order = ", ".join(f"{a:g} to {b:g}" for a, b in zip(old, new, strict=True))
        raise InputError(f"The times ({order}) must start at 0 and keep their order.")
    if np.array_equal(old, new):
        return Edited(clip, clip.times)
    if old[-1] < clip.duration:
        old, new = np.append(old, clip.duration), np.append(new, new[-1] + clip.duration - old[-1])
    if new[-1] > _MOST_STRETCH * clip.duration * 1.001:
        raise InputError(
            f"The clip would last {new[-1]:g} s. Make it at most {_MOST_STRETCH:g} times as long."
        )
    inner: list[curves.Tangent] = ["smooth"] * (len(old) - 2)
    clock = curves.Curve.through(new, old, tangents=["linear", *inner, "linear"])
    times = clock(np.arange(max(math.ceil(new[-1] * clip.fps - 1e-3), 1) + 1) / clip.fps)
    return Edited(retime(clip, times, fps=clip.fps), times)


def through(knots: list[int], values: Floats, frames: Ints) -> Floats:
    """Smooth curves through `values` (knots, ...) at the frames `knots`, read at `frames`."""
    columns = _through(frozen(knots), frozen(values.reshape(len(knots), -1)), frozen(frames))
    return columns.reshape(len(frames), *values.shape[1:])


@kernel
def _through(knots: Floats, values: Floats, frames: Floats) -> Floats:
    keys, out = np.zeros((len(knots), 4)), np.empty((len(frames), values.shape[1]))
    for column in range(values.shape[1]):
        for key in range(len(knots)):
            keys[key, curves.TIME], keys[key, curves.VALUE] = knots[key], values[key, column]
        curves.smooth_tangents(keys)
        for row in range(len(frames)):
            out[row, column] = curves.value_at(keys, frames[row])
    return out
