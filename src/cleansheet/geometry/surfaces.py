"""Building triangle surfaces: grids, tubes and their normals. Faces are anticlockwise from outside."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats, Ints

Surface = tuple[Floats, Ints]
"""Vertices (vertices, 3) and faces (triangles, 3)."""


def unit(vectors: ArrayLike) -> Floats:
    """Each vector along the last axis at length one; zero stays zero."""
    rows = np.asarray(vectors, dtype=np.float64)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-30))


def vertex_normals(vertices: Floats, faces: Ints) -> Floats:
    """The mean of the normals of the faces round each vertex, weighted by their areas."""
    a, b, c = vertices[faces.T]
    areas = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    return unit(np.stack([np.bincount(faces.ravel(), axis, len(vertices)) for axis in areas.T], axis=1))


def loft(rings: Floats) -> Surface:
    """The skin over closed `rings` (rings, points, 3), each anticlockwise seen from the next."""
    index = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
    beside = np.roll(index, -1, axis=1)
    a, b, c, d = index[:-1], beside[:-1], beside[1:], index[1:]
    return rings.reshape(-1, 3), np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def capped(rings: Floats) -> Surface:
    """`loft`, closed at each end by a fan round the middle of its last ring."""
    points, faces = loft(rings)
    first = np.arange(rings.shape[1])
    last, middle = len(points) - 1 - first, np.full_like(first, len(points))
    fans = [np.stack([np.roll(rim, -1), rim, middle + end], axis=1) for end, rim in enumerate((first, last))]
    return np.concatenate([points, rings[[0, -1]].mean(axis=1)]), np.concatenate([faces, *fans])


def rod(start: ArrayLike, end: ArrayLike, profile: ArrayLike, *, sides: int) -> Surface:
    """A turned rod. `profile` lists (share of the way from `start` to `end`, radius)."""
    first, last = np.asarray(start, dtype=np.float64), np.asarray(end, dtype=np.float64)
    along = unit(last - first)
    across = unit(np.cross(along, np.eye(3)[np.argmin(np.abs(along))]))
    angles = np.linspace(0.0, 2.0 * np.pi, sides, endpoint=False)[:, None]
    circle = np.cos(angles) * across + np.sin(angles) * np.cross(along, across)
    shares, radii = np.asarray(profile, dtype=np.float64).T[..., None, None]
    return loft(first + shares * (last - first) + radii * circle)


def sphere(centre: ArrayLike, radius: float, *, sides: int) -> Surface:
    angles = np.linspace(0.0, np.pi, sides // 2 + 1)
    profile = np.stack([0.5 - 0.5 * np.cos(angles), radius * np.sin(angles)], axis=1)
    pole = np.array([0.0, radius, 0.0])
    return rod(np.asarray(centre) - pole, np.asarray(centre) + pole, profile, sides=sides)


def join(surfaces: Iterable[Surface]) -> Surface:
    """Several surfaces as one. No vertices are merged."""
    vertices, faces = zip(*surfaces, strict=True)
    starts = np.cumsum([0, *map(len, vertices)])
    return np.concatenate(vertices), np.concatenate([f + s for f, s in zip(faces, starts, strict=False)])
