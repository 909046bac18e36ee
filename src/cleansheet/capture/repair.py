"""Giving points back their labels, and filling their gaps from the points that move with them."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.optimize import linear_sum_assignment

from cleansheet.capture.segments import centre, rigid_turn
from cleansheet.capture.subject import Subject, distances, spread, typical
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.motion import humanoid as h
from cleansheet.motion.contacts import runs

_JOLT = 150.0  # m/s²: a point that seems to accelerate harder, beyond its noise, may be another point
_SPEED = 12.0  # m/s, likewise
_NOISE = 0.015  # m, at the least
_SKIN = 0.008  # m by which even two points on one bone move apart
_FADE = 0.08  # s
_LOOK, _SAMPLES = 3.0, 12  # A piece is judged on this many seconds, by this many frames.
_HISTORY = 15  # frames from which a point's usual distances to the others are taken
# A misfit is log(1 + e²), with e the error as a share of the usual one.
_CLAIM = 2.0  # the most with which a point may take a label that is not its own
_LOYALTY = 0.6  # by which another label must suit a point better than its own
_NEVER = 1e6
_SMALL = (*h.FOOT, *h.HAND, h.HEAD)
_ADRIFT = 0.04  # m by which two points on one of those cannot really move apart, even as a shoe bends
_SCATTERS = 8.0  # times their median error, likewise, for points that are noisy
_BACK = 0.4  # share of either within which a point is back in its place


class Kin(NamedTuple):
    """How points move with each other. Both arrays are (points, points)."""

    slack: Floats
    """Metres by which their distance usually changes."""
    weights: Floats
    """How far one can be trusted to show where the other is."""


def kinship(subject: Subject, positions: Floats, fps: float) -> Kin:
    lag = min(round(0.5 * fps), len(positions) // 2)
    frames = spread(len(positions) - lag, 100)
    before, after = (
        np.linalg.norm(p[:, None] - p[:, :, None], axis=3)
        for p in positions[[frames, frames + lag], : len(subject.hops)]
    )
    change = after - before  # Over a moment, since a swap of any length spoils few of them.
    slack = _SKIN + 2.0 * np.nan_to_num(typical(np.abs(change)), nan=0.1)
    return Kin(slack, 0.3**subject.hops / slack**2 * (1.0 - np.eye(len(slack))))


def without_spikes(positions: Floats, fps: float) -> Floats:
    """With NaN for each sample that is far from the median of the five around it."""
    padded = np.pad(positions, ((2, 2), (0, 0), (0, 0)), constant_values=np.nan)
    window = np.stack([padded[start : start + len(positions)] for start in range(5)])
    seen = np.isfinite(window[..., 0])
    suspect = _jumps(positions, fps) & seen[:2].any(axis=0) & seen[3:].any(axis=0)
    far = np.linalg.norm(positions[suspect] - typical(window[:, suspect]), axis=1)
    suspect[suspect] = far > 2.0 * _NOISE + _JOLT / fps**2
    return np.where(suspect[..., None], np.nan, positions)


def _jumps(positions: Floats, fps: float) -> Bools:
    """(frames, points): whether a sample does not continue those before it."""
    steps = np.diff(positions, axis=0, prepend=np.nan)
    jolts = np.linalg.norm(np.diff(steps, axis=0, prepend=np.nan), axis=2)
    smooth = jolts < _NOISE + _JOLT / fps**2 + 2.0 * typical(jolts)
    return np.asarray(~np.where(np.isnan(jolts), np.linalg.norm(steps, axis=2) < _SPEED / fps, smooth))


def relabel(subject: Subject, positions: Floats, fps: float, *, sides_only: bool) -> Ints:
    """(frames, points): the column of `positions` that holds each point, or -1. Later columns have no label.

    Columns are cut wherever they vanish or jump. In order of time, each piece goes to the point that it
    suits, among those that have none just then. A detector confuses only left and right: `sides_only`.
    """
    count, seen = len(subject.segments), np.isfinite(positions[..., 0])
    kin, cuts = kinship(subject, positions, fps), _jumps(positions, fps)
    allowed = np.ones((positions.shape[1], count), np.bool_)
    if sides_only:
        folded = np.column_stack((np.abs(subject.rest[:, 0]), subject.rest[:, 1:]))
        allowed[:] = np.isclose(folded[:, None], folded).all(axis=2)
    sources = np.full((len(positions), count), -1)
    tracks = np.full((len(positions), count, 3), np.nan)
    last = np.full(count, -1)  # The last frame that each point has been given.
    stops = [np.append(np.flatnonzero(column), len(positions)) for column in cuts.T]
    for frame in np.flatnonzero((cuts & seen).any(axis=1)).tolist():
        columns = np.flatnonzero(cuts[frame] & seen[frame])
        # Whichever piece has taken a newcomer's label is judged again, so that a mistake does not last.
        taken = [point for point in columns.tolist() if point < count and last[point] >= frame]
        columns = np.append(columns, sources[frame, taken])
        sources[frame:, taken], tracks[frame:, taken], last[taken] = -1, np.nan, frame - 1
        free = np.flatnonzero(last < frame)
        ends = [stops[column][np.searchsorted(stops[column], frame, side="right")] for column in columns]
        looks = np.linspace(frame, np.minimum(ends, frame + _LOOK * fps) - 1, _SAMPLES).T.astype(np.int64)
        found = positions[looks, columns[:, None]]
        apart = np.linalg.norm(found[:, :, None] - tracks[looks], axis=3)
        misfits = np.empty((len(columns), len(free)))
        for place, point in enumerate(free.tolist()):
            misfits[:, place] = _misfits(apart, tracks[:frame], point, kin)
            if frame > 1 and point not in taken:
                # A point that was just seen should also go straight on.
                ahead = 2.0 * tracks[frame - 1, point] - tracks[frame - 2, point]
                swerves = np.log1p(((found[:, 0] - ahead) ** 2).sum(axis=1) / (_NOISE + _JOLT / fps**2) ** 2)
                both = (misfits[:, place], swerves)
                misfits[:, place] = 0.5 * (np.fmin(*both) + np.fmax(*both))
        # A piece keeps its label, or the one that its column last stood for, unless another suits it better.
        own = (columns[:, None] == free) | (columns[:, None] == sources[last[free], free])
        foreign = np.where((misfits < _CLAIM) & allowed[np.ix_(columns, free)], misfits - _CLAIM, _NEVER)
        costs = np.where(own, np.fmin(misfits - _CLAIM - _LOYALTY, -0.01), foreign)
        unlabelled = np.zeros((len(columns), len(columns)))
        for row, pick in zip(*linear_sum_assignment(np.hstack((costs, unlabelled))), strict=True):
            if pick < len(free):
                column, point, stop = columns[row], free[pick], ends[row]
                sources[frame:stop, point], last[point] = column, stop - 1
                tracks[frame:stop, point] = positions[frame:stop, column]
    return sources[:, _names(subject, tracks, sources)]


def _misfits(apart: Floats, past: Floats, point: int, kin: Kin) -> Floats:
    """How far the distances `apart` (pieces, samples, points) are from `point`'s in the `past`."""
    if not len(known := np.flatnonzero(np.isfinite(past[:, point, 0]))):
        return np.full(len(apart), np.nan)
    some = past[known[spread(len(known), _HISTORY)]]
    errors = (apart - typical(np.linalg.norm(some - some[:, point, None], axis=2))) / kin.slack[point]
    weights = kin.weights[point] * np.isfinite(errors)
    with np.errstate(invalid="ignore"):  # With no witness, the answer is NaN.
        return np.asarray(np.nansum(weights * np.log1p(errors**2), axis=(1, 2)) / weights.sum(axis=(1, 2)))


