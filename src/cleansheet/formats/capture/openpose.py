"""2D keypoints as OpenPose writes them, and the cameras that saw them."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike, read_text
from cleansheet.formats.capture.measurements import read_settings
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats


def _sided(sides: str, *parts: str) -> tuple[str, ...]:
    return tuple(side + part for part in parts for side in sides)


_ARM, _LEG, _FOOT = ("Shoulder", "Elbow", "Wrist"), ("Hip", "Knee", "Ankle"), ("BigToe", "SmallToe", "Heel")
_COCO = ("Nose", *_sided("LR", "Eye", "Ear", *_ARM, *_LEG))
_ABOVE = ("Nose", "Neck", *_sided("R", *_ARM), *_sided("L", *_ARM))
_BELOW = (*_sided("R", *_LEG), *_sided("L", *_LEG), *_sided("RL", "Eye", "Ear"))
MODELS = {
    17: _COCO,
    18: (*_ABOVE, *_BELOW),
    25: (*_ABOVE, "MidHip", *_BELOW, *_sided("L", *_FOOT), *_sided("R", *_FOOT)),
    26: (*_COCO, "HeadTop", "Neck", "MidHip", *_sided("LR", *_FOOT)),
}
"""The keypoints of COCO, OpenPose's COCO, BODY_25 and Halpe, by their number."""

_EXAMPLE = "Each camera needs a table with matrix (3 by 3), rotation (3) and translation (3)."
_MOST_FRAMES = 1_000_000


@dataclass(frozen=True, eq=False)
class Camera:
    """OpenCV's pinhole model: a world point x is at `rotation` x + `translation` in the camera's axes."""

    name: str
    matrix: Floats
    """(3, 3), in pixels."""
    rotation: Floats
    """(3,): a rotation vector."""
    translation: Floats
    distortions: Sequence[float] = ()
    """Up to eight: k1, k2, p1, p2, k3, k4, k5, k6."""


@dataclass(frozen=True, eq=False)
class Views:
    """The same keypoints through several cameras."""

    cameras: tuple[Camera, ...]
    names: tuple[str, ...]
    keypoints: Floats
    """(cameras, frames, keypoints, 3): pixels across, pixels down and confidence."""


def read_cameras(path: PathLike) -> tuple[Camera, ...]:
    """A calibration in the TOML layout of Anipose and Pose2Sim."""
    tables = read_settings(path, _EXAMPLE).items()
    return tuple(
        _camera(k, table, path) for k, table in tables if isinstance(table, dict) and k != "metadata"
    )


def _camera(key: str, table: dict[str, Any], path: PathLike) -> Camera:
    def numbers(name: str, *sizes: int) -> Floats:
        try:
            values = np.array(table.get(name, ()), dtype=np.float64).ravel()
        except (TypeError, ValueError):
            values = np.array([np.nan])
        if len(values) not in sizes or not np.isfinite(values).all():
            raise InputError(f"{path}: camera {key} has no usable {name}. {_EXAMPLE}")
        return values

    if table.get("fisheye"):
        raise InputError(f"{path}: camera {key} is a fisheye. Calibrate it with the pinhole model.")
    matrix, turn = numbers("matrix", 9).reshape(3, 3), numbers("rotation", 3, 9)
    if abs(np.linalg.det(matrix)) < 1e-9:
        raise InputError(f"{path}: the matrix of camera {key} has no focal length. Calibrate it again.")
    if len(turn) == 9:
        turn = quaternions.to_rotvec(quaternions.from_matrix(turn.reshape(3, 3)))
    lens = numbers("distortions", 0, 4, 5, 8).tolist()
    return Camera(str(table.get("name", key)), matrix, turn, numbers("translation", 3), lens)


def read_views(folder: PathLike, cameras: PathLike | None = None) -> Views:
    """A folder that has a folder of JSON files for each camera, named like it, with or without `_json`."""
    folder = Path(folder)
    if cameras is None:
        if len(found := sorted(folder.glob("*.toml"))) != 1:
            raise InputError(f"{folder} has no one calibration file. Give the cameras with --cameras FILE.")
        cameras = found[0]
    known = {camera.name.casefold(): camera for camera in read_cameras(cameras)}
    filmed = {
        file.parent.name.casefold().removesuffix("_json"): file.parent
        for file in sorted(folder.glob("[!.]*/[!.]*.json"))
    }
    if missing := [camera.name for name, camera in known.items() if name not in filmed]:
        raise InputError(
            f"{folder} has no folder of JSON files for camera {', '.join(missing)}. "
            f"Add one of that name, or take the camera out of {cameras}."
        )
    if missing := [place.name for name, place in filmed.items() if name not in known]:
        raise InputError(f"{cameras} has no camera {', '.join(missing)}. Add it, or move that folder away.")
    if len(known) < 2:
        raise InputError(f"{cameras} has {len(known)} of the two or more cameras needed. Add another view.")
    seen = [_sightings(filmed[name]) for name in known]
    counts = {len(person) for view in seen for person in view.values()}
    if len(counts) != 1 or not counts <= set(MODELS):
        raise InputError(
            f"{folder} has people with {' and '.join(map(str, sorted(counts))) or 'no'} keypoints. "
            "Run every camera with one model: BODY_25, COCO or Halpe 26."
        )
    names, numbers = MODELS[counts.pop()], [frame for view in seen for frame in view]
    first, frames = min(numbers), max(numbers) - min(numbers) + 1
    if frames > min(_MOST_FRAMES, 20 * len(numbers)):
        raise InputError(f"{folder}: the files' numbers skip too far. Number them by frame, from 0.")
    keypoints = np.zeros((len(known), frames, len(names), 3))
    for row, view in zip(keypoints, seen, strict=True):
        for frame, person in view.items():
            row[frame - first] = person
    return Views(tuple(known.values()), names, keypoints)


def _sightings(folder: Path) -> dict[int, Floats]:
    """The most prominent person (keypoints, 3) in each frame that has any, by the last number in its name."""
    found = {}
    for file in sorted(folder.glob("[!.]*.json")):
        text = read_text(file)
        try:
            frame = int(re.findall(r"\d+", file.stem)[-1])
            lists = [person["pose_keypoints_2d"] for person in json.loads(text)["people"]]
            people = [np.nan_to_num(np.array(flat, np.float64).reshape(-1, 3)) for flat in lists if flat]
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise InputError(
                f"{file} is not a frame of OpenPose's, with a number in its name and pose_keypoints_2d for "
                "each of its people. Export it again or move it away."
            ) from error
        if people:
            found[frame] = max(people, key=_prominence)
    return found


def _prominence(person: Floats) -> float:
    seen = person[person[:, 2] > 0.0]
    return float(np.ptp(seen[:, :2], axis=0).max() * seen[:, 2].sum()) if len(seen) else 0.0
