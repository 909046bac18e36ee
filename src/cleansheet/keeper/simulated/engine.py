"""The physics engine: one simulated body, handed from controller to controller, shot after shot."""

import math
from typing import get_args

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Situation
from cleansheet.control.supervisor import Supervisor
from cleansheet.football.ball import MASS, RADIUS
from cleansheet.football.goal import POST_RADIUS, Goal
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper import positioning
from cleansheet.keeper.engine import Decision, Reading
from cleansheet.keeper.repertoire import Kind
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.bearing import Bearing
from cleansheet.keeper.simulated.blocking import LegBlock
from cleansheet.keeper.simulated.fetching import PickUp, behind
from cleansheet.keeper.simulated.footing import skills
from cleansheet.keeper.simulated.saves import CONFIDENCE, GetSet, Save
from cleansheet.keeper.simulated.tactics import Tactics
from cleansheet.keeper.skill import Skill
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_SNUG = 0.009  # m of gap or overlap between each palm and a ball that he can hold
_RESTLESS = 0.12  # m by which his spot must move before he does
_UPRIGHT = 0.7  # m, the least height of a standing keeper's centre of mass
_STILL = 0.08  # m/s


class PhysicsEngine:
    """An `Engine`. To teach him something, append a `Controller` to `supervisor.controllers`."""

    tick = TICK
    columns = (
        "time_s",
        *(f"centre_of_mass_{axis}_m" for axis in "xyz"),
        *(f"{side}_foot_force_{axis}_N" for side in joints.SIDES for axis in "xyz"),
        *(f"{name}_deg" for name in joints.NAMES),
        *(f"{name}_torque_Nm" for name in joints.NAMES),
    )

    def __init__(self, athlete: Athlete, skill: Skill, goal: Goal, ball: Vec) -> None:
        place = positioning.set_position(ball, goal)
        posts = tuple((vec.at(ends, 0), vec.at(ends, 1), POST_RADIUS) for ends in goal.frame)
        self.sim = Simulation(
            athlete.body, _carried(athlete.set_qpos, place), targets=athlete.set_targets, posts=posts
        )
        self._athlete, self._goal = athlete, goal
        self._now, self._tactics = Situation(self.sim, place), Tactics(athlete, skill, goal)
        saves = [Save(kind, self._tactics) for kind in get_args(Kind)]
        footing = skills(athlete.body, athlete.set_qpos)
        others = LegBlock(self._tactics), GetSet(self._tactics), PickUp(self._tactics, footing[0].legs)
        self.supervisor = Supervisor([*saves, *others, *footing])
        self.pose = athlete.pose(self.sim.qpos)
        self.override: Floats | None = None
        """Servo targets that are used instead of the controllers', for as long as they are set."""
        self._bearing, self._ball = Bearing(), ball
        self._blows: list[tuple[int, Vec, Vec]] = []

    @property
    def decision(self) -> Decision | None:
        return self._tactics.decision

    @decision.setter
    def decision(self, decision: Decision | None) -> None:
        self._tactics.decision = decision

    @property
    def activity(self) -> str:
        return self.supervisor.active.name if self.supervisor.active else "balance"

    @property
    def standing(self) -> bool:
        return self._tactics.plan is None and self._free()

    @property
    def ready(self) -> bool:
        return self.standing and self.activity == "balance" and math.hypot(*self.sim.velocity) < _STILL

    @property
    def ground_forces(self) -> Floats:
        """(2, 3): on each foot, in newtons."""
        return self.sim.foot_forces

    @property
    def hand_targets(self) -> Floats | None:
        """(2, 3): the centre of the ball that each hand is reaching for, if any."""
        return self._tactics.hand_targets

    def advance(self, time: float, ball: Vec, reading: Reading | None) -> None:
        sim, tactics = self.sim, self._tactics
        while self._blows:
            sim.strike(*self._blows.pop())
        if reading is not tactics.reading:
            tactics.read(sim, reading)
        now = self._now
        if tactics.path is None:
            spot = self._spot(ball, reading)
            if spot == vec.ZERO or math.dist(spot, now.goal) > _RESTLESS:
                now.goal = spot
        elif not tactics.begun:
            now.goal = tactics.wait(sim)
        self._ball = ball
        sim.step(self.decide() if self.override is None else self.override, steps=STEPS)
        self.pose = self._athlete.pose(sim.qpos)

    def decide(self) -> Floats:
        """The servo targets that his controllers want for the next tick. Each call moves them on by one."""
        targets = self.supervisor.decide(self._now)
        return self._bearing.lay_over(targets, self.sim, self.pose, self._ball, free=self._free())

    def struck(self, part: int, point: Vec, impulse: Vec) -> None:
        self._blows.append((int(self._athlete.build.shape.joints[part]), point, impulse))

    def hold(self, centre: Vec, velocity: Vec) -> bool:
        """Only with both palms snug on the ball. Its whole momentum then goes into them."""
        palms = [
            body.point(self.pose, h.HAND[side], vec.at(self._athlete.build.shape.palms, side))
            for side in (0, 1)
        ]
        if max(abs(math.dist(palm, centre) - RADIUS) for palm in palms) > _SNUG:
            return False
        self.sim.hold()
        # The ball joins the body at the speed of the hands, so they are given only the rest.
        rest = vec.scale(vec.sub(velocity, tuple(self.sim.ball_velocity)), 0.5 * MASS)
        self._blows = [(hand, centre, rest) for hand in h.HAND]
        self._tactics.read(self.sim, self._tactics.reading)
        return True

    def let_go(self) -> None:
        self.sim.let_go()

    def measure(self) -> Floats:
        sim = self.sim
        return np.concatenate(
            [[sim.time], sim.centre, sim.foot_forces.ravel(), np.degrees(sim.angles), sim.torques]
        )

    def _spot(self, ball: Vec, reading: Reading | None) -> Place:
        """Where to stand with no shot to save. He waits where he is while a rebound is out of reach."""
        if reading is None or not reading.loose:
            return positioning.set_position(ball, self._goal)
        x, y, z = reading.path[-1, 0].tolist()
        return behind((x, y, z), self._tactics.place(self.sim), self._athlete.body.size) or self._now.goal

    def _free(self) -> bool:
        """Whether he is upright, under a controller that would give way to a save."""
        active = self.supervisor.active
        upright = bool(self.sim.centre[1] > _UPRIGHT * self._athlete.body.size)
        return upright and (active is None or active.commitment(self._now) < CONFIDENCE)


def _carried(qpos: Floats, place: Place) -> Floats:
    """A pose in the frame of `place`, carried into the world."""
    (x, y, z, w, *axis), moved = qpos[:7].tolist(), qpos.copy()
    moved[:3] = facing.to_world(place, (x, y, z))
    moved[3:7] = np.roll(quat.mul(quat.about(vec.Y, place[1]), (axis[0], axis[1], axis[2], w)), 1)
    return moved
