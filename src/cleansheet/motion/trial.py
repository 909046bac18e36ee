"""Trying a mapping on a pose, to find what is wrong with it before the user does."""

import warnings
from collections.abc import Iterator

import numpy as np

from cleansheet.errors import InputWarning
from cleansheet.geometry import quaternions
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.branches import Tree
from cleansheet.motion.character import Character, skin
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.mapping import faces_backward
from cleansheet.motion.rig import Rig

_CROUCH = {
    "pitch": 15,
    "spine_flex": 15,
    "hip_flex": 60,
    "knee": 70,
    "ankle": 25,
    "arm_abduct": 35,
    "elbow": 80,
}
_AWAY = 10.0  # heights that he is carried, so that whatever stays behind stands out
_TORN = 0.3  # heights by which an edge may not grow
_LOWER_TO_UPPER = (
    0.25,
    3.0,
)  # The least and most that a limb's lower bone is of its upper, in a cartoon too.
_TWINS = 0.7  # The shorter of a left and a right bone is at least this share of the longer.
_WRONG_WAY = -0.5  # cosine between the way that a knee folds in a clip and the way that it should
_CLEAR_BEND = 0.5  # sine of a knee's bend that shows which way it folds
_CURE = "`cleansheet info FILE -o rig.png` draws the mapping."


def trial_pose(rig: Rig, *, away: float = 0.0) -> Pose:
    """A crouch with bent elbows, `away` metres along X."""
    rotations = rotations_from_angles(_CROUCH)
    standard = h.without_fingers(rig.standard)
    places = Pose(standard, standard.offsets, rotations).world_positions()
    drop = (places - standard.rest_transforms()[0])[h.FOOT[0], 1]
    return rig.pose(standard.offsets[h.HIPS] + (away, -drop, 0.0), rotations)


def doubts(rig: Rig, character: Character | None = None, clip: Clip | None = None) -> list[str]:
    """What looks wrong with a rig, each with what mends it. `character` and `clip` are on its skeleton."""
    tree = Tree(rig.skeleton)
    found = [*_posture(rig, tree), *_limbs(rig, tree)]
    if character is not None and character.meshes:
        found += _tears(rig, character)
    if clip is not None:
        found += _knees(rig, clip)
    return found


def warn_of_doubts(rig: Rig, character: Character) -> None:
    for doubt in doubts(rig, character):
        warnings.warn(f"{character.name or 'The character'}: {doubt} {_CURE}", InputWarning, stacklevel=2)


def _posture(rig: Rig, tree: Tree) -> Iterator[str]:
    rest, roles = rig.standard.rest_transforms()[0], rig.roles
    if rest[h.HEAD, 1] < rest[h.THIGH, 1].mean() + 0.75 * (rest[h.ARM, 1] - rest[h.THIGH, 1]).mean():
        head = roles.get("Head", roles.get("Neck"))
        yield f"His head, {head!r}, is below his shoulders. Name Head in a roles file."
    if rest[h.HIPS, 1] > rest[h.ARM, 1].mean():
        yield f"His hips, {roles['Hips']!r}, are above his shoulders. Name Hips in a roles file."
    arms, legs = (
        unit(tree.positions[rig.joints[pair[0]]] - tree.positions[rig.joints[pair[1]]])
        for pair in (h.ARM, h.THIGH)
    )
    if arms @ legs < 0.0:
        yield "His left arm is on the side of his right leg. Exchange the arms or the legs in a roles file."
    elif faces_backward(tree, {role: rig.skeleton.index(name) for role, name in roles.items()}):
        yield "His feet point backward, so he would face away. Exchange Left and Right in his roles file."


def _limbs(rig: Rig, tree: Tree) -> Iterator[str]:
    lengths = np.linalg.norm(rig.standard.offsets, axis=1)
    for pair in (h.ARM, h.THIGH):
        for upper in pair:
            ratio, (hinge, end) = lengths[upper + 2] / lengths[upper + 1], h.ROLES[upper + 1 : upper + 3]
            if not _LOWER_TO_UPPER[0] < ratio < _LOWER_TO_UPPER[1]:
                yield (
                    f"{hinge}, {rig.roles[hinge]!r}, is {ratio:.1f} times as long as the bone above it, "
                    f"so the limb bends in the wrong place. Name {hinge} and {end} in a roles file."
                )
        for left, right in ((pair[0] + bone, pair[1] + bone) for bone in (0, 1)):
            shorter, longer = sorted(lengths[[left + 1, right + 1]])
            if shorter < _TWINS * longer:
                yield f"{h.ROLES[left]} and {h.ROLES[right]} differ in length. Name both in a roles file."
    idle = [
        h.ROLES[upper]
        for upper in (*h.ARM, *h.THIGH)
        if tree.radii.any()
        and not tree.radii[np.isin(rig.linkage.carriers, (upper, upper + 1, upper + 2))].any()
    ]
    if idle:
        yield f"No mesh moves with {', '.join(idle)}. Skin him, or name the right bones in a roles file."


def _tears(rig: Rig, character: Character) -> Iterator[str]:
    """Whether he stays in one piece when he crouches, somewhere else."""
    names, carriers = rig.skeleton.names, rig.linkage.carriers
    standing = skin(character, rig.pose(rig.standard.offsets[h.HIPS], quaternions.identity(h.BODY)))
    moved = skin(character, trial_pose(rig, away=_AWAY * rig.height))
    height = max(rig.height, *(points[:, 1].max(initial=0.0) for points, _ in standing))
    left, torn = dict[str, None](), dict[str, None]()
    for mesh, (before, _), (after, _) in zip(character.meshes, standing, moved, strict=True):
        strongest = mesh.joints[np.arange(len(before)), mesh.weights.argmax(axis=1)]
        ends = np.stack((mesh.faces, np.roll(mesh.faces, 1, axis=1))).reshape(2, -1)
        was, now = (np.linalg.norm(points[ends[0]] - points[ends[1]], axis=1) for points in (before, after))
        if (carriers[strongest] < 0).all():
            left[mesh.name or names[strongest[0]]] = None
        elif (now - was).max(initial=0.0) > _TORN * height:
            torn |= dict.fromkeys(names[joint] for joint in strongest[ends[:, (now - was).argmax()]])
    if left:
        yield f"He leaves {_some(left)} behind. If that is part of him, parent it to one of his bones."
    if torn:
        yield f"His mesh tears at {_some(torn)} as he moves. Name it in a roles file, or mend its weights."


def _knees(rig: Rig, clip: Clip) -> Iterator[str]:
    """A clip shows his front too: a knee folds away from it."""
    places = clip.world_positions()[:, rig.joints]
    if not rig.present[list(h.FOOT)].all():
        return
    left = unit(places[:, h.THIGH[0]] - places[:, h.THIGH[1]])[:, None]
    thighs, shins = (
        unit(places[:, low] - places[:, high]) for high, low in ((h.THIGH, h.SHIN), (h.SHIN, h.FOOT))
    )
    hinges = np.cross(thighs, shins)
    bent = np.linalg.norm(hinges, axis=-1) > _CLEAR_BEND
    if bent.any() and (unit(hinges) * left).sum(axis=-1)[bent].mean() < _WRONG_WAY:
        yield f"His knees bend forward in {clip.name!r}. Exchange Left and Right in a roles file."


def _some(names: dict[str, None]) -> str:
    return ", ".join(map(repr, list(names)[:3])) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
