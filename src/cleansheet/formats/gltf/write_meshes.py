"""Meshes and materials into a glTF document."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.errors import InputWarning
from cleansheet.formats.gltf import layout
from cleansheet.formats.gltf.builder import INDICES, VERTICES, Builder
from cleansheet.formats.pictures import media_type
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import normalised_weights


def add_mesh(builder: Builder, name: str, parts: Sequence[Mesh], *, slots: Ints | None) -> int:
    """One glTF mesh with a primitive for each part. `slots` is each joint's place in the skin, if any."""
    return builder.add("meshes", {"name": name, "primitives": [_primitive(builder, p, slots) for p in parts]})


def _primitive(builder: Builder, mesh: Mesh, slots: Ints | None) -> dict[str, Any]:
    material = _material(builder, mesh.material, mapped=mesh.uvs is not None)
    attributes = {"POSITION": builder.accessor(mesh.vertices, target=VERTICES, bounds=True)}
    if mesh.normals is not None:
        sizes = np.linalg.norm(mesh.normals, axis=1, keepdims=True)
        normals = np.where(sizes > 1e-12, mesh.normals / np.maximum(sizes, 1e-12), (0.0, 1.0, 0.0))
        attributes["NORMAL"] = builder.accessor(normals, target=VERTICES)
    if mesh.uvs is not None:
        attributes["TEXCOORD_0"] = builder.accessor(mesh.uvs, target=VERTICES)
    if slots is not None:
        joints, weights = _influences(slots[mesh.joints], mesh.weights)
        for group in range(joints.shape[1] // 4):
            four = slice(4 * group, 4 * group + 4)
            attributes[f"JOINTS_{group}"] = builder.accessor(joints[:, four], "<u2", target=VERTICES)
            attributes[f"WEIGHTS_{group}"] = builder.accessor(weights[:, four], target=VERTICES)
    kind = "<u2" if len(mesh.vertices) < 0xFFFF else "<u4"
    indices = builder.accessor(mesh.faces.ravel(), kind, target=INDICES)
    return {"attributes": attributes, "indices": indices, "material": material}


def _influences(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """As glTF wants them: in fours, no joint twice, joint 0 where the weight is 0, and an exact sum."""
    weights = weights.copy()
    for later in range(1, joints.shape[1]):
        for earlier in range(later):
            same = joints[:, earlier] == joints[:, later]
            weights[same, earlier] += weights[same, later]
            weights[same, later] = 0.0
    joints, weights = normalised_weights(joints, weights, fallback=0)
    # Multiples of this step add up without rounding in single precision.
    weights = np.round(weights * 2.0**23) / 2.0**23
    weights[:, 0] += 1.0 - weights.sum(axis=1)
    padding = ((0, 0), (0, -joints.shape[1] % 4))
    return np.pad(np.where(weights > 0.0, joints, 0), padding), np.pad(weights, padding)


def _material(builder: Builder, material: Material, *, mapped: bool) -> int:
    surface: dict[str, Any] = {
        "baseColorFactor": np.clip(material.color, 0.0, 1.0).tolist(),
        "metallicFactor": float(np.clip(material.metallic, 0.0, 1.0)),
        "roughnessFactor": float(np.clip(material.roughness, 0.0, 1.0)),
    }
    item = {
        "name": material.name,
        "pbrMetallicRoughness": surface,
        "emissiveFactor": np.clip(material.emissive, 0.0, 1.0).tolist(),
        "alphaMode": material.alpha_mode,
        "doubleSided": bool(material.double_sided),
    }
    for use, (on_surface, key) in layout.TEXTURE_SLOTS.items():
        if not mapped or (picture := material.textures.get(use)) is None:
            continue
        if kind := media_type(picture):
            (surface if on_surface else item)[key] = {"index": builder.texture(picture, kind)}
        else:
            message = f"The {use} texture of {material.name!r} is not PNG or JPEG, so it is left out."
            warnings.warn(message, InputWarning, stacklevel=2)
    return builder.share("materials", item)
