"""Many clips made ready for graphs and matching: one skeleton, one rate, one long run of frames."""

import fnmatch
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.smoothing import smoothed
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Bools, Floats, Ints, seal
from cleansheet.motion import contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.motion.skeleton import Skeleton
from cleansheet.synthesis import standard, tracks
from cleansheet.synthesis.preparing import FPS, MOVING, mirrored, prepared, size_of
from cleansheet.synthesis.tracks import GROUND, HEADING

_SHORTEST = 0.25  # s; a shorter clip is a pose
_SWAY, _TWIST = 0.12, 0.2  # s over which the hips' position and heading are smoothed into a track
_HIP_HEIGHTS = (0.78, 1.12)  # shares of standing height between which he walks or runs
_MOST_LEAN = math.radians(45.0)
_MOST_POP = 0.09  # m; a frame that jumps more is a fault in the capture
_MARGIN = 0.35  # s either side of anything but walking, running and standing


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Database:
    """Unlabelled motion for a `MotionGraph` or a `Matcher`. Make one with `Database.of`."""

    model: Clip | Skeleton
    """What it plays on: the first clip, for its skeleton, or the skeleton that was asked for."""
    frames: Clip
    """All clips end to end at 60 fps, on a standard skeleton without fingers."""
    edges: Ints
    """(clips + 1,): where each clip starts in `frames`, and where the last one stops."""
    names: tuple[str, ...]
    tags: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """Each tag's clips, by index."""

    @classmethod
    def of(
        cls,
        clips: Sequence[Clip],
        *,
        skeleton: Skeleton | None = None,
        mirror: bool = True,
        tags: Mapping[str, str | Sequence[str]] | None = None,
    ) -> "Database":
        """From clips of any humanoids at any rates, put on `skeleton` or else on the first one's.

        `mirror` adds each clip's mirror image. `tags` gives each tag its clips' names, with wildcards:
        `{"run": ["16_35", "sprint*"]}`.
        """
        usable = [clip for clip in clips if clip.duration >= _SHORTEST]
        if not usable:
            raise InputError(f"A motion database needs a clip of at least {_SHORTEST} s. Add walks or runs.")
        model = skeleton or usable[0]
        rig = Rig.of(model)
        bare = h.without_fingers(rig.standard)
        parts = [prepared(standard.onto(clip, rig, FPS), bare) for clip in usable]
        names = [clip.name for clip in usable]
        labels = {tag: _named(names * (1 + mirror), tag, wanted) for tag, wanted in (tags or {}).items()}
        if mirror:
            parts += [mirrored(part) for part in parts]
            names += [f"{name} mirrored" for name in names]
        edges = seal(np.cumsum([0, *map(len, parts)]))
        return cls(model=model, frames=standard.joined(parts), edges=edges, names=tuple(names), tags=labels)

    def __len__(self) -> int:
        return len(self.frames)

    def __repr__(self) -> str:
        return f"Database({len(self.names)} clips, {len(self)} frames)"

    @cached_property
    def rig(self) -> Rig:
        return Rig.of(self.model)

    @cached_property
    def size(self) -> float:
        """The length of his legs, as a share of an ordinary person's."""
        return size_of(self.frames.skeleton)

    @cached_property
    def clip_of(self) -> Ints:
        """(frames,): each frame's clip, by index."""
        return seal(np.repeat(np.arange(len(self.names)), np.diff(self.edges)))

    @cached_property
    def planted(self) -> Bools:
        """(frames, 2): the foot contacts."""
        height, speed = self.size * contacts.PLANTED_HEIGHT, self.size * contacts.PLANTED_SPEED
        parts = [contacts.foot_contacts(clip, height=height, speed=speed) for clip in clips_of(self)]
        return seal(np.concatenate(parts))

    @cached_property
    def track(self) -> Floats:
        """(frames, 3): the places that he passes through, without the sway of each step."""
        parts = [tracks.track_of(clip) for clip in clips_of(self)]
        for track in parts:
            track[:, GROUND] = smoothed(track[:, GROUND], _SWAY * FPS)
            track[:, HEADING] = smoothed(track[:, HEADING], _TWIST * FPS, ends="level")
        return seal(np.concatenate(parts))

    @cached_property
    def velocities(self) -> Floats:
        """(frames, 3): the rate of change of `track`."""
        return seal(rates(self, self.track))

    @cached_property
    def speeds(self) -> Floats:
        return seal(np.hypot(*self.velocities[:, GROUND].T))

    @cached_property
    def on_foot(self) -> Bools:
        """(frames,): whether he is walking, running or standing, and not jumping, tumbling or lying down."""
        parts = []
        for clip in clips_of(self):
            points = clip.world_positions()
            heights = points[:, h.HIPS, 1] / clip.skeleton.offsets[h.HIPS, 1]
            trunk = points[:, h.NECK] - points[:, h.HIPS]
            odd = (heights < _HIP_HEIGHTS[0]) | (heights > _HIP_HEIGHTS[1])
            odd |= trunk[:, 1] < math.cos(_MOST_LEAN) * np.linalg.norm(trunk, axis=1)
            reach = int(_MARGIN * FPS)
            odd = np.convolve(odd, np.ones(2 * reach + 1))[reach:-reach] > 0.0
            odd[1:-1] |= (
                np.linalg.norm(np.diff(points, 2, axis=0), axis=-1).max(axis=1) > _MOST_POP * self.size
            )
            parts.append(~odd)
        return seal(np.concatenate(parts))


