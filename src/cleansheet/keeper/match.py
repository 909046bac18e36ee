"""A keeper, a ball and a goal, stepped by the host's clock."""

import math
from collections.abc import Iterable

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.football import collisions, obstacles
from cleansheet.football.ball import POSITION, VELOCITY
from cleansheet.football.goal import Goal
from cleansheet.football.shot import PENALTY_SPOT, Shot
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper import positioning
from cleansheet.keeper.engine import Decision, Reading
from cleansheet.keeper.frame import Frame, between
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.live_ball import LiveBall
from cleansheet.keeper.perception import Eyes
from cleansheet.keeper.rebound import Rebound, harmless
from cleansheet.keeper.referee import Event, Outcome, Referee
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

RUN_UP = 0.5  # s before a penalty, in which a keeper may go early
_LONGEST_STEP = 60.0  # s
_LONGEST_SHOT = 15.0  # s after which a ball that has not gone in is not going to
_LONGEST_WAIT = 40.0  # s from the kick after which a keeper who cannot get back is not waited for
_REFRESH = (2.0, 0.1)  # s after which a perfect keeper is told of a ball again, and of one that knuckles
_ONE_IMPACT = 0.1  # s within which several touches are one
_CLOSING = 4.0  # 1/s at which the fingers open; they close three times as fast


