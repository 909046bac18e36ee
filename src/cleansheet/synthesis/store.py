"""The file that holds a motion database."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cleansheet.files import PathLike
from cleansheet.formats.archive import read_archive, write_archive
from cleansheet.geometry.arrays import frozen
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.motion.skeleton import Skeleton
from cleansheet.synthesis.database import Database
from cleansheet.synthesis.preparing import FPS

VERSION = 1

_SKELETON = ("parents", "offsets", "rotations", "tips")


def write_database(database: Database, path: PathLike) -> None:
    """Store a database as `.npz`: a JSON index and plain arrays."""
    model, frames = database.model, database.frames
    skeleton = model if isinstance(model, Skeleton) else model.skeleton
    arrays = {f"skeleton.{key}": getattr(skeleton, key) for key in _SKELETON}
    arrays |= {"root": frames.translations[:, h.HIPS], "rotations": frames.rotations, "edges": database.edges}
    if isinstance(model, Clip):
        arrays |= {"model.translations": model.translations, "model.rotations": model.rotations}
    index = {
        "joints": skeleton.names,
        "roles": skeleton.roles,
        "model_fps": model.fps if isinstance(model, Clip) else None,
        "clips": database.names,
        "tags": dict(database.tags),
    }
    write_archive(path, VERSION, index, arrays)


def load_database(path: PathLike) -> Database:
    """Read a file written by `write_database`."""
    cure = "Make one with `cleansheet follow CLIPS --save-database FILE`."
    return read_archive(path, _unpack, what="motion database", version=VERSION, cure=cure)


def _unpack(index: Any, arrays: Mapping[str, Any]) -> Database:
    parts = {key: arrays[f"skeleton.{key}"] for key in _SKELETON}
    skeleton = Skeleton(index["joints"], roles=index["roles"], **parts)
    model: Clip | Skeleton = skeleton
    if index["model_fps"] is not None:
        model = Clip(
            skeleton, arrays["model.translations"], arrays["model.rotations"], fps=index["model_fps"]
        )
    bare = h.without_fingers(Rig.of(model).standard)
    frames = Clip.from_root(bare, arrays["root"], arrays["rotations"], fps=FPS)
    edges, names = frozen(arrays["edges"], np.int64), tuple(map(str, index["clips"]))
    if edges.shape != (len(names) + 1,) or edges[0] or edges[-1] != len(frames) or np.diff(edges).min() < 3:
        raise ValueError("The clips do not add up to the frames.")
    tags = {tag: tuple(map(int, clips)) for tag, clips in index["tags"].items()}
    return Database(model=model, frames=frames, edges=edges, names=names, tags=tags)
