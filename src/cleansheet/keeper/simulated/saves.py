"""The saves as controllers: baked servo targets, corrected by rehearsing what is left of them."""

import math

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Controller, Situation
from cleansheet.editing.feet import ease
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import Kind
from cleansheet.keeper.simulated import reaching
from cleansheet.keeper.simulated.landing import landing
from cleansheet.keeper.simulated.moves import CENTRE, LEFT_SHOULDER, RIGHT_SHOULDER
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reaching import UPPER_BODY
from cleansheet.keeper.simulated.rollout_search import RolloutSearch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT, STEP
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime.parry import parry
from cleansheet.synthesis import facing

CONFIDENCE = 0.9

_ON_HIS_FEET = 0.62  # m, the least height of the centre of mass that he can start from
_NEARLY_SET, _SWAYING = 0.08, 0.12  # rad from the set position for any hinge of the legs, and m/s
_ANKLES = 6.0 * joints.select(["ankle_flexion"])  # rad for each metre that his weight is about to be off
_FORESIGHT = 0.25  # s
_SHIFTED = 0.005  # m that his feet may have moved since the plan was made
_OFF_COURSE = 0.45  # m by which the centre of mass may leave its track
_TOPPLING = 0.14  # m, the same after a save that he is to stay on his feet for
_LOOKS = (0.5, 0.39, 0.3, 0.21, 0.15, 0.09, 0.045)  # s before the ball at which he rehearses, for the arms
_FIRST_LOOKS = (0.03, 0.18)  # s into the move at which he does, for the legs
_LONGEST_LOOK = 1.3  # s
_REACH_OUT, _SETTLE, _STAY, _LET_BE = 0.4, 0.07, 0.02, 0.25  # s: the arms' correction around the meeting
_STEADYING = 0.15  # s over which the arms stop swinging, so that the cup keeps its shape as the ball arrives
_ARMS = joints.select(poses.HOLDING_ARMS)
_SWITCH = 0.1  # s over which one move turns into another
_LAG = 0.03  # s by which an arm follows its servo
_OVERDRIVE = 0.12  # rad by which a corrected target may pass its hinge's range
_MOST_CORRECTION = np.where(joints.select(["spine_flexion", "spine_lean", "spine_twist"]), 0.3, 1.6)[
    :UPPER_BODY
]
_DROPPING = 0.4  # the sine of the slope from which a ball is pushed back out, and never tipped over
_CATCHABLE, _BEYOND_HIM = 0.02, 0.4  # m of miss
_RESTING = 0.4  # s by which a move may end early, or late if he is still sliding
_AT_REST = (0.15, 0.8)  # m/s, and rad/s of his hips


