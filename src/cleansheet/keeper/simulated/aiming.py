"""Where his hands go in a save: he foresees his body at the ball, and solves for the arms that meet it."""

import math

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated import reaching
from cleansheet.keeper.simulated.arms import Arms
from cleansheet.keeper.simulated.choosing import Plan
from cleansheet.keeper.simulated.feedback import between
from cleansheet.keeper.simulated.lunging import Lunge
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reaching import SPINE, UPPER_BODY, Grip
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import ROOT
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime.parry import parry
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_TREND = 0.04  # s for which a drift off his course is expected to go on
_BRACED = 0.07  # s before the ball from which he makes do with the spine as it is. A fit.
_SPINE_RATE = 5.5  # 1/s at which the chest then goes the rest of its way. It is a fit.
_SQUARER = 1.0  # how much of facing the ball is added to a parry, since his hand is some 3 cm off. A fit.
_ROUNDS = 3  # of inverse kinematics in a look. Each goes on from the last.
_DROPPING = 0.4  # the sine of the slope from which a ball is pushed back out, and never tipped over
_CATCHABLE = 0.03  # m of miss, beyond which his hands could not close on the ball. A fit to the drill.
_RETREATING = 1.0  # m/s toward the goal line from which he minds where he will land. A fit.
_FALLING = 0.14  # s for which he goes on so, for each metre of the ball's height. A fit.
_SETTLED = 0.1  # s before the ball from which he keeps to one hand, once he has chosen it
_STRETCHED = 1.15  # arm lengths from the further shoulder, within which he keeps to two hands
_MAKES_UP_HIS_MIND = 0.25  # s before the ball from which one that two hands miss is parried


class Aiming:
    """For one save. His course is the move's own, and he expects to stay as far off it as he is."""

    _bend = frozen(np.full(SPINE, reaching.MOST_BEND))
    """Radians by which each hinge of the spine may leave the course."""
    _gives_up = True

    def __init__(self, planner: Planner, start: float) -> None:
        self._planner, self.arms = planner, Arms(start)
        self._looked, self._move, self._off = -math.inf, (-1, 0.0), np.zeros(6)
        self._misses, self._parry = np.zeros(2), -1

    def look(self, sim: Simulation, plan: Plan) -> None:
        """Bring the aim of the `arms` up to date. Call it every tick."""
        planner, arms, left = self._planner, self.arms, plan.meeting - sim.time
        athlete, last = planner.athlete, arms.aim
        now, before, usual = (
            self._course(plan, time) for time in (sim.time, plan.meeting - TICK, plan.meeting)
        )
        # His hips swing against his spine and legs, so it is his chest that shows where he is drifting.
        chest = _chest_off(athlete.pose(sim.qpos), athlete.pose(now))
        steady = (plan.move, plan.start) == self._move
        trend = (chest - self._off) * steady * min(left, _TREND) / (sim.time - self._looked)
        self._looked, self._move, self._off = sim.time, (plan.move, plan.start), chest
        off = _off_course(sim.qpos, now) + self._drift(_at_hips(trend, athlete.pose(usual)))
        off[1] += planner.retargeter.lift
        qpos, earlier = (_displaced(each, off) for each in (usual, before))

        arms.usual, bending = usual[ROOT:][:UPPER_BODY], left > _BRACED or last is None
        centre, velocity = planner.ball_at(plan.meeting)
        pose = athlete.pose(qpos)
        incoming = _relative(pose, athlete.pose(earlier), centre, velocity)
        qpos[ROOT : ROOT + UPPER_BODY] = self._natural() if last is None else last
        if last is not None:
            if not bending:
                qpos[ROOT:][:SPINE] = (sim.qpos + usual - now)[ROOT:][:SPINE]
                lagging = last[:SPINE] - qpos[ROOT:][:SPINE]
                qpos[ROOT:][:SPINE] += lagging * _SPINE_RATE * left
            pose = athlete.pose(qpos)
        grip = self._grip(pose, centre, velocity, incoming, left)
        aim, misses = reaching.reach(
            athlete.build, pose, qpos, self._natural(), grip, rounds=_ROUNDS, bending=bending
        )
        if self._parry < 0:
            self._misses, arms.swing = misses, np.zeros(UPPER_BODY)
        else:
            qpos[ROOT : ROOT + UPPER_BODY] = aim
            arms.swing = reaching.swing(athlete.build, athlete.pose(qpos), qpos, arms.usual, grip)
        aim[:SPINE] = aim[:SPINE] if bending or last is None else last[:SPINE]
        aim = reaching.held_back(aim, arms.usual, self._bend)
        hopeless = self._gives_up * reaching.hopelessness(misses)
        arms.aim, planner.hand_targets = (
            aim + hopeless * (arms.usual - aim),
            None if hopeless else grip.centres,
        )

    def _grip(self, pose: Floats, centre: Vec, velocity: Vec, incoming: Vec, left: float) -> Grip:
        """Two hands, unless the ball is too fast or too far for them."""
        planner, misses, speed = self._planner, self._misses, vec.length(velocity)
        grip = reaching.catching(pose, centre, incoming, planner.hand_errors)
        stretched = _further_shoulder(pose, centre) > _STRETCHED * planner.athlete.build.arm
        if not stretched and left > _SETTLED:
            self._parry = -1
        beyond = stretched and misses.max() > _CATCHABLE and left < _MAKES_UP_HIS_MIND
        # A dive across an angled shot goes toward the goal line, and would take a held ball over it.
        retreat = incoming[2] - velocity[2]
        over = retreat > _RETREATING and centre[2] < _FALLING * centre[1] * retreat
        if self.arms.aim is None or not (
            beyond or over or speed > planner.skill.handling or self._parry >= 0
        ):
            return grip
        side, turned = parry(pose, centre, incoming, (misses[0], misses[1]), planner.goal.height)
        self._parry = side if self._parry < 0 else self._parry
        if velocity[1] < -_DROPPING * speed:  # Tipped, it would come down again under the bar.
            turned = vec.unit(vec.step(vec.Z, vec.unit(incoming), -1.0))
        turned = vec.unit(vec.step(turned, vec.unit(incoming), -_SQUARER))
        return reaching.parrying(grip, self._parry, turned, misses[self._parry])

    def _natural(self) -> Floats:
        """The angles that he prefers at the ball."""
        return self.arms.usual

    def _drift(self, trend: Floats) -> Floats:
        """How much further off his course he will be then, as `_off_course`."""
        return trend

    def _course(self, plan: Plan, time: float) -> Floats:
        """The `qpos` that the move has then."""
        course = self._planner.athlete.moves.courses[plan.move]
        return carried(between(course, (time - plan.start) / TICK), plan.place)


