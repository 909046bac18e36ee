"""What is chosen for one live keeper when he starts: his skill, and his goal."""

from typing import Annotated

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector


class Settings(Record):
    """The first five are `Skill`'s."""

    reaction: float
    reading: float
    hand_error: float
    handling: float
    athleticism: float
    offset: float
    """Metres by which each hand is sent wide of its target."""
    width: float
    height: float
    penalty_spot: float
    area: float
    """Those four are `Goal`'s."""
    at: Vector
    """The middle of the goal line, in the game's space."""
    heading: float
    """Radians about +Y from the game's +Z to the way that the goal faces."""
    tick: float
    """Seconds between two of the engine's poses."""
    frame: Annotated[Floats, 3, 2, 3]
    """`Goal.frame`."""
    size: float
    """`BodyModel.size`."""
    sprint: float
    """His own `Ability.sprint`. `starting.start` fills in those three."""


@kernel
def knows_the_shot(settings: Settings) -> bool:
    """As `Skill.knows_the_shot`."""
    return settings.reaction == 0.0 and settings.reading == 0.0
