"""The figures of docs/goalkeeping.md. Name some of its parts to run only those."""

import math
import sys
import warnings
from collections import Counter
from dataclasses import replace

import numpy as np

import cleansheet as cs
from cleansheet.football import collisions, obstacles
from cleansheet.geometry import quaternions
from cleansheet.keeper.evaluation import evaluate, suite
from cleansheet.keeper.evaluation.scenes import DRAWN, Scene
from cleansheet.keeper.replay import Replay
from cleansheet.synthesis import facing

FRAME = 1 / 60
PRO = cs.Keeper(level="pro")


def scenes():
    for name, order in (
        ("one-on-one", "play"),
        ("one-on-one", "stay"),
        ("crosses", "play"),
        ("rebounds", "play"),
    ):
        drawn = [replace(scene, order=order) for scene in suite(name, 400)]
        found = evaluate(PRO, drawn, quality=order == "play")
        kinds = ", ".join(
            f"{b.name} {b.rate.saved} of {b.rate.on_target}" for b in found.bands().get("kind", ())
        )
        print(f"{name}, {order}: {found.saved} of {found.on_target} ({kinds})")
        if found.measured:
            print("  out of bounds:", Counter(found.results["failures"][found.results["failures"] != ""]))


def positions():
    near_post = [
        cs.Shot.at(side * x, y, speed=speed, origin=(side * across, 0.11, out))
        for across, out in ((10, 3), (11.5, 3.8), (13, 5))
        for side in (1, -1)
        for x in (3.0, 3.2, 3.4)
        for y in (0.2, 0.6, 1.0, 1.5, 2.0)
        for speed in (22, 25, 28)
    ]
    lobs = [
        cs.Shot.at(x, y, time=1.9, origin=(0, 0.11, 19))
        for x in np.linspace(-1.5, 1.5, 13)
        for y in (0.4, 0.8, 1.2, 1.6, 1.9, 2.1, 2.25)
    ]
    for name, shots in (("near post", near_post), ("lobs", lobs)):
        found = evaluate(PRO, shots, quality=False)
        print(f"{name}: {found.saved} of {found.on_target}")


def distribution():
    for order, distances in (
        ("roll", (8, 20)),
        ("throw", (15, 25, 35)),
        ("punt", (30, 55)),
        ("kick", (12, 35, 55)),
    ):
        for distance in distances:
            errors = {level: [] for level in ("perfect", "pro")}
            for level, seed in [("perfect", 0), *(("pro", seed) for seed in range(10))]:
                match = cs.Match(cs.Keeper(level=level), seed=seed)
                if order == "kick":
                    match.place_ball((2, 0.11, 5.5))
                else:
                    match.shoot(cs.Shot.at(0.1, 1.2, speed=19, origin=(0, 0.11, 18)))
                start = match.step(4.0).ball
                if order != "kick" and match.outcome != "caught":
                    continue
                target = start[::2] + distance * np.array([0.28, 0.96])
                match.order(order, to=(target[0], 0, target[1]))
                frames = [match.step() for _ in range(700)]
                events = [event for frame in frames for event in frame.events]
                release = next(event for event in events if event.kind == "release")
                if order == "roll" or distance < 15:
                    miss = min(math.dist(frame.ball[::2], target) for frame in frames)
                else:
                    miss = math.dist(next(e for e in events if e.kind == "bounce").position[::2], target)
                errors[level].append(100 * miss / distance)
                if level == "perfect":
                    speed, pop = release.speed, Replay.of(match, frames, undecided=True).quality().pop
            print(
                f"{order} {distance} m: {speed:.1f} m/s, pop {100 * pop:.0f} cm; misses by"
                f" {errors['perfect'][0]:.1f}% at perfect, {np.median(errors['pro']):.1f}% at pro"
            )


