"""The game on a server. Every tab shows the one game, and one thread plays it."""

import queue
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import viser

from cleansheet.app import bridge
from cleansheet.app.game.dressing_room import DressingRoom, Progress, Ready
from cleansheet.app.game.hud import Hud
from cleansheet.app.game.session import Game
from cleansheet.app.game.settings import Settings
from cleansheet.app.game.view import View
from cleansheet.errors import InputError
from cleansheet.football.goal import Goal
from cleansheet.keeper.keeper import Keeper

_STARTING = "Warming up"
_NOTICE_TICKS = 300  # for which a notice stays, at 60 a second
_TICKS_A_LETTER = 4  # more, so that a long one can be read


class GamePage:
    """Call `tick` sixty times a second. Other threads only leave jobs for it."""

    def __init__(
        self, server: viser.ViserServer, keeper: Keeper, *, goal: Goal | None = None, seed: int = 0
    ) -> None:
        self.game: Game | None = None
        """None until the keeper has warmed up."""
        self._server, self._goal, self._seed, self._notice_ticks = server, goal or Goal(), seed, 0
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._room = DressingRoom(keeper, self._goal, self._later(self._hear))
        self._settings = Settings(keeper, self._room.request)
        self._hud = Hud(server, self._goal, self._settings.choices())
        self._hud.set("settings", self._settings.values(keeper, None))
        self._view = View(server, self._goal, self._hud)
        bridge.listen(server, lambda message, tab: self._jobs.put(partial(self.obey, message, tab)))
        self._room.request(_STARTING, dict)

    def tick(self) -> None:
        for _ in range(self._jobs.qsize()):
            self._jobs.get()()
        if self.game:
            self.game.step()
            self._view.draw(self.game, self._settings.overlays)
        self._hud.set("overlays", sorted(self._settings.overlays))
        self._notice_ticks -= 1
        if self._notice_ticks == 0:
            self._notify("")

    def close(self) -> None:
        self._room.close()

    def obey(self, message: Any, tab: int = -1) -> None:
        """Do what a page asks: see the calls of `cleansheet.send` in `page/`."""
        self._settings.obey(message)
        if self.game is None:
            return
        try:
            match message:
                case {"do": "shoot", "x": x, "y": y, "power": power, "curl": curl}:
                    self.game.shoot(x, y, power=power, curl=curl)
                case {"do": "start"}:
                    self.game.start()
                case {"do": "steer", "side": side}:
                    self.game.steer(side)
                case {"do": "dive", "x": x, "y": y}:
                    self.game.dive(x, y)
                case {"do": "place", "x": x, "z": z}:
                    self.game.place_ball(x, z)
                case {"do": "nudge", "x": x, "z": z}:
                    self.game.place_ball(self.game.play.spot[0] + x, self.game.play.spot[2] + z)
                case {"do": "restart"}:
                    self.game.restart()
                case {"do": "drill", "on": on}:
                    self.game.choose(self.game.mode, drill=on)
                case {"do": "mode", "mode": mode}:
                    self.game.choose(mode)
                case {"do": "download"}:
                    self._download(self.game, tab)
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
            self._hud.set("progress", {"doing": news.doing, "share": news.share, "first": not self.game})
            return
        if news.keeper is None:
            raise InputError(news.problem)
        self._hud.set("progress", None)
        if self._room.idle:
            self._hud.set("settings", self._settings.values(news.keeper, news.rival), again=True)
        if news.problem:
            self._notify(for_a_player(news.problem))
        elif self.game is None:
            self.game = Game(news.keeper, goal=self._goal, seed=self._seed)
        else:
            self._notify(
                _about_clips(news.keeper) if news.keeper.clips is not self.game.keeper.clips else "",
                bad=False,
            )
            self.game.change_keeper(news.keeper, news.rival)

    def _notify(self, text: str, *, bad: bool = True) -> None:
        self._notice_ticks = _NOTICE_TICKS + _TICKS_A_LETTER * len(text) if text else 0
        self._hud.set("notice", {"text": text, "bad": bad}, again=True)

    def _download(self, game: Game, tab: int) -> None:
        game.finish_take()
        client, take = self._server.get_clients().get(tab), game.take
        if client and take and take.verdict:
            client.send_file_download(f"{take.verdict.outcome}.glb", take.glb(), save_immediately=True)


def for_a_player(message: str) -> str:
    """An error's message without its advice for the command line, which a page cannot follow."""
    what, *advice = re.split(r"(?<=\.)\s+(?=[A-Z])", message)
    return " ".join([what.replace("`", ""), *(words for words in advice if not re.search(r"`| --\w", words))])


def _about_clips(keeper: Keeper) -> str:
    if keeper.clips is None:
        return ""
    used, given = len(keeper.clips.saves), len(keeper.clips.findings)
    return f"Saves found in your clips: {used} of {given}."
