"""Damped least squares on a tree of joints, in time proportional to the joints plus the targets.

Each step minimises |J step - error|² + damping |step - drift|², where the drift leads back toward the
original pose and so acts only where the targets leave room. No Jacobian is formed: a joint's targets add
up to a 6 × 6 quadratic in its twist, and values are eliminated from the leaves to the root, as in
Featherstone's articulated-body algorithm.
"""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.editing.freedoms import Freedoms, articulate, read_values, second, write_values
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.geometry.jit import kernel, uncounted_kernel

LEVER = 0.3  # m: an orientation that is out by a radian counts as much as a point that is out by this

_DRIFT = 0.8  # share of the way back to the original pose that each early step tries to go
_DRIFTING_STEPS, _SETTLED = 10, 0.04  # at most this many early steps, or until none exceeds this many rad
_DAMPING, _LEAST_DAMPING = 0.04, 1e-7  # m times the error, and m²
_ASTRAY = 0.02  # m of error that an early step may leave even if it makes matters worse
_STALLED = 1e-4  # share of the squared error below which a step's gain is no progress
_TRIES, _NUDGE = 3, 0.4  # each new try starts this share further toward the middle of every range


class _Work(NamedTuple):
    bases: Floats
    original: Floats
    low: Floats
    high: Floats
    """(joints, 6): the limits, stretched to take in the original pose."""
    places: Floats
    turns: Floats
    twists: Floats
    errors: Floats
    """(targets, 6): what is left to go, then the point's place."""
    quadratics: Floats
    """(joints, 7, 6): a matrix, and a vector in the last row."""
    gains: Floats
    step: Floats
    drift: Floats
    fixed: Bools
    trial: Floats


@kernel
def solve_frames(
    free: Freedoms,
    rows: Ints,
    points: Floats,
    translations: Floats,
    rotations: Floats,
    positions: Floats,
    orientations: Floats,
    weights: Floats,
    memory: float,
    tolerance: float,
    iterations: int,
) -> Floats:
    """Solve each frame in place, starting from the change to the last, and return the errors left.

    Targets are the `points`, then the orientations, and `rows` has the joint of each.
    """
    n = len(free.joints)
    work = _Work(
        np.empty((n, 4)),
        np.empty((n, 6)),
        np.full((n, 6), -np.inf),
        np.full((n, 6), np.inf),
        np.empty((n, 3)),
        np.empty((n, 4)),
        np.empty((6 * n, 6)),
        np.empty((len(rows), 6)),
        np.empty((n, 7, 6)),
        np.empty((6 * n, 7)),
        np.zeros((n, 6)),
        np.zeros((n, 6)),
        np.empty((n, 6), np.bool_),
        np.empty((n, 6)),
    )
    values, best, home, change = np.empty((n, 6)), np.empty((n, 6)), np.empty((n, 6)), np.zeros((n, 6))
    left = np.empty((len(weights), len(rows)))
    for frame in range(len(weights)):
        read_values(free, translations[frame], rotations[frame], work.bases, work.original)
        goals = (rows, points, positions[frame], orientations[frame], weights[frame])
        for row in range(n):
            for k in range(3):
                work.low[row, 3 + k] = min(free.low[row, k], work.original[row, 3 + k])
                work.high[row, 3 + k] = max(free.high[row, k], work.original[row, 3 + k])
        least = math.inf
        # A straight limb cannot tell which way to fold, so a cold start that fails is tried again bent.
        for attempt in range(_TRIES if frame == 0 else 1):
            for row in range(n):
                for k in range(6):
                    home[row, k] = work.original[row, k] + memory * change[row, k]
                    value = work.original[row, k] + change[row, k]
                    low, high = work.low[row, k], work.high[row, k]
                    if attempt and free.stiffness[row, k] + high < math.inf:
                        value += attempt * _NUDGE * (0.5 * (low + high) - value)
                    values[row, k] = vec.clamp(value, low, high)
            cost, worst = _descend(free, goals, work, values, home, tolerance, iterations)
            if cost < 0.9 * least:
                least = cost
                _copy(values, best)
                for target in range(len(rows)):
                    left[frame, target] = vec.length(vec.at(work.errors, target))
            if worst <= tolerance:
                break
        write_values(free, work.bases, best, work.original, translations[frame], rotations[frame])
        for row in range(n):
            if math.isinf(free.low[row, 0]):  # A joint that keeps turning must not wind up.
                best[row, 3], best[row, 4], best[row, 5] = quat.to_rotvec(quat.from_rotvec(second(best, row)))
            for k in range(6):
                change[row, k] = best[row, k] - work.original[row, k]
    return left


