"""The solver behind `spacetime`: Gauss-Newton over every value of every frame at once.

A goal ties together the values of one frame, and smoothness ties a value to itself two frames either
side. So the normal equations are banded, and their cost grows with the clip's length and no faster.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.editing.freedoms import Freedoms, articulate, read_values, velocity, write_values
from cleansheet.editing.least_squares import LEVER
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Bools, Floats, Ints, frozen, seal
from cleansheet.geometry.jit import kernel
from cleansheet.motion.clip import Clip

_EARLY_STEPS, _DRIFT = 3, 0.7  # steps that also shrink the displacement, and by what share they try to
_MOST_STEPS = 80
_PATIENCE, _STALLED = 8, 0.9  # it gives up when this many steps leave this share of the squared error
_FIRMNESS, _FIRMEST = 100.0, 1e9  # rad²/m: a goal's weight is this over the error, up to the second


class Displacement:
    """The change to one clip's `free` values, and what it costs."""

    def __init__(self, clip: Clip, free: Freedoms, *, smoothness: float, effort: float) -> None:
        self._clip, self._free, frames = clip, free, len(clip)
        self._bases, self._original = (
            np.empty((frames, len(free.joints), 4)),
            np.empty((frames, len(free.joints), 6)),
        )
        _read_all(free, clip.translations, clip.rotations, self._bases, self._original)
        self._moving = np.isfinite(free.stiffness)
        self._costs = free.stiffness[self._moving]
        # The cost of a displacement d is d² + 2 (T d')² + (T² d'')², with T the smoothness.
        spread = smoothness * clip.fps
        self._frames_per_change = 1.0 + 4.0 * spread
        smooth = _squared((1.0,), frames) + 2.0 * spread**2 * _squared((-1.0, 1.0), frames)
        bends = _squared((1.0, -2.0, 1.0), frames)
        calm = (effort * clip.fps) ** 4 * (np.nonzero(self._moving)[1] >= 3)  # The root's path is no effort.
        self._diagonals = self._costs * ((smooth + spread**4 * bends)[..., None] + calm * bends[..., None])
        self._strain = self._costs * calm * self._own_bends() if effort else 0.0

    def solve(self, joints: Sequence[int], paths: Floats, floors: Sequence[bool], tolerance: float) -> Clip:
        """The clip with `joints` on `paths` (frames, goals, 3), or just not below those that are `floors`."""
        from scipy.linalg import solveh_banded  # Slow to import, and most edits never need it.

        frames, count = len(self._clip), len(self._costs)
        columns = np.where(self._moving, np.cumsum(self._moving).reshape(-1, 6) - 1, -1)
        rows = frozen(np.searchsorted(self._free.joints, joints), np.int64)
        problem = (
            self._free,
            self._bases,
            self._original,
            columns,
            rows,
            frozen(paths),
            frozen(floors, bool),
        )
        band, pull = np.empty((frames, count, 2 * count + 1)), np.empty((frames, count))
        values, caution = self._original, 1.0
        cost, worst = _linearise(*problem, values, 0.0, band, pull)
        costs = []
        for step in range(_MOST_STEPS):
            early = step < _EARLY_STEPS
            costs.append(cost)
            stalled = step >= _EARLY_STEPS + _PATIENCE and cost > _STALLED * costs[-1 - _PATIENCE]
            if stalled or (worst <= tolerance and not early):
                break
            band.fill(0.0)
            band[..., ::count] = self._diagonals.transpose(1, 2, 0)
            pull[:] = -(_DRIFT if step else 1.0) * self._slope(values) if early else 0.0
            weight = min(_FIRMNESS * self._frames_per_change / (caution * max(worst, tolerance)), _FIRMEST)
            _linearise(*problem, values, weight, band, pull)
            flat = band.reshape(frames * count, -1).T
            change = solveh_banded(flat, pull.ravel(), overwrite_ab=True, lower=True, check_finite=False)
            for share in (1.0, 0.5, 0.2):
                trial = values.copy()
                trial[:, self._moving] += share * change.reshape(frames, count)
                new_cost, new_worst = _linearise(*problem, trial, 0.0, band, pull)
                if new_cost < cost or (early and new_worst < 0.05):
                    break
            else:
                caution *= 10.0
                continue
            values, cost, worst = trial, new_cost, new_worst
            caution *= 0.3 if share == 1.0 else 3.0
        translations, rotations = self._clip.translations.copy(), self._clip.rotations.copy()
        _write_all(self._free, self._bases, values, self._original, translations, rotations)
        return replace(self._clip, translations=seal(translations), rotations=seal(rotations))

    def _slope(self, values: Floats) -> Floats:
        """(frames, moving values): half the gradient of the cost."""
        moved = (values - self._original)[:, self._moving]
        slope = self._diagonals[0] * moved + self._strain
        for gap in (1, 2):
            slope[:-gap] += self._diagonals[gap, :-gap] * moved[gap:]
            slope[gap:] += self._diagonals[gap, :-gap] * moved[:-gap]
        return np.asarray(slope)

    def _own_bends(self) -> Floats:
        """Half the gradient of the clip's own squared angular accelerations, per frame to the fourth."""
        turns = self._clip.rotations[:, self._free.joints]
        steps = np.diff(self._original, axis=0)
        unlimited = np.isinf(self._free.low[:, 0])
        own = quaternions.multiply(quaternions.inverse(turns[:-1]), turns[1:])
        steps[:, unlimited, 3:] = quaternions.to_rotvec(own[:, unlimited])
        bends = np.pad(np.diff(steps[:, self._moving], axis=0), ((2, 2), (0, 0)))
        return np.diff(bends, 2, axis=0)[: len(turns)]


