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
from cleansheet.motion import fingers, humanoid, props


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
    built = Model(
        surface.points,
        surface.normals,
        surface.faces,
        surface.materials,
        *props.strongest(np.arange(weights.shape[1]), weights),
    )
    buffer = io.BytesIO()
    np.savez(buffer, **built._asdict())
    with contextlib.suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_bytes(path, buffer.getvalue())
    return built


def _version() -> str:
    """A hash of the source that shapes him."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    sources += [Path(str(module.__file__)) for module in (surfaces, fingers, humanoid, props)]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:16]
