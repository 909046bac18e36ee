"""From a scene's tree of scaled nodes to rigid joints.

A node's world matrix is split into a rigid part, which becomes its joint, and a *stretch* (scale, shear,
mirroring). The stretch at rest is folded into the meshes, and its change over time is `Clip.scales`.
Matrices are (..., 4, 4) and act on column vectors.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike
from cleansheet.formats import limits
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen, seal
from cleansheet.geometry.jit import kernel
from cleansheet.motion.character import Mesh, matrices
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

_SAME = 1e-5  # Relative difference that single-precision files cannot be trusted to mean.


def unique_names(names: Iterable[str], *, blank: str = "joint") -> tuple[str, ...]:
    """`names` with repeats numbered (`Arm`, `Arm_2`) and blanks filled. A name that is unique is kept."""
    given = list(names)
    taken, counts, result = set(given), dict[str, int](), []
    for name in given:
        stem = name if name.strip() else blank
        if stem != name or stem in counts:
            number = counts.get(stem, 0) + 1
            while f"{stem}_{number}" in taken:
                number += 1
            counts[stem], name = number, f"{stem}_{number}"
            taken.add(name)
        else:
            counts[stem] = 1
        result.append(name)
    return tuple(result)


def parents_first(parents: Sequence[int], source: PathLike) -> list[int]:
    """Node indices in depth-first order, given each node's parent or -1. Refuses a cycle."""
    limits.NODES.check(len(parents), source)
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for node, parent in enumerate(parents):
        children[parent].append(node)
    order, waiting = [], [(root, 1) for root in reversed(children[-1])]
    while waiting:
        node, depth = waiting.pop()
        limits.NESTING.check(depth, source)
        order.append(node)
        waiting += [(child, depth + 1) for child in reversed(children[node])]
    if len(order) != len(parents):
        raise InputError(f"{source} has a cycle: a node is its own ancestor. Export it again.")
    return order


def kept_parents(parents: Sequence[int], kept: Sequence[int]) -> list[int]:
    """For each of the `kept` nodes, the place in `kept` of its nearest kept ancestor, or -1."""
    places, result = {node: place for place, node in enumerate(kept)}, []
    for node in kept:
        above = parents[node]
        while above >= 0 and above not in places:
            above = parents[above]
        result.append(places.get(above, -1))
    return result


@kernel
def to_world(parents: Ints, frames: Floats) -> None:
    """Turn local matrices (frames, nodes, 4, 4) into world ones, in place. Parents come first."""
    for nodes in frames:
        for node in range(len(parents)):
            if parents[node] >= 0:
                above, matrix = nodes[parents[node]], nodes[node]
                for column in range(4):
                    local = _column(matrix, column)
                    for row in range(3):
                        matrix[row, column] = vec.dot(vec.at(above, row), local)
                for row in range(3):
                    matrix[row, 3] += above[row, 3]


