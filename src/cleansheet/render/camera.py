"""A pinhole camera, and aiming one at the action."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from cleansheet.editing.smoothing import smoothed, windows
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit

VIEWS = {
    "broadcast": (0.28, 0.13, 1.0),
    "front": (0.0, 0.14, 1.0),
    "side": (1.0, 0.14, 0.06),
    "above": (0.0, 1.0, 0.12),
    "three-quarter": (0.7, 0.26, 1.0),
}
"""The direction from the action to the camera."""

_PAN, _ZOOM = 0.3, 0.5  # s: the spread of the Gaussian that smooths a tracking camera's aim, and its range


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
        return np.asarray(lens @ self.axes())

    def radius(self) -> float:
        """Half the height, in metres, of what is seen at the target."""
        return math.dist(self.eye, self.target) * math.tan(0.5 * self.field_of_view)


def still_or_following(
    subjects: Sequence[Floats], view: str, *, aspect: float, margin: float, slack: float
) -> tuple[list[Camera], bool]:
    """A camera for each of `subjects` (n, 3), all at one scale, and whether they are one and the same.

    One camera serves unless it would have to see `slack` times more than any subject needs. `aspect`
    is the picture's width over its height, and `margin` the metres to spare.
    """
    whole, *each = (
        _framing(points, view, aspect, margin) for points in (np.concatenate(subjects), *subjects)
    )
    widest = max(each, key=Camera.radius)
    if whole.radius() < slack * widest.radius():
        return [whole] * len(each), True
    return [replace(camera, eye=camera.target + widest.eye - widest.target) for camera in each], False


def tracking(
    subjects: Sequence[Floats], view: str, *, fps: float, aspect: float, margin: float
) -> list[Camera]:
    """A camera for each frame that pans and dollies smoothly and never loses its subject."""
    away = _direction(view)
    aims = np.array([_framing(points, view, aspect, margin).target for points in subjects])
    targets = smoothed(aims, _PAN * fps, ends="hold")
    needed = np.array(
        [_range(p - target, away, aspect, margin) for p, target in zip(subjects, targets, strict=True)]
    )
    # Every range that is averaged is a maximum over a window that holds this frame, so none is too short.
    ranges = smoothed(windows(needed, _ZOOM * fps, ends="hold").max(axis=-1), _ZOOM * fps, ends="hold")
    return [
        Camera(target + distance * away, target) for target, distance in zip(targets, ranges, strict=True)
    ]


def _direction(view: str) -> Floats:
    if view not in VIEWS:
        raise InputError(f"There is no view {view!r}. Choose from {', '.join(VIEWS)}.")
    return unit(VIEWS[view])


def _framing(points: Floats, view: str, aspect: float, margin: float) -> Camera:
    """The nearest camera that sees all of `points`."""
    away = _direction(view)
    axes = Camera(away, np.zeros(3)).axes()
    seen = points @ axes.T
    target = 0.5 * (seen.min(axis=0) + seen.max(axis=0)) @ axes
    return Camera(target + _range(points - target, away, aspect, margin) * away, target)


def _range(offsets: Floats, away: Floats, aspect: float, margin: float) -> float:
    """How far from its target a camera must be to see points at `offsets` from that."""
    upright = Camera(away, np.zeros(3))
    seen = offsets @ upright.axes().T
    slopes = math.tan(0.5 * upright.field_of_view) * np.array([aspect, 1.0])
    return max(float(((np.abs(seen[:, :2]) + margin) / slopes - seen[:, 2:]).max()), 1e-3)
