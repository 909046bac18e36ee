"""Writing glTF: one node for each joint, the skinned meshes, props, and an animation for each clip."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.layout import EXTRAS, unit_rotations
from cleansheet.formats.gltf.write_meshes import add_mesh
from cleansheet.formats.nodes import unique_names
from cleansheet.formats.prop import Prop
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion.character import Character, Mesh, inverse_binds, matrices
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

_STILL = 1e-7  # A track that changes less than this is constant in single precision.

Track = tuple[int, str, Floats]
"""A node, the property that changes, and its value in each frame."""


def build_gltf(clips: Sequence[Clip], character: Character, props: Sequence[Prop]) -> Builder:
    """A document of `clips`, which are all on the skeleton of `character`."""
    builder, skeleton = Builder(), character.skeleton
    meshes = [mesh for mesh in character.meshes if len(mesh.faces)]
    by_name = _by_name(props, clips)
    # Engines find nodes by name. Bones come first here, so it is never a bone that is renamed.
    names = list(unique_names([*skeleton.names, *by_name, "Armature"]))
    _add_joints(builder, skeleton)
    slots = _add_swelling(builder, names, clips, meshes, len(skeleton))
    roots = np.flatnonzero(skeleton.parents < 0).tolist()
    scene = [builder.add("nodes", {"name": names[len(skeleton) + len(by_name)], "children": roots})]
    scene += _add_skins(builder, character, meshes, slots, names)
    prop_nodes = [
        _add_prop(builder, name, takes[0])
        for name, takes in zip(names[len(skeleton) :], by_name.values(), strict=False)
    ]
    builder.json["scene"] = builder.add("scenes", {"nodes": scene + prop_nodes})

    # A track that one clip needs is in all, or a player would carry its last value into the next clip.
    moving = skeleton.parents < 0
    for clip in clips:
        moving |= np.abs(clip.translations - skeleton.offsets).max(axis=(0, 2)) > _STILL
    titles = unique_names((clip.name for clip in clips), blank="Animation")
    for take, (clip, title) in enumerate(zip(clips, titles, strict=True)):
        tracks = [(int(j), "translation", clip.translations[:, j]) for j in np.flatnonzero(moving)]
        tracks += [(j, "rotation", clip.rotations[:, j]) for j in range(len(skeleton))]
        for joint in np.flatnonzero(slots >= len(skeleton)):
            scales = np.ones((1, 3)) if clip.scales is None else clip.scales[:, joint]
            tracks.append((int(slots[joint]), "scale", scales))
        for node, takes in zip(prop_nodes, by_name.values(), strict=True):
            if any(len(prop.positions) > 1 for prop in takes) or len(takes) > 1:
                prop = takes[take % len(takes)]
                tracks += [(node, "translation", prop.positions), (node, "rotation", prop.rotations)]
        _add_animation(builder, title, clip, tracks)
    return builder


def _by_name(props: Sequence[Prop], clips: Sequence[Clip]) -> dict[str, list[Prop]]:
    found: dict[str, list[Prop]] = {}
    for prop in props:
        found.setdefault(prop.name, []).append(prop)
    for name, takes in found.items():
        if len(takes) not in (1, len(clips)):
            raise InputError(f"Give the prop {name!r} once, or once for each clip, not {len(takes)} times.")
        for take, clip in enumerate(clips):
            if (frames := len(takes[take % len(takes)].positions)) not in (1, len(clip)):
                raise InputError(f"Prop {name!r} has {frames} frames but clip {clip.name!r} has {len(clip)}.")
    return found


def _add_joints(builder: Builder, skeleton: Skeleton) -> None:
    for joint, name in enumerate(skeleton.names):
        node = _node(name, skeleton.offsets[joint], skeleton.rotations[joint])
        if skeleton.tips[joint].any():
            node["extras"] = {EXTRAS: {"tip": skeleton.tips[joint].tolist()}}
        builder.add("nodes", node)
        if (parent := skeleton.parents[joint]) >= 0:
            builder.json["nodes"][parent].setdefault("children", []).append(joint)


def _add_swelling(
    builder: Builder, names: list[str], clips: Sequence[Clip], meshes: Sequence[Mesh], joints: int
) -> Ints:
    """The node that carries each joint's skin.

    Children inherit a glTF scale but not `Clip.scales`, so a joint that swells gets a leaf node for that.
    """
    swells, weighted = np.zeros(joints, np.bool_), np.zeros(joints, np.bool_)
    for clip in clips:
        if clip.scales is not None:
            swells |= np.abs(clip.scales - 1.0).max(axis=(0, 2)) > 1e-4
    for mesh in meshes:
        weighted[mesh.joints[mesh.weights > 0.0]] = True
    slots = np.arange(joints)
    for joint in np.flatnonzero(swells & weighted):
        node = {"name": _claim(names, f"{names[joint]}_scale"), "extras": {EXTRAS: {"swells": True}}}
        slots[joint] = builder.add("nodes", node)
        builder.json["nodes"][joint].setdefault("children", []).append(int(slots[joint]))
    return slots


def _add_skins(
    builder: Builder, character: Character, meshes: Sequence[Mesh], slots: Ints, names: list[str]
) -> list[int]:
    """The nodes of the skinned meshes. Meshes of one name and one bind pose become one glTF mesh."""
    skeleton, skins = character.skeleton, dict[bytes, int]()
    owners = np.concatenate([np.arange(len(skeleton)), np.flatnonzero(slots >= len(skeleton))])

    def skin(binds: Floats) -> int:
        if (key := binds.tobytes()) not in skins:
            columns = binds[owners].swapaxes(1, 2).copy()
            columns[:, :, 3] = (0.0, 0.0, 0.0, 1.0)
            item: dict[str, Any] = {"joints": list(range(len(owners)))}
            if skeleton.roles is not None:
                item["extras"] = {EXTRAS: {"roles": dict(skeleton.roles)}}
            skins[key] = builder.add("skins", item | {"inverseBindMatrices": builder.accessor(columns)})
        return skins[key]

    if not meshes:  # It is the skin that makes an importer see bones rather than empty nodes.
        skin(np.linalg.inv(matrices(*skeleton.rest_transforms())).astype(np.float64))
    groups: dict[tuple[str, int], list[Mesh]] = {}
    for mesh in meshes:
        name = mesh.name or character.name or "Mesh"
        groups.setdefault((name, skin(inverse_binds(mesh, skeleton))), []).append(mesh)
    return [
        builder.add(
            "nodes",
            {"name": _claim(names, name), "mesh": add_mesh(builder, name, parts, slots=slots), "skin": index},
        )
        for (name, index), parts in groups.items()
    ]


def _add_prop(builder: Builder, name: str, prop: Prop) -> int:
    node = _node(name, prop.positions[0], prop.rotations[0])
    if parts := [mesh for mesh in prop.meshes if len(mesh.faces)]:
        node["mesh"] = add_mesh(builder, name, parts, slots=None)
    return builder.add("nodes", node)


def _add_animation(builder: Builder, name: str, clip: Clip, tracks: Sequence[Track]) -> None:
    clocks: dict[int, int] = {}
    samplers, channels = list[dict[str, Any]](), []
    for node, path, track in tracks:
        values, times = (
            quaternions.continuous(unit_rotations(track)) if path == "rotation" else track,
            clip.times,
        )
        # The first track keeps every key, for programs that take the frame rate from it.
        if samplers and np.ptp(values, axis=0).max() <= _STILL:
            times = np.unique(times[[0, -1]])
            values = values[[0] * len(times)]
        if len(times) not in clocks:
            clocks[len(times)] = builder.accessor(times, bounds=True)
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        output = builder.accessor(values)
        samplers.append({"input": clocks[len(times)], "output": output, "interpolation": "LINEAR"})
    extras = {EXTRAS: {"fps": clip.fps}}
    builder.add("animations", {"name": name, "channels": channels, "samplers": samplers, "extras": extras})


def _node(name: str, position: Floats, rotation: Floats) -> dict[str, Any]:
    return {"name": name, "translation": position.tolist(), "rotation": unit_rotations(rotation).tolist()}


def _claim(taken: list[str], name: str) -> str:
    taken.append(unique_names([*taken, name])[-1])
    return taken[-1]
