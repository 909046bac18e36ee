"""Give it a shot, and a goalkeeper saves it like a person.

The names here are the common ones. Each package lists the rest of what is public in its `__all__`.
"""

from typing import TYPE_CHECKING

from cleansheet import lazy
from cleansheet.errors import InputError, InputWarning

if TYPE_CHECKING:
    from cleansheet.editing.retarget import retarget
    from cleansheet.football import Goal, Shot
    from cleansheet.formats import load, load_character, write
    from cleansheet.keeper.keeper import Keeper
    from cleansheet.keeper.live import LiveKeeper
    from cleansheet.keeper.match import Match
    from cleansheet.keeper.players import Player
    from cleansheet.keeper.replay import record
    from cleansheet.keeper.skill import Skill
    from cleansheet.motion import Character, Clip, Pose, Skeleton
    from cleansheet.render.saves import write_replay

__all__ = [
    "Character",
    "Clip",
    "Goal",
    "InputError",
    "InputWarning",
    "Keeper",
    "LiveKeeper",
    "Match",
    "Player",
    "Pose",
    "Shot",
    "Skeleton",
    "Skill",
    "load",
    "load_character",
    "record",
    "retarget",
    "write",
    "write_replay",
]

# Imported on first use, so that `cleansheet --help` does not wait for NumPy and Numba.
lazy.export(
    __name__,
    {
        "editing.retarget": ("retarget",),
        "football": ("Goal", "Shot"),
        "formats": ("load", "load_character", "write"),
        "keeper.keeper": ("Keeper",),
        "keeper.live": ("LiveKeeper",),
        "keeper.players": ("Player",),
        "keeper.match": ("Match",),
        "keeper.replay": ("record",),
        "keeper.skill": ("Skill",),
        "motion": ("Character", "Clip", "Pose", "Skeleton"),
        "render.saves": ("write_replay",),
    },
)
