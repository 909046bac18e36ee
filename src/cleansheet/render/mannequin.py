"""A stand-in body for any skeleton: a tapered bone from each joint to each of its children."""

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.surfaces import rod, sphere
from cleansheet.motion.character import Character, Material
from cleansheet.motion.props import rigid_mesh
from cleansheet.motion.skeleton import Skeleton

_BONES = Material(name="Bones", color=(0.85, 0.8, 0.7, 1.0), roughness=0.5)
_JOINTS = Material(name="Joints", color=(0.9, 0.25, 0.03, 1.0), roughness=0.5)
_TAPER = np.array([(0.0, 0.0), (0.02, 0.55), (0.2, 1.0), (0.3, 1.0), (0.98, 0.5), (1.0, 0.0)])


def mannequin(skeleton: Skeleton) -> Character:
    """Bones as thick as their lengths suggest, with a ball at each joint."""
    places, turns = skeleton.rest_transforms()
    tips = places + quaternions.rotate(turns, skeleton.tips)
    size = float(np.ptp(np.concatenate([places, tips]), axis=0).max()) or 1.0
    ends = [(int(parent), places[joint]) for joint, parent in enumerate(skeleton.parents) if parent >= 0]
    radii = np.full(len(skeleton), 0.003 * size)
    bones, owners = [], []
    for joint, end in [*ends, *enumerate(tips)]:
        length = float(np.linalg.norm(end - places[joint]))
        if length > 1e-4 * size:
            radius = min(0.22 * length, 0.025 * size)
            radii[joint] = max(radii[joint], 0.8 * radius)
            bones.append(rod(places[joint], end, _TAPER * (1.0, radius), sides=10))
            owners.append(joint)
    balls = [sphere(place, radius, sides=12) for place, radius in zip(places, radii, strict=True)]
    meshes = [rigid_mesh(balls, _JOINTS, joints=range(len(skeleton)))]
    if bones:
        meshes.append(rigid_mesh(bones, _BONES, joints=owners))
    return Character(skeleton, tuple(meshes), name="Mannequin")
