"""What is written round the picture. The page's half is in `page/`."""

from dataclasses import asdict
from importlib import resources
from typing import Any

import viser

from cleansheet.app import bridge
from cleansheet.app.game.session import SHOTS, Game
from cleansheet.football.goal import Goal


class Hud(bridge.Display):
    """`choices` are those of the settings."""

    def __init__(self, server: viser.ViserServer, goal: Goal, choices: dict[str, Any]) -> None:
        super().__init__(server)
        folder, scripts = resources.files(__package__) / "page", ("camera", "aim", "settings", "hud")
        bridge.open_page(server, folder, scripts, asdict(goal), choices)

    def show(self, game: Game) -> None:
        take, head = game.take, game.playhead
        self.set("score", scoreboard(game))
        self.set("verdict", _verdict(game))
        self.set(
            "play",
            {
                "spot": game.spot,
                "penalty": game.spot == game.goal.penalty_ball,
                "open": not game.in_doubt,
                "taken": take is not None,
                "drill": game.drill,
                "waiting": game.waiting is not None,
            },
        )
        self.set(
            "replay", take and head and asdict(head) | {"duration": take.duration, "focus": _focus(game)}
        )


def scoreboard(game: Game) -> dict[str, Any]:
    goals = game.results.count("goal")
    stopped, final = len(game.results) - goals, ""
    if len(game.results) == SHOTS:
        final = f"You win {goals}-{stopped}" if goals > stopped else f"The keeper wins {stopped}-{goals}"
    return {"goals": goals, "stopped": stopped, "results": list(game.results), "shots": SHOTS, "final": final}


def _verdict(game: Game) -> dict[str, Any] | None:
    take = game.take
    if take is None or take.verdict is None or not (game.results or game.playhead):
        return None
    figures = list(take.verdict.figures)
    if take.rival_verdict and game.rival:
        figures.append(f"{game.rival.engine} ghost: {take.rival_verdict.outcome}")
    return vars(take.verdict) | {"figures": figures, "fresh": game.in_play}


def _focus(game: Game) -> list[float]:
    """The ground under his hips, for a camera that follows him."""
    x, _, z = game.moment.frame.body[0, 4:].round(2).tolist()
    return [x, 0.0, z]
