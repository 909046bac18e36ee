"""Short-horizon replanning. While he plays servo targets he rehearses the rest, and tries changes to it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.control.controller import STEPS, TICK
from cleansheet.editing.feet import ease
from cleansheet.geometry.arrays import Floats
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

_EFFORT = 40  # ticks that are rehearsed in one. A frame may hold two.
_ASTRAY = 0.01  # rad or m by which he may leave his rehearsal before it is made afresh
_MOST_CHANGE = math.radians(50.0)  # of any hinge in a stage, beyond which it is no longer the same motion
_WORTH_KEEPING, _WORTH_REPEATING = 0.98, 0.9  # shares of the fault that a change must get under


@dataclass(frozen=True, eq=False, kw_only=True)
class Stage:
    """Changes that he may lay over part of the targets. Times are seconds from the first of those."""

    changes: Floats
    """(changes, hinges), the likeliest first."""
    start: float = 0.0
    onset: float
    end: float
    fade: float
    """A change comes in over `onset` from `start`, or as soon as it can, and goes over `fade` from `end`."""


@dataclass(frozen=True, eq=False)
class Course:
    """The body at every tick: what it has done, and then what it is expected to."""

    qpos: Floats
    readings: Floats
    forces: Floats
    """(steps, 3): `Simulation.contact_force`."""
    holding: bool
    whole: bool
    """Whether it goes on to the end."""


Judge = Callable[[Course], float]
"""By how much a course is not good enough. A part of one is never worse than the whole."""


@dataclass(eq=False)
class _Trial:
    """A rehearsal that is under way, on a `copy` of the simulation."""

    copy: Simulation
    targets: Floats
    change: Floats | None
    """None if it only finds out how things stand."""
    fault: float
    """The one to beat."""
    tick: int
    qpos: Floats
    readings: Floats
    forces: Floats


class RolloutSearch:
    """Improves `targets` (steps, hinges) in place, ahead of the simulation that is about to play them.

    It goes through each stage's changes in turn and keeps to any that helps, until the fault is zero. The
    effort is counted in ticks and never in time, so the result does not depend on the machine's load.
    """

    def __init__(
        self, sim: Simulation, targets: Floats, stages: Sequence[Stage], judge: Judge, *, check: float
    ) -> None:
        """A rehearsal that is already no better after `check` seconds is given up."""
        self._sim, self._targets, self._stages, self._judge = sim, targets, stages, judge
        self._began, self._ticks, self._check = sim.time, len(targets) // STEPS, round(check / TICK)
        self._qpos = np.zeros((self._ticks + 1, *sim.qpos.shape))
        self._readings = np.zeros((self._ticks + 1, *sim.readings.shape))
        self._forces = np.zeros((self._ticks * STEPS, 3))
        self._fault, self._holding, self._astray = math.inf, sim.holding, True
        self._stage = self._turn = self._failures = 0
        self._made = np.zeros(len(joints.NAMES))
        """The sum of the changes that this stage has kept."""
        self._trial: _Trial | None = None

    def think(self) -> None:
        """One tick's effort."""
        sim, now = self._sim, self._now
        if now >= self._ticks:
            return
        if sim.holding != self._holding or np.abs(self._qpos[now] - sim.qpos).max() > _ASTRAY:
            self._holding, self._astray = sim.holding, True
        self._qpos[now], self._readings[now] = sim.qpos, sim.readings
        effort = 0
        while effort < _EFFORT and (trial := self._trial or self._next_trial()):
            self._trial = trial
            if self._rehearse(trial):
                effort += 1
            else:
                self._conclude(trial.change, trial.fault)

    @property
    def _now(self) -> int:
        return round((self._sim.time - self._began) / TICK)

    def _next_trial(self) -> _Trial | None:
        """None if there is nothing to do for now."""
        while self._stage < len(self._stages):
            stage = self._stages[self._stage]
            start, change = self._soonest(stage), stage.changes[self._turn % len(stage.changes)]
            if start + 0.5 * stage.onset >= stage.end:
                self._stage, self._turn, self._failures, self._made = self._stage + 1, 0, 0, 0.0 * self._made
            elif self._astray:
                self._fault, self._failures = math.inf, 0
                return self._try(self._targets, None)
            elif self._fault == 0.0 or self._failures >= len(stage.changes):
                break
            elif np.abs(self._made + change).max() > _MOST_CHANGE:
                self._conclude(change, self._fault)
            else:
                clock = (np.arange(len(self._targets)) + 1.0) * STEP
                weight = ease((clock - start) / stage.onset) * ease(1.0 - (clock - stage.end) / stage.fade)
                return self._try(_changed(self._targets, weight[:, None] * change), change)
        return None

    def _conclude(self, change: Floats | None, before: float) -> None:
        """Keep to a change that helped much, and otherwise go on to the next."""
        self._trial = None
        if change is None:
            self._astray = False
            return
        helped = self._fault < before
        self._made, self._failures = self._made + helped * change, 0 if helped else self._failures + 1
        self._turn += self._fault > _WORTH_REPEATING * before

    def _soonest(self, stage: Stage) -> float:
        """When a change can start, if its rehearsal is to be over by then."""
        return max(stage.start, (self._now + math.ceil((self._ticks - self._now) / _EFFORT)) * TICK)

    def _try(self, targets: Floats, change: Floats | None) -> _Trial:
        course = self._qpos.copy(), self._readings.copy(), self._forces.copy()
        return _Trial(self._sim.rehearsal(), targets, change, self._fault, self._now, *course)

    def _rehearse(self, trial: _Trial) -> bool:
        """One more tick of `trial`, which is adopted if it ends better. Returns False once it is over."""
        if trial.tick == self._ticks:
            return False
        copy, tick = trial.copy, trial.tick + 1
        for step in range(trial.tick * STEPS, tick * STEPS):
            copy.step(trial.targets[step])
            trial.forces[step] = copy.contact_force
        trial.tick, trial.qpos[tick], trial.readings[tick] = tick, copy.qpos, copy.readings
        whole = tick == self._ticks
        if whole or (tick == self._check and math.isfinite(self._fault)):
            so_far = trial.qpos[: tick + 1], trial.readings[: tick + 1], trial.forces[: tick * STEPS]
            if (fault := self._judge(Course(*so_far, copy.holding, whole))) > _WORTH_KEEPING * self._fault:
                return False
            if whole:
                self._fault, self._targets[:] = fault, trial.targets
                self._qpos, self._readings, self._forces = trial.qpos, trial.readings, trial.forces
        return True


def changes(*degrees: dict[str, float], either_way: bool = False) -> Floats:
    """For a `Stage`. If they go `either_way`, each is followed by its opposite."""
    signs = (1.0, -1.0) if either_way else (1.0,)
    return np.array([sign * joints.angles(change) for change in degrees for sign in signs])


def _changed(targets: Floats, change: Floats) -> Floats:
    """No further beyond any hinge's range than they were."""
    return np.clip(targets + change, np.minimum(joints.LOWER, targets), np.maximum(joints.UPPER, targets))
