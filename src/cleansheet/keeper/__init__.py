"""The goalkeeper: his saves, his engines, and a match to play them in."""

from typing import TYPE_CHECKING

from cleansheet import lazy

if TYPE_CHECKING:
    from cleansheet.keeper.engine import Decision
    from cleansheet.keeper.frame import Frame
    from cleansheet.keeper.keeper import Keeper
    from cleansheet.keeper.match import Match
    from cleansheet.keeper.referee import Event
    from cleansheet.keeper.replay import Replay, record
    from cleansheet.keeper.skill import Skill

__all__ = ["Decision", "Event", "Frame", "Keeper", "Match", "Replay", "Skill", "record"]

lazy.export(
    __name__,
    {
        "engine": ["Decision"],
        "frame": ["Frame"],
        "keeper": ["Keeper"],
        "match": ["Match"],
        "referee": ["Event"],
        "replay": ["Replay", "record"],
        "skill": ["Skill"],
    },
)
