"""Where a filmed trial keeps each camera's keypoints and the calibration, in our layout or Pose2Sim's."""

import re
from collections.abc import Sequence
from pathlib import Path

from cleansheet.errors import InputError
from cleansheet.files import PathLike

_STAGES = ("pose-associated", "pose-sync", "pose")  # Pose2Sim's folders of keypoints, the most refined first
_LEVELS = 3  # folders above a trial's keypoints that may hold the calibration: trial, participant and session


def calibration_file(folder: Path) -> Path:
    """The TOML file in `folder`, or in a folder named like `calibration` in it or above it."""
    found = [file for file in sorted(folder.glob("[!.]*.toml")) if file.name.casefold() != "config.toml"]
    for place in (folder, *folder.resolve().parents[:_LEVELS]):
        found = found or sorted(place.glob("*[Cc]alib*/[!.]*.toml"))
    if len(found) != 1:
        listed = f" ({', '.join(map(str, found))})" if found else ""
        raise InputError(
            f"{folder} has {len(found)} calibration files{listed}. Give one with --cameras FILE."
        )
    return found[0]


def camera_folders(folder: Path, names: Sequence[str], calibration: PathLike) -> list[Path]:
    """The folder of JSON files for each of the cameras `names`.

    Each is named like its camera, with or without `_json`. If none is, their numbers give the order.
    """
    stages = (_filmed(place) for place in (*(folder / stage for stage in _STAGES), folder))
    filmed, keys = next(filter(None, stages), {}), [name.casefold() for name in names]
    if len(filmed) == len(keys) and not any(key in filmed for key in keys):
        filmed = dict(zip(keys, sorted(filmed.values(), key=_last_number), strict=True))
    if missing := [name for name in names if name.casefold() not in filmed]:
        others = f" It has {', '.join(place.name for place in filmed.values())}." if filmed else ""
        raise InputError(
            f"{folder} has no folder of JSON files for camera {', '.join(missing)}.{others} "
            f"Add one of that name, or take the camera out of {calibration}."
        )
    if missing := [place.name for key, place in filmed.items() if key not in keys]:
        raise InputError(
            f"{calibration} has no camera {', '.join(missing)}. Add it, or move that folder away."
        )
    if len(filmed) < 2:
        raise InputError(
            f"{calibration} has {len(filmed)} of the two or more cameras needed. Add another view."
        )
    return [filmed[key] for key in keys]


def _filmed(folder: Path) -> dict[str, Path]:
    places = sorted({file.parent for file in folder.glob("[!.]*/[!.]*.json")})
    return {place.name.casefold().removesuffix("_json"): place for place in places}


def _last_number(folder: Path) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", folder.name)[-1:]]
