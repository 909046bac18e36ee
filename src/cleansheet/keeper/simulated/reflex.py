"""The reflex save: he stays on his feet, lunges, and throws out his hands."""

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Controller, Situation
from cleansheet.control.standing import Legs
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated.aiming import StandingAim
from cleansheet.keeper.simulated.arms import LET_BE
from cleansheet.keeper.simulated.lunging import Lunge
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reaching import SPINE, UPPER_BODY
from cleansheet.synthesis import facing

_PAST_SAVING = 0.3  # m of overbalance, for the standard body
_STUMBLING = 0.04  # and that from which he needs a protective step
_STEADY = 0.25  # m/s under which he has come out of a lunge
_EASING = 0.08  # the share of the way to a carried ball that his arms go in a tick


class Reflex(Controller):
    """Begun in mid-step or off balance, it leaves his legs to the gait until they are under him."""

    name = "reflex"

    def __init__(self, planner: Planner, legs: Legs) -> None:
        self._planner, self._legs = planner, legs

    def preconditions(self, now: Situation) -> bool:
        plan, time = self._planner.plan, now.sim.time
        return (
            plan is not None
            and plan.standing
            and plan.start - TICK < time < plan.meeting
            and self._on_feet(now)
        )

    def bid(self, now: Situation) -> float:
        return 0.92

    def begin(self, now: Situation) -> None:
        planner = self._planner
        assert planner.plan
        self._plan, self._version, planner.begun = planner.plan, planner.version, True
        self._lunge = Lunge(self._legs.gait(now))
        self._aiming = StandingAim(planner, now.sim.time, self._lunge)
        self._upper = planner.athlete.set_targets[:UPPER_BODY]

    def act(self, now: Situation) -> Floats:
        sim, planner, gait, lunge = now.sim, self._planner, self._legs.gait(now), self._lunge
        coming = sim.time <= self._plan.meeting and not sim.holding and planner.path is not None
        if coming and planner.version != self._version:
            self._version = planner.version
            if planner.follow(sim, committed=lunge.stepping) and planner.plan:
                self._plan = planner.plan
        plan = self._plan
        lunging = lunge.stepping or (gait.swing is None and gait.overbalance <= _STUMBLING)
        if coming:
            ball = facing.to_local(plan.place, planner.ball_at(plan.meeting)[0])
            lunge.aim(gait, plan.place, ball, plan.meeting - sim.time)
            self._aiming.look(sim, plan)
        else:
            planner.hand_targets = None
            lunge.recover(gait)
        if sim.holding:
            self._upper = self._upper + _EASING * (self._legs.carrying[:UPPER_BODY] - self._upper)
        rows, posture = np.empty((STEPS, len(sim.angles))), sim.angles.copy()
        rows[:, :UPPER_BODY] = self._upper
        self._aiming.arms.lay_over(rows, sim, plan.meeting)
        if lunging:
            posture[:SPINE], posture[UPPER_BODY:] = rows[-1, :SPINE], gait.stance.angles[UPPER_BODY:]
            legs = lunge.act(gait, posture)
        else:
            legs = gait.act(self._legs.moving(now), None)
        rows[:, UPPER_BODY:] = legs[..., UPPER_BODY:]
        return rows

    def as_expected(self, now: Situation) -> bool:
        if not (on_feet := self._lunge.stepping or now.sim.time < self._plan.meeting or self._on_feet(now)):
            self._planner.finish()
        return on_feet

    def postconditions(self, now: Situation) -> bool:
        if not self._planner.begun:
            return True
        since = now.sim.time - self._plan.meeting
        gait = self._legs.gait(now)
        steady = gait.risen and abs(gait.velocity) < _STEADY
        recovered = not self._lunge.stepping and (steady or gait.swing is not None or since > 3.0 * LET_BE)
        if done := since > LET_BE and recovered:
            self._planner.finish()
        return done

    def _on_feet(self, now: Situation) -> bool:
        gait = self._legs.gait(now)
        return gait.upright and gait.overbalance < _PAST_SAVING
