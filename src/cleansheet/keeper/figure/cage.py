"""Box modelling: a coarse cage of quads, grown ring by ring and then smoothed."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.keeper.figure.shell import Shell, edge_ends, edge_keys, shell

Loop = list[int]
"""A closed run of a cage's vertices."""


def outline(sides: int, *, squareness: float = 2.0, phase: float = 0.0) -> tuple[Floats, Floats]:
    """Points (u, v) that smooth to a unit superellipse, starting `phase` steps past +v toward +u."""
    step = 2.0 * np.pi / sides
    angles = step * (np.arange(sides) + phase)
    u, v = np.sin(angles), np.cos(angles)
    shrinkage = (3.0 + np.cos(step)) / 4.0
    size = shrinkage * (np.abs(u) ** squareness + np.abs(v) ** squareness) ** (1.0 / squareness)
    return u / size, v / size


def ease(values: Floats, start: float, end: float) -> Floats:
    """0 at `start` and before, 1 at `end` and beyond, and smooth between."""
    share = np.clip((values - start) / (end - start), 0.0, 1.0)
    return np.asarray(share * share * (3.0 - 2.0 * share))


class Cage:
    """A surface under construction. Every loop must be closed before it is smoothed."""

    def __init__(self) -> None:
        self._points: list[Floats] = []
        self._quads: list[tuple[int, int, int, int]] = []
        self._materials: list[int] = []

    def add(self, points: ArrayLike) -> Loop:
        first = len(self._points)
        self._points.extend(np.asarray(points, dtype=np.float64))
        return list(range(first, len(self._points)))

    def bridge(self, below: Loop, above: Loop, material: int, *, gaps: Collection[int] = ()) -> None:
        """Join two loops point to point, leaving out the quads that start at `gaps`."""
        for index in range(len(below)):
            if index not in gaps:
                after = (index + 1) % len(below)
                self._quads.append((below[index], below[after], above[after], above[index]))
                self._materials.append(material)

    def grow(self, opening: Loop, rings: Sequence[tuple[int, Floats]]) -> None:
        """Grow a closed limb from an opening, through (material, points) rings that share one order."""
        loop = self._onward(opening)
        count, rim = len(loop), np.array([self._points[index] for index in loop])
        orders = [(start + way * np.arange(count)) % count for start in range(count) for way in (1, -1)]
        order = min(orders, key=lambda order: float(np.square(rings[0][1][order] - rim).sum()))
        for material, points in rings:
            following = self.add(points[order])
            self.bridge(loop, following, material)
            loop = following
        self.close(loop, rings[-1][0])

    def close(self, opening: Loop, material: int) -> None:
        """Cap an opening that has an even number of vertices."""
        loop = self._onward(opening)
        (middle,) = self.add([np.mean([self._points[index] for index in loop], axis=0)])
        for index in range(0, len(loop), 2):
            self._quads.append((loop[index - 2], loop[index - 1], loop[index], middle))
            self._materials.append(material)

    def smoothed(self) -> Shell:
        """One step of Catmull and Clark's subdivision, as triangles."""
        used, quads = np.unique(self._quads, return_inverse=True)
        points, quads = np.array(self._points)[used], quads.reshape(-1, 4)
        keys, edges = np.unique(edge_keys(quads), return_inverse=True)
        edges = edges.reshape(-1, 4)
        centres, middles = points[quads].mean(axis=1), points[edge_ends(keys)].mean(axis=0)
        beside = np.repeat(centres, 4, axis=0)
        valence = np.bincount(quads.ravel())[:, None]
        pull = _means(quads, beside) + 2.0 * _means(quads, middles[edges.ravel()])
        smooth = [(pull + (valence - 3) * points) / valence, (middles + _means(edges, beside)) / 2.0, centres]
        after = len(points) + edges
        centre = np.broadcast_to(len(points) + len(keys) + np.arange(len(quads))[:, None], quads.shape)
        faces = np.stack([quads, after, centre, quads, centre, np.roll(after, 1, axis=1)], axis=-1)
        return shell((np.concatenate(smooth), faces.reshape(-1, 3)), np.repeat(self._materials, 8))

    def _onward(self, loop: Loop) -> Loop:
        """`loop`, running the way that new quads must for them to face as their neighbours do."""
        taken = {(quad[corner - 1], quad[corner]) for quad in self._quads for corner in range(4)}
        return loop[::-1] if any((loop[i - 1], loop[i]) in taken for i in range(len(loop))) else loop


def tube(rings: Sequence[tuple[int, Floats]]) -> Shell:
    """A smooth closed shape through (material, points) rings."""
    cage = Cage()
    start = cage.add(rings[0][1])
    cage.close(start, rings[0][0])
    cage.grow(start, rings[1:])
    return cage.smoothed()


def _means(owners: Ints, values: Floats) -> Floats:
    sums = np.stack([np.bincount(owners.ravel(), axis) for axis in values.T], axis=1)
    return np.asarray(sums / np.bincount(owners.ravel())[:, None])
