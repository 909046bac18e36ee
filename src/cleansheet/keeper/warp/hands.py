"""The hands' part in a save: reach for the ball, hold it, and let the clip have them back."""

import math

import numpy as np

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.warp import grips, momentum
from cleansheet.keeper.warp.arms import arm_locals, blend_arm
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_REACH_TIME, _EARLY = 0.45, 0.05  # s before the ball that the hands set off, and that they are there
_QUICKEST = (0.1, 0.13)  # s that the shortest reach takes, and s more for each metre
_HAND_SPEED = 3.5  # m/s at which hands correct their aim
_LINGER, _RETURN_TIME = 0.08, 0.4  # s that they stay after the ball has gone, and then take to go back
_OPENING, _FORGETTING = 0.4, 0.6  # s that empty hands take to get set, and to be the clip's again


class Hands:
    """`linear` blends the reach in and out at a constant rate, as the thesis does."""

    def __init__(self, build: Build, *, quickness: float, linear: bool) -> None:
        self.holding = False
        self._grip, self._aim, self._carry = np.zeros((2, 2, 3)), np.zeros((2, 2, 3)), np.zeros((4, 3))
        self._arms, self._reach = (build.pockets, build.floors, build.capsules), build.arm
        self._quickness, self._linear = quickness, linear
        self._progress, self._shortest, self._left = 0.0, _REACH_TIME, -math.inf
        self._opened = 0.0

    def shortfalls(self, pose: Floats, centre: Vec, incoming: Vec) -> tuple[float, float]:
        """How far each hand would be from catching a ball at `centre`, if the body were `pose`."""
        return grips.shortfalls(pose.copy(), centre, incoming, self._arms)

    def aim(
        self,
        pose: Floats,
        centre: Vec,
        incoming: Vec,
        *,
        left: float,
        parry: tuple[int, Vec] | None,
        errors: Floats,
        spread: float = grips.CATCHING,
    ) -> None:
        """Meet the ball at `centre` in `left` seconds, when the body will be `pose`.

        `incoming` is its velocity as the hands see it. `parry` is one hand and the way that its palm is
        to face, or None to catch. `errors` (2, 3) displace each hand's target, and `spread` is the angle
        from the back of the ball round to each palm.
        """
        grips.aim(
            self._aim, pose, centre, incoming, *(parry or (-1, vec.ZERO)), errors, spread, self._arms[0]
        )
        travel = max(math.dist(centre, body.position(pose, hand)) for hand in h.HAND)
        self._left, self._shortest = left, (_QUICKEST[0] + _QUICKEST[1] * min(travel, 1.0)) / self._quickness

    def hold(self, pose: Floats, trail: Floats, centre: Vec, incoming: Vec) -> bool:
        """Close both hands on a ball at `centre`, in this very pose. Returns whether they can."""
        grip, closed = self._grip.copy(), pose.copy()
        grips.take(grip, self._carry, closed, centre, incoming, self._arms, trail)
        if self._linear or momentum.attainable(trail, closed):
            self.holding, self._progress, self._grip, pose[:] = True, 1.0, grip, closed
        return self.holding

    def let_go(self) -> None:
        """Stop holding the ball, or reaching for it."""
        self.holding, self._left = False, -math.inf

    def targets(self, pose: Floats) -> Floats | None:
        if self._progress == 0.0:
            return None
        return np.array([body.point(pose, h.CHEST, tuple(hand[grips.CENTRE])) for hand in self._grip])

    def open(self, pose: Floats, ready: Floats, dt: float, *, gathering: bool) -> None:
        """While the clip is `gathering` a ball that he does not have, take its arms to those of `ready`."""
        if gathering and not self.holding:
            self._opened = min(self._opened + dt / _OPENING, 1.0)
        elif self._opened:
            self._opened = max(self._opened - dt / _FORGETTING, 0.0)
        if self._opened:
            _take_arms(pose, ready, self._opened)

    def move(self, pose: Floats, trail: Floats, planned: Floats, dt: float) -> None:
        """Pose the arms of `pose`. The aim is relative to the chest of `planned`, which is exact."""
        if self.holding:
            grips.carry_on(self._grip, self._carry, pose, self._arms, trail, self._reach, dt)
            return
        self._left -= dt
        if self._left < -_LINGER:
            self._progress = max(self._progress - dt / _RETURN_TIME, 0.0)
        elif self._left < _REACH_TIME:
            most = _HAND_SPEED * self._quickness * dt if self._progress else math.inf
            grips.correct(self._grip, pose, self._aim, planned, most)
            needed = (1.0 - self._progress) / max(self._left + dt - _EARLY, dt)
            self._progress = min(self._progress + dt * min(needed, 1.0 / self._shortest), 1.0)
        if self._progress > 0.0:
            weight = self._progress if self._linear else vec.smoothstep(self._progress)
            grips.apply(pose, self._grip, weight, self._arms, trail, True)


@kernel
def _take_arms(pose: Floats, other: Floats, progress: float) -> None:
    for side in range(2):
        blend_arm(pose, side, arm_locals(other, side), 1.0 - vec.smoothstep(progress))
