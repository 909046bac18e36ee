"""A character's surface in the T-pose, and which of it is flesh: props, hair and capes are not."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.motion import humanoid as h
from cleansheet.motion.bone_names import ATTACHMENT_WORDS, words_of
from cleansheet.motion.branches import Tree
from cleansheet.motion.character import Character, Mesh, skin
from cleansheet.motion.rig import Rig

_DANGLING = 1.3  # radii of a bone's own flesh, beyond which a chain that hangs from it is hair or cloth
_REACH = 0.2  # heights from the wrist, beyond which a thing is held and no part of the hand
_BARE_HAND = 0.05  # heights from the wrist that a body's own mesh must reach to have a hand
_BROW = 0.3  # of the way from the head's joint to its crown, above which a mesh starts that is no head
_LEAST_HEAD = 0.06  # heights; a mesh that rises less above the head's joint is a neck
_MOST_WORN = 6  # roles; a mesh that covers more is a body, whatever it is called
_WELD = 1e-4  # m within which two vertices are one


@dataclass(frozen=True, eq=False)
class Flesh:
    triangles: Floats
    """(n, 3, 3), with the character standing in the T-pose."""
    owners: Ints
    """(n,): the role that most moves each."""


@lru_cache(maxsize=2)
def flesh_of(character: Character, rig: Rig) -> Flesh:
    carriers, loose = rig.linkage.carriers, _attachments(rig)
    if not rig.present[h.HEAD]:
        carriers[carriers == h.NECK] = h.HEAD
    t_pose = rig.pose(rig.standard.offsets[h.HIPS], quaternions.identity(len(h.ROLES)))
    parts = []
    for mesh, (vertices, _) in zip(character.meshes, skin(character, t_pose), strict=True):
        strongest = mesh.joints[np.arange(len(vertices)), mesh.weights.argmax(axis=1)][mesh.faces[:, 0]]
        owners = np.where(loose[strongest], -1, carriers[strongest])
        if len(np.unique(owners)) > _MOST_WORN or not _is_named_attachment(mesh):
            parts.append(Flesh(vertices[mesh.faces], owners))
    rest = rig.standard.rest_transforms()[0]
    _doff_hats(parts, rest[h.HEAD, 1], _LEAST_HEAD * rig.height)
    _unburden(parts)
    height = max(
        [rig.height, *(part.triangles[part.owners == h.HEAD, :, 1].max(initial=0.0) for part in parts)]
    )
    for side in (0, 1):
        _empty_hand(parts, side, rest[h.HAND[side]], height)
    triangles = np.concatenate([np.zeros((0, 3, 3)), *(part.triangles for part in parts)])
    owners = np.concatenate([np.zeros(0, np.int64), *(part.owners for part in parts)])
    # What the head alone moves below the shoulders is hair, a beard or a hood.
    hanging = (owners == h.HEAD) & (
        triangles[..., 1].max(axis=1) < min(rest[h.ARM, 1].mean(), rest[h.HEAD, 1])
    )
    kept = (owners >= 0) & ~hanging
    return Flesh(triangles[kept], owners[kept])


def _is_named_attachment(mesh: Mesh) -> bool:
    return bool(set(ATTACHMENT_WORDS) & {*words_of(mesh.name), *words_of(mesh.material.name)})


def _attachments(rig: Rig) -> Bools:
    """By joint: whether it is in a chain that is named as a prop or as hair, or that dangles."""
    tree, carriers = Tree(rig.skeleton), rig.linkage.carriers
    body = {joint for member in np.flatnonzero(rig.linkage.driven).tolist() for joint in tree.lineage(member)}
    found = np.zeros(len(carriers), np.bool_)
    for joint, (parent, role) in enumerate(zip(tree.parents, carriers.tolist(), strict=True)):
        if joint in rig.joints or role < 0:
            continue
        named = set(ATTACHMENT_WORDS) & set(words_of(rig.skeleton.names[joint]))
        found[joint] = bool(named) or (parent >= 0 and found[parent])
        bone = rig.joints[role]
        if (
            joint not in body
            and parent in body
            and tree.radii[bone]
            and role in (*range(h.HEAD + 1), *h.THIGH)
        ):
            chain = [member for member in (joint, *tree.descendants(joint)) if tree.radii[member]]
            away = np.linalg.norm(tree.centres[chain] - tree.centres[bone], axis=1)
            found[joint] |= len(chain) > 1 and away.max() > _DANGLING * tree.radii[bone]
    return found


def _doff_hats(parts: list[Flesh], base: float, least: float) -> None:
    """Disown a mesh that starts and ends above a head, which rises `least` from its joint at `base`."""
    heights = [part.triangles[part.owners == h.HEAD, :, 1] - base for part in parts]
    spans = [(part, ups.min(), ups.max()) for part, ups in zip(parts, heights, strict=True) if ups.size]
    heads = [(low, high) for _, low, high in spans if high > max(least, low / _BROW)]
    for part, low, high in spans:
        if (part.owners == h.HEAD).all() and any(low > chin and high > crown for chin, crown in heads):
            part.owners[:] = -1


def _unburden(parts: list[Flesh]) -> None:
    """Disown a rigid mesh on the trunk, such as a cape or a pack, if the trunk has a skin that bends."""
    trunks = [np.unique(part.owners[(part.owners >= 0) & (part.owners <= h.CHEST)]) for part in parts]
    if any(len(roles) > 1 for roles in trunks):
        for part, roles in zip(parts, trunks, strict=True):
            if len(roles) == 1 and (part.owners == roles[0]).all():
                part.owners[:] = -1


def _empty_hand(parts: list[Flesh], side: int, wrist: Floats, height: float) -> None:
    """Disown what a hand holds: a mesh of its own where the body has a hand, or a piece that is too long."""
    roles = (h.HAND[side], *range(h.BODY + 15 * side, h.BODY + 15 * (side + 1)))
    held = [np.isin(part.owners, roles) for part in parts]
    reaches = [np.linalg.norm(part.triangles - wrist, axis=2).max(axis=1) for part in parts]
    bare = any(
        not mine.all() and (reach[mine] > _BARE_HAND * height).any()
        for mine, reach in zip(held, reaches, strict=True)
    )
    for part, mine, reach in zip(parts, held, reaches, strict=True):
        far = mine & (reach > _REACH * height)
        if (part.owners == h.HAND[side]).all() and (bare or far.any()):
            part.owners[:] = -1
        elif far.any():
            pieces = _pieces(part.triangles)
            part.owners[np.isin(pieces, np.setdiff1d(pieces[far], pieces[~mine]))] = -1


def _pieces(triangles: Floats) -> Ints:
    """For each triangle, the number of the connected piece that it is in."""
    from scipy.sparse import coo_array, csgraph  # Slow to import, and few characters need it.

    points, corners = np.unique(np.rint(triangles.reshape(-1, 3) / _WELD), axis=0, return_inverse=True)
    faces = corners.reshape(-1, 3)
    edges = (faces[:, :2].ravel(), faces[:, 1:].ravel())
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(len(points), len(points)))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1][faces[:, 0]], np.int64)
