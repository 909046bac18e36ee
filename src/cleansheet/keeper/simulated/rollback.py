"""The physics engine's controllers as bytes, and back.

It is pickle, with two differences. An array that is a view of another stays one, so that an edit in place
still reaches both. And bytes may come from a network, so loading builds nothing but numbers,
containers and the controllers' own classes.
"""

import io
import pickle
import sys
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.errors import InputError

_PACKAGES = ("cleansheet.control", "cleansheet.keeper.simulated")
_DTYPES = (np.dtype(np.float64), np.dtype(np.int64), np.dtype(np.bool_))


def is_ours(kind: object) -> bool:
    return isinstance(kind, type) and kind.__module__.rpartition(".")[0] in _PACKAGES


def dumps(value: object, shared: Sequence[object]) -> bytes:
    """Anything in `shared` is stored as its index there."""
    stream = io.BytesIO()
    _Pickler(stream, shared).dump(value)
    return stream.getvalue()


def loads(data: bytes, shared: Sequence[object]) -> Any:
    try:
        return _Unpickler(io.BytesIO(data), shared).load()
    except (pickle.UnpicklingError, IndexError) as error:
        raise InputError(
            "That snapshot is of a keeper with other controllers. Add the same ones first."
        ) from error


def _array(
    memory: bytearray, kind: int, shape: tuple[int, ...], offset: int, strides: tuple[int, ...]
) -> Any:
    return np.ndarray(shape, _DTYPES[kind], memory, offset, strides)


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, shared: Sequence[object]) -> None:
        super().__init__(stream, protocol=5)
        self._shared = {id(one): index for index, one in enumerate(shared)}
        self._memories: dict[int, tuple[Any, bytearray]] = {}

    def persistent_id(self, value: object) -> int | None:
        return self._shared.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return type(value.item()), (value.item(),)
        if not isinstance(value, np.ndarray):
            return NotImplemented
        owner = value
        while isinstance(owner, np.ndarray) and isinstance(owner.base, np.ndarray | bytearray):
            owner = owner.base
        whole = np.asarray(owner)
        if not whole.flags.forc:
            owner = whole = value = np.ascontiguousarray(value)
        if id(owner) not in self._memories:
            self._memories[id(owner)] = owner, bytearray(whole.tobytes("A"))
        offset = value.ctypes.data - whole.ctypes.data if value.size else 0
        return _array, (
            self._memories[id(owner)][1],
            _DTYPES.index(value.dtype),
            value.shape,
            offset,
            value.strides,
        )


class _Unpickler(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, shared: Sequence[object]) -> None:
        super().__init__(stream)
        self._shared = shared

    def persistent_load(self, index: int) -> object:
        return self._shared[index]

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        if not is_ours(found) and not any(
            found is plain for plain in (_array, deque, complex, float, int, bool)
        ):
            raise pickle.UnpicklingError(f"{module}.{name} is no part of a keeper.")
        return found
