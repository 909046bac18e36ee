"""Gets keepers ready on a thread of its own, so that neither compiling nor an upload stalls the game."""

import queue
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cleansheet.app.game import overlays
from cleansheet.app.game.modes import MODES
from cleansheet.app.game.outfield.kits import ATTACK, DEFENCE, dressed
from cleansheet.app.game.session import Game
from cleansheet.errors import InputError
from cleansheet.football.goal import Goal
from cleansheet.keeper.coverage import coverage
from cleansheet.keeper.keeper import Keeper

Changes = Callable[[], Mapping[str, Any]]
"""Gives arguments for `Keeper.replace`, and maybe `rival`: an engine's name or None. It may be slow."""

_WARM_UP = (
    ("perfect", 0.2, 1.3, 0.0),
    ("perfect", 2.6, 0.9, 0.0),
    ("perfect", 1.0, 2.3, 0.5),
    ("pro", -3.4, 2.1, 1.0),
)
"""Level, x, y and power: a catch, a dive, a parry and a goal."""


@dataclass(frozen=True)
class Progress:
    doing: str
    share: float


@dataclass(frozen=True)
class Ready:
    """The keepers to play. After a `problem` they are the ones from before, if there were any."""

    keeper: Keeper | None
    rival: Keeper | None
    problem: str = ""


class DressingRoom:
    """Requests are met in order, and `report` hears of each on this thread."""

    def __init__(self, keeper: Keeper, goal: Goal, report: Callable[[Progress | Ready], None]) -> None:
        self._keeper, self._goal, self._report = keeper, goal, report
        self._ready = Ready(None, None)
        self._warm: set[str] = set()
        self._requests: queue.SimpleQueue[tuple[str, Changes] | None] = queue.SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()  # Ctrl-C does not wait for a compiler.

    def request(self, doing: str, changes: Changes) -> None:
        self._requests.put((doing, changes))

    @property
    def idle(self) -> bool:
        """Whether no request is waiting its turn."""
        return self._requests.empty()

    def close(self) -> None:
        self._requests.put(None)

    def _work(self) -> None:
        for doing, changes in iter(self._requests.get, None):
            self._report(Progress(doing, 0.05))
            problem = ""
            try:
                self._ready = self._prepare(doing, dict(changes()))
            except InputError as error:
                problem = str(error)
            except Exception as error:  # A fault of ours must not end the game or this thread.
                traceback.print_exc()
                problem = f"{doing} failed with {type(error).__name__}. The terminal has the details."
            self._report(Ready(self._ready.keeper, self._ready.rival, problem))

    def _prepare(self, doing: str, changes: dict[str, Any]) -> Ready:
        rival_engine = changes.pop("rival", self._ready.rival and self._ready.rival.engine)
        keeper = self._keeper.replace(**changes) if changes else self._keeper
        rival = keeper.replace(engine=rival_engine) if rival_engine else None
        for player in filter(None, (keeper, rival)):
            self._warm_up(player, doing)
        self._keeper = keeper
        return Ready(keeper, rival)

    def _warm_up(self, keeper: Keeper, doing: str) -> None:
        """Run all that a shot and the overlays will, so that every kernel is compiled by the first."""
        game = Game(keeper, goal=self._goal, drill=True)
        _ = keeper.character, game.moment.frame.pose  # Both are made when first asked for.
        if keeper.engine in self._warm:
            return
        for index, (level, x, y, power) in enumerate(_WARM_UP):
            self._report(Progress(doing, 0.3 + 0.6 * index / len(_WARM_UP)))
            game.change_keeper(keeper.replace(level=level))
            _shoot(game, x, y, power)
            game.replay(time=1.0)
            overlays.rehearse(game.moment, keeper.build)
        self._report(Progress(doing, 0.9))
        for mode in list(MODES)[1:]:
            game.choose(mode, drill=False)
            _shoot(game, -2.0, 0.5, 0.3)
        dressed(*ATTACK), dressed(*DEFENCE)
        coverage(keeper, self._goal, columns=1, rows=1)
        self._warm.add(keeper.engine)


def _shoot(game: Game, x: float, y: float, power: float) -> None:
    game.shoot(x, y, power=power)
    while game.waiting or game.in_doubt:
        game.step()
        if game.in_doubt:
            game.shoot(x, y)
            game.dive(x, y)
    game.finish_take()
