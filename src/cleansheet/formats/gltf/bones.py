"""Which node of a document each joint moves, and how a joint's pose becomes its node's.

A joint is rigid and in metres. Its node in a user's document may be scaled or mirrored, and may hang from
nodes that are no joints. Either the pose is put in the node's terms (`as_they_are`), or the nodes are made
like the joints and the difference goes into the skins (`made_rigid`). Meshes are touched in neither case.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.document import Item
from cleansheet.formats.gltf.layout import EXTRAS, unit_rotations
from cleansheet.formats.gltf.original import ADDED, Original
from cleansheet.formats.gltf.scene import AT_REST, Transforms, decompose, read_transforms
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.character import matrices
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

_SAME = 1e-5  # Matrices that differ by less are the same in single precision.


@dataclass(frozen=True, eq=False)
class Bones:
    """Arrays are by joint."""

    nodes: Sequence[int]
    swelling: dict[int, int]
    """For a joint that a clip scales, the leaf node that carries its skin."""
    above: Floats | None = None
    """(joints, 4, 4): from the parent joint's frame to the parent node's. None if the nodes are rigid."""
    origins: Floats | None = None
    """(joints, 3): the node's origin in its joint's frame."""
    turns: Floats | None = None
    """(joints, 4): the node's rotation in its joint's frame."""

    def tracks(self, clip: Clip) -> tuple[Floats, Floats]:
        """The nodes' translations (frames, joints, 3) and rotations (frames, joints, 4)."""
        if self.above is None or self.origins is None or self.turns is None:
            return clip.translations, clip.rotations
        places = clip.translations + quaternions.rotate(clip.rotations, self.origins)
        moved = np.einsum("jab,fjb->fja", self.above[:, :3, :3], places) + self.above[:, :3, 3]
        return moved, quaternions.multiply(
            _turn(self.above), quaternions.multiply(clip.rotations, self.turns)
        )


