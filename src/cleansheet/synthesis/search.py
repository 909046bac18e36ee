"""The nearest of many feature vectors, exactly, by a tree of bounding boxes.

The vectors are turned onto their principal axes, where boxes fit them tightly. Each node holds the
boxes of `_WIDTH` children side by side, and each leaf as many vectors, so that one vector instruction
measures them all.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel

FEATURES = 27
"""The length of a vector. It is fixed so that the compiler can unroll the loops over it."""

_WIDTH = 16
_BLOCK = FEATURES * _WIDTH
_UNROLLED = 9  # Axes of a box at a time: with more, LLVM neither unrolls nor vectorises.
_STACK = 16 * _WIDTH  # A node's children at each level, for more levels than memory could hold.
_SAMPLE = 256  # Vectors looked at to choose the axis of a split.

Singles = NDArray[np.float32]


class Index(NamedTuple):
    axes: Floats
    """(FEATURES, FEATURES): the principal axes, as rows."""
    boxes: Singles
    """(nodes, 2 * _BLOCK): the children's low corners and then their high ones. The root is first."""
    children: Ints
    """(nodes,): each node's first child. Leaves are numbered after the nodes."""
    leaves: Singles
    """(leaves, _BLOCK)."""
    labels: Ints
    """(leaves * _WIDTH,): what `nearest` calls each vector."""


def build_index(vectors: Floats, labels: Ints) -> Index:
    """An index of one or more `vectors` (n, FEATURES)."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.ascontiguousarray(np.linalg.eigh(centred.T @ centred)[1].T[::-1])
    points = (vectors @ axes.T).astype(np.float32)
    order = _filled(_kd_order(points), "edge").ravel()
    leaves = points[order].reshape(-1, _WIDTH, FEATURES)
    low, high = leaves.min(axis=1), leaves.max(axis=1)
    levels: list[Singles] = []
    while not levels or len(low) > 1:
        # A child that does not exist has an inside-out box, which is infinitely far from everything.
        low, high = (
            _filled(low, "constant", constant_values=np.inf),
            _filled(high, "constant", constant_values=-np.inf),
        )
        levels.insert(0, np.concatenate((_side_by_side(low), _side_by_side(high)), axis=1))
        low, high = low.min(axis=1), high.max(axis=1)
    ends = np.cumsum([len(level) for level in levels])
    children = [end + _WIDTH * np.arange(len(level)) for end, level in zip(ends, levels, strict=True)]
    return Index(axes, np.concatenate(levels), np.concatenate(children), _side_by_side(leaves), labels[order])


def nearest(index: Index, query: Floats, bound: float = math.inf) -> tuple[int, float]:
    """The nearest vector's label and squared distance, or -1 and `bound` if none is nearer than that."""
    return _nearest(*index, query, bound)


def _kd_order(points: Singles) -> Ints:
    """An order in which every aligned run of `_WIDTH` to a power is a cell of a k-d tree."""
    order, waiting = np.arange(len(points)), [(0, len(points))]
    while waiting:
        start, stop = waiting.pop()
        if (count := stop - start) > _WIDTH:
            unit = _WIDTH
            while unit * _WIDTH < count:
                unit *= _WIDTH
            half, rows = unit * (-(-count // unit) // 2), order[start:stop]
            axis = points[rows[:: 1 + count // _SAMPLE]].var(axis=0).argmax()
            order[start:stop] = rows[np.argpartition(points[rows, axis], half)]
            waiting += (start, start + half), (start + half, stop)
    return order


def _filled(rows: NDArray[Any], mode: Any, **options: float) -> NDArray[Any]:
    """`rows` in groups of `_WIDTH`, the last one padded."""
    padding = [(0, -len(rows) % _WIDTH), *[(0, 0)] * (rows.ndim - 1)]
    return np.reshape(np.pad(rows, padding, mode, **options), (-1, _WIDTH, *rows.shape[1:]))


def _side_by_side(groups: Singles) -> Singles:
    return np.ascontiguousarray(groups.swapaxes(1, 2)).reshape(len(groups), _BLOCK)


@kernel
def _nearest(
    axes: Floats, boxes: Singles, children: Ints, leaves: Singles, labels: Ints, query: Floats, bound: float
) -> tuple[int, float]:
    point, costs = np.empty(FEATURES, np.float32), np.empty(_WIDTH, np.float32)
    for axis in range(FEATURES):
        along = 0.0
        for feature in range(FEATURES):
            along += axes[axis, feature] * query[feature]
        point[axis] = along
    nodes, least = np.empty(_STACK, np.int64), np.empty(_STACK, np.float32)
    nodes[0], least[0], top, best = 0, 0.0, 1, -1
    while top:
        top -= 1
        node = nodes[top]
        if least[top] >= bound:
            continue
        if node >= len(boxes):
            leaf = node - len(boxes)
            _to_vectors(leaves[leaf], point, costs)
            for lane in range(_WIDTH):
                if costs[lane] < bound:
                    best, bound = leaf * _WIDTH + lane, costs[lane]
            continue
        _to_boxes(boxes[node], point, costs)
        first = top
        for lane in range(_WIDTH):
            if costs[lane] < bound:
                # The nearest child goes on top: what it holds will rule out most of the others.
                slot = top
                while slot > first and least[slot - 1] < costs[lane]:
                    nodes[slot], least[slot] = nodes[slot - 1], least[slot - 1]
                    slot -= 1
                nodes[slot], least[slot] = children[node] + lane, costs[lane]
                top += 1
    return (labels[best] if best >= 0 else -1), bound


@kernel
def _to_vectors(leaf: Singles, point: Singles, costs: Singles) -> None:
    for lane in range(len(costs)):
        cost = np.float32(0.0)
        for axis in range(FEATURES):
            gap = leaf[axis * _WIDTH + lane] - point[axis]
            cost += gap * gap
        costs[lane] = cost


@kernel
def _to_boxes(node: Singles, point: Singles, costs: Singles) -> None:
    costs[:] = 0.0
    for first in range(0, FEATURES, _UNROLLED):
        lows, highs, part = node[first * _WIDTH :], node[_BLOCK + first * _WIDTH :], point[first:]
        for lane in range(len(costs)):
            cost = costs[lane]
            for axis in range(_UNROLLED):
                gap = (
                    min(max(part[axis], lows[axis * _WIDTH + lane]), highs[axis * _WIDTH + lane]) - part[axis]
                )
                cost += gap * gap
            costs[lane] = cost
