"""Spacetime constraints (after Gleicher, 1997): goals over time, met by the least change to a whole clip."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.displacement import Displacement
from cleansheet.editing.freedoms import Limits, freedoms
from cleansheet.editing.warping import frames_around, within
from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import checked

TOLERANCE = 1e-3  # m
SMOOTHNESS = 0.12  # s


@dataclass(frozen=True, eq=False)
class At:
    """A joint is at a world position at one time."""

    joint: str
    time: float
    position: ArrayLike

    def __str__(self) -> str:
        place = ", ".join(f"{x:zg}" for x in np.ravel(self.position).round(3))
        return f"{self.joint} at ({place}) at {self.time:g} s"


@dataclass(frozen=True, eq=False)
class Planted:
    """A joint stays still from `start` to `stop` (the clip's end), where it is halfway between them."""

    joint: str
    _: KW_ONLY
    start: float = 0.0
    stop: float | None = None

    def __str__(self) -> str:
        return f"{self.joint} planted from {self.start:g} s" + (
            " on" if self.stop is None else f" to {self.stop:g} s"
        )


@dataclass(frozen=True, eq=False)
class Above:
    """A joint, or every joint, stays above a height throughout."""

    joint: str | None = None
    _: KW_ONLY
    height: float = 0.0

    def __str__(self) -> str:
        return f"{self.joint or 'every joint'} above {self.height:.2g} m"


Constraint = At | Planted | Above


def constrain(
    clip: Clip,
    constraints: Sequence[Constraint],
    *,
    smoothness: float = SMOOTHNESS,
    effort: float = 0.0,
    limits: Limits | None = None,
    stiffness: Mapping[str, float] | None = None,
    root: str | None = None,
) -> Clip:
    """The clip nearest to `clip`, of any skeleton, that meets every constraint within 1 mm.

    The change is smooth over about `smoothness` seconds. `effort` also counts the joints' own accelerations,
    and so calms whatever is quicker than that many seconds. The other options are `BodySolver`'s.
    Constraints that cannot be met together are named in an `InputError`.
    """
    smoothness = require_number("smoothness", smoothness, low=0.0, high=1.0)
    effort = require_number("effort", effort, low=0.0, high=1.0)
    positions = clip.world_positions()
    goals = [goal for constraint in constraints for goal in _goals(clip, positions, constraint)]
    _excuse_planted(goals)
    retries = 2
    # A floor brings its joint's freedoms into the problem only once something has broken it.
    active = [goal for goal in goals if not isinstance(goal.constraint, Above) or goal.worst(positions) > 0.0]
    if not effort and all(goal.worst(positions) < 0.1 * TOLERANCE for goal in goals):
        return clip
    while True:
        ends = range(len(clip.skeleton)) if effort else [goal.joint for goal in active]
        free = freedoms(clip.skeleton, ends, limits=limits, stiffness=stiffness, root=root)
        active = [goal for goal in goals if goal.joint in free.joints]
        result = Displacement(clip, free, smoothness=smoothness, effort=effort).solve(
            [goal.joint for goal in active],
            np.reshape([goal.path for goal in active], (-1, len(clip), 3)).swapaxes(0, 1),
            [isinstance(goal.constraint, Above) for goal in active],
            0.4 * TOLERANCE,
        )
        positions = result.world_positions()
        broken = [goal for goal in goals if goal.worst(positions) > TOLERANCE]
        if broken and all(goal in active for goal in broken):
            raise InputError(_conflict(active, positions, clip.fps))
        if not broken:
            # A limb that moves fast arcs between its frames, and so can miss a goal that lies between them.
            misses = [(goal, goal.miss(result)) for goal in goals]
            retries -= 1
            if retries < 0 or all(np.linalg.norm(miss) < 0.7 * TOLERANCE for _, miss in misses):
                return result
            for goal, miss in misses:
                goal.path[:] += miss
        active += broken


@dataclass(frozen=True, eq=False)
class _Goal:
    constraint: Constraint
    joint: int
    path: Floats
    """(frames, 3): where the joint should be. NaN leaves a coordinate free."""

    def errors(self, positions: Floats) -> Floats:
        gaps = np.nan_to_num(self.path - positions[:, self.joint])
        return np.asarray(gaps[:, 1] if isinstance(self.constraint, Above) else np.linalg.norm(gaps, axis=1))

    def miss(self, clip: Clip) -> Floats:
        """What is left to go at an `At`'s exact time."""
        if not isinstance(at := self.constraint, At):
            return np.zeros(3)
        return np.asarray(np.subtract(at.position, clip.pose(at.time).world_positions()[self.joint]))

    def worst(self, positions: Floats) -> float:
        return float(self.errors(positions).max())


def _goals(clip: Clip, positions: Floats, constraint: Constraint) -> list[_Goal]:
    path = np.full((len(clip), 3), np.nan)
    if isinstance(constraint, Above):
        path[:, 1] = require_number("height", constraint.height)
        names = clip.skeleton.names if constraint.joint is None else [constraint.joint]
        return [_Goal(constraint, clip.skeleton.index(name), path.copy()) for name in names]
    joint = clip.skeleton.index(constraint.joint)
    if isinstance(constraint, At):
        # Between frames, both neighbours move by as much, and so keep the speed that the joint had.
        frames = frames_around(clip, constraint.time)
        move = (
            checked("position", constraint.position, (3,))
            - clip.pose(constraint.time).world_positions()[joint]
        )
        path[frames] = positions[frames, joint] + move
    else:
        stop = clip.duration if constraint.stop is None else constraint.stop
        if within(clip, constraint.start) > within(clip, stop):
            raise InputError(f"{constraint} stops before it starts. Swap the times.")
        first, last = frames_around(clip, constraint.start)[0], frames_around(clip, stop)[-1]
        path[first : last + 1] = positions[(first + last) // 2, joint]
    return [_Goal(constraint, joint, path)]


def _excuse_planted(goals: list[_Goal]) -> None:
    """A joint that is asked to stay where it was may do so, even if the capture has it a little low."""
    for planted in (goal for goal in goals if isinstance(goal.constraint, Planted)):
        for goal in goals:
            if goal.joint == planted.joint and isinstance(goal.constraint, Above):
                goal.path[:, 1] = np.fmin(goal.path[:, 1], planted.path[:, 1])


def _conflict(goals: list[_Goal], positions: Floats, fps: float) -> str:
    errors = np.array([goal.errors(positions) for goal in goals])
    frame = int(errors.max(axis=0).argmax())
    worst = errors[:, frame].max()
    missed = (
        str(goal.constraint)
        for goal, error in zip(goals, errors[:, frame], strict=True)
        if error > 0.1 * worst
    )
    names = list(dict.fromkeys(missed))
    gap = f"{100 * worst:.1f} cm short at {frame / fps:.2f} s"
    if len(names) == 1:
        return f"{names[0]} is out of the joints' reach: the nearest motion is {gap}. Move it nearer."
    return f"These constraints conflict: {'; '.join(names)}. The best compromise is {gap}. Move or drop one."