@dataclass(frozen=True, eq=False)
class RigidTree:
    """A skeleton made from nodes, which turns those nodes' animations and meshes into its own."""

    skeleton: Skeleton
    stretch: Floats
    """(joints, 4, 4): from each node's frame to its joint's, at rest."""

    @classmethod
    def from_world(cls, names: Iterable[str], parents: Sequence[int], world: Floats) -> "RigidTree":
        """From nodes, parents first, and their world matrices (nodes, 4, 4) at rest."""
        offsets, rotations, linear = (part[0] for part in _split(frozen(parents, np.int64), world[None]))
        linear[_is_flat(linear)] = np.eye(3)  # A node scaled to nothing may still grow in a clip.
        stretch = np.tile(np.eye(4), (len(world), 1, 1))
        stretch[:, :3, :3] = linear
        return cls(Skeleton(unique_names(names), parents, offsets, rotations=rotations), stretch)

    def clip(self, world: Floats | Iterable[Floats], *, fps: float, name: str) -> Clip:
        """A clip from the nodes' world matrices (frames, nodes, 4, 4), whole or in runs of frames."""
        undo, runs = frozen(np.linalg.inv(self.stretch[:, :3, :3])), []
        for run in [world] if isinstance(world, np.ndarray) else world:
            places, turns, linear = _split(self.skeleton.parents, run)
            runs.append((places, turns, _swelling(linear, undo)))
        translations, rotations, scales = (seal(np.concatenate(part)) for part in zip(*runs, strict=True))
        swells = scales.max() > 1.0 + 10 * _SAME or scales.min() < 1.0 - 10 * _SAME
        rotations = seal(quaternions.continuous(rotations))
        return Clip(
            self.skeleton, translations, rotations, fps=fps, name=name, scales=scales if swells else None
        )

    def bind(self, mesh: Mesh, binds: Floats) -> Mesh:
        """`mesh` on the skeleton, given `binds` (nodes, 4, 4) from its vertices to each node's frame.

        Only the rows of nodes that carry weight are used. Weights must already sum to one.
        """
        rest = matrices(*self.skeleton.rest_transforms())
        load = np.bincount(mesh.joints.ravel(), mesh.weights.ravel(), len(rest))
        used, palette = load > 0.0, rest @ self.stretch @ binds
        # If every joint agrees on where the mesh is at rest, it was bound at rest and is simply put there.
        place = palette[load.argmax()]
        if _is_flat(place[:3, :3]):
            place = np.eye(4)
        placed, drift = _placed(mesh, place), palette[used] @ np.linalg.inv(place) - np.eye(4)
        size = np.abs(placed.vertices).max(initial=0.0)
        if (np.abs(drift[:, :3]) <= _SAME * np.array([1.0, 1.0, 1.0, size])).all():
            return placed
        inverse_binds = np.linalg.inv(rest).astype(np.float64)
        inverse_binds[used] = inverse_binds[used] @ (drift + np.eye(4))
        return replace(placed, inverse_binds=inverse_binds)


def _split(parents: Ints, world: Floats) -> tuple[Floats, Floats, Floats]:
    """Local translations and rotations of the rigid part of `world`, and the (..., 3, 3) stretch left."""
    places, turns, stretch = (np.empty((*world.shape[:2], *shape)) for shape in ((3,), (4,), (3, 3)))
    _fill_split(parents, frozen(world), places, turns, stretch)
    return places, turns, stretch


@kernel
def _fill_split(parents: Ints, world: Floats, places: Floats, turns: Floats, stretch: Floats) -> None:
    backs = np.empty((len(parents), 4))
    for frame in range(len(world)):
        for joint in range(len(parents)):
            matrix, parent = world[frame, joint], parents[joint]
            place, turn = _column(matrix, 3), quat.from_axes(_column(matrix, 0), _column(matrix, 1))
            quat.put(backs, joint, quat.inverse(turn))
            for column in range(3):
                left = quat.rotate(quat.inverse(turn), _column(matrix, column))
                for row in range(3):
                    stretch[frame, joint, row, column] = left[row]
            if parent >= 0:
                back = quat.at(backs, parent)
                place = quat.rotate(back, vec.sub(place, _column(world[frame, parent], 3)))
                turn = quat.mul(back, turn)
            vec.put(places[frame], joint, place)
            quat.put(turns[frame], joint, turn)


@kernel
def _swelling(stretch: Floats, undo: Floats) -> Floats:
    """The diagonals of `stretch` (frames, joints, 3, 3) times `undo` (joints, 3, 3)."""
    scales = np.empty(stretch.shape[:3])
    for frame, joint, axis in np.ndindex(scales.shape):
        scales[frame, joint, axis] = vec.dot(vec.at(stretch[frame, joint], axis), _column(undo[joint], axis))
    return scales


@kernel
def _column(matrix: Floats, column: int) -> vec.Vec:
    return matrix[0, column], matrix[1, column], matrix[2, column]


def _is_flat(linear: Floats) -> np.ndarray:
    sizes = np.linalg.svd(linear, compute_uv=False)
    return np.asarray(sizes[..., 2] <= np.maximum(1e-9 * sizes[..., 0], 1e-30))


def _placed(mesh: Mesh, matrix: Floats) -> Mesh:
    linear, normals = matrix[:3, :3], mesh.normals
    if normals is not None:
        normals = normals @ np.linalg.inv(linear)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    faces = mesh.faces[:, ::-1] if np.linalg.det(linear) < 0.0 else mesh.faces
    vertices = mesh.vertices @ linear.T + matrix[:3, 3]
    return replace(mesh, vertices=vertices, normals=normals, faces=faces, inverse_binds=None)
