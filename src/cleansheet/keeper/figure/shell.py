"""A closed surface with a material on each face, and painting on it with crisp edges."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.surfaces import Surface, join, unit, vertex_normals

Region = Callable[[Floats, Floats, Floats], Sequence[Floats]]
"""From x, y and z to some smooth fields. The region is where all of them are negative."""

_MIRROR = np.array([-1.0, 1.0, 1.0])
_SLIVER = 0.02  # No cut comes nearer to a vertex than this share of the edge.


@dataclass(frozen=True, eq=False)
class Shell:
    points: Floats
    normals: Floats
    faces: Ints
    materials: Ints
    """(triangles,): indices into `kit.MATERIALS`."""


def shell(surface: Surface, materials: ArrayLike) -> Shell:
    """A smooth shell from a closed surface, turned right side out."""
    points, faces = surface
    if np.linalg.det((points - points.mean(axis=0))[faces]).sum() < 0.0:
        faces = faces[:, ::-1]
    paints = np.broadcast_to(np.asarray(materials, np.int64), len(faces))
    return Shell(points, vertex_normals(points, faces), faces, paints)


def merged(shells: Iterable[Shell]) -> Shell:
    parts = list(shells)
    points, faces = join((part.points, part.faces) for part in parts)
    normals = np.concatenate([part.normals for part in parts])
    return Shell(points, normals, faces, np.concatenate([part.materials for part in parts]))


def mirrored(left: Shell) -> Shell:
    return Shell(left.points * _MIRROR, left.normals * _MIRROR, left.faces[:, ::-1], left.materials)


def moved(part: Shell, offset: ArrayLike) -> Shell:
    return replace(part, points=part.points + np.asarray(offset))


def painted(part: Shell, material: int, region: Region, *, over: int) -> Shell:
    """`part` with `material` in place of `over` within `region`. Faces are cut along its outline."""
    fields = np.stack(region(*part.points.T), axis=1)
    rows, faces, materials = np.hstack([part.points, part.normals, fields]), part.faces, part.materials
    for column in range(6, rows.shape[1]):
        touched = (materials == over) & (rows[:, 6:][faces].min(axis=1) < 0.0).all(axis=1)
        keys = np.unique(edge_keys(faces[touched]))
        keys = keys[np.prod(rows[edge_ends(keys), column], axis=0) < 0.0]
        first, second = rows[edge_ends(keys)]
        share = np.clip(first[:, column] / (first[:, column] - second[:, column]), _SLIVER, 1.0 - _SLIVER)
        cuts = first + share[:, None] * (second - first)
        cuts[:, column] = 0.0
        for _ in range(2):  # An outline crosses at most two edges of a face.
            faces, materials = _split(faces, materials, keys, len(rows))
        rows = np.concatenate([rows, cuts])
    inside = (materials == over) & (rows[:, 6:][faces].sum(axis=1) < 0.0).all(axis=1)
    return Shell(rows[:, :3], unit(rows[:, 3:6]), faces, np.where(inside, material, materials))


def polygon(u: Floats, v: Floats, corners: ArrayLike) -> list[Floats]:
    """Fields for the inside of a convex polygon whose `corners` run anticlockwise in (u, v)."""
    starts = np.asarray(corners, dtype=np.float64)
    sides = np.roll(starts, -1, axis=0) - starts
    return [dv * (u - a) - du * (v - b) for (a, b), (du, dv) in zip(starts, sides, strict=True)]


def edge_keys(faces: Ints) -> Ints:
    """One number for the edge from each corner to the next, the same from either side."""
    following = np.roll(faces, -1, axis=1)
    return np.asarray(np.minimum(faces, following) << 32 | np.maximum(faces, following))


def edge_ends(keys: Ints) -> Ints:
    """(2, edges): the vertices that `keys` stand for."""
    return np.stack([keys >> 32, keys & 0xFFFFFFFF])


def _split(faces: Ints, materials: Ints, keys: Ints, first_new: int) -> tuple[Ints, Ints]:
    """Halve each face that has an edge among the sorted `keys`, whose new vertices follow in that order."""
    own = edge_keys(faces)
    hits = np.isin(own, keys)
    cut = np.flatnonzero(hits.any(axis=1))
    corner = hits[cut].argmax(axis=1)
    a, b, c = (faces[cut, (corner + step) % 3] for step in range(3))
    middle = first_new + np.searchsorted(keys, own[cut, corner])
    halves = np.concatenate([faces, np.stack([middle, b, c], axis=1)])
    halves[cut] = np.stack([a, middle, c], axis=1)
    return halves, np.concatenate([materials, materials[cut]])
