"""Where nodes are: FBX's pivot stack and its three ways of inheriting scale.

A node's local matrix is `T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹`, of which T, R and S are animated.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.formats.fbx.records import LARGEST, damaged
from cleansheet.formats.fbx.scene import Item
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats

CHANNELS = ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")
TRANSLATION, ROTATION, SCALING = range(3)

_ORDERS = dict(enumerate(("XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX")))  # The first axis turns first.
_SCALE_AS_MATRIX, _SCALE_COMPENSATED = 1, 2  # InheritType. With 0, a parent's scale acts in the child's axes.


def from_degrees(order: str, degrees: ArrayLike) -> Floats:
    """Quaternions from angles (..., 3) about X, Y and Z, applied in `order`."""
    return quaternions.from_euler(order[::-1], np.radians(degrees)[..., _columns(order)])


def to_degrees(order: str, rotations: Floats) -> Floats:
    """The inverse of `from_degrees`."""
    return np.degrees(quaternions.to_euler(order[::-1], rotations))[..., np.argsort(_columns(order))]


def _columns(order: str) -> list[int]:
    return ["XYZ".index(axis) for axis in reversed(order)]


def geometric(model: Item) -> Floats:
    """The matrix that moves a node's own mesh and none of its children."""
    matrix = np.eye(4)
    turn = quaternions.to_matrix(from_degrees("XYZ", model.triple("GeometricRotation")))
    matrix[:3, :3] = turn * model.triple("GeometricScaling", 1.0)
    matrix[:3, 3] = model.triple("GeometricTranslation")
    return matrix


def relative(parent: Floats, child: Floats) -> Floats:
    """The world matrix `child` in the frame of `parent`, which may be scaled to nothing."""
    undo, matrix = np.linalg.pinv(parent[:3, :3]), np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = undo @ child[:3, :3], undo @ (child[:3, 3] - parent[:3, 3])
    return matrix


class Hierarchy:
    """Nodes, parents first, ready to be posed for many frames at once. `frame` moves them all."""

    def __init__(
        self, models: Sequence[Item], parents: Sequence[int], *, frame: Floats | None = None
    ) -> None:
        def triples(name: str, default: float = 0.0) -> Floats:
            return np.array([model.triple(name, default) for model in models])

        self.models, self.parents = models, np.array(parents)
        self._frame = np.eye(4) if frame is None else frame
        self.defaults = np.stack([triples(name, float(name == CHANNELS[SCALING])) for name in CHANNELS], 1)
        """(nodes, channels, 3): the values that hold where no curve drives them."""
        # The order and the fixed rotations count only where RotationActive is set.
        active = np.array([bool(model.number("RotationActive")) for model in models])
        self.orders = [
            _ORDERS.get(int(model.number("RotationOrder")) if on else 0, "XYZ")
            for model, on in zip(models, active, strict=True)
        ]
        self._before = from_degrees("XYZ", triples("PreRotation") * active[:, None])
        self._after = quaternions.inverse(from_degrees("XYZ", triples("PostRotation") * active[:, None]))
        self._scaling_pivot, pivot = triples("ScalingPivot"), triples("RotationPivot")
        self._outer = triples("RotationOffset") + pivot
        self._inner = triples("ScalingOffset") + self._scaling_pivot - pivot
        self._inherit = np.array([model.number("InheritType") for model in models])
        depths: list[int] = []
        for parent in parents:
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        self._generations = [np.flatnonzero(np.equal(depths, depth)) for depth in range(1, max(depths) + 1)]

    def world(self, values: Floats) -> Floats:
        """World matrices (frames, nodes, 4, 4) from channel `values` (frames, nodes, channels, 3)."""
        turns, scales = self._turns(values[:, :, ROTATION]), values[:, :, SCALING]
        arms = self._inner - scales * self._scaling_pivot
        places = values[:, :, TRANSLATION] + self._outer + _apply(turns, arms)
        # A node's linear part is its unscaled axes times the scale that it carries, filled in from the roots
        # down. `passed` is the scale that it took from above in its own axes.
        carried, passed = scales.copy(), np.ones(scales.shape)
        for nodes in self._generations:
            above, rule = self.parents[nodes], self._inherit[nodes, None]
            linear = turns[:, above] * carried[:, above, None, :]
            places[:, nodes] = places[:, above] + _apply(linear, places[:, nodes])
            base = np.where(rule[..., None] == _SCALE_AS_MATRIX, linear, turns[:, above])
            turns[:, nodes] = base @ turns[:, nodes]
            taken = np.where(rule == _SCALE_COMPENSATED, passed[:, above], carried[:, above])
            passed[:, nodes] = np.where(rule == _SCALE_AS_MATRIX, 1.0, taken)
            carried[:, nodes] *= passed[:, nodes]
        world = np.zeros((*places.shape[:-1], 4, 4))
        world[..., :3, :3] = turns * carried[..., None, :]
        world[..., :3, 3], world[..., 3, 3] = places, 1.0
        if not (np.abs(world) <= LARGEST).all():
            raise damaged("a node is moved or scaled beyond all measure")
        return self._frame @ world

    def rest(self, bound: Mapping[Item, Floats]) -> Floats:
        """World matrices (nodes, 4, 4) in the pose that the skin was `bound` in, else as the file was saved.

        A character is often saved in the middle of a move, but bound in a T-pose or an A-pose.
        """
        saved: Floats = self.world(self.defaults[None])[0]
        known = [node for node, model in enumerate(self.models) if model in bound]
        if not known:
            return saved
        rest = saved.copy()
        rest[known] = [self._frame @ bound[self.models[node]] for node in known]
        sizes, saved_sizes = np.linalg.det(rest[known, :3, :3]), np.linalg.det(saved[known, :3, :3])
        if not saved_sizes.all() or not np.allclose(sizes, saved_sizes, rtol=0.01, atol=0.0):
            return saved  # It was resized after binding, and the takes are at the new size.
        for node, (model, parent) in enumerate(zip(self.models, self.parents, strict=True)):
            if parent >= 0 and model not in bound:
                rest[node] = rest[parent] @ relative(saved[parent], saved[node])
        return rest

    def _turns(self, degrees: Floats) -> Floats:
        turns = np.empty((*degrees.shape[:-1], 4))
        for order in set(self.orders):
            nodes = [node for node, own in enumerate(self.orders) if own == order]
            turns[:, nodes] = from_degrees(order, degrees[:, nodes])
        turns = quaternions.multiply(self._before, quaternions.multiply(turns, self._after))
        return np.ascontiguousarray(quaternions.to_matrix(turns))


def _apply(linear: Floats, vectors: Floats) -> Floats:
    return (linear @ vectors[..., None])[..., 0]
