"""A glTF file's nodes, and which of them become joints."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats import limits
from cleansheet.formats.gltf.document import Item
from cleansheet.formats.gltf.vrm import vrm_nodes
from cleansheet.formats.nodes import RigidTree, kept_parents, parents_first, to_world
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.motion.mapping import REQUIRED

AT_REST = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}
"""The properties of a node that an animation can change, and their defaults."""


@dataclass(frozen=True, eq=False)
class Transforms:
    """Where every node of a document rests. All but `order` are indexed by node."""

    parents: list[int]
    order: list[int]
    """The nodes, parents first."""
    rest: dict[str, Floats]
    """Each property of `AT_REST`."""
    local: Floats
    world: Floats

    def lineage(self, node: int) -> list[int]:
        """The nodes from a root down to `node`."""
        line = [node]
        while self.parents[line[-1]] >= 0:
            line.append(self.parents[line[-1]])
        return line[::-1]


@dataclass(frozen=True, eq=False)
class Scene(Transforms):
    """Lists and arrays are indexed by node unless they say otherwise."""

    nodes: list[Item]
    shown: list[int]
    """The nodes of the default scene, parents first."""
    tree: RigidTree
    joints: list[int]
    """The node of each joint."""
    sources: list[int]
    """For each joint, the node whose world matrix it follows."""
    carriers: list[int]
    """The joint that each node is, or hangs from. -1 if there is none."""


@kernel
def compose(local: Floats, nodes: Ints, translation: Floats, rotation: Floats, scale: Floats) -> None:
    """Set the `nodes` of `local` (frames, all nodes, 4, 4) from their properties (frames, nodes, ...).

    Rotations need not have unit length.
    """
    for frame in range(len(local)):
        for at in range(len(nodes)):
            turn = quat.normalise(quat.at(rotation[frame], at))
            axes = quat.rotate(turn, vec.X), quat.rotate(turn, vec.Y), quat.rotate(turn, vec.Z)
            for row in range(3):
                for column in range(3):
                    local[frame, nodes[at], row, column] = axes[column][row] * scale[frame, at, column]
                local[frame, nodes[at], row, 3] = translation[frame, at, row]


def read_transforms(document: Item) -> Transforms:
    limits.NODES.check(len(document.get("nodes", list, [])), document.source)
    nodes = document.children("nodes")
    if not nodes:
        raise _empty(document)
    parents = _parents(nodes)
    order = parents_first(parents, document.source)
    rest = {key: np.array([node.numbers(key, value) for node in nodes]) for key, value in AT_REST.items()}
    local = np.empty((len(nodes), 4, 4))
    compose(local[None], np.arange(len(nodes)), *(values[None] for values in rest.values()))
    for index, node in enumerate(nodes):
        if "matrix" in node:  # The specification forbids animating such a node, but exporters do it.
            local[index] = node.numbers("matrix", (0.0,) * 16).reshape(4, 4).T
            for values, value in zip(rest.values(), decompose(local[index]), strict=True):
                values[index] = value
    local[:, 3] = (0.0, 0.0, 0.0, 1.0)
    world = np.empty_like(local)
    world[order] = checked_world(kept_parents(parents, order), local[None, order], document)[0]
    return Transforms(parents, order, rest, local, world)


def read_scene(document: Item, animated: Collection[int]) -> Scene:
    """The default scene. `animated` are the nodes that any animation changes."""
    placed, nodes = read_transforms(document), document.children("nodes")
    parents, order = placed.parents, placed.order
    shown = _shown(document, nodes, parents, order)
    joints = _joints(document, nodes, parents, shown, animated)
    if not joints:
        raise _empty(document)
    limits.JOINTS.check(len(joints), document.source)

    carriers, sources = [-1] * len(nodes), list(joints)
    places = {node: place for place, node in enumerate(joints)}
    for index in order:
        carriers[index] = places.get(index, carriers[parents[index]] if parents[index] >= 0 else -1)
        if _swells(nodes[index]) and parents[index] in places:
            sources[carriers[index]] = index
    names = [nodes[joint].get("name", str, "").encode(errors="replace").decode() for joint in joints]
    tree = RigidTree.from_world(names, kept_parents(parents, joints), placed.world[sources])
    tips = np.array([nodes[joint].extras().numbers("tip", (0.0, 0.0, 0.0)) for joint in joints])
    roles = _roles(document, dict(zip(joints, tree.skeleton.names, strict=True)))
    tree = replace(tree, skeleton=replace(tree.skeleton, tips=tips, roles=roles))
    return Scene(
        **vars(placed), nodes=nodes, shown=shown, tree=tree, joints=joints, sources=sources, carriers=carriers
    )


def checked_world(parents: list[int], local: Floats, item: Item) -> Floats:
    """World matrices from `local` ones, which it takes over. Refused if scales multiply up beyond any use."""
    world = np.ascontiguousarray(local)
    to_world(frozen(parents, np.int64), world)
    if not -1e30 < world.min() <= world.max() < 1e30:
        raise InputError(f"{item.source} has nodes that are scaled or moved absurdly far. Export it again.")
    return world


def decompose(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """The translation, rotation and scale nearest to a (4, 4) matrix."""
    linear = matrix[:3, :3]
    turn = quaternions.from_matrix(linear)
    return matrix[:3, 3], turn, (quaternions.to_matrix(turn) * linear).sum(axis=0)


def _empty(document: Item) -> InputError:
    return InputError(
        f"{document.source} has no skeleton and no mesh. Export it with the character selected."
    )


def _parents(nodes: list[Item]) -> list[int]:
    parents = [-1] * len(nodes)
    for index, node in enumerate(nodes):
        for child in node.indices("children", "nodes"):
            if parents[child] not in (-1, index):
                raise nodes[child].fault("has two parents, or is part of a cycle")
            parents[child] = index
    return parents


def _shown(document: Item, nodes: list[Item], parents: list[int], order: list[int]) -> list[int]:
    scenes = document.children("scenes")
    default = document.index("scene", "scenes") if "scene" in document else 0
    shown = set(scenes[default].indices("nodes", "nodes")) if scenes else set()
    if not shown:
        return order
    _spread(shown, parents, order)
    skins = document.children("skins")
    for skin in {nodes[node].index("skin", "skins") for node in shown if "skin" in nodes[node]}:
        shown.update(skins[skin].indices("joints", "nodes"))
    return [node for node in order if node in shown]


def _spread(marked: set[int], parents: list[int], order: list[int]) -> set[int]:
    """Add the descendants of the `marked` nodes to them."""
    for node in order:
        if parents[node] in marked:
            marked.add(node)
    return marked


def _joints(
    document: Item, nodes: list[Item], parents: list[int], shown: list[int], animated: Collection[int]
) -> list[int]:
    """Bones with what hangs from them, then rigid meshes that move on their own. With no skin, every node."""
    forks = set(parents)
    skinned = {joint for skin in document.children("skins") for joint in skin.indices("joints", "nodes")}
    skinned &= set(shown)
    if skinned:  # A bone of a VRM need not be in any skin.
        skinned |= set(vrm_nodes(document).values()) & set(shown)
    body = _spread(set(skinned), parents, shown)
    kept = []
    for index in shown:
        node = nodes[index]
        rigid = "mesh" in node and "skin" not in node
        if index in skinned:
            keep = not (_swells(node) and parents[index] in skinned)
        elif skinned and index not in body:
            keep = rigid
        elif index in forks:
            keep = True
        elif "mesh" in node:
            keep = not skinned or (rigid and index in animated)
        else:
            keep = "camera" not in node and "KHR_lights_punctual" not in node.child("extensions")
        if keep:
            kept.append(index)
    # The file's own order is kept where it lists parents first, as ours do.
    if all(
        parent < 0 or kept[parent] < node
        for node, parent in zip(kept, kept_parents(parents, kept), strict=True)
    ):
        kept.sort()
    leading = set(body)
    for index in reversed(shown):
        if index in leading:
            leading.add(parents[index])
    return sorted(kept, key=lambda index: index not in leading)


def _swells(node: Item) -> bool:
    """Whether this is the leaf that our writer adds to scale a joint's skin but not its children."""
    return "swells" in node.extras() and "children" not in node


def _roles(document: Item, names: dict[int, str]) -> dict[str, str] | None:
    """The roles that were given when cleansheet wrote the file, or else a VRM's. `names` are by node."""
    for skin in document.children("skins")[:1]:
        roles = skin.extras().get("roles", dict, {})
        if roles and all(name in names.values() for name in roles.values()):  # Unless bones were renamed.
            return roles
    mapped = {role: names[node] for role, node in vrm_nodes(document).items() if node in names}
    whole = set(REQUIRED) <= set(mapped) and len(set(mapped.values())) == len(mapped)
    return mapped if whole else None
