"""The shots that a pack is recorded from. Each is played out in a match, and kept as what it came to."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from cleansheet.football.ball import AIR, FAST_DRAG, RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.replay import FPS, Replay
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip

Kind = Literal["catch", "parry", "miss"]
Target = tuple[float, float]

_WARNING = 1.15  # s of flight, which is time for his longest dive
_ARRIVING = (9.0, 17.0, 37.0)  # m/s: the slowest ball, the usual one to catch, and the fastest
_HANDLING_MARGIN = 3.5  # m/s by which a ball is slower or faster than he can hold
_MARGIN = 0.17  # m inside the frame at which the outermost targets lie
# Shares of the goal's half width and of its height.
_MISSED = [(across, up) for across in (-0.9, -0.6, 0.6, 0.9) for up in (0.1, 0.45, 0.85)]
_BEATING = (14.0, 17.0, 20.0, 24.0, 28.0, 34.0)  # m/s, tried in turn
_LONGEST = 12.0  # s after which a keeper who is still down is not waited for


@dataclass(frozen=True, eq=False, kw_only=True)
class Take:
    """One shot, from the kick until he is on his feet again."""

    kind: Kind
    target: Target
    source: str
    """The name of the reference save."""
    clip: Clip
    """On his standard skeleton."""
    start: float
    """When he first moves."""
    contact: float
    """When he touches the ball, or for a miss, when it is nearest to a hand."""
    ball: Floats
    """(3,): its centre then."""
    rises: int | None
    """The frame at which he starts to get up, if he has to."""


def targets(goal: Goal, spacing: float) -> list[Target]:
    """A grid over the goal with a column in the middle, at most `spacing` metres apart."""
    half, top = 0.5 * goal.width - _MARGIN, goal.height - _MARGIN
    across = np.linspace(-half, half, 2 * math.ceil(half / spacing) + 1)
    up = np.linspace(RADIUS + 0.01, top, math.ceil((top - RADIUS) / spacing) + 1)
    return [(round(x, 2) + 0.0, round(y, 2)) for y in up.tolist() for x in across.tolist()]


def saved(keeper: Keeper, goal: Goal, target: Target, *, hard: bool, seed: int) -> Take | None:
    """His save of a long shot that he reads at once, or None if no hand gets to it.

    A `hard` one arrives faster than he can hold.
    """
    slowest, usual, fastest = _ARRIVING
    handling = keeper.skill.handling
    # A ball that is only just too fast may stop on one palm and be held at the second try.
    speeds = [handling + more * _HANDLING_MARGIN for more in (1, 2, 4)]
    sure = keeper.replace(level=replace(keeper.skill, reaction=0.0, reading=0.0, hand_error=0.0), offset=0.0)
    for speed in speeds if hard else [min(handling - _HANDLING_MARGIN, usual)]:
        match = Match(sure, goal=goal, seed=seed)
        match.step(0.5)  # Once play has begun he stays on his line, rather than start where the ball suits.
        origin = (0.0, RADIUS, _range(min(max(speed, slowest), fastest)))
        take = _take(match, Shot.at(*target, time=_WARNING, origin=origin), target)
        if take is None or take.kind != "catch":
            break
    return take if take and take.kind != "miss" else None


def misses(keeper: Keeper, goal: Goal, *, seed: int) -> Iterator[Take]:
    """For points toward each post, his try for the slowest penalty that beats him untouched.

    He reads it rightly, so that each is a dive toward its ball, which his reaction or an offset spoils.
    """
    keeper = keeper.replace(level=replace(keeper.skill, reading=0.0))
    for across, up in _MISSED:
        target = round(0.5 * across * goal.width, 2), round(max(up * goal.height, RADIUS), 2)
        for speed in _BEATING:
            take = _take(Match(keeper, goal=goal, seed=seed), Shot.at(*target, speed=speed), target)
            if take and take.kind == "miss":
                yield take
                break


def palms_of(bodies: Floats, build: Build) -> Floats:
    """(frames, 2, 3): the middle of each palm."""
    hands = bodies[:, list(h.HAND)]
    return hands[..., 4:] + quaternions.rotate(hands[..., :4], build.shape.palms)


def _range(arriving: float) -> float:
    """From how far a ball that arrives at this speed takes `_WARNING`. A slow one arrives slower."""
    drag = AIR * FAST_DRAG
    return -math.log(1.0 - drag * arriving * _WARNING) / drag


def _take(match: Match, shot: Shot, target: Target) -> Take | None:
    match.shoot(shot, run_up=0.0)
    frames = [match.step(0.0)]
    while match.outcome is None or not match.engine.standing:
        if len(frames) > _LONGEST * FPS:
            return None
        frames.append(match.step(1.0 / FPS))
    replay = Replay.of(match, frames)
    meeting = _meeting(replay)
    if replay.decision is None or meeting is None or replay.decision.start >= meeting[1]:
        return None
    if meeting[0] == "miss" and replay.decision.clip == "reflex":
        return None
    clip = replay.cast.standard_clip(replay.bodies, replay.grips, fps=FPS, name=replay.decision.clip)
    return Take(
        kind=meeting[0],
        target=target,
        source=replay.decision.clip,
        clip=clip,
        start=replay.decision.start,
        contact=meeting[1],
        ball=meeting[2],
        rises=next((index for index, frame in enumerate(frames) if frame.activity == "get up"), None),
    )


def _meeting(replay: Replay) -> tuple[Kind, float, Floats] | None:
    """What came of it, when and where. None for what a pack has no use for, such as a block."""
    touch = next((event for event in replay.events if event.kind == "touch"), None)
    if touch is None:
        if replay.outcome != "goal":
            return None
        crossed = next(event.time for event in replay.events if event.kind == "goal")
        palms = palms_of(replay.bodies, replay.cast.build)
        gaps = np.linalg.norm(palms - replay.ball[:, None], axis=-1).min(axis=1)
        nearest = int(gaps[: math.ceil(crossed * FPS) + 1].argmin())
        return "miss", nearest / FPS, replay.ball[nearest]
    if replay.outcome not in ("caught", "parried") or not str(touch.part).endswith(("palm", "fingers")):
        return None
    return "catch" if replay.outcome == "caught" else "parry", touch.time, np.array(touch.position)
