"""What a match needs of an engine, and what it tells one."""

from dataclasses import dataclass
from typing import Protocol

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec

PATH_STEP = 1.0 / 60.0  # s between the points of a reading


@dataclass(frozen=True, eq=False)
class Reading:
    """Where the keeper expects the ball to go. A new one is a reason to plan again."""

    path: Floats
    """(steps, 2, 3): position and velocity every `PATH_STEP`."""
    start: float
    """The match's time at the first point."""
    hand_errors: Floats
    """(2, 3): by how much each hand will miss its target."""
    guess: bool = False
    """Whether the ball has yet to be kicked."""
    loose: bool = False
    """Whether the shot is over and the ball, which will stop near him, is his to fetch."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """The save that an engine chose."""

    clip: str
    side: int
    """+1 toward +X, -1 toward -X, or 0 for a central save."""
    from_clips: bool
    plan_ms: float
    start: float
    """The match's time at his first movement."""


class Engine(Protocol):
    """Moves one keeper. It sees the ball only through the arguments of `advance`."""

    tick: float
    """Seconds that `advance` covers."""
    pose: Floats
    """His body now (see `motion.body`), on the skeleton of his `Build`."""
    decision: Decision | None

    @property
    def activity(self) -> str:
        """The state or controller that is in charge."""

    @property
    def standing(self) -> bool:
        """Whether he is on his feet with no save under way."""

    @property
    def ready(self) -> bool:
        """Whether he is back in the set position."""

    def advance(self, time: float, ball: Vec, reading: Reading | None) -> None:
        """Move on by one tick from `time`. `ball` is where he believes it to be."""

    def struck(self, part: int, point: Vec, impulse: Vec) -> None:
        """The ball has hit one of `shape.PARTS` at `point`, and gives it this impulse in N·s."""

    def hold(self, centre: Vec, velocity: Vec) -> bool:
        """Both palms are on a ball at `centre` that came at `velocity`. Returns whether he holds it."""

    def let_go(self) -> None:
        """The ball has been taken from his hands."""
