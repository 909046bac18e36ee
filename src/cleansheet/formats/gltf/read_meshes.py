"""glTF meshes and materials, bound to the scene's joints."""

import math
import warnings
from collections.abc import Iterator

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import limits
from cleansheet.formats.gltf import layout
from cleansheet.formats.gltf.document import Item
from cleansheet.formats.gltf.scene import Scene
from cleansheet.formats.gltf.storage import Storage
from cleansheet.formats.pictures import portable
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import normalised_weights

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
_MOST_INFLUENCE_SETS = 8  # Of four joints each.


def read_meshes(scene: Scene, storage: Storage) -> tuple[Mesh, ...]:
    """A mesh for each primitive of triangles in the scene."""
    parts, vertices, corners = list[tuple[int, Item]](), 0, 0
    for index, primitive in _primitives(scene):
        count = primitive.child("attributes").follow("POSITION", "accessors").size("count")
        vertices += count
        corners += primitive.follow("indices", "accessors").size("count") if "indices" in primitive else count
        limits.VERTICES.check(vertices, primitive.source)
        limits.TRIANGLES.check(corners // 3, primitive.source)
        limits.NODES.check(len(parts), primitive.source)
        parts.append((index, primitive))
    materials: dict[int, Material] = {}
    meshes = (_mesh(scene, index, primitive, storage, materials) for index, primitive in parts)
    return tuple(mesh for mesh in meshes if mesh is not None)


def _primitives(scene: Scene) -> Iterator[tuple[int, Item]]:
    for index in scene.shown:
        if "mesh" in scene.nodes[index]:
            for primitive in scene.nodes[index].follow("mesh", "meshes").children("primitives"):
                solid = primitive.get("mode", int, _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN)
                if solid and "POSITION" in primitive.child("attributes"):
                    yield index, primitive


def _mesh(
    scene: Scene, index: int, primitive: Item, storage: Storage, materials: dict[int, Material]
) -> Mesh | None:
    node, attributes = scene.nodes[index], primitive.child("attributes")
    storage.unpack(primitive)
    vertices = storage.floats(attributes, "POSITION", (3,))
    count = len(vertices)
    vertices = vertices + _morphed(node, primitive, "POSITION", storage, count)
    if not len(faces := _faces(primitive, storage, count)):
        return None
    material, uvs, normals = Material(), None, None
    look = (
        primitive.follow("material", "materials") if "material" in primitive else primitive.child("material")
    )
    slots = _texture_slots(look)
    if "material" in primitive:
        if (key := primitive.index("material", "materials")) not in materials:
            materials[key] = _material(look, slots, storage)
        material = materials[key]
    main = next(iter(slots.values()), look.child("no texture"))
    if (uv_set := f"TEXCOORD_{main.size('texCoord', 0)}") in attributes:
        uvs = _transformed(storage.floats(attributes, uv_set, (2,), count=count), main)
    if "NORMAL" in attributes:
        normals = storage.floats(attributes, "NORMAL", (3,), count=count)
        normals = normals + _morphed(node, primitive, "NORMAL", storage, count)

    binds = np.tile(np.eye(4), (len(scene.sources), 1, 1))
    if "skin" in node and "JOINTS_0" in attributes:
        joints, weights = _skin(scene, node.follow("skin", "skins"), attributes, storage, count, binds)
    else:
        carrier = max(scene.carriers[index], 0)
        binds[carrier] = np.linalg.pinv(scene.world[scene.sources[carrier]]) @ scene.world[index]
        if scene.sources[carrier] == index:
            binds[carrier] = np.eye(4)  # Exact even for a node that rests at scale zero.
        joints, weights = np.full((count, 1), carrier), np.ones((count, 1))
    name = node.follow("mesh", "meshes").get("name", str, "") or node.get("name", str, "")
    mesh = Mesh(vertices, faces, joints, weights, name=name, material=material, normals=normals, uvs=uvs)
    return scene.tree.bind(mesh, binds)


def _morphed(node: Item, primitive: Item, attribute: str, storage: Storage, count: int) -> Floats:
    """What the morph targets add to an attribute, at the weights that they rest at."""
    targets, change = primitive.children("targets"), np.zeros((count, 3))
    owner = node if "weights" in node else node.follow("mesh", "meshes")
    weights = owner.numbers("weights", (0.0,) * len(owner.get("weights", list, [])))
    for target, weight in zip(targets, weights, strict=False):
        if weight and attribute in target:
            change += weight * storage.floats(target, attribute, (3,), count=count)
    return change


def _faces(primitive: Item, storage: Storage, count: int) -> Ints:
    corners = storage.integers(primitive, "indices", 1)[:, 0] if "indices" in primitive else np.arange(count)
    if ((corners < 0) | (corners >= count)).any():
        raise primitive.fault(f"refer to more than its {count} vertices", "indices")
    if (mode := primitive.get("mode", int, _TRIANGLES)) == _TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(max(len(corners) - 2, 0))
    if mode == _FAN:
        return corners[np.column_stack([first + 1, first + 2, 0 * first])]
    return corners[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]


def _skin(
    scene: Scene, skin: Item, attributes: Item, storage: Storage, count: int, binds: Floats
) -> tuple[Ints, Floats]:
    """Each vertex's joints and weights. The skin's inverse bind matrices are put into `binds`."""
    members = np.array([scene.carriers[node] for node in skin.indices("joints", "nodes")], np.int64)
    binds[members] = storage.binds(skin)
    sets = [n for n in range(_MOST_INFLUENCE_SETS) if f"JOINTS_{n}" in attributes]
    slots = np.hstack([storage.integers(attributes, f"JOINTS_{n}", 4, count=count) for n in sets])
    weights = np.hstack([storage.floats(attributes, f"WEIGHTS_{n}", (4,), count=count) for n in sets])
    slots[weights <= 0.0] = 0
    if ((slots < 0) | (slots >= len(members))).any():
        raise attributes.fault(f"refer to more than the {len(members)} joints of {skin.place}")
    return normalised_weights(members[slots], weights, fallback=int(members[0]))


def _texture_slots(material: Item) -> dict[str, Item]:
    """The material's texture references by use, colour first."""
    surface = material.child("pbrMetallicRoughness")
    slots = {
        use: (surface if on_surface else material).child(key)
        for use, (on_surface, key) in layout.TEXTURE_SLOTS.items()
    }
    if "index" not in slots["color"]:
        slots["color"] = _specular(material).child("diffuseTexture")
    return {use: slot for use, slot in slots.items() if "index" in slot}


def _specular(material: Item) -> Item:
    """The older shading model, of which only the colour is used."""
    return material.child("extensions").child("KHR_materials_pbrSpecularGlossiness")


def _image(texture: Item) -> Item:
    """A texture's PNG or JPEG if it has one, or else the picture that an extension gives it."""
    extensions = texture.child("extensions")
    owners = (texture, extensions.child("EXT_texture_webp"), *map(extensions.child, extensions.fields))
    return next((owner for owner in owners if "source" in owner), texture).follow("source", "images")


def _material(material: Item, slots: dict[str, Item], storage: Storage) -> Material:
    surface, specular = material.child("pbrMetallicRoughness"), _specular(material)
    name, textures = material.get("name", str, ""), {}
    for use, slot in slots.items():
        try:
            image = _image(slot.follow("index", "textures"))
            if (picture := portable(storage.picture(image))) is None:
                raise InputError(f"{image.source}: {image.place} is not a PNG, JPEG or WebP picture.")
            # A mesh has one set of coordinates here, and pictures are drawn from the first texture alone.
            if slot.size("texCoord", 0) == next(iter(slots.values())).size("texCoord", 0):
                textures[use] = picture
        except InputError as error:
            warnings.warn(f"{error} The {use} texture is left out of pictures.", InputWarning, stacklevel=2)
    diffuse = tuple(specular.numbers("diffuseFactor", (1.0, 1.0, 1.0, 1.0)).tolist())
    mode = material.get("alphaMode", str, "OPAQUE")
    return Material(
        name=name,
        color=tuple(surface.numbers("baseColorFactor", diffuse).tolist()),
        roughness=surface.number("roughnessFactor", 1.0),
        metallic=surface.number("metallicFactor", 0.0 if specular.fields else 1.0),
        emissive=tuple(material.numbers("emissiveFactor", (0.0, 0.0, 0.0)).tolist()),
        alpha_mode=mode if mode in ("MASK", "BLEND") else "OPAQUE",
        double_sided=material.get("doubleSided", bool, False),
        textures=textures,
    )


def _transformed(uvs: Floats, slot: Item) -> Floats:
    """`uvs` with the texture's own scale, turn and shift folded in."""
    change = slot.child("extensions").child("KHR_texture_transform")
    angle = change.number("rotation", 0.0)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    scale, offset = change.numbers("scale", (1.0, 1.0)), change.numbers("offset", (0.0, 0.0))
    return np.asarray((uvs * scale) @ turn + offset)
