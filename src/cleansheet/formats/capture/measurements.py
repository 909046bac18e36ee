"""What the capture readers return, and what they share."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.files import PathLike, read_toml
from cleansheet.geometry.arrays import Floats, frozen

VERSION = 1
RATES = {"low": 5.0, "high": 10_000.0}  # frames per second


@dataclass(frozen=True, eq=False)
class Points:
    """Markers or keypoints over time, in any unit and with any axis up."""

    names: tuple[str, ...]
    positions: Floats
    """(frames, points, 3), NaN where a point was not seen."""
    _: KW_ONLY
    fps: float
    units: str | None = None
    """What the file says that they are."""

    def __post_init__(self) -> None:
        positions = _samples("positions", self.positions, self.names)
        # Several systems write an unseen point as the origin.
        seen = np.isfinite(positions).all(axis=2, keepdims=True) & positions.any(axis=2, keepdims=True)
        self.__dict__.update(
            names=tuple(self.names),
            positions=frozen(np.where(seen, positions, np.nan)),
            fps=require_number("The frame rate", self.fps, **RATES),
        )


@dataclass(frozen=True, eq=False)
class Readings:
    """Inertial sensors over time. Each array is (frames, sensors, 3) in the sensor's axes, NaN if lost."""

    names: tuple[str, ...]
    gyroscope: Floats
    """rad/s."""
    accelerometer: Floats
    """m/s², so 9.81 upward at rest."""
    magnetometer: Floats | None = None
    """In any unit."""
    _: KW_ONLY
    fps: float

    def __post_init__(self) -> None:
        for name in ("gyroscope", "accelerometer", "magnetometer"):
            if (values := getattr(self, name)) is not None:
                self.__dict__[name] = _samples(name, values, self.names)
                if len(values) != len(self.gyroscope):
                    raise InputError(f"The {name} and the gyroscope must have the same number of frames.")
        self.__dict__.update(names=tuple(self.names), fps=require_number("The frame rate", self.fps, **RATES))


def _samples(name: str, values: Floats, names: tuple[str, ...]) -> Floats:
    array = frozen(values)
    if array.shape[1:] != (len(names), 3) or not len(array):
        raise InputError(f"{name} must have shape (frames, {len(names)}, 3), not {array.shape}.")
    return array


def read_settings(path: PathLike, example: str) -> dict[str, Any]:
    """A TOML file's table, less its version. `example` is a sentence that shows what it should hold."""
    table = read_toml(path, example)
    if (version := table.pop("version", VERSION)) != VERSION:
        raise InputError(f"{path} has version {version!r}, and this cleansheet reads {VERSION}. Upgrade it.")
    return table
