"""Stored formats that are a JSON index and plain arrays in a versioned `.npz`."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np

from cleansheet import files
from cleansheet.errors import InputError
from cleansheet.formats.limits import DECOMPRESSED_BYTES

_Stored = TypeVar("_Stored")
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OSError, EOFError, MemoryError, RuntimeError)


def write_archive(path: files.PathLike, version: int, index: Any, arrays: Mapping[str, Any]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, version=version, index=json.dumps(index), **arrays)
    files.write_bytes(path, buffer.getvalue())


def read_archive(
    path: files.PathLike,
    unpack: Callable[[Any, Mapping[str, Any]], _Stored],
    *,
    what: str,
    version: int,
    cure: str,
) -> _Stored:
    """What `unpack` makes of a file's index and arrays. If it fails, the file is no `what`."""
    data = files.read_bytes(path)
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            DECOMPRESSED_BYTES.check(sum(member.file_size for member in arrays.zip.infolist()), path)
            if (found := int(arrays["version"])) <= version:
                return unpack(json.loads(str(arrays["index"])), arrays)
    except (*_DAMAGE, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is not a {what}. {cure}") from error
    raise InputError(f"{path} is a version {found} {what}. Upgrade cleansheet to read it.")
