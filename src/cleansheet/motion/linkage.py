"""How a standard skeleton drives the joints of another, and the kernel that does it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.branches import Tree
from cleansheet.motion.proportions import nearest_present
from cleansheet.motion.reference import Figure
from cleansheet.motion.skeleton import Skeleton

# Columns of `links`. A joint turns as role FROM does, or part of the way from there to role TO.
_PARENT, _ROLE, _FROM, _TO, _SLIDE = range(5)
# When a joint leaves its offset to land on its role: if the role above it is made up, or always, because
# it hangs from somewhere else than the standard's does.
_NEVER, _TO_BE_EXACT, _ALWAYS = range(3)
# Columns of `values`: the world rotation in the T-pose, the local rotation and offset, the share of TO.
_REFERENCE, _LOCAL, _OFFSET, _SHARE = 0, 4, 8, 11


class Linkage(NamedTuple):
    """The tables that `drive` reads."""

    links: Ints
    values: Floats
    chains: Ints
    """(n, 2): the first and last joint of each stretch of spine whose joints differ from the standard's."""
    offsets: Floats
    """The standard's."""

    @property
    def reference(self) -> Floats:
        """(joints, 4): each joint's world rotation in the T-pose."""
        return self.values[:, _REFERENCE:_LOCAL]


def link(posed: Skeleton, figure: Figure, turns: Floats, standard: Skeleton) -> Linkage:
    """The linkage for a skeleton whose rest pose is `figure`, which `turns` take to `standard`."""
    tree, joints, present = Tree(posed), figure.joints, figure.present
    links, values = np.full((len(posed), 5), -1), np.zeros((len(posed), 12))
    links[:, _PARENT], links[:, _SLIDE] = posed.parents, _NEVER
    links[joints[present], _ROLE : _TO + 1] = np.flatnonzero(present)[:, None]
    carrier = links[:, _ROLE].copy()  # The role that each joint moves with.
    for joint, parent in enumerate(tree.parents):
        if parent >= 0 and carrier[joint] < 0:
            carrier[joint] = carrier[parent]
    for role in np.flatnonzero(present).tolist():
        parent = tree.parents[joints[role]]
        if role == h.HIPS or parent < 0 or carrier[parent] != nearest_present(figure, role):
            links[joints[role], _SLIDE] = _ALWAYS
        elif role < h.BODY and not present[h.PARENTS[role]]:
            links[joints[role], _SLIDE] = _TO_BE_EXACT
    values[:, _REFERENCE:_LOCAL] = quaternions.multiply(
        turns[np.maximum(carrier, 0)], posed.rest_transforms()[1]
    )
    values[:, _LOCAL:_OFFSET], values[:, _OFFSET:_SHARE] = posed.rotations, posed.offsets
    chains = _spread_spine(tree, figure, links, values)
    return Linkage(frozen(links, np.int64), frozen(values), frozen(chains, np.int64), standard.offsets)


def _spread_spine(tree: Tree, figure: Figure, links: Ints, values: Floats) -> Ints:
    """Share the standard's bends among a spine and a neck of more joints or fewer."""
    joints, chains = figure.joints, []
    roles = [role for role in range(h.SPINE, h.HEAD + 1) if figure.present[role]]
    for missing in (h.CHEST, h.HEAD):
        # The last joint of a short spine carries the arms, and that of a short neck the face.
        below = nearest_present(figure, missing)
        if not figure.present[missing] and below != h.HIPS and (missing == h.CHEST or below == h.NECK):
            links[joints[below], _FROM : _TO + 1] = missing
    for low, high in pairwise(roles):
        path = tree.path(joints[low], joints[high])
        if low == h.CHEST or not path or (len(path) == 1 and high == low + 1):
            continue
        for place, joint in enumerate(path[:-1]):
            links[joint, _FROM : _TO + 1] = low, high
            values[joint, _SHARE] = (place + 1) / len(path)
        chains.append((joints[low], joints[high]))
        links[joints[high], _SLIDE] = max(links[joints[high], _SLIDE], _TO_BE_EXACT)
    return np.array(chains, np.int64).reshape(-1, 2)


