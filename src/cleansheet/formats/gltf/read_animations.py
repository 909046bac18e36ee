"""glTF animations, sampled into clips."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cleansheet.formats import limits
from cleansheet.formats.gltf.document import Item
from cleansheet.formats.gltf.layout import unit_rotations
from cleansheet.formats.gltf.scene import AT_REST, Scene, checked_world, compose
from cleansheet.formats.gltf.storage import Storage
from cleansheet.formats.nodes import kept_parents, unique_names
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints, seal
from cleansheet.motion.clip import Clip

_RATES = (30.0, 24.0, 25.0, 60.0, 50.0, 48.0, 120.0, 100.0, 90.0, 72.0, 240.0)
_LEAST_RATE, _OFF_GRID_RATE = 20.0, 60.0  # Frames a second.
_RUN = 1 << 16  # Matrices held at once, which bounds the memory that a long clip needs.

Target = tuple[int, str]
"""A node, and one of its properties."""


@dataclass(frozen=True, eq=False)
class _Track:
    clock: int
    """The accessor of its key times."""
    values: Floats
    interpolation: str


def targets(animation: Item) -> dict[Target, Item]:
    """The sampler of each node property that `animation` changes. Morph weights are left out."""
    samplers, found = animation.children("samplers"), {}
    for channel in animation.children("channels"):
        target = channel.child("target")
        if "node" in target and (path := target.get("path", str)) not in ("weights", "pointer"):
            if path not in AT_REST:
                raise target.fault("should be translation, rotation, scale or weights", "path")
            if (sampler := channel.size("sampler")) >= len(samplers):
                raise channel.fault("refers to a sampler that is not there")
            found[target.index("node", "nodes"), path] = samplers[sampler]
    return found


def read_clips(
    animations: list[tuple[Item, dict[Target, Item]]], scene: Scene, storage: Storage, fps: float | None
) -> dict[int, Clip]:
    """A clip for each animation that moves a joint, by index. Its time zero is the file's."""
    needed = _with_ancestors(scene)
    wanted, clocks, plans, total = set(needed), dict[int, Floats](), [], 0
    names = unique_names((item.get("name", str, "") for item, _ in animations), blank="Animation")
    for index, ((animation, samplers), name) in enumerate(zip(animations, names, strict=True)):
        tracks = {
            target: _track(sampler, len(AT_REST[target[1]]), storage, clocks)
            for target, sampler in samplers.items()
            if target[0] in wanted
        }
        if tracks:
            rate, frames = _timing(
                [clocks[key] for key in {t.clock for t in tracks.values()}], animation, fps
            )
            total += frames
            limits.check_motion(total, len(scene.sources), animation.source)
            limits.JOINT_FRAMES.check(total * len(needed) / 2, animation.source)
            plans.append((index, animation, name.encode(errors="replace").decode(), tracks, rate, frames))
    return {
        index: scene.tree.clip(
            _worlds(scene, needed, tracks, clocks, rate, frames, item), fps=rate, name=name
        )
        for index, item, name, tracks, rate, frames in plans
    }


def _with_ancestors(scene: Scene) -> list[int]:
    """The nodes that move the joints, parents first."""
    needed: dict[int, None] = {}
    for node in scene.sources:
        chain = []
        while node >= 0 and node not in needed:
            chain.append(node)
            node = scene.parents[node]
        needed.update(dict.fromkeys(reversed(chain)))
    return list(needed)


def _track(sampler: Item, width: int, storage: Storage, clocks: dict[int, Floats]) -> _Track:
    if (clock := sampler.index("input", "accessors")) not in clocks:
        times = clocks[clock] = storage.floats(sampler, "input", (1,))[:, 0]
        if not len(times) or (np.diff(times) < 0.0).any():
            raise sampler.fault("has no key times, or times that go backwards")
    interpolation = sampler.get("interpolation", str, "LINEAR")
    if interpolation not in ("LINEAR", "STEP", "CUBICSPLINE"):
        raise sampler.fault("should be LINEAR, STEP or CUBICSPLINE", "interpolation")
    count = len(clocks[clock]) * (3 if interpolation == "CUBICSPLINE" else 1)
    values = storage.floats(sampler, "output", (width,), count=count)
    if width == 4 and interpolation == "LINEAR":  # Quantised keys are not quite of unit length.
        values = unit_rotations(values)
    return _Track(clock, values, interpolation)


