"""A path on the ground for a character to follow."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.smoothing import smoothed
from cleansheet.errors import InputError, require_number
from cleansheet.files import PathLike
from cleansheet.formats.spreadsheets import Column, read_table
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.synthesis import tracks
from cleansheet.synthesis.tracks import GROUND, HEADING

SPACING = 0.05  # m between the places that a route is kept as, at most
TOLERANCE = 1.0  # m off a route at which someone has lost it
SHORTEST, LONGEST = 0.5, 2000.0  # m
SPEEDS = (0.05, 20.0)  # m/s that may be asked for

_ROUNDING = 0.3  # m over which the heading swings round a corner
_LOOK_BACK, _LOOK_AHEAD = 0.3, 1.5  # m of the route in which someone on it is looked for
_COLUMNS = Column("x", unit="m"), Column("z", unit="m", aliases=("y",))


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Route:
    """Straight lines through `points` (n, 2): x and z in metres. It may cross itself."""

    places: Floats
    """(n, 3): x, heading and z, evenly spaced along it."""
    length: float

    def __init__(self, points: ArrayLike) -> None:
        corners = np.asarray(points, dtype=np.float64)
        if corners.ndim != 2 or corners.shape[1] != 2 or len(corners) < 2 or not np.isfinite(corners).all():
            raise InputError("A path needs at least two points, each an x and a z in metres.")
        along = np.concatenate(([0.0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))))
        if not SHORTEST <= (length := float(along[-1])) <= LONGEST:
            raise InputError(
                f"The path is {length:.4g} m long. Give one of {SHORTEST:g} to {LONGEST:g} m, in metres."
            )
        even = np.linspace(0.0, length, math.ceil(length / SPACING) + 1)
        ground = np.stack([np.interp(even, along, axis) for axis in corners.T], axis=1)
        ahead = np.gradient(ground, axis=0)
        headings = smoothed(np.unwrap(np.arctan2(*ahead.T)), _ROUNDING / SPACING)
        self.__dict__.update(places=seal(np.insert(ground, HEADING, headings, axis=1)), length=length)

    @classmethod
    def circle(cls, radius: float = 4.0) -> "Route":
        """Once round to the left, from the origin along +Z."""
        return cls(_ring(radius))

    @classmethod
    def eight(cls, radius: float = 4.0) -> "Route":
        """`circle`, and then the same to the right."""
        ring = _ring(radius)
        return cls(np.vstack((ring, ring[1:] * (-1.0, 1.0))))

    @classmethod
    def load(cls, path: PathLike) -> "Route":
        """From a table of x,z rows in metres, as a spreadsheet saves it."""
        numbers = read_table(path, _COLUMNS).numbers
        try:
            return cls(np.column_stack((numbers["x"], numbers["z"])))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def __repr__(self) -> str:
        return f"Route({self.length:.1f} m)"

    def at(self, distances: ArrayLike) -> Floats:
        """(..., 3): x, heading and z this far along. Beyond its ends the route runs straight on."""
        wanted = np.asarray(distances, dtype=np.float64)
        within = np.clip(wanted, 0.0, self.length)
        rows = within * ((len(self.places) - 1) / self.length)
        before = np.minimum(rows.astype(np.int64), len(self.places) - 2)
        start = self.places[before]
        places = start + (self.places[before + 1] - start) * (rows - before)[..., None]
        return tracks.compose(places, np.multiply.outer(wanted - within, (0.0, 0.0, 1.0)))

    def errors(self, points: ArrayLike) -> Floats:
        """How far each of a follower's `points` (frames, 3) is from the part that he has reached."""
        progress, errors = 0.0, []
        for point in np.asarray(points, dtype=np.float64):
            progress, error = locate(self, point, progress)
            errors.append(error)
        return np.array(errors)


def locate(route: Route, point: Floats, near: float) -> tuple[float, float]:
    """How far along `route` a point is that was last `near` metres along it, and how far off it."""
    spacing = route.length / (len(route.places) - 1)
    first = max(int((near - _LOOK_BACK) / spacing), 0)
    ground = route.places[first : int((near + _LOOK_AHEAD) / spacing) + 2, GROUND]
    pieces, away = np.diff(ground, axis=0), point[GROUND] - ground[:-1]
    shares = np.clip((away * pieces).sum(axis=1) / spacing**2, 0.0, 1.0)
    gaps = np.hypot(*(away - pieces * shares[:, None]).T)
    best = int(gaps.argmin())
    return float((first + best + shares[best]) * spacing), float(gaps[best])


def cannot_follow(route: Route, progress: float, cure: str) -> InputError:
    """The error for someone who loses the route this far along it. It names the sharpest bend nearby."""
    near = np.clip(progress + np.arange(-3.0, 3.0, SPACING), 0.0, route.length)
    turns = route.at(near + 1.0)[:, HEADING] - route.at(near - 1.0)[:, HEADING]
    worst = int(np.abs(turns).argmax())
    degrees = abs(math.degrees(turns[worst]))
    distance = near[worst] if degrees >= 5.0 else progress
    x, _, z = route.at(distance).round(1) + 0.0
    side = "left" if turns[worst] > 0.0 else "right"
    shape = f"turns {degrees:.0f}° {side} within 2 m" if degrees >= 5.0 else "runs straight"
    return InputError(
        f"The path cannot be followed {distance:.1f} m along, at ({x:g}, {z:g}), where it {shape}. {cure}"
    )


def _ring(radius: float) -> Floats:
    angles = np.linspace(0.0, math.tau, 721)
    size = require_number("radius", radius, low=0.1, high=100.0)
    return size * np.column_stack((1.0 - np.cos(angles), np.sin(angles)))