def _squared(stencil: tuple[float, ...], frames: int) -> Floats:
    """(3, frames): the diagonal of DᵀD and the two below it, where D applies `stencil` wherever it fits."""
    diagonals, places = np.zeros((3, frames)), max(frames - len(stencil) + 1, 0)
    for first, a in enumerate(stencil):
        for gap, b in enumerate(stencil[first:]):
            diagonals[gap, first : first + places] += a * b
    return diagonals


@kernel
def _linearise(
    free: Freedoms,
    bases: Floats,
    original: Floats,
    columns: Ints,
    rows: Ints,
    paths: Floats,
    floors: Bools,
    values: Floats,
    weight: float,
    band: Floats,
    pull: Floats,
) -> tuple[float, float]:
    """Add `weight` times the goals' and limits' normal equations. Returns their squared and worst error."""
    n, parents = len(free.joints), free.parents
    places, turns, twists = np.empty((n, 3)), np.empty((n, 4)), np.empty((6 * n, 6))
    slopes, indices = np.empty(6 * n), np.empty(6 * n, np.int64)
    cost = worst = 0.0
    for frame in range(len(values)):
        articulate(parents, bases[frame], values[frame], places, turns, twists)
        for goal in range(len(rows)):
            place = vec.at(places, rows[goal])
            for axis in range(3):
                error = paths[frame, goal, axis] - place[axis]
                if math.isnan(error) or (floors[goal] and error < 0.0):
                    continue
                cost, worst = cost + error * error, max(worst, abs(error))
                row, count = rows[goal], 0
                while row >= 0 and weight > 0.0:
                    for k in range(5, -1, -1):
                        if columns[row, k] >= 0:
                            indices[count], slopes[count] = (
                                columns[row, k],
                                velocity(twists, 6 * row + k, place)[axis],
                            )
                            count += 1
                    row = parents[row]
                for i in range(count):
                    pull[frame, indices[i]] += weight * slopes[i] * error
                    for j in range(i + 1):
                        band[frame, indices[i], indices[j] - indices[i]] += weight * slopes[i] * slopes[j]
        for row in range(n):
            for k in range(3, 6):
                value, was = values[frame, row, k], original[frame, row, k]
                allowed = vec.clamp(value, min(free.low[row, k - 3], was), max(free.high[row, k - 3], was))
                if allowed != value:
                    error = LEVER * (allowed - value)
                    cost, worst = cost + error * error, max(worst, 0.1 * abs(error))
                    pull[frame, columns[row, k]] += weight * LEVER * error
                    band[frame, columns[row, k], 0] += weight * LEVER * LEVER
    return cost, worst


@kernel
def _read_all(free: Freedoms, translations: Floats, rotations: Floats, bases: Floats, out: Floats) -> None:
    for frame in range(len(out)):
        read_values(free, translations[frame], rotations[frame], bases[frame], out[frame])


@kernel
def _write_all(
    free: Freedoms, bases: Floats, values: Floats, original: Floats, translations: Floats, rotations: Floats
) -> None:
    for frame in range(len(values)):
        write_values(
            free, bases[frame], values[frame], original[frame], translations[frame], rotations[frame]
        )
