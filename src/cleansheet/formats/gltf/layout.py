"""The parts of the glTF 2.0 specification that reading and writing share."""

import struct

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats

GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
GLB_HEADER, CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")

COMPONENTS = {
    code: np.dtype(kind)
    for code, kind in {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}.items()
}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

TEXTURE_SLOTS = {
    "color": (True, "baseColorTexture"),
    "metallic_roughness": (True, "metallicRoughnessTexture"),
    "normal": (False, "normalTexture"),
    "occlusion": (False, "occlusionTexture"),
    "emissive": (False, "emissiveTexture"),
}
"""For each use of a texture: whether it is under `pbrMetallicRoughness`, and its key."""

EXTRAS = "cleansheet"
"""Our key in an object's `extras`, for what glTF cannot say: a bone's tip, a clip's rate, given roles."""


def unit_rotations(rotations: Floats) -> Floats:
    """Quaternions at length one, as glTF requires. Zero becomes no rotation."""
    sizes = np.sqrt(np.einsum("...i,...i->...", rotations, rotations))[..., None]
    return np.where(sizes > 1e-12, rotations / np.maximum(sizes, 1e-12), quaternions.identity())
