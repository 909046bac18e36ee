"""A glTF document under construction: its JSON and its one buffer."""

import base64
import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.formats import limits
from cleansheet.formats.gltf import layout
from cleansheet.formats.nodes import unique_names
from cleansheet.geometry.arrays import Floats

VERTICES, INDICES = 34962, 34963  # Targets of a buffer view.

_CODES = {kind: code for code, kind in layout.COMPONENTS.items()}
_TYPES = {width: name for name, width in layout.WIDTHS.items()}


class Builder:
    """Collects objects and binary data. A method that adds an object returns its index."""

    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0", "generator": "cleansheet"}}
        self._buffer = bytearray()
        self._reserved: dict[str, int] = {}
        self._shared: dict[tuple[str, str | bytes], int] = {}

    def add(self, kind: str, item: dict[str, Any]) -> int:
        """Append `item` to the top-level array `kind`."""
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def share(self, kind: str, item: dict[str, Any]) -> int:
        """As `add`, unless an equal item was shared before."""
        if (key := (kind, json.dumps(item))) not in self._shared:
            self._shared[key] = self.add(kind, item)
        return self._shared[key]

    def accessor(self, values: ArrayLike, kind: str = "<f4", *, target: int = 0, bounds: bool = False) -> int:
        """Store `values`, one element a row."""
        array = np.ascontiguousarray(values, dtype=kind)
        rows = array.reshape(len(array), -1)
        item = {
            "bufferView": self._view(rows.tobytes(), target),
            "componentType": _CODES[rows.dtype],
            "count": len(rows),
            "type": _TYPES[rows.shape[1]],
        }
        if bounds:
            item |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add("accessors", item)

    def matrices(self, values: Floats) -> int:
        """An accessor of affine matrices (n, 4, 4)."""
        columns = values.swapaxes(1, 2).copy()
        columns[:, :, 3] = (0.0, 0.0, 0.0, 1.0)
        return self.accessor(columns)

    def scene(self) -> list[int]:
        """The root nodes of the default scene, to be changed in place."""
        roots: list[int] = self.json["scenes"][int(self.json["scene"])]["nodes"]
        return roots

    def new_name(self, name: str) -> str:
        """`name`, numbered if a node already has it."""
        return unique_names([*(str(node.get("name", "")) for node in self.json["nodes"]), name])[-1]

    def store(self, data: bytes) -> dict[str, int]:
        """Put `data` in the buffer, and return the fields of a view of it."""
        limits.FILE_BYTES.check(len(self._buffer) + len(data), "The file to be written")
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += data + bytes(-len(data) % 4)
        return view

    def reserve(self, size: int, extension: str) -> dict[str, int]:
        """As `store`, in the empty buffer into which a meshopt `extension` has the reader unpack a view."""
        start = self._reserved.get(extension, 0)
        self._reserved[extension] = start + size + -size % 4
        return {"buffer": 1 + list(self._reserved).index(extension), "byteOffset": start, "byteLength": size}

    def texture(self, picture: bytes, media_type: str) -> int:
        """Embed a picture, once however often it is used."""
        if (key := ("images", picture)) not in self._shared:
            self._shared[key] = self.add(
                "images", {"bufferView": self._view(picture), "mimeType": media_type}
            )
        return self.share("textures", {"source": self._shared[key]})

    def glb(self) -> bytes:
        """The finished binary file."""
        text = self._text({})
        chunks = [
            (layout.JSON_CHUNK, text + b" " * (-len(text) % 4)),
            (layout.BINARY_CHUNK, bytes(self._buffer)),
        ]
        body = b"".join(layout.CHUNK_HEADER.pack(len(data), kind) + data for kind, data in chunks)
        return layout.GLB_HEADER.pack(layout.GLB_MAGIC, 2, layout.GLB_HEADER.size + len(body)) + body

    def gltf(self) -> bytes:
        """The finished JSON file, with its buffer embedded."""
        return self._text(
            {"uri": "data:application/octet-stream;base64," + base64.b64encode(self._buffer).decode()}
        )

    def _text(self, buffer: dict[str, str]) -> bytes:
        empty = [
            {"byteLength": size, "extensions": {name: {"fallback": True}}}
            for name, size in self._reserved.items()
        ]
        whole = self.json | {"buffers": [{"byteLength": len(self._buffer), **buffer}, *empty]}
        if self._reserved:  # With no plain copy of the data, a reader cannot do without them.
            whole["extensionsRequired"] = list(
                dict.fromkeys([*whole.get("extensionsRequired", ()), *self._reserved])
            )
        return json.dumps(whole, separators=(",", ":"), allow_nan=False).encode()

    def _view(self, data: bytes, target: int = 0) -> int:
        return self.add("bufferViews", self.store(data) | ({"target": target} if target else {}))
