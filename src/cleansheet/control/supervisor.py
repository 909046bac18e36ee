"""Hands one body from controller to controller, knowing only what they say of themselves."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from cleansheet.control.controller import STEPS, TICK, Controller, Situation
from cleansheet.geometry.arrays import Floats

Ending = Literal["done", "failed", "outbid"]

_REMEMBERED = 256  # turns


@dataclass(frozen=True)
class Turn:
    """One controller's spell in charge."""

    name: str
    start: float
    end: float
    ending: Ending


class Supervisor:
    """The highest bidder takes charge until it is done, fails or is outbid. Ties go to the first listed.

    One that has a `highest_bid` is not asked when that would lose. While nobody bids, the servos keep their
    last targets.
    """

    def __init__(self, controllers: Iterable[Controller]) -> None:
        self.controllers = list(controllers)
        self.active: Controller | None = None
        self.history: deque[Turn] = deque(maxlen=_REMEMBERED)

    def decide(self, now: Situation) -> Floats:
        """The servo targets for the next `TICK`."""
        if self.active is not None:
            now.elapsed += TICK
            if self.active.postconditions(now):
                self._end(now, "done")
            elif not self.active.as_expected(now):
                self._end(now, "failed")
        to_beat = 0.0 if self.active is None else self.active.commitment(now)
        if to_beat < 1.0 and (winner := self._auction(now, to_beat)):
            self._end(now, "outbid")
            self.active, now.elapsed = winner, 0.0
            winner.begin(now)
        return now.sim.targets if self.active is None else self.active.act(now)

    def step(self, now: Situation) -> None:
        """Decide, and simulate one `TICK`."""
        now.sim.step(self.decide(now), steps=STEPS)

    def _auction(self, now: Situation, to_beat: float) -> Controller | None:
        winner = None
        for controller in self.controllers:
            may_win = controller is not self.active and getattr(controller, "highest_bid", 1.0) > to_beat
            if may_win and controller.preconditions(now):
                bid = controller.bid(now)
                if bid > to_beat:
                    winner, to_beat = controller, bid
        return winner

    def _end(self, now: Situation, ending: Ending) -> None:
        if self.active is not None:
            self.history.append(Turn(self.active.name, now.sim.time - now.elapsed, now.sim.time, ending))
        self.active = None
