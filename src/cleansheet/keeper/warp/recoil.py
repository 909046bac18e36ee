"""How the keeper's trunk and head give when a hard shot hits them. His clip plays on underneath."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS

if TYPE_CHECKING:
    from cleansheet.physics import Physique

HARD = 6.0  # N·s: a ball of 14 m/s, stopped dead

_STRUCK = {PARTS.index(part) for part in ("pelvis", "belly", "chest", "head")}
_BENDING = list(range(h.SPINE, h.HEAD + 1))
_TIME, _FADE = 0.7, 0.3  # s for which he is simulated, and at the end of which he blends back
_BLOW = 0.02  # s over which the ball gives its impulse
_STRENGTHS, _DAMPING = {"spine": 0.025, "neck": 0.08}, 0.5  # The ball takes him by surprise.


class Recoil:
    """The difference that a blow makes to a simulated body in his pose, laid over his spine and neck."""

    def __init__(self, build: Build, tick: float) -> None:
        self._build, self._tick = build, tick
        self._turns = np.zeros((0, len(_BENDING), 3))
        """For each tick to come, the rotation vector to add to each joint, in its own frame."""

    @property
    def busy(self) -> bool:
        return len(self._turns) > 0

    def strike(self, pose: Floats, part: int, point: Vec, impulse: Vec) -> None:
        """Other parts and softer blows are ignored, and cost nothing."""
        if part not in _STRUCK or vec.length(impulse) < HARD:
            return
        try:
            hit, unhurt = (self._simulated(pose, part, point, blow) for blow in (impulse, vec.ZERO))
        except InputError:  # A character who cannot be simulated still keeps goal.
            return
        turns = quaternions.to_rotvec(quaternions.multiply(quaternions.inverse(unhurt), hit))
        left = np.clip((len(turns) - 1 - np.arange(len(turns))) * self._tick / _FADE, 0.0, 1.0)
        turns *= np.sin(0.5 * np.pi * left)[:, None, None] ** 2
        turns[: len(self._turns)] += self._turns
        self._turns = turns

    def bend(self, pose: Floats) -> None:
        """Lay this tick's share on `pose`."""
        if self.busy:
            turns, self._turns = quaternions.from_rotvec(self._turns[0]), self._turns[1:]
            for joint, turn in zip(_BENDING, turns, strict=True):
                body.orient(pose, joint, tuple(quaternions.multiply(pose[joint, :4], turn).tolist()))

    def _simulated(self, pose: Floats, part: int, point: Vec, impulse: Vec) -> Floats:
        """(ticks, joints, 4): local rotations of a body that tries to hold `pose`."""
        from cleansheet.physics.tracking.gains import Gains  # Most matches never load MuJoCo.
        from cleansheet.physics.tracking.guide import Guide
        from cleansheet.physics.tracking.tracker import Tracker

        gains = Gains(parts={k: Gains(strength=share, damping=_DAMPING) for k, share in _STRENGTHS.items()})
        guide = Guide.through(np.array([pose, pose]), self._build.skeleton)
        tracker = Tracker(_physique(self._build), guide, gains=gains, balance="spring")
        tracker.model.opt.gravity[:] = 0.0  # A slack spine would sag, and his clip has it bear its weight.
        joint = int(self._build.shape.joints[part])
        tracker.push(h.SPINE1 if joint == h.SPINE else joint, impulse, point=np.array(point), duration=_BLOW)
        turns = []
        for time in np.arange(self._tick, _TIME, self._tick):
            while tracker.time < time:
                tracker.step()
            turns.append(tracker.pose(time)[:, :4])
        world = np.array(turns)
        return quaternions.multiply(quaternions.inverse(world[:, h.PARENTS[_BENDING]]), world[:, _BENDING])


@lru_cache(maxsize=4)
def _physique(build: Build) -> "Physique":
    from cleansheet.physics import Physique

    return Physique.of(build.skeleton)
