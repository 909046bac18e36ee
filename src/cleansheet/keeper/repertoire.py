"""Reference saves, and the file that stores a set of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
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
POLICIES = "policies.npz"
"""The file of the built-in saves' policies, which are learned again more often than they are baked."""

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
class Policy:
    """The feedback that was learned round a motion to his left. `simulated.feedback` plays it."""

    states: Floats
    """(ticks + 1, features): what he usually feels."""
    nudges: Floats
    """(fragments, hinges): what he always adds to the motion's servo targets, in radians."""
    gains: Floats
    """(fragments, hinges, features): and what he adds for each unit by which he feels otherwise."""
    lead: float = 0.0
    """Seconds by which he has learned to cut a save's wind-up short."""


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
    policies: Mapping[str, Policy] = field(default_factory=dict)
    """By the name of a save or of a routine on the ground. A save that has none is played open loop."""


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
    write_archive(path, VERSION, index, arrays | _packed(repertoire.policies))


def write_policies(policies: Mapping[str, Policy], path: files.PathLike) -> None:
    """Store policies alone, as those of the built-in saves are."""
    write_archive(path, VERSION, {}, _packed(policies))


def load_policies(path: files.PathLike) -> dict[str, Policy]:
    cure = "Learn them again."
    return read_archive(
        path, lambda _, all_: _policies(all_), what="file of policies", version=VERSION, cure=cure
    )


def load_repertoire(path: files.PathLike) -> Repertoire:
    """Read a file written by `cleansheet bake`."""
    cure = "Make one with `cleansheet bake`."
    return read_archive(path, _unpack, what="repertoire", version=VERSION, cure=cure)


@cache
def built_in_repertoire() -> Repertoire:
    folder = resources.files("cleansheet.keeper")
    with (
        resources.as_file(folder / "repertoire.npz") as saves,
        resources.as_file(folder / POLICIES) as learned,
    ):
        return replace(load_repertoire(saves), policies=load_policies(learned))


def _packed(policies: Mapping[str, Policy]) -> dict[str, Any]:
    return {
        f"policy.{name}.{part}": np.asarray(values, np.float16)
        for name, policy in policies.items()
        for part, values in vars(policy).items()
    }


def _policies(arrays: Mapping[str, Any]) -> dict[str, Policy]:
    parts: dict[str, dict[str, Any]] = {}
    for key in arrays:
        if key.startswith("policy."):
            name, _, part = key.removeprefix("policy.").rpartition(".")
            parts.setdefault(name, {})[part] = arrays[key].astype(np.float64)[()]
    return {name: Policy(**found) for name, found in parts.items()}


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
    return Repertoire(
        skeleton=skeleton,
        saves=tuple(saves),
        mass=mass,
        strength=strength,
        shape=shape,
        policies=_policies(arrays),
    )
