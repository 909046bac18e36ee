"""Going to ground and coming back: the protective fall, rolling over, and getting up."""

import math
from collections.abc import Mapping

import numpy as np

from cleansheet.control import step_placement
from cleansheet.control.balance_state import MARGIN
from cleansheet.control.controller import STEPS, Situation
from cleansheet.control.routine import Routine, mirrored, present_targets, rows_at
from cleansheet.control.standing import DIRECTIONS, Legs, Skill
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import Policy
from cleansheet.keeper.simulated import floor_poses
from cleansheet.keeper.simulated.curling import ON_FRONT, Curl, needs_curling
from cleansheet.keeper.simulated.feedback import Feedback, Senses
from cleansheet.keeper.simulated.floor_poses import Script
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

_LOW, _KNEELING = 0.42, 0.5  # m, the height of the centre of mass under which he is down: and on his front
_AT_REST, _SLIDING = 0.3, 0.8  # m/s
_ROCKING = 1.0  # rad/s
_ON_SIDE = 0.8  # the sine of how far the hips have rolled
_LYING = joints.angles(poses.LYING)
_HIPS = joints.select(["hip_flexion"])
_CURLED = 0.5  # rad by which both must be flexed, for him to get his knees under him
_SETTLING = 0.1  # s after a try in which he starts no other
_BOLDNESS = 0.25  # the power of his confidence, a fit. Settling seldom helps, so he seldom does.
_RESOLVE = 0.3  # of confidence, for each time that he has put off getting up
_SQUATTING = 0.45  # m: at the end of the routine, a centre of mass under this has toppled
_HOPPING = 0.6  # s before the end of the routine, by which he should be on all fours
_RISING = 1.5  # s that he allows for standing up from the squat
_FALLS = np.array([[joints.angles(pose) for pose in fall] for fall in floor_poses.FALLS])
_BRACING, _FALLING = 0.9, 2.5  # s before he lets himself lie flat, and before he tries to fall afresh


def _lying(legs: Legs, now: Situation, speed: float = _AT_REST) -> bool:
    if now.sim.centre[1] > _KNEELING * now.sim.body.size:  # It is asked at every tick, so this comes first.
        return False
    gait = legs.gait(now)
    low = _KNEELING if now.sim.reading("hips_forward")[1] < -ON_FRONT else _LOW
    return gait.height < low * now.sim.body.size and math.hypot(abs(gait.velocity), gait.climb) < speed


def way_up(sim: Simulation) -> Script | None:
    """The routine that gets him up from how he lies, if one does."""
    if sim.reading("hips_forward")[1] < -ON_FRONT:
        return floor_poses.get_up_from_front if math.hypot(*sim.qvel[3:6]) < _ROCKING else None
    curled = abs(sim.reading("hips_left")[1]) > _ON_SIDE and min(sim.angles[_HIPS]) > _CURLED
    return floor_poses.get_up if curled else None


class OnGround(Skill):
    """It plays a routine, corrected by one of `policies`."""

    def __init__(self, legs: Legs, policies: Mapping[str, Policy], senses: Senses) -> None:
        super().__init__(legs)
        for script, holding in floor_poses.ROUTINES.values():  # Now, or it would hold up a frame.
            floor_poses.routine(script, holding=holding)
        self._policies, self._senses, self._policy, self._began = policies, senses, "", 0.0
        self._targets, self._feedback = np.zeros((0, len(joints.NAMES))), Feedback(senses, 1)

    def act(self, now: Situation) -> Floats:
        elapsed = now.elapsed - self._began
        rows, policy = rows_at(self._targets, elapsed), self._policies.get(self._policy)
        if policy is None or rows.ndim == 1:
            return rows
        # A policy that was learned by a body of another size is played at this one's pace.
        clock = elapsed * (len(policy.states) - 1) * STEPS / len(self._targets)
        return self._feedback.correct(rows, now.sim, None, [(policy, clock, 1.0)])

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

    def _start(self, now: Situation, script: Script | None) -> None:
        """With no `script` he only settles on his side."""
        holding, side = now.sim.holding, -1 if self._on_right(now) else 1
        self._policy = floor_poses.routine_name(script, holding=holding) if script else ""
        routine = floor_poses.routine(script, holding=holding) if script else floor_poses.SETTLE
        self._targets = (routine if side > 0 else routine.mirrored()).targets(now.sim)
        self._feedback, self._began = Feedback(self._senses, side), now.elapsed

    def _left(self, now: Situation) -> float:
        """Seconds of the routine."""
        return self._began + len(self._targets) * STEP - now.elapsed - 0.5 * STEP


class RollOver(OnGround):
    """From his back onto the nearer side, and into a pose from which he can get up."""

    name, highest_bid = "roll over", 0.4

    def preconditions(self, now: Situation) -> bool:
        return _lying(self.legs, now) and now.sim.reading("hips_forward")[1] > -ON_FRONT

    def bid(self, now: Situation) -> float:
        return 0.2 + 0.2 * self.confidence(now)

    def begin(self, now: Situation) -> None:
        face_up = now.sim.reading("hips_forward")[1] > 0.0 and not self._on_side(now)
        self._start(now, floor_poses.roll_from_back if face_up else None)

    def as_expected(self, now: Situation) -> bool:
        return self._left(now) > -0.5

    def postconditions(self, now: Situation) -> bool:
        rolled = self._on_side(now) or way_up(now.sim) is not None
        return self._left(now) < 0.0 and rolled and _lying(self.legs, now)


class GetUp(OnGround):
    """From his side or his front by a routine, which a curl may lead into. He stands up under the gait."""

    name = "get up"
    _curl: Curl | None = None
    _tried, _doubts = -math.inf, 0

    def preconditions(self, now: Situation) -> bool:
        """After a try that has failed he settles first, or it would fail in the same way."""
        ready = now.sim.time > self._tried + _SETTLING and _lying(self.legs, now, _SLIDING)
        return ready and way_up(now.sim) is not None

    def bid(self, now: Situation) -> float:
        """It rises each time that it loses. A body unlike the trials' might otherwise never try."""
        self._doubts += 1
        return 0.8 * max(float(self.confidence(now) ** _BOLDNESS), min(_RESOLVE * (self._doubts - 1), 1.0))

    def begin(self, now: Situation) -> None:
        self._doubts, self._curl = 0, Curl(now.sim) if needs_curling(now.sim) else None
        self._start(now, way_up(now.sim) or floor_poses.get_up)

    def act(self, now: Situation) -> Floats:
        self._tried = now.sim.time
        if self._curl:
            return self._curl.act(now.sim)
        if self._left(now) > 0.0:
            return super().act(now)
        return self.legs.gait(now).act(self.legs.moving(now), self.legs.pivot(now), walk=False)

    def as_expected(self, now: Situation) -> bool:
        if self._curl:
            if not self._curl.is_over(now.sim):
                return True
            self._curl, script = None, way_up(now.sim)
            self._start(now, script)
            return script is not None
        left = self._left(now)
        if left > 0.0:
            return left > _HOPPING or not self._on_side(now)
        return left > -_RISING and now.sim.centre[1] > _SQUATTING * now.sim.body.size

    def postconditions(self, now: Situation) -> bool:
        return self._left(now) < 0.0 and self.legs.gait(now).risen


class ProtectiveFall(Skill):
    """Folds his legs, and puts his arms out or tucks his chin in, by which way he is going down."""

    name, highest_bid = "fall", 0.18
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
