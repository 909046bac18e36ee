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
from cleansheet.formats.capture.camera_folders import calibration_file, camera_folders
from cleansheet.formats.capture.measurements import read_settings
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats


def _sided(sides: str, *parts: str) -> tuple[str, ...]:
    return tuple(side + part for part in parts for side in sides)


_ARM, _LEG, _FOOT = ("Shoulder", "Elbow", "Wrist"), ("Hip", "Knee", "Ankle"), ("BigToe", "SmallToe", "Heel")
_COCO = ("Nose", *_sided("LR", "Eye", "Ear", *_ARM, *_LEG))
_ABOVE = ("Nose", "Neck", *_sided("R", *_ARM), *_sided("L", *_ARM))
_BELOW = (*_sided("R", *_LEG), *_sided("L", *_LEG), *_sided("RL", "Eye", "Ear"))
_FEET, _EYE = (*_sided("L", *_FOOT), *_sided("R", *_FOOT)), ("EyeInner", "Eye", "EyeOuter")
_HALPE = (*_COCO, "HeadTop", "Neck", "MidHip", *_sided("LR", *_FOOT))
_BODY_25B = (*_COCO, "UpperNeck", "HeadTop", *_FEET)
MODELS = {
    17: _COCO,
    18: (*_ABOVE, *_BELOW),
    25: (*_ABOVE, "MidHip", *_BELOW, *_FEET),
    26: _HALPE,
    33: (
        *("Nose", *_sided("L", *_EYE), *_sided("R", *_EYE)),
        *_sided("LR", "Ear", "Mouth", *_ARM, "Pinky", "Index", "Thumb", *_LEG, "Heel", "FootIndex"),
    ),
    133: (*_COCO, *_FEET),
    135: _BODY_25B,
    136: _HALPE,
}
"""The keypoints of COCO, OpenPose's COCO, BODY_25, Halpe, BlazePose and three whole-body models, by their
number. Those of the face and fingers come last, and are left out."""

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
    """A folder that has a folder of JSON files for each camera, or a Pose2Sim trial that holds one."""
    folder = Path(folder)
    cameras = calibration_file(folder) if cameras is None else cameras
    known = read_cameras(cameras)
    seen = [_sightings(place) for place in camera_folders(folder, [camera.name for camera in known], cameras)]
    counts = {len(person) for view in seen for person in view.values()}
    if len(counts) != 1 or not counts <= set(MODELS):
        raise InputError(
            f"{folder} has people with {' and '.join(map(str, sorted(counts))) or 'no'} keypoints. "
            "Run every camera with one model: BODY_25, BODY_25B, COCO, Halpe or BlazePose."
        )
    names, numbers = MODELS[counts.pop()], [frame for view in seen for frame in view]
    first, frames = min(numbers), max(numbers) - min(numbers) + 1
    if frames > min(_MOST_FRAMES, 20 * len(numbers)):
        raise InputError(f"{folder}: the files' numbers skip too far. Number them by frame, from 0.")
    keypoints = np.zeros((len(known), frames, len(names), 3))
    for row, view in zip(keypoints, seen, strict=True):
        for frame, person in view.items():
            row[frame - first] = person[: len(names)]
    return Views(known, _BODY_25B if names == MODELS[25] and _is_body_25b(keypoints) else names, keypoints)


def _is_body_25b(keypoints: Floats) -> bool:
    """It has BODY_25's count in another order. In the right order, the neck is between the shoulders."""

    def misfit(names: tuple[str, ...], neck: str) -> float:
        three = keypoints[:, :, [names.index(name) for name in (neck, "LShoulder", "RShoulder")]]
        seen = three[(three[..., 2] > 0.0).all(axis=2)][..., :2]
        gaps = np.linalg.norm(seen[:, 0] - seen[:, 1:].mean(axis=1), axis=1)
        return float(np.median(gaps)) if len(gaps) else np.inf

    return misfit(_BODY_25B, "UpperNeck") < misfit(MODELS[25], "Neck")


def _sightings(folder: Path) -> dict[int, Floats]:
    """The most prominent person (keypoints, 3) in each frame that has any, by the last number in its name."""
    found = {}
    for file in sorted(folder.glob("[!.]*.json")):
        text = read_text(file)
        try:
            frame = int(re.findall(r"\d+", file.stem)[-1])
            lists = [person["pose_keypoints_2d"] for person in json.loads(text)["people"] if person]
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
