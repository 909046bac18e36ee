"""What a figure's file says: its body, how inputs map to its joints, and recorded inputs.

A flat figure lives in the YZ plane and is seen with +Z to the right, so a positive angle is clockwise.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.vec import Vec
from cleansheet.physics.ragdoll import Box, Link

SIDES = ("left", "right")
INPUTS = ("angles", "x", "y", "tilt", "lean", "speed")
"""What a joint's target is a weighted sum of. `angles` is the constant term."""
ACTIONS = ("swap", *SIDES, "next", "reach", "grasp", "release")
"""What a key can do, besides striking a pose."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Stance:
    """A pose of the file, and so a state of its machine. Arrays start with the active side."""

    gains: Floats
    """(2, INPUTS, joints), in radians for each unit of input."""
    lag: Floats
    """(2, joints): how many seconds each joint is behind the pointer."""
    steady: Bools
    """(2, joints): whether a target is counted from the joint's present angle."""
    ease: float
    """Seconds over which the targets move to this pose's."""
    seconds: float
    lean: float
    """It ends after `seconds`, or once the body leans this many degrees over its standing foot."""
    then: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Demo:
    """Recorded inputs."""

    seconds: float
    pointer: Floats
    """(samples, 3): time, x and y. The pointer moves evenly between them."""
    keys: tuple[tuple[float, str], ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure:
    name: str
    help: str
    links: tuple[Link, ...]
    """None at all for the keeper's own body."""
    colours: tuple[str, ...]
    """For each link, as `#rrggbb`."""
    hands: Mapping[int, Vec]
    """By link: the point in its frame that reaches and grasps."""
    joints: tuple[str, ...]
    pitch: float
    """How far forward the root is tipped at the start, in radians."""
    start: str
    poses: Mapping[str, Stance]
    keys: Mapping[str, tuple[str, ...]]
    bars: tuple[Vec, ...]
    boxes: tuple[Box, ...]
    demos: Mapping[str, Demo]