def clips_of(database: Database) -> list[Clip]:
    edges = database.edges.tolist()
    spans = zip(database.names, edges, edges[1:], strict=False)
    return [replace(database.frames[start:stop], name=name) for name, start, stop in spans]


def rates(database: Database, values: Floats) -> Floats:
    """The rate of change of something that has a value at each frame."""
    return np.concatenate(
        [np.gradient(part, 1 / FPS, axis=0) for part in np.split(values, database.edges[1:-1])]
    )


def later(database: Database, offsets: ArrayLike) -> Ints:
    """(frames, offsets): the frames this many later than each, held at the ends of its clip."""
    first, stop = database.edges[database.clip_of, None], database.edges[database.clip_of + 1, None]
    return np.asarray(np.clip(np.arange(len(database))[:, None] + np.asarray(offsets), first, stop - 1))


def future(database: Database, times: Floats) -> Floats:
    """(frames, times, 3): the steps to where he is `times` later. Past a clip's end he keeps straight on."""
    offsets = np.rint(times * FPS).astype(np.int64)
    frames = later(database, offsets)
    beyond = (np.arange(len(database))[:, None] + offsets - frames) / FPS
    places = database.track[frames] + database.velocities[frames] * (1.0, 0.0, 1.0) * beyond[..., None]
    return tracks.between(database.track[:, None], places)


def run_ends(database: Database, flags: Bools) -> Ints:
    """(frames,): the last frame up to which `flags` hold from each one on, within its clip."""
    ends = ~flags | ~np.roll(flags, -1)
    ends[database.edges[1:] - 1] = True
    stops = np.flatnonzero(ends)
    return stops[np.searchsorted(stops, np.arange(len(flags)))]


def usual_speed(database: Database, *, share: float = 0.5) -> float:
    """The speed that this `share` of the frames in which he walks or runs stay below."""
    speeds = database.speeds[database.on_foot & (database.speeds > MOVING * database.size)]
    if not len(speeds):
        raise InputError("None of the clips walks or runs anywhere. Add some that do.")
    return float(np.quantile(speeds, share))


def _named(names: Sequence[str], tag: str, patterns: str | Sequence[str]) -> tuple[int, ...]:
    wanted = [patterns] if isinstance(patterns, str) else patterns
    found = tuple(i for i, name in enumerate(names) if any(fnmatch.fnmatchcase(name, p) for p in wanted))
    if not found:
        raise InputError(f"The tag {tag!r} fits no clip. The clips are {', '.join(dict.fromkeys(names))}.")
    return found
