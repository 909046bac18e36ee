"""A stand-in body for any skeleton: a tapered bone from each joint to each of its children."""

import re

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.surfaces import rod, sphere
from cleansheet.motion.branches import Tree
from cleansheet.motion.character import Character, Material
from cleansheet.motion.mapping import roles_of
from cleansheet.motion.props import rigid_mesh
from cleansheet.motion.skeleton import Skeleton

_BONES = Material(name="Bones", color=(0.85, 0.8, 0.7, 1.0), roughness=0.5)
_JOINTS = Material(name="Joints", color=(0.9, 0.25, 0.03, 1.0), roughness=0.5)
_ROOT_NAME = re.compile("root|reference|armature|world|origin|trajectory", re.IGNORECASE)
_TAPER = np.array([(0.0, 0.0), (0.02, 0.55), (0.2, 1.0), (0.3, 1.0), (0.98, 0.5), (1.0, 0.0)])


def mannequin(skeleton: Skeleton) -> Character:
    """Bones as thick as their lengths suggest, with a ball at each joint of the body."""
    body = _body(skeleton)
    places, turns = skeleton.rest_transforms()
    tips = places + quaternions.rotate(turns, skeleton.tips)
    size = float(np.ptp(np.concatenate([places[body], tips[body]]), axis=0).max()) or 1.0
    ends = [(parent, places[joint]) for joint in body if (parent := int(skeleton.parents[joint])) in body]
    radii = np.full(len(skeleton), 0.003 * size)
    bones, owners = [], []
    for joint, end in [*ends, *((joint, tips[joint]) for joint in body)]:
        length = float(np.linalg.norm(end - places[joint]))
        if length > 1e-4 * size:
            radius = min(0.22 * length, 0.025 * size)
            radii[joint] = max(radii[joint], 0.8 * radius)
            bones.append(rod(places[joint], end, _TAPER * (1.0, radius), sides=10))
            owners.append(joint)
    balls = [sphere(places[joint], radii[joint], sides=12) for joint in body]
    meshes = [rigid_mesh(balls, _JOINTS, joints=body)]
    if bones:
        meshes.append(rigid_mesh(bones, _BONES, joints=owners))
    return Character(skeleton, tuple(meshes), name="Mannequin")


def _body(skeleton: Skeleton) -> list[int]:
    """The joints to draw: all but a root that only places the body, and the IK targets that hang on it."""
    parents, tree = skeleton.parents.tolist(), Tree(skeleton)
    try:
        lines = [tree.lineage(skeleton.index(name)) for name in roles_of(skeleton).values()]
        above = [set(joints) for joints in zip(*lines, strict=False)]
        tops = [joints.pop() for joints in above if len(joints) == 1][-1:]
    except InputError:  # It is no humanoid, so only names tell.
        top, heights = 0, skeleton.rest_transforms()[0][:, 1]
        while parents.count(top) == 1 and abs(heights[top]) < 1e-6 and _ROOT_NAME.search(skeleton.names[top]):
            top = parents.index(top)
        tops = [top] if top else []
    return [joint for joint in range(len(skeleton)) if not tops or tops[0] in tree.lineage(joint)]
