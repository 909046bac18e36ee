"""The same motion on the other side: x becomes -x, and left and right change places."""

from dataclasses import replace

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Ints
from cleansheet.motion import humanoid as h
from cleansheet.motion.branches import Tree
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig

_POINT = np.array([-1.0, 1.0, 1.0])
_TURN = np.array([1.0, -1.0, -1.0, 1.0])


def mirror_standard(clip: Clip) -> Clip:
    """The mirror image of a clip on a standard skeleton."""
    rotations = clip.rotations[:, h.OPPOSITE[: len(clip.skeleton)]] * _TURN
    root = clip.translations[:, h.HIPS] * _POINT
    return Clip.from_root(clip.skeleton, root, rotations, fps=clip.fps, name=clip.name)


def mirror(clip: Clip) -> Clip:
    """The mirror image of any humanoid's clip, on its own skeleton. Twist bones and the like follow."""
    rig = Rig.of(clip)
    t_pose = rig.pose(rig.standard.offsets[h.HIPS], quaternions.identity(len(h.ROLES)))
    places, reference = t_pose.world_transforms()
    twins, parents = _twins(rig, places), clip.skeleton.parents
    positions, rotations = clip.world_transforms()
    turns = quaternions.multiply(rotations, quaternions.inverse(reference))[:, twins] * _TURN
    world = quaternions.multiply(turns, reference)
    # A last row stands for the world, which is the parent -1.
    back = quaternions.inverse(np.concatenate((world, quaternions.identity(len(clip), 1)), axis=1))[
        :, parents
    ]
    positions = np.concatenate((positions[:, twins] * _POINT, np.zeros((len(clip), 1, 3))), axis=1)
    translations = quaternions.rotate(back, positions[:, :-1] - positions[:, parents])
    # Bones that never slide keep their own lengths, which may differ a little between the sides.
    rigid = (np.abs(clip.translations - t_pose.translations).max(axis=(0, 2)) < 1e-5)[twins]
    rigid[Tree(clip.skeleton).lineage(int(rig.joints[h.HIPS]))] = False
    translations[:, rigid] = t_pose.translations[rigid]
    scales = None if clip.scales is None else clip.scales[:, twins]
    return replace(
        clip, translations=translations, rotations=quaternions.multiply(back, world), scales=scales
    )


def _twins(rig: Rig, places: np.ndarray) -> Ints:
    """Each joint's twin: by its role, or else the child of its parent's twin that lies nearest its image."""
    tree = Tree(rig.skeleton)
    twins = np.full(len(places), -1)
    paired = rig.present & rig.present[h.OPPOSITE]
    twins[rig.joints[paired]] = rig.joints[h.OPPOSITE[paired]]
    for joint, parent in enumerate(tree.parents):
        if twins[joint] >= 0:
            continue
        options = tree.children[twins[parent]] if parent >= 0 else [joint]
        # Two joints may start at one point, so the far ends of their branches are compared as well.
        image = places[[joint, tree.longest(joint)[-1]]] * _POINT
        gaps = [np.abs(places[[other, tree.longest(other)[-1]]] - image).sum() for other in options]
        twins[joint] = options[int(np.argmin(gaps))] if options else twins[parent]
    return twins
