"""What the simulated keeper means to do about the ball. The save controllers carry it out."""

import math
import time as clock

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper import positioning
from cleansheet.keeper.engine import PATH_STEP, Decision, Reading
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.choosing import Plan, choose
from cleansheet.keeper.skill import Skill
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import READINGS
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_TOES = [READINGS.index("left_toe"), READINGS.index("right_toe")]
_SLUGGISH = 0.5  # s that he starts late, for each whole share of athleticism that he lacks
_RECONSIDER, _MOVED = 0.1, 0.01  # s and m after which a keeper who is still moving plans again
_SLOW_FEET = 0.9  # s more than the warp keeper that he needs to step across and get set
_WORTH_A_STEP = 0.4  # m
_AGREEMENT, _TIME_IN_HAND, _ANOTHER_LOOK = 0.35, 0.85, 0.1  # m, s, s
_CENTRAL = 0.2  # m


class Tactics:
    """Turns readings into a `plan`."""

    def __init__(self, athlete: Athlete, skill: Skill, goal: Goal) -> None:
        self.athlete, self.skill, self.goal = athlete, skill, goal
        self.plan: Plan | None = None
        """The save that he is waiting to make, or making."""
        self.begun = self._stepping = False
        self.decision: Decision | None = None
        self.reading: Reading | None = None
        self.path: Floats | None = None
        """What he goes for, if the reading is worth trying for."""
        self.hand_targets: Floats | None = None
        self._toe_line = float(athlete.pose(athlete.set_qpos)[list(h.TOE), 6].mean())
        self._noticed = self._thought = self._sure_by = 0.0
        self._stood = self._spot = self._expected = vec.ZERO

    def read(self, sim: Simulation, reading: Reading | None) -> None:
        """Take in a new reading. A ball that he holds, or a loose one, is no threat."""
        threat = reading is not None and not reading.loose and not sim.holding
        self.reading, known = reading, self.path is not None
        self.path = None
        if reading and threat:
            self.path = positioning.worth_trying(reading.path, self.goal, certain=self.skill.knows_the_shot)
        if not known:
            self._noticed, self._spot = sim.time, self.place(sim)
        if not self.begun:
            self._doubt(sim)
            self.think(sim)

    def _doubt(self, sim: Simulation) -> None:
        """A dive cannot be taken back. With time in hand, he waits for two readings that agree."""
        if self.reading and self.path is not None and not self.skill.knows_the_shot:
            arrival, ball, _ = crossing(self.path, PATH_STEP, float(sim.centre[2]))
            unsure = math.dist(ball, self._expected) > _AGREEMENT and not self.reading.guess
            in_hand = self.reading.start + arrival - sim.time > _TIME_IN_HAND
            self._expected, self._sure_by = ball, sim.time + _ANOTHER_LOOK * (unsure and in_hand)

    def wait(self, sim: Simulation) -> Place:
        """A tick before the save. Returns where he should stand."""
        if self.plan and sim.time > self.plan.meeting:
            self.plan = self.path = None
        elif sim.time > self._thought + _RECONSIDER and math.dist(self.place(sim), self._stood) > _MOVED:
            self.think(sim)
        if self.reading and self.path is not None:
            elapsed, size = sim.time - self.reading.start + _SLOW_FEET, self.athlete.build.size
            if self.plan and self.plan.meeting - sim.time > _SLOW_FEET:
                spot = positioning.steps_first(self.path, elapsed, self._stood, size=size, stepping=False)
                if spot and math.dist(spot, self._stood) > _WORTH_A_STEP:
                    self._stepping = True
                    return spot
            if self._stepping:
                self._stepping, self._spot = False, self.place(sim)
        return self._spot

    def think(self, sim: Simulation, *, stray: Vec = vec.ZERO) -> None:
        """Plan afresh from where he stands, or steer the save that has begun."""
        began, begun = clock.perf_counter(), self.plan if self.begun else None
        plan, build = None, self.athlete.build
        self._thought, self._stood = sim.time, begun.place if begun else self.place(sim)
        if self.reading and self.path is not None:
            delay = _SLUGGISH * max(1.0 - self.skill.athleticism, 0.0)
            plan = choose(
                self.athlete.moves,
                self.path,
                self.reading.start,
                self._stood,
                earliest=sim.time if begun else max(sim.time, self._noticed + delay, self._sure_by),
                arm=build.arm,
                size=build.size,
                begun=begun,
                stray=stray,
            )
        self.plan = plan or begun
        if plan:
            move, across = self.athlete.moves.moves[plan.move], self.athlete.moves.balls[plan.move, 0]
            self.decision = Decision(
                clip=move.nearest.name,
                side=move.side * int(abs(across) > _CENTRAL),
                from_clips=False,
                plan_ms=1000.0 * (clock.perf_counter() - began),
                start=plan.start,
            )

    def finish(self) -> None:
        """The save is over. If the ball is still a threat he plans again, once he is told of it again."""
        self.plan, self.begun, self.hand_targets, self.path = None, False, None, None

    def place(self, sim: Simulation) -> Place:
        """The frame in which his feet are nearest to those of the set position."""
        (left_x, _, left_z), (right_x, _, right_z) = sim.readings[_TOES].tolist()
        heading = math.atan2(right_z - left_z, left_x - right_x)
        return facing.aligning(
            (0.0, 0.0, self._toe_line), (0.5 * (left_x + right_x), heading, 0.5 * (left_z + right_z))
        )

    def ball_at(self, time: float) -> tuple[Vec, Vec]:
        """Where he expects the ball, and its velocity."""
        assert self.reading and self.path is not None
        place = min(max((time - self.reading.start) / PATH_STEP, 0.0), len(self.path) - 1.001)
        before, after = self.path[int(place) : int(place) + 2]
        centre, velocity = np.asarray(before + place % 1.0 * (after - before)).tolist()
        return tuple(centre), tuple(velocity)
