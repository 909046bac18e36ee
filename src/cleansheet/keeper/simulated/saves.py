"""The save as a controller: baked servo targets, corrected by learned feedback and a reach for the ball."""

import math
from dataclasses import replace

import numpy as np

from cleansheet.control.checking import Check
from cleansheet.control.controller import STEPS, TICK, Controller, Situation
from cleansheet.control.landing import Landing
from cleansheet.control.standing import Legs
from cleansheet.editing.feet import ease
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated.aiming import Aiming
from cleansheet.keeper.simulated.arms import LET_BE, REACH_OUT
from cleansheet.keeper.simulated.curling import Curl, needs_curling
from cleansheet.keeper.simulated.feedback import Feedback
from cleansheet.keeper.simulated.limb_reflexes import guard, prop
from cleansheet.keeper.simulated.moves import CENTRE
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reaching import UPPER_BODY
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT, STEP
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis import facing

CONFIDENCE = 0.9

_ON_HIS_FEET = 0.62  # m, the least height of the centre of mass that he can start from
_NEARLY_SET, _SWAYING = 0.08, 0.12  # rad from the set position for any hinge of the legs, and m/s
_ANKLES = 6.0 * joints.select(["ankle_flexion"])  # rad for each metre that his weight is about to be off
_FORESIGHT = 0.25  # s
_SHIFTED = 0.005  # m that his feet may have moved since the plan was made
_OFF_COURSE = 0.45  # m by which the centre of mass may leave its track
_TOPPLING = 0.25  # m by which it may leave his feet, after a save that he is to stay on his feet for
_SWITCH = 0.072  # s over which one move turns into another. A fit.
_RETHINK = 0.09  # s after which he steers again, with no new reading
_GATHERED = 0.15  # s after the ball from which his balance may take over, unless he is gathering it safely
_TOO_LATE = 0.5  # the share of a move before which a ball that has come and gone ends it, if he is in balance
_AT_THE_TOP = 0.8  # m/s of climbing under which he gets ready to land from a jump
_LANDED = 0.4  # m/s of falling under which he has landed


class GetSet(Controller):
    """With a save to come he stops swaying, and waits in the pose that it was baked from."""

    name, highest_bid = "set", 0.35

    def __init__(self, planner: Planner) -> None:
        self._planner, self._athlete = planner, planner.athlete

    def preconditions(self, now: Situation) -> bool:
        if self._planner.plan is None:
            return False
        apart = np.abs(now.sim.angles - self._athlete.set_qpos[ROOT:])[UPPER_BODY:].max()
        return bool(apart < _NEARLY_SET and math.hypot(*now.sim.velocity) < _SWAYING)

    def bid(self, now: Situation) -> float:
        return 0.35

    def commitment(self, now: Situation) -> float:
        return 0.7

    def act(self, now: Situation) -> Floats:
        x, y, z = (now.sim.centre + _FORESIGHT * now.sim.velocity).tolist()
        ahead = facing.to_local(self._planner.place(now.sim), (x, y, z))[2] - self._athlete.set_weight
        return np.asarray(self._athlete.set_targets - _ANKLES * ahead)

    def as_expected(self, now: Situation) -> bool:
        return self.preconditions(now)

    def postconditions(self, now: Situation) -> bool:
        return self._planner.plan is None


