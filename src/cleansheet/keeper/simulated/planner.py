"""The physics engine's plan for the save that he intends. The save controllers carry it out."""

import math

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.choosing import Plan, choose
from cleansheet.keeper.skill import Skill
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import READINGS
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.runtime.intent import BLOCK, SAVE, STAND, Intent, Offer
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_TOES = [READINGS.index("left_toe"), READINGS.index("right_toe")]
_SLUGGISH = 0.5  # s that he starts late, for each whole share of athleticism that he lacks
_REPLAN = 0.1  # s after which a keeper who is still moving plans again
_MOVED = 0.01  # m that count as that
_AGREEMENT = 0.35  # m within which two readings agree
_TIME_IN_HAND = 0.85  # s until the ball, from which he can wait for that
_ANOTHER_LOOK = 0.1  # s that he then waits
_CENTRAL = 0.2  # m either side of the middle within which a save goes to neither side
_HAND_SPEED = 1.5  # m/s, assumed: how far short of the ball it leaves his hands to be late


class Planner:
    """Offers a `plan` for an intent's flight, and keeps what the controllers need of the intent."""

    def __init__(self, athlete: Athlete, skill: Skill, goal: Goal) -> None:
        self.athlete, self.skill, self.goal = athlete, skill, goal
        self.plan: Plan | None = None
        """The save that he is waiting to make, or making."""
        self.begun = False
        self.version, self.action, self.point, self.ordered = 0, STAND, vec.ZERO, False
        self.path: Floats | None = None
        """The flight that he goes for, from the time `start`."""
        self.start, self.hand_errors = 0.0, np.zeros((2, 3))
        self.hand_targets: Floats | None = None
        self.choice: tuple[int, int, float] | None = None
        """The move, side and start of a new `intent.Choice`, until the engine has reported it."""
        self._toe_line = float(athlete.pose(athlete.set_qpos)[list(h.TOE), 6].mean())
        self._noticed = self._thought = self._sure_by = 0.0
        self._stood = self._expected = vec.ZERO

    def offer(self, sim: Simulation, intent: Intent, offer: Offer) -> None:
        """A save that has begun steers itself, once it is told of the new flight."""
        if self.begun:
            return
        if self.path is None:
            self._noticed = sim.time
        self._read(intent)
        assert self.path is not None
        if not self.skill.knows_the_shot and not self.ordered:
            # This body cannot take a dive back, so with time in hand he waits for two readings that agree.
            arrival, ball, _ = crossing(self.path, PATH_STEP, float(sim.centre[2]))
            unsure = math.dist(ball, self._expected) > _AGREEMENT and not intent.guess
            in_hand = self.start + arrival - sim.time > _TIME_IN_HAND
            self._expected, self._sure_by = ball, sim.time + _ANOTHER_LOOK * (unsure and in_hand)
        self.think(sim)
        offer.possible = self.plan is not None
        if plan := self.plan:
            late = self.athlete.moves.contacts[plan.move] - (plan.meeting - plan.start)
            offer.wait, offer.arrival = plan.start - sim.time, plan.meeting - sim.time
            offer.short = _HAND_SPEED * max(late, 0.0)

    def take_up(self, sim: Simulation, intent: Intent) -> None:
        """Follow the intent, before each tick."""
        x, y, z = intent.point.tolist()
        self.point = x, y, z
        if intent.version != self.version:
            self.version, self.action = int(intent.version), int(intent.action)
            if self.action not in (SAVE, BLOCK):
                self.plan, self.path = self.plan if self.begun else None, None
            elif self.begun:
                self._read(intent)
        if self.plan and not self.begun:
            if sim.time > self.plan.meeting:
                self.plan = self.path = None
            elif sim.time > self._thought + _REPLAN and math.dist(self.place(sim), self._stood) > _MOVED:
                self.think(sim)

    def think(self, sim: Simulation, *, stray: Vec = vec.ZERO) -> None:
        """Plan afresh from where he stands, or steer the save that has begun."""
        begun, plan, build = self.plan if self.begun else None, None, self.athlete.build
        self._thought, self._stood = sim.time, begun.place if begun else self.place(sim)
        if self.path is not None:
            delay = _SLUGGISH * max(1.0 - self.skill.athleticism, 0.0)
            at_once = begun or self.ordered
            plan = choose(
                self.athlete.moves,
                self.path,
                self.start,
                self._stood,
                earliest=sim.time if at_once else max(sim.time, self._noticed + delay, self._sure_by),
                arm=build.arm,
                size=build.size,
                begun=begun,
                steering=not self.ordered,
                stray=stray,
            )
        self.plan = plan or begun
        if plan:
            move, across = self.athlete.moves.moves[plan.move], self.athlete.moves.balls[plan.move, 0]
            self.choice = plan.move, move.side * int(abs(across) > _CENTRAL), plan.start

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
        assert self.path is not None
        place = min(max((time - self.start) / PATH_STEP, 0.0), len(self.path) - 1.001)
        before, after = self.path[int(place) : int(place) + 2]
        centre, velocity = np.asarray(before + place % 1.0 * (after - before)).tolist()
        return tuple(centre), tuple(velocity)

    def _read(self, intent: Intent) -> None:
        flight = intent.flight
        self.path, self.start = flight.path[: flight.count].copy(), float(flight.start)
        self.hand_errors, self.ordered = intent.hand_errors.copy(), bool(intent.ordered)
