"""Trigonometry for kernels, to within a few units in the last place, in a third of the C library's time.

Inverse kinematics spends much of a frame here. Each is a Taylor series on a reduced range.
"""

import math

from cleansheet.geometry.jit import kernel

_SINE = tuple((-1.0) ** term / math.factorial(2 * term + 1) for term in range(8))
_COSINE = tuple((-1.0) ** term / math.factorial(2 * term) for term in range(1, 9))
_ARCTANGENT = tuple((-1.0) ** term / (2 * term + 1) for term in range(8))
_KNOTS = 8  # An arctangent is that of the nearest eighth, and a little more.
_AT_KNOTS = tuple(math.atan(knot / _KNOTS) for knot in range(_KNOTS + 1))
_QUARTER, _QUARTER_ERROR = 0.5 * math.pi, 0.5 * math.sin(math.pi)  # What the float lacks of the true π/2.


@kernel
def sincos(angle: float) -> tuple[float, float]:
    if not abs(angle) < 5.0 * _QUARTER:
        return math.sin(angle), math.cos(angle)
    quarters = 0
    if abs(angle) > 0.5 * _QUARTER:
        quarters = int(angle / _QUARTER + math.copysign(0.5, angle))
        angle = angle - quarters * _QUARTER - quarters * _QUARTER_ERROR
    square = angle * angle
    sine, cosine = angle * _series(_SINE, square), 1.0 + square * _series(_COSINE, square)
    if quarters & 1:
        sine, cosine = cosine, -sine
    return (-sine, -cosine) if quarters & 2 else (sine, cosine)


@kernel
def atan2(y: float, x: float) -> float:
    low, high = min(abs(x), abs(y)), max(abs(x), abs(y))
    if math.isnan(x) or math.isnan(y):
        return math.nan
    ratio = low / high if low < high else 1.0 if high else 0.0
    knot = int(ratio * _KNOTS + 0.5)
    if knot:
        ratio = (ratio - knot / _KNOTS) / (1.0 + ratio * knot / _KNOTS)
    angle = _AT_KNOTS[knot] + ratio * _series(_ARCTANGENT, ratio * ratio)
    angle = _QUARTER - angle if abs(y) > abs(x) else angle
    return math.copysign(math.pi - angle if math.copysign(1.0, x) < 0.0 else angle, y)


@kernel
def asin(sine: float) -> float:
    """Beyond -1 and 1 it is as at those."""
    return atan2(sine, math.sqrt(max((1.0 - sine) * (1.0 + sine), 0.0)))


@kernel
def acos(cosine: float) -> float:
    """Beyond -1 and 1 it is as at those."""
    return atan2(math.sqrt(max((1.0 - cosine) * (1.0 + cosine), 0.0)), cosine)


@kernel
def hypot(x: float, y: float) -> float:
    """With no care for overflow."""
    return math.sqrt(x * x + y * y)


@kernel
def _series(terms: tuple[float, ...], x: float) -> float:
    """The polynomial of eight terms, by Estrin's scheme, whose pairs do not wait for one another."""
    square = x * x
    low = terms[0] + terms[1] * x + (terms[2] + terms[3] * x) * square
    return low + (terms[4] + terms[5] * x + (terms[6] + terms[7] * x) * square) * (square * square)