def _names(subject: Subject, tracks: Floats, sources: Ints) -> Ints:
    """Which track is each point. One that mostly bore another label than its first is judged by anatomy."""
    count = sources.shape[1]
    votes = np.array([np.bincount(column + 1, minlength=count + 1)[1 : count + 1] for column in sources.T])
    usual = linear_sum_assignment(votes.T + 0.5 * np.eye(count), maximize=True)[1]
    first, second = np.nonzero((subject.hops <= 1) & ~subject.loose & ~subject.loose[:, None])
    sample, wanted = tracks[spread(len(tracks), 100)], distances(subject.rest, first, second)

    def misfit(names: Ints) -> float:
        return float(np.nansum(np.abs(typical(distances(sample[:, names], first, second)) - wanted)))

    names = np.arange(count)
    for point in np.flatnonzero(usual != names):
        other, ring = names.copy(), point
        while other[ring] != usual[ring]:
            other[ring], ring = usual[ring], usual[ring]
        names = min(names, other, key=misfit)
    return names


def adrift(subject: Subject, positions: Floats) -> Bools:
    """(frames, points): where a point on a foot, a hand or the head has left the others on it.

    A lab's gap filling makes such stretches, which are smooth. On so small a segment they would flip it.
    """
    first, second = subject.rigid_pairs()
    small = np.isin(subject.segments, _SMALL)
    first, second = (points[small[first] | small[second]] for points in (first, second))
    lengths = distances(positions, first, second)
    errors = np.abs(lengths - typical(lengths))
    strains = np.nan_to_num(errors / np.fmax(_ADRIFT, _SCATTERS * typical(errors)))
    lost = np.zeros(positions.shape[:2], np.bool_)
    for pair in np.flatnonzero((strains > 1.0).any(axis=0)):
        for start, stop in runs(strains[:, pair] > _BACK):
            if strains[start:stop, pair].max() > 1.0:
                # Of the two, the one that agrees less with its other neighbours is at fault, or else both.
                ends, during = np.array([first[pair], second[pair]]), strains[start:stop].mean(axis=0)
                blame = [during[(first == end) | (second == end)].mean() * small[end] for end in ends]
                lost[start:stop, ends[np.greater(blame, 0.5 * max(blame))]] = True
    # A point must be trusted somewhere, to be carried from there.
    return np.asarray(lost & (np.isfinite(positions[..., 0]) & ~lost).any(axis=0))


