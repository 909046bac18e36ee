"""Giving points back their labels, and filling their gaps from the points that move with them."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from cleansheet.capture.segments import centre, rigid_turn
from cleansheet.capture.subject import Subject, distances, spread, typical
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.motion.contacts import runs

_JOLT = 150.0  # m/s²: a point that seems to accelerate harder, beyond its noise, may be another point
_NOISE = 0.015  # m, at the least
_REACH = 0.12  # m from where it is expected that a point may take a label that is not its own
_LOYALTY = 0.02  # m by which another label must suit a point better than its own
_NEVER = 1e6


def kinship(subject: Subject, positions: Floats, fps: float) -> Floats:
    """(points, points): how far one point can be trusted to move with another."""
    lag = min(round(0.3 * fps), len(positions) - 1)
    frames, (first, second) = spread(len(positions) - lag, 100), np.indices(subject.hops.shape)
    # Changes over a moment, since a swap of any length spoils few of them.
    change = distances(positions[frames + lag], first, second) - distances(positions[frames], first, second)
    slack = np.nan_to_num(typical(np.abs(change)), nan=0.1) + 0.002
    return np.asarray(0.2**subject.hops / slack**2 * (first != second))


def without_spikes(positions: Floats, fps: float) -> Floats:
    """With NaN for each sample that is far from the median of the five around it."""
    padded = np.pad(positions, ((2, 2), (0, 0), (0, 0)), constant_values=np.nan)
    window = np.stack([padded[start : start + len(positions)] for start in range(5)])
    suspect = _jumps(positions, fps) & np.isfinite(window[..., 0]).all(axis=0)
    far = np.linalg.norm(positions[suspect] - np.median(window[:, suspect], axis=0), axis=1)
    suspect[suspect] = far > 2.0 * _NOISE + _JOLT / fps**2
    return np.where(suspect[..., None], np.nan, positions)


def _jumps(positions: Floats, fps: float) -> Bools:
    """(frames, points): whether a sample does not continue the two before it."""
    jolts = np.full(positions.shape[:2], np.nan)
    jolts[2:] = np.linalg.norm(np.diff(positions, 2, axis=0), axis=2)
    return np.asarray(~(jolts < _NOISE + _JOLT / fps**2 + 2.0 * typical(jolts)))


def relabel(subject: Subject, positions: Floats, kin: Floats, fps: float) -> Ints:
    """(frames, points): the column of `positions` that holds each point, or -1. Later columns have no label.

    Columns are cut wherever they vanish or jump. In order of time, each piece goes to the point that is
    expected where it starts.
    """
    count, seen = len(kin), np.isfinite(positions[..., 0])
    cuts = _jumps(positions, fps) | ~seen
    sources = np.full((len(positions), count), -1)
    tracks = np.full((len(positions), count, 3), np.nan)
    last = np.full(count, -1)  # The last frame that each point has been given.
    stops = [np.append(np.flatnonzero(column), len(positions)) for column in cuts.T]
    for frame in np.flatnonzero((cuts & seen).any(axis=1)).tolist():
        columns, free = np.flatnonzero(cuts[frame] & seen[frame]), np.flatnonzero(last < frame)
        gaps = np.linalg.norm(
            positions[frame, columns, None] - _expected(tracks, frame, free, last, kin), axis=2
        )
        # A point with a label keeps it unless another suits it better, and one with none may stay so.
        own = columns[:, None] == free
        costs = np.where(gaps < _REACH, gaps - _REACH, _NEVER)
        costs[own] = np.minimum(np.nan_to_num(gaps[own], nan=_REACH) - _REACH, 0.0) - _LOYALTY
        rows, picks = linear_sum_assignment(np.hstack((costs, np.zeros((len(columns), len(columns))))))
        for column, point in zip(
            columns[rows[picks < len(free)]], free[picks[picks < len(free)]], strict=True
        ):
            stop = stops[column][np.searchsorted(stops[column], frame, side="right")]
            sources[frame:stop, point], last[point] = column, stop - 1
            tracks[frame:stop, point] = positions[frame:stop, column]
    return sources[:, _names(subject, tracks, sources)]


def _expected(tracks: Floats, frame: int, points: Ints, last: Ints, kin: Floats) -> Floats:
    """Where `points` should be: straight on if they were just seen, and otherwise carried by their kin."""
    expected = np.full((len(points), 3), np.nan)
    if frame >= 2:
        expected = 2.0 * tracks[frame - 1, points] - tracks[frame - 2, points]
    lost = np.isnan(expected[:, 0]) & (last[points] >= 0)
    if lost.any():
        expected[lost] = _carried(tracks, points[lost], last[points[lost]], np.full(lost.sum(), frame), kin)
    return expected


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


def _carried(positions: Floats, points: Ints, known: Ints, frames: Ints, kin: Floats) -> Floats:
    """Where each of `points` is at its one of `frames`, if it has moved rigidly with its kin since `known`."""
    before, after = positions[known], positions[frames]
    weights = kin[points] * np.isfinite(before[..., 0] + after[..., 0])
    alone = ~weights.any(axis=1)
    weights[alone] = 1.0
    start = before[np.arange(len(points)), points][:, None]
    before, after = np.nan_to_num(before), np.nan_to_num(after)
    origin, moved = centre(before, weights), centre(after, weights)
    turns = rigid_turn(before - origin, after - moved, weights, 1e-9 * np.eye(3))
    return np.where(alone[:, None], start[:, 0], (moved + (start - origin) @ turns.swapaxes(1, 2))[:, 0])


def fill(positions: Floats, kin: Floats) -> Floats:
    """`positions` without gaps: each point is carried in from both ends of a gap, and the two are blended."""
    filled = positions.copy()
    for point in range(positions.shape[1]):
        for start, stop in runs(np.isnan(positions[:, point, 0])):
            frames, ends = np.arange(start, stop), [e for e in (start - 1, stop) if 0 <= e < len(positions)]
            ways = [
                _carried(positions, np.full_like(frames, point), np.full_like(frames, end), frames, kin)
                for end in ends
            ]
            share = ((frames - start + 1) / (stop - start + 1))[:, None]
            filled[start:stop, point] = ways[0] + share * (ways[-1] - ways[0])
    return filled
