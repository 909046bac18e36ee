"""Laying a library, a body and a character out as the block of bytes that `runtime.asset` describes."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.records import Bytes, array_of, memory_of, table
from cleansheet.keeper.build import Build
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.prepare.library import Library, WayUp
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import standing_toe_heights
from cleansheet.runtime import asset
from cleansheet.runtime.asset import Ability, BodyModel, GetUp, Header, Key, Move, Span, Technique, Track
from cleansheet.runtime.warp.get_up import lying
from cleansheet.synthesis import facing


@dataclass(frozen=True, eq=False)
class Packed:
    """An asset's bytes. Nothing may write to them."""

    memory: Bytes

    @cached_property
    def header(self) -> Header:
        header: Header = table(self.memory, 0, (1,), Header)[0]
        return header


@lru_cache(maxsize=8)
def packed(library: Library) -> Packed:
    """For the warp and thesis engines."""
    return _laid_out(*_tables(library))


def packed_for_export(library: Library, cast: Cast, setups: NDArray[Any]) -> Packed:
    """With what a game that has no Python also needs."""
    header, tables = _tables(library)
    names = b"".join(name.replace("\0", "").encode() + b"\0" for name in cast.rig.skeleton.names)
    header.fingers[:] = cast.fingers
    extras = {**cast.rig.linkage._asdict(), "names": np.frombuffer(names, np.uint8), "setups": setups}
    return _laid_out(header, tables | extras)


def _tables(library: Library) -> tuple[Header, dict[str, NDArray[Any]]]:
    keys: list[NDArray[Any]] = []

    def track(
        clip: Clip, planted: Bools, centres: Floats | float = 0.0, airborne: Bools | bool = False
    ) -> Track:
        first, frames = sum(map(len, keys)), np.zeros(len(clip), Key.dtype)
        frames["root"], frames["centre"] = clip.translations[:, h.HIPS], centres
        frames["rotations"] = np.rint(
            np.iinfo(np.int16).max * quaternions.continuous(clip.rotations[:, : h.BODY])
        )
        frames["planted"], frames["airborne"] = planted, airborne
        keys.append(frames)
        return Track.new(first=first, count=len(clip), fps=clip.fps, duration=clip.duration)

    moves = array_of(Move, library.zones)
    for move, save in zip(moves, library.moves, strict=True):
        move["track"] = track(save.clip, save.planted, save.centres, save.airborne)
    get_ups = array_of(GetUp, [_get_up(way, track(way.clip, way.planted)) for way in library.get_ups])
    header = _header(library.engine, library.build, library.ability)
    header.snatch = library.snatch
    header.set_position = track(library.set_position, np.ones(2, np.bool_))
    header.at_ease = track(library.at_ease, np.ones(2, np.bool_))
    header.dejected = track(library.dejected, np.ones(2, np.bool_))
    for index, one in enumerate(library.techniques):
        played = track(one.clip, one.planted, one.centres, one.airborne)
        header.techniques[index] = Technique.new(  # type: ignore[index]
            track=played,
            moment=one.moment,
            ball=one.ball,
            velocity=one.velocity,
            let_go=one.let_go,
            flight=one.flight,
        )
    for index, cycle in enumerate(library.cycles):
        header.cycles[index] = cycle  # type: ignore[index]
    all_keys = np.frombuffer(b"".join(frames.data for frames in keys), Key.dtype)
    return header, {"moves": moves, "get_ups": get_ups, "keys": all_keys}


def packed_body(build: Build, ability: Ability, techniques: Mapping[int, Technique], moves: Floats) -> Packed:
    """For the physics engine, which keeps its own `moves`. Here they only tell one asset from another."""
    header = _header(asset.PHYSICS, build, ability)
    for kind, technique in techniques.items():
        np.asarray(header.techniques)[kind] = technique
    result = _laid_out(header, {})
    result.header.checksum = zlib.crc32(moves.data, result.header.checksum)
    return result


def _header(engine: int, build: Build, ability: Ability) -> Header:
    model = BodyModel.new(
        offsets=build.skeleton.offsets,
        capsules=build.capsules,
        floors=build.floors,
        masses=build.masses,
        pockets=build.pockets,
        toe_heights=standing_toe_heights(build.skeleton),
        size=build.size,
        arm=build.arm,
    )
    return Header.new(magic=asset.MAGIC, version=asset.VERSION, engine=engine, model=model, ability=ability)


def _get_up(way: WayUp, track: Track) -> GetUp:
    bodies = body.bodies_of(way.clip)
    up, start = lying(bodies[0])
    return GetUp.new(
        track=track, own=way.own, cradles=way.cradles, up=up, start=start, end=facing.place_of(bodies[-1])
    )


def _laid_out(header: Header, tables: dict[str, NDArray[Any]]) -> Packed:
    """The header and then each table, on a multiple of eight bytes."""
    blocks, header.size = [], Header.dtype.itemsize
    for name, rows in tables.items():
        setattr(header, name, Span.new(offset=header.size, rows=len(rows)))
        blocks.append(np.ascontiguousarray(rows).view(np.uint8).tobytes() + bytes(-rows.nbytes % 8))
        header.size += len(blocks[-1])
    result = Packed(np.frombuffer(bytearray().join([memory_of(header).data, *blocks]), np.uint8))
    result.header.checksum = zlib.crc32(result.memory[asset.CHECKED_FROM :].data)
    return result
