"""A glTF file's JSON, with every value checked as it is taken out."""

import json
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike, decode_text
from cleansheet.formats.gltf import layout
from cleansheet.formats.scanner import LARGEST
from cleansheet.geometry.arrays import Floats

_Value = TypeVar("_Value")
_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "an object"}
# A file that requires one of these is still read: they change only how it is shaded, or are supported.
_HARMLESS = (
    *("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "VRM", "KHR_mesh_quantization"),
    *("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"),
)


@dataclass(frozen=True)
class Item:
    """One JSON object, and where it is."""

    fields: dict[str, Any]
    place: str
    source: PathLike
    root: dict[str, Any]

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def fault(self, problem: str, key: str = "") -> InputError:
        """An error that says where this object's `key` is, and what is wrong with it."""
        return InputError(f"{self.source}: {self._path(key)} {problem}. Export the file again.")

    def get(self, key: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        """The value at `key`, which must be there unless it has a `default`."""
        value = self.fields.get(key)
        if value is None:
            if default is None:
                raise self.fault("is missing", key)
            return default
        return self._checked(value, kind, key)

    def size(self, key: str, default: int | None = None) -> int:
        """A count or an offset."""
        if not 0 <= (value := self.get(key, int, default)) < LARGEST:
            raise self.fault("is negative or far too large", key)
        return value

    def numbers(self, key: str, default: tuple[float, ...]) -> Floats:
        """As many numbers as `default` has. One number may stand outside a list."""
        value = self.fields[key] if key in self else list(default)
        values = value if isinstance(value, list) else [value]
        if len(values) != len(default) or not all(
            type(v) in (int, float) and abs(v) < LARGEST for v in values
        ):
            raise self.fault(
                f"should be {len(default)} numbers" if default[1:] else "should be a number", key
            )
        return np.array(values, np.float64)

    def number(self, key: str, default: float) -> float:
        return float(self.numbers(key, (default,))[0])

    def child(self, key: str) -> "Item":
        """The object at `key`, or an empty one."""
        return Item(self.get(key, dict, {}), self._path(key), self.source, self.root)

    def children(self, key: str) -> list["Item"]:
        """The objects in the list at `key`."""
        return [
            self._element(key, self._path(key), at, value) for at, value in enumerate(self.get(key, list, []))
        ]

    def extras(self) -> "Item":
        """What cleansheet noted on this object when it wrote the file."""
        noted = isinstance(self.fields.get("extras"), dict)
        return self.child("extras").child(layout.EXTRAS) if noted else Item({}, "", self.source, self.root)

    def index(self, key: str, array: str) -> int:
        """The index at `key` into the document's `array`."""
        return self._within(self.get(key, int), key, array)

    def indices(self, key: str, array: str) -> list[int]:
        return [self._within(self._checked(v, int, key), key, array) for v in self.get(key, list, [])]

    def follow(self, key: str, array: str) -> "Item":
        """The object in the document's `array` that `key` refers to."""
        index = self.index(key, array)
        return self._element(key, array, index, self.root[array][index])

    def _path(self, key: str) -> str:
        return ".".join(part for part in (self.place, key) if part)

    def _element(self, key: str, place: str, index: int, value: object) -> "Item":
        return Item(
            self._checked(value, dict, f"{key}[{index}]"), f"{place}[{index}]", self.source, self.root
        )

    def _checked(self, value: object, kind: type[_Value], key: str) -> _Value:
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is not kind:
            raise self.fault(f"should be {_KINDS[kind]}", key)
        return value

    def _within(self, index: int, key: str, array: str) -> int:
        items = self.root.get(array)
        if not isinstance(items, list) or not 0 <= index < len(items):
            raise self.fault(f"refers to one of the {array} that is not there", key)
        return index


def parse(data: bytes, source: PathLike) -> tuple[Item, memoryview | None]:
    """The document, and the binary chunk if it is a GLB that has one."""
    text, binary = _chunks(data, source) if data.startswith(layout.GLB_MAGIC) else (data, None)
    try:
        root = json.loads(decode_text(text).rstrip("\0\x1a \n"))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(
            f"{source}, {place}: not glTF, or cut short ({error.msg}). Export it again."
        ) from error
    except RecursionError:
        raise InputError(f"{source} has too many levels of nesting to be glTF. Export it again.") from None
    except ValueError as error:
        raise InputError(f"{source} has a number that is far too long. Export it again.") from error
    if not isinstance(root, dict) or "asset" not in root:
        raise InputError(f"{source} is not a glTF file: it has no `asset`. Export it again.")
    document = Item(root, "", source, root)
    _require_version(str(document.child("asset").fields.get("version", "2.0")), source)
    for extension in map(str, document.get("extensionsRequired", list, [])):
        if not extension.startswith(_HARMLESS):
            raise InputError(f"{source} needs {extension}, which is not supported. Export it without that.")
    return document, binary


def _require_version(version: str, source: PathLike) -> None:
    if version.partition(".")[0] != "2":
        raise InputError(f"{source} is glTF version {version[:20]}. Export it as glTF 2.0.")


def _chunks(data: bytes, source: PathLike) -> tuple[bytes, memoryview | None]:
    cut = InputError(f"{source} is cut short: it has fewer bytes than it claims. Copy or export it again.")
    if len(data) < layout.GLB_HEADER.size:
        raise cut
    _, version, length = layout.GLB_HEADER.unpack_from(data)
    _require_version(str(version), source)
    if length > len(data):
        raise cut
    chunks, at = dict[bytes, memoryview](), layout.GLB_HEADER.size
    for _ in range(2):  # Any chunks after these belong to extensions.
        if at + layout.CHUNK_HEADER.size <= length:
            size, kind = layout.CHUNK_HEADER.unpack_from(data, at)
            at += layout.CHUNK_HEADER.size + size
            if at > length:
                raise cut
            chunks.setdefault(kind, memoryview(data)[at - size : at])
    if layout.JSON_CHUNK not in chunks:
        raise InputError(f"{source} is a GLB with no JSON chunk, so it is damaged. Export it again.")
    return bytes(chunks[layout.JSON_CHUNK]), chunks.get(layout.BINARY_CHUNK)
