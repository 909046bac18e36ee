"""A skeleton as the solvers see it: six numbers a joint, and how each of them moves the world.

A joint's *values* are its translation, then a rotation vector applied after its *base* rotation. A value's
*twist* is the motion that it gives everything below the joint, per unit: an angular velocity, then the
velocity of the point that is at the origin.
"""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion.skeleton import Skeleton, checked

Limits = Mapping[str, tuple[ArrayLike, ArrayLike]]
"""Joint name to the least and the most (3,) of its rotation vector from rest, in radians."""

TRAVEL_STIFFNESS = 10.0  # rad²/m²: moving the root by 10 cm costs as much as turning a joint by 18°


class Freedoms(NamedTuple):
    """The joints that can move some target, and what they may do. Arrays have a row for each."""

    joints: Ints
    """Their places in the skeleton."""
    parents: Ints
    """As rows of these arrays."""
    rest: Floats
    stiffness: Floats
    """(n, 6): the cost of changing each value. Infinite where it is held."""
    low: Floats
    high: Floats
    """(n, 3), infinite for a joint without limits."""


def freedoms(
    skeleton: Skeleton,
    ends: Iterable[int],
    *,
    limits: Limits | None = None,
    stiffness: Mapping[str, float] | None = None,
    root: str | None = None,
    travel: bool = True,
) -> Freedoms:
    """The freedoms of `ends` and all that they hang from, down from `root` (the first joint by default)."""
    count, top = len(skeleton), 0 if root is None else skeleton.index(root)
    costs, bounds = np.full((count, 6), np.inf), np.full((2, count, 3), np.inf)
    bounds[0] *= -1.0
    needed = np.zeros(count + 1, bool)  # The spare last place takes a root's parent, -1.
    needed[list(ends)] = True
    for joint in reversed(range(count)):
        needed[skeleton.parents[joint]] |= needed[joint]
    below = {top}
    for joint, parent in enumerate(skeleton.parents.tolist()):
        if parent in below:
            below.add(joint)
    costs[list(below), 3:] = 1.0
    costs[top, :3] = TRAVEL_STIFFNESS if travel else np.inf
    for name, factor in (stiffness or {}).items():
        if not factor > 0.0:
            raise InputError(f"The stiffness of {name!r} must be above 0, not {factor!r}.")
        costs[skeleton.index(name)] *= factor
    for name, span in (limits or {}).items():
        joint = skeleton.index(name)
        low, high = bounds[:, joint] = checked(f"The limits of {name!r}", np.array(span), (2, 3))
        if (low > high).any():
            raise InputError(f"A lower limit of {name!r} is above the upper one. Swap them.")
        costs[joint, 3:][low == high] = np.inf
    joints = np.flatnonzero(needed[:-1])
    rows = np.full(count + 1, -1)
    rows[joints] = np.arange(len(joints))
    return Freedoms(
        frozen(joints, np.int64),
        frozen(rows[skeleton.parents[joints]], np.int64),
        *(frozen(table[joints]) for table in (skeleton.rotations, costs, *bounds)),
    )


@kernel
def read_values(free: Freedoms, translations: Floats, rotations: Floats, bases: Floats, out: Floats) -> None:
    """A pose's values. A joint with limits is measured from rest, and any other from the pose itself."""
    for row in range(len(free.joints)):
        joint = free.joints[row]
        base, turn = quat.at(rotations, joint), vec.ZERO
        if math.isfinite(free.low[row, 0]):
            base = quat.at(free.rest, row)
            turn = quat.to_rotvec(quat.mul(quat.inverse(base), quat.at(rotations, joint)))
        quat.put(bases, row, base)
        vec.put(out, row, vec.at(translations, joint))
        out[row, 3], out[row, 4], out[row, 5] = turn


@kernel
def write_values(
    free: Freedoms, bases: Floats, values: Floats, original: Floats, translations: Floats, rotations: Floats
) -> None:
    """The inverse of `read_values`. A rotation that is still the `original` is not touched."""
    for row in range(len(free.joints)):
        vec.put(translations, free.joints[row], vec.at(values, row))
        if second(values, row) != second(original, row):
            turn = quat.mul(quat.at(bases, row), quat.from_rotvec(second(values, row)))
            quat.put(rotations, free.joints[row], turn)


@kernel
def second(rows: Floats, row: int) -> Vec:
    """The last three of six columns."""
    return rows[row, 3], rows[row, 4], rows[row, 5]


@kernel
def articulate(
    parents: Ints, bases: Floats, values: Floats, places: Floats, turns: Floats, twists: Floats
) -> None:
    """Fill in each joint's world place and turn, and the twists (n * 6, 6) of its values."""
    for row in range(len(parents)):
        parent = parents[row]
        above = quat.at(turns, parent) if parent >= 0 else quat.IDENTITY
        place = quat.rotate(above, vec.at(values, row))
        if parent >= 0:
            place = vec.add(place, vec.at(places, parent))
        frame, turn = quat.mul(above, quat.at(bases, row)), second(values, row)
        angle = max(vec.length(turn), 1e-6)
        sine, cosine = math.sin(0.5 * angle) / angle, math.cos(0.5 * angle)
        vec.put(places, row, place)
        quat.put(turns, row, quat.mul(frame, (turn[0] * sine, turn[1] * sine, turn[2] * sine, cosine)))
        # A rotation vector's derivative: 1 + a [turn] + b [turn]², with [turn] its cross product matrix.
        a, b = 2.0 * sine * sine, (1.0 - 2.0 * sine * cosine) / (angle * angle)
        for axis in range(3):
            unit = (vec.X, vec.Y, vec.Z)[axis]
            across = vec.cross(turn, unit)
            spin = quat.rotate(frame, vec.step(vec.step(unit, across, a), vec.cross(turn, across), b))
            slide, hinge = 6 * row + axis, 6 * row + 3 + axis
            vec.put(twists, slide, vec.ZERO)
            twists[slide, 3], twists[slide, 4], twists[slide, 5] = quat.rotate(above, unit)
            vec.put(twists, hinge, spin)
            twists[hinge, 3], twists[hinge, 4], twists[hinge, 5] = vec.cross(place, spin)


@kernel
def velocity(twists: Floats, value: int, point: Vec) -> Vec:
    """A column of the Jacobian: how a world point below the joint moves per unit of one value."""
    return vec.add(second(twists, value), vec.cross(vec.at(twists, value), point))