class Game:
    """A `LiveKeeper` at one end of a pitch, with as much of a `Match` as a scene needs."""

    def __init__(self, goal, at, heading):
        self.live = cs.LiveKeeper(
            PRO, goal=goal, at=at, facing=facing.turned((0.0, 0.0, 1.0), heading), seed=1
        )
        self.goal, self.place, self.time, self.frames = goal, (at[0], heading, at[2]), 0.0, []
        self.hits = np.zeros(collisions.MAX_HITS, collisions.Hit.dtype)

    def shoot(self, shot):
        self.ball, self.outcome, self.contact_time = shot.state(), None, None
        self._show(0.0, (), (0.0, 0.0, 0.0))

    def deflect(self, velocity, spin=(0, 0, 0)):
        self.ball[1:] = velocity, spin

    def step(self, players=()):
        ends, none = np.empty((0, 2, 3)), np.empty(0)
        if not self.frames[-1].held:
            count = collisions.advance(
                self.ball, FRAME, self.goal.size, ends, ends, none, none, none, self.hits
            )
            for what in self.hits["what"][:count]:
                self.outcome = self.outcome or {obstacles.GOAL: "goal", obstacles.OUT: "wide"}.get(what)
        self._show(FRAME, players, tuple(self.ball[1]))

    def _show(self, dt, players, velocity):
        place, heading = self.place, self.place[1]
        moved = [
            replace(
                one,
                position=facing.to_world(place, one.position),
                velocity=facing.turned(one.velocity, heading),
            )
            for one in players
        ]
        ball = facing.to_world(place, tuple(self.ball[0]))
        frame = self.live.step(dt, ball, facing.turned(velocity, heading), players=moved)
        body, back = frame.body.copy(), quaternions.from_rotvec((0.0, -heading, 0.0))
        body[:, :4] = quaternions.multiply(back, body[:, :4])
        body[:, 4:] = quaternions.rotate(back, body[:, 4:] - (place[0], 0.0, place[2]))
        if dt:
            self.ball[:2] = (
                facing.to_local(place, tuple(frame.ball)),
                facing.turned(tuple(frame.ball_velocity), -heading),
            )
        if frame.events:
            self.ball[2], self.contact_time = 0.0, self.contact_time or frame.time
        self.time = frame.time
        self.frames.append(
            replace(frame, body=body, ball=self.ball[0].copy(), ball_velocity=self.ball[1].copy())
        )

    def replay(self):
        frames = [
            frame
            for frame, after in zip(self.frames, self.frames[1:], strict=False)
            if after.time > frame.time
        ]
        return Replay(
            **dict.fromkeys(("outcome", "contact_time", "decision", "events", "ball_rotations")),
            **{name: np.array([getattr(f, field) for f in frames]) for name, field in RECORDED.items()},
            goal=self.goal,
            cast=PRO.cast,
            activities=tuple(frame.activity for frame in frames),
        )


RECORDED = {"ball": "ball", "held": "held", "bodies": "body", "grips": "grip"}


def unbroken(minutes=10, rounds=5):
    """Shots and scenes in turn. Each begins with the ball put down, and he sends any that he holds."""
    warnings.simplefilter("ignore", cs.InputWarning)
    futsal = cs.Goal(3, 2, penalty_spot=6)
    ends = (cs.Goal(), 52.5, -0.5), (cs.Goal(), -52.5, 0.5), (futsal, 20.0, -0.5)
    for seed, (goal, at, heading) in enumerate(ends * rounds, 100):
        game, rng = Game(goal, (at, 0.0, 0.0), heading * math.pi), np.random.default_rng(seed)
        suites = [suite(name, 999, goal=goal, seed=seed) for name in ("open-play", *DRAWN)]
        actions, faults, stuck = 0, Counter(), 0
        while game.time < 60 * minutes:
            attempt, actions, game.frames = suites[rng.integers(4)][actions], actions + 1, []
            x, _, z = attempt.shot.position
            game.shoot(cs.Shot((x, 0.11, z), (0, 0, 0)))
            for _ in range(180):
                game.step()
            stuck += not game.live.engine.standing or game.frames[-1].body[0, 6] < 0.0
            game.shoot(attempt.shot)
            for players in (
                attempt.direct(game, lambda g=game: g.frames[-1]) if isinstance(attempt, Scene) else ()
            ):
                game.step(players)
                if len(game.frames) > 900:
                    break
            for _ in range(210):
                game.step()
            if game.frames[-1].held:
                order, far = (("roll", 12), ("throw", 22), ("punt", 45))[rng.integers(3)]
                target = facing.to_world(game.place, (rng.uniform(-8, 8), 0.0, far * goal.penalty_spot / 11))
                game.live.order(order, to=target)
                for _ in range(270):
                    game.step()
                stuck += game.frames[-1].held
            failures = " ".join(game.replay().quality().failures)
            faults[failures] += bool(failures)
        print(f"{goal.width} m goal at {at}: {actions} actions, {stuck} stuck or in the net, {dict(+faults)}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("scenes", "positions", "distribution", "unbroken"):
        globals()[part]()
