"""Reference saves, and the file that stores a set of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from typing import Any, Literal

import numpy as np

from cleansheet import files
from cleansheet.formats.archive import read_archive, write_archive
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid
from cleansheet.motion.clip import Clip
from cleansheet.motion.shape import Shape
from cleansheet.motion.skeleton import Skeleton

VERSION = 1

Kind = Literal["catch", "scoop", "jump", "collapse", "dive", "step_dive"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference:
    """One save, on a fingerless standard skeleton in pitch coordinates. It is mirrored for the other side.

    The clip starts with the first movement from the set position and ends standing or lying still.
    """

    name: str
    kind: Kind
    clip: Clip
    contact_time: float
    """When the hands meet the ball, in seconds on the clip's clock."""
    ball: tuple[float, float, float]
    """The ball's centre then."""
    hands: int = 2
    """1 for a one-handed reach, which can only parry."""
    controls: Mapping[str, Floats] = field(default_factory=dict)
    """What the optimiser found, if this save was simulated."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Repertoire:
    """The saves that one body can make."""

    skeleton: Skeleton
    """A standard skeleton, with fingers."""
    saves: tuple[Reference, ...]
    mass: float
    strength: float = 1.0
    shape: Shape | None = None
    """The body's colliders, if they were fitted to a character."""


def write_repertoire(repertoire: Repertoire, path: files.PathLike) -> None:
    """Store a repertoire as `.npz`: a JSON index and plain arrays."""
    arrays: dict[str, Any] = {"offsets": repertoire.skeleton.offsets, "tips": repertoire.skeleton.tips}
    if repertoire.shape is not None:
        arrays.update({f"shape.{key}": values for key, values in vars(repertoire.shape).items()})
    entries = []
    for number, save in enumerate(repertoire.saves):
        arrays[f"{number}.root"] = save.clip.translations[:, 0].astype(np.float32)
        arrays[f"{number}.rotations"] = save.clip.rotations.astype(np.float32)
        arrays.update({f"{number}.controls.{key}": values for key, values in save.controls.items()})
        entries.append(
            {
                "name": save.name,
                "kind": save.kind,
                "fps": save.clip.fps,
                "contact_time": save.contact_time,
                "ball": list(save.ball),
                "hands": save.hands,
                "controls": list(save.controls),
            }
        )
    index = {"mass": repertoire.mass, "strength": repertoire.strength, "saves": entries}
    write_archive(path, VERSION, index, arrays)


def load_repertoire(path: files.PathLike) -> Repertoire:
    """Read a file written by `cleansheet bake`."""
    cure = "Make one with `cleansheet bake`."
    return read_archive(path, _unpack, what="repertoire", version=VERSION, cure=cure)


@cache
def built_in_repertoire() -> Repertoire:
    with resources.as_file(resources.files("cleansheet.keeper") / "repertoire.npz") as path:
        return load_repertoire(path)


def _unpack(index: Any, arrays: Mapping[str, Any]) -> Repertoire:
    roles = {role: role for role in humanoid.ROLES}
    skeleton = Skeleton(humanoid.ROLES, humanoid.PARENTS, arrays["offsets"], tips=arrays["tips"], roles=roles)
    body = humanoid.without_fingers(skeleton)
    saves = []
    for number, entry in enumerate(index["saves"]):
        rotations = arrays[f"{number}.rotations"].astype(np.float64)
        rotations /= np.linalg.norm(rotations, axis=-1, keepdims=True)
        x, y, z = entry["ball"]
        saves.append(
            Reference(
                name=entry["name"],
                kind=entry["kind"],
                clip=Clip.from_root(
                    body, arrays[f"{number}.root"], rotations, fps=entry["fps"], name=entry["name"]
                ),
                contact_time=float(entry["contact_time"]),
                ball=(float(x), float(y), float(z)),
                hands=int(entry["hands"]),
                controls={key: arrays[f"{number}.controls.{key}"] for key in entry["controls"]},
            )
        )
    fitted = {key.removeprefix("shape."): arrays[key] for key in arrays if key.startswith("shape.")}
    shape = Shape(**fitted) if fitted else None
    mass, strength = float(index["mass"]), float(index.get("strength", 1.0))
    return Repertoire(skeleton=skeleton, saves=tuple(saves), mass=mass, strength=strength, shape=shape)
