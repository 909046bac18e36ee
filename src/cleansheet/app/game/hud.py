"""What is written round the picture. The page's half is in `page/`."""

from dataclasses import asdict
from importlib import resources
from typing import Any

import viser

from cleansheet.app import bridge
from cleansheet.app.game.modes import MODES, InGoal
from cleansheet.app.game.session import SHOTS, Game
from cleansheet.football.goal import Goal


class Hud(bridge.Display):
    """`choices` are those of the settings."""

    def __init__(self, server: viser.ViserServer, goal: Goal, choices: dict[str, Any]) -> None:
        super().__init__(server)
        folder, scripts = (
            resources.files(__package__) / "page",
            ("camera", "aim", "settings", "sounds", "hud"),
        )
        titles = {name: kind.title for name, kind in MODES.items()}
        bridge.open_page(server, folder, scripts, asdict(goal), choices, titles)

    def show(self, game: Game) -> None:
        take, head, play = game.take, game.playhead, game.play
        self.set("score", scoreboard(game))
        self.set("verdict", _verdict(game))
        self.set(
            "play",
            {
                "mode": game.mode,
                "spot": [round(metres, 2) for metres in play.spot],
                "camera": play.camera,
                "control": play.control if game.in_doubt else play.opening,
                "moved": play.moved,
                "loose": play.loose,
                "mark": play.mark,
                "aimed": play.aim is not None,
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
    stopped, final, in_goal = len(game.results) - goals, "", isinstance(game.play, InGoal)
    yours, theirs = (stopped, goals) if in_goal else (goals, stopped)
    opponent = "Taker" if in_goal else "Keeper"
    if len(game.results) == SHOTS:
        final = (
            f"You win {yours}-{theirs}" if yours > theirs else f"The {opponent.lower()} wins {theirs}-{yours}"
        )
    return {
        "yours": yours,
        "theirs": theirs,
        "opponent": opponent,
        "results": [(result, (result == "goal") != in_goal) for result in game.results],
        "shots": SHOTS,
        "final": final,
    }


def _verdict(game: Game) -> dict[str, Any] | None:
    take = game.take
    if take is None or take.verdict is None or not (game.results or game.playhead):
        return None
    figures = list(take.verdict.figures)
    if take.rival_result and game.rival:
        figures.append(f"{game.rival.engine} ghost: {take.rival_result}")
    return vars(take.verdict) | {"figures": figures, "fresh": game.in_play}


def _focus(game: Game) -> list[float]:
    """The ground under his hips, for a camera that follows him."""
    x, _, z = game.moment.frame.body[0, 4:].round(2).tolist()
    return [x, 0.0, z]
