"""Rolling and throwing. The ball leaves with the speed and spin of his hand, and nothing corrects it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import MARGIN, Posture
from cleansheet.control.controller import STEPS, TICK, Controller, Situation
from cleansheet.control.gait import Gait
from cleansheet.control.routine import Routine, rows_at
from cleansheet.control.standing import Legs
from cleansheet.control.step_placement import Footprint, Pair
from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated.reaching import SPINE, UPPER_BODY
from cleansheet.keeper.simulated.swings import SWINGS
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

RIGHT = 1
_TWO_HANDS, _WOUND_UP, _EASING_OFF = 0.15, 0.85, 0.45  # s
# The figures of his stride and his hips' turn are a fit to how near his rolls and throws go.
_ON_MARKS, _PATIENCE = 0.025, 2.5  # m from them, or s of trying, with which he has his stride
_DRIFT = 0.24  # m by which he lets it move with a foot
_STEPPING = 0.965  # the least share of his usual height until then
_STOOPING = 0.5  # rad, the most that his hips tip until then
_STOPPED = 0.5  # m/s from which he can begin
_FALLEN = 0.45  # m, the height of his centre of mass
_HIP_TURN = 0.18  # rad each way
_FAST_ENOUGH = 2.0  # m/s of the ball, under which its direction means nothing
_TWIST, _NECK = joints.NAMES.index("spine_twist"), joints.NAMES.index("neck_twist")
_WATCHING = 0.75  # the share of his trunk's turn that his head turns back


@dataclass(frozen=True, kw_only=True)
class Errand:
    """A swing to make."""

    technique: int
    effort: float
    place: complex
    """Of his right foot."""
    heading: float


class Send(Controller):
    """He steps into his stride as he winds up, and then swings. His legs only keep his balance."""

    highest_bid = 0.88

    def __init__(self, legs: Legs) -> None:
        self.name, self._legs = "send", legs
        self.errand: Errand | None = None
        self.one_handed = False
        self._swung, self._ball = math.inf, np.zeros((3, 3))

    def preconditions(self, now: Situation) -> bool:
        if self.errand is None:
            return False
        gait = self._legs.gait(now)
        return (
            gait.risen and all(gait.grounded) and gait.overbalance <= MARGIN and abs(gait.velocity) < _STOPPED
        )

    def bid(self, now: Situation) -> float:
        return self.highest_bid

    def begin(self, now: Situation) -> None:
        assert self.errand
        self._errand, swing, size = self.errand, SWINGS[self.errand.technique], now.sim.body.size
        self._planted = self._swung = math.inf
        right, heading = self.errand.place, self.errand.heading
        left = right + f.direction(heading) * size * swing.stride
        self._marks = Footprint(left, heading - swing.side_on), Footprint(right, heading - swing.side_on)
        keys = np.array([self._legs.carrying, swing.keys[0]])
        self._script = Routine(np.array([_TWO_HANDS, _WOUND_UP]), keys).targets(now.sim)

    def act(self, now: Situation) -> Floats:
        sim, gait, swing = now.sim, self._legs.gait(now), SWINGS[self._errand.technique]
        pace = math.sqrt(sim.body.size)
        if self.errand and not self.one_handed and now.elapsed > pace * _TWO_HANDS:
            sim.hold_in_one_hand(RIGHT)
            self.one_handed = True
        if self._planted == math.inf and not gait.swing:
            self._follow_feet(gait)
            arrived = gait.off(self._marks) < _ON_MARKS or now.elapsed > _PATIENCE
            self._planted = now.elapsed if arrived else math.inf
        if self._swung == math.inf and now.elapsed > max(
            self._planted + pace * swing.settling, pace * _WOUND_UP
        ):
            times = swing.times / self._errand.effort
            routine = Routine(
                np.append(times, times[-1] + _EASING_OFF), np.vstack([swing.keys[1:], gait.stance.angles])
            )
            self._swung, self._script = now.elapsed, routine.targets(sim)
        swinging = self._swung < math.inf
        rows = np.atleast_2d(rows_at(self._script, now.elapsed - self._swung if swinging else now.elapsed))
        posture = Posture(angles=rows[0], height=swing.height * sim.body.size, pitch=swing.pitches[swinging])
        if self._planted == math.inf:
            height, pitch = max(posture.height, _STEPPING * gait.stance.height), min(posture.pitch, _STOOPING)
            legs = gait.act(replace(posture, height=height, pitch=pitch), self._marks)
        else:
            posture = replace(gait.stance, angles=rows[0]) if self._left(now) < _EASING_OFF else posture
            legs = gait.act(posture, _turned(self._marks, _HIP_TURN if swinging else -_HIP_TURN), walk=False)
        targets, first = np.array(np.broadcast_to(legs, (STEPS, len(sim.angles)))), 0 if swinging else SPINE
        targets[:, first:UPPER_BODY] = rows[:, first:UPPER_BODY]
        targets[:, _NECK] = -_WATCHING * (
            sim.angles[_TWIST] + f.turn_between(self._errand.heading, gait.heading)
        )
        return targets

    def as_expected(self, now: Situation) -> bool:
        if not (upright := self._legs.gait(now).height > _FALLEN * now.sim.body.size):
            self._swung = -math.inf  # He drops the ball.
        return bool(upright)

    def postconditions(self, now: Situation) -> bool:
        return self._left(now) < 0.0 or (self.errand is None and self._swung == math.inf)

    def released(self, now: Situation) -> Floats | None:
        """Ask after each tick in which he is `one_handed`. If he has let go, the ball as that tick began."""
        sim, swing, before = now.sim, SWINGS[self._errand.technique], self._ball
        self._ball = after = sim.ball_on(RIGHT)
        if self._swung == math.inf:
            return None
        ahead = f.direction(self._errand.heading)
        early, late = (
            complex((complex(z, x) / ahead).real, y) / f.direction(swing.angle)
            for x, y, z in (before[VELOCITY].tolist(), after[VELOCITY].tolist())
        )
        share = 1.0
        if late.real > _FAST_ENOUGH and swing.turning * early.imag < 0.0 <= swing.turning * late.imag:
            share = early.imag / (early.imag - late.imag)
        elif self._left(now) > _EASING_OFF:
            return None
        ball = before + share * (after - before)
        ball[POSITION] -= share * TICK * ball[VELOCITY]
        self.let_go(sim)
        return np.asarray(ball)

    def foot(self, now: Situation) -> complex:
        """Where his right one is."""
        return self._legs.gait(now).feet[RIGHT].middle

    def let_go(self, sim: Simulation) -> None:
        sim.let_go()
        self.errand, self.one_handed = None, False

    def _follow_feet(self, gait: Gait) -> None:
        """The stride matters more than its place, so it is made about the foot that is nearer to its mark."""
        foot, mark = min(zip(gait.feet, self._marks, strict=True), key=lambda pair: gait.stride.apart(*pair))
        if gait.stride.apart(foot, mark) < _DRIFT:
            left, right = (
                Footprint(each.middle + foot.middle - mark.middle, each.heading) for each in self._marks
            )
            self._marks = left, right

    def _left(self, now: Situation) -> float:
        return self._swung + len(self._script) * STEP - now.elapsed


def _turned(marks: Pair, turn: float) -> Pair:
    left, right = (Footprint(mark.middle, mark.heading + turn) for mark in marks)
    return left, right
