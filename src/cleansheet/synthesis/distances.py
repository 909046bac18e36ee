"""How unlike two frames are, and the pairs of frames that are most alike."""

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.geometry.jit import kernel
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import tracks
from cleansheet.synthesis.database import Database, later
from cleansheet.synthesis.preparing import FPS
from cleansheet.synthesis.search import Singles

WINDOW = 5
"""Frames either side that are compared along with a frame, so that velocities count too."""

_JOINTS = [h.HIPS, h.HEAD, *h.HAND, *h.SHIN, *h.FOOT, *h.TOE]
_SLOTS = 24  # The most transitions kept from one frame. This is what keeps memory linear in the frames.
_STRETCH = 16  # Frames of targets that compete for one slot.
_NEIGHBOURS = int(0.3 * FPS)  # A jump this short within a clip is a stutter.
_ROWS = 128  # Rows of the map held at a time.


def clouds_of(database: Database) -> Floats:
    """(frames, n): main joints around each frame, seen from his place then.

    The distance between two rows is the root mean square distance between their joints, in metres.
    """
    points = database.frames.world_positions()[:, _JOINTS][later(database, (-WINDOW, 0, WINDOW))]
    clouds = tracks.seen_from(database.track[:, None, None], points).reshape(len(database), -1)
    return np.asarray((clouds - clouds.mean(axis=0)) / np.sqrt(clouds.shape[1] / 3))


def distance_map(rows: Floats, columns: Floats) -> Floats:
    """The distance from each of some clouds to each of some others."""
    left, right = _factors(rows)[0], _factors(columns)[1]
    return np.asarray(np.sqrt(np.maximum(left @ right.T, 0.0)), dtype=np.float64)


def local_minima(database: Database, threshold: float) -> tuple[Ints, Ints, Floats]:
    """The sources (in order), targets and distances of the map's local minima below `threshold`."""
    count, frames = len(database), np.arange(len(database))
    left, right = _factors(clouds_of(database))
    inner = (later(database, (-WINDOW, WINDOW)) - frames[:, None] == (-WINDOW, WINDOW)).all(axis=1)
    targets, squares = np.full((count, _SLOTS), -1), np.full((count, _SLOTS), threshold**2)
    # The map is symmetrical, so only what lies right of its diagonal is made, a strip at a time.
    for first in range(0, count - 2, _ROWS):
        strip = left[first : first + _ROWS + 2] @ right[first:].T
        _scan(strip, first, inner, database.clip_of, threshold**2, targets, squares)
    sources, slots = np.nonzero(targets >= 0)
    return sources, targets[sources, slots], np.sqrt(np.maximum(squares[sources, slots], 0.0))


def _factors(clouds: Floats) -> tuple[Singles, Singles]:
    """Two matrices whose rows' dot products are squared distances."""
    squares, ones = np.square(clouds).sum(axis=1, keepdims=True), np.ones((len(clouds), 1))
    return (
        np.hstack((-2.0 * clouds, squares, ones), dtype=np.float32),
        np.hstack((clouds, ones, squares), dtype=np.float32),
    )


@kernel
def _scan(
    strip: Singles, first: int, inner: Bools, clips: Ints, limit: float, targets: Ints, squares: Floats
) -> None:
    for row in range(1, len(strip) - 1):
        a, values = first + row, strip[row]
        if not inner[a]:
            continue
        for column in range(row + 1, len(values) - 1):
            value, b = values[column], first + column
            if value >= limit or not inner[b] or (clips[a] == clips[b] and b - a < _NEIGHBOURS):
                continue
            least = True
            for down in range(-1, 2):
                for across in range(-1, 2):
                    if inner[a + down] and inner[b + across] and strip[row + down, column + across] < value:
                        least = False
            if least:
                for source, target in ((a, b), (b, a)):
                    # Slots are shared out by where a jump lands, so that no one clip takes them all.
                    slot = (target // _STRETCH * 2654435761 >> 16) % _SLOTS
                    if value < squares[source, slot]:
                        targets[source, slot], squares[source, slot] = target, value
