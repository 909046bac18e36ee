"""Where the hips go, when only the pose and their acceleration are known.

What rests on the ground is still and at height zero, and the accelerometer carries him from one contact
to the next. Both are noisy, so the path is their least-squares compromise over the whole trial.
"""

from dataclasses import replace

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d

from cleansheet.editing.ground import floors
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.mass import GRAVITY
from cleansheet.motion.shape import standard_shape

# The doubt about each kind of evidence, for one sample at 100 Hz. Our estimates.
_ACCELERATION, _SLIP, _HEIGHT = 1.0, 0.1, 0.015  # m/s², m/s, m
_TOUCH = 0.03  # m above the lowest part of the body at which another part may be on the ground too
_HEEL = (0.0, -1.0, -0.4)  # from the ankle, in ankle heights
_FALLING = 0.4  # of his weight: with less on the ground he is in the air
_DOUBTS = (8.0, 4.0, 2.0)  # Each pass believes fewer contacts: those within this many doubts of the path.


def with_travel(clip: Clip, acceleration: Floats) -> Clip:
    """`clip`, whose hips stay at the origin, carried by its contacts and their `acceleration` (frames, 3)."""
    fps, table = clip.fps, floors(clip.skeleton, standard_shape(clip.skeleton))
    places, turns = (values[:, : h.BODY] for values in clip.world_transforms())
    # A foot lands on its heel, and the ankle rolls on over it.
    heels = clip.skeleton.rest_transforms()[0][h.FOOT, 1, None] * np.array(_HEEL)
    places[:, list(h.FOOT)] += quaternions.rotate(turns[:, list(h.FOOT)], heels)
    heights = places[..., 1] - np.where(np.isin(np.arange(h.BODY), h.FOOT), 0.0, table[:, 3])
    lowest = heights.min(axis=1)
    load = 1.0 + gaussian_filter1d(acceleration[:, 1], 0.02 * fps) / GRAVITY
    standing = np.clip(load / _FALLING - 1.0, 1e-6, 1.0)
    touching = (standing[:, None] * np.exp(-(((heights - lowest[:, None]) / _TOUCH) ** 2)))[1:]
    strides = -np.diff(places, axis=0)  # The hips' step if that joint is still.

    contacts, grounded = touching, standing
    for doubt in (*_DOUBTS, np.inf):
        total = contacts.sum(axis=1)
        steps = (contacts[..., None] * strides).sum(axis=1) / total[:, None]
        moving = (np.minimum(total, 1.0) * (fps / _SLIP) ** 2, steps)
        pushed = (np.full(len(clip) - 2, (fps**2 / _ACCELERATION) ** 2), acceleration[1:-1] / fps**2)
        # Across the ground only the first frame's place is known.
        start = (np.eye(1, len(clip))[0] * moving[0].max(), np.zeros((len(clip), 3)))
        path = _compromise(start, moving, pushed)
        level = (grounded / _HEIGHT**2, np.outer(-lowest, np.ones(3)))
        path[:, 1] = _compromise(level, moving, pushed)[:, 1]
        slips = np.linalg.norm(np.diff(path, axis=0)[:, None] - strides, axis=2) * fps
        contacts = touching / (1.0 + (slips / (doubt * _SLIP)) ** 2) ** 2
        grounded = standing / (1.0 + (np.maximum(path[:, 1] + lowest, 0.0) / (doubt * _HEIGHT)) ** 2) ** 2
    translations = clip.translations.copy()
    translations[:, h.HIPS] = path
    return replace(clip, translations=translations)


def _compromise(*orders: tuple[Floats, Floats]) -> Floats:
    """The path that best meets weights and wanted values for itself, its first and its second differences."""
    frames = len(orders[0][0])
    bands, pull = np.zeros((3, frames)), np.zeros((frames, 3))
    for (weights, wanted), stencil in zip(orders, ((1.0,), (-1.0, 1.0), (1.0, -2.0, 1.0)), strict=True):
        for i, a in enumerate(stencil):
            pull[i : i + len(weights)] += a * weights[:, None] * wanted
            for j, b in enumerate(stencil[i:]):
                bands[j, i : i + len(weights)] += a * b * weights
    return np.asarray(solveh_banded(bands, pull, lower=True))