class Save(Controller):
    """It takes over when the plan calls for it, is named for the move's kind, and ends lying or standing."""

    def __init__(self, planner: Planner, legs: Legs) -> None:
        self.name, self._planner, self._athlete, self._legs = "save", planner, planner.athlete, legs
        self._moves = planner.athlete.moves

    def preconditions(self, now: Situation) -> bool:
        plan, sim = self._planner.plan, now.sim
        return (
            plan is not None
            and not plan.standing
            and plan.start < sim.time + 0.5 * TICK
            and sim.time < plan.meeting
            and sim.centre[1] > _ON_HIS_FEET * self._athlete.body.size
        )

    def bid(self, now: Situation) -> float:
        return CONFIDENCE

    def begin(self, now: Situation) -> None:
        planner = self._planner
        assert planner.plan
        waited_for = planner.plan
        if math.dist(planner.place(now.sim), waited_for.place) > _SHIFTED:
            planner.think(now.sim)
        fresh = planner.plan
        plan, time = fresh if fresh and not fresh.standing else waited_for, now.sim.time
        # A policy is thrown off by a clock that is a few milliseconds out of step with the ticks.
        self._plan = planner.plan = replace(plan, start=time + TICK * round((plan.start - time) / TICK))
        planner.begun = True
        move = self._moves.moves[self._plan.move]
        self._script, self._feedback = move.targets(), Feedback(planner.senses, move.side)
        self._aiming, self._version, self._steered = (
            Aiming(planner, now.sim.time),
            planner.version,
            now.sim.time,
        )
        self._curling: Curl | None = None
        self._stopping: Landing | Check | None = None

    def act(self, now: Situation) -> Floats:
        sim, planner = now.sim, self._planner
        if self._curling:
            return self._curling.act(sim)
        if self._stopping or self._coming_down(sim):
            gait = self._legs.gait(now)
            self._stopping, planner.hand_targets = self._stopping or Landing(gait, self._plan.place[1]), None
            return self._stopping.act(gait, self._legs.carrying if sim.holding else gait.stance.angles)
        if sim.time > self._plan.meeting or sim.holding or planner.path is None:
            planner.hand_targets = None
        else:
            if planner.version != self._version or sim.time > self._steered + _RETHINK:
                self._steer(now)
            if self._plan.meeting - sim.time < REACH_OUT + TICK:
                self._aiming.look(sim, self._plan)
        plan, policies = self._plan, self._athlete.policies
        move, clock = self._moves.moves[plan.move], sim.time - plan.start
        self.name = move.nearest.kind.replace("_", " ")
        first = round(clock / STEP)
        rows = self._script.take(range(first, first + STEPS), axis=0, mode="clip")
        if shares := move.shares(policies, clock):
            self._feedback.tick = round(clock / TICK)
            rows = self._feedback.correct(rows, sim, plan.place, shares)
        self._aiming.arms.lay_over(rows, sim, plan.meeting)
        guard(rows, sim, hands=sim.time > plan.meeting)
        if sim.time > plan.meeting and move.ends_down:
            prop(rows, sim, move.side)
        return rows

    def as_expected(self, now: Situation) -> bool:
        """The centre of mass keeps near its track, until he has met the ball or is bound to land."""
        plan, sim = self._plan, now.sim
        clock, contact = sim.time - plan.start, self._moves.contacts[plan.move]
        on_course = True
        if self._stopping:
            on_course = self._legs.gait(now).height > _ON_HIS_FEET * sim.body.size
        elif clock < 0.5 * contact:
            x, y, z = self._moves.expected(plan.move, clock)[CENTRE].tolist()
            on_course = math.dist(facing.to_world(plan.place, (x, y, z)), sim.centre) < _OFF_COURSE
        elif sim.time > self._met() + LET_BE and not self._moves.moves[plan.move].ends_down:
            gait = self._legs.gait(now)
            on_course = abs(gait.centre - gait.on_both(gait.centre)) < _TOPPLING * sim.body.size
        if not on_course:
            self._finish()
        return on_course

    def postconditions(self, now: Situation) -> bool:
        if done := self._stopping.is_over(self._legs.gait(now)) if self._stopping else self._played(now):
            self._finish()
        return done

    def _coming_down(self, sim: Simulation) -> bool:
        """From a jump, once the ball has come. His feet then have to go wherever it has knocked him."""
        jumps = self._moves.moves[self._plan.move].first.kind == "jump"
        met = jumps and sim.time > self._plan.meeting + 2.0 * TICK and sim.time > self._met() - LET_BE
        return bool(met and not sim.foot_forces.any() and sim.velocity[1] < _AT_THE_TOP)

    def _played(self, now: Situation) -> bool:
        plan, time, move = self._plan, now.sim.time, self._moves.moves[self._plan.move]
        done = time > plan.start + move.length and self._at_rest(now.sim)
        late = plan.meeting - plan.start < _TOO_LATE * self._moves.contacts[plan.move]
        if not done and late and plan.meeting < time < plan.meeting + 2.0 * TICK:
            gait = self._legs.gait(now)
            done = gait.risen and all(gait.grounded) and gait.overbalance == 0.0
        if not done and not move.ends_down and time > self._met() + _GATHERED:
            gait = self._legs.gait(now)
            done = gait.risen and all(gait.grounded) and abs(gait.climb) < _LANDED
            done = done and (gait.overbalance > 0.0 or not now.sim.holding)
        return done

    def _met(self) -> float:
        """When both the ball and the move's own moment have come. He may be in mid-step until then."""
        plan = self._plan
        return max(plan.meeting, plan.start + float(self._moves.contacts[plan.move]))

    def _at_rest(self, sim: Simulation) -> bool:
        """At the end of the move. If he has landed badly, he curls up until he could get up."""
        if self._curling is None:
            if not self._moves.moves[self._plan.move].ends_down or not needs_curling(sim):
                return True
            self._curling = Curl(sim)
        return self._curling.is_over(sim)

    def _finish(self) -> None:
        """The script would otherwise stay in every snapshot."""
        self._planner.finish()
        self._script = np.zeros(0)

    def _steer(self, now: Situation) -> None:
        """Go over to another move, or another moment of this one, if that now suits the ball better."""
        planner, before, sim = self._planner, self._plan, now.sim
        self._version, self._steered = planner.version, sim.time
        if not planner.steer(sim):
            gait, (x, heading, z) = self._legs.gait(now), before.place
            self._stopping = Check(gait, gait.stride.marks(complex(z, x), heading))
        assert planner.plan
        self._plan = plan = planner.plan
        if (plan.move, plan.start) != (before.move, before.start):
            move = self._moves.moves[plan.move]
            script, steps = move.targets(), np.arange(round(_SWITCH / STEP))
            old, new = (steps + round((sim.time - each.start) / STEP) for each in (before, plan))
            change = self._script.take(old, axis=0, mode="clip") - script[new]
            script[new] += (1.0 - ease(steps / len(steps)))[:, None] * change
            self._script = script
            if move.side != self._moves.moves[before.move].side:
                self._feedback = Feedback(planner.senses, move.side)