@kernel
def drive(
    links: Ints, values: Floats, chains: Ints, offsets: Floats, roots: Floats, poses: Floats, exact: bool
) -> tuple[Floats, Floats]:
    """A skeleton's local translations and rotations, from the standard's `roots` and local `poses`."""
    frames, count = len(poses), len(links)
    moved, turned = np.empty((frames, count, 3)), np.empty((frames, count, 4))
    scratch = np.empty((len(offsets) + count, 7))
    for frame in range(frames):
        root = vec.at(roots, frame)
        drive_pose(
            links, values, chains, offsets, root, poses[frame], exact, scratch, moved[frame], turned[frame]
        )
    return moved, turned


@uncounted_kernel
def drive_pose(
    links: Ints,
    values: Floats,
    chains: Ints,
    offsets: Floats,
    root: Vec,
    pose: Floats,
    exact: bool,
    scratch: Floats,
    translations: Floats,
    rotations: Floats,
) -> None:
    """One frame of `drive`, which allocates nothing.

    `root` is where the standard's hips are, and `pose` its (52 or 22, 4) local rotations. `scratch` is
    (len(offsets) + joints, 7). It fills the local `translations` (joints, 3) and `rotations` (joints, 4).
    """
    count = len(links)
    goals, goal_turns = scratch[count:, :3], scratch[count:, 3:]
    places, turns = scratch[:count, :3], scratch[:count, 3:]
    reference, local = values[:, _REFERENCE:_LOCAL], values[:, _LOCAL:_OFFSET]
    bones = values[:, _OFFSET:_SHARE]
    vec.put(goals, 0, root)
    quat.put(goal_turns, 0, quat.at(pose, 0))
    for role in range(1, len(pose)):
        above = quat.at(goal_turns, h.PARENTS[role])
        vec.put(
            goals,
            role,
            vec.add(vec.at(goals, h.PARENTS[role]), quat.rotate(above, vec.at(offsets, role))),
        )
        quat.put(goal_turns, role, quat.mul(above, quat.at(pose, role)))
    for joint in range(count):
        if 0 <= links[joint, _FROM] < len(pose):
            turn = quat.at(goal_turns, links[joint, _FROM])
            if values[joint, _SHARE] > 0.0:
                turn = quat.slerp(turn, quat.at(goal_turns, links[joint, _TO]), values[joint, _SHARE])
            quat.put(turns, joint, quat.mul(turn, quat.at(reference, joint)))
    for chain in range(len(chains)):
        first, last = chains[chain, 0], chains[chain, 1]
        chord, joint = vec.ZERO, last
        while joint != first:
            chord = vec.add(chord, quat.rotate(quat.at(turns, links[joint, _PARENT]), vec.at(bones, joint)))
            joint = links[joint, _PARENT]
        wanted = vec.sub(vec.at(goals, links[last, _ROLE]), vec.at(goals, links[first, _ROLE]))
        swing, joint = quat.between(chord, wanted), last
        while joint != first:
            joint = links[joint, _PARENT]
            quat.put(turns, joint, quat.mul(swing, quat.at(turns, joint)))
    for joint in range(count):
        parent, driven = links[joint, _PARENT], 0 <= links[joint, _FROM] < len(pose)
        origin = vec.at(places, parent) if parent >= 0 else vec.ZERO
        above = quat.at(turns, parent) if parent >= 0 else quat.IDENTITY
        offset, turn = vec.at(bones, joint), quat.at(local, joint)
        if driven:
            turn = quat.mul(quat.inverse(above), quat.at(turns, joint))
            if links[joint, _SLIDE] >= (_TO_BE_EXACT if exact else _ALWAYS):
                offset = quat.rotate(quat.inverse(above), vec.sub(vec.at(goals, links[joint, _ROLE]), origin))
        else:
            quat.put(turns, joint, quat.mul(above, turn))
        vec.put(places, joint, vec.add(origin, quat.rotate(above, offset)))
        vec.put(translations, joint, offset)
        quat.put(rotations, joint, turn)
