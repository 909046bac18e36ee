"""Inverse kinematics for a whole skeleton of any kind, with many targets at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.freedoms import Limits, freedoms
from cleansheet.editing.least_squares import solve_frames
from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats, frozen, seal
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.skeleton import Skeleton, checked

_Motion = TypeVar("_Motion", Pose, Clip)


@dataclass(frozen=True, eq=False)
class Reached(Generic[_Motion]):
    """The nearest that a pose or a clip came to its targets."""

    motion: _Motion
    distances: Floats
    """(points,) or (frames, points): metres left to each point's target. NaN where none was given."""
    angles: Floats
    """Likewise the radians left to each orientation."""


class BodySolver:
    """Damped least squares for one skeleton and one list of things to place. Make it once, use it often.

    `points` are joint names, or pairs of a name and a point (3,) in that joint's frame. `orientations`
    names the joints whose world rotation is to be given. `root` (the first joint by default) and the joints
    below it turn, and `root` also moves unless `travel` is off.

    `limits` maps a joint's name to the least and the most (3,) of its rotation vector from rest, in
    radians; equal bounds hold an axis, so two of them make a hinge. A pose that is already beyond a limit
    may stay there. `stiffness` makes a joint that many times dearer to move, and infinity holds it.

    Of the poses that meet the targets, the answer is the one nearest the pose given. Solving stops within
    `tolerance` metres of every target, or after `iterations`.
    """

    def __init__(
        self,
        skeleton: Skeleton,
        *,
        points: Sequence[str | tuple[str, ArrayLike]] = (),
        orientations: Sequence[str] = (),
        limits: Limits | None = None,
        stiffness: Mapping[str, float] | None = None,
        root: str | None = None,
        travel: bool = True,
        tolerance: float = 1e-4,
        iterations: int = 100,
    ) -> None:
        pairs = [(point, (0.0, 0.0, 0.0)) if isinstance(point, str) else point for point in points]
        joints = [skeleton.index(name) for name in (*(name for name, _ in pairs), *orientations)]
        if not joints:
            raise InputError("There is nothing to solve for. Name at least one point or orientation.")
        self._joints = len(skeleton)
        self._free = freedoms(skeleton, joints, limits=limits, stiffness=stiffness, root=root, travel=travel)
        self._rows = frozen(np.searchsorted(self._free.joints, joints), np.int64)
        offsets = [checked(f"The point on {name!r}", offset, (3,)) for name, offset in pairs]
        self._points = frozen(np.reshape(offsets, (-1, 3)))
        self._stop = (
            require_number("tolerance", tolerance, low=0.0),
            int(require_number("iterations", iterations, low=1)),
        )

    def solve(
        self,
        pose: Pose,
        *,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Reached[Pose]:
        """`pose` with its points at world `positions` (points, 3) and its `rotations` (orientations, 4).

        `weights` has one number for each point and then each orientation. A target that is NaN or has no
        weight is ignored. Targets that cannot all be met give the pose with the least weighted error.
        """
        moved, turned = pose.translations[None].copy(), pose.rotations[None].copy()
        left = self._solve(moved, turned, positions, rotations, weights, 0.0)[0]
        count = len(self._points)
        return Reached(Pose(pose.skeleton, seal(moved)[0], seal(turned)[0]), left[:count], left[count:])

    def solve_clip(
        self,
        clip: Clip,
        *,
        positions: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        memory: float = 0.0,
    ) -> Reached[Clip]:
        """`solve` for every frame, each started from the last. Targets may have a first axis of frames.

        Where the targets leave room, a frame stays near `clip`'s own pose, changed by the share `memory`
        of the change to the frame before. Near 1, a limb whose targets vanish goes back slowly.
        """
        moved, turned = clip.translations.copy(), clip.rotations.copy()
        memory = require_number("memory", memory, low=0.0, high=1.0)
        left = self._solve(moved, turned, positions, rotations, weights, memory)
        count = len(self._points)
        solved = replace(clip, translations=seal(moved), rotations=seal(turned))
        return Reached(solved, left[:, :count], left[:, count:])

    def _solve(
        self,
        moved: Floats,
        turned: Floats,
        positions: ArrayLike | None,
        rotations: ArrayLike | None,
        weights: ArrayLike | None,
        memory: float,
    ) -> Floats:
        if moved.shape[1] != self._joints:
            raise InputError("The motion is for another skeleton than the solver's. Make a solver for it.")
        frames, points, targets = len(moved), len(self._points), len(self._rows)
        goals = (
            _each_frame("positions", positions, (frames, points, 3), np.nan),
            _each_frame("rotations", rotations, (frames, targets - points, 4), np.nan),
            _each_frame("weights", weights, (frames, targets), 1.0),
        )
        return solve_frames(self._free, self._rows, self._points, moved, turned, *goals, memory, *self._stop)


def _each_frame(name: str, values: ArrayLike | None, shape: tuple[int, ...], default: float) -> Floats:
    result = np.empty(shape)
    if values is None:
        result.fill(default)
        return result
    if (given := np.shape(values)) not in (shape, shape[1:]):
        raise InputError(f"{name} must have shape {shape[1:]}, or {shape} with frames, not {given}.")
    result[:] = values
    if np.count_nonzero(np.isinf(result)):  # Far cheaper than `any`.
        raise InputError(f"{name} must not be infinite. Use NaN for a target that is missing.")
    return result
