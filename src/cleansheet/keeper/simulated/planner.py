"""The physics engine's plan for the save that he intends. The save controllers carry it out."""

import math
from dataclasses import replace

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated import hedging
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.choosing import SOUND, Plan, choose, reach_standing, shortfall, steer
from cleansheet.keeper.simulated.feedback import Senses
from cleansheet.keeper.simulated.flight_retargeting import FlightRetargeter
from cleansheet.keeper.simulated.moves import state_of
from cleansheet.keeper.skill import Skill
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import READINGS
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.runtime.intent import BLOCK, SAVE, STAND, Intent, Offer
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_TOES = slice(READINGS.index("left_toe"), READINGS.index("right_toe") + 1)
_SLUGGISH = 0.5  # s that he starts late, for each whole share of athleticism that he lacks
_REPLAN = 0.1  # s after which a keeper who is still moving plans again
_MOVED = 0.01  # m that count as that
# When to look again, and when to stop a dive. These seven are a fit to open play and to deflections.
_CURLING = 0.35  # m by which a reading is nearer to him than the last, from which he distrusts it
_TIME_IN_HAND = 0.85  # s until the ball, from which he can wait for another
_ANOTHER_LOOK = 0.13  # s that he then waits
_CAN_CHECK = 0.65  # m/s along the ground up to which he can give up a save
_TIME_TO_CHECK = 0.45  # s until the ball that he needs for that
_STEADYING = 0.5  # s that stopping takes, for each m/s
_WORTH_CHECKING = 20.0  # by which a fresh plan must be the cheaper
_CENTRAL = 0.2  # m either side of the middle within which a save goes to neither side
_HAND_SPEED = 1.5  # m/s, assumed: how far short of the ball it leaves his hands to be late
# When to make a reflex save. All are a fit to open play.
_HURRIED = 0.71  # the share of a move's time to the ball under which it may be the better
_NEARLY = 0.08  # m by which a thrown hand may fall short, and be as good as a dive that is so hurried
_BEATEN = 0.15  # m by which the dive does, from which he stays on his feet all the same
_BENEFIT_OF_DOUBT = 1.5  # m more than that, when his reading is at its roughest
_AT_HAND = -0.25  # m short under which he needs no dive or jump for a ball that he has to read
_STOOPING = 0.1  # and no catch or scoop
_SHAKEN = 1.0  # s after he has stopped a dive for which his feet are not set for a move
_TIME_FOR_MOVE = 0.36  # s until the ball that he needs, to go from a reflex save to a move


