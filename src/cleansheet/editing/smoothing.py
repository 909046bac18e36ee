"""Gaussian smoothing over time."""

import math
from typing import Any, Literal

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip

Ends = Literal["keep", "level", "hold"]

_PADDING: dict[Ends, dict[str, Any]] = {
    "keep": {"mode": "reflect", "reflect_type": "odd"},
    "level": {"mode": "reflect"},
    "hold": {"mode": "edge"},
}


def smoothed(values: Floats, spread: float, *, ends: Ends = "keep") -> Floats:
    """`values` (frames, ...) averaged over a bell `spread` frames wide. See `windows` for `ends`."""
    if spread <= 0.0:
        return values.copy()
    near = windows(values, spread, ends=ends)
    bell = np.exp(-0.5 * ((np.arange(near.shape[-1]) - near.shape[-1] // 2) / spread) ** 2)
    return np.asarray(near @ (bell / bell.sum()))


def windows(values: Floats, spread: float, *, ends: Ends) -> Floats:
    """(*values.shape, window): the frames within three `spread`s of each.

    Past its ends the motion is continued so as to `keep` their value and slope, or mirrored so that
    they `level` off, or taken to `hold` still.
    """
    reach = math.ceil(3.0 * spread)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), **_PADDING[ends])
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0)


def soften(clip: Clip, spread: float) -> Clip:
    """`clip` with every joint's motion smoothed over `spread` seconds."""
    rotations = smoothed(quaternions.continuous(clip.rotations), spread * clip.fps)
    rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
    translations = smoothed(clip.translations, spread * clip.fps)
    return Clip(clip.skeleton, translations, rotations, fps=clip.fps, name=clip.name, scales=clip.scales)
