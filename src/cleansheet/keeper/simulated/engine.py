"""The physics engine: one simulated body, handed from controller to controller, shot after shot.

Sensing, deciding and touching are the runtime's. The loops here are those of `runtime.step` and
`runtime.match`, in Python, so that MuJoCo can do the moving.
"""

import math

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Controller, Situation
from cleansheet.control.standing import Run
from cleansheet.control.supervisor import Supervisor
from cleansheet.football.ball import MASS, RADIUS
from cleansheet.football.goal import POST_RADIUS, Goal
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.engine import Engine
from cleansheet.keeper.simulated import hedging, rollback, ticking
from cleansheet.keeper.simulated.aiming import carried
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.balance_controllers import built_in_preconditions, skills
from cleansheet.keeper.simulated.blocking import LegBlock
from cleansheet.keeper.simulated.feedback import Senses
from cleansheet.keeper.simulated.fetching import PickUp
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reflex import Reflex
from cleansheet.keeper.simulated.saves import CONFIDENCE, GetSet, Save
from cleansheet.keeper.simulated.sending import Send
from cleansheet.keeper.simulated.spreading import Spread
from cleansheet.keeper.simulated.upper_body_overlay import UpperBodyOverlay
from cleansheet.keeper.skill import Skill
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints
from cleansheet.physics.arena import Wall
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime import (
    contact,
    entry,
    game_ball,
    handling,
    output,
    saving,
    starting,
    tactics,
    techniques,
)
from cleansheet.runtime import match as matches
from cleansheet.runtime.entry import Summary
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.intent import BUSY, ON_FEET, PERFORM, SAVING
from cleansheet.runtime.match import MatchState
from cleansheet.runtime.state import State
from cleansheet.synthesis.facing import Place

_GIVE = 0.03  # m of gap or overlap between each palm and the place between them, from which they can close
_SNUG = 0.006  # m of that, under which they have closed
_UNSETTLED = 0.002  # m that the ball is kept off that place until then
_NET = 0.02  # m, half the thickness of the net
_UPRIGHT = 0.7  # m, the least height of a standing keeper's centre of mass
_STILL = 0.08  # m/s
_CROUCHED = 0.02  # m from the height of the set position
_FOLLOW_THROUGH = 0.3  # s for which a ball that he has sent cannot hit him
_CHANGING = (
    "_began_at",
    "_planner",
    "_now",
    "_overlay",
    "_blows",
    "_send",
    "_spread",
    "_sent_at",
    "override",
)


