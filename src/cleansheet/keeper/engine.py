"""Python's handle on a live keeper: his state record, and the engine that moves him."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.prepare.packing import Packed
from cleansheet.runtime import contact, entry, perception, techniques
from cleansheet.runtime.entry import Summary
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.intent import FIRST_TECHNIQUE, LEG_BLOCK, REFLEX_SAVE, STAND
from cleansheet.runtime.match import MatchState
from cleansheet.runtime.state import State

_UNCLIPPED = {LEG_BLOCK: "leg_block", REFLEX_SAVE: "reflex"}
_UNCLIPPED |= {FIRST_TECHNIQUE - kind: name for kind, name in enumerate(techniques.NAMES)}


@dataclass(frozen=True, eq=False)
class Reading:
    """A ball's expected flight, for `Engine.advance`."""

    path: Floats
    """(steps, 2, 3): position and velocity every 1/60 s."""
    start: float
    """The time of the first point."""
    hand_errors: Floats
    """(2, 3): by how much each hand will miss its target."""
    guess: bool = False
    """Whether the ball has yet to be kicked."""
    loose: bool = False
    """Whether the ball is his to fetch, if it stops near him."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """The save that an engine chose."""

    clip: str
    side: int
    """+1 toward +X, -1 toward -X, or 0 for a central save."""
    from_clips: bool
    plan_ms: float
    """How long the step took in which he chose it. NaN if that was not timed."""
    start: float
    """The match's time at his first movement."""


class Engine(ABC):
    """Sensing, deciding and touching are the runtime's, whichever it is. Only moving differs."""

    tick: float
    """Seconds between two of its poses."""

    def __init__(self, asset: Packed, state: State) -> None:
        self.asset, self.state, self.plan_ms = asset, state, float("nan")
        self._report = state.report
        self._reading: Reading | None = None

    @cached_property
    def pose(self) -> Floats:
        """His body at the end of his last tick (see `motion.body`), in the goal's space. It is a view."""
        return self.state.pose

    @property
    def decision(self) -> Decision | None:
        choice = self._report.choice
        if not choice.version:
            return None
        move = int(choice.move)
        clip, from_clips = (_UNCLIPPED[move], False) if move < 0 else self._save(move)
        side, start = int(choice.side), float(choice.start)
        return Decision(clip=clip, side=side, from_clips=from_clips, plan_ms=self.plan_ms, start=start)

    @decision.setter
    def decision(self, _: None) -> None:
        self._report.choice.version = 0

    @property
    def activity(self) -> str:
        """The state or controller that is in charge."""
        return self.activity_name(self._report.activity)

    @property
    def standing(self) -> bool:
        """Whether he is on his feet with no save under way."""
        return bool(self._report.standing)

    @property
    def ready(self) -> bool:
        """Whether he is back in the set position."""
        return bool(self._report.set and self.state.mind.intent.action == STAND)

    def set_for(self, ball: Vec) -> None:
        """Before his first tick, stand him where he would be for a still ball."""
        entry.set_for(self.asset.memory, self.state, ball)

    @abstractmethod
    def step_with_game(self, given: Input) -> Summary:
        """As `entry.step_with_game`."""

    @abstractmethod
    def step_match(self, match: MatchState, given: Input, dt: float) -> Summary:
        """As `runtime.match.step`."""

    @abstractmethod
    def activity_name(self, activity: int) -> str: ...

    @property
    def added(self) -> list[Any]:
        """The user's own controllers. A snapshot refers to them, and leaves their state to the user."""
        return []

    def add(self, controllers: list[Any]) -> None:
        return

    def snapshot(self) -> bytes:
        """What it keeps outside the state record."""
        return b""

    def restore(self, snapshot: bytes) -> None:
        return

    # The rest drive him by hand, a tick at a time, with no ball and no perception.

    def advance(self, time: float, ball: Vec, reading: Reading | None) -> None:
        """Move on by one tick from `time`. `ball` is where he believes it to be."""
        state = self.state
        state.ticks, state.scene.may_handle, state.scene.rival = round(time / self.tick), True, np.inf
        belief = state.belief
        belief.ball[:], belief.told = ball, True
        if reading is None or state.contact.held:
            belief.kind = perception.NOTHING
        elif reading is not self._reading:
            path = reading.path[: len(belief.flight.path)]
            belief.flight.start, belief.flight.count, belief.flight.path[: len(path)] = (
                reading.start,
                len(path),
                path,
            )
            belief.kind = perception.GUESSED if reading.guess else perception.SEEN
            belief.version, belief.played, belief.hand_errors[:] = (
                belief.version + 1,
                reading.loose,
                reading.hand_errors,
            )
        self._reading = reading
        self._tick()

    def struck(self, part: int, point: Vec, impulse: Vec) -> None:
        """The ball has hit one of `shape.PARTS` at `point`, and gives it this impulse in N·s."""
        touch = self.state.contact
        blow = touch.blows[min(touch.blow_count, len(touch.blows) - 1)]
        blow.what, blow.centre[:], blow.impulse[:] = part, point, vec.scale(impulse, -1.0)
        touch.blow_count = min(touch.blow_count + 1, len(touch.blows))

    def hold(self, centre: Vec, velocity: Vec) -> bool:
        """Both palms are on a ball at `centre` that came at `velocity`. Returns whether he holds it."""
        touch = self.state.contact
        touch.grasp.centre[:], touch.grasp.pocket[:], touch.grasp.incoming[:] = centre, centre, velocity
        if self._close_hands():
            contact.hold(touch, self.asset.header.model, self.pose)
        return bool(touch.held)

    def let_go(self) -> None:
        """The ball has been taken from his hands."""
        contact.let_go(self.state.contact, self.asset.header.model, self.pose)

    @abstractmethod
    def _tick(self) -> None:
        """As `runtime.step.tick`."""

    @abstractmethod
    def _close_hands(self) -> bool:
        """Whether they close on the ball of `contact.grasp`."""

    @abstractmethod
    def _save(self, move: int) -> tuple[str, bool]:
        """A move's name, and whether it is the user's."""
