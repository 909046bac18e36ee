"""The modelled keeper as plain arrays, kept on disk because modelling him is slower than reading him."""

import contextlib
import hashlib
import io
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cleansheet import files
from cleansheet.errors import InputError
from cleansheet.geometry import surfaces
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import cache_folder
from cleansheet.keeper.figure.model import model
from cleansheet.motion import fingers, humanoid

INFLUENCES = 4
"""Joints for each vertex: what glTF viewers and game engines take."""


class Model(NamedTuple):
    points: Floats
    normals: Floats
    faces: Ints
    materials: Ints
    joints: Ints
    weights: Floats


@cache
def stored_model() -> Model:
    """Read from the cache folder, or else built and left there if that can be done."""
    path = cache_folder() / "figure" / f"{_version()}.npz"
    with (
        contextlib.suppress(ValueError, TypeError, OSError, EOFError, zipfile.BadZipFile),
        np.load(io.BytesIO(files.read_bytes(path)), allow_pickle=False) as arrays,
    ):
        return Model(**arrays)
    surface, weights = model()
    built = Model(surface.points, surface.normals, surface.faces, surface.materials, *strongest(weights))
    buffer = io.BytesIO()
    np.savez(buffer, **built._asdict())
    with contextlib.suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_bytes(path, buffer.getvalue())
    return built


def strongest(weights: Floats) -> tuple[Ints, Floats]:
    """From (vertices, joints) weights, each vertex's `INFLUENCES` main joints and their shares."""
    joints = np.argsort(-weights, axis=1)[:, :INFLUENCES]
    shares = np.take_along_axis(weights, joints, axis=1)
    shares[shares < 1e-3] = 0.0
    return np.where(shares > 0.0, joints, 0), shares / shares.sum(axis=1, keepdims=True)


def _version() -> str:
    """A hash of the source that shapes him."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    sources += [Path(str(module.__file__)) for module in (surfaces, fingers, humanoid)]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
