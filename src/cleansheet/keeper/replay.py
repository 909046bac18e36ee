"""A finished save: everything needed to show it, export it and measure it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cleansheet.errors import InputError
from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.formats.prop import Prop
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, frozen
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.dynamics import Dynamics, Instrumented
from cleansheet.keeper.engine import Decision
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.match import Match
from cleansheet.keeper.posts import frame_overlaps
from cleansheet.keeper.referee import Event, Outcome
from cleansheet.motion import humanoid as h
from cleansheet.motion import quality
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.shape import PARTS
from cleansheet.runtime.entry import LONGEST, SETTLE

FPS = quality.RATE
SPRINT = 7.5  # m/s: the bound on his hips' speed while he runs
_PULLING_UP = 0.4  # s after a run for which it holds
_POST_GIVE = 0.01  # m


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Replay:
    """One shot at 60 frames a second, from the set position until he stands. Times are from its start."""

    outcome: Outcome
    contact_time: float | None
    """When he first touched the ball."""
    decision: Decision | None
    """None if he left the ball alone."""
    events: tuple[Event, ...]
    ball: Floats
    """(frames, 3): its centre."""
    ball_rotations: Floats
    held: Bools
    goal: Goal
    bodies: Floats
    """(frames, 22, 7), as `Frame.body`."""
    grips: Floats
    cast: Cast
    dynamics: Dynamics | None = None
    """Centre of mass, joint angles, torques and ground forces, from `record` on the physics engine."""
    activities: tuple[str, ...] = ()
    """Of each frame, if they are known."""

    @classmethod
    def of(cls, match: Match, frames: Sequence[Frame], *, undecided: bool = False) -> "Replay":
        """From the frames that `match` gave, at `FPS`, for its last shot, which may be `undecided` as yet."""
        if match.outcome is None and not undecided:
            raise InputError("The shot is not decided yet. Step the match until it is.")
        start, contact, decision = frames[0].time, match.contact_time, match.decision
        return cls(
            outcome=match.outcome or match.outcome_so_far,
            contact_time=None if contact is None else contact - start,
            decision=decision and replace(decision, start=decision.start - start),
            events=tuple(
                replace(event, time=event.time - start) for frame in frames for event in frame.events
            ),
            ball=frozen([frame.ball for frame in frames]),
            ball_rotations=frozen([frame.ball_rotation for frame in frames]),
            held=frozen([frame.held for frame in frames], np.bool_),
            goal=match.goal,
            bodies=np.array([frame.body for frame in frames]),
            grips=frozen([frame.grip for frame in frames]),
            cast=match.keeper.cast,
            activities=tuple(frame.activity for frame in frames),
        )

    def __repr__(self) -> str:
        return f"Replay({self.outcome}, {len(self.ball)} frames)"

    @property
    def character(self) -> Character:
        return self.cast.character

    @cached_property
    def clip(self) -> Clip:
        """The keeper's motion, on his character's skeleton."""
        return self.cast.rig.from_standard(self._standard)

    def ball_prop(self) -> Prop:
        """The ball, as the node of an exported file."""
        from cleansheet.football.ball_mesh import ball_meshes

        return Prop("Ball", tuple(ball_meshes()), self.ball, quaternions.continuous(self.ball_rotations))

    def quality(self) -> quality.Quality:
        """The measures of his motion, with those that need the ball and the goal.

        The hips' speed leaves out a run, unless that is beyond its own bound of `SPRINT`.
        """
        shape = self.cast.build.shape
        measures = quality.measure_standard(self._standard, shape=shape)
        depths = frame_overlaps(self.bodies, shape, self.goal)
        posts = tuple(
            f"{part.replace('_', ' ')} is {100 * depth:.0f} cm into the goal's frame"
            for part, depth in zip(PARTS, depths.tolist(), strict=True)
            if depth > _POST_GIVE
        )
        grip, held = None, self.held & ~self._doing("send")  # He sends the ball with one hand, or drops it.
        if held.any():
            hands = self.bodies[held][:, list(h.HAND)]
            palms = hands[..., 4:] + quaternions.rotate(hands[..., :4], shape.palms)
            grip = float(np.abs(np.linalg.norm(palms - self.ball[held, None], axis=-1) - RADIUS).max())
        measures = replace(measures, anatomy=measures.anatomy + posts, grip=grip)
        if (running := self._doing("run")).any():
            running = np.convolve(running, np.ones(round(_PULLING_UP * FPS)))[1 : len(running)] > 0.0
            speeds = FPS * np.linalg.norm(np.diff(self.bodies[:, h.HIPS, 4:], axis=0), axis=1)
            measures = replace(
                measures, hip_speed=float(speeds[~running | (speeds > SPRINT)].max(initial=0.0))
            )
        return measures

    def _doing(self, activity: str) -> Bools:
        return np.array([doing == activity for doing in self.activities or [""] * len(self.held)])

    @cached_property
    def _standard(self) -> Clip:
        name = self.decision.clip if self.decision else "set"
        return self.cast.standard_clip(self.bodies, self.grips, fps=FPS, name=name)


def record(match: Match, shot: Shot) -> Replay:
    """Take `shot`, and play on until it is decided and he stands. He then still has to get back."""
    if not isinstance(match, Match):
        raise InputError(f"Record a Match, as in record(Match(keeper), shot), not {match!r}.")
    match.shoot(shot)
    frames = [match.step(0.0)]
    standing = 0
    gauge = match.engine if isinstance(match.engine, Instrumented) else None
    samples = [gauge.measure()] if gauge else []
    while match.outcome is None or (standing < round(SETTLE * FPS) and len(frames) < round(LONGEST * FPS)):
        frames.append(match.step(1.0 / FPS))
        standing = standing + 1 if match.engine.standing else 0
        if gauge:
            samples.append(gauge.measure())
    times = np.array([frame.time for frame in frames])
    dynamics = Dynamics.at(times, gauge.columns, samples) if gauge else None
    return replace(Replay.of(match, frames), dynamics=dynamics)
