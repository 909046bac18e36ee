"""Writing glTF: a character, in his own document if he has one, props, and an animation for each clip."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import limits
from cleansheet.formats.gltf.bones import Bones, Document
from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.layout import EXTRAS, unit_rotations
from cleansheet.formats.gltf.original import Original, original_of
from cleansheet.formats.gltf.write_meshes import add_mesh
from cleansheet.formats.gltf.write_original import Json, note_roles, reopened
from cleansheet.formats.nodes import unique_names
from cleansheet.formats.prop import Prop
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion.character import Character, Mesh, inverse_binds, matrices
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

_STILL = 1e-7  # A track that changes less than this is constant in single precision.
_SWELL = 1e-4  # A smaller change of scale is rounding.

Track = tuple[int, str, Floats]
"""A node, the property that changes, and its value in each frame."""


def build_gltf(
    clips: Sequence[Clip], character: Character, props: Sequence[Prop], *, keep_takes: bool = False
) -> Builder:
    """A document of `clips`, which are all on the skeleton of `character`. See `formats.encode`."""
    skeleton, by_name = character.skeleton, _by_name(props, clips)
    builder, bones, own = start_gltf(character, clips, keep_takes=keep_takes)
    prop_nodes = [_add_prop(builder, builder.new_name(name), takes[0]) for name, takes in by_name.items()]
    builder.scene().extend(prop_nodes)

    # A track that one clip needs is in all, or a player would carry its last value into the next clip.
    moving = skeleton.parents < 0
    for clip in clips:
        moving |= np.abs(clip.translations - skeleton.offsets).max(axis=(0, 2)) > _STILL
    original = original_of(character)
    for take, clip in enumerate(clips):
        tracks: list[Track] = []
        if original and (index := original.animation_of(clip)) is not None and index in own:
            animation = own.pop(index)
        else:
            animation = {"channels": [], "samplers": [], "extras": {EXTRAS: {"fps": clip.fps}}}
            tracks = _joint_tracks(clip, bones, np.flatnonzero(moving).tolist())
        for node, takes in zip(prop_nodes, by_name.values(), strict=True):
            if any(len(prop.positions) > 1 for prop in takes) or len(takes) > 1:
                prop = takes[take % len(takes)]
                tracks += [(node, "translation", prop.positions), (node, "rotation", prop.rotations)]
        _add_tracks(builder, animation, clip, tracks)
        builder.add("animations", animation | {"name": clip.name})
    for animation in own.values():
        builder.add("animations", animation)
    animations = builder.json.get("animations", [])
    titles = unique_names((animation.get("name") or "" for animation in animations), blank="Animation")
    for animation, title in zip(animations, titles, strict=True):
        animation["name"] = title
    return builder


def start_gltf(
    character: Character, clips: Sequence[Clip] = (), *, keep_takes: bool = False
) -> tuple[Builder, Bones, dict[int, Json]]:
    """A document of the character alone, ready for `clips`; and those of his own animations that fit it."""
    if (original := original_of(character)) is not None:
        return _start_original(original, character.skeleton, clips, keep_takes)
    if isinstance(character.original, Original) and character.original.is_elaborate():
        warnings.warn(
            f"{character.name or 'The character'} was changed after it was read, so it is written without "
            "its file's morph targets, vertex colours, extensions and credit.",
            InputWarning,
            stacklevel=2,
        )
    builder, skeleton = Builder(), character.skeleton
    meshes = [mesh for mesh in character.meshes if len(mesh.faces)]
    # Engines find nodes by name. Bones come first here, so it is never a bone that is renamed.
    _add_joints(builder, skeleton)
    slots = _add_swelling(builder, _swelling(clips), meshes, skeleton)
    roots = np.flatnonzero(skeleton.parents < 0).tolist()
    scene = [builder.add("nodes", {"name": builder.new_name("Armature"), "children": roots})]
    builder.json["scene"] = builder.add(
        "scenes", {"nodes": scene + _add_skins(builder, character, meshes, slots)}
    )
    leaves = {joint: node for joint, node in enumerate(slots.tolist()) if node != joint}
    return builder, Bones(range(len(skeleton)), leaves), {}


def _start_original(
    original: Original, skeleton: Skeleton, clips: Sequence[Clip], keep_takes: bool
) -> tuple[Builder, Bones, dict[int, Json]]:
    sources = [original.animation_of(clip) for clip in clips]
    new = [clip for clip, source in zip(clips, sources, strict=True) if source is None]
    wanted: Collection[int] = {source for source in sources if source is not None}
    if keep_takes or (wanted and wanted == set(original.takes)):  # With those that move only morphs.
        wanted = range(limits.TAKES.most)
    stays = bool(wanted) and (not new or (original.turns_cleanly and not _swelling(new)))
    builder, own = reopened(original, wanted if stays else ())
    document = Document(builder, original, skeleton)
    if stays:
        bones = document.as_they_are()
    else:
        if keep_takes and original.takes:
            message = "Its bones are scaled unevenly, so the character's own animations are left out."
            warnings.warn(message, InputWarning, stacklevel=2)
        bones = document.made_rigid(_swelling(clips))
    if skeleton.roles is not None and skeleton.roles != original.skeleton.roles:
        note_roles(builder, skeleton.roles)
    return builder, bones, own


def _swelling(clips: Sequence[Clip]) -> list[int]:
    """The joints that any clip scales."""
    changes = [np.abs(clip.scales - 1.0).max(axis=(0, 2)) for clip in clips if clip.scales is not None]
    return np.flatnonzero(np.max(changes, axis=0) > _SWELL).tolist() if changes else []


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


def _add_swelling(builder: Builder, swelling: list[int], meshes: Sequence[Mesh], skeleton: Skeleton) -> Ints:
    """The node that carries each joint's skin.

    Children inherit a glTF scale but not `Clip.scales`, so a joint that swells gets a leaf node for that.
    """
    weighted = np.zeros(len(skeleton), np.bool_)
    for mesh in meshes:
        weighted[mesh.joints[mesh.weights > 0.0]] = True
    slots = np.arange(len(skeleton))
    for joint in filter(weighted.__getitem__, swelling):
        node = {
            "name": builder.new_name(f"{skeleton.names[joint]}_scale"),
            "extras": {EXTRAS: {"swells": True}},
        }
        slots[joint] = builder.add("nodes", node)
        builder.json["nodes"][joint].setdefault("children", []).append(int(slots[joint]))
    return slots


def _add_skins(builder: Builder, character: Character, meshes: Sequence[Mesh], slots: Ints) -> list[int]:
    """The nodes of the skinned meshes. Meshes of one name and one bind pose become one glTF mesh."""
    skeleton, skins = character.skeleton, dict[bytes, int]()
    owners = np.concatenate([np.arange(len(skeleton)), np.flatnonzero(slots >= len(skeleton))])

    def skin(binds: Floats) -> int:
        if (key := binds.tobytes()) not in skins:
            item: dict[str, Any] = {"joints": list(range(len(owners)))}
            if skeleton.roles is not None:
                item["extras"] = {EXTRAS: {"roles": dict(skeleton.roles)}}
            skins[key] = builder.add("skins", item | {"inverseBindMatrices": builder.matrices(binds[owners])})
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
            {
                "name": builder.new_name(name),
                "mesh": add_mesh(builder, name, parts, slots=slots),
                "skin": index,
            },
        )
        for (name, index), parts in groups.items()
    ]


def _add_prop(builder: Builder, name: str, prop: Prop) -> int:
    node = _node(name, prop.positions[0], prop.rotations[0])
    if parts := [mesh for mesh in prop.meshes if len(mesh.faces)]:
        node["mesh"] = add_mesh(builder, name, parts, slots=None)
    return builder.add("nodes", node)


def _joint_tracks(clip: Clip, bones: Bones, moving: list[int]) -> list[Track]:
    translations, rotations = bones.tracks(clip)
    scales = np.ones((1, len(bones.nodes), 3)) if clip.scales is None else clip.scales
    return [
        *((bones.nodes[joint], "translation", translations[:, joint]) for joint in moving),
        *((node, "rotation", rotations[:, joint]) for joint, node in enumerate(bones.nodes)),
        *((leaf, "scale", scales[:, joint]) for joint, leaf in bones.swelling.items()),
    ]


def _add_tracks(builder: Builder, animation: Json, clip: Clip, tracks: Sequence[Track]) -> None:
    clocks: dict[int, int] = {}
    samplers, channels = animation["samplers"], animation["channels"]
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


def _node(name: str, position: Floats, rotation: Floats) -> dict[str, Any]:
    return {"name": name, "translation": position.tolist(), "rotation": unit_rotations(rotation).tolist()}
