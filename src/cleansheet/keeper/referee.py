"""What can become of a shot, and what happens on the way. `runtime.referee` decides."""

from dataclasses import dataclass
from typing import Literal

from cleansheet.geometry.vec import Vec
from cleansheet.motion.shape import PARTS
from cleansheet.runtime.events import KINDS, NO_PART, Entry

Outcome = Literal["caught", "parried", "blocked", "goal", "woodwork", "wide"]
SAVES = ("caught", "parried", "blocked")


@dataclass(frozen=True)
class Event:
    """Something that a game would play a sound for."""

    kind: str
    """kick, touch, catch, punch, release, bounce, woodwork, net, goal or out."""
    time: float
    position: Vec
    """The ball's centre."""
    speed: float = 0.0
    """Of the kick or the impact, in m/s."""
    part: str | None = None
    """For a touch or a punch, the part of the keeper."""


def event_of(entry: Entry) -> Event:
    (x, y, z), part = entry.position.tolist(), None if entry.part == NO_PART else PARTS[entry.part]
    return Event(KINDS[entry.kind], float(entry.time), (x, y, z), float(entry.speed), part)
