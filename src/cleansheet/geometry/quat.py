"""One unit quaternion at a time, for use inside kernels: a tuple `(x, y, z, w)`.

`quaternions` offers the same operations on arrays.
"""

import math

from cleansheet.geometry import trig, vec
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
    scale = 1.0 / size
    return q[0] * scale, q[1] * scale, q[2] * scale, q[3] * scale


@kernel
def rotate(q: Quat, v: Vec) -> Vec:
    axis = (q[0], q[1], q[2])
    twice = vec.scale(vec.cross(axis, v), 2.0)
    return vec.add(vec.step(v, twice, q[3]), vec.cross(axis, twice))


@kernel
def about(axis: Vec, angle: float) -> Quat:
    """A turn of `angle` radians about the unit vector `axis`."""
    sine, cosine = trig.sincos(0.5 * angle)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, cosine


@kernel
def toward(axis: Vec, sine: float, cosine: float) -> Quat:
    """`about`, for the angle `atan2(sine, cosine)`. It needs no trigonometry."""
    size = trig.hypot(sine, cosine)
    # Of two ways to the half angle, this is the one that does not cancel.
    along, w = (sine, size + cosine) if cosine > 0.0 else (math.copysign(size - cosine, sine), abs(sine))
    return normalise((axis[0] * along, axis[1] * along, axis[2] * along, w))


@kernel
def from_rotvec(v: Vec) -> Quat:
    square = vec.dot(v, v)
    if square < 1e-4:  # Most are this small, and three terms of the series are then exact.
        sine = 0.5 - square * (1.0 / 48.0 - square / 3840.0)
        return v[0] * sine, v[1] * sine, v[2] * sine, 1.0 - square * (0.125 - square / 384.0)
    return about(vec.unit(v), vec.length(v))


@kernel
def to_rotvec(q: Quat) -> Vec:
    """Axis times angle, the short way round."""
    axis = (q[0], q[1], q[2])
    angle = 2.0 * trig.atan2(vec.length(axis), abs(q[3]))
    return vec.scale(vec.unit(axis), angle if q[3] >= 0.0 else -angle)


@kernel
def between(a: Vec, b: Vec) -> Quat:
    """The shortest turn from the direction of `a` to that of `b`; none if either is zero."""
    size, cosine = math.sqrt(vec.dot(a, a) * vec.dot(b, b)), vec.dot(a, b)
    if min(vec.dot(a, a), vec.dot(b, b)) <= 1e-24:
        return IDENTITY
    if cosine < (-1.0 + 1e-12) * size:
        return about(vec.perpendicular(a), math.pi)
    (x, y, z), w = vec.cross(a, b), size + cosine
    scale = 1.0 / math.sqrt(x * x + y * y + z * z + w * w)
    return x * scale, y * scale, z * scale, w * scale


@kernel
def align(first: Vec, second: Vec, onto_first: Vec, onto_second: Vec) -> Quat:
    """The turn that points `first` along `onto_first`, with `second` as near `onto_second` as can be."""
    swing = between(first, onto_first)
    axis = vec.unit(onto_first)
    have, want = vec.reject(rotate(swing, second), axis), vec.reject(onto_second, axis)
    return mul(about(axis, trig.atan2(vec.dot(vec.cross(have, want), axis), vec.dot(have, want))), swing)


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
        angle = trig.acos(abs(cosine))
        from_a, from_b = trig.sincos(from_a * angle)[0], trig.sincos(from_b * angle)[0]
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
    return 2.0 * (trig.atan2(along, q[3]) if q[3] >= 0.0 else trig.atan2(-along, -q[3]))


@kernel
def swing_of(q: Quat, axis: Vec) -> Quat:
    """`q` without its twist about the unit vector `axis`."""
    along = -(q[0] * axis[0] + q[1] * axis[1] + q[2] * axis[2])
    along, w = (along, q[3]) if q[3] >= 0.0 else (-along, -q[3])
    return mul(q, normalise((axis[0] * along, axis[1] * along, axis[2] * along, w)))


@kernel
def limit(q: Quat, angle: float) -> Quat:
    """`q`, cut back to a turn of at most `angle` radians."""
    if angle >= math.pi or abs(q[3]) >= trig.sincos(0.5 * angle)[1]:
        return q
    return about(vec.unit(to_rotvec(q)), angle)
