"""How a save is written down: timed key poses, each with what is wanted on the way to it.

Lengths and times are those of the standard keeper, and are scaled for any other.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import numpy as np

from cleansheet.keeper.repertoire import Kind
from cleansheet.physics import joints

Degrees = Mapping[str, float]
"""Angles by the names in `physics.joints`. A name without a side means both."""
Point = tuple[float, float, float]

HALF_STANCE = 0.345  # m: feet 75% of a leg's length apart dive fastest (Ibrahim et al. 2019)
ANKLE_LINE = 0.05  # m in front of the goal line


@dataclass(frozen=True)
class Target:
    """A save to be made."""

    name: str
    kind: Kind
    ball: Point
    time: float
    """From the first movement to the ball, in seconds."""
    after: str | None = None
    """A like save, whose solution the search starts from."""


@dataclass(frozen=True, kw_only=True)
class Footing:
    """Where a key pose stands. Its legs are solved to fit, and its arms if it has a ball."""

    pitch: float = 0.0
    """Of the hips, in degrees forward."""
    steps: tuple[float, float] = (0.0, 0.0)
    """How far each foot has gone to the left."""
    lifts: tuple[float, float] = (0.0, 0.0)
    """How high each foot is."""
    ahead: tuple[float, float] = (0.0, 0.0)
    """How far each foot has gone toward the field."""
    knee: float | None = None
    """The height of the right knee, if he is on the toes of that foot and going down on it."""
    weight: float = 0.0
    """How far the centre of mass has gone to the left."""
    ball: Point | None = None


@dataclass(frozen=True)
class Key:
    """The pose that the servos aim for at one time."""

    name: str
    time: float
    pose: Degrees
    _: KW_ONLY
    free: tuple[str, ...]
    """The hinges that the optimiser may change."""
    wants: Mapping[str, float]
    """The weight of each of `costs.TERMS`, from the key before to this one."""
    footing: Footing | None = None


def pose(*bases: Degrees, **degrees: float) -> Degrees:
    """Poses laid over one another, and `degrees` over them all."""
    result: dict[str, float] = {}
    for layer in (*bases, degrees):
        for name, value in layer.items():
            result.pop(name, None)  # Later names win, so a repeated one moves to the end.
            result[name] = value
    return result


def between(first: Degrees, second: Degrees, share: float) -> Degrees:
    """The pose that is `share` of the way from `first` to `second`."""
    mixed = (1.0 - share) * joints.angles(first) + share * joints.angles(second)
    return dict(zip(joints.NAMES, np.degrees(mixed).tolist(), strict=True))
