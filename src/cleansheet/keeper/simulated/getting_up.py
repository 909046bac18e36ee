"""Going to ground and coming back: the protective fall, rolling over, and getting up."""

import math

import numpy as np

from cleansheet.control import step_placement
from cleansheet.control.balance_state import MARGIN
from cleansheet.control.controller import Situation
from cleansheet.control.routine import Routine, mirrored, present_targets, rows_at
from cleansheet.control.standing import DIRECTIONS, Legs, Skill
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.simulated import floor_poses
from cleansheet.keeper.simulated.floor_routines import BRACE, SETTLE, built_in_routines, routine_name
from cleansheet.keeper.simulated.nudging import nudging
from cleansheet.physics import joints
from cleansheet.physics.body import STEP

_LOW = 0.42  # m, the height of the centre of mass under which he is lying
_AT_REST = 0.3  # m/s
_ON_SIDE = 0.8  # the sine of how far the hips have rolled
_LYING = joints.angles(poses.LYING)
_SQUATTING = 0.45  # m: at the end of the routine, a centre of mass under this has toppled
_HOPPING = 0.66  # s before the end of the routine, by which he should be on all fours
_RISING = 1.5  # s that he allows for standing up from the squat
_FALLS = np.array([[joints.angles(pose) for pose in fall] for fall in floor_poses.FALLS])
_BRACING, _FALLING = 0.9, 2.5  # s before he lets himself lie flat, and before he tries to fall afresh


def _lying(legs: Legs, now: Situation) -> bool:
    gait = legs.gait(now)
    return gait.height < _LOW * now.sim.body.size and math.hypot(abs(gait.velocity), gait.climb) < _AT_REST


class _OnGround(Skill):
    _targets = np.zeros((0, len(joints.NAMES)))

    def features(self, now: Situation) -> Floats:
        """As if he were nearer to his left side than to his right."""
        sim, side = now.sim, -1.0 if self._on_right(now) else 1.0
        tilts = sim.readings[DIRECTIONS, 1] * (side, 1.0, side, 1.0)
        unlike = (mirrored(sim.angles) if side < 0.0 else sim.angles) - _LYING
        gait = self.legs.gait(now)
        others = gait.height / sim.body.size, abs(gait.velocity), side * sim.qvel[4], float(sim.holding)
        return np.array([*tilts, *others, np.linalg.norm(unlike)])

    def _on_right(self, now: Situation) -> bool:
        return bool(now.sim.reading("hips_left")[1] > 0.0)

    def _on_side(self, now: Situation) -> bool:
        return bool(abs(now.sim.reading("hips_left")[1]) > _ON_SIDE)

    def _start(self, now: Situation, routine: Routine) -> None:
        self._targets = (routine.mirrored() if self._on_right(now) else routine).targets(now.sim)

    def _left(self, now: Situation) -> float:
        """Seconds of the routine."""
        return len(self._targets) * STEP - now.elapsed - 0.5 * STEP


class RollOver(_OnGround):
    """From his back or his front onto the nearer side, and into a pose from which he can get up."""

    name = "roll over"

    def preconditions(self, now: Situation) -> bool:
        return _lying(self.legs, now)

    def bid(self, now: Situation) -> float:
        return 0.2 + 0.2 * self.confidence(now)

    def begin(self, now: Situation) -> None:
        script = "roll_from_back" if now.sim.reading("hips_forward")[1] > 0.0 else "roll_from_front"
        rolling = built_in_routines()[routine_name(script, holding=now.sim.holding)]
        self._start(now, SETTLE if self._on_side(now) else rolling)

    def act(self, now: Situation) -> Floats:
        return rows_at(self._targets, now.elapsed)

    def as_expected(self, now: Situation) -> bool:
        return self._left(now) > -0.5

    def postconditions(self, now: Situation) -> bool:
        return self._left(now) < 0.0 and self._on_side(now) and _lying(self.legs, now)


class GetUp(_OnGround):
    """From his side into a squat by a stored routine, and from there to his feet by feedback."""

    name = "get up"

    def preconditions(self, now: Situation) -> bool:
        return _lying(self.legs, now) and self._on_side(now)

    def bid(self, now: Situation) -> float:
        return 0.8 * self.confidence(now)

    def begin(self, now: Situation) -> None:
        self._start(now, BRACE.then(built_in_routines()[routine_name("get_up", holding=now.sim.holding)]))
        self._nudging = nudging(now.sim, self._targets, on_right=self._on_right(now))

    def act(self, now: Situation) -> Floats:
        if self._left(now) > 0.0:
            self._nudging.think()
            return rows_at(self._targets, now.elapsed)
        return self.legs.gait(now).act(self.legs.moving(now), self.legs.pivot(now), walk=False)

    def as_expected(self, now: Situation) -> bool:
        left = self._left(now)
        if left > 0.0:
            return left > _HOPPING or not self._on_side(now)
        return left > -_RISING and now.sim.centre[1] > _SQUATTING * now.sim.body.size

    def postconditions(self, now: Situation) -> bool:
        return self._left(now) < 0.0 and self.legs.gait(now).risen


class ProtectiveFall(Skill):
    """Folds his legs, and puts his arms out or tucks his chin in, by which way he is going down."""

    name = "fall"
    _down = False
    _targets = np.zeros((0, len(joints.NAMES)))

    def preconditions(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return gait.overbalance > MARGIN or not gait.upright

    def bid(self, now: Situation) -> float:
        return 0.12 + 0.06 * self.confidence(now)

    def begin(self, now: Situation) -> None:
        gait = self.legs.gait(now)
        self._down = gait.height < _LOW * now.sim.body.size
        if self._down:  # He has only to wait until he is still.
            self._targets = present_targets(now.sim)[None]
            return
        support = 0.5 * (gait.feet[0].middle + gait.feet[1].middle)
        way = (gait.capture - support) / step_placement.direction(gait.heading)
        shares = np.square([max(way.real, 0.0), min(way.real, 0.0), way.imag]) + 1e-9
        keys = np.tensordot(shares / shares.sum(), _FALLS, axes=1)
        routine = Routine(np.array([0.24, 0.54, _BRACING, _BRACING + 0.4]), keys[[0, 1, 1, 2]])
        self._targets = (routine.mirrored() if way.imag < 0.0 else routine).targets(now.sim)

    def act(self, now: Situation) -> Floats:
        return rows_at(self._targets, now.elapsed)

    def as_expected(self, now: Situation) -> bool:
        return now.elapsed < _FALLING

    def postconditions(self, now: Situation) -> bool:
        return (self._down or now.elapsed > _BRACING) and _lying(self.legs, now)
