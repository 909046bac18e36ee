"""A state machine of clips, on any humanoid."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.contacts import foot_contacts
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import facing, standard, tracks
from cleansheet.synthesis.cursor import HALF_LIFE, as_place
from cleansheet.synthesis.player import Playback
from cleansheet.synthesis.states import States, Transition


class StateMachine:
    """Plays named clips on the skeleton of the one that it starts with, each from where the last left him.

    Each step reads the triggers, takes the first transition that is open, poses, smooths the cut and
    locks the feet. A state in `loops` starts again at its end; any other holds its last pose.
    """

    def __init__(
        self,
        clips: Mapping[str, Clip],
        transitions: Sequence[Transition],
        *,
        start: str,
        loops: Collection[str] = (),
        lock_feet: bool = True,
    ) -> None:
        if start not in clips:
            raise InputError(f"There is no state {start!r}. The states are {', '.join(clips) or 'missing'}.")
        self._rig = rig = Rig.of(clips[start])
        self._clips = {name: standard.onto(clip, rig, clip.fps) for name, clip in clips.items()}
        self._contacts = {name: foot_contacts(clip) for name, clip in self._clips.items()}
        repeats = [Transition(name, name, exit_time=1.0) for name in loops]
        self._states = States(
            rig.standard,
            {name: partial(self._enter, name) for name in clips},
            [*transitions, *repeats],
            start=(start, Playback(self._clips[start], self._contacts[start])),
            lock_feet=lock_feet,
        )
        self._fingers = self._fingers_at_cut = self._clips[start].rotations[0, h.BODY :]

    @property
    def state(self) -> str:
        return self._states.state

    def fire(self, trigger: str) -> None:
        """Open the transitions that wait for `trigger`. It is kept until one is taken."""
        self._states.fire(trigger)

    def step(self, dt: float) -> Pose:
        """The pose `dt` seconds on."""
        self._states.advance(require_number("dt", dt, low=1e-6))
        player = self._states.player
        fingers = self._clips[self.state].pose(player.motion.time).rotations[h.BODY :]
        self._fingers = standard.settled(self._fingers_at_cut, fingers, player.motion.time, HALF_LIFE)
        rotations = np.concatenate((standard.pose_rotations(player.pose), self._fingers))
        return self._rig.pose(player.pose[h.HIPS, 4:], rotations)

    def _enter(self, name: str, pose: Floats) -> Playback:
        clip, self._fingers_at_cut = self._clips[name], self._fingers
        place = facing.aligning(as_place(tracks.track_of(clip[:1])[0]), facing.place_of(pose))
        return Playback(clip, self._contacts[name], place=place)
