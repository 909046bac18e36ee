"""Hit reactions: a character who plays clips is simulated for a moment when he is pushed.

He is then driven to the closest frame of his clips, and blends back. If none is close he falls, and is
driven to the closest frame of a get-up.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from cleansheet.control.reactions_library import Library
from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion import anatomy
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, Pose
from cleansheet.physics.body import STEP
from cleansheet.physics.tracking.gains import Balance, Gains
from cleansheet.physics.tracking.guide import Guide
from cleansheet.physics.tracking.physique import Physique
from cleansheet.physics.tracking.tracker import Tracker
from cleansheet.synthesis import inertia, standard
from cleansheet.synthesis.player import Playback, Player

State = Literal["playing", "hit", "recovering", "falling", "rolling", "getting up", "down"]

_SURPRISED = Gains(strength=0.2, damping=0.8, parts={"legs": Gains(strength=0.8)})
_FIRM = Gains(strength=0.2, damping=1.5)
_SLACK = Gains(strength=0.04, damping=2.0, parts={"neck": _FIRM, "arms": _FIRM})
_BRACED = {
    "arm_flex": 55,
    "arm_abduct": 35,
    "elbow": 70,
    "spine_flex": 10,
    "hip_flex": 20,
    "knee": 35,
}  # degrees
_DRIVEN = Gains(strength=0.5)
_BURST, _RECOVERY, _ROLL = 0.3, 0.2, 0.8  # s
_FALL = (0.8, 2.5)  # s, the shortest and the longest
_BLUR = 0.03  # s over which a limb that the ground stops dead is shown to stop
_STILL = 0.25  # m/s of the hips, under which a fall is over
_TOO_FAR = 0.3  # m between the built-in keeper and his closest frame, beyond which he falls
_HALF_LIVES = {"hit": 0.08, "playing": 0.15, "getting up": 0.15, "recovering": 0.2, "rolling": 0.25}  # s


class Reactor:
    """Plays `clips` of any humanoids on the first one's skeleton, for ever, starting with the first.

    With no `get_ups`, which are clips that start on the ground, he stays down after a fall.
    """

    def __init__(
        self, clips: Sequence[Clip], *, get_ups: Sequence[Clip] = (), physique: Physique | None = None
    ) -> None:
        if not clips:
            raise InputError("A character who reacts needs at least one clip to return to.")
        self.physique = physique or Physique.of(clips[0])
        rig = self.physique.rig
        self._clips = Library(clips, rig)
        self._get_ups = Library(get_ups, rig, openings=True) if get_ups else None
        turns = anatomy.rotations_from_angles(_BRACED)
        self._braced = Guide.of(Clip.from_root(h.without_fingers(rig.standard), (0, 1, 0), [turns], fps=1.0))
        self.restart()

    def restart(self) -> None:
        """Back to the start of the first clip."""
        self.state: State = "playing"
        self._tuning = Gains()
        self._playback = self._clips.first()
        self._simulated: _Simulated | None = None
        self._player = Player(self.physique.rig.standard, self._playback)
        self._before, self._dt = self._player.pose.copy(), 1.0

    @property
    def body(self) -> Floats:
        """As `motion.body`, on the rig's standard skeleton."""
        return self._player.pose

    def push(
        self, joint: str, impulse: Iterable[float], *, strength: float = 1.0, damping: float = 1.0
    ) -> None:
        """Give a role such as `Head`, or `chest`, an impulse in N·s over the next tenth of a second.

        `strength` and `damping` multiply his servos' own until he has recovered.
        """
        link, blow = self.physique.joint(joint), Tracker.checked(impulse)
        upright = self.state in ("playing", "hit", "recovering")
        self._tuning = Gains(strength=strength, damping=damping)
        gains = self._tuned(_SURPRISED if upright else _SLACK)
        if self._simulated is None:
            guide = self._guide(self._playback, _BURST)
            self._simulated = _Simulated(Tracker(self.physique, guide, gains=gains, balance="none"))
            self._player.play(self._simulated, half_life=_HALF_LIVES["hit"])
        elif upright:
            self._simulated.follow(self._guide(self._playback, _BURST), gains, "none")
        else:
            self._simulated.follow(self._braced, gains, "none")
        self._simulated.tracker.push(link, blow)
        self.state = "hit" if upright else "falling"

    def step(self, dt: float = 1.0 / 60.0) -> Pose:
        """His pose `dt` seconds on."""
        dt = require_number("dt", dt, low=1e-4, high=0.25)
        if self._simulated is not None:
            self._decide(self._simulated)
        elif self._playback.time + dt > self._playback.duration:
            self._play("playing", self._clips.closest(self._before, self.body, self._dt)[0])
        self._before, self._dt = self.body.copy(), dt
        self._player.advance(dt)
        # Flesh is soft, and a blend knows nothing of the ground.
        self.body[:, 5] += max(-self.body[:, 5].min(), 0.0)
        if self._simulated is not None:
            self._playback.time += dt
        return self.physique.rig.pose(self.body[h.HIPS, 4:], standard.pose_rotations(self.body))

    def _decide(self, simulated: "_Simulated") -> None:
        age, tracker = simulated.age, simulated.tracker
        if self.state == "hit" and age >= _BURST:
            entry, distance = self._clips.closest(*simulated.last_poses(), STEP)
            if distance < _TOO_FAR * self.physique.size:
                self._drive("recovering", simulated, entry, _RECOVERY)
            else:
                self.state = "falling"
                simulated.follow(self._braced, self._tuned(_SLACK), "none")
        elif self.state == "falling":
            if age < (_FALL[0] if np.linalg.norm(tracker.data.qvel[:3]) < _STILL else _FALL[1]):
                return
            if self._get_ups is None:
                self.state = "down"
            else:
                self._drive(
                    "rolling", simulated, self._get_ups.closest(*simulated.last_poses(), STEP)[0], _ROLL
                )
        elif self.state == "recovering" and age >= _RECOVERY:
            self._play("playing", self._playback)
        elif self.state == "rolling" and age >= _ROLL:
            self._playback.time -= age
            self._play("getting up", self._playback)

    def _tuned(self, gains: Gains) -> Gains:
        return Gains(
            strength=gains.strength * self._tuning.strength,
            damping=min(max(gains.damping * self._tuning.damping, 0.1), 5.0),
            parts={part: self._tuned(own) for part, own in gains.parts.items()},
        )

    def _play(self, state: State, playback: Playback) -> None:
        self.state, self._playback, self._simulated = state, playback, None
        self._player.play(playback, half_life=_HALF_LIVES[state])

    def _drive(self, state: State, simulated: "_Simulated", entry: Playback, duration: float) -> None:
        """Follow `entry`, less a difference from the body's present motion that dies away."""
        bodies = _ahead(entry, duration)
        if state == "rolling":  # He waits to rise until he lies as the get-up starts.
            bodies[:] = bodies[0]
        before, now = simulated.last_poses()
        blending = inertia.Inertializer.new(before=before, pose=now, last_dt=STEP, entry=bodies[0])
        inertia.cut(blending, _HALF_LIVES[state])
        bodies[0] = now
        for pose in bodies[1:]:
            inertia.blend(blending, pose, STEP)
            pose[:] = blending.pose
        simulated.follow(Guide.through(bodies, self.physique.rig.standard), self._tuned(_DRIVEN), "spring")
        self.state, self._playback = state, entry

    def _guide(self, playback: Playback, duration: float) -> Guide:
        return Guide.through(_ahead(playback, duration), self.physique.rig.standard)


