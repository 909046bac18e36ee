"""A shot's result in words: what happened, and why."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import POST_RADIUS
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.match import Match
from cleansheet.keeper.referee import Event, Outcome
from cleansheet.motion import body

_TITLES = {
    "caught": "Caught",
    "parried": "Parried",
    "blocked": "Blocked",
    "goal": "Goal!",
    "woodwork": "Woodwork",
    "wide": "Missed",
}
_HANDS = ("palm", "fingers")
_CENTRAL = 0.7  # m to either side of him within which a ball is straight at him
_FULL_DIVE = 0.85  # s that he needs, from his first movement, to reach a corner
_CLEARED = 0.3  # s after its last touch by which a ball that is going away has been cleared
_PROMPT = 0.03  # s sooner than he could react, beyond which a first movement is a guess
_KMH = 3.6  # for each m/s


@dataclass(frozen=True, kw_only=True)
class Verdict:
    outcome: Outcome
    title: str
    reason: str
    figures: tuple[str, ...]


def apparent_outcome(events: Sequence[Event], before: Frame, now: Frame) -> Outcome | None:
    """What the crowd already sees. The referee waits until he is up, and may yet say otherwise."""
    if now.held:
        return "caught"
    hits = [event for event in events if event.kind in ("touch", "woodwork")]
    if not hits or now.time < hits[-1].time + _CLEARED or now.ball[2] <= max(before.ball[2], 0.0):
        return None
    parts = [event.part for event in hits if event.part]
    if not parts:
        return "woodwork"
    return "parried" if any(part.endswith(_HANDS) for part in parts) else "blocked"


def verdict_on(outcome: Outcome, match: Match, frames: Sequence[Frame]) -> Verdict:
    """For the shot that `match` is playing, whose `frames` so far include the kick."""
    events = [event for frame in frames for event in frame.events]
    kick = next(event for event in events if event.kind == "kick")
    touches = [event.part for event in events if event.part]
    at_line = min(frames, key=lambda frame: abs(frame.ball[2]))
    if outcome == "goal":
        reason = _why_beaten(match, frames, kick, at_line, touches)
    elif outcome == "caught":
        reason = "Both hands to it, and held."
    elif outcome == "parried":
        reason = _why_not_held(match, frames, touches)
    elif outcome == "blocked":
        reason = f"Kept out with his {touches[0].replace('_', ' ')}."
    elif outcome == "woodwork":
        height = next(event.position[1] for event in events if event.kind == "woodwork")
        reason = "Off the bar." if height > match.goal.height - POST_RADIUS else "Off the post."
    else:
        reason = "Over the bar." if at_line.ball[1] > match.goal.height else "Wide of the post."
    figures = [f"{_KMH * kick.speed:.0f} km/h"]
    if decision := match.decision:
        guessed = decision.start < kick.time + match.keeper.skill.reaction - _PROMPT
        way = {-1: "went to your left", 0: "stayed in the middle", 1: "went to your right"}[decision.side]
        figures.append(f"He {'guessed' if guessed else 'waited'}, and {way}")
        if decision.from_clips:
            figures.append(f"Your clip: {decision.clip}")
    return Verdict(outcome=outcome, title=_TITLES[outcome], reason=reason, figures=tuple(figures))


def _why_not_held(match: Match, frames: Sequence[Frame], touches: Sequence[str]) -> str:
    first = next(index for index, frame in enumerate(frames) if any(event.part for event in frame.events))
    before, after = frames[max(first - 2, 0)], frames[first - 1]
    if math.dist(before.ball, after.ball) > match.keeper.skill.handling * (after.time - before.time):
        return "Too hard to hold."
    hands = {part.split("_")[0] for part in touches if part.endswith(_HANDS)}
    return (
        "Both hands to it, but not cleanly." if len(hands) == 2 else f"Only his {hands.pop()} hand got there."
    )


def _why_beaten(
    match: Match, frames: Sequence[Frame], kick: Event, at_line: Frame, touches: Sequence[str]
) -> str:
    decision, flight = match.decision, at_line.time - kick.time
    across = at_line.ball[0] - body.position(frames[0].body, 0)[0]
    if decision and decision.side * across < 0.0 and abs(across) > _CENTRAL:
        return "He went the wrong way."
    if touches:
        return "He got a touch, but not enough."
    if decision and decision.side and decision.start < kick.time and abs(across) <= _CENTRAL:
        return "He went early, and you went down the middle."
    missed = f"{100 * _nearest_miss(match, frames):.0f} cm"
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
