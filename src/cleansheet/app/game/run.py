"""The game on a server. Every tab shows the one game, and one thread plays it."""

import queue
from collections.abc import Callable
from functools import partial
from typing import Any

import viser

from cleansheet.app import bridge
from cleansheet.app.game.dressing_room import DressingRoom, Progress, Ready
from cleansheet.app.game.panel import Panel
from cleansheet.app.game.session import Game
from cleansheet.app.game.view import View
from cleansheet.errors import InputError
from cleansheet.football.goal import Goal
from cleansheet.keeper.keeper import Keeper

_STARTING = "Warming up"


class GamePage:
    """Call `tick` sixty times a second. Other threads only leave jobs for it."""

    def __init__(
        self, server: viser.ViserServer, keeper: Keeper, *, goal: Goal | None = None, seed: int = 0
    ) -> None:
        self.game: Game | None = None
        """None until the keeper has warmed up."""
        self._goal, self._seed, self._notices = goal or Goal(), seed, 0
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._view = View(server, self._goal)
        self._room = DressingRoom(keeper, self._goal, self._later(self._hear))
        self._panel = Panel(server, keeper, request=self._room.request, download=self._later(self._download))
        bridge.listen(server, self._later(self.obey))
        self._room.request(_STARTING, dict)

    def tick(self) -> None:
        for _ in range(self._jobs.qsize()):
            self._jobs.get()()
        if self.game:
            self.game.step()
            self._view.draw(self.game, self._panel.overlays)
            self._panel.allow_download(self.game.take is not None and not self.game.in_doubt)

    def close(self) -> None:
        self._room.close()

    def obey(self, message: Any) -> None:
        """Do what a page asks: see the calls of `cleansheet.send` in `page/`."""
        if self.game is None:
            return
        try:
            match message:
                case {"do": "shoot", "x": x, "y": y, "power": power, "curl": curl}:
                    self.game.shoot(x, y, power=power, curl=curl)
                case {"do": "place", "x": x, "z": z}:
                    self.game.place_ball(x, z)
                case {"do": "replay"}:
                    self.game.replay(**{key: message.get(key) for key in ("time", "speed", "playing")})
                case {"do": "resume"}:
                    self.game.resume()
        except InputError as error:
            self._notify(str(error))

    def _later(self, job: Callable[[Any], None]) -> Callable[[Any], None]:
        return lambda argument: self._jobs.put(partial(job, argument))

    def _hear(self, news: Progress | Ready) -> None:
        if isinstance(news, Progress):
            self._view.hud.set("progress", {"doing": news.doing, "share": news.share, "first": not self.game})
            return
        if news.keeper is None:
            raise InputError(news.problem)
        self._view.hud.set("progress", None)
        if self._room.idle:
            self._panel.show(news.keeper, news.rival)
        if news.problem:
            self._notify(news.problem)
        elif self.game is None:
            self.game = Game(news.keeper, goal=self._goal, seed=self._seed)
        else:
            self._notify(
                _about_clips(news.keeper) if news.keeper.clips is not self.game.keeper.clips else "",
                bad=False,
            )
            self.game.change_keeper(news.keeper, news.rival)

    def _notify(self, text: str, *, bad: bool = True) -> None:
        self._notices += 1  # The same words a second time are news again.
        self._view.hud.set("notice", {"text": text, "bad": bad, "number": self._notices})

    def _download(self, client: viser.ClientHandle) -> None:
        if self.game:
            self.game.finish_take()
            if (take := self.game.take) and take.verdict:
                client.send_file_download(f"{take.verdict.outcome}.glb", take.glb(), save_immediately=True)


def _about_clips(keeper: Keeper) -> str:
    if keeper.clips is None:
        return ""
    used, given = len(keeper.clips.saves), len(keeper.clips.findings)
    return f"Saves found in your clips: {used} of {given}. `cleansheet clips` says what each one is."