def fill(subject: Subject, positions: Floats, fps: float) -> Floats:
    """`positions` without gaps: each point is carried in from both ends of a gap, and the two are blended."""
    filled, seen = positions.copy(), np.isfinite(positions[..., 0])
    if seen.all():
        return filled
    kin, known = kinship(subject, positions, fps).weights, np.nan_to_num(positions)
    # A witness's say fades before it is lost, so that what it carries does not jump.
    say = presence(seen, fps) ** 3
    for point in range(positions.shape[1]):
        for start, stop in runs(~seen[:, point]):
            ways = [
                _carried(point, known[end], known[start:stop], kin[point] * seen[end] * say[start:stop])
                for end in (start - 1, stop)
                if 0 <= end < len(positions)
            ]
            share = np.linspace(0.0, 1.0, stop - start + 2)[1:-1, None]
            filled[start:stop, point] = ways[0] + share * (ways[-1] - ways[0])
    return filled


def presence(seen: Bools, fps: float) -> Floats:
    """(frames, points): 0 in a gap, and rising to 1 within a moment of it."""
    near = uniform_filter1d(seen.astype(np.float64), 2 * round(_FADE * fps) + 1, axis=0)
    return np.asarray(seen * np.maximum(2.0 * near - 1.0, 0.01))


def _carried(point: int, before: Floats, after: Floats, weights: Floats) -> Floats:
    """Where `point` is in the frames `after`, if it has moved rigidly with the others since `before`."""
    alone = ~weights.any(axis=1, keepdims=True)
    origin, moved = centre(before, weights + alone), centre(after, weights + alone)
    turns = rigid_turn(before - origin, after - moved, weights, 1e-9 * np.eye(3))
    carried = moved + (before[point] - origin) @ turns.swapaxes(1, 2)
    return np.asarray(np.where(alone, before[point], carried[:, 0]))