_Goals = tuple[Ints, Floats, Floats, Floats, Floats]


@uncounted_kernel
def _descend(
    free: Freedoms, goals: _Goals, work: _Work, values: Floats, home: Floats, tolerance: float, steps: int
) -> tuple[float, float]:
    """First settle near `home`, then close the gap by steps that must each help."""
    cost, worst, total = _measure(free, goals, work, values)
    drifting, caution = True, 1.0
    for count in range(steps):
        if worst <= tolerance and not drifting:
            break
        for row in range(len(values)):
            for k in range(6):
                work.drift[row, k] = _DRIFT * (home[row, k] - values[row, k]) if drifting else 0.0
        error = math.sqrt(cost * total) if worst > tolerance or count else total
        _find_step(free, goals, work, values, caution * _DAMPING * error + _LEAST_DAMPING * (total + 1e-9))
        largest = 0.0
        for row in range(len(values)):
            for k in range(6):
                moved = values[row, k] + work.step[row, k]
                work.trial[row, k] = vec.clamp(moved, work.low[row, k], work.high[row, k])
                largest = max(largest, abs(work.step[row, k]))
        if count == 0 and worst <= tolerance and largest < _SETTLED:
            break
        new_cost, new_worst, _ = _measure(free, goals, work, work.trial)
        if new_cost < cost or (drifting and new_worst < _ASTRAY):
            stalled = not drifting and cost - new_cost < _STALLED * cost
            _copy(work.trial, values)
            cost, worst = new_cost, new_worst
            caution = max(0.3 * caution, 1.0) if drifting else 0.3 * caution
            drifting = drifting and largest > _SETTLED and count < _DRIFTING_STEPS
            if stalled:
                break
        else:
            _measure(free, goals, work, values)
            caution *= 8.0
            drifting = drifting and caution < 10.0
            if largest < 1e-6:
                break
    return cost, worst


@uncounted_kernel
def _measure(free: Freedoms, goals: _Goals, work: _Work, values: Floats) -> tuple[float, float, float]:
    """Pose the joints. Returns the weighted sum of squared errors, the worst error and the mean weight."""
    rows, points, positions, orientations, weights = goals
    articulate(free.parents, work.bases, values, work.places, work.turns, work.twists)
    cost = worst = total = count = 0.0
    for target in range(len(rows)):
        turn = quat.at(work.turns, rows[target])
        if target < len(points):
            place = vec.add(vec.at(work.places, rows[target]), quat.rotate(turn, vec.at(points, target)))
            work.errors[target, 3], work.errors[target, 4], work.errors[target, 5] = place
            error = vec.sub(vec.at(positions, target), place)
            size = vec.length(error)
        else:
            wanted = quat.at(orientations, target - len(points))
            error = quat.to_rotvec(quat.mul(wanted, quat.inverse(turn)))
            size = LEVER * vec.length(error)
        vec.put(work.errors, target, error)
        if weights[target] > 0.0 and not math.isnan(size):
            cost, worst = cost + weights[target] * size * size, max(worst, size)
            total, count = total + weights[target], count + 1.0
    return cost, worst, total / max(count, 1.0)