class GetSet(Controller):
    """With a save to come he stops swaying, and waits in the pose that it was baked from."""

    name = "set"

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
    """One family of saves. It takes over when the plan calls for it, and ends lying or standing."""

    def __init__(self, kind: Kind, planner: Planner) -> None:
        self.name = kind.replace("_", " ")
        self._kind, self._planner, self._athlete = kind, planner, planner.athlete
        self._moves = planner.athlete.moves

    def preconditions(self, now: Situation) -> bool:
        plan, sim = self._planner.plan, now.sim
        return (
            plan is not None
            and plan.start < sim.time + TICK
            and self._moves.moves[plan.move].nearest.kind == self._kind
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
        self._plan = planner.plan = planner.plan or waited_for
        planner.begun = True
        self._script = self._targets = self._moves.moves[self._plan.move].targets()
        self._correction = np.zeros(UPPER_BODY)
        self._version = planner.version
        self._stray, self._looked = vec.ZERO, now.sim.time
        self._landing: RolloutSearch | None = None
        self._past = [now.sim.qpos.copy()]

    def act(self, now: Situation) -> Floats:
        sim, planner = now.sim, self._planner
        if sim.time > self._plan.meeting + TICK:
            self._come_down(sim)
        elif planner.path is not None and not sim.holding:
            if planner.version != self._version:
                self._version = planner.version
                self._steer(sim)
                self._looked = min(self._looked, sim.time - 2.0 * TICK)
                due = self._plan.meeting - sim.time < _LOOKS[0]
            else:
                due = self._due(sim.time)
            if due and TICK < self._plan.meeting - sim.time < _LONGEST_LOOK:
                self._rehearse(sim)
        self._past.append(sim.qpos.copy())
        return self._rows(sim.time, STEPS)

    def as_expected(self, now: Situation) -> bool:
        """The centre of mass keeps near its track, until he has met the ball or is bound to land."""
        plan, sim = self._plan, now.sim
        clock, contact = sim.time - plan.start, self._moves.contacts[plan.move]
        on_course = True
        if clock < 0.5 * contact:
            x, y, z = self._moves.expected(plan.move, clock)[CENTRE].tolist()
            on_course = math.dist(facing.to_world(plan.place, (x, y, z)), sim.centre) < _OFF_COURSE
        elif sim.time > plan.meeting + _LET_BE and not self._moves.moves[plan.move].ends_down:
            x, _, z = facing.to_local(self._planner.place(sim), tuple(sim.centre.tolist()))
            on_course = (
                not sim.foot_forces[:, 1].all()
                or math.hypot(0.5 * x, z - self._athlete.set_weight) < _TOPPLING
            )
        if not on_course:
            self._finish()
        return on_course

    def postconditions(self, now: Situation) -> bool:
        left = self._plan.start + len(self._script) * STEP - now.sim.time
        if self._moves.moves[self._plan.move].ends_down:
            rolling = math.hypot(*now.sim.qvel[3:6]) > _AT_REST[1]
            done = left < -_RESTING or (
                left < 0.5 * _RESTING and not rolling and math.hypot(*now.sim.velocity) < _AT_REST[0]
            )
        else:
            done = left < _RESTING
        if done:
            self._finish()
        return done

    def _finish(self) -> None:
        """What is let go of here would otherwise stay in every snapshot."""
        self._planner.finish()
        self._script = self._targets = np.zeros(0)
        self._landing, self._past = None, []

    def _rows(self, time: float, count: int) -> Floats:
        first = round((time - self._plan.start) / STEP)
        return self._targets.take(range(first, first + count), axis=0, mode="clip")

    def _come_down(self, sim: Simulation) -> None:
        move, self._planner.hand_targets = self._moves.moves[self._plan.move], None
        if move.ends_down or move.first.kind == "jump":
            if self._landing is None:
                left = self._targets[round((sim.time - self._plan.start) / STEP) :]
                self._landing = landing(self._athlete, self._planner.goal, move, sim, left, self._past[-30:])
            self._landing.think()

    def _due(self, time: float) -> bool:
        plan = self._plan
        moments = (*(plan.start + look for look in _FIRST_LOOKS), *(plan.meeting - look for look in _LOOKS))
        return time > self._looked + 1.5 * TICK and any(self._looked < moment <= time for moment in moments)

    def _steer(self, sim: Simulation) -> None:
        """Change to a like move if that now suits the ball better."""
        self._planner.think(sim, stray=self._stray)
        before, plan = self._plan, self._planner.plan
        assert plan
        self._plan = plan
        if plan.move != before.move:
            script = self._moves.moves[plan.move].targets()
            old = self._script.take(range(len(script)), axis=0, mode="clip")
            share = ease((np.arange(len(script)) * STEP - (sim.time - plan.start)) / _SWITCH)
            self._script = old + share[:, None] * (script - old)
        self._lay_on()

    def _rehearse(self, sim: Simulation) -> None:
        """Play a copy of the body on to the ball, and correct for what it does."""
        plan, self._looked = self._plan, sim.time
        steps, share = divmod((plan.meeting - sim.time) / STEP, 1.0)
        rows, copy = self._rows(sim.time, int(steps) + 1), sim.rehearsal()
        copy.step(rows[:-1])
        before = copy.qpos.copy()
        copy.step(rows[-1])
        qpos = before + share * (copy.qpos - before)
        pose = self._athlete.pose(qpos)
        if plan.meeting - sim.time > _LOOKS[0] + TICK or sim.time - plan.start < _FIRST_LOOKS[0] + TICK:
            expected = self._moves.expected(plan.move, plan.meeting - plan.start)
            shoulders = vec.lerp(body.position(pose, h.ARM[0]), body.position(pose, h.ARM[1]), 0.5)
            usual = vec.lerp(vec.at(expected, LEFT_SHOULDER), vec.at(expected, RIGHT_SHOULDER), 0.5)
            self._stray = vec.sub(facing.to_local(plan.place, shoulders), usual)
            self._steer(sim)
            if self._plan.move != plan.move or self._plan.meeting != plan.meeting:
                return
        centre, velocity = self._planner.ball_at(plan.meeting)
        on_chest = body.seen_from(pose, h.CHEST, centre)
        first, second = (body.point(self._athlete.pose(q), h.CHEST, on_chest) for q in (before, copy.qpos))
        self._reach(pose, qpos, centre, velocity, vec.step(velocity, vec.sub(second, first), -1.0 / STEP))

    def _reach(self, pose: Floats, qpos: Floats, centre: Vec, velocity: Vec, incoming: Vec) -> None:
        """Correct the arms' targets by the difference between the angles needed and those rehearsed."""
        planner, build = self._planner, self._athlete.build
        natural = self._natural()
        grip = reaching.catching(pose, centre, incoming, planner.hand_errors)
        angles, misses = reaching.reach(build, pose, qpos, natural, grip)
        speed = vec.length(velocity)
        if misses.max() > _CATCHABLE or speed > planner.skill.handling:
            side, turned = parry(pose, centre, incoming, (misses[0], misses[1]), planner.goal.height)
            if velocity[1] < -_DROPPING * speed:  # Tipped, it would come down again under the bar.
                turned = vec.unit(vec.step(vec.Z, vec.unit(incoming), -1.0))
            grip = reaching.parrying(grip, side, turned, misses[side])
            angles, misses = reaching.reach(build, pose, qpos, natural, grip)
        if misses.min() > _BEYOND_HIM:  # The move's own arms are as good an attempt as any.
            self._correction, planner.hand_targets = 0.5 * self._correction, None
        else:
            change = angles - qpos[-len(joints.NAMES) :][:UPPER_BODY]
            self._correction = np.clip(self._correction + change, -_MOST_CORRECTION, _MOST_CORRECTION)
            planner.hand_targets = grip.centres
        self._lay_on()

    def _natural(self) -> Floats:
        """The script's own pose for meeting the ball."""
        step = round((self._plan.meeting - _LAG - self._plan.start) / STEP)
        return np.asarray(self._script.take(step, axis=0, mode="clip"))

    def _lay_on(self) -> None:
        """Fade the correction into the script before the ball, and out of it afterwards."""
        since = np.arange(len(self._script)) * STEP - (self._plan.meeting - self._plan.start)
        reach_out = min(_REACH_OUT, max(self._plan.meeting - self._plan.start - _SETTLE, STEP))
        weight = ease((since + _SETTLE) / reach_out + 1.0) * ease(1.0 - (since - _STAY) / _LET_BE)
        steady = ease((since + _SETTLE) / _STEADYING + 1.0) * ease(1.0 - (since - _STAY) / _STEADYING)
        self._targets = self._script.copy()
        self._targets[:, _ARMS] += steady[:, None] * (self._natural() - self._script)[:, _ARMS]
        self._targets[:, :UPPER_BODY] = np.clip(
            self._targets[:, :UPPER_BODY] + weight[:, None] * self._correction,
            joints.LOWER[:UPPER_BODY] - _OVERDRIVE,
            joints.UPPER[:UPPER_BODY] + _OVERDRIVE,
        )