class Document:
    """The nodes and skins of a character's own document, while they are being changed."""

    def __init__(self, builder: Builder, original: Original, skeleton: Skeleton) -> None:
        self._builder, self._skeleton, self._placement = builder, skeleton, original.placement
        self._nodes: list[dict[str, Any]] = builder.json["nodes"]
        self._skins: list[dict[str, Any]] = builder.json.get("skins", [])
        self._read_binds, self._binds = original.binds, list(original.binds)
        self._joints = list(original.nodes)
        self._rest = matrices(*skeleton.rest_transforms())
        if self._joints[0] == ADDED:
            self._joints[0] = self._add_root()

    def as_they_are(self) -> Bones:
        """Every node keeps its transform, so that the document's own animations still play."""
        if not _same(self._placement, np.eye(4)):
            top = self._builder.scene()
            inside = [node for node in top if not self._is_skin(node)]
            size = self._builder.add("nodes", {"name": self._builder.new_name("Size"), "children": inside})
            self._set(size, self._placement)
            top[:] = [size, *(node for node in top if node not in inside)]
        tree, skeleton = self._transforms(), self._skeleton
        world, rest = (np.concatenate((part, np.eye(4)[None])) for part in (tree.world, self._rest))
        above = np.linalg.pinv(world[np.take(tree.parents, self._joints)]) @ rest[skeleton.parents]
        origins = (np.linalg.inv(self._rest) @ world[self._joints])[:, :3, 3]
        for node in self._joints:
            if "matrix" in self._nodes[node]:  # Only a translation, a rotation and a scale can be animated.
                self._set(node, tree.local[node])
        resting = quaternions.inverse(quaternions.multiply(_turn(above), skeleton.rotations))
        turns = quaternions.multiply(resting, unit_rotations(tree.rest["rotation"][self._joints]))
        self._write_binds()
        return Bones(self._joints, {}, above, origins, turns)

    def made_rigid(self, swelling: Sequence[int]) -> Bones:
        """Each joint's node gets the joint's name, offset and rotation. `swelling` joints can be scaled."""
        tree, joints = self._transforms(), {node: joint for joint, node in enumerate(self._joints)}
        before, leading = self._placement @ tree.world, set(joints)
        for node in reversed(tree.order):
            if node in leading:
                leading.add(tree.parents[node])
        after = np.concatenate((before, np.eye(4)[None]))  # The last is the parent of the roots.
        for node in tree.order:
            parent = tree.parents[node]
            if node in leading:
                after[node] = self._rest[joints[node]] if node in joints else after[parent]
                self._keep_contents(node, np.linalg.inv(after[node]) @ before[node])
            if (parent < 0 or parent in leading) and not self._is_skin(node):
                local = np.linalg.inv(after[parent]) @ after[node]
                if not _same(local, tree.local[node]) or (node in joints and "matrix" in self._nodes[node]):
                    self._set(node, local)
        for index, skin in enumerate(self._skins):
            members = [int(node) for node in skin["joints"]]
            changed = [node in leading and not _same(after[node], before[node]) for node in members]
            if any(changed):
                nodes, self._binds[index] = np.compress(changed, members), self._binds[index].copy()
                self._binds[index][changed] = (
                    np.linalg.inv(after[nodes]) @ before[nodes] @ self._binds[index][changed]
                )
        self._name_joints()
        leaves = {joint: self._add_leaf(self._joints[joint], leading) for joint in swelling}
        self._write_binds()
        return Bones(self._joints, leaves)

    def _transforms(self) -> Transforms:
        return read_transforms(Item(self._builder.json, "", "The character", self._builder.json))

    def _is_skin(self, node: int) -> bool:
        """Whether it only shows a skinned mesh, whose place counts for nothing."""
        return (
            "skin" in self._nodes[node] and not self._nodes[node].get("children") and node not in self._joints
        )

    def _set(self, node: int, matrix: Floats) -> None:
        self._nodes[node].pop("matrix", None)
        for (key, default), value in zip(AT_REST.items(), decompose(matrix), strict=True):
            self._nodes[node].pop(key, None)
            if not np.allclose(value, default, rtol=0.0, atol=1e-12):
                self._nodes[node][key] = value.tolist()

    def _add_child(self, parent: int, suffix: str, **fields: Any) -> int:
        name = self._builder.new_name(f"{self._nodes[parent].get('name') or 'node'}_{suffix}")
        child = self._builder.add("nodes", {"name": name, **fields})
        self._nodes[parent]["children"] = [*(self._nodes[parent].get("children") or ()), child]
        return child

    def _take_mesh(self, node: int) -> dict[str, Any]:
        fields = self._nodes[node]
        return (
            {} if "skin" in fields else {key: fields.pop(key) for key in ("mesh", "weights") if key in fields}
        )

    def _keep_contents(self, node: int, stretch: Floats) -> None:
        """A rigid mesh on a node that loses its scale moves to a child that has it."""
        if not _same(stretch, np.eye(4)) and (mesh := self._take_mesh(node)):
            self._set(self._add_child(node, "mesh", **mesh), stretch)

    def _name_joints(self) -> None:
        """Engines find nodes by name, so it is never a joint whose name gives way."""
        taken = self._skeleton.names
        others = [
            node
            for at, node in enumerate(self._nodes)
            if node.get("name") in taken and at not in self._joints
        ]
        for node, name in zip(self._joints, self._skeleton.names, strict=True):
            self._nodes[node]["name"] = name
        for other in others:
            other["name"] = self._builder.new_name(str(other["name"]))

    def _add_root(self) -> int:
        """A node that changes nothing at rest, above all that the skeleton's first joint carries."""
        tree = self._transforms()
        lines = [tree.lineage(self._joints[joint]) for joint in np.flatnonzero(self._skeleton.parents == 0)]
        depth = len(set.intersection(*(set(line[:-1]) for line in lines)))
        below = list(dict.fromkeys(line[depth] for line in lines))
        name = self._skeleton.names[0]
        root = self._builder.add("nodes", {"name": name, "children": below})
        siblings = self._nodes[lines[0][depth - 1]]["children"] if depth else self._builder.scene()
        siblings[:] = [root, *(node for node in siblings if node not in below)]
        world = tree.world[lines[0][depth - 1]] if depth else np.eye(4)
        for index, skin in enumerate(self._skins):  # An importer makes bones only of a skin's joints.
            if all(set(tree.lineage(int(node))) & set(below) for node in skin["joints"]):
                self._join(index, root, np.linalg.pinv(world))
                if "skeleton" in skin:
                    skin["skeleton"] = root
        return root

    def _add_leaf(self, node: int, leading: set[int]) -> int:
        """A child that takes over what a joint carries, but for the joints that must not inherit a scale."""
        children = self._nodes[node].get("children") or []
        for child in children:
            if self._nodes[child].get("extras") == {EXTRAS: {"swells": True}}:
                return int(child)
        carried = [child for child in children if child not in leading]
        self._nodes[node]["children"] = [child for child in children if child in leading]
        fields = self._take_mesh(node) | ({"children": carried} if carried else {})
        leaf = self._add_child(node, "scale", extras={EXTRAS: {"swells": True}}, **fields)
        for index, skin in enumerate(self._skins):
            if node in skin["joints"]:
                slot = skin["joints"].index(node)
                skin["joints"][slot] = leaf
                self._join(index, node, self._binds[index][slot])
        return leaf

    def _join(self, skin: int, node: int, bind: Floats) -> None:
        self._skins[skin]["joints"].append(node)
        self._binds[skin] = np.concatenate((self._binds[skin], bind[None]))

    def _write_binds(self) -> None:
        for skin, binds, read in zip(self._skins, self._binds, self._read_binds, strict=True):
            if binds is not read:
                skin["inverseBindMatrices"] = self._builder.matrices(binds)


def _same(one: Floats, other: Floats) -> bool:
    return bool(np.allclose(one, other, rtol=_SAME, atol=_SAME))


def _turn(conformal: Floats) -> Floats:
    """The rotation in matrices (..., 4, 4) that also scale evenly, and may mirror."""
    linear = conformal[..., :3, :3]
    return quaternions.from_matrix(np.where(np.linalg.det(linear)[..., None, None] < 0.0, -linear, linear))
