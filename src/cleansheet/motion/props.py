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


def strongest(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """Exactly `INFLUENCES` joints and weights for each vertex, the strongest first."""
    padding = ((0, 0), (0, INFLUENCES))
    joints, weights = np.pad(np.broadcast_to(joints, weights.shape), padding), np.pad(weights, padding)
    order = np.argsort(-weights, axis=1, kind="stable")[:, :INFLUENCES]
    joints, shares = np.take_along_axis(joints, order, axis=1), np.take_along_axis(weights, order, axis=1)
    shares[shares < _FAINT] = 0.0
    # A spare slot repeats the first joint, so that a mesh names only the joints that move it.
    return np.where(shares > 0.0, joints, joints[:, :1]), shares / np.maximum(
        shares.sum(axis=1, keepdims=True), _FAINT
    )


def rigid_mesh(parts: Sequence[Surface], material: Material, *, joints: Sequence[int] | None = None) -> Mesh:
    """One smooth mesh, named after its material. Each part follows its own of `joints`, or joint 0."""
    vertices, faces = join(parts)
    owners = np.repeat(joints or [0] * len(parts), [len(points) for points, _ in parts])[:, None]
    normals = vertex_normals(vertices, faces)
    return Mesh(
        vertices, faces, owners, np.ones(owners.shape), name=material.name, material=material, normals=normals
    )
