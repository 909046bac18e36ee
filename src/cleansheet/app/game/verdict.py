"""A shot's result in words: what happened, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.app.game.modes import Corner, InGoal
from cleansheet.app.game.play import HANDS, Play, Result
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import POST_RADIUS
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.match import Match
from cleansheet.keeper.referee import Event
from cleansheet.motion import body

_TITLES = {
    "caught": "Caught",
    "parried": "Parried",
    "blocked": "Blocked",
    "goal": "Goal!",
    "woodwork": "Woodwork",
    "wide": "Missed",
    "wall": "Wall",
}
_CENTRAL = 0.7  # m to either side of him within which a ball is straight at him
_FULL_DIVE = 0.85  # s that he needs, from his first movement, to reach a corner
_PROMPT = 0.03  # s sooner than he could react, beyond which a first movement is a guess
_KMH = 3.6  # for each m/s


@dataclass(frozen=True, kw_only=True)
class Verdict:
    outcome: Result
    title: str
    reason: str
    figures: tuple[str, ...]


def verdict_on(play: Play, frames: Sequence[Frame]) -> Verdict:
    """For a play that has its result, and all its `frames` so far."""
    outcome, match, hits = play.result, play.match, play.hits
    assert outcome is not None
    if not play.shots:
        return Verdict(outcome=outcome, title=_TITLES[outcome], reason=_why_no_shot(play), figures=())
    kick, touches = play.shots[-1], [event.part for event in hits if event.part]
    frames = frames[next(index for index, frame in enumerate(frames) if kick in frame.events) - 1 :]
    at_line = min(frames, key=lambda frame: abs(frame.ball[2]))
    if outcome == "goal":
        reason = _why_beaten(play, frames, kick, at_line, touches)
    elif outcome == "caught":
        reason = "Both hands to it, and held."
    elif outcome == "parried":
        reason = _why_not_held(match, frames, touches)
    elif outcome == "blocked":
        reason = f"Kept out with the {touches[0].replace('_', ' ')}."
    elif outcome == "wall":
        reason = "Aim higher or wider, or hit it more gently so that it dips."
    elif outcome == "woodwork":
        reason = "Off the bar." if hits[-1].position[1] > match.goal.height - POST_RADIUS else "Off the post."
    else:
        reason = "Over the bar." if at_line.ball[1] > match.goal.height else "Wide of the post."
    return Verdict(outcome=outcome, title=_TITLES[outcome], reason=reason, figures=_figures(play, kick))


def _figures(play: Play, kick: Event) -> tuple[str, ...]:
    figures, decision = [f"{_KMH * kick.speed:.0f} km/h"], play.decision
    if len(play.shots) > 1:
        figures.append("From the rebound")
    elif decision and isinstance(play, InGoal):
        early = kick.time - decision.start
        figures.append(f"You went {abs(early):.2f} s {'before' if early > 0.0 else 'after'} the kick")
    elif decision:
        guessed = decision.start < kick.time + play.match.keeper.skill.reaction - _PROMPT
        way = {-1: "went to your left", 0: "stayed in the middle", 1: "went to your right"}[decision.side]
        figures.append(f"He {'guessed' if guessed else 'waited'}, and {way}")
    if decision and decision.from_clips:
        figures.append(f"Your clip: {decision.clip}")
    return tuple(figures)


def _why_no_shot(play: Play) -> str:
    if play.result == "goal":
        return "It went in without a shot."
    if not any(event.part for event in play.events):
        return "The ball got away."
    return "He got to the cross first." if isinstance(play, Corner) else "He took it off your toes."


def _why_not_held(match: Match, frames: Sequence[Frame], touches: Sequence[str]) -> str:
    first = next(index for index, frame in enumerate(frames) if any(event.part for event in frame.events))
    before, after = frames[max(first - 2, 0)], frames[first - 1]
    if math.dist(before.ball, after.ball) > match.keeper.skill.handling * (after.time - before.time):
        return "Too hard to hold."
    hands = {part.split("_")[0] for part in touches if part.endswith(HANDS)}
    return (
        "Both hands to it, but not cleanly." if len(hands) == 2 else f"Only the {hands.pop()} hand got there."
    )


def _why_beaten(
    play: Play, frames: Sequence[Frame], kick: Event, at_line: Frame, touches: Sequence[str]
) -> str:
    match, decision, flight = play.match, play.decision, at_line.time - kick.time
    across = at_line.ball[0] - body.position(frames[0].body, 0)[0]
    who = "You" if isinstance(play, InGoal) else "He"
    if len(play.shots) > 1:
        return "You put the rebound away."
    if any(event.kind == "wall" for event in play.events):
        return "In off the wall."
    if decision and decision.side * across < 0.0 and abs(across) > _CENTRAL:
        return f"{who} went the wrong way."
    if touches:
        return f"{who} got a touch, but not enough."
    missed = f"{100 * _nearest_miss(match, frames):.0f} cm"
    if isinstance(play, InGoal):
        return f"You missed it by {missed}." if decision else "You did not dive."
    if decision and decision.side and decision.start < kick.time and abs(across) <= _CENTRAL:
        return "He went early, and you went down the middle."
    if flight - match.keeper.skill.reaction < _FULL_DIVE:
        return f"Beaten for pace: he was {missed} short."
    if decision is None:
        return "He left it."
    if match.keeper.offset:
        return f"His hands were sent off target, and missed by {missed}."
    return f"Too well placed: he was {missed} short."


def _nearest_miss(match: Match, frames: Sequence[Frame]) -> float:
    """The least gap, in metres, between the ball's path and the ends of his capsules."""
    shape = match.keeper.build.shape
    ends = body.all_capsules(np.array([frame.body for frame in frames[1:]]), shape.joints, shape.ends)
    balls = np.array([frame.ball for frame in frames])
    between = np.linspace(balls[:-1], balls[1:], 8)[:, :, None, None]
    return max(float((np.linalg.norm(ends - between, axis=-1) - shape.radii[:, None]).min()) - RADIUS, 0.01)
