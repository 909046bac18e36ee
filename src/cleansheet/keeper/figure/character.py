"""Dressing a standard skeleton as the built-in keeper."""

from functools import lru_cache

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry.surfaces import unit
from cleansheet.keeper.figure.fitting import stretches
from cleansheet.keeper.figure.kit import MATERIALS
from cleansheet.keeper.figure.store import stored_model
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character, Mesh
from cleansheet.motion.props import strongest
from cleansheet.motion.skeleton import Skeleton


def can_wear_figure(skeleton: Skeleton) -> bool:
    """Whether `skeleton` is a standard one: the joints of `ROLES`, at rest in an upright T-pose."""
    count = len(skeleton)
    if count not in (h.BODY, len(h.ROLES)) or (skeleton.parents != h.PARENTS[:count]).any():
        return False
    offsets = skeleton.offsets
    limbs = unit(offsets[[*h.FOREARM, *h.SHIN]]) * ((1, 0, 0), (-1, 0, 0), (0, -1, 0), (0, -1, 0))
    standing = offsets[[h.HIPS, h.THIGH[0], h.SHIN[0], h.FOOT[0]], 1].sum() >= 0.0
    unturned = np.abs(skeleton.rotations[:, :3]).max() < 1e-6
    ends = h.without_fingers(skeleton).tips[list(h.HAND)].any(axis=1).all()
    return bool(unturned and standing and ends and (limbs.sum(axis=1) > 0.9).all())


@lru_cache(maxsize=8)
def figure(standard: Skeleton) -> Character:
    """The keeper in his kit, on a standard skeleton of any proportions: one mesh for each material.

    On a skeleton with no fingers, the gloves are rigid and open.
    """
    if not can_wear_figure(standard):
        raise InputError("The built-in keeper needs a standard skeleton. Retarget to `standard_skeleton()`.")
    points, normals, faces, materials, joints, weights = stored_model()
    maps = stretches(standard)
    blend = np.einsum("vi,viab->vab", weights, maps[joints])
    points = np.einsum("vab,vb->va", blend[..., :3], points) + blend[..., 3]
    tilts = np.linalg.inv(maps[..., :3])[joints]
    normals = unit(np.einsum("vba,vb->va", np.einsum("vi,viab->vab", weights, tilts), normals))
    if len(standard) == h.BODY:
        owners = np.concatenate([np.arange(h.BODY), np.repeat(h.HAND, 15)])
        spread = np.zeros((len(points), h.BODY))
        np.add.at(spread, (np.arange(len(points))[:, None], owners[joints]), weights)
        joints, weights = strongest(np.arange(h.BODY), spread)
    meshes = []
    for index, material in enumerate(MATERIALS):
        used, own = np.unique(faces[materials == index], return_inverse=True)
        skinned = points[used], own.reshape(-1, 3), joints[used], weights[used]
        meshes.append(Mesh(*skinned, name=material.name, material=material, normals=normals[used]))
    return Character(standard, tuple(meshes), name="Keeper")
