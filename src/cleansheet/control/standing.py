"""The controllers of a body on its feet: balance, a protective step, a shuffle, a turn and a run."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import MARGIN, Posture
from cleansheet.control.controller import TICK, Controller, Situation
from cleansheet.control.gait import Gait
from cleansheet.control.preconditions import Precondition
from cleansheet.control.running import Running
from cleansheet.control.step_placement import Pair
from cleansheet.geometry.arrays import Floats
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis.facing import Place

DIRECTIONS = slice(READINGS.index("chest_left"), None)

_OFF_MARK = 0.035  # m for a foot, at which he sets about going back
_OFF_HEADING = 0.35  # rad, at which that counts as a turn
_PIVOT, _PIVOT_WIDTH = 1.2, 0.6  # rad that a pair of steps turns him, and his stance then, of its usual width
_HOPELESS = 0.45  # m of overbalance
_WORTH_A_TRY = 0.3  # and that under which he tries a step before a fall, however he doubts it
_DOGGED = 0.19  # the least bid for that step, which is just over that of a fall
_STEADY = 0.3  # m/s
_SETTLING = 0.3  # s for which balance keeps him from a walk that is likely to fail
# The first three lines are a fit to random errands.
_FAR, _NEAR = 1.15, 0.7  # m from the goal beyond which he runs, and within which he looks to stop
_THERE = 0.223  # m from it at which he does
_RESIGNATION = 0.25, 0.03  # m more of that, and of overbalance, for each second that he has looked
_SETTING_OFF, _TALL = 0.6, 0.95  # m/s up to which he can break into a run, and the least share of his height
_ABOUT_TURN = 1.7  # rad from the goal's heading, beyond which he turns before he runs
_PATIENCE = 12.0  # s
_BREATH = 3.2  # s: one breath, one sway from foot to foot, and four bounces on the knees
_SWAY, _BOUNCE = 0.008, 0.008  # m
_BREATHING = joints.angles(dict(shoulder_abduction=1.5, spine_flexion=-0.8))
_BOUNCING = joints.angles(dict(elbow=2.5))
_ARMS_EASED = joints.angles(dict(shoulder_flexion=-16, shoulder_abduction=-4, elbow=-6, neck_flexion=4))
_ARMS_SWUNG = joints.angles(dict(left_shoulder_flexion=-45, right_shoulder_flexion=45))  # per metre of stride
_ARMS_OUT = joints.angles(dict(shoulder_abduction=35, elbow=-30))


@dataclass(eq=False)
class Legs:
    """What the controllers of one body share, so that a step outlives a change of controller."""

    stance: Simulation
    """The body at rest in its usual stance, at the origin and facing +Z."""
    carrying: Floats
    """The angles of that stance when the hands hold a ball."""
    learned: Mapping[str, Precondition] = field(default_factory=dict)
    """By controller. One that has none is always confident."""
    _gait: Gait | None = None

    def gait(self, now: Situation) -> Gait:
        if self._gait is None or self._gait.sim is not now.sim:
            self._gait = Gait(now.sim, self.stance)
        return self._gait.sense()

    def marks(self, now: Situation) -> Pair:
        x, heading, z = now.goal
        return self.gait(now).stride.marks(complex(z, x), heading)

    def pivot(self, now: Situation) -> Pair:
        """Close marks that face as the goal does, or part of the way there. One foot keeps its place."""
        gait = self.gait(now)
        heading = f.mean_heading(*gait.feet)
        turn = min(max(f.turn_between(heading, now.goal[1]), -_PIVOT), _PIVOT)
        across = 2j * _PIVOT_WIDTH * gait.stride.left_mark.imag * f.direction(heading + turn)
        left = gait.feet[1].middle + across if turn > 0.0 else gait.feet[0].middle
        return f.Footprint(left, heading + turn), f.Footprint(left - across, heading + turn)

    def moving(self, now: Situation) -> Posture:
        """The posture for stepping: the arms swing against the legs, and go out when he is off balance."""
        gait = self.gait(now)
        angles = self.carrying
        if not now.sim.holding:
            stride = ((gait.feet[0].middle - gait.feet[1].middle) / f.direction(gait.heading)).real
            alarm = min(6.0 * gait.overbalance, 1.0)
            angles = gait.stance.angles + _ARMS_EASED + stride * _ARMS_SWUNG + alarm * _ARMS_OUT
        return Posture(angles=angles, height=gait.stance.height, pitch=0.92 * gait.stance.pitch)


class Skill(Controller):
    """A controller whose bid rests on a learned precondition."""

    highest_bid = 0.8

    def __init__(self, legs: Legs) -> None:
        self.legs = legs

    def features(self, now: Situation) -> Floats:
        """The state as its precondition sees it, whatever his size, place and heading."""
        gait, sim = self.legs.gait(now), now.sim
        left, right = (foot.middle for foot in gait.feet)
        frame = gait.ahead * sim.body.size
        capture, spread = (gait.capture - 0.5 * (left + right)) / frame, (left - right) / frame
        velocity, side = gait.velocity / frame, math.copysign(1.0, capture.imag)
        return np.array(
            [
                *(capture.real, side * capture.imag, velocity.real, side * velocity.imag),
                *(side * spread.real, spread.imag, gait.overbalance, gait.height / sim.body.size),
                *(sim.readings[DIRECTIONS, 1] * (side, 1.0, side, 1.0))[:2],
                sim.qvel[3],
            ]
        )

    def confidence(self, now: Situation) -> float:
        learned = self.legs.learned.get(self.name)
        return 1.0 if learned is None else learned.confidence(self.features(now))


class Balance(Skill):
    """Stands in the usual stance without moving a foot. He breathes, sways, and keeps his knees working."""

    name, highest_bid = "balance", 0.3

    def preconditions(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return gait.upright and gait.swing is None and gait.overbalance <= MARGIN

    def bid(self, now: Situation) -> float:
        return 0.2 + 0.1 * self.confidence(now)

    def commitment(self, now: Situation) -> float:
        return 0.3 if now.elapsed < _SETTLING else 0.01

    def act(self, now: Situation) -> Floats:
        gait, phase = self.legs.gait(now), math.tau * now.elapsed / _BREATH
        breath, bounce = math.sin(phase), math.sin(4.0 * phase)
        angles = gait.stance.angles + breath * _BREATHING + bounce * _BOUNCING
        posture = replace(
            gait.stance,
            angles=self.legs.carrying if now.sim.holding else angles,
            height=gait.stance.height - _BOUNCE * bounce,
        )
        return gait.act(posture, None, sway=_SWAY * breath)

    def as_expected(self, now: Situation) -> bool:
        return self.preconditions(now)


class _Stepping(Skill):
    def commitment(self, now: Situation) -> float:
        """Between two steps he can break into a run."""
        return 0.72 if self._planted(now) else 0.85

    def act(self, now: Situation) -> Floats:
        return self.legs.gait(now).act(self.legs.moving(now), self.legs.marks(now))

    def as_expected(self, now: Situation) -> bool:
        return self._on_feet(now) and now.elapsed < _PATIENCE

    def _on_feet(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return gait.upright and gait.overbalance < _HOPELESS

    def _planted(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return gait.swing is None and all(gait.grounded) and gait.overbalance <= MARGIN

    def _turning(self, now: Situation) -> float:
        return abs(f.turn_between(f.mean_heading(*self.legs.gait(now).feet), now.goal[1]))


class ProtectiveStep(_Stepping):
    """Steps quickly to where his weight is going, as often as it takes."""

    name = "step"

    def preconditions(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return (gait.overbalance > MARGIN or gait.swing is not None) and self._on_feet(now)

    def bid(self, now: Situation) -> float:
        return max(0.8 * self.confidence(now), _DOGGED * (self.legs.gait(now).overbalance < _WORTH_A_TRY))

    def act(self, now: Situation) -> Floats:
        return self.legs.gait(now).act(self.legs.moving(now), self.legs.pivot(now), walk=False)

    def postconditions(self, now: Situation) -> bool:
        return self._planted(now) and abs(self.legs.gait(now).velocity) < _STEADY


class Shuffle(_Stepping):
    """Steps sideways, forward or back into the usual stance at the goal, and never crosses his feet."""

    name, highest_bid = "shuffle", 0.6

    def preconditions(self, now: Situation) -> bool:
        return self.legs.gait(now).off(self.legs.marks(now)) > _OFF_MARK and self._may_start(now)

    def bid(self, now: Situation) -> float:
        return 0.25 + 0.35 * self.confidence(now)

    def postconditions(self, now: Situation) -> bool:
        return self._planted(now) and self.legs.gait(now).off(self.legs.marks(now)) < 0.8 * _OFF_MARK

    def _may_start(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return gait.upright and gait.overbalance <= MARGIN and self._turning(now) <= _OFF_HEADING


class Turn(_Stepping):
    """Steps round to face as the goal does, where he stands."""

    name, highest_bid = "turn", 0.7

    def preconditions(self, now: Situation) -> bool:
        gait = self.legs.gait(now)
        return self._turning(now) > _OFF_HEADING and gait.upright and gait.overbalance <= MARGIN

    def bid(self, now: Situation) -> float:
        return 0.25 + 0.45 * self.confidence(now)

    def begin(self, now: Situation) -> None:
        self._marks = self.legs.pivot(now)

    def act(self, now: Situation) -> Floats:
        gait, heading = self.legs.gait(now), self._marks[0].heading
        round_ = all(abs(f.turn_between(foot.heading, heading)) < _OFF_HEADING for foot in gait.feet)
        if round_ and gait.swing is None and abs(f.turn_between(heading, now.goal[1])) > 0.01:
            self._marks = self.legs.pivot(now)
        return gait.act(self.legs.moving(now), self._marks)

    def postconditions(self, now: Situation) -> bool:
        return self._planted(now) and self._turning(now) < 0.5 * _OFF_HEADING


class Run(_Stepping):
    """Shuffles, jogs or back-pedals most of the way to a goal that is far off. `Shuffle` does the rest."""

    name, highest_bid = "run", 0.75
    _running: Running | None = None

    def preconditions(self, now: Situation) -> bool:
        gait, (x, _, z) = self.legs.gait(now), now.goal
        far = (
            abs(complex(z, x) + gait.stride.left_mark.real * gait.ahead - gait.centre)
            > _FAR * gait.stride.size
        )
        steady = (
            self._planted(now)
            and abs(gait.velocity) < _SETTING_OFF
            and gait.height > _TALL * gait.stance.height
        )
        return far and steady and self._turning(now) < _ABOUT_TURN

    def bid(self, now: Situation) -> float:
        return 0.75

    def commitment(self, now: Situation) -> float:
        return 0.85

    def begin(self, now: Situation) -> None:
        self._running, self._near = Running(self.legs.gait(now), self.legs.marks(now)), 0.0

    def act(self, now: Situation) -> Floats:
        assert self._running
        return self._running.act(self.legs.marks(now), self.legs.carrying if now.sim.holding else None)

    def places(self, now: Situation) -> tuple[Place, Place]:
        """Where he is, which his feet do not show; and where he would stop if he began to now."""
        assert self._running
        gait, heading = self.legs.gait(now), self._running.course.heading
        here = gait.stance_under(gait.centre, heading)
        stop = here + self._running.course.stopping()
        return (here.imag, heading, here.real), (stop.imag, heading, stop.real)

    def as_expected(self, now: Situation) -> bool:
        return bool(self.legs.gait(now).upright)

    def postconditions(self, now: Situation) -> bool:
        """The longer that he has trodden about near the goal, the less near he need be."""
        assert self._running
        gait, left = self.legs.gait(now), abs(self._running.way(self.legs.marks(now))) / now.sim.body.size
        self._near = self._near + TICK if left < _NEAR else 0.0
        there = left < _THERE + _RESIGNATION[0] * self._near
        steady = all(gait.grounded) and gait.overbalance <= _RESIGNATION[1] * self._near
        return there and steady and self._running.planted
