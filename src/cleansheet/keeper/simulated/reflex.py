"""The reflex save: with no time for a move he stays on his feet, leans, and throws out his hands."""

from dataclasses import replace

import numpy as np

from cleansheet.control.controller import STEPS, Controller, Situation
from cleansheet.control.standing import Legs
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated.aiming import StandingAim
from cleansheet.keeper.simulated.arms import LET_BE
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reaching import SPINE
from cleansheet.synthesis import facing

# For the standard body.
_WITHIN_ARMS = 0.35  # m to the side within which his weight stays where it is
_MOST_SWAY = 0.18  # m
_LEVEL, _SINKING, _CROUCH = 1.1, 0.3, (-0.08, 0.14)  # m of ball; m down for each m under that; its range
_PAST_SAVING = 0.3  # m of overbalance


class Reflex(Controller):
    """His legs only keep his balance, so he can begin it in mid-step, or in a standing move."""

    name = "reflex"

    def __init__(self, planner: Planner, legs: Legs) -> None:
        self._planner, self._legs = planner, legs

    def preconditions(self, now: Situation) -> bool:
        plan = self._planner.plan
        return plan is not None and plan.standing and now.sim.time < plan.meeting and self._on_feet(now)

    def bid(self, now: Situation) -> float:
        return 0.92

    def begin(self, now: Situation) -> None:
        planner = self._planner
        assert planner.plan
        self._plan, self._version, planner.begun = planner.plan, planner.version, True
        self._aiming = StandingAim(planner, now.sim.time)

    def act(self, now: Situation) -> Floats:
        sim, planner, size = now.sim, self._planner, now.sim.body.size
        posture, sway = self._legs.moving(now), 0.0
        if sim.time > self._plan.meeting or sim.holding or planner.path is None:
            planner.hand_targets = None
        else:
            if planner.version != self._version:
                self._version = planner.version
                if planner.follow(sim) and planner.plan:
                    self._plan = planner.plan
            self._aiming.look(sim, self._plan)
            x, y, _ = facing.to_local(self._plan.place, planner.ball_at(self._plan.meeting)[0])
            sway = vec.clamp(x - vec.clamp(x, -_WITHIN_ARMS, _WITHIN_ARMS), -_MOST_SWAY, _MOST_SWAY) * size
            crouch = size * vec.clamp(_SINKING * (_LEVEL - y / size), *_CROUCH)
            posture = replace(posture, height=posture.height - crouch)
        if not sim.holding:
            posture = replace(posture, angles=self._legs.stance.angles)
        targets = self._legs.gait(now).act(posture, None, sway=sway)
        rows = np.array(np.broadcast_to(targets, (STEPS, len(sim.angles))))
        rows[:, :SPINE] = planner.athlete.set_targets[:SPINE]
        self._aiming.arms.lay_over(rows, sim, self._plan.meeting)
        return rows

    def as_expected(self, now: Situation) -> bool:
        if not (on_feet := self._on_feet(now) or now.sim.time < self._plan.meeting):
            self._planner.finish()
        return on_feet

    def postconditions(self, now: Situation) -> bool:
        if not self._planner.begun:
            return True
        if done := now.sim.time > self._plan.meeting + LET_BE:
            self._planner.finish()
        return done

    def _on_feet(self, now: Situation) -> bool:
        gait = self._legs.gait(now)
        return gait.upright and gait.overbalance < _PAST_SAVING
