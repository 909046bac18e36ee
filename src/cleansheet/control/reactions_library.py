"""The clips that a character can return to, and the frame of them that is closest to how he is moving."""

from collections.abc import Sequence

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import foot_contacts
from cleansheet.motion.rig import Rig
from cleansheet.physics.tracking.take import on_the_ground
from cleansheet.synthesis import standard
from cleansheet.synthesis.player import Playback

_FPS = 60.0
_JOINTS = [h.HIPS, h.CHEST, h.HEAD, *h.ARM, *h.FOREARM, *h.SHIN, *h.FOOT, *h.TOE]
_AHEAD = 0.15  # s: joints are also compared where their speeds would take them in this time
_RUN_OUT = 1.0  # s of a clip that must be left after an entry, if it is twice as long
_OPENING = 0.25  # share of a get-up in which it may be entered
_SHORTEST = 0.2  # s


class Library:
    """`clips` on a rig's standard skeleton. With `openings`, each is entered only near its start."""

    def __init__(self, clips: Sequence[Clip], rig: Rig, *, openings: bool = False) -> None:
        self._clips, clouds, self._entries = [], [], []
        for number, clip in enumerate(clips):
            if clip.duration < _SHORTEST:
                raise InputError(f"The clip {clip.name!r} is under {_SHORTEST} s long. Use a longer one.")
            clip = on_the_ground(standard.onto(clip, rig, _FPS))[0]
            last = _OPENING * len(clip) if openings else max(len(clip) - _RUN_OUT * _FPS, 0.5 * len(clip))
            bodies = body.bodies_of(clip)[: int(last) + 1]
            clouds.append(_cloud(bodies[:-1], bodies[1:], 1.0 / _FPS))
            self._clips.append((clip, foot_contacts(clip)))
            self._entries += [(number, frame) for frame in range(1, len(bodies))]
        self._ground, self._middles, self._heights = _split(np.concatenate(clouds))

    def first(self) -> Playback:
        return Playback(*self._clips[0])

    def closest(self, before: Floats, pose: Floats, dt: float) -> tuple[Playback, float]:
        """The best entry for a body that was at `before` a time `dt` ago, put where he is.

        Also the root mean square distance of its joints from his, in metres.
        """
        ground, middle, heights = _split(_cloud(before, pose, dt))
        # With the ground as the complex plane, the best turn of one cloud onto another is a sum's angle.
        turns = self._ground.conj() @ ground
        squares = np.square(np.abs(self._ground)).sum(axis=1) + np.square(np.abs(ground)).sum()
        squares += np.square(self._heights - heights).sum(axis=1) - 2.0 * np.abs(turns)
        best = int(squares.argmin())
        (number, frame), heading = self._entries[best], float(np.angle(turns[best]))
        shift = complex(middle - self._middles[best] * np.exp(1j * heading))
        entry = Playback(*self._clips[number], place=(shift.imag, heading, shift.real), time=frame / _FPS)
        return entry, float(np.sqrt(max(squares[best], 0.0) / len(ground)))


def _cloud(before: Floats, pose: Floats, dt: float) -> Floats:
    now = pose[..., _JOINTS, 4:]
    return np.concatenate((now, now + (now - before[..., _JOINTS, 4:]) * _AHEAD / dt), axis=-2)


def _split(clouds: Floats) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Each point's place on the ground as z + ix from its cloud's middle, that middle, and the heights."""
    ground = clouds[..., 2] + 1j * clouds[..., 0]
    middles = ground.mean(axis=-1)
    return ground - middles[..., None], middles, clouds[..., 1]
