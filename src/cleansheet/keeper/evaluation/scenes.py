"""Scripted attackers: a dribbler, a cross and a second shot. They are assumed, not drawn from real data.

A `Scene` is what was drawn. Its `direct` is a generator that plays the attackers' part in a `Match`: it kicks
the ball, and gives the players for each frame.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from cleansheet.football.aim import kick_for_time
from cleansheet.football.attempt import FRAME, Attempt
from cleansheet.football.ball import RADIUS, rolling_spin
from cleansheet.football.collisions import OVER_THE_LINE
from cleansheet.football.flight import predict
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry import vec
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.host import Order
from cleansheet.keeper.match import Match
from cleansheet.keeper.players import Player
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing

Players = tuple[Player, ...]
Latest = Callable[[], Frame]

_AGILITY = 8.0  # m/s² of an attacker
_AT_HIS_FEET = 0.6  # m
_STRIDE = 0.35  # s between two touches, at the least
_TOUCH = 0.9  # m/s faster than he runs that he plays the ball on
_HEAVY_TOUCH = 3.2
_SIDESTEP = math.radians(50.0)  # by which he takes it round the keeper
_CHIP_FROM = 4.0  # m that the keeper must be off his line, for a chip to be worth trying
_SIX_YARDS = 0.5  # of the penalty spot's distance
_CATCHABLE = (0.3, 2.6)  # m
_SURE = (4.5, 0.7)  # m/s and s of delay with which any keeper gets to a ball
_HOPELESS = (7.0, 0.3, 1.0, 2.9)  # m/s, s of delay, m of reach and m of height with which none does
_LONGEST_CROSS = 4.0  # s
_SECOND_SHOT = 1.0  # s after the parry


@dataclass(frozen=True, kw_only=True)
class Scene(Attempt):
    """Its `shot` is the first kick."""

    aim: Vec
    """Where the ball is meant to go in the end."""
    speed: float
    order: Order = "play"
    """What the keeper is told beforehand."""

    def direct(self, match: Match, latest: Latest) -> Iterator[Players]:
        """Ends when the attackers have no more to do."""
        raise NotImplementedError

    def score(self, outcome: str, frames: list[Frame]) -> tuple[bool, bool]:
        """Whether the scene counts, and whether he did his job in it."""
        return True, outcome != "goal"


@dataclass(frozen=True, kw_only=True)
class Dribble(Scene):
    """He runs at the goal, and `shoots`, `chips` or `goes round`, as its `kind` says."""

    pace: float
    shoots_from: float
    """Metres from the goal."""
    nerve: float
    """Metres from the keeper at which he acts sooner."""
    heavy_from: float
    """Metres from the goal within which his next touch is too heavy."""

    def direct(self, match: Match, latest: Latest) -> Iterator[Players]:
        velocity = vec.scale(vec.unit(self.shot.velocity), self.pace)
        spot = vec.step(_level(self.shot.position), vec.unit(velocity), -0.8 * _AT_HIS_FEET)
        touched, heavy, rounded = match.time, self.heavy_from, False
        while match.contact_time is None and match.outcome is None and latest().ball[2] > RADIUS:
            frame = latest()
            ball, keeper = _level(vec.of(frame.ball)), _level(body.position(frame.body, h.HIPS))
            if vec.distance(spot, ball) < _AT_HIS_FEET and match.time > touched + _STRIDE:
                close, ahead = vec.distance(ball, keeper) < self.nerve, vec.unit(vec.scale(ball, -1.0))
                if self.kind == "goes round" and close and not rounded:
                    way = facing.turned(ahead, math.copysign(_SIDESTEP, -self.aim[0]))
                    _play_on(match, vec.scale(way, self.pace + _TOUCH))
                    touched, rounded = match.time + 0.5 * _STRIDE, True
                elif close or rounded or vec.length(ball) < self.shoots_from:
                    self._finish(match, vec.of(frame.ball), keeper, rounded)
                    break
                else:
                    slips = vec.length(ball) < heavy
                    _play_on(match, vec.scale(ahead, self.pace + (_HEAVY_TOUCH if slips else _TOUCH)))
                    touched, heavy = match.time, 0.0 if slips else heavy
            lead = vec.step(ball, _level(vec.of(frame.ball_velocity)), 0.3)
            wanted = vec.scale(vec.unit(vec.sub(lead, spot)), self.pace)
            velocity = vec.toward(velocity, wanted, _AGILITY * FRAME)
            spot = vec.step(spot, velocity, FRAME)
            yield (Player(spot, velocity, has_ball=True),)

    def _finish(self, match: Match, ball: Vec, keeper: Vec, rounded: bool) -> None:
        x, y, _ = self.aim
        if rounded:
            shot = Shot.at(0.6 * x, 0.3, speed=0.8 * self.speed, origin=ball)
        elif self.kind == "chips" and keeper[2] > _CHIP_FROM:
            shot = Shot.at(0.3 * x, 0.5 * match.goal.height, time=0.85 + 0.04 * vec.length(ball), origin=ball)
        else:
            shot = Shot.at(x, y, speed=self.speed, origin=ball)
        match.deflect(shot.velocity)


@dataclass(frozen=True, kw_only=True)
class Cross(Scene):
    """Its `kind` is `within reach`, `challenged`, `out of reach` or `marginal`."""

    rival: Vec | None
    """Where an attacker waits for it."""

    def direct(self, match: Match, latest: Latest) -> Iterator[Players]:
        side, end = math.copysign(1.0, self.shot.position[0]), match.time + _LONGEST_CROSS
        while (
            match.outcome is None and side * latest().ball[0] > -2.0 * match.goal.width and match.time < end
        ):
            yield (Player(self.rival),) if self.rival else ()

    def score(self, outcome: str, frames: list[Frame]) -> tuple[bool, bool]:
        """He must claim or punch one that he can reach. Any other he may leave, but not come for and miss."""
        kinds = {event.kind for frame in frames for event in frame.events}
        dealt_with = bool(kinds & {"catch", "punch"}) or (outcome == "parried" and self.kind == "marginal")
        if self.kind in ("within reach", "challenged"):
            return True, dealt_with and outcome != "goal"
        return True, outcome != "goal" and (dealt_with or not self._came(frames))

    def _came(self, frames: list[Frame]) -> bool:
        """Whether he left his feet or the six-yard box for it, before it had passed the far post."""
        side = math.copysign(1.0, self.shot.position[0])
        near = [frame for frame in frames if side * frame.ball[0] > -0.5 * Goal.width]
        return any(frame.activity in ("jump", "save") or frame.body[h.HIPS, 6] > 3.0 for frame in near)


@dataclass(frozen=True, kw_only=True)
class Rebound(Scene):
    """A second after he has parried the first shot in a dive, a second ball is struck, as in training.

    Its `aim` is across and up from the ground under his hips.
    """

    origin: Vec

    def direct(self, match: Match, latest: Latest) -> Iterator[Players]:
        while match.contact_time is None or match.time < match.contact_time + _SECOND_SHOT:
            if match.outcome in ("goal", "wide", "woodwork") or latest().held:
                return
            yield ()
        hips = _level(body.position(latest().body, h.HIPS))
        away = vec.sub(vec.add(hips, self.aim), self.origin)
        x = self.origin[0] - away[0] * self.origin[2] / away[2]
        most = 0.5 * match.goal.width - 2.0 * RADIUS
        match.shoot(Shot.at(vec.clamp(x, -most, most), self.aim[1], speed=self.speed, origin=self.origin))
        yield ()

    def score(self, outcome: str, frames: list[Frame]) -> tuple[bool, bool]:
        """It counts if there was a second shot, and the first had put him on the ground."""
        kicks = [
            index for index, frame in enumerate(frames) for event in frame.events if event.kind == "kick"
        ]
        dived = len(kicks) == 2 and min(frame.body[h.HIPS, 5] for frame in frames[: kicks[1]]) < 0.4
        return dived, dived and outcome != "goal"


def one_on_one(rng: np.random.Generator, goal: Goal) -> Scene:
    scale, pace = goal.penalty_spot / Goal.penalty_spot, rng.uniform(5.0, 6.5)
    start = facing.turned(
        (0.0, RADIUS, scale * rng.uniform(22.0, 28.0)), math.radians(rng.uniform(-35.0, 35.0))
    )
    velocity = vec.scale(vec.unit(_level(start)), -pace - _TOUCH)
    kind = str(rng.choice(("shoots", "goes round", "chips"), p=(0.6, 0.3, 0.1)))
    aim = (
        rng.choice((-1.0, 1.0)) * goal.width * rng.uniform(0.25, 0.45),
        goal.height * rng.uniform(0.08, 0.6),
        0.0,
    )
    return Dribble(
        Shot(start, velocity, rolling_spin(velocity)),
        kind,
        aim=aim,
        speed=rng.uniform(17.0, 24.0),
        pace=pace,
        shoots_from=scale * (rng.uniform(6.0, 9.0) if kind == "goes round" else rng.uniform(7.0, 12.0)),
        nerve=rng.uniform(3.0, 5.0) if kind != "shoots" else rng.uniform(2.5, 4.5),
        heavy_from=scale * rng.uniform(13.0, 19.0) * (rng.random() < 0.25),
    )


def cross(rng: np.random.Generator, goal: Goal) -> Scene:
    scale, side = goal.penalty_spot / Goal.penalty_spot, rng.choice((-1.0, 1.0))
    corner, deep = rng.random() < 0.4, rng.random() < 0.35
    x, z = (33.5, 0.5) if corner else (rng.uniform(20.0, 32.0), rng.uniform(3.0, 20.0))
    origin = side * scale * x, RADIUS, scale * z
    out = rng.uniform(7.0, 14.0) if deep else rng.uniform(1.5, 5.3)
    aim = scale * rng.uniform(-5.0, 5.0), rng.uniform(1.2, 2.6), scale * out
    time = vec.distance(origin, aim) / rng.uniform(16.0, 21.0) / math.sqrt(scale)
    spin = 0.0, rng.uniform(-30.0, 30.0), 0.0
    shot = Shot(origin, kick_for_time(origin, aim, spin, time), spin)
    kind = _reach(shot, goal)
    rival = None
    if kind == "within reach" and aim[1] > 1.9 and rng.random() < 0.5:
        kind, rival = "challenged", (aim[0], 0.0, aim[2] + 0.5)
    return Cross(shot, kind, aim=aim, speed=shot.speed, rival=rival)


def rebound(rng: np.random.Generator, goal: Goal) -> Scene:
    scale, side = goal.penalty_spot / Goal.penalty_spot, rng.choice((-1.0, 1.0))
    first = Shot.at(
        side * goal.width * rng.uniform(0.22, 0.33),
        goal.height * rng.uniform(0.1, 0.5),
        speed=rng.uniform(26.0, 29.0),
        origin=(rng.uniform(-3.0, 3.0), RADIUS, rng.uniform(19.0, 22.0)),
    )
    aim = rng.uniform(-1.5, 1.5), rng.uniform(0.15, 1.5), 0.0
    origin = scale * rng.uniform(-5.0, 5.0), RADIUS, max(scale, 0.8) * rng.uniform(7.0, 10.5)
    return Rebound(first, "second shot", aim=aim, speed=rng.uniform(14.0, 20.0), origin=origin)


DRAWN = {"one-on-one": one_on_one, "crosses": cross, "rebounds": rebound}


def _reach(shot: Shot, goal: Goal) -> str:
    """Whether a keeper who starts a metre off the middle of his line can get to a cross, by a plain rule."""
    path = predict(shot.state(), FRAME, 180)[:, 0]
    (x, y, z), times, box = path.T, np.arange(len(path)) * FRAME, _SIX_YARDS * goal.penalty_spot
    away, in_play = np.hypot(x, z - 1.0), np.minimum.accumulate(z) > OVER_THE_LINE
    in_box = in_play & (np.abs(x) < 0.5 * goal.width + box) & (z > 1.0) & (z < box)
    if np.any(in_box & (y > _CATCHABLE[0]) & (y < _CATCHABLE[1]) & (away < _SURE[0] * (times - _SURE[1]))):
        return "within reach"
    speed, delay, arm, height = _HOPELESS
    return (
        "marginal"
        if np.any(in_play & (y < height) & (away < speed * (times - delay) + arm))
        else "out of reach"
    )


def _level(point: Vec) -> Vec:
    return float(point[0]), 0.0, float(point[2])


def _play_on(match: Match, velocity: Vec) -> None:
    match.deflect(velocity, spin=rolling_spin(velocity))
