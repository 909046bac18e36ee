"""What happened to a shot. Only the ball's collisions decide it."""

import math
from dataclasses import dataclass
from typing import Literal

from cleansheet.football import obstacles
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, PARTS

Outcome = Literal["caught", "parried", "blocked", "goal", "woodwork", "wide"]
SAVES = ("caught", "parried", "blocked")

CATCH_WINDOW = 2.0 / 60.0  # s within which both palms must touch the ball
_PALM_SIDE = 0.25  # cosine: a touch further round than this is on the back or the edge of the hand
_HANDS = {
    PARTS.index(f"{name}_{part}"): side
    for side, name in enumerate(("left", "right"))
    for part in ("palm", "fingers")
}
_KINDS = {
    obstacles.GROUND: "bounce",
    obstacles.FRAME: "woodwork",
    obstacles.NET: "net",
    obstacles.GOAL: "goal",
    obstacles.OUT: "out",
}
_SOUNDS = 0.5  # m/s; a gentler touch of turf or net is no event


@dataclass(frozen=True)
class Event:
    """Something that a game would play a sound for."""

    kind: str
    """kick, touch, catch, bounce, woodwork, net, goal or out."""
    time: float
    position: Vec
    """The ball's centre."""
    speed: float = 0.0
    """Of the kick or the impact, in m/s."""
    part: str | None = None
    """For a touch, the part of the keeper."""


class Referee:
    """Follows one shot."""

    def __init__(self) -> None:
        self.outcome: Outcome | None = None
        """Set once nothing can change it."""
        self.contact_time: float | None = None
        self.so_far: Outcome = "wide"
        """The outcome if nothing more happens."""
        self._palms = [-math.inf, -math.inf]

    def record(self, what: int, time: float, centre: Vec, speed: float) -> Event | None:
        """Take note of a collision, or of the ball crossing the line."""
        if what >= 0:
            if self.outcome is None:
                self.contact_time = time if self.contact_time is None else self.contact_time
                self.so_far = "parried" if what in _HANDS or self.so_far == "parried" else "blocked"
            return Event("touch", time, centre, speed, PARTS[what])
        if what == obstacles.FRAME and self.so_far == "wide":
            self.so_far = "woodwork"
        elif what in (obstacles.GOAL, obstacles.OUT):
            self.settle("goal" if what == obstacles.GOAL else self.so_far)
        quiet = what in (obstacles.GROUND, obstacles.NET) and speed < _SOUNDS
        return None if quiet else Event(_KINDS[what], time, centre, speed)

    def both_palms(self, what: int, time: float, normal: Vec, pose: Floats) -> bool:
        """Whether this touch puts the ball on one palm within a couple of frames of the other."""
        side = _HANDS.get(what)
        if (
            side is None
            or vec.dot(quat.rotate(body.rotation(pose, h.HAND[side]), PALM_NORMAL), normal) < _PALM_SIDE
        ):
            return False
        self._palms[side] = time
        return time - self._palms[1 - side] <= CATCH_WINDOW

    def settle(self, outcome: Outcome) -> None:
        self.outcome = self.outcome or outcome
