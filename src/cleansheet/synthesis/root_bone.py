"""Moving a humanoid's travel from his hips to a root bone, which is where game engines look for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.editing.smoothing import smoothed
from cleansheet.formats.gltf.original import carried_over
from cleansheet.formats.nodes import unique_names
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.bone_names import words_of
from cleansheet.motion.branches import Tree
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.fitting import character_rig
from cleansheet.motion.rig import Rig
from cleansheet.motion.skeleton import Skeleton

_SWAY = 0.1  # s; a quicker move of the hips stays with them
_ON_GROUND = 0.1  # heights above the ground within which a root bone rests
_LEVEL = np.array([1.0, 0.0, 1.0])


def with_root_motion(
    clips: Sequence[Clip], character: Character, *, paths: Sequence[Floats] | None = None
) -> tuple[list[Clip], Character, str]:
    """The same motion with its travel on a root bone; the character, who is given one if need be; its name.

    The root slides over the ground and does not turn. It follows the hips, or each clip's path (frames, 3).
    """
    rig = character_rig(character) if character.meshes or not clips else Rig.of(clips[0])
    tree, driven = Tree(rig.skeleton), np.flatnonzero(rig.linkage.driven).tolist()
    tops = [joint for joint in driven if not rig.linkage.driven[tree.lineage(joint)[:-1]].any()]
    hips = int(rig.joints[h.HIPS])
    above = tree.lineage(tree.fork(*tops))
    roots = [
        joint for joint in above if joint not in tops and tree.positions[joint, 1] < _ON_GROUND * rig.height
    ]
    root = next(
        (joint for joint in roots if "root" in words_of(rig.skeleton.names[joint])), roots[0] if roots else 0
    )
    if not roots:
        character = _rooted(character, sorted({tree.lineage(joint)[0] for joint in tops}))
        clips = [_on_rooted(clip, character.skeleton) for clip in clips]
        tops, hips = [joint + 1 for joint in tops], hips + 1
    if paths is None:
        paths = [smoothed(clip.world_positions()[:, hips], _SWAY * clip.fps) for clip in clips]
    moved = [_travelling(clip, root, tops, path) for clip, path in zip(clips, paths, strict=True)]
    return moved, character, character.skeleton.names[root]


def _travelling(clip: Clip, root: int, tops: list[int], path: Floats) -> Clip:
    """`root` goes along `path`, and the joints `tops` below it stay where they were in the world."""
    places, turns = clip.world_transforms()
    shift, translations = (path - places[:, root]) * _LEVEL, clip.translations.copy()
    for joint, sign in ((root, 1.0), *((top, -1.0) for top in tops)):
        parent = clip.skeleton.parents[joint]
        local = shift if parent < 0 else quaternions.rotate(quaternions.inverse(turns[:, parent]), shift)
        translations[:, joint] += sign * local
    return replace(clip, translations=translations)


def _rooted(character: Character, below: list[int]) -> Character:
    """With a new first joint at the origin, from which the roots `below` hang."""
    old = character.skeleton
    parents = np.where(old.parents < 0, -1, old.parents + 1)
    parents[below] = 0
    skeleton = replace(
        old,
        names=(unique_names([*old.names, "Root"])[-1], *old.names),
        parents=_after(-1, parents),
        offsets=_after(0.0, old.offsets),
        rotations=_after(quaternions.identity(), old.rotations),
        tips=_after(0.0, old.tips),
    )
    meshes = tuple(
        replace(
            mesh,
            joints=mesh.joints + 1,
            inverse_binds=None if mesh.inverse_binds is None else _after(np.eye(4), mesh.inverse_binds),
        )
        for mesh in character.meshes
    )
    return carried_over(character, replace(character, skeleton=skeleton, meshes=meshes))


def _on_rooted(clip: Clip, skeleton: Skeleton) -> Clip:
    return replace(
        clip,
        skeleton=skeleton,
        translations=_after(0.0, clip.translations, axis=1),
        rotations=_after(quaternions.identity(), clip.rotations, axis=1),
        scales=None if clip.scales is None else _after(1.0, clip.scales, axis=1),
    )


def _after(first: Floats | float, rows: np.ndarray, *, axis: int = 0) -> np.ndarray:
    """`rows` with `first` put before them."""
    return np.insert(rows, 0, first, axis=axis)
