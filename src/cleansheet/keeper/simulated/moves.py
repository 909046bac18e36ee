"""Every save that the simulated keeper can make: the baked ones, and blends of neighbours in a family."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from cleansheet.control.routine import mirrored
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.keeper.build import Build
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import STEP
from cleansheet.physics.rollouts import servo_targets

PHASES = frozen(np.linspace(0.0, 1.5, 61))
"""When a move's tracks are sampled, as shares of its time to the ball."""
LEFT_SHOULDER, RIGHT_SHOULDER, HANDS, CENTRE = range(4)

_NEIGHBOURS = 0.75  # m between the balls of two saves that can be blended
_SHARES = (0.25, 0.5, 0.75)


@dataclass(frozen=True)
class Blend:
    """`share` of the way from one baked save to another, toward +X for a `side` of 1 and mirrored for -1."""

    first: Reference
    second: Reference
    share: float
    side: int

    @property
    def nearest(self) -> Reference:
        return self.second if self.share > 0.5 else self.first

    @property
    def ends_down(self) -> bool:
        return self.first.kind in ("collapse", "dive", "step_dive")

    def targets(self) -> Floats:
        """(steps, hinges), from the first movement until he is at rest."""
        times, keys = (
            (1.0 - self.share) * self.first.controls[name] + self.share * self.second.controls[name]
            for name in ("times", "targets")
        )
        return servo_targets(times, self.sided(keys), round(times[-1] / STEP))

    def sided(self, angles: Floats) -> Floats:
        """Angles (..., hinges) that were written for a save to his left, on this move's side."""
        return angles if self.side > 0 else mirrored(angles)


@dataclass(frozen=True, eq=False)
class Moves:
    """The moves, and what each is expected to do, in the frame of the set position."""

    moves: tuple[Blend, ...]
    tracks: Floats
    """(moves, `PHASES`, 4, 3): the shoulders, the middle of the hands, and the centre of mass."""
    contacts: Floats
    """Seconds to the ball."""
    balls: Floats
    families: Ints
    """Moves with the same number have the same keys and side, so one can turn into another."""

    @classmethod
    def of(cls, saves: tuple[Reference, ...], build: Build) -> "Moves":
        pairs = [
            pair
            for pair in combinations(saves, 2)
            if _family(pair[0]) == _family(pair[1])
            and math.dist(pair[0].ball, pair[1].ball) < _NEIGHBOURS * build.size
        ]
        blends = [(save, save, 0.0) for save in saves] + [(*pair, s) for pair in pairs for s in _SHARES]
        moves = tuple(Blend(*blend, side) for side in (1, -1) for blend in blends)
        tracks = {save: _tracks(save, build) for save in saves}
        first, second = (
            np.array([tracks[save] for save in ends])
            for ends in zip(*((a, b) for a, b, _ in blends), strict=True)
        )
        left = first + np.array([blend[2] for blend in blends])[:, None, None, None] * (second - first)
        right = left[:, :, [RIGHT_SHOULDER, LEFT_SHOULDER, HANDS, CENTRE]] * (-1.0, 1.0, 1.0)
        both = np.concatenate([left, right])
        names = [(_family(move.first), move.side) for move in moves]
        return cls(
            moves,
            frozen(both),
            frozen([(1.0 - m.share) * m.first.contact_time + m.share * m.second.contact_time for m in moves]),
            frozen(both[:, np.searchsorted(PHASES, 0.999), HANDS]),
            frozen([names.index(name) for name in names], np.int64),
        )

    def expected(self, move: int, clock: float) -> Floats:
        """(4, 3): a move's tracks, `clock` seconds into it."""
        place = min(max(clock / self.contacts[move] / PHASES[1], 0.0), len(PHASES) - 1.001)
        before, after = self.tracks[move, int(place) : int(place) + 2]
        return np.asarray(before + place % 1.0 * (after - before))


def _family(save: Reference) -> tuple[str, int]:
    return "catch" if save.kind == "scoop" else save.kind, len(save.controls["times"])


def _tracks(save: Reference, build: Build) -> Floats:
    bodies = body.bodies_of(save.clip)
    frames = np.minimum(PHASES * save.contact_time * save.clip.fps, len(bodies) - 1)
    palms = np.repeat(build.shape.palms[:, None], 2, axis=1)
    hands = body.all_capsules(bodies, frozen(h.HAND, np.int64), frozen(palms)).mean(axis=(1, 2))
    hands += save.ball - hands[round(save.contact_time * save.clip.fps)]
    points = np.column_stack(
        [*(bodies[:, arm, 4:] for arm in h.ARM), hands, body.all_centres(bodies, build.masses)]
    )
    return np.array([np.interp(frames, range(len(bodies)), row) for row in points.T]).T.reshape(-1, 4, 3)
