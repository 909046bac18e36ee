"""Reconstructing a section of a curve: its keys all move by one amount, and so keep their shape."""

import math

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import seal
from cleansheet.geometry.curves import VALUE, Curve, smooth_tangents

_FLAT = 0.05  # A section that rises or bulges less than this has no shape to lose.


def shift_section(curve: Curve, first: int, last: int, amount: float) -> Curve:
    """`curve` with the keys from `first` to `last` raised by `amount`, and smooth tangents throughout."""
    _check(curve, first, last)
    keys = curve.keys.copy()
    keys[first : last + 1, VALUE] += amount
    smooth_tangents(keys)
    return Curve(seal(keys))


def shift_bounds(curve: Curve, first: int, last: int, *, speed: float) -> tuple[float, float]:
    """The least and the most by which `shift_section` may move these keys. Zero is always allowed.

    The section must not be flattened or turned inside out, and the mean speed between its end keys and
    their neighbours must stay within `speed`.
    """
    _check(curve, first, last)
    times, values = curve.times, curve.values
    neighbours = [
        (key, next_to) for key, next_to in ((first, first - 1), (last, last + 1)) if 0 <= next_to < len(times)
    ]
    low, high = -math.inf, math.inf
    for key, next_to in neighbours:
        rise, most = values[key] - values[next_to], speed * abs(times[key] - times[next_to])
        low, high = max(low, -most - rise), min(high, most - rise)
    if neighbours:
        outer, inner = [next_to for _, next_to in neighbours], slice(first, last + 1)
        bulges = values[inner] - np.interp(times[inner], times[outer], values[outer])
        peak = bulges[np.abs(bulges).argmax()]
        if peak > _FLAT:
            low = max(low, -peak)
        elif peak < -_FLAT:
            high = min(high, -peak)
    return float(min(low, 0.0)), float(max(high, 0.0))


def _check(curve: Curve, first: int, last: int) -> None:
    if not 0 <= first <= last < len(curve.keys):
        raise InputError(f"Keys {first} to {last} are no section of a curve with {len(curve.keys)} keys.")
