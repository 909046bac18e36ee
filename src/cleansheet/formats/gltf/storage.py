"""A glTF file's binary data: buffers, views, accessors and pictures."""

import base64
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from cleansheet.errors import InputError
from cleansheet.files import read_bytes
from cleansheet.formats import limits
from cleansheet.formats.gltf import compression, layout
from cleansheet.formats.gltf.document import Item
from cleansheet.formats.scanner import LARGEST
from cleansheet.geometry.arrays import Floats, Ints

_ELSEWHERE = re.compile(r"[a-zA-Z][\w+.-]*:|/")  # A scheme, a drive or an absolute path.
_FREE_ELEMENTS = 1 << 16  # An accessor with no data of its own may be this much longer than the file.


class Storage:
    """Loads each buffer once, when it is first needed, and keeps count of what has been unpacked."""

    def __init__(self, binary: memoryview | None, file_size: int) -> None:
        self._binary, self._stored, self._unpacked = binary, file_size, 0
        self._files: dict[str | Path, memoryview] = {}
        self._pictures: dict[str, bytes] = {}
        self._plain_views: dict[str, memoryview] = {}
        self._plain_accessors: dict[str, NDArray[Any]] = {}

    def floats(self, owner: Item, key: str, widths: tuple[int, ...], *, count: int | None = None) -> Floats:
        """The accessor that `owner` names at `key`, as (count, width). Normalised integers are scaled."""
        accessor = owner.follow(key, "accessors")
        stored = self._elements(accessor, widths, count)
        with np.errstate(invalid="ignore"):  # Garbled data can hold signalling NaNs.
            values = stored.astype(np.float64)
        if stored.dtype.kind != "f" and accessor.get("normalized", bool, False):
            return np.maximum(values / np.iinfo(stored.dtype).max, -1.0)
        if not np.abs(values).max(initial=0.0) < LARGEST:
            raise accessor.fault("holds a value that is not a usable number")
        return values

    def integers(self, owner: Item, key: str, width: int, *, count: int | None = None) -> Ints:
        """As `floats`, for indices."""
        accessor = owner.follow(key, "accessors")
        stored = self._elements(accessor, (width,), count)
        if stored.dtype.kind == "f" and not ((stored >= 0) & (stored < 1 << 24)).all():
            raise accessor.fault("should hold whole numbers")
        return stored.astype(np.int64)

    def picture(self, image: Item) -> bytes:
        """An image's file."""
        if image.place not in self._pictures:
            data = self._view(image) if "bufferView" in image else self._fetch(image)
            self._count(len(data), image)
            self._pictures[image.place] = bytes(data)
        return self._pictures[image.place]

    def binds(self, skin: Item) -> Floats:
        """(the skin's joints, 4, 4): its inverse bind matrices."""
        count = len(skin.indices("joints", "nodes"))
        if not count:
            raise skin.fault("has no joints")
        if "inverseBindMatrices" not in skin:
            return np.tile(np.eye(4), (count, 1, 1))
        stored = self.floats(skin, "inverseBindMatrices", (16,)).reshape(-1, 4, 4).swapaxes(1, 2)
        if len(stored) < count:
            raise skin.fault("has fewer inverse bind matrices than joints")
        stored[:, 3] = (0.0, 0.0, 0.0, 1.0)
        return stored[:count]

    def copy(self, view: Item) -> bytes:
        """The stretch of a buffer that a view, or its extension, names."""
        data = self._stretch(view)
        self._count(len(data), view)
        return bytes(data)

    def unpack(self, primitive: Item) -> None:
        """Make the accessors of a primitive readable, if Draco has packed them."""
        if compression.DRACO in (extensions := primitive.child("extensions")):
            data = self._view(extensions.child(compression.DRACO))
            self._plain_accessors |= compression.unpack_draco(data, primitive)

    def _count(self, size: int, item: Item) -> None:
        # Many objects may point at the same bytes, so the file's size is no bound on this.
        self._unpacked += size
        limits.DECOMPRESSED_BYTES.check(self._unpacked, item.source)

    def _elements(self, accessor: Item, widths: tuple[int, ...], expected: int | None) -> NDArray[Any]:
        count, width = accessor.size("count"), layout.WIDTHS.get(accessor.get("type", str), 0)
        if width not in widths:
            raise accessor.fault(f"should have {widths[0]} numbers an element", "type")
        if (plain := self._plain_accessors.get(accessor.place)) is not None:
            count = len(plain)  # Draco may merge or split vertices, and not every exporter counts again.
        if expected is not None and count != expected:
            raise accessor.fault(f"is {count} where {expected} elements are needed", "count")
        kind = _component(accessor)
        if plain is not None:
            if plain.size != count * width:
                raise accessor.fault("does not match its packed data", "type")
            values = plain.reshape(count, width)
        elif "bufferView" in accessor:
            values = self._strided(accessor, kind, count, width)
        elif count > self._stored + _FREE_ELEMENTS:
            raise accessor.fault("claims far more elements than the file holds")
        else:
            values = np.zeros((count, width), kind)
        self._count(values.nbytes, accessor)
        if "sparse" in accessor:
            sparse = accessor.child("sparse")
            changed, indices = sparse.size("count"), sparse.child("indices")
            places = self._strided(indices, _component(indices), changed, 1)[:, 0]
            if places.dtype.kind != "u" or (places >= count).any():
                raise indices.fault("lie outside their accessor")
            values = values.copy()
            values[places] = self._strided(sparse.child("values"), kind, changed, width)
        return values

    def _strided(self, owner: Item, kind: np.dtype[Any], count: int, width: int) -> NDArray[Any]:
        data, start, size = self._view(owner), owner.size("byteOffset", 0), width * kind.itemsize
        stride = owner.follow("bufferView", "bufferViews").size("byteStride", 0) or size
        if not count:
            return np.zeros((0, width), kind)
        if stride < size or start + stride * (count - 1) + size > len(data):
            raise owner.fault("reaches past the end of its data")
        return np.ndarray((count, width), kind, data, start, (stride, kind.itemsize))

    def _view(self, owner: Item) -> memoryview:
        view = owner.follow("bufferView", "bufferViews")
        if (packed := compression.meshopt_of(view)) is None:
            return self._stretch(view)
        if view.place not in self._plain_views:
            self._count(packed.size("count") * packed.size("byteStride"), view)
            self._plain_views[view.place] = compression.unpack_meshopt(self._stretch(packed), packed)
        return self._plain_views[view.place]

    def _stretch(self, view: Item) -> memoryview:
        buffer = view.follow("buffer", "buffers")
        data = self._binary if self._binary is not None and "uri" not in buffer else self._fetch(buffer)
        start, length = view.size("byteOffset", 0), view.size("byteLength")
        if start + length > len(data):
            raise view.fault(f"reaches past the end of {buffer.place}, which is cut short")
        return data[start : start + length]

    def _fetch(self, owner: Item) -> memoryview:
        uri = owner.get("uri", str)
        if uri not in self._files:
            if uri.startswith("data:"):
                self._files[uri] = memoryview(_embedded(uri, owner))
            else:
                if (file := _beside(uri, owner)) not in self._files:
                    self._files[file] = memoryview(read_bytes(file))
                    self._stored += len(self._files[file])
                    limits.FILE_BYTES.check(self._stored, owner.source)
                self._files[uri] = self._files[file]
        return self._files[uri]


def _component(item: Item) -> np.dtype[Any]:
    if (code := item.get("componentType", int)) not in layout.COMPONENTS:
        raise item.fault("is not a type of number that glTF has", "componentType")
    return layout.COMPONENTS[code]


def _embedded(uri: str, owner: Item) -> bytes:
    try:
        return base64.b64decode(unquote(uri.partition(",")[2]) + "==")
    except ValueError as error:
        raise owner.fault("holds damaged base64", "uri") from error


def _beside(uri: str, owner: Item) -> Path:
    """The file that `uri` names, provided that it is in the document's folder or below it."""
    folder, name = Path(owner.source).parent.resolve(), unquote(uri).replace("\\", "/")
    where = f"{owner.source}: {owner.place} is at {uri[:200]!r}"
    try:
        if _ELSEWHERE.match(name) or not (file := (folder / name).resolve()).is_relative_to(folder):
            raise InputError(f"{where}, outside the file's folder. Export it as one GLB, or move that in.")
        if file.is_file():
            return file
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError):
        pass  # A name that is too long, holds a NUL or links to itself.
    raise InputError(f"{where}, which is missing. Put it beside the file, or export one GLB.")