@uncounted_kernel
def _find_step(free: Freedoms, goals: _Goals, work: _Work, values: Floats, damping: float) -> None:
    """Fill `work.step`. A value that would cross a limit stops there, and the others are found again."""
    for row in range(len(values)):
        for k in range(6):
            work.fixed[row, k], work.step[row, k] = math.isinf(free.stiffness[row, k]), 0.0
    for _ in range(3):
        _gather(goals, work)
        _eliminate(free, work, damping)
        crossed, motion = False, work.trial
        for row in range(len(values)):
            for i in range(6):
                motion[row, i] = motion[free.parents[row], i] if free.parents[row] >= 0 else 0.0
            for k in range(6):
                if not work.fixed[row, k]:
                    work.step[row, k] = work.gains[6 * row + k, 6]
                    for i in range(6):
                        work.step[row, k] -= work.gains[6 * row + k, i] * motion[row, i]
                step = work.step[row, k]
                if step != 0.0:
                    for i in range(6):
                        motion[row, i] += step * work.twists[6 * row + k, i]
                    value = values[row, k]
                    allowed = vec.clamp(step, work.low[row, k] - value, work.high[row, k] - value)
                    if abs(allowed - step) > 1e-9:
                        work.fixed[row, k], work.step[row, k], crossed = True, allowed, True
        if not crossed:
            return


@uncounted_kernel
def _gather(goals: _Goals, work: _Work) -> None:
    rows, points, _, _, weights = goals
    q = work.quadratics
    q[:] = 0.0
    for target in range(len(rows)):
        row, weight, error = rows[target], weights[target], vec.at(work.errors, target)
        if not weight > 0.0 or math.isnan(vec.dot(error, error)):
            continue
        if target >= len(points):
            for i in range(3):
                q[row, i, i] += weight * LEVER * LEVER
                q[row, 6, i] += weight * LEVER * LEVER * error[i]
            continue
        for axis in range(3):
            unit = (vec.X, vec.Y, vec.Z)[axis]
            line = vec.cross(second(work.errors, target), unit) + unit  # This row of the Jacobian.
            for i in range(6):
                q[row, 6, i] += weight * error[axis] * line[i]
                for j in range(6):
                    q[row, i, j] += weight * line[i] * line[j]


@uncounted_kernel
def _eliminate(free: Freedoms, work: _Work, damping: float) -> None:
    """Leave in `gains` each value's best step as a function of the motion above it."""
    q, twists, gains = work.quadratics, work.twists, work.gains
    for row in range(len(q) - 1, -1, -1):
        for k in range(5, -1, -1):
            value = 6 * row + k
            if work.fixed[row, k] and work.step[row, k] == 0.0:
                continue
            s = vec.at(twists, value) + second(twists, value)
            u = (
                _times(q, row, 0, s),
                _times(q, row, 1, s),
                _times(q, row, 2, s),
                _times(q, row, 3, s),
                _times(q, row, 4, s),
                _times(q, row, 5, s),
            )
            if work.fixed[row, k]:
                for j in range(6):
                    q[row, 6, j] -= work.step[row, k] * u[j]
                continue
            spring = damping * free.stiffness[row, k]
            pivot = 1.0 / (spring + vec.dot(u[:3], s[:3]) + vec.dot(u[3:], s[3:]))
            pull = _times(q, row, 6, s) + spring * work.drift[row, k]
            for i in range(7):
                gain = gains[value, i] = pivot * (u[i] if i < 6 else pull)
                for j in range(6):
                    q[row, i, j] -= gain * u[j]
        parent = free.parents[row]
        if parent >= 0:
            for i in range(7):
                for j in range(6):
                    q[parent, i, j] += q[row, i, j]


@kernel
def _times(q: Floats, row: int, i: int, s: tuple[float, ...]) -> float:
    """One line of a joint's quadratic times a twist."""
    spin = q[row, i, 0] * s[0] + q[row, i, 1] * s[1] + q[row, i, 2] * s[2]
    return float(spin + q[row, i, 3] * s[3] + q[row, i, 4] * s[4] + q[row, i, 5] * s[5])


@kernel
def _copy(source: Floats, into: Floats) -> None:
    for row in range(len(source)):
        for k in range(6):
            into[row, k] = source[row, k]
