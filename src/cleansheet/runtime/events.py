"""What has happened since the host's last step."""

from collections.abc import Sequence
from typing import Annotated

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector, assign
from cleansheet.geometry.vec import Vec

KINDS = ("touch", "catch", "punch", "release", "kick", "bounce", "woodwork", "net", "goal", "out")
"""The first four are the keeper's, and the rest the referee's."""
TOUCH, CATCH, PUNCH, RELEASE, KICK, BOUNCE, WOODWORK, NET, GOAL, OUT = range(len(KINDS))
MOST = 32
NO_PART = -1


class Entry(Record):
    """Something that a game would play a sound for."""

    kind: int
    part: int
    """For a touch or a punch, the part of him. Otherwise it is -1."""
    time: float
    speed: float
    """Of the impact."""
    position: Vector
    """The ball's centre."""


class Events(Record):
    count: int
    entries: Annotated[Sequence[Entry], MOST]


@kernel
def add(events: Events, kind: int, time: float, position: Vec, speed: float, part: int) -> None:
    """In order of time. When there is no more room, only a catch, a release or the end of a shot is kept."""
    if events.count == MOST and kind not in (CATCH, RELEASE, GOAL, OUT):
        return
    events.count = min(events.count + 1, MOST)
    index = events.count - 1
    while index > 0 and events.entries[index - 1].time > time:
        assign(events.entries[index], events.entries[index - 1])
        index -= 1
    entry = events.entries[index]
    entry.kind, entry.part, entry.time, entry.speed = kind, part, time, speed
    vec.store(entry.position, position)
