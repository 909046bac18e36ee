"""Meshopt and Draco, each unpacked by its own library."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleansheet.formats.gltf.document import Item

MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
DRACO = "KHR_draco_mesh_compression"


def meshopt_of(view: Item) -> Item | None:
    """The extension that says where a buffer view's packed bytes are, if they are packed."""
    extensions = view.child("extensions")
    return next((extensions.child(name) for name in MESHOPT if name in extensions), None)


def unpack_meshopt(data: memoryview, packed: Item) -> memoryview:
    """The plain bytes of a buffer view."""
    import meshopt

    layout = packed.size("count"), packed.size("byteStride")
    mode, undo = packed.get("mode", str), packed.get("filter", str, "NONE")
    try:
        return memoryview(meshopt.decode_gltf_buffer(bytes(data), *layout, mode, undo).tobytes())
    except (ValueError, RuntimeError, TypeError) as error:
        raise packed.fault(f"cannot be unpacked ({error})") from error


def unpack_draco(data: memoryview, primitive: Item) -> dict[str, NDArray[Any]]:
    """The elements of each accessor that a primitive has packed, by the accessor's place in the document."""
    import DracoPy

    packed = primitive.child("extensions").child(DRACO)
    try:
        mesh = DracoPy.decode(bytes(data))
    except (DracoPy.FileTypeException, ValueError, TypeError, RuntimeError) as error:
        raise packed.fault("cannot be unpacked") from error
    found, numbers = {}, packed.child("attributes")
    for name in numbers.fields:
        if (attribute := mesh.get_attribute_by_unique_id(numbers.size(name))) is None:
            raise numbers.fault("is not in the packed data", name)
        found[primitive.child("attributes").follow(name, "accessors").place] = attribute["data"]
    if "indices" in primitive:
        found[primitive.follow("indices", "accessors").place] = np.reshape(
            getattr(mesh, "faces", ()), (-1, 1)
        )
    return found
