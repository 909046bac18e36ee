"""What a ragdoll is made of, and what it can land on."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.quat import IDENTITY, Quat
from cleansheet.geometry.vec import ZERO, Vec

FREE: Vec = (np.inf, np.inf, np.inf)


@dataclass(frozen=True)
class Capsule:
    """All points within `radius` of a segment, in metres."""

    start: Vec
    end: Vec
    radius: float

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.subtract(self.end, self.start)))

    @property
    def volume(self) -> float:
        return np.pi * self.radius**2 * (self.length + 4 / 3 * self.radius)


@dataclass(frozen=True)
class Link:
    """A rigid body, and the ball joint at its origin that holds it to its parent."""

    name: str
    parent: int
    """An earlier link, or -1."""
    offset: Vec
    """The joint, in the parent's frame."""
    capsules: tuple[Capsule, ...]
    mass: float
    _: KW_ONLY
    low: Vec = (-np.inf, -np.inf, -np.inf)
    high: Vec = FREE
    """Bounds on the rotation vector from `parent_frame` to `child_frame`. Equal bounds lock an axis."""
    parent_frame: Quat = IDENTITY
    child_frame: Quat = IDENTITY
    stiffness: float = 0.0
    """Of the motor, in N·m/rad."""
    damping: float = 0.0
    """Of the motor, in N·m·s/rad."""
    torque: float = np.inf
    """The most that the motor's spring gives, in N·m."""
    drag: float = 0.0
    """Damping that stays when the motor is off, in N·m·s/rad."""


@dataclass(frozen=True)
class Box:
    """A fixed obstacle: its middle, its full width, height and depth, and how it is turned."""

    centre: Vec
    size: Vec
    rotation: Quat = IDENTITY

    def __post_init__(self) -> None:
        if (len(self.centre), len(self.size), len(self.rotation)) != (3, 3, 4):
            raise InputError("A box takes three numbers for its centre, three for its size and a quaternion.")
        for value in (*self.centre, *self.rotation):
            require_number("A box's place", value)
        for value in self.size:
            require_number("A box's size", value, low=1e-4)


def stairs(
    count: int, *, top: Vec = ZERO, rise: float = 0.18, tread: float = 0.28, width: float = 3.0
) -> list[Box]:
    """A landing whose edge is at `top`, and `count` steps in all, going down toward +Z."""
    x, y, z = top
    return [
        Box((x, y - (step + 1) * rise, z + step * tread - width / 2), (width, 2 * rise, width))
        for step in range(count)
    ]


def centre_and_inertia(capsules: Sequence[Capsule], mass: float) -> tuple[Floats, Floats]:
    """The centre of evenly dense capsules, and their inertia (3, 3) about it."""
    shares = np.array([capsule.volume for capsule in capsules])
    shares /= shares.sum()
    middles = np.array([np.add(capsule.start, capsule.end) / 2 for capsule in capsules])
    centre, spread = shares @ middles, np.zeros((3, 3))
    for capsule, share, middle in zip(capsules, shares, middles - centre, strict=True):
        radius, length = capsule.radius, capsule.length
        axis = np.subtract(capsule.end, capsule.start) / max(length, 1e-12)
        tube = length / (length + 4 / 3 * radius)
        across = radius**2 * (tube / 4 + (1 - tube) / 5)
        along = tube * length**2 / 12 + (1 - tube) * (radius**2 / 5 + length**2 / 4 + 3 * length * radius / 8)
        spread += share * (
            across * np.eye(3) + (along - across) * np.outer(axis, axis) + np.outer(middle, middle)
        )
    return centre, mass * (np.trace(spread) * np.eye(3) - spread)
