"""A GLB of hundreds of short clips, at a third of the size that the general writer gives.

Rotations are 16-bit, which core glTF allows. A track has no keys before or after it moves, equal tracks
are stored once, and a joint that no clip moves has none.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.layout import EXTRAS, unit_rotations
from cleansheet.formats.gltf.writer import start_gltf
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip

_SHORT = 32767
_STILL = 1e-6


def compact_glb(clips: Sequence[Clip], character: Character) -> bytes:
    """`clips` are on the character's skeleton, and each has a name of its own."""
    (builder, bones, _), skeleton = start_gltf(character), character.skeleton
    store = _Store(builder)
    # A track that one clip needs is in all, or a player would carry its last value into the next clip.
    slides = np.max([np.abs(clip.translations - skeleton.offsets).max(axis=(0, 2)) for clip in clips], axis=0)
    turns = np.max([np.abs(clip.rotations - skeleton.rotations).max(axis=(0, 2)) for clip in clips], axis=0)
    tracks = [(joint, "translation") for joint in np.flatnonzero(slides > _STILL).tolist()]
    tracks += [(joint, "rotation") for joint in np.flatnonzero(turns > _STILL).tolist()]
    channels = [
        {"sampler": index, "target": {"node": bones.nodes[joint], "path": path}}
        for index, (joint, path) in enumerate(tracks)
    ]
    for clip in clips:
        rotations = np.rint(_SHORT * quaternions.continuous(unit_rotations(clip.rotations)))
        samplers: list[dict[str, int]] = []
        for joint, path in tracks:
            values = (rotations if path == "rotation" else clip.translations)[:, joint]
            # The first track keeps every key: it gives the clip its length and its rate.
            keys = _moving(values) if samplers else slice(None)
            samplers.append(
                {
                    "input": store.add(clip.times[keys], "<f4", bounds=True),
                    "output": store.add(values[keys], "<i2" if path == "rotation" else "<f4"),
                }
            )
        extras = {EXTRAS: {"fps": clip.fps}}
        builder.add(
            "animations", {"name": clip.name, "channels": channels, "samplers": samplers, "extras": extras}
        )
    return builder.glb()


def _moving(values: Floats) -> slice:
    changes = np.flatnonzero(np.abs(np.diff(values, axis=0)).max(axis=1) > _STILL)
    return slice(changes[0], changes[-1] + 2) if len(changes) else slice(1)


class _Store:
    """Gives equal arrays one accessor."""

    def __init__(self, builder: Builder) -> None:
        self._builder, self._known = builder, dict[tuple[Any, ...], int]()

    def add(self, values: Floats, kind: str, *, bounds: bool = False) -> int:
        if (key := (kind, values.shape, values.tobytes())) not in self._known:
            self._known[key] = self._builder.accessor(values, kind, bounds=bounds)
            if kind == "<i2":
                self._builder.json["accessors"][-1]["normalized"] = True
        return self._known[key]
