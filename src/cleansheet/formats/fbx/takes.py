"""Takes: layers of curves on nodes, sampled into clips."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cleansheet.formats import limits
from cleansheet.formats.fbx.keys import Keys
from cleansheet.formats.fbx.records import SOURCE, Record, damaged
from cleansheet.formats.fbx.scene import Item, Scene
from cleansheet.formats.fbx.transforms import (
    CHANNELS,
    ROTATION,
    SCALING,
    Hierarchy,
    from_degrees,
    to_degrees,
)
from cleansheet.formats.nodes import RigidTree, unique_names
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip, resample

TRACKS = limits.Limit("connections to curves", 4_000_000, "Export fewer takes at a time.")
TRACK_FRAMES = limits.Limit("channel samples", 3 * limits.JOINT_FRAMES.most, "Merge its animation layers.")
KEYS = limits.Limit("keys", 9 * limits.JOINT_FRAMES.most, "Export fewer takes at a time.")

# FbxTime in Autodesk's reference: ticks per second, and frames per second by TimeMode.
_TICKS, _NEW_TICKS, _OLD_DEFINITION = 46_186_158_000, 141_120_000, 127
_NEW_HEADER = 1004  # the first version of the header whose definition of a tick counts
_NTSC = 1000 / 1001
_RATES = {1: 120, 2: 100, 3: 60, 4: 50, 5: 48, 8: 30 * _NTSC, 9: 30 * _NTSC, 10: 25, 11: 24, 12: 1000}
_RATES |= {13: 24 * _NTSC, 15: 96, 16: 72, 17: 60 * _NTSC, 18: 120 * _NTSC}
_CUSTOM_MODE, _USUAL_RATE, _FASTEST_RATE = 14, 30.0, 1000.0
_BAKED_KEYS = 8  # So many evenly spaced keys in a row are a frame rate and no coincidence.
_LONGEST_HOLD = 60.0  # s. A take that runs on for longer without a key is a timeline that nobody set.
_FREE_POSES, _POSES_PER_KEY = 2_000_000, 1000  # More poses than both is a garbled time, or a bomb.
_POSES_PER_RUN = 100_000  # Joint poses worked out at once, which bounds the memory for matrices.


@dataclass(frozen=True, eq=False)
class _Track:
    """A property's components on one layer: each a curve or a fixed number."""

    parts: Sequence[Keys | float]

    def __call__(self, times: Floats) -> Floats:
        values = np.empty((len(times), len(self.parts)))
        for column, part in enumerate(self.parts):
            values[:, column] = part(times) if isinstance(part, Keys) else part
        return values


@dataclass(frozen=True, eq=False)
class _Layer:
    item: Item
    percent: _Track
    tracks: dict[tuple[int, int], _Track]
    """By node and channel."""


@dataclass(frozen=True, eq=False)
class _Take:
    name: str
    layers: Sequence[_Layer]
    start: float
    frames: int
    fps: float
    moves: bool
    keys: int


def read_clips(scene: Scene, nodes: Hierarchy, tree: RigidTree, *, fps: float | None) -> tuple[Clip, ...]:
    """A clip for each take that has keys on `nodes`. Takes that only hold a pose come last."""
    takes = sorted(_takes(scene, nodes, fps), key=lambda take: not take.moves)
    frames = sum(take.frames * max((fps or 0.0) / take.fps, 1.0) for take in takes)
    limits.check_motion(frames, len(nodes.models), SOURCE)
    TRACK_FRAMES.check(
        sum(take.frames * len(layer.tracks) for take in takes for layer in take.layers), SOURCE
    )
    own_frames, keys = sum(take.frames for take in takes), sum(take.keys for take in takes)
    if own_frames * len(nodes.models) > max(_FREE_POSES, _POSES_PER_KEY * keys):
        raise damaged(f"its takes claim {own_frames:,} frames but hold only {keys:,} keys")
    clips = []
    for take, name in zip(takes, unique_names((take.name for take in takes), blank="take"), strict=True):
        clip = tree.clip(_runs(take, nodes), fps=take.fps, name=name)
        clips.append(clip if fps in (None, clip.fps) else resample(clip, fps or clip.fps))
    return tuple(clips)


