"""Joints with no role that must move all the same: twist bones, and flesh that hangs elsewhere."""

from typing import NamedTuple

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.bone_names import TWIST_WORDS, words_of
from cleansheet.motion.branches import Tree
from cleansheet.motion.reference import Figure
from cleansheet.motion.skeleton import Skeleton

_UPPER, _LOWER = (*h.ARM, *h.THIGH), (*h.FOREARM, *h.SHIN)
_LOWER_WORDS = {"fore", "forearm", "lowerarm", "calf", "shin"}
_ON_BONE = 0.2  # bone lengths within which a twist joint lies of its bone
_WORN = 0.4  # heights from the skeleton within which a loose mesh is something that he wears
_SCENERY = 0.7  # heights; a loose mesh of a greater radius is no part of him
_PEDESTAL = 0.15  # heights; nor is a mesh of this radius below his ankles


class Follower(NamedTuple):
    role: int
    """The role whose bone it is fixed to."""
    twister: int = -1
    """The role of whose twist about that bone it takes `share`."""
    share: float = 0.0


def followers(skeleton: Skeleton, tree: Tree, figure: Figure) -> dict[int, Follower]:
    """By joint."""
    roles = {int(joint): role for role, joint in enumerate(figure.joints) if joint >= 0}
    carriers, found = list[int](), dict[int, Follower]()
    for joint, parent in enumerate(tree.parents):
        carriers.append(roles.get(joint, carriers[parent] if parent >= 0 else -1))
    bare = [role for role in roles.values() if role > h.HEAD and not tree.radii[figure.joints[role]]]
    for joint in sorted(set(range(len(carriers))) - set(roles)):
        follower = _twist_bone(joint, set(words_of(skeleton.names[joint])), carriers[joint], tree, figure)
        if follower is None and tree.radii[joint]:
            follower = _stand_in(joint, carriers[joint], bare, tree, figure)
        if follower is None and tree.radii[joint] and carriers[joint] < 0:
            follower = _rider(joint, tree, figure)
        if follower is not None:
            found[joint] = follower
    return found


def _along_bone(point: Floats, figure: Figure, role: int) -> tuple[float, float]:
    """The place on a role's bone that is nearest to `point`, from 0 to 1, and the metres from there."""
    bone, away = figure.bone(role), point - figure.positions[role]
    share = float(np.clip(away @ bone / max(bone @ bone, 1e-12), 0.0, 1.0))
    return share, float(np.linalg.norm(away - share * bone))


def _twist_bone(joint: int, words: set[str], carrier: int, tree: Tree, figure: Figure) -> Follower | None:
    """A forearm or a shin twists more toward its end. An upper arm or a thigh twists less toward its top."""
    limbs = [role for role in (*_UPPER, *_LOWER) if figure.present[role + 1]]
    in_chain = carrier in limbs and joint in tree.lineage(int(figure.joints[carrier + 1]))
    if not in_chain and (carrier < 0 or not words & set(TWIST_WORDS)):
        return None
    if words & _LOWER_WORDS and not in_chain:  # Biped hangs each from the joint before its bone's.
        limbs = [role for role in limbs if role in _LOWER]
    elif carrier in limbs:
        limbs = [carrier]
    else:
        limbs = [role for role in limbs if role in _UPPER and carrier <= h.PARENTS[role]]
    for role in limbs:
        share, distance = _along_bone(tree.positions[joint], figure, role)
        if distance < _ON_BONE * np.linalg.norm(figure.bone(role)):
            if role in _LOWER:
                return Follower(role, role + 1, share)
            # In a chain, the joint above it is the role's own, which has all the twist already.
            return None if in_chain else Follower(role, role, share - 1.0)
    return None


def _stand_in(joint: int, carrier: int, bare: list[int], tree: Tree, figure: Figure) -> Follower | None:
    """A bone that a constraint, lost in the export, made copy one of the roles that are `bare` of flesh."""
    for role in bare:
        bone, copy = figure.bone(role), tree.positions[joint] - figure.positions[role]
        share, distance = _along_bone(tree.centres[joint], figure, role)
        if (
            role != carrier
            and share > 0.0
            and max(distance, np.linalg.norm(copy)) < _ON_BONE * np.linalg.norm(bone)
        ):
            return Follower(role)
    return None


def _rider(joint: int, tree: Tree, figure: Figure) -> Follower | None:
    """It goes with the bone that is nearest to its flesh, unless that is scenery."""
    centre, radius = tree.centres[joint], tree.radii[joint]
    up = figure.positions[h.ARM, :].mean(axis=0) - figure.positions[h.SHIN, :].mean(axis=0)
    height = 2.0 * float(np.linalg.norm(up))  # From knee to shoulder is about half of it.
    ankle = figure.positions[h.SHIN[0]] + figure.bone(h.SHIN[0])
    if (centre - ankle) @ up < 0.0 and radius > _PEDESTAL * height:
        return None
    if joint in tree.lineage(int(figure.joints[h.HIPS])):
        return Follower(h.HIPS)
    roles = np.flatnonzero(figure.present[: h.BODY]).tolist()
    # The hips and the chest end in limbs, which are not their own bones.
    gaps = [
        _along_bone(centre, figure, role)[1]
        if role > h.NECK or figure.present[role + 1]
        else float(np.linalg.norm(centre - figure.positions[role]))
        for role in roles
    ]
    worn = min(gaps) < _WORN * height and radius < _SCENERY * height
    return Follower(roles[int(np.argmin(gaps))]) if worn else None
