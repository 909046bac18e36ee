"""Meshes whose parts do not bend."""

from collections.abc import Sequence

import numpy as np

from cleansheet.geometry.surfaces import Surface, join, vertex_normals
from cleansheet.motion.character import Material, Mesh


def rigid_mesh(parts: Sequence[Surface], material: Material, *, joints: Sequence[int] | None = None) -> Mesh:
    """One smooth mesh, named after its material. Each part follows its own of `joints`, or joint 0."""
    vertices, faces = join(parts)
    owners = np.repeat(joints or [0] * len(parts), [len(points) for points, _ in parts])[:, None]
    normals = vertex_normals(vertices, faces)
    return Mesh(
        vertices, faces, owners, np.ones(owners.shape), name=material.name, material=material, normals=normals
    )
