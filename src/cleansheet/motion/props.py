"""Binding meshes to joints."""

from collections.abc import Sequence

import numpy as np

from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.surfaces import Surface, join, vertex_normals
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.skeleton import Skeleton

ANCHOR = Skeleton(["Anchor"], [-1], np.zeros((1, 3)))
"""The skeleton of a thing that moves as one piece."""
INFLUENCES = 4
"""Joints for each vertex: what glTF viewers and game engines take."""
_FAINT = 1e-3  # A weight that moves nothing visibly.


def normalised_weights(
    joints: Ints, weights: Floats, *, fallback: int, most: int | None = None
) -> tuple[Ints, Floats]:
    """Influences (vertices, n), strongest first, summing to one. A vertex with none follows `fallback`.

    A spare slot repeats the first joint, so that a mesh names only the joints that move it.
    """
    order = np.argsort(-weights, axis=1, kind="stable")[:, :most]
    joints = np.take_along_axis(joints, order, axis=1)
    weights = np.maximum(np.take_along_axis(weights, order, axis=1), 0.0)
    loose = weights[:, 0] == 0.0
    joints[loose, 0], weights[loose, 0] = fallback, 1.0
    width = int((weights > 0.0).sum(axis=1).max(initial=1))
    joints, weights = joints[:, :width], weights[:, :width]
    return np.where(weights > 0.0, joints, joints[:, :1]), weights / weights.sum(axis=1, keepdims=True)


def strongest(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """`normalised_weights` with exactly `INFLUENCES` for each vertex, and none that is faint."""
    felt = np.where(weights < _FAINT, 0.0, weights)
    joints, shares = normalised_weights(
        np.broadcast_to(joints, felt.shape), felt, fallback=0, most=INFLUENCES
    )
    spare = INFLUENCES - shares.shape[1]
    return np.hstack((joints, joints[:, :1].repeat(spare, axis=1))), np.pad(shares, ((0, 0), (0, spare)))


def rigid_mesh(parts: Sequence[Surface], material: Material, *, joints: Sequence[int] | None = None) -> Mesh:
    """One smooth mesh, named after its material. Each part follows its own of `joints`, or joint 0."""
    vertices, faces = join(parts)
    owners = np.repeat(joints or [0] * len(parts), [len(points) for points, _ in parts])[:, None]
    normals = vertex_normals(vertices, faces)
    return Mesh(
        vertices, faces, owners, np.ones(owners.shape), name=material.name, material=material, normals=normals
    )
