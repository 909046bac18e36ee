"""Gaussian smoothing over time."""

import math

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip


def smoothed(values: Floats, spread: float) -> Floats:
    """`values` (frames, ...) averaged over a bell `spread` frames wide. The ends keep value and slope."""
    radius = min(math.ceil(3.0 * spread), len(values) - 1)
    if radius < 1:
        return values.copy()
    bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) / spread) ** 2)
    padded = np.concatenate(
        (2.0 * values[0] - values[radius:0:-1], values, 2.0 * values[-1] - values[-2 : -radius - 2 : -1])
    )
    return np.asarray(
        np.lib.stride_tricks.sliding_window_view(padded, len(bell), axis=0) @ (bell / bell.sum())
    )


def soften(clip: Clip, spread: float) -> Clip:
    """`clip` with every joint's motion smoothed over `spread` seconds."""
    rotations = smoothed(quaternions.continuous(clip.rotations), spread * clip.fps)
    rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
    translations = smoothed(clip.translations, spread * clip.fps)
    return Clip(clip.skeleton, translations, rotations, fps=clip.fps, name=clip.name, scales=clip.scales)
