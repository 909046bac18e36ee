"""Plain memory with named fields, which kernels and Python both read and write.

A `Record` is declared like a dataclass, and is a NumPy structured scalar: fixed in size, with no pointers,
and with each field on a multiple of its size, as in C.

    class Spring(Record):
        half_life: float
        offset: Annotated[Floats, 3]
"""

from collections.abc import Sequence
from operator import itemgetter
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Self,
    TypeVar,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry import record_lowering
from cleansheet.geometry.arrays import Floats

Bytes = NDArray[np.uint8]
Flags = NDArray[np.uint8]
"""Booleans, of which a record cannot hold an array."""
Vector = Annotated[Floats, 3]
"""A field that holds one `Vec`. Read it with `vec.of`, and write it with `vec.store`."""

_Memory = TypeVar("_Memory")
_WORD = 8  # bytes, of which a record takes a whole number
_SCALARS = {float: np.float64, int: np.int64, bool: np.bool_}


class _Layout(type):
    dtype: np.dtype[Any]


if TYPE_CHECKING:
    _Structured = object  # So that a misspelt field is an error, and one called `size` is not.
else:
    _Structured = np.void


class Record(_Structured, metaclass=_Layout):
    """A field is a `float`, `int`, `bool` or another record, or `Annotated[kind, *shape]` for an array.

    That kind is an array type such as `Floats`, or `Sequence[AnotherRecord]`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        fields, size = {}, 0
        for name, kind in ((name, _dtype(hint)) for name, hint in hints.items() if name != "dtype"):
            size += -size % min(kind.base.itemsize, _WORD)
            fields[name], size = (kind, size), size + kind.itemsize
        kinds, offsets = zip(*fields.values(), strict=True)
        layout = {
            "names": list(fields),
            "formats": kinds,
            "offsets": offsets,
            "itemsize": size + -size % _WORD,
        }
        cls.dtype = np.dtype((cls, np.dtype(layout)))  # type: ignore[call-overload]
        for name in fields:
            setattr(cls, name, _field(name))

    @classmethod
    def new(cls, **fields: Any) -> Self:
        """One whose other fields are zero."""
        record = np.ndarray(1, cls.dtype, bytearray(cls.dtype.itemsize))[0]  # Far quicker than `np.zeros`.
        for name, value in fields.items():
            record[name] = value
        return cast(Self, record)


def _field(name: str) -> property:
    def write(record: Any, value: Any) -> None:
        record[name] = value

    return property(itemgetter(name), write)


def _dtype(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is not Annotated:
        return np.dtype(_SCALARS[hint]) if hint in _SCALARS else cast(np.dtype[Any], hint.dtype)
    kind, *shape = get_args(hint)
    item = get_args(kind)[-1]
    return np.dtype((item.dtype if isinstance(item, _Layout) else get_args(item)[0], tuple(shape)))


def array_of(kind: type[Record], records: Sequence[Record]) -> NDArray[Any]:
    """A new array of these records, byte for byte. For Python only."""
    return np.frombuffer(bytearray().join(memory_of(record).data for record in records), kind.dtype)


def memory_of(record: Record) -> Bytes:
    """The bytes of a record that `new` made, in place. For Python only."""
    return np.frombuffer(cast(Any, record).base, np.uint8)


@overload
def scratch(kind: type[_Memory]) -> _Memory: ...
@overload
def scratch(kind: np.dtype[Any]) -> NDArray[Any]: ...
def scratch(kind: Any) -> Any:
    """A zeroed record, or an array for a dtype with a shape. It is on a kernel's stack: never return it."""
    return kind.new() if isinstance(kind, _Layout) else np.zeros(1, kind)[0]  # type: ignore[attr-defined]


def table(memory: Bytes, offset: int, shape: tuple[int, ...], kind: Any) -> Any:
    """The array of a record or a dtype that lies `offset` bytes into `memory`. Kernels check no bounds."""
    return np.ndarray(shape, getattr(kind, "dtype", kind), memory, offset)


def assign(target: _Memory, source: _Memory) -> None:
    """Copy a record, or a contiguous array, over another of its kind and size."""
    np.asarray(target)[...] = source


def clear(target: Any) -> None:
    """Zero a record, or a contiguous array."""
    np.asarray(target)[...] = 0


record_lowering.teach_numba(Record, scratch, table, assign, clear)