def _timing(clocks: list[Floats], animation: Item, fps: float | None) -> tuple[float, int]:
    """The rate and the number of frames. Unless `fps` is given, every key lands on a frame if it can."""
    keys = np.unique(np.concatenate(clocks))
    duration = max(float(keys[-1]), 0.0)
    if fps is None:
        densest = max(clocks, key=len)
        own = (len(densest) - 1) / max(float(densest[-1] - densest[0]), 1e-6)
        own = float(round(own)) if abs(own - round(own)) < 1e-4 * own else own
        noted = animation.extras().number("fps", 0.0)
        rates = [*[noted] * (noted >= 1e-3), *[own] * (_LEAST_RATE <= own <= 2000.0), *_RATES]
        fps = next((rate for rate in rates if _on_grid(keys * rate, 0.02).all()), None)
    if fps is None:
        steps = math.ceil(duration * min(max(own, _OFF_GRID_RATE), max(_RATES)))
        return (steps / duration if duration else _OFF_GRID_RATE), steps + 1
    last = np.array(duration * fps)
    return fps, 1 + (round(float(last)) if _on_grid(last, 0.02) else math.ceil(last))


def _on_grid(frames: Floats, slack: float) -> np.ndarray:
    """Key times are single precision, so late ones are allowed more."""
    return np.asarray(np.abs(frames - np.rint(frames)) <= slack + 1.2e-7 * np.abs(frames))


def _worlds(
    scene: Scene,
    needed: list[int],
    tracks: dict[Target, _Track],
    clocks: dict[int, Floats],
    rate: float,
    frames: int,
    animation: Item,
) -> Iterator[Floats]:
    """The world matrices of the joints, in runs of frames."""
    places = {node: place for place, node in enumerate(needed)}
    parents, moved = kept_parents(scene.parents, needed), sorted({node for node, _ in tracks})
    composed, joints = (np.array([places[node] for node in nodes]) for nodes in (moved, scene.sources))
    columns = {node: column for column, node in enumerate(moved)}
    keys = {clock: clocks[clock] * rate for clock in {track.clock for track in tracks.values()}}
    keys = {clock: np.where(_on_grid(at, 1e-3), np.rint(at), at) for clock, at in keys.items()}
    step = max(_RUN // len(needed), 1)
    for first in range(0, frames, step):
        run = np.arange(first, min(first + step, frames), dtype=np.float64)
        spans = {clock: _spans(at, run) for clock, at in keys.items()}
        values = {path: np.repeat(rest[None, moved], len(run), axis=0) for path, rest in scene.rest.items()}
        for (node, path), track in tracks.items():
            values[path][:, columns[node]] = _sample(track, clocks[track.clock], *spans[track.clock])
        local = np.repeat(scene.local[None, needed], len(run), axis=0)
        compose(local, composed, *values.values())
        yield seal(checked_world(parents, local, animation).take(joints, axis=1))


def _spans(keys: Floats, frames: Floats) -> tuple[Ints, Ints, Floats]:
    """The keys before and after each frame, and the share of the later. The ends hold."""
    before = np.maximum(np.searchsorted(keys, frames, side="right") - 1, 0)
    after = np.minimum(before + 1, len(keys) - 1)
    gaps = keys[after] - keys[before]
    share = np.divide(frames - keys[before], gaps, out=np.zeros(len(frames)), where=gaps > 0.0)
    return before, after, np.clip(share, 0.0, 1.0)


def _sample(track: _Track, times: Floats, before: Ints, after: Ints, share: Floats) -> Floats:
    values, t = track.values, share[:, None]
    if track.interpolation == "CUBICSPLINE":
        slope_in, point, slope_out = values[0::3], values[1::3], values[2::3]
        seconds = (times[after] - times[before])[:, None]
        slopes = seconds * t * (t - 1.0) * ((t - 1.0) * slope_out[before] + t * slope_in[after])
        return point[before] + t * t * (3.0 - 2.0 * t) * (point[after] - point[before]) + slopes
    if track.interpolation == "STEP" or not share.any() or (values[1:] == values[:-1]).all():
        return values.take(before, axis=0)
    if values.shape[1] == 4:
        return quaternions.slerp(values[before], values[after], share)
    return values[before] + t * (values[after] - values[before])
