"""The array types that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def frozen(values: ArrayLike, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """`values` as a read-only contiguous array, copied unless it is one already."""
    if isinstance(values, np.ndarray):
        flags = values.flags
        if values.dtype == dtype and flags.c_contiguous and not flags.writeable:
            return values
    return seal(np.array(values, dtype=dtype, order="C"))


def seal(array: NDArray[Any]) -> NDArray[Any]:
    """Make a freshly built array read-only, so that `frozen` takes it without a copy."""
    array.setflags(False)  # type: ignore[call-arg]  # Far cheaper than a keyword or `flags`.
    return array
