"""Playing a scripted scene against a fresh keeper."""

from dataclasses import replace
from typing import NamedTuple

from cleansheet.football.attempt import FRAME
from cleansheet.football.goal import Goal
from cleansheet.keeper.evaluation.scenes import Scene
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.replay import Replay
from cleansheet.runtime.entry import SETTLE

_AFTERWARD = 6.0  # s after the attackers' last move within which it must be decided


class Staged(NamedTuple):
    replay: Replay
    counts: bool
    succeeded: bool
    """Those two are `Scene.score`."""


def stage(keeper: Keeper, scene: Scene, goal: Goal, seed: int) -> Staged:
    """Play until it is decided and he stands."""
    match = Match(keeper, goal=goal, seed=seed)
    match.order(scene.order)
    match.shoot(scene.shot, run_up=0.0)
    frames = [match.step(0.0)]
    for players in scene.direct(match, lambda: frames[-1]):
        frames.append(match.step(FRAME, players=players))
    end, stood = match.time + _AFTERWARD, match.time
    while match.time < end and (match.outcome is None or match.time < stood + SETTLE):
        frames.append(match.step(FRAME))
        stood = stood if match.engine.standing else match.time
    touches = [
        event.time - frames[0].time for frame in frames for event in frame.events if event.kind == "touch"
    ]
    replay = replace(Replay.of(match, frames, undecided=True), contact_time=touches[-1] if touches else None)
    return Staged(replay, *scene.score(replay.outcome, frames))
