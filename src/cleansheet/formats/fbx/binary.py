"""The binary encoding of FBX."""

import struct

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats import limits
from cleansheet.formats.fbx.records import SOURCE, Record, Value, check_size, check_version, damaged

MAGIC = b"Kaydara FBX Binary"
MAX_INFLATION = 50
"""How many times the file's own size its arrays may unpack to."""
SMALL_BYTES = 32 << 20
"""What any file may unpack to, however small it is."""

_START = struct.Struct("<22x?I")  # The magic, whether the file is big-endian, and the version.
_WIDE_FROM = 7500  # From this version, record headers hold 64-bit numbers.
_ARRAY_HEADER, _LENGTH = struct.Struct("<III"), struct.Struct("<I")
_SCALARS = {ord(code): struct.Struct("<" + form) for code, form in zip("BCZYILFD", "BBbhiqfd", strict=True)}
_ARRAYS = {ord(code): np.dtype("<" + form) for code, form in zip("bcilfd", "BBiqfd", strict=True)}
_STRING, _RAW = b"SR"


def parse(data: bytes) -> Record:
    """The file's top-level records, as the children of a nameless one."""
    if len(data) < _START.size:
        raise damaged("it ends inside its header")
    big_endian, version = _START.unpack_from(data)
    if big_endian:
        raise InputError("this is big-endian FBX. Convert it with Autodesk's free FBX Converter.")
    check_version(version)
    parser = _Parser(data, version)
    try:
        return Record("", (), parser.records(_START.size, len(data), 0))
    except (struct.error, IndexError):
        raise parser.cut_short() from None


class _Parser:
    def __init__(self, data: bytes, version: int) -> None:
        self.data = data
        self.header = struct.Struct("<QQQB" if version >= _WIDE_FROM else "<IIIB")
        self.room = min(max(SMALL_BYTES, MAX_INFLATION * len(data)), limits.DECOMPRESSED_BYTES.most)
        self.unpacked = 0
        self.count = 0

    def cut_short(self) -> InputError:
        return damaged(f"it is cut short, at byte {len(self.data)}")

    def records(self, at: int, stop: int, depth: int) -> list[Record]:
        data, header = self.data, self.header
        found = []
        # The top level always ends with an empty record, so running out of file there is an error.
        while at < stop or not depth:
            end, count, size, letters = header.unpack_from(data, at)
            if not end:
                break
            start = at + header.size + letters
            if end > len(data):
                raise self.cut_short()
            if not start + count <= start + size <= end <= stop:
                raise damaged(f"the record at byte {at} has an impossible length")
            self.count += count + 1
            check_size(depth, self.count)
            name = data[start - letters : start].decode("latin-1")
            values = self.values(start, start + size, count)
            children = self.records(start + size, end, depth + 1) if start + size < end else ()
            found.append(Record(name, values, children))
            at = end
        return found

    def values(self, at: int, stop: int, count: int) -> list[Value]:
        data = self.data
        values: list[Value] = []
        for _ in range(count):
            code = data[at]
            if code in (_STRING, _RAW):
                start = at + 1 + _LENGTH.size
                at = start + _LENGTH.unpack_from(data, at + 1)[0]
                values.append(_text(data[start:at]) if code == _STRING else data[start:at])
            elif scalar := _SCALARS.get(code):
                values.append(scalar.unpack_from(data, at + 1)[0])
                at += 1 + scalar.size
            elif code in _ARRAYS:
                array, at = self.array(at)
                values.append(array)
            else:
                raise damaged(f"the value at byte {at} is of no known type")
            if at > stop:
                raise damaged(f"a value runs past the end of its record, at byte {stop}")
        return values

    def array(self, at: int) -> tuple[Value, int]:
        kind = _ARRAYS[self.data[at]]
        count, packed, stored = _ARRAY_HEADER.unpack_from(self.data, at + 1)
        start, size = at + 1 + _ARRAY_HEADER.size, count * kind.itemsize
        body = self.data[start : start + stored]
        if packed:
            body = self.inflate(body, size)
        if len(body) != size:
            raise damaged(f"the array at byte {at} does not hold the {count} numbers that it claims")
        return np.frombuffer(body, kind), start + stored

    def inflate(self, body: bytes, size: int) -> bytes:
        self.unpacked += size
        if self.unpacked > self.room:
            raise InputError(
                f"its arrays unpack to more than {self.room >> 20} MB, the limit for a file of its size. "
                "Export it again, without compression if it is really that large."
            )
        return limits.inflate(body, size, SOURCE)


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
