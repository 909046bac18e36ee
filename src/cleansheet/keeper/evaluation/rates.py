"""Save rates, with their uncertainty."""

import math
from dataclasses import dataclass

_Z = 1.959964  # deviations that hold 95%


@dataclass(frozen=True)
class Rate:
    on_target: int
    saved: int

    @property
    def share(self) -> float:
        """NaN with no shots."""
        return self.saved / self.on_target if self.on_target else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if not self.on_target:
            return 0.0, 1.0
        total = self.on_target + _Z * _Z
        centre = (self.saved + 0.5 * _Z * _Z) / total
        half = _Z * math.sqrt(self.saved * (1.0 - self.share) + 0.25 * _Z * _Z) / total
        return max(centre - half, 0.0), min(centre + half, 1.0)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.share:.1%} ({100 * low:.1f} to {100 * high:.1f})" if self.on_target else "no shots"


@dataclass(frozen=True)
class Band:
    """The rate for some of the shots, and that of professionals where it is known."""

    name: str
    rate: Rate
    real: Rate | None = None