def _ahead(playback: Playback, duration: float) -> Floats:
    """The bodies that `playback` will give, a step apart, for a little longer than `duration`."""
    copy = Playback(playback.clip, playback.contacts, place=playback.place, time=playback.time - STEP)
    bodies, planted = np.empty((round(duration / STEP) + 12, h.BODY, 7)), np.zeros(2, dtype=np.bool_)
    for pose in bodies:
        copy.advance(STEP, pose, planted)
    return bodies


class _Simulated:
    """A tracker as a `Motion`."""

    duration = np.inf

    def __init__(self, tracker: Tracker) -> None:
        self.tracker, self.time, self.age = tracker, 0.0, 0.0

    def follow(self, guide: Guide, gains: Gains, balance: Balance) -> None:
        self.tracker.follow(guide, gains=gains, balance=balance)
        self.age = 0.0

    def last_poses(self) -> tuple[Floats, Floats]:
        """A step ago, and now."""
        return self.tracker.pose(self.tracker.time - STEP), self.tracker.pose()

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time, self.age = self.time + dt, self.age + dt
        blur = min(_BLUR, self.time)
        while self.tracker.time < self.time + blur - 1e-9:
            self.tracker.step()
        pose[:], planted[:] = self.tracker.pose(self.time, blur=blur), False
