"""When a moving point first comes within reach of a shape, however fast either moves.

Each sweep covers one step and answers with a share of it, 0 to 1, or infinity for a miss. A point that
is within reach already counts only while it is getting closer. To sweep a sphere, add its radius to
the reach.
"""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import nearest_share
from cleansheet.geometry.vec import Vec

Ends = tuple[Vec, Vec]  # Of a path or a segment, or the lowest and highest corners of a box.

TOUCH = 1e-6  # m: a gap this small is contact.
LEAST_STRIDE = 1.0 / 64.0  # Of a step: keeps a graze along a spinning segment from taking for ever.
MAX_STRIDES = 128


@kernel
def direction(offset: Vec, otherwise: Vec) -> Vec:
    """The unit vector along `offset`, or `otherwise` for a point that lies on the shape itself."""
    return vec.unit(offset) if vec.length(offset) > 1e-9 else otherwise


@kernel
def sweep_segment(path: Ends, before: Ends, after: Ends, reach: float) -> tuple[float, Vec, Vec]:
    """Sweep against a segment whose ends move straight from `before` to `after`.

    Gives the share, the normal toward the point, and how far the touched place moves in the whole step.
    """
    travel = vec.sub(path[1], path[0])
    moves = vec.sub(after[0], before[0]), vec.sub(after[1], before[1])
    share = 0.0
    for _ in range(MAX_STRIDES):
        point = vec.step(path[0], travel, share)
        start, end = vec.step(before[0], moves[0], share), vec.step(before[1], moves[1], share)
        along = nearest_share(point, start, end)
        offset = vec.sub(point, vec.lerp(start, end, along))
        gap, normal = vec.length(offset) - reach, direction(offset, vec.Y)
        at_start = vec.dot(vec.sub(moves[0], travel), normal)
        at_end = vec.dot(vec.sub(moves[1], travel), normal)
        closing, fastest = at_start + (at_end - at_start) * along, max(at_start, at_end)
        if gap < TOUCH and closing > 0.0:
            return share, normal, vec.lerp(moves[0], moves[1], along)
        if fastest <= 0.0:
            break
        # The whole segment lies behind the plane across the normal, and its faster end leaves it first.
        stride = max(gap / fastest, LEAST_STRIDE)
        share += min(stride, gap / closing) if closing > 0.0 else stride
        if share > 1.0:
            break
    return math.inf, vec.ZERO, vec.ZERO


@kernel
def box_offset(point: Vec, box: Ends) -> Vec:
    """The shortest vector to `point` from an axis-aligned box, which may be flat."""
    low, high = box
    return (
        point[0] - vec.clamp(point[0], low[0], high[0]),
        point[1] - vec.clamp(point[1], low[1], high[1]),
        point[2] - vec.clamp(point[2], low[2], high[2]),
    )


@kernel
def sweep_box(path: Ends, box: Ends, reach: float) -> tuple[float, Vec]:
    """Sweep against a still, axis-aligned box. Gives the share and the normal toward the point."""
    travel = vec.sub(path[1], path[0])
    share = 0.0
    for _ in range(MAX_STRIDES):
        offset = box_offset(vec.step(path[0], travel, share), box)
        gap, normal = vec.length(offset) - reach, vec.unit(offset)
        closing = -vec.dot(travel, normal)
        if closing <= 0.0:
            break
        if gap < TOUCH:
            return share, normal
        share += gap / closing
        if share > 1.0:
            break
    return math.inf, vec.ZERO
