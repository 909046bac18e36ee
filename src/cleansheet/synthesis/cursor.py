"""Playing a database from any frame, and cutting to any other without leaving the spot."""

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.synthesis import facing
from cleansheet.synthesis.database import Database
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.player import Playback
from cleansheet.synthesis.preparing import FPS

HALF_LIFE = 0.1  # s, of the difference in pose at a cut


class Cursor(Playback):
    """A `Motion` that plays `database` from `frame`, starting at the place `start`."""

    def __init__(self, database: Database, frame: int, start: Place) -> None:
        super().__init__(database.frames, database.planted, time=frame / FPS)
        self._track = database.track
        self.put(start)

    @property
    def frame(self) -> int:
        """The nearest frame."""
        return min(round(self.time * FPS), len(self._track) - 1)

    @property
    def here(self) -> Place:
        """His place in the world."""
        own = self._own()
        x, heading, z = facing.to_world(self.place, own)
        return x, heading + self.place[1], z

    def put(self, place: Place) -> None:
        self.place = facing.aligning(self._own(), place)

    def _own(self) -> Place:
        frame = self.frame
        share = self.time * FPS - frame
        other = min(max(frame + int(np.sign(round(share, 6))), 0), len(self._track) - 1)
        return as_place(self._track[frame] + abs(share) * (self._track[other] - self._track[frame]))


def as_place(row: Floats) -> Place:
    x, heading, z = row.tolist()
    return x, heading, z
