"""One unit quaternion at a time, for use inside kernels: a tuple `(x, y, z, w)`.

`quaternions` offers the same operations on arrays.
"""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec

Quat = tuple[float, float, float, float]

IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)


@kernel
def at(rows: Floats, index: int) -> Quat:
    """Row `index` of an (n, 4) array."""
    return rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3]


@kernel
def put(rows: Floats, index: int, q: Quat) -> None:
    rows[index, 0], rows[index, 1], rows[index, 2], rows[index, 3] = q


@kernel
def mul(a: Quat, b: Quat) -> Quat:
    """The rotation `b`, then `a`."""
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@kernel
def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


@kernel
def normalise(q: Quat) -> Quat:
    """`q` at length one; zero becomes the identity."""
    size = math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
    if size < 1e-12:
        return IDENTITY
    return q[0] / size, q[1] / size, q[2] / size, q[3] / size


@kernel
def rotate(q: Quat, v: Vec) -> Vec:
    axis = (q[0], q[1], q[2])
    twice = vec.scale(vec.cross(axis, v), 2.0)
    return vec.add(vec.step(v, twice, q[3]), vec.cross(axis, twice))


@kernel
def about(axis: Vec, angle: float) -> Quat:
    """A turn of `angle` radians about the unit vector `axis`."""
    sine = math.sin(0.5 * angle)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(0.5 * angle)


@kernel
def from_rotvec(v: Vec) -> Quat:
    return about(vec.unit(v), vec.length(v))


@kernel
def to_rotvec(q: Quat) -> Vec:
    """Axis times angle, the short way round."""
    axis = (q[0], q[1], q[2])
    angle = 2.0 * math.atan2(vec.length(axis), abs(q[3]))
    return vec.scale(vec.unit(axis), angle if q[3] >= 0.0 else -angle)


@kernel
def between(a: Vec, b: Vec) -> Quat:
    """The shortest turn from the direction of `a` to that of `b`; none if either is zero."""
    a, b = vec.unit(a), vec.unit(b)
    cosine = vec.dot(a, b)
    if cosine < -1.0 + 1e-12:
        return about(vec.perpendicular(a), math.pi)
    axis = vec.cross(a, b)
    return normalise((axis[0], axis[1], axis[2], 1.0 + cosine))


@kernel
def align(first: Vec, second: Vec, onto_first: Vec, onto_second: Vec) -> Quat:
    """The turn that points `first` along `onto_first`, with `second` as near `onto_second` as can be."""
    swing = between(first, onto_first)
    axis = vec.unit(onto_first)
    have, want = vec.reject(rotate(swing, second), axis), vec.reject(onto_second, axis)
    return mul(about(axis, math.atan2(vec.dot(vec.cross(have, want), axis), vec.dot(have, want))), swing)


@kernel
def from_axes(x: Vec, y: Vec) -> Quat:
    """`align` of X and Y onto `x` and `y`. It needs no trigonometry unless they fail to span a plane."""
    i = vec.unit(x)
    across = vec.cross(i, y)
    if not vec.dot(across, across) > 1e-12 * vec.dot(y, y) + 1e-20:
        return align(vec.X, vec.Y, x, y)
    k = vec.unit(across)
    j = vec.cross(k, i)
    # Each is the quaternion times one of its components, which the branch makes sure is not small.
    if i[0] + j[1] + k[2] > 0.0:
        q = j[2] - k[1], k[0] - i[2], i[1] - j[0], 1.0 + i[0] + j[1] + k[2]
    elif i[0] >= max(j[1], k[2]):
        q = 1.0 + i[0] - j[1] - k[2], i[1] + j[0], k[0] + i[2], j[2] - k[1]
    elif j[1] >= k[2]:
        q = i[1] + j[0], 1.0 - i[0] + j[1] - k[2], j[2] + k[1], k[0] - i[2]
    else:
        q = k[0] + i[2], j[2] + k[1], 1.0 - i[0] - j[1] + k[2], i[1] - j[0]
    return normalise(q if q[3] >= 0.0 else (-q[0], -q[1], -q[2], -q[3]))


@kernel
def slerp(a: Quat, b: Quat, share: float) -> Quat:
    """From `a` toward `b` at a steady rate, by the shorter arc."""
    cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
    from_a, from_b = 1.0 - share, share
    if abs(cosine) < 0.9995:  # Closer than this, the chord is within a microradian of the arc.
        angle = math.acos(abs(cosine))
        from_a, from_b = math.sin(from_a * angle), math.sin(from_b * angle)
    if cosine < 0.0:
        from_b = -from_b
    return normalise(
        (
            from_a * a[0] + from_b * b[0],
            from_a * a[1] + from_b * b[1],
            from_a * a[2] + from_b * b[2],
            from_a * a[3] + from_b * b[3],
        )
    )


@kernel
def twist_angle(q: Quat, axis: Vec) -> float:
    """How far `q` turns about the unit vector `axis`, in -pi to pi, leaving aside its swing."""
    along = q[0] * axis[0] + q[1] * axis[1] + q[2] * axis[2]
    return 2.0 * (math.atan2(along, q[3]) if q[3] >= 0.0 else math.atan2(-along, -q[3]))


@kernel
def limit(q: Quat, angle: float) -> Quat:
    """`q`, cut back to a turn of at most `angle` radians."""
    turn = to_rotvec(q)
    return q if vec.length(turn) <= angle else about(vec.unit(turn), angle)