class StandingAim(Aiming):
    """For a reflex save, whose course is the set position and what the `lunge` adds. He always tries."""

    _bend = frozen([0.5, 0.55, 0.55])
    _gives_up = False

    def __init__(self, planner: Planner, start: float, lunge: Lunge) -> None:
        super().__init__(planner, start)
        self._lunge = lunge

    def _natural(self) -> Floats:
        natural = self.arms.usual.copy()
        natural[:SPINE] += self._lunge.bend
        return natural

    def _drift(self, trend: Floats) -> Floats:
        """The lunge's own forecast, and any trend that is not a part of it."""
        to_come = self._lunge.to_come
        return np.where((to_come - trend) * trend > 0.0, to_come, to_come + trend)

    def _course(self, plan: Plan, time: float) -> Floats:
        return carried(self._planner.athlete.set_qpos, plan.place)


@kernel
def carried(qpos: Floats, place: Place) -> Floats:
    """A pose in the frame of `place`, carried into the world."""
    return _with_root(qpos, facing.to_world(place, vec.of(qpos)), quat.about(vec.Y, place[1]))


@kernel
def _off_course(qpos: Floats, course: Floats) -> Floats:
    """The shift and the turn, as a rotation vector, that take the hips of `course` to those of `qpos`."""
    turn = quat.to_rotvec(quat.mul(_turn(qpos), quat.inverse(_turn(course))))
    return np.array(vec.sub(vec.of(qpos), vec.of(course)) + turn)


@kernel
def _chest_off(pose: Floats, course: Floats) -> Floats:
    """The same for the chests of two poses."""
    turn = quat.mul(body.rotation(pose, h.CHEST), quat.inverse(body.rotation(course, h.CHEST)))
    shift = vec.sub(body.position(pose, h.CHEST), body.position(course, h.CHEST))
    return np.array(shift + quat.to_rotvec(turn))


@kernel
def _relative(pose: Floats, earlier: Floats, centre: Vec, velocity: Vec) -> Vec:
    """A ball's `velocity` as his chest sees it, between two poses that are a tick apart."""
    before = body.point(earlier, h.CHEST, body.seen_from(pose, h.CHEST, centre))
    return vec.step(velocity, vec.sub(centre, before), -1.0 / TICK)


@kernel
def _further_shoulder(pose: Floats, centre: Vec) -> float:
    return max(
        vec.distance(centre, body.position(pose, h.ARM[0])),
        vec.distance(centre, body.position(pose, h.ARM[1])),
    )


@kernel
def _at_hips(off: Floats, pose: Floats) -> Floats:
    """The shift and the turn of the hips that give that of the chest."""
    trunk, turn = vec.sub(body.position(pose, h.CHEST), body.position(pose, h.HIPS)), vec.of(off[3:])
    return np.array(vec.sub(vec.of(off), vec.cross(turn, trunk)) + turn)


@kernel
def _displaced(qpos: Floats, off: Floats) -> Floats:
    return _with_root(qpos, vec.add(vec.of(qpos), vec.of(off)), quat.from_rotvec(vec.of(off[3:])))


@kernel
def _with_root(qpos: Floats, position: Vec, turn: quat.Quat) -> Floats:
    """A copy whose hips are at `position`, and further turned by `turn`."""
    moved = qpos.copy()
    moved[0], moved[1], moved[2] = position
    moved[4], moved[5], moved[6], moved[3] = quat.normalise(quat.mul(turn, _turn(qpos)))
    return moved


@kernel
def _turn(qpos: Floats) -> quat.Quat:
    return qpos[4], qpos[5], qpos[6], qpos[3]
