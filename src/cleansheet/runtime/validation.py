"""Whether a block of bytes from outside is an asset that can be played without reading beyond it."""

import zlib

from cleansheet.geometry.arrays import frozen
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import Bytes, table
from cleansheet.motion import humanoid as h
from cleansheet.motion import linkage
from cleansheet.runtime import asset
from cleansheet.runtime.asset import (
    INTEGER,
    SETUPS,
    GetUp,
    Header,
    Key,
    Move,
    Setup,
    Span,
    Track,
    opened,
)

SOUND, NO_ASSET, OTHER_VERSION, CUT, GARBLED = range(5)

_HEADER, _MOVE, _GET_UP, _KEY, _SETUP = (kind.dtype.itemsize for kind in (Header, Move, GetUp, Key, Setup))
_MOST_ROWS = 1 << 24  # so that no product of sizes overflows
_ONES = 0xFFFFFFFF
_CRC = frozen([zlib.crc32(bytes([byte]), _ONES) ^ _ONES for byte in range(256)], INTEGER)


@uncounted_kernel
def check(memory: Bytes) -> int:
    """`SOUND`, or what is wrong. The checksum finds any accident, and the rest one that was made wrong."""
    if len(memory) < asset.CHECKED_FROM:
        return CUT
    start = table(memory, 0, (2,), INTEGER)
    if start[0] != asset.MAGIC:
        return NO_ASSET
    if start[1] != asset.VERSION:
        return OTHER_VERSION
    if len(memory) < _HEADER:
        return CUT
    header = table(memory, 0, (1,), Header)[0]
    if header.size > len(memory):
        return CUT
    whole = header.size == len(memory) and _crc32(memory[asset.CHECKED_FROM :]) == header.checksum
    return SOUND if whole and _tables_fit(header) and _indices_fit(memory) else GARBLED


@kernel
def _crc32(data: Bytes) -> int:
    crc = _ONES
    for byte in data:
        crc = _CRC[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return crc ^ _ONES


@kernel
def _tables_fit(header: Header) -> bool:
    fit = header.engine in (asset.WARP, asset.THESIS) and header.links.rows == header.values.rows
    fit &= header.offsets.rows == len(h.ROLES) and header.setups.rows == len(SETUPS)
    for span, row, least in (
        (header.moves, _MOVE, 1),
        (header.get_ups, _GET_UP, 1),
        (header.keys, _KEY, 1),
        (header.links, 8 * linkage.LINK_COLUMNS, 1),
        (header.values, 8 * linkage.VALUE_COLUMNS, 1),
        (header.chains, 8 * 2, 0),
        (header.offsets, 8 * 3, 1),
        (header.names, 1, 1),
        (header.setups, _SETUP, 1),
    ):
        fit &= _fits(span, row, least, header.size)
    return fit


@kernel
def _fits(span: Span, row: int, least: int, size: int) -> bool:
    placed = _HEADER <= span.offset <= size and span.offset % 8 == 0
    return placed and least <= span.rows <= _MOST_ROWS and span.offset + span.rows * row <= size


@kernel
def _indices_fit(memory: Bytes) -> bool:
    tables = opened(memory)
    header, keys = tables.header, len(tables.keys)
    fit = 0.1 < header.model.size < 10.0
    for loop in (header.set_position, header.at_ease, header.dejected):
        fit &= _plays(loop, keys)
    for move in tables.moves:
        fit &= _plays(move.track, keys)
    for technique in header.techniques:
        fit &= _plays(technique.track, keys) and 0.1 < technique.moment < 10.0
    for way in tables.get_ups:
        fit &= _plays(way.track, keys)
    for joint in header.model.capsules.joints:
        fit &= 0 <= joint < h.BODY
    ends = 0
    for letter in memory[header.names.offset : header.names.offset + header.names.rows]:
        ends += letter == 0
    links = table(memory, header.links.offset, (header.links.rows, linkage.LINK_COLUMNS), INTEGER)
    chains = table(memory, header.chains.offset, (header.chains.rows, 2), INTEGER)
    return fit and ends == len(links) and linkage.can_be_driven(links, chains)


@kernel
def _plays(track: Track, keys: int) -> bool:
    return 0 <= track.first < keys and 0 < track.count <= keys - track.first
