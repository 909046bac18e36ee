"""Motion graphs: the frames of a database, joined wherever two of them are alike."""

from dataclasses import dataclass

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Bools, Floats, Ints, seal
from cleansheet.motion.clip import Clip
from cleansheet.synthesis import standard
from cleansheet.synthesis.cursor import HALF_LIFE, Cursor, as_place
from cleansheet.synthesis.database import Database, run_ends
from cleansheet.synthesis.distances import local_minima
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.graph_search import STRIDE, Edges, search_route
from cleansheet.synthesis.player import Player
from cleansheet.synthesis.preparing import FPS
from cleansheet.synthesis.route import SPEEDS, TOLERANCE, Route

_THRESHOLD = 0.08  # m, for a person of ordinary size
_SPEED_SPREAD = 0.25  # share of a wanted speed
_PATIENCE = 1.5  # s that a random walk stays in one clip, on average, if the clip lasts


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MotionGraph:
    """Make one with `MotionGraph.of`. From every frame that it keeps, every other can be reached."""

    database: Database
    kept: Bools
    """(frames,): the largest strongly connected part."""
    sources: Ints
    """(transitions,), in order: the frames at which one may cut away..."""
    targets: Ints
    """...the frames that stand in for them..."""
    distances: Floats
    """...and how far apart the joints of the two are, in metres (root mean square)."""

    @classmethod
    def of(
        cls, database: Database, *, threshold: float | None = None, speed: float | None = None
    ) -> "MotionGraph":
        """Transitions are the distance map's local minima below `threshold`, about 0.08 m by default.

        Walks and runs often form separate parts. With `speed`, frames near that speed count for more in
        choosing the largest.
        """
        worth: Floats = np.ones(len(database))
        if speed is not None:
            misfit = database.speeds / require_number("speed", speed, low=SPEEDS[0]) - 1.0
            worth = np.asarray(1e-3 + database.on_foot * np.exp(-np.square(misfit / _SPEED_SPREAD)))
        limit = _THRESHOLD * database.size if threshold is None else threshold
        sources, targets, distances = local_minima(database, require_number("threshold", limit, low=0.0))
        while True:
            kept = _largest_part(database, sources, targets, worth)
            good = kept[sources] & (run_ends(database, kept)[targets + 1] - targets >= STRIDE)
            if not good.any():
                raise InputError(
                    f"The motion graph has no cycle: no clip comes back within {limit:.2g} m of a pose "
                    "that it could repeat from. Add a clip with two full strides or more."
                )
            if good.all():
                ways = {"sources": sources, "targets": targets, "distances": distances}
                return cls(database=database, kept=seal(kept), **{k: seal(v) for k, v in ways.items()})
            sources, targets, distances = sources[good], targets[good], distances[good]

    def __repr__(self) -> str:
        return f"MotionGraph({self.kept.sum()} of {len(self.kept)} frames, {len(self.sources)} transitions)"

    def random_walk(self, duration: float, *, seed: int = 0) -> Clip:
        """`duration` seconds of wandering from the origin, at 60 fps."""
        count = round(require_number("duration", duration, low=0.0, high=3600.0) * FPS) + 1
        random, ends = np.random.default_rng(seed), run_ends(self.database, self.kept)
        frames: list[int] = []
        frame = int(random.choice(self.targets))
        while len(frames) < count:
            wanted = min(frame + STRIDE + random.exponential(_PATIENCE * FPS), ends[frame + 1])
            source = self.sources[np.searchsorted(self.sources, wanted)]
            span = max(source - STRIDE, frame + STRIDE), source + 1
            way = random.integers(*np.searchsorted(self.sources, span))
            frames += range(frame + 1, self.sources[way] + 1)
            frame = int(self.targets[way])
        return _perform(self.database, frames[:count], vec.ZERO)

    def follow(self, route: Route, *, speed: float, tolerance: float = TOLERANCE) -> Clip:
        """The walk that stays nearest `route` and `speed` m/s, at 60 fps. He starts and ends under way."""
        frames = search_route(
            Edges(**vars(self)),
            route,
            require_number("speed", speed, low=SPEEDS[0], high=SPEEDS[1]),
            tolerance,
        )
        return _perform(self.database, frames, as_place(route.at(0.0)))


def _perform(database: Database, frames: list[int], start: Place) -> Clip:
    """These frames of `database` one after another from `start`, on its model, with the cuts smoothed."""
    cursor = Cursor(database, frames[0], start)
    player = Player(database.frames.skeleton, cursor)
    bodies = [player.pose.copy()]
    for frame in frames[1:]:
        if frame != cursor.frame + 1:
            cursor = Cursor(database, frame - 1, cursor.here)
            player.play(cursor, half_life=HALF_LIFE)
        player.advance(1.0 / FPS)
        bodies.append(player.pose.copy())
    return database.rig.from_standard(standard.recording(database.frames.skeleton, bodies, FPS), exact=False)


def _largest_part(database: Database, sources: Ints, targets: Ints, worth: Floats) -> Bools:
    from scipy.sparse import coo_array  # Slow to import, and the keeper never needs it.
    from scipy.sparse.csgraph import connected_components

    count = len(database)
    onward = np.flatnonzero(np.diff(database.clip_of) == 0)
    ways = np.concatenate((onward, sources)), np.concatenate((onward + 1, targets + 1))
    parts = connected_components(
        coo_array((np.ones(len(ways[0])), ways), (count, count)), connection="strong"
    )[1]
    return np.asarray(parts == (np.bincount(parts, worth) * (np.bincount(parts) > 1)).argmax())
