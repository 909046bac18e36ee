"""Places (see `facing`) in arrays, `(..., 3)`: a body's track over the ground."""

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip

HEADING = 1
GROUND = slice(None, None, 2)
"""The x and z of a place or a point."""


def track_of(clip: Clip) -> Floats:
    """(frames, 3): `facing.place_of` for a clip on a standard skeleton. The heading does not wrap."""
    track, hips = clip.translations[:, h.HIPS].copy(), clip.rotations[:, h.HIPS]
    track[:, HEADING] = np.unwrap(2.0 * np.arctan2(hips[:, 1], hips[:, 3]))
    return track


def turned(vectors: ArrayLike, headings: ArrayLike) -> Floats:
    x, y, z = np.moveaxis(np.asarray(vectors, dtype=np.float64), -1, 0)
    cosine, sine = np.cos(headings), np.sin(headings)
    return np.stack(np.broadcast_arrays(cosine * x + sine * z, y, cosine * z - sine * x), axis=-1)


def compose(places: Floats, steps: ArrayLike) -> Floats:
    """Where `steps`, each in the frame of its place, lead."""
    return places + turned(steps, places[..., HEADING])


def between(places: Floats, others: Floats) -> Floats:
    """The steps from `places` to `others`: the inverse of `compose`."""
    return turned(others - places, -places[..., HEADING])


def walk(start: Floats, steps: Floats) -> Floats:
    """(n + 1, 3): `start`, and where each of n `steps` leads from the one before."""
    headings = start[HEADING] + np.cumsum(steps[:, HEADING]) - steps[:, HEADING]
    return np.cumsum(np.vstack((start, turned(steps, headings))), axis=0)


def seen_from(places: Floats, points: Floats) -> Floats:
    """`points` in the frames of `places`. Their heights are kept."""
    return turned(points - places * (1.0, 0.0, 1.0), -places[..., HEADING])


def turn_of(headings: ArrayLike) -> Floats:
    """Headings as quaternions."""
    return quaternions.from_rotvec(np.multiply.outer(headings, (0.0, 1.0, 0.0)))


def carried(clip: Clip, old: Floats, new: Floats) -> Clip:
    """A clip on a standard skeleton, moved from the place `old` to `new`. Either may be one a frame."""
    root = turned(seen_from(old, clip.translations[:, h.HIPS]), new[..., HEADING]) + new * (1.0, 0.0, 1.0)
    rotations = clip.rotations.copy()
    rotations[:, h.HIPS] = quaternions.multiply(turn_of((new - old)[..., HEADING]), rotations[:, h.HIPS])
    return Clip.from_root(clip.skeleton, root, seal(rotations), fps=clip.fps, name=clip.name)
