"""One 3 × 3 matrix at a time, for use inside kernels: a tuple of rows. Also the fields of a record."""

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec

Matrix = tuple[Vec, Vec, Vec]


@kernel
def vector(field: Floats) -> Vec:
    return field[0], field[1], field[2]


@kernel
def turn(field: Floats) -> Quat:
    return field[0], field[1], field[2], field[3]


@kernel
def store(field: Floats, v: Vec) -> None:
    field[0], field[1], field[2] = v


@kernel
def gain(field: Floats, v: Vec) -> None:
    store(field, vec.add(vector(field), v))


@kernel
def read(field: Floats) -> Matrix:
    return vec.at(field, 0), vec.at(field, 1), vec.at(field, 2)


@kernel
def write(field: Floats, m: Matrix) -> None:
    vec.put(field, 0, m[0])
    vec.put(field, 1, m[1])
    vec.put(field, 2, m[2])


@kernel
def diagonal(value: float) -> Matrix:
    return (value, 0.0, 0.0), (0.0, value, 0.0), (0.0, 0.0, value)


@kernel
def outer(a: Vec, b: Vec) -> Matrix:
    return vec.scale(b, a[0]), vec.scale(b, a[1]), vec.scale(b, a[2])


@kernel
def step(a: Matrix, b: Matrix, amount: float) -> Matrix:
    """`a + amount * b`."""
    return vec.step(a[0], b[0], amount), vec.step(a[1], b[1], amount), vec.step(a[2], b[2], amount)


@kernel
def transpose(m: Matrix) -> Matrix:
    return (m[0][0], m[1][0], m[2][0]), (m[0][1], m[1][1], m[2][1]), (m[0][2], m[1][2], m[2][2])


@kernel
def apply(m: Matrix, v: Vec) -> Vec:
    return vec.dot(m[0], v), vec.dot(m[1], v), vec.dot(m[2], v)


@kernel
def times_transposed(a: Matrix, b: Matrix) -> Matrix:
    """`a bᵀ`."""
    return apply(b, a[0]), apply(b, a[1]), apply(b, a[2])


@kernel
def crossed(m: Matrix, v: Vec) -> Matrix:
    """`m [v]`, where `[v] x` is the cross product of `v` and `x`."""
    return vec.cross(m[0], v), vec.cross(m[1], v), vec.cross(m[2], v)


@kernel
def inverse(m: Matrix) -> Matrix:
    """Of a symmetric matrix."""
    a, b, c = vec.cross(m[1], m[2]), vec.cross(m[2], m[0]), vec.cross(m[0], m[1])
    share = 1.0 / vec.dot(m[0], a)
    return vec.scale(a, share), vec.scale(b, share), vec.scale(c, share)


@kernel
def of_turn(q: Quat) -> Matrix:
    return transpose((quat.rotate(q, vec.X), quat.rotate(q, vec.Y), quat.rotate(q, vec.Z)))
