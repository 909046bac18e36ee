"""Nearest points on line segments, which is all that capsules need."""

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec


@kernel
def nearest_share(point: Vec, start: Vec, end: Vec) -> float:
    """How far along the segment, 0 to 1, its nearest point to `point` lies."""
    along = vec.sub(end, start)
    square = vec.dot(along, along)
    return vec.clamp(vec.dot(vec.sub(point, start), along) / square, 0.0, 1.0) if square > 1e-18 else 0.0


@kernel
def nearest_point(point: Vec, start: Vec, end: Vec) -> Vec:
    return vec.lerp(start, end, nearest_share(point, start, end))


@kernel
def box_gap(a_start: Vec, a_end: Vec, b_start: Vec, b_end: Vec) -> float:
    """The squared gap between two segments' bounding boxes: a cheap way to rule out a near `separation`."""
    square = 0.0
    for axis in range(3):
        below = min(b_start[axis], b_end[axis]) - max(a_start[axis], a_end[axis])
        above = min(a_start[axis], a_end[axis]) - max(b_start[axis], b_end[axis])
        square += max(below, above, 0.0) ** 2
    return square


@kernel
def separation(a_start: Vec, a_end: Vec, b_start: Vec, b_end: Vec) -> Vec:
    """The shortest vector from segment b to segment a."""
    b_axis = vec.unit(vec.sub(b_end, b_start))
    # Seen along b, that segment is a point, and the nearest point of a to it is a first answer.
    share = nearest_share(vec.reject(b_start, b_axis), vec.reject(a_start, b_axis), vec.reject(a_end, b_axis))
    on_b = nearest_point(vec.lerp(a_start, a_end, share), b_start, b_end)
    return vec.sub(nearest_point(on_b, a_start, a_end), on_b)
