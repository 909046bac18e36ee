"""A pinhole camera, and aiming one at the action."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit


@dataclass(frozen=True, eq=False)
class Camera:
    """Looks from `eye` at `target`, with +Y up."""

    eye: Floats
    target: Floats
    _: KW_ONLY
    field_of_view: float = math.radians(24.0)
    """From the picture's top to its bottom."""

    def axes(self) -> Floats:
        """Rows: the world directions of the picture's right, its down, and straight ahead."""
        ahead = unit(np.subtract(self.target, self.eye))
        right = unit(np.cross(ahead, (0.0, 1.0, 0.0) if abs(ahead[1]) < 0.9999 else (0.0, 0.0, -1.0)))
        return np.stack([right, np.cross(ahead, right), ahead])

    def projection(self, width: int, height: int) -> Floats:
        """(3, 3): from a point's offset from the eye to (column × depth, row × depth, depth)."""
        focal = 0.5 * height / math.tan(0.5 * self.field_of_view)
        lens = np.array([[focal, 0.0, 0.5 * width], [0.0, focal, 0.5 * height], [0.0, 0.0, 1.0]])
        return lens @ self.axes()

    def radius(self) -> float:
        """Half the height, in metres, of what is seen at the target."""
        return math.dist(self.eye, self.target) * math.tan(0.5 * self.field_of_view)


def framing(points: Floats, direction: ArrayLike, *, aspect: float, margin: float = 0.0) -> Camera:
    """The nearest camera along `direction` that sees `points` (n, 3) with `margin` metres to spare.

    `aspect` is the picture's width over its height.
    """
    away = unit(direction)
    upright = Camera(away, np.zeros(3))
    axes = upright.axes()
    seen = points @ axes.T
    middle = 0.5 * (seen.min(axis=0) + seen.max(axis=0))
    offsets = seen - middle
    slopes = math.tan(0.5 * upright.field_of_view) * np.array([aspect, 1.0])
    distance = ((np.abs(offsets[:, :2]) + margin) / slopes - offsets[:, 2:]).max()
    target = middle @ axes
    return Camera(target + max(distance, 1e-3) * away, target)
