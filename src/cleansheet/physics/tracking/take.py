"""One run of a body through a clip, with its pushes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cleansheet.editing.retarget import _shots
from cleansheet.editing.retarget_contacts import levelled
from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.physics.body import STEP
from cleansheet.physics.ragdoll import Push
from cleansheet.physics.tracking.gains import Balance, Gains
from cleansheet.physics.tracking.guide import Guide
from cleansheet.physics.tracking.physique import Physique
from cleansheet.physics.tracking.tracker import Tracker
from cleansheet.physics.tracking.unaided import Planner, Plans


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The options of `simulate`."""

    balance: Balance = "spring"
    gains: Gains = field(default_factory=Gains)
    pushes: Sequence[Push] = ()
    limp: float | None = None
    effort: float = 1.0
    seed: int = 0


class Take:
    """Its times are on the clip's clock. `plans` keeps the optimiser's work for takes of the same setup."""

    def __init__(self, clip: Clip, physique: Physique, setup: Setup, *, plans: Plans | None = None) -> None:
        self.standard = physique.rig.to_standard(clip)
        motion, self.floor = on_the_ground(self.standard)
        self.first = len(clip) - len(motion)
        """The frame at which the motion starts, after any reference pose."""
        self._pushes = [
            (self._step_at("A push's time", push.time), physique.joint(push.joint), push.impulse)
            for push in setup.pushes
        ]
        self._lets_go = None if setup.limp is None else self._step_at("The time to go limp", setup.limp)
        self.tracker = Tracker(physique, Guide.of(motion), gains=setup.gains, balance=setup.balance)
        require_number("seed", setup.seed, low=0)
        self._planner = None
        if require_number("effort", setup.effort, low=0.0, high=20.0) and setup.balance == "none":
            if setup.gains.by_angle()[2].any():
                raise InputError(
                    "With no balance aid the targets must be in parent space. Change one of them."
                )
            self._planner = Planner(self.tracker, seed=setup.seed, effort=setup.effort, plans=plans)

    def advance(self, time: float) -> tuple[Floats, Floats]:
        """Simulate until `time`. Returns the body then, and the aid's mean force and torque (6,)."""
        tracker, given = self.tracker, []
        time -= self.first / self.standard.fps
        while tracker.time < time - 1e-9:
            now = round(tracker.time / STEP)
            for step, joint, impulse in self._pushes:
                if step == now:
                    tracker.push(joint, impulse)
            if now == self._lets_go:
                self.go_limp()
            tracker.step(self._planner.change() if self._planner else 0.0)
            given.append(tracker.outside)
        pose = tracker.pose(time)
        pose[:, 5] += self.floor
        return pose, np.mean(given or [tracker.outside], axis=0)

    def go_limp(self) -> None:
        tracker, self._planner = self.tracker, None
        tracker.follow(tracker.guide.held(tracker.index), gains=Gains(strength=0.0), balance="none")

    def _step_at(self, what: str, time: float) -> int:
        time = require_number(what, time, low=0.0, high=self.standard.duration)
        return max(round((time - self.first / self.standard.fps) / STEP), 0)


def on_the_ground(standard: Clip) -> tuple[Clip, float]:
    """A standard clip's motion, without any reference pose before it, on y = 0; and its floor's height."""
    if len(standard) < 2:
        raise InputError("The clip has one frame, and so no motion to follow. Choose a longer one.")
    motion = _shots(standard)[-1]
    level = levelled(motion)
    return level, float(np.median(motion.translations[:, h.HIPS, 1] - level.translations[:, h.HIPS, 1]))