class Match:
    """Shot after shot at one keeper. One `seed` gives one match, however it is stepped."""

    def __init__(self, keeper: Keeper | None = None, *, goal: Goal | None = None, seed: int = 0) -> None:
        self.keeper, self.goal = keeper or Keeper(), goal or Goal()
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
        self._rng = np.random.default_rng(seed)
        self.time = 0.0
        self._ticks = 0
        self._now, self._kicked_at, self._told, self._grip = 0.0, 0.0, 0.0, 0.0
        self._impact = -math.inf, 0.0
        self._spot: Vec = PENALTY_SPOT
        self._referee: Referee | None = None
        self._kick: tuple[float, Shot] | None = None
        self._rebound: Rebound | None = None
        self._events: list[Event] = []
        self._set_up(PENALTY_SPOT)

    @property
    def outcome(self) -> Outcome | None:
        """Of the last shot, once it is decided."""
        return self._referee.outcome if self._referee else None

    @property
    def contact_time(self) -> float | None:
        """When he first touched the last shot."""
        return self._referee.contact_time if self._referee else None

    @property
    def decision(self) -> Decision | None:
        """The save that he chose for the last shot."""
        return self.engine.decision

    @property
    def over(self) -> bool:
        """Whether the last shot is decided and he is set for the next. It is so before the first."""
        back = (self.engine.ready and not self._rebound) or self._now > self._kicked_at + _LONGEST_WAIT
        return self._referee is None or (self.outcome is not None and back)

    def place_ball(self, position: Iterable[float]) -> None:
        """Put the ball somewhere, as the host game's players carry it. He takes position to face it."""
        centre = Shot(tuple(position), vec.ZERO).position  # type: ignore[arg-type]
        if self.time == 0.0 and centre != self._spot:
            self._set_up(centre)
        self._take_ball(centre)
        self._referee, self._kick, self._spot, self._rebound = None, None, centre, None
        self._eyes.forget()

    def shoot(self, shot: Shot, *, run_up: float | None = None) -> None:
        """Kick the ball, after `run_up` seconds. It may be done at any frame, whatever he is doing.

        By default only a penalty has a run-up, and only against a keeper who does not know the shot.
        """
        if not isinstance(shot, Shot):
            raise InputError(f"Shoot a Shot, such as Shot.at(3, 2), not {shot!r}.")
        penalty = positioning.is_penalty(shot.position) and not self.keeper.skill.knows_the_shot
        wait = (
            RUN_UP * penalty
            if run_up is None
            else require_number("run_up", run_up, low=0.0, high=_LONGEST_STEP)
        )
        self.place_ball(shot.position)
        self._referee, self._kick, self.engine.decision = Referee(), (self._now + wait, shot), None
        if penalty and wait > 0.0:
            self._eyes.face_penalty(self._now + wait, self.goal)

    def deflect(self, velocity: Iterable[float], *, spin: Iterable[float] = vec.ZERO) -> None:
        """Send the ball off from where it is, as a defender's boot would. It is still the same shot."""
        struck = Shot(PENALTY_SPOT, tuple(velocity), tuple(spin))  # type: ignore[arg-type]
        self._take_ball(self._ball.centre)
        self._ball.state[VELOCITY:] = struck.velocity, struck.spin
        if self._referee is None or self._referee.outcome is not None:
            self._referee, self.engine.decision = Referee(), None
        self._kick, self._kicked_at, self._rebound = None, self._now, None
        self._tell(new_shot=True)

    def step(self, dt: float = 1.0 / 60.0) -> Frame:
        """Play on for `dt` seconds."""
        self.time += require_number("dt", dt, low=0.0, high=_LONGEST_STEP)
        while self._now < self.time - 1e-9:
            if self._now + self.engine.tick > self.time + 1e-9:  # This frame falls inside the tick.
                self._earlier = self._snapshot()
            self._tick()
        pose, ball, rotation, held = self._snapshot()
        if self._now > self.time + 1e-9:
            share, earlier = 1.0 - (self._now - self.time) / self.engine.tick, self._earlier
            pose, ball = between(earlier[0], pose, share), earlier[1] + share * (ball - earlier[1])
            rotation = quaternions.slerp(earlier[2], rotation, share)
            held = held and earlier[3]
        events, self._events = tuple(self._events), []
        activity = self.engine.activity
        return Frame(self.time, ball, rotation, held, events, activity, pose, self._grip, self.keeper.cast)

    def _snapshot(self) -> tuple[Floats, Floats, Floats, bool]:
        ball = self._ball
        return self.engine.pose.copy(), ball.state[POSITION].copy(), ball.rotation[0].copy(), ball.held

    def _set_up(self, ball: Vec) -> None:
        self.engine = self.keeper.start(self.goal, ball)
        self._ball = LiveBall(ball, self.keeper.build, self.goal, self.engine.pose)
        self._eyes = Eyes(self.keeper.skill, self.keeper.offset, ball, self._rng)
        self._earlier = self._snapshot()

    def _take_ball(self, centre: Vec) -> None:
        if self._ball.held:
            self._ball.let_go(self.engine.pose)
            self.engine.let_go()
        self._ball.state[:], self._ball.wake = (centre, vec.ZERO, vec.ZERO), None
        self._earlier = self._earlier[0], np.array(centre), self._earlier[2], False

    def _tell(self, *, new_shot: bool) -> None:
        self._told = self._now
        if self.keeper.skill.knows_the_shot:
            self._eyes.know(self._now, self._ball.state, new_shot=new_shot)

    def _tick(self) -> None:
        ball, engine, began = self._ball, self.engine, self._now
        if self._kick and began >= self._kick[0] - 1e-9:
            shot, self._kick, self._kicked_at = self._kick[1], None, began
            ball.state[:], ball.wake = shot.state(), shot.wake()
            self._events.append(Event("kick", began, shot.position, shot.speed))
            self._tell(new_shot=True)
        self._eyes.see(began, ball.centre, body.position(engine.pose, h.HEAD))
        live = self._referee is not None and self._referee.outcome is None
        if (live and not ball.held) or self._referee is None:
            if live and self._kick is None and began - self._told > _REFRESH[ball.wake is not None]:
                self._tell(new_shot=False)
            engine.advance(began, self._eyes.ball, self._eyes.reading if live else None)
        elif loose := self._loose_ball():
            engine.advance(began, ball.centre, loose)
        else:  # He has dealt with that shot, and expects the next from the same spot.
            engine.advance(began, self._spot, None)
        self._ticks += 1
        self._now = self._ticks * engine.tick
        velocity = ball.velocity
        hits = ball.advance(engine.pose, engine.tick, pinned=self._referee is None or self._kick is not None)
        if self._referee:
            if hits:
                self._judge(self._referee, hits, began, velocity)
            if live:
                self._decide(self._referee)
        closing = 3.0 * _CLOSING if ball.held else -_CLOSING
        self._grip = min(max(self._grip + closing * engine.tick, 0.0), 1.0)

    def _loose_ball(self) -> Reading | None:
        loose = None
        if self._rebound and not self._ball.held:
            loose = self._rebound.read(self._now, self._ball.state, body.position(self.engine.pose, h.HIPS))
        if loose is None:
            self._rebound = None
        return loose

    def _judge(self, referee: Referee, hits: list[list[float]], began: float, velocity: Vec) -> None:
        ball, engine = self._ball, self.engine
        for hit in hits:
            what, time = int(hit[collisions.WHAT]), began + hit[collisions.TIME]
            centre, normal, impulse = (
                (hit[at], hit[at + 1], hit[at + 2])
                for at in (collisions.CENTRE, collisions.NORMAL, collisions.IMPULSE)
            )
            if event := referee.record(what, time, centre, hit[collisions.CLOSING]):
                self._events.append(event)
            if what < 0:
                continue
            engine.struck(what, centre, vec.scale(impulse, -1.0))
            if time > self._impact[0] + _ONE_IMPACT:  # The first palm slows the ball for the second.
                self._impact = time, vec.length(velocity)
            if referee.both_palms(what, time, normal, engine.pose) and referee.outcome != "goal":
                pocket = ball.pocket_at(engine.pose, what, centre, hit[collisions.TIME] / engine.tick)
                if pocket and self._impact[1] <= self.keeper.skill.handling and engine.hold(pocket, velocity):
                    ball.hold(engine.pose)
                    referee.so_far = "caught"  # Too late to count, if it was a rebound.
                    self._events.append(Event("catch", time, centre, self._impact[1]))
                    return
        if any(hit[collisions.WHAT] != obstacles.GROUND for hit in hits):
            self._tell(new_shot=False)

    def _decide(self, referee: Referee) -> None:
        """A shot that has not crossed the line is over once he stands and the ball is no threat."""
        ball = self._ball
        if ball.held and ball.centre[2] < collisions.OVER_THE_LINE:
            what = obstacles.GOAL if self.goal.contains(*ball.centre[:2]) else obstacles.OUT
            self._events += filter(None, [referee.record(what, self._now, ball.centre, 0.0)])
        elif self._kick is None and self._done_with_it():
            referee.settle(referee.so_far)
            self._rebound = Rebound(self._now)

    def _done_with_it(self) -> bool:
        if self._now > self._kicked_at + _LONGEST_SHOT:
            return True
        return self.engine.standing and (self._ball.held or harmless(self._ball.state))
