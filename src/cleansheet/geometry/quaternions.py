"""Arrays of unit quaternions, `xyzw` in the last axis. Leading axes broadcast as in NumPy."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.geometry.jit import kernel

__all__ = [
    "between",
    "continuous",
    "from_euler",
    "from_matrix",
    "from_rotvec",
    "identity",
    "inverse",
    "multiply",
    "rotate",
    "slerp",
    "to_euler",
    "to_matrix",
    "to_rotvec",
]


def identity(*shape: int) -> Floats:
    """No rotation, in an array of `(*shape, 4)`."""
    result = np.zeros((*shape, 4))
    result[..., 3] = 1.0
    return result


def inverse(q: ArrayLike) -> Floats:
    return np.asarray(q, dtype=np.float64) * (-1.0, -1.0, -1.0, 1.0)


def multiply(a: ArrayLike, b: ArrayLike) -> Floats:
    """The rotation `b`, then `a`."""
    return _by_rows(_multiply, 4, (a, 4), (b, 4))


def rotate(q: ArrayLike, vectors: ArrayLike) -> Floats:
    return _by_rows(_rotate, 3, (q, 4), (vectors, 3))


def slerp(a: ArrayLike, b: ArrayLike, share: ArrayLike) -> Floats:
    """From `a` (share 0) to `b` (share 1) at a steady rate, by the shorter arc."""
    return _by_rows(_slerp, 4, (a, 4), (b, 4), (np.asarray(share)[..., None], 1))


def between(a: ArrayLike, b: ArrayLike) -> Floats:
    """The shortest turn from the direction of `a` to that of `b`."""
    return _by_rows(_between, 4, (a, 3), (b, 3))


def from_rotvec(vectors: ArrayLike) -> Floats:
    """From axis times angle in radians."""
    return _by_rows(_from_rotvec, 4, (vectors, 3))


def to_rotvec(q: ArrayLike) -> Floats:
    """To axis times angle in radians, the short way round."""
    return _by_rows(_to_rotvec, 3, (q, 4))


def from_euler(order: str, radians: ArrayLike) -> Floats:
    """Intrinsic turns about the axes in `order`: "ZXY" is Rz Rx Ry, as BVH channels list them."""
    angles = np.asarray(radians, dtype=np.float64)
    result = identity(*angles.shape[:-1])
    for place, axis in enumerate(order.upper()):
        result = multiply(result, from_rotvec(angles[..., place, None] * np.eye(3)["XYZ".index(axis)]))
    return result


def to_euler(order: str, q: ArrayLike) -> Floats:
    """The inverse of `from_euler`, for three different axes."""
    from scipy.spatial.transform import Rotation  # Slow to import, and most runs never need it.

    rows = np.array(q, dtype=np.float64)
    angles = Rotation.from_quat(rows.reshape(-1, 4)).as_euler(order.upper(), suppress_warnings=True)  # type: ignore[call-overload]
    return np.reshape(angles, (*rows.shape[:-1], 3))


def to_matrix(q: ArrayLike) -> Floats:
    """Matrices `(..., 3, 3)` that act on column vectors."""
    return rotate(np.asarray(q)[..., None, :], np.eye(3)).swapaxes(-1, -2)


def from_matrix(matrices: ArrayLike) -> Floats:
    """From rotation matrices `(..., 3, 3)` that act on column vectors."""
    m = np.asarray(matrices, dtype=np.float64)
    return _by_rows(_from_axes, 4, (m[..., 0], 3), (m[..., 1], 3))


def continuous(q: ArrayLike) -> Floats:
    """The same rotations, with signs chosen so that neighbours along the first axis are close."""
    result = np.array(q, dtype=np.float64, order="C")
    if result.size:
        _make_continuous(result.reshape(len(result), -1, 4))
    return result


def _by_rows(apply: Callable[..., None], width: int, *arguments: tuple[ArrayLike, int]) -> Floats:
    arrays = [np.asarray(values, dtype=np.float64) for values, _ in arguments]
    for array, (_, size) in zip(arrays, arguments, strict=True):
        if array.shape[-1:] != (size,):
            raise ValueError(f"Expected an array of shape (..., {size}), not {array.shape}.")
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in arrays))
    result = np.empty((*shape, width))
    rows = (np.broadcast_to(a, (*shape, a.shape[-1])).reshape(-1, a.shape[-1]) for a in arrays)
    # Always read-only and contiguous, so that each kernel is compiled for one signature.
    apply(*(seal(np.ascontiguousarray(row)) for row in rows), result.reshape(-1, width))
    return result


@kernel
def _multiply(a: Floats, b: Floats, out: Floats) -> None:
    for i in range(len(out)):
        quat.put(out, i, quat.mul(quat.at(a, i), quat.at(b, i)))


@kernel
def _rotate(q: Floats, v: Floats, out: Floats) -> None:
    for i in range(len(out)):
        vec.put(out, i, quat.rotate(quat.at(q, i), vec.at(v, i)))


@kernel
def _slerp(a: Floats, b: Floats, share: Floats, out: Floats) -> None:
    for i in range(len(out)):
        quat.put(out, i, quat.slerp(quat.at(a, i), quat.at(b, i), share[i, 0]))


@kernel
def _between(a: Floats, b: Floats, out: Floats) -> None:
    for i in range(len(out)):
        quat.put(out, i, quat.between(vec.at(a, i), vec.at(b, i)))


@kernel
def _from_rotvec(v: Floats, out: Floats) -> None:
    for i in range(len(out)):
        quat.put(out, i, quat.from_rotvec(vec.at(v, i)))


@kernel
def _to_rotvec(q: Floats, out: Floats) -> None:
    for i in range(len(out)):
        vec.put(out, i, quat.to_rotvec(quat.at(q, i)))


@kernel
def _make_continuous(q: Floats) -> None:
    for frame in range(1, len(q)):
        for i in range(q.shape[1]):
            a, b = quat.at(q[frame - 1], i), quat.at(q[frame], i)
            if vec.dot(a[:3], b[:3]) + a[3] * b[3] < 0.0:
                quat.put(q[frame], i, (-b[0], -b[1], -b[2], -b[3]))


@kernel
def _from_axes(x: Floats, y: Floats, out: Floats) -> None:
    for i in range(len(out)):
        quat.put(out, i, quat.from_axes(vec.at(x, i), vec.at(y, i)))