class Planner:
    """Offers a `plan` for an intent's flight, and keeps what the controllers need of the intent."""

    def __init__(self, athlete: Athlete, skill: Skill, goal: Goal, senses: Senses) -> None:
        self.athlete, self.skill, self.goal, self.senses = athlete, skill, goal, senses
        self.plan: Plan | None = None
        """The save that he is waiting to make, or making."""
        self.begun = False
        self.version, self.action, self.point, self.ordered = 0, STAND, vec.ZERO, False
        self.path: Floats | None = None
        """The flight that he goes for, from the time `start`."""
        self.start, self.hand_errors = 0.0, np.zeros((2, 3))
        self.hand_targets: Floats | None = None
        self.retargeter = FlightRetargeter()
        """It says how far above the simulated body he meets the ball."""
        self.choice: tuple[int, int, float] | None = None
        """The move, side and start of a new `intent.Choice`, until the engine has reported it."""
        self._toe_line = float(athlete.pose(athlete.set_qpos)[list(h.TOE), 6].mean())
        self._noticed = self._thought = self._sure_by = self._first_moved = 0.0
        self._steady_by = -math.inf
        self._stood = vec.ZERO
        self._across, self._hedged = 0.0, np.zeros((0, 2, 3))
        self._late, self._guess, self._changes = 0.0, False, 0

    def offer(self, sim: Simulation, intent: Intent, offer: Offer) -> None:
        """A save that has begun steers itself, once it is told of the new flight."""
        if self.begun:
            return
        if self.path is None:
            self._noticed = sim.time
        self._read(sim, intent)
        self.think(sim)
        offer.possible = self.plan is not None
        if plan := self.plan:
            offer.wait, offer.arrival = max(plan.start - sim.time, 0.0), plan.meeting - sim.time
            offer.short = _HAND_SPEED * max(self._late, 0.0)

    def take_up(self, sim: Simulation, intent: Intent) -> None:
        """Follow the intent, before each tick."""
        x, y, z = intent.point.tolist()
        self.point = x, y, z
        if intent.version != self.version:
            self.version, self.action = int(intent.version), int(intent.action)
            if self.action not in (SAVE, BLOCK):
                self.plan, self.path = self.plan if self.begun else None, None
            elif self.begun:
                self._read(sim, intent)
        if self.plan and not self.begun:
            if sim.time > self.plan.meeting:
                self.plan = self.path = None
            elif sim.time > self._thought + _REPLAN and math.dist(self.place(sim), self._stood) > _MOVED:
                self.think(sim)

    def think(self, sim: Simulation) -> None:
        """Plan afresh from where he stands."""
        self._thought, self._stood, self.plan, self._changes = sim.time, self.place(sim), None, 0
        if self.path is not None:
            delay = _SLUGGISH * max(1.0 - self.skill.athleticism, 0.0)
            earliest = max(sim.time, self._noticed + delay, self._sure_by, self._steady_by)
            if plan := self._choose(sim, self._stood, sim.time if self.ordered else earliest):
                if self.ordered:  # He goes at once, so the ball that he imagines comes that much sooner.
                    wait = plan.start - sim.time
                    plan = replace(plan, start=sim.time, meeting=plan.meeting - wait)
                    self.start -= wait
                self._late = self.athlete.moves.contacts[plan.move] - (plan.meeting - plan.start)
                self._adopt(self._reflex(sim, plan) or plan)

    def steer(self, sim: Simulation) -> bool:
        """Bring a save that has begun up to date. Returns False if he had better stop and start again."""
        assert self.plan and self.path is not None
        moves, size, state = self.athlete.moves, self.athlete.body.size, state_of(sim, self.plan.place)
        plan = steer(
            moves,
            self._hedged,
            self.start,
            self.plan,
            state,
            time=sim.time,
            size=size,
            handicaps=self._handicaps(sim, self.plan),
            changes=self._changes,
        )
        self._changes += (plan.move, plan.start) != (self.plan.move, self.plan.start)
        self._adopt(plan)
        speed = math.hypot(*sim.velocity[::2])
        if (
            self.ordered
            or plan.cost < SOUND
            or speed > _CAN_CHECK
            or plan.meeting - sim.time < _TIME_TO_CHECK
        ):
            return True
        steady = sim.time + _STEADYING * speed
        fresh = self._choose(sim, plan.place, steady)
        if fresh is None or fresh.cost > plan.cost - _WORTH_CHECKING:
            return True
        self._steady_by = steady
        return False

    def follow(self, sim: Simulation, *, committed: bool) -> bool:
        """Bring a reflex save up to date. Returns False if he is not `committed`, and a move is better."""
        assert self.plan
        place = self.plan.place
        reflex = self._reach(sim, place)
        if reflex and (committed or reflex.meeting - sim.time < _TIME_FOR_MOVE):
            self._adopt(reflex)
        elif plan := self._choose(sim, place, sim.time):
            self._adopt(self._reflex(sim, plan) or plan)
            self._thought, self._stood, self.begun = sim.time, place, self.plan.standing
        return self.begun

    def finish(self) -> None:
        """The save is over. If the ball is still a threat he plans again, once he is told of it again."""
        self.plan, self.begun, self.hand_targets, self.path = None, False, None, None

    def place(self, sim: Simulation) -> Place:
        """The frame in which his feet are nearest to those of the set position."""
        (left_x, _, left_z), (right_x, _, right_z) = sim.readings[_TOES].tolist()
        heading, ahead = math.atan2(right_z - left_z, left_x - right_x), self._toe_line
        x, z = 0.5 * (left_x + right_x), 0.5 * (left_z + right_z)
        return x - ahead * math.sin(heading), heading, z - ahead * math.cos(heading)

    def ball_at(self, time: float) -> tuple[Vec, Vec]:
        """Where he expects the ball, and its velocity."""
        assert self.path is not None
        place = min(max((time - self.start) / PATH_STEP, 0.0), len(self.path) - 1.001)
        before, after = self.path[int(place) : int(place) + 2]
        centre, velocity = np.asarray(before + place % 1.0 * (after - before)).tolist()
        return tuple(centre), tuple(velocity)

    def _choose(self, sim: Simulation, place: Place, earliest: float) -> Plan | None:
        assert self.path is not None
        moves, size = self.athlete.moves, self.athlete.body.size
        costs = self._handicaps(sim, None)
        return choose(moves, self._hedged, self.start, place, earliest=earliest, size=size, handicaps=costs)

    def _handicaps(self, sim: Simulation, begun: Plan | None) -> Floats:
        families = self.athlete.moves.families
        if self.ordered or self._guess or self.skill.knows_the_shot:
            return np.full(len(families), math.inf if self.ordered and begun else 0.0)
        family = int(families[begun.move]) if begun else None
        return hedging.handicaps(family, sim.time - self._noticed)[families]

    def _reach(self, sim: Simulation, place: Place) -> Plan | None:
        assert self.path is not None
        moves, size = self.athlete.moves, self.athlete.body.size
        return reach_standing(
            moves, self.path, self.start, place, state_of(sim, place), time=sim.time, size=size
        )

    def _reflex(self, sim: Simulation, plan: Plan) -> Plan | None:
        """A reflex save in place of `plan`, if that is too late or more than the ball needs."""
        moves = self.athlete.moves
        hurried = plan.meeting - plan.start < _HURRIED * moves.contacts[plan.move]
        unsure, shaken = not self.skill.knows_the_shot, sim.time < self._steady_by + _SHAKEN
        if (
            self.ordered
            or self._guess
            or not (hurried or unsure or shaken)
            or not (reflex := self._reach(sim, plan.place))
        ):
            return None
        if shaken and reflex.cost < 0.0:
            return reflex
        if not hurried:
            stands = moves.moves[plan.move].first.kind in ("catch", "scoop")
            return reflex if reflex.cost < (_STOOPING if stands else _AT_HAND) else None
        if not moves.moves[plan.move].ends_down:
            return reflex
        short = shortfall(moves, plan, self._ball(plan))
        beaten = _BEATEN + _BENEFIT_OF_DOUBT * unsure * hedging.doubt(plan.meeting - sim.time)
        return reflex if reflex.cost < max(_NEARLY, short) or short > beaten else None

    def _ball(self, plan: Plan) -> Vec:
        return facing.to_local(plan.place, self.ball_at(plan.meeting)[0])

    def _adopt(self, plan: Plan) -> None:
        self.plan, moves = plan, self.athlete.moves
        across = self._ball(plan)[0] if plan.standing else moves.balls[plan.move, 0]
        self._first_moved = self._first_moved if self.begun else max(plan.start, self._thought)
        self.choice = plan.move, int(math.copysign(abs(across) > _CENTRAL, across)), self._first_moved

    def _read(self, sim: Simulation, intent: Intent) -> None:
        flight, last = intent.flight, math.inf if self.path is None else self._across
        self.path = self._hedged = flight.path[: flight.count].copy()
        self.start, self.hand_errors = float(flight.start), intent.hand_errors.copy()
        self.ordered, self._guess, self._sure_by = bool(intent.ordered), bool(intent.guess), 0.0
        if self.skill.knows_the_shot or self.ordered or self._guess:
            return
        place = self.plan.place if self.plan and self.begun else self.place(sim)
        arrival, ball, _ = crossing(self.path, PATH_STEP, place[2])
        left, self._across = self.start + arrival - sim.time, facing.to_local(place, ball)[0]
        self._hedged = hedging.hedged(self.path, self._across, ball[1], left)
        # A dive is hard to take back, so with time in hand he looks again at a ball that may be curling in.
        curling = math.copysign(1.0, last) * (last - self._across) > _CURLING
        self._sure_by = sim.time + _ANOTHER_LOOK * (curling and left > _TIME_IN_HAND)
