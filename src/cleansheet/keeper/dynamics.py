"""What a biomechanist would record of a simulated save."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from cleansheet.geometry.arrays import Floats, frozen


@dataclass(frozen=True, eq=False)
class Dynamics:
    """A table with a row for each frame. Each column's name ends in its unit, and the first is the time."""

    columns: tuple[str, ...]
    values: Floats

    def __getitem__(self, column: str) -> Floats:
        return self.values[:, self.columns.index(column)]

    @classmethod
    def at(cls, times: Floats, columns: tuple[str, ...], samples: Sequence[Floats]) -> "Dynamics":
        """From rows on the engine's own ticks. The table's clock starts at the first of `times`."""
        taken = np.array(samples).T
        return cls(
            columns,
            frozen(np.column_stack([times - times[0], *(np.interp(times, taken[0], c) for c in taken[1:])])),
        )

    def csv(self) -> str:
        rows = (",".join(f"{value:.6g}" for value in row) for row in (self.values.round(6) + 0.0).tolist())
        return "\n".join((",".join(self.columns), *rows, ""))


@runtime_checkable
class Instrumented(Protocol):
    """An engine that knows its forces."""

    columns: tuple[str, ...]

    def measure(self) -> Floats:
        """A value for each of `columns`, now."""
