"""A snapshot's bytes: a stamp, the state record, and whatever the engine keeps outside it."""

import struct
import zlib
from functools import cache
from pathlib import Path

from cleansheet.errors import InputError
from cleansheet.geometry.jit import source_digest
from cleansheet.geometry.records import Bytes
from cleansheet.runtime import entry
from cleansheet.runtime.state import State

_MAGIC = b"CSSTATE\0"
_STAMP = struct.Struct("<8s16sQQ")  # The magic, the runtime's version, the record's size, the rest's CRC-32.
_ASSET, _SETTINGS = (
    slice(offset, offset + kind.itemsize)
    for kind, offset in (State.dtype.fields[name][:2] for name in ("asset", "settings"))  # type: ignore[index]
)


def pack(memory: Bytes, extra: bytes) -> bytes:
    """`memory` is a record that begins with a `State`."""
    rest = memory.tobytes() + extra
    return _STAMP.pack(_MAGIC, _version(), len(memory), zlib.crc32(rest)) + rest


def unpack(snapshot: bytes, memory: Bytes) -> tuple[bytes, bytes]:
    """The record and the extra bytes, if they can take the place of `memory`'s."""
    if (
        not isinstance(snapshot, bytes | bytearray | memoryview)
        or len(snapshot) < _STAMP.size
        or snapshot[:8] != _MAGIC
    ):
        raise InputError("That is no snapshot. Pass the bytes that snapshot() returned.")
    (_, version, size, checksum), rest = _STAMP.unpack_from(snapshot), bytes(snapshot[_STAMP.size :])
    if version != _version():
        raise InputError(
            "That snapshot is from another version of cleansheet, and only that version can restore it."
        )
    if zlib.crc32(rest) != checksum:
        raise InputError("That snapshot has been cut or changed since it was taken.")
    if size != len(memory):
        raise InputError("A Match's snapshot restores only a Match, and a LiveKeeper's only a LiveKeeper.")
    if rest[_ASSET] != memory[_ASSET].tobytes():
        raise InputError("That snapshot is of another keeper: his engine, character or saves are not these.")
    if rest[_SETTINGS] != memory[_SETTINGS].tobytes():
        raise InputError(
            "That snapshot is of a keeper with another skill or another goal, or the goal stood elsewhere."
        )
    return rest[:size], rest[size:]


@cache
def _version() -> bytes:
    return source_digest(Path(entry.__file__)).encode()
