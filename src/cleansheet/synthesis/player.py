"""The per-frame pipeline on a standard skeleton: next pose, transition, then foot locking."""

from typing import Protocol

import numpy as np

from cleansheet.editing import foot_lock
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import standing_toe_heights
from cleansheet.motion.skeleton import Skeleton
from cleansheet.synthesis import facing, inertia
from cleansheet.synthesis.facing import Place


class Motion(Protocol):
    """Something that is playing: a source of poses with a clock of its own."""

    time: float
    duration: float

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        """Move on by `dt`, which may be zero, and write the body and which of its feet are planted."""


class Playback:
    """A clip on a standard skeleton with its foot contacts (frames, 2), played in the frame of `place`."""

    def __init__(self, clip: Clip, contacts: Bools, *, place: Place = vec.ZERO, time: float = 0.0) -> None:
        self.clip, self.contacts, self.place = clip, contacts, place
        self.time, self.duration = time, clip.duration

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time += dt
        clip = self.clip
        sample(pose, planted, clip.translations, clip.rotations, self.contacts, self.time * clip.fps)
        facing.move(pose, self.place)


@kernel
def sample(
    pose: Floats, planted: Bools, translations: Floats, rotations: Floats, contacts: Bools, frame: float
) -> None:
    """A clip's body and foot contacts at a fractional frame."""
    body.sample(pose, translations, rotations, frame)
    nearest = int(vec.clamp(frame + 0.5, 0.0, len(contacts) - 1.0))
    planted[0], planted[1] = contacts[nearest, 0], contacts[nearest, 1]


class Player:
    """Plays one `Motion` after another with no pop between them and no foot sliding."""

    def __init__(self, standard: Skeleton, motion: Motion, *, lock_feet: bool = True) -> None:
        self.motion = motion
        self.source = np.zeros((h.BODY, 7))
        """The body as the motion gave it."""
        self.planted = np.zeros(2, dtype=np.bool_)
        motion.advance(0.0, self.source, self.planted)
        self.pose = self.source.copy()
        """The body to show. The caller may edit it: the next frame starts afresh."""
        self._inertializer, self._lock = (
            inertia.Inertializer.new(),
            foot_lock.FootLock.new() if lock_feet else None,
        )
        inertia.start(self._inertializer, self.pose)
        if self._lock is not None:
            foot_lock.start(self._lock, self.pose)
        self._blended, self._heights = self._inertializer.pose, standing_toe_heights(standard)

    def play(self, motion: Motion, *, half_life: float) -> None:
        """Change to `motion`, whose present pose stands in for the frame that was shown last."""
        self.motion = motion
        motion.advance(0.0, self._inertializer.entry, self.planted)
        inertia.cut(self._inertializer, half_life)

    def advance(self, dt: float) -> None:
        """Make the frame `dt` seconds on, which must be more than zero."""
        self.motion.advance(dt, self.source, self.planted)
        inertia.blend(self._inertializer, self.source, dt)
        self.pose[:] = self._blended
        if self._lock is not None:
            foot_lock.pin_feet(self.pose, self._lock, self.planted.view(np.uint8), self._heights, dt)
