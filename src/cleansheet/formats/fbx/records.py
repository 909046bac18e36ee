"""The tree of named records that both encodings of FBX hold."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats, Ints

OLDEST, NEWEST = 7100, 7700
MAX_NESTING = 64
"""Real files nest five records deep."""
MAX_VALUES = 10_000_000
"""Records and their values, an array counting as one."""
LARGEST = 1e15
"""No length, angle or scale in a sound file comes near this, and products of such numbers stay finite."""
SOURCE = "it"
"""How messages name the file. `read_fbx` puts its path in front of them."""

Value = int | float | str | bytes | NDArray[Any]


class Record(NamedTuple):
    """A name, some values and more records. Asked for a part that it lacks, it gives an empty one."""

    name: str
    values: Sequence[Value] = ()
    children: Sequence["Record"] = ()

    def child(self, name: str) -> "Record":
        for child in self.children:
            if child.name == name:
                return child
        return _NOTHING

    def every(self, name: str) -> list["Record"]:
        return [child for child in self.children if child.name == name]

    def text(self, index: int = 0) -> str:
        value = self.values[index] if index < len(self.values) else ""
        return value if isinstance(value, str) else ""

    def integer(self, index: int = 0) -> int | None:
        value = self.values[index] if index < len(self.values) else None
        return value if isinstance(value, int) else None

    def array(self) -> NDArray[Any]:
        """The record's array, in the type that the file gave it."""
        if not self.values:
            return np.empty(0, np.int64)
        if not isinstance(self.values[0], np.ndarray):
            raise damaged(f"{self.name} is not an array")
        return self.values[0]

    def floats(self, width: int = 1) -> Floats:
        """The record's array as (rows, `width`) finite numbers."""
        array = self.array()
        if len(array) % width:
            raise damaged(f"{self.name} has {len(array)} numbers, which is no multiple of {width}")
        if not (np.abs(array) <= LARGEST).all():
            raise damaged(f"{self.name} holds something that is not a usable number")
        return array.astype(np.float64).reshape(-1, width)

    def matrix(self) -> Floats:
        """The record's array as an affine matrix that acts on column vectors."""
        columns = self.floats(4)
        if len(columns) != 4:
            raise damaged(f"a {self.name or 'skin'} matrix does not have 16 numbers")
        return np.vstack((columns.T[:3], (0.0, 0.0, 0.0, 1.0)))

    def integers(self) -> Ints:
        array = self.array()
        if len(array) and array.dtype.kind == "f":
            raise damaged(f"{self.name} holds something that is not a whole number")
        return array.astype(np.int64)


_NOTHING = Record("")


def damaged(cause: str) -> InputError:
    return InputError(f"{cause}. The file is damaged: export or download it again.")


def check_version(version: int) -> None:
    if not OLDEST <= version <= NEWEST:
        raise InputError(
            f"this is FBX {version}, and only {OLDEST} to {NEWEST} can be read. Export it as FBX 2011 to "
            "2020, or convert it with Autodesk's free FBX Converter."
        )


def check_size(depth: int, values: int) -> None:
    if depth > MAX_NESTING:
        raise damaged(f"records are nested more than {MAX_NESTING} deep")
    if values > MAX_VALUES:
        raise InputError(f"it holds more than {MAX_VALUES:,} values. Export fewer takes at a time.")
