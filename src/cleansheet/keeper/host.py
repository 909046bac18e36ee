"""What `Match` and `LiveKeeper` share: a keeper's state, his frames, his orders and his snapshots."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from time import perf_counter
from typing import Any, Literal

import numpy as np

from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.football.goal import Goal
from cleansheet.football.shot import three_numbers
from cleansheet.geometry.records import Bytes, Record, memory_of
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.keeper import snapshots
from cleansheet.keeper.engine import Decision, Engine
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.keeper import Keeper, Placement, start_engine
from cleansheet.keeper.players import Player, write_players
from cleansheet.keeper.referee import event_of
from cleansheet.runtime import orders
from cleansheet.runtime.entry import Summary
from cleansheet.runtime.game_ball import LONGEST_STEP, Input
from cleansheet.runtime.state import State

Order = Literal["go", "stay", "play", "penalty", "dive", "shot", "rush", "roll", "throw", "punt", "kick"]

RUN_UP = 0.5  # s before a penalty, in which a keeper may go early


class Host(ABC):
    keeper: Keeper
    goal: Goal
    time: float
    engine: Engine
    _memory: Bytes
    _state: State

    def __init__(self, keeper: Keeper | None, goal: Goal | None, seed: int, at: Vec, heading: float) -> None:
        if not isinstance(keeper, Keeper | None):
            raise InputError(f'The keeper must be a Keeper, such as Keeper(level="pro"), not {keeper!r}.')
        if not isinstance(goal, Goal | None):
            raise InputError(f"The goal must be a Goal, such as Goal(3, 2), not {goal!r}.")
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise InputError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
        self._start(keeper or Keeper(), Placement(goal or Goal(), at, heading), seed)

    @property
    def decision(self) -> Decision | None:
        """The save that he chose for the last shot."""
        return self.engine.decision

    def order(self, order: Order, *, to: Iterable[float] | None = None, after: float = RUN_UP) -> None:
        """Tell him to `go` to a place, `stay` on his line, `play` for himself again, face a `penalty` or get
        ready for a `shot` that is kicked `after` so many seconds, or `dive` for the point `to` now. He can
        also `rush` at the ball, and `roll`, `throw` or `punt` one that he holds, or `kick` one, `to` a place.

        If he cannot, an `InputError` says why, and nothing has changed. For a place that is beyond him he
        does his best, with an `InputWarning`.
        """
        if not isinstance(order, str) or order not in orders.ORDERS:
            raise InputError(f"There is no order {order!r}. Use {', '.join(orders.ORDERS)}.")
        if (to is None) == (orders.ORDERS.index(order) in orders.NEED_A_POINT):
            raise InputError(f"The order {order!r} {'needs' if to is None else 'takes no'} to=(x, y, z).")
        point = ZERO if to is None else three_numbers("place", to)
        wait = require_number("after", after, low=0.0, high=LONGEST_STEP)
        refusal = orders.obey(self.engine.asset.header, self._state, orders.ORDERS.index(order), point, wait)
        if refusal == orders.BEYOND_HIM:
            warnings.warn(orders.REFUSALS[refusal], InputWarning, stacklevel=2)
        elif refusal:
            raise InputError(f"He cannot {order}. {orders.REFUSALS[refusal]}")

    def snapshot(self) -> bytes:
        """All of his state, for `restore`. It is for this keeper and goal, and this version."""
        return snapshots.pack(self._memory, self.engine.snapshot())

    def restore(self, snapshot: bytes) -> None:
        """Go back, or forward, to a snapshot. One that does not fit is refused, and nothing changes."""
        record, extra = snapshots.unpack(snapshot, self._memory)
        self.engine.restore(extra)
        self._memory.data[:] = record
        self.time = float(self._state.host.time)

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle is the choices and a snapshot. What is prepared is shared, or prepared again."""
        return {
            "keeper": self.keeper,
            "placement": self._placement,
            "added": self.engine.added,
            "snapshot": self.snapshot(),
        }

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self._start(stored["keeper"], stored["placement"], 0)
        self.engine.add(stored["added"])
        self.restore(stored["snapshot"])

    @abstractmethod
    def _start(self, keeper: Keeper, placement: Placement, seed: int) -> None:
        """Make the records, and `_attach` them."""

    def _attach(self, whole: Record, state: State, keeper: Keeper, placement: Placement, seed: int) -> None:
        """`whole` is the record that a snapshot holds, which begins with `state`."""
        self.keeper, self.goal, self.time, self._placement = keeper, placement.goal, 0.0, placement
        self.engine = start_engine(keeper, state, placement, self.goal.penalty_ball, seed=seed)
        self._memory, self._state, self._given = memory_of(whole), state, Input.new(may_handle=True)
        self._others, self._choice, shown = False, 0, state.output
        self._shown = shown.body, shown.ball, shown.ball_velocity, shown.ball_rotation

    def _see(self, players: Iterable[Player], may_handle: bool) -> None:
        """Most steps have no players, and writing none would take as long as the step."""
        others = players != () or may_handle is not True
        if others or self._others:
            write_players(self._given, players, may_handle)
            self._others = others

    def _frame(self, summary: Summary, began: float) -> Frame:
        """`began` is the clock's time before the step."""
        time, grip, held, activity, count, choice = summary
        if choice != self._choice:
            self._choice, self.engine.plan_ms = choice, 1000.0 * (perf_counter() - began)
        body, ball, velocity, rotation = self._shown
        frame = Frame.__new__(Frame)  # A frozen dataclass's own constructor costs a tenth of a frame.
        frame.__dict__.update(
            time=time,
            ball=ball.copy(),
            ball_rotation=rotation.copy(),
            held=held,
            events=tuple(map(event_of, self._state.events.entries[:count])) if count else (),
            activity=self.engine.activity_name(activity),
            body=body.copy(),
            grip=grip,
            _cast=self.keeper.cast,
            ball_velocity=velocity.copy(),
        )
        self.time = time
        return frame
