"""One 3-vector at a time, for use inside kernels. A vector is a tuple, so nothing is allocated."""

import math

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel

Vec = tuple[float, float, float]

ZERO: Vec = (0.0, 0.0, 0.0)
X: Vec = (1.0, 0.0, 0.0)
Y: Vec = (0.0, 1.0, 0.0)
Z: Vec = (0.0, 0.0, 1.0)


@kernel
def at(rows: Floats, index: int) -> Vec:
    """Row `index` of an (n, 3) array."""
    return rows[index, 0], rows[index, 1], rows[index, 2]


@kernel
def put(rows: Floats, index: int, v: Vec) -> None:
    rows[index, 0], rows[index, 1], rows[index, 2] = v


@kernel
def of(values: Floats) -> Vec:
    """A (3,) array, such as a record's `Vector`."""
    return values[0], values[1], values[2]


@kernel
def store(values: Floats, v: Vec) -> None:
    values[0], values[1], values[2] = v


@kernel
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scale(v: Vec, factor: float) -> Vec:
    return v[0] * factor, v[1] * factor, v[2] * factor


@kernel
def step(start: Vec, direction: Vec, amount: float) -> Vec:
    """`start + amount * direction`."""
    return (
        start[0] + direction[0] * amount,
        start[1] + direction[1] * amount,
        start[2] + direction[2] * amount,
    )


@kernel
def lerp(a: Vec, b: Vec, share: float) -> Vec:
    return step(a, sub(b, a), share)


@kernel
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(v: Vec) -> float:
    return math.sqrt(dot(v, v))


@kernel
def distance(a: Vec, b: Vec) -> float:
    return length(sub(a, b))


@kernel
def unit(v: Vec) -> Vec:
    """`v` at length one; zero stays zero."""
    size = length(v)
    return scale(v, 1.0 / size) if size > 1e-12 else ZERO


@kernel
def toward(start: Vec, goal: Vec, most: float) -> Vec:
    """`start` moved toward `goal`, by no more than `most`."""
    change = sub(goal, start)
    return goal if dot(change, change) <= most * most else step(start, unit(change), most)


@kernel
def reject(v: Vec, axis: Vec) -> Vec:
    """The part of `v` at right angles to the unit vector `axis`."""
    return step(v, axis, -dot(v, axis))


@kernel
def perpendicular(v: Vec) -> Vec:
    """Some unit vector at right angles to `v`."""
    return unit(cross(v, X if abs(v[0]) < abs(v[1]) else Y))


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def smoothstep(share: float) -> float:
    """Rises from 0 to 1 as `share` does, starting and ending at rest; constant outside."""
    s = clamp(share, 0.0, 1.0)
    return s * s * (3.0 - 2.0 * s)
