"""Where feet are and where they may go. A point on the ground is the complex number `z + x j`.

So multiplying by `direction(heading)` turns a point from a body's frame (forward, left) into the world's.
"""

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

from cleansheet.geometry.jit import kernel
from cleansheet.motion import humanoid as h

_WIDTHS = (0.27, 0.92)  # m between the feet, across him
_STRIDE = 0.46  # m between them, along him
_OPENING = (-0.45, 1.25)  # rad that a step may turn the feet apart, beyond their usual splay
_WALKING_WIDTH = 0.36  # of the stance, when he has far to go forward or back. A fit.


class Footprint(NamedTuple):
    middle: complex
    """Of the sole."""
    heading: float
    """That of a body which stands as usual on this foot: the foot's own, less its splay."""


Pair = tuple[Footprint, Footprint]


def direction(heading: float) -> complex:
    return cmath.rect(1.0, heading)


def turn_between(start: float, end: float) -> float:
    return math.remainder(end - start, math.tau)


def mean_heading(first: Footprint, second: Footprint) -> float:
    return first.heading + 0.5 * turn_between(first.heading, second.heading)


def within(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)


@kernel
def clamp(point: complex, forward: float, across: float) -> complex:
    """The nearest point of a box about zero."""
    return complex(min(max(point.real, -forward), forward), min(max(point.imag, -across), across))


@kernel
def share_along(start: complex, end: complex, point: complex) -> float:
    """How far along a segment its nearest point to `point` is, from 0 to 1."""
    return min(max(((point - start) / (end - start)).real, 0.0), 1.0) if end != start else 0.0


@dataclass(frozen=True, kw_only=True)
class Stride:
    """The steps that a body of some size can take toward a stance."""

    size: float
    left_mark: complex
    """The middle of the left sole in the stance, in the stance's own frame."""
    left_toe: complex
    """From there."""
    toe_height: float

    def splay(self, side: int) -> float:
        """How far to the left a foot is turned in the stance."""
        return h.OUTWARD[side] * cmath.phase(self.left_toe)

    def marks(self, place: complex, heading: float) -> Pair:
        """The footprints of the stance at a place."""
        ahead = direction(heading)
        left, right = (place + ahead * mark for mark in (self.left_mark, self.left_mark.conjugate()))
        return Footprint(left, heading), Footprint(right, heading)

    def toward(self, side: int, other: Footprint, marks: Pair) -> Footprint:
        """The step of one foot that gets nearest to its mark, while he stands on the `other`."""
        mark, out = marks[side], h.OUTWARD[side]
        opening = min(max(out * turn_between(other.heading, mark.heading), _OPENING[0]), _OPENING[1])
        far = abs(((mark.middle - other.middle) / direction(mark.heading)).real) > 1.5 * _STRIDE * self.size
        step = Footprint(mark.middle, other.heading + out * opening)
        if far:
            narrowing = 0.5 * (1.0 - _WALKING_WIDTH) * (marks[1 - side].middle - mark.middle)
            step = Footprint(step.middle + narrowing, step.heading)
        return self.within_reach(side, other, step)

    def within_reach(self, side: int, other: Footprint, step: Footprint) -> Footprint:
        """`step`, brought to where the legs neither cross nor split."""
        ahead, out = direction(mean_heading(other, step)), h.OUTWARD[side]
        offset = (step.middle - other.middle) / (ahead * self.size)
        across = min(max(out * offset.imag, _WIDTHS[0]), _WIDTHS[1])
        offset = complex(min(max(offset.real, -_STRIDE), _STRIDE), out * across)
        offset *= min(_WIDTHS[1] / abs(offset), 1.0)
        return Footprint(other.middle + ahead * self.size * offset, step.heading)

    def apart(self, first: Footprint, second: Footprint) -> float:
        """How unlike two footprints are, in metres for the standard body."""
        return max(
            abs(first.middle - second.middle) / self.size,
            0.3 * abs(turn_between(first.heading, second.heading)),
        )
