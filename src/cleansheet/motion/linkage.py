"""How a standard skeleton drives the joints of another, and the kernel that does it."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Bools, Floats, Ints, frozen
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.branches import Tree
from cleansheet.motion.followers import followers
from cleansheet.motion.proportions import nearest_present
from cleansheet.motion.reference import Figure
from cleansheet.motion.skeleton import Skeleton

# Columns of `links`. A joint turns as role FROM does, or part of the way from there to role TO.
# A twist bone also takes a share of the turn that role TWISTER makes about its bone.
_PARENT, _ROLE, _FROM, _TO, _SLIDE, _TWISTER = range(6)
# When a joint leaves its offset to land on its role: if the role above it is made up, or always, because
# it hangs from somewhere else than the standard's does.
_NEVER, _TO_BE_EXACT, _ALWAYS = range(3)
# Columns of `values`: the world rotation in the T-pose, the local rotation and offset, the share of TO, the
# share of the twist, and the joint's place from its role's in the T-pose.
_REFERENCE, _LOCAL, _OFFSET, _SHARE, _TWIST, _ANCHOR = 0, 4, 8, 11, 12, 13
LINK_COLUMNS, VALUE_COLUMNS = _TWISTER + 1, _ANCHOR + 3
_FULL_TWIST = 2.1  # rad, beyond which a twist is shared less and less, so that none jumps at half a turn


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

    @property
    def carriers(self) -> Ints:
        """(joints,): the role that each joint moves with, or -1 if it stays where it is."""
        return _carriers(self.links)

    @property
    def driven(self) -> Bools:
        """(joints,): whether a joint is turned, and does not merely hang from one that is."""
        return np.asarray(self.links[:, _FROM] >= 0)


def link(posed: Skeleton, figure: Figure, turns: Floats, standard: Skeleton) -> Linkage:
    """The linkage for a skeleton whose rest pose is `figure`, which `turns` take to `standard`."""
    tree, joints, present = Tree(posed), figure.joints, figure.present
    links, values = np.full((len(posed), 6), -1), np.zeros((len(posed), 16))
    links[:, _PARENT], links[:, _SLIDE] = posed.parents, _NEVER
    links[joints[present], _ROLE : _TO + 1] = np.flatnonzero(present)[:, None]
    for joint, (role, twister, share) in followers(posed, tree, figure).items():
        links[joint, _ROLE : _TO + 1], links[joint, _TWISTER], values[joint, _TWIST] = role, twister, share
        values[joint, _ANCHOR:] = quaternions.rotate(
            turns[role], tree.positions[joint] - figure.positions[role]
        )
    carrier = _carriers(links)
    for joint in np.setdiff1d(np.flatnonzero(links[:, _ROLE] >= 0), joints).tolist():
        if (parent := tree.parents[joint]) < 0 or carrier[parent] != carrier[joint]:
            links[joint, _SLIDE] = _ALWAYS
    for role in np.flatnonzero(present).tolist():
        parent = tree.parents[joints[role]]
        if role == h.HIPS or parent < 0 or carrier[parent] != nearest_present(figure, role):
            links[joints[role], _SLIDE] = _ALWAYS
        elif role < h.BODY and (not present[h.PARENTS[role]] or links[parent, _TWISTER] >= 0):
            links[joints[role], _SLIDE] = _TO_BE_EXACT
    values[:, _REFERENCE:_LOCAL] = quaternions.multiply(
        turns[np.maximum(carrier, 0)], posed.rest_transforms()[1]
    )
    values[:, _LOCAL:_OFFSET], values[:, _OFFSET:_SHARE] = posed.rotations, posed.offsets
    chains = _spread_spine(tree, figure, links, values)
    return Linkage(frozen(links, np.int64), frozen(values), frozen(chains, np.int64), standard.offsets)


def _carriers(links: Ints) -> Ints:
    carrier = links[:, _ROLE].copy()
    for joint, parent in enumerate(links[:, _PARENT].tolist()):
        if parent >= 0 and carrier[joint] < 0:
            carrier[joint] = carrier[parent]
    return carrier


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
    bones, anchors = values[:, _OFFSET:_SHARE], values[:, _ANCHOR:]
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
            if links[joint, _TWISTER] >= 0:
                axis = vec.unit(vec.at(offsets, links[joint, _FROM] + 1))
                angle = quat.twist_angle(quat.at(pose, links[joint, _TWISTER]), axis)
                angle *= vec.smoothstep((math.pi - abs(angle)) / (math.pi - _FULL_TWIST))
                turn = quat.mul(turn, quat.about(axis, values[joint, _TWIST] * angle))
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
                role = links[joint, _ROLE]
                goal = vec.add(
                    vec.at(goals, role), quat.rotate(quat.at(goal_turns, role), vec.at(anchors, joint))
                )
                offset = quat.rotate(quat.inverse(above), vec.sub(goal, origin))
        else:
            quat.put(turns, joint, quat.mul(above, turn))
        vec.put(places, joint, vec.add(origin, quat.rotate(above, offset)))
        vec.put(translations, joint, offset)
        quat.put(rotations, joint, turn)


@kernel
def can_be_driven(links: Ints, chains: Ints) -> bool:
    """Whether tables from outside keep every index of `drive_pose` in range, for a pose of all 52 roles."""
    roles, sound = len(h.ROLES), True
    for joint, link in enumerate(links):
        sound &= -1 <= link[_PARENT] < joint and -1 <= link[_TWISTER] < roles
        sound &= (
            min(link[_ROLE], link[_FROM], link[_TO]) >= -1
            and max(link[_ROLE], link[_FROM], link[_TO]) < roles
        )
        sound &= link[_TWISTER] < 0 or link[_FROM] < roles - 1
    for first, last in chains:
        if not sound or not 0 <= first <= last < len(links):
            return False
        while last > first:
            last = links[last, _PARENT]
        sound &= last == first
    return sound