def _takes(scene: Scene, nodes: Hierarchy, fps: float | None) -> Iterator[_Take]:
    ticks = _ticks_per_second(scene.header)
    places = {model: node for node, model in enumerate(nodes.models)}
    stacks = scene.every("AnimationStack")
    limits.TAKES.check(len(stacks), SOURCE)
    track_count = key_count = 0

    @cache
    def keys(curve: Item) -> Keys:
        return Keys.read(curve.record, ticks)

    def track(source: Item, defaults: dict[str, float]) -> _Track:
        nonlocal key_count
        found = {name: keys(item) for name, item in source.inputs if name in defaults}
        found = {name: curve for name, curve in found.items() if len(curve.times)}
        key_count += sum(len(curve.times) for curve in found.values())
        KEYS.check(key_count, SOURCE)
        return _Track([found.get(name) or source.number(name, value) for name, value in defaults.items()])

    def layer(item: Item) -> _Layer:
        nonlocal track_count
        percent, tracks = _Track([item.number("Weight", 100.0)]), {}
        for source in item.sources("AnimationCurveNode"):
            track_count += len(source.outputs) * (1 + len(source.inputs))
            TRACKS.check(track_count, SOURCE)
            for name, target in source.outputs:
                if target is item and name == "Weight":
                    percent = track(source, {"d|Weight": 100.0})
                elif target in places and name in CHANNELS:
                    place = places[target], CHANNELS.index(name)
                    defaults = zip(("d|X", "d|Y", "d|Z"), nodes.defaults[place], strict=True)
                    tracks[place] = track(source, dict(defaults))
        return _Layer(item, percent, tracks)

    for stack in stacks:
        layers = [layer(item) for item in stack.sources("AnimationLayer") if not item.number("Mute")]
        parts = (part for each in layers for track in each.tracks.values() for part in track.parts)
        curves = [part for part in parts if isinstance(part, Keys)]
        if curves:
            start, stop = _span(stack.ticks("LocalStart") / ticks, stack.ticks("LocalStop") / ticks, curves)
            rate = _rate(scene.settings, curves)
            # Angles may flip between baked keys, so only the file's own frames are ever sampled.
            rate = fps if fps and (rate / fps).is_integer() else rate
            frames = math.ceil((stop - start) * rate - 0.01) + 1
            moves = any(np.ptp(curve.values) > 1e-4 for curve in curves)
            yield _Take(
                stack.name, layers, start, frames, rate, moves, sum(len(curve.times) for curve in curves)
            )


def _ticks_per_second(header: Record) -> int:
    """FBX 2019.5 brought a new tick, which version 7600 always uses and 7700 uses if it says so."""
    definition = header.child("OtherFlags").child("TCDefinition").integer()
    if definition is None or (header.child("FBXHeaderVersion").integer() or _NEW_HEADER) < _NEW_HEADER:
        return _NEW_TICKS if header.child("FBXVersion").integer() == 7600 else _TICKS
    return _TICKS if definition == _OLD_DEFINITION else _NEW_TICKS


def _span(start: float, stop: float, curves: Sequence[Keys]) -> tuple[float, float]:
    first, last = min(curve.times[0] for curve in curves), max(curve.times[-1] for curve in curves)
    if stop <= start or stop < first or start > last:
        return first, last
    return (start if start > first - _LONGEST_HOLD else first, stop if stop < last + _LONGEST_HOLD else last)


def _rate(settings: Item, curves: Sequence[Keys]) -> float:
    """The scene's frame rate, or that of the keys where they were baked closer together."""
    mode = int(settings.number("TimeMode"))
    stated = settings.number("CustomFrameRate") if mode == _CUSTOM_MODE else _RATES.get(mode, _USUAL_RATE)
    stated = float(stated) if 1.0 <= stated <= _FASTEST_RATE else _USUAL_RATE
    steps = np.diff(max((curve.times for curve in curves), key=len))
    if len(steps) >= _BAKED_KEYS and np.ptp(steps) < 0.01 * steps.mean():
        baked = round(1.0 / float(steps.mean()), 4)
        if 1.01 * stated < baked <= _FASTEST_RATE:
            return baked
    return stated


def _runs(take: _Take, nodes: Hierarchy) -> Iterator[Floats]:
    length = _POSES_PER_RUN // len(nodes.models)
    for first in range(0, take.frames, length):
        times = take.start + np.arange(first, min(first + length, take.frames)) / take.fps
        values = np.repeat(nodes.defaults[None], len(times), axis=0)
        for layer in take.layers:
            share = layer.percent(times) / 100.0
            for (node, channel), track in layer.tracks.items():
                new = track(times)
                if layer is not take.layers[0]:
                    new = _blend(
                        layer.item, values[:, node, channel], new, share, channel, nodes.orders[node]
                    )
                values[:, node, channel] = new
        yield nodes.world(values)


def _blend(layer: Item, old: Floats, new: Floats, share: Floats, channel: int, order: str) -> Floats:
    """A layer's values over those beneath it, by the modes of FbxAnimLayer in Autodesk's reference."""
    additive = not layer.number("BlendMode")
    if channel == ROTATION and not layer.number("RotationAccumulationMode"):
        below, above = from_degrees(order, old), from_degrees(order, new)
        goal = quaternions.multiply(below, above) if additive else above
        return to_degrees(order, quaternions.slerp(below, goal, share[:, 0]))
    if channel == SCALING and not layer.number("ScaleAccumulationMode"):
        return (old if additive else _power(old, 1.0 - share)) * _power(new, share)
    return old + share * (new if additive else new - old)


def _power(scales: Floats, share: Floats) -> Floats:
    """A share of scales that may be negative."""
    return np.where(share > 0.0, np.sign(scales) * np.abs(scales) ** share, 1.0)
