"""Short-horizon replanning. While he plays servo targets he rehearses the rest, and tries changes to it."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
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


class Foresight:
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
        self._work = self._search()

    def think(self) -> None:
        """One tick's effort."""
        sim, now = self._sim, self._now
        if now >= self._ticks:
            return
        if sim.holding != self._holding or np.abs(self._qpos[now] - sim.qpos).max() > _ASTRAY:
            self._holding, self._astray = sim.holding, True
        self._qpos[now], self._readings[now] = sim.qpos, sim.readings
        for _ in range(_EFFORT):
            if not next(self._work, False):
                break

    @property
    def _now(self) -> int:
        return round((self._sim.time - self._began) / TICK)

    def _search(self) -> Iterator[bool]:
        """Yields true for each tick that it rehearses, and false when it has nothing to do for now."""
        clock = (np.arange(len(self._targets)) + 1.0) * STEP
        for stage in self._stages:
            made, turn, failures = np.zeros(len(joints.NAMES)), 0, 0
            while (start := self._soonest(stage)) + 0.5 * stage.onset < stage.end:
                change = stage.changes[turn % len(stage.changes)]
                if self._astray:
                    self._fault, failures = math.inf, 0
                    yield from self._try(self._targets)
                    self._astray = False
                elif self._fault == 0.0 or failures >= len(stage.changes):
                    yield False
                else:
                    before = self._fault
                    if np.abs(made + change).max() <= _MOST_CHANGE:
                        weight = ease((clock - start) / stage.onset) * ease(
                            1.0 - (clock - stage.end) / stage.fade
                        )
                        yield from self._try(_changed(self._targets, weight[:, None] * change))
                    helped = self._fault < before
                    made, failures = made + helped * change, 0 if helped else failures + 1
                    turn += self._fault > _WORTH_REPEATING * before

    def _soonest(self, stage: Stage) -> float:
        """When a change can start, if its rehearsal is to be over by then."""
        return max(stage.start, (self._now + math.ceil((self._ticks - self._now) / _EFFORT)) * TICK)

    def _try(self, targets: Floats) -> Generator[bool, None, None]:
        """Rehearse `targets` from now, and adopt them if they do better."""
        copy = self._sim.rehearsal()
        qpos, readings, forces = self._qpos.copy(), self._readings.copy(), self._forces.copy()
        for tick in range(self._now + 1, self._ticks + 1):
            for step in range((tick - 1) * STEPS, tick * STEPS):
                copy.step(targets[step])
                forces[step] = copy.contact_force
            qpos[tick], readings[tick], whole = copy.qpos, copy.readings, tick == self._ticks
            if whole or (tick == self._check and math.isfinite(self._fault)):
                course = Course(
                    qpos[: tick + 1], readings[: tick + 1], forces[: step + 1], copy.holding, whole
                )
                if (fault := self._judge(course)) > _WORTH_KEEPING * self._fault:
                    break
                if whole:
                    self._fault, self._targets[:] = fault, targets
                    self._qpos, self._readings, self._forces = qpos, readings, forces
            yield True


def changes(*degrees: dict[str, float], either_way: bool = False) -> Floats:
    """For a `Stage`. If they go `either_way`, each is followed by its opposite."""
    signs = (1.0, -1.0) if either_way else (1.0,)
    return np.array([sign * joints.angles(change) for change in degrees for sign in signs])


def _changed(targets: Floats, change: Floats) -> Floats:
    """No further beyond any hinge's range than they were."""
    return np.clip(targets + change, np.minimum(joints.LOWER, targets), np.maximum(joints.UPPER, targets))
