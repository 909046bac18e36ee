"""Keyed curves: cubic Hermite pieces between keys, as in an animation editor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats, frozen, seal
from cleansheet.geometry.jit import kernel

Tangent = Literal["smooth", "linear", "constant"]

# Columns of a key. An infinite slope out holds the key's value until the next key.
TIME, VALUE, SLOPE_IN, SLOPE_OUT = range(4)


@dataclass(frozen=True, eq=False)
class Curve:
    """A number that changes over time. Before the first key and after the last it is constant.

    `keys` is (n, 4): time, value, slope in and slope out. Giving slopes yourself makes free tangents;
    `Curve.through` works them out.
    """

    keys: Floats

    def __post_init__(self) -> None:
        keys = frozen(self.keys)
        if keys.ndim != 2 or keys.shape[1] != 4 or not len(keys):
            raise InputError("A curve needs at least one key of time, value, slope in and slope out.")
        if (keys[1:, TIME] <= keys[:-1, TIME]).any():
            raise InputError("A curve's key times must increase.")
        if not np.isfinite(keys[:, :SLOPE_OUT]).all() or np.isnan(keys[:, SLOPE_OUT]).any():
            raise InputError("A curve's keys must be numbers.")
        object.__setattr__(self, "keys", keys)

    @classmethod
    def through(
        cls, times: ArrayLike, values: ArrayLike, *, tangents: Tangent | Sequence[Tangent | float] = "smooth"
    ) -> "Curve":
        """The curve through `values` at `times`, with one kind of tangent for all keys or one each.

        "smooth" has no corner and never overshoots its keys, "linear" aims at the neighbouring keys,
        "constant" holds until the next key, and a number is a free tangent with that slope.
        """
        t, v = np.asarray(times, dtype=np.float64), np.asarray(values, dtype=np.float64)
        kinds = [tangents] * t.size if isinstance(tangents, str) else tangents
        if t.ndim != 1 or t.shape != v.shape or len(kinds) != len(t):
            raise InputError("A curve needs one value and one tangent for each key time.")
        keys = np.zeros((len(t), 4))
        keys[:, TIME], keys[:, VALUE] = t, v
        smooth_tangents(keys)
        with np.errstate(divide="ignore", invalid="ignore"):
            chords = np.concatenate(([0.0], np.diff(v) / np.diff(t), [0.0]))
        for index, kind in enumerate(kinds):
            if not isinstance(kind, str):
                keys[index, SLOPE_IN:] = kind
            elif kind == "linear":
                keys[index, SLOPE_IN:] = chords[index : index + 2]
            elif kind == "constant":
                keys[index, SLOPE_IN:] = 0.0, np.inf
            elif kind != "smooth":
                raise InputError(f"Unknown tangent {kind!r}. Use a slope or {', '.join(get_args(Tangent))}.")
        return cls(seal(keys))

    @property
    def times(self) -> Floats:
        return self.keys[:, TIME]

    @property
    def values(self) -> Floats:
        return self.keys[:, VALUE]

    def __call__(self, times: ArrayLike) -> Floats:
        """The curve's values at `times`, in the same shape."""
        t = np.asarray(times, dtype=np.float64)
        return _values_at(self.keys, t.flatten()).reshape(t.shape)


@kernel
def smooth_tangents(keys: Floats) -> None:
    """Give each inner key a weighted harmonic mean of its two chords, which cannot overshoot."""
    for i in range(1, len(keys) - 1):
        before, after = keys[i, TIME] - keys[i - 1, TIME], keys[i + 1, TIME] - keys[i, TIME]
        rise, next_rise = keys[i, VALUE] - keys[i - 1, VALUE], keys[i + 1, VALUE] - keys[i, VALUE]
        slope = 0.0
        if rise * next_rise > 0.0:
            first, second = 2.0 * after + before, after + 2.0 * before
            slope = (first + second) / (first * before / rise + second * after / next_rise)
        keys[i, SLOPE_IN] = keys[i, SLOPE_OUT] = slope


@kernel
def value_at(keys: Floats, time: float) -> float:
    """A curve's value at one time, for use inside kernels."""
    low, high = 0, len(keys) - 1
    if time <= keys[low, TIME]:
        return float(keys[low, VALUE])
    if time >= keys[high, TIME]:
        return float(keys[high, VALUE])
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if keys[middle, TIME] <= time else (low, middle)
    if np.isinf(keys[low, SLOPE_OUT]):
        return float(keys[low, VALUE])
    span = keys[high, TIME] - keys[low, TIME]
    s = (time - keys[low, TIME]) / span
    rise = (keys[high, VALUE] - keys[low, VALUE]) * s * s * (3.0 - 2.0 * s)
    bend = span * s * (1.0 - s) * (keys[low, SLOPE_OUT] * (1.0 - s) - keys[high, SLOPE_IN] * s)
    return float(keys[low, VALUE] + rise + bend)


@kernel
def _values_at(keys: Floats, times: Floats) -> Floats:
    out = np.empty(len(times))
    for i in range(len(times)):
        out[i] = value_at(keys, times[i])
    return out