class PhysicsEngine(Engine):
    """To teach him something, append a `Controller` to `supervisor.controllers`."""

    tick = TICK
    columns = (
        "time_s",
        *(f"centre_of_mass_{axis}_m" for axis in "xyz"),
        *(f"{side}_foot_force_{axis}_N" for side in joints.SIDES for axis in "xyz"),
        *(f"{name}_deg" for name in joints.NAMES),
        *(f"{name}_torque_Nm" for name in joints.NAMES),
    )

    def __init__(self, athlete: Athlete, skill: Skill, goal: Goal, state: State) -> None:
        super().__init__(athlete.asset, state)
        self._athlete, self._goal, self._header = athlete, goal, athlete.asset.header
        self._mind, self._intent, self._touch = state.mind, state.mind.intent, state.contact
        self._ball = state.belief.ball
        senses = Senses.of(skill, int(state.dice.a))
        self._planner = planner = Planner(athlete, skill, goal, senses)
        footing = skills(athlete.body, athlete.set_qpos, policies=athlete.policies, senses=senses)
        legs = footing[0].legs
        saves = Save(planner, legs), Reflex(planner, legs), LegBlock(planner)
        self._send, self._spread, self._sent_at = Send(legs), Spread(legs), -math.inf
        others = GetSet(planner), PickUp(planner, legs), self._send, self._spread
        footing.sort(key=lambda skill: -skill.highest_bid)  # The rest then seldom need to be asked.
        self.supervisor = Supervisor([*saves, *others, *footing])
        self.override: Floats | None = None
        """Servo targets that are used instead of the controllers', for as long as they are set."""
        self._overlay, self._stance = UpperBodyOverlay(), legs.stance
        self._blows: list[tuple[int, Vec, Vec]] = []
        self._began_at: Place | None = None

    @property
    def ground_forces(self) -> Floats:
        """(2, 3): on each foot, in newtons."""
        return self.sim.foot_forces

    @property
    def hand_targets(self) -> Floats | None:
        """(2, 3): the centre of the ball that each hand is reaching for, if any."""
        return self._planner.hand_targets

    def activity_name(self, activity: int) -> str:
        return self.supervisor.active.name if self.supervisor.active else "balance"

    def set_for(self, ball: Vec) -> None:
        place, athlete = starting.station(self.state, ball), self._athlete
        if place != self._began_at:
            posts = tuple((vec.at(ends, 0), vec.at(ends, 1), POST_RADIUS) for ends in self._goal.frame)
            qpos = carried(athlete.set_qpos, place)
            self.sim = Simulation(
                athlete.body, qpos, targets=athlete.set_targets, posts=posts, walls=_net(self._goal)
            )
            self._now, self._began_at = Situation(self.sim, place), place
        self._write_report()
        super().set_for(ball)

    def step_with_game(self, given: Input) -> Summary:
        header, state = self._header, self.state
        if state.ticks == 0:
            self.set_for(game_ball.to_goal(state.settings, _vec(given.ball)))
        game_ball.take(header, state, given)
        while game_ball.behind(state):
            if game_ball.show(state):
                self._tick()
            if game_ball.sweep(header, state) and self._close_hands():
                self._hold()
            game_ball.feel(state)
        game_ball.give(state, given)
        return entry.summary(state)

    def step_match(self, match: MatchState, given: Input, dt: float) -> Summary:
        header, given.dt = self._header, dt
        matches.begin(match, given)
        while matches.show(header, match, given):
            self._tick()
            if self._sent_at == self.sim.time:
                matches.play_on(match)
            if matches.fly(header, match) and self._close_hands():
                self._hold()
            matches.judge(match)
        output.fill(self.state)
        return entry.summary(self.state)

    def decide(self) -> Floats:
        """The servo targets that his controllers want for the next tick. Each call moves them on by one."""
        targets, ball = self.supervisor.decide(self._now), _vec(self._ball)
        return self._overlay.lay_over(targets, self.sim, self.pose, ball, free=self._free())

    def measure(self) -> Floats:
        sim = self.sim
        return np.concatenate(
            [[sim.time], sim.centre, sim.foot_forces.ravel(), np.degrees(sim.angles), sim.torques]
        )

    @property
    def added(self) -> list[Controller]:
        return [one for one in self.supervisor.controllers if not rollback.is_ours(type(one))]

    def add(self, controllers: list[Controller]) -> None:
        self.supervisor.controllers += controllers

    def snapshot(self) -> bytes:
        parts = [getattr(self, name) for name in _CHANGING]
        return rollback.dumps((self.sim.snapshot(), vars(self.supervisor), parts), self._shared())

    def restore(self, snapshot: bytes) -> None:
        sim, supervisor, parts = rollback.loads(snapshot, self._shared())
        self.sim.restore(sim)
        vars(self.supervisor).update(supervisor)
        vars(self).update(zip(_CHANGING, parts, strict=True))

    def _shared(self) -> list[object]:
        """What a snapshot only refers to: it never changes, is restored apart, or is the user's."""
        planner, fixed = (
            self._planner,
            (self._athlete, self._athlete.moves, self._athlete.policies, self._stance),
        )
        return [
            *fixed,
            planner.skill,
            planner.goal,
            built_in_preconditions(),
            self.sim,
            *self.added,
        ]

    def _tick(self) -> None:
        header, state, sim, planner, send = self._header, self.state, self.sim, self._planner, self._send
        wanted, version, held, struck = ticking.think(header, state)
        if sim.holding and not held:
            send.let_go(sim)
        if struck and not self._blows:  # A catch has its own, in place of its touches.
            links, blows = self._athlete.build.shape.joints, self._touch.blows[:struck]
            self._blows = [(int(links[hit.what]), _vec(hit.centre), _vec(-hit.impulse)) for hit in blows]
        while self._blows:
            sim.strike(*self._blows.pop())
        if wanted:
            hedging.straighten(state)
            planner.offer(sim, self._intent, self._report.offer)
            saving.weigh(self._mind, self._report, header, state.ticks * TICK)
            tactics.keep_the_laws(self._mind, state.scene, self._report, state.settings, state.ticks * TICK)
        self._spread.wanted = None
        if version != planner.version and self._intent.action == PERFORM and self._intent.begins:
            self._perform(int(self._intent.technique))
        planner.take_up(sim, self._intent)
        if send.errand:
            self._now.goal, self._mind.sent_at = _vec(self._report.stopping_place), sim.time + 2.0 * TICK
        elif not planner.begun:
            self._now.goal = ticking.head_for(state)
        sim.step(self.decide() if self.override is None else self.override, steps=STEPS)
        sent = send.released(self._now) if send.one_handed else None
        self._write_report()
        if ticking.moved(header, state, send.one_handed):
            touch, slip = self._touch, self._touch.slip.copy()
            self._settle()
            touch.ball[0] += quat.rotate(body.rotation(self.pose, h.HAND[0]), _vec(touch.slip - slip))
        if sent is not None:
            handling.release(header, state, (_vec(sent[0]), _vec(sent[1]), _vec(sent[2])))
            self._mind.sent_at, self._sent_at = sim.time - TICK, sim.time
        if sim.time < self._sent_at + _FOLLOW_THROUGH + 2.0 * TICK:
            self._touch.passes_through = sim.time < self._sent_at + _FOLLOW_THROUGH

    def _perform(self, technique: int) -> None:
        if practice := self._athlete.practice.get(technique):
            (x, _, z), foot = _vec(self._intent.point), self._send.foot(self._now)
            self._send.errand = practice.errand(foot, complex(z, x))
        else:
            self._spread.wanted = int(technique >= len(techniques.NAMES)), float(self._intent.place[1])

    def _close_hands(self) -> bool:
        """Only if both palms are about a ball's width apart. Its whole momentum then goes into them."""
        grasp = self._touch.grasp
        if self._gap(centre := _vec(grasp.pocket)) > _GIVE:
            return False
        self.sim.hold()
        # The ball joins the body at the speed of the hands, so they are given only the rest.
        rest = _vec(0.5 * MASS * (grasp.incoming - self.sim.ball_velocity))
        self._blows = [(hand, centre, rest) for hand in h.HAND]
        return True

    def _hold(self) -> None:
        contact.hold(self._touch, self._header.model, self.pose)
        self._settle()

    def _settle(self) -> None:
        """The ball is not his until both palms have closed on it."""
        touch = self._touch
        if (
            not touch.secure
            and math.hypot(*touch.slip) < _UNSETTLED
            and self._gap(_vec(touch.ball[0])) > _SNUG
        ):
            touch.slip[:] = 0.0, _UNSETTLED, 0.0

    def _gap(self, centre: Vec) -> float:
        """How far the worse palm is off a ball there, or into it."""
        palms = self._athlete.build.shape.palms
        places = (body.point(self.pose, h.HAND[side], vec.at(palms, side)) for side in (0, 1))
        return max(abs(math.dist(place, centre) - RADIUS) for place in places)

    def _save(self, move: int) -> tuple[str, bool]:
        return self._athlete.moves.moves[move].nearest.name, False

    def _write_report(self) -> None:
        sim, planner, active = self.sim, self._planner, self.supervisor.active
        free = self._free() and not self._send.errand
        phase, standing = SAVING if planner.begun else ON_FEET if free else BUSY, free and not planner.plan
        settled = standing and self.activity == "balance" and self._settled()
        place = stop = planner.place(sim)
        if isinstance(active, Run):
            place, stop = active.places(self._now)
        ticking.describe(self._header, self.state, (place, stop, self._now.goal), phase, standing, settled)
        self._athlete.pose(sim.qpos, self.pose)
        planner.retargeter.apply(self.pose, sim, self._athlete.build)
        if planner.choice:
            choice = self._report.choice
            (choice.move, choice.side, choice.start), planner.choice = planner.choice, None
            choice.version = self.state.ticks + 1

    def _settled(self) -> bool:
        sim = self.sim
        return math.hypot(*sim.velocity) < _STILL and abs(sim.centre[1] - self._stance.centre[1]) < _CROUCHED

    def _free(self) -> bool:
        """Whether he is upright, under a controller that would give way to a save."""
        active = self.supervisor.active
        upright = bool(self.sim.centre[1] > _UPRIGHT * self._athlete.body.size)
        return upright and (active is None or active.commitment(self._now) < CONFIDENCE)


def _vec(values: Floats) -> Vec:
    x, y, z = values.tolist()
    return x, y, z


def _net(goal: Goal) -> tuple[Wall, ...]:
    """Its two sides and its back."""
    (left, _, back), (right, top, front) = goal.net.tolist()
    sides = (((x - _NET, 0.0, back), (x + _NET, top, front)) for x in (left, right))
    return *sides, ((left, 0.0, back - _NET), (right, top, back + _NET))
