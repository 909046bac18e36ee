"""How good a keeper is, in human quantities."""

import math
from dataclasses import astuple, dataclass

import numpy as np

from cleansheet.errors import InputError, require_number


@dataclass(frozen=True, kw_only=True)
class Skill:
    """The defaults are a professional's. Change one with `dataclasses.replace`, or name it here."""

    reaction: float = 0.16
    """Seconds from the kick until he can move toward the ball."""
    reading: float = 0.0007
    """Radians of noise in each glimpse of the ball, sixty to the second."""
    hand_error: float = 0.015
    """Metres: the standard deviation, along each axis, of where his hands go for a ball at 20 m/s."""
    handling: float = 21.0
    """The speed in m/s of the fastest ball that he can hold."""
    athleticism: float = 1.0
    """His quickness, as a share of a professional's."""

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            object.__setattr__(self, name, require_number(name, getattr(self, name), low=low, high=high))

    @classmethod
    def of(cls, level: "str | float | Skill") -> "Skill":
        """The skill of a named level, or of a number from 0 (beginner) through 0.5 (amateur) to 1 (pro).

        Up to 1.5 the same trend goes on, beyond any person.
        """
        if isinstance(level, Skill):
            return level
        if isinstance(level, str) and level.strip().lower() in LEVELS:
            return LEVELS[level.strip().lower()]
        try:
            number = float(level)
        except (TypeError, ValueError):
            number = math.nan
        if not 0.0 <= number <= _SCALE[-1][0]:
            raise InputError(
                f"There is no level {level!r}. Use {', '.join(LEVELS)}, or a number from 0 to 1.5."
            )
        marks, columns = [mark for mark, _ in _SCALE], np.array([astuple(skill) for _, skill in _SCALE]).T
        return cls(**{name: np.interp(number, marks, row) for name, row in zip(RANGES, columns, strict=True)})

    @property
    def knows_the_shot(self) -> bool:
        """With no reaction time and no noise he is the thesis's keeper, who knows the flight at the kick."""
        return self.reaction == 0.0 and self.reading == 0.0


RANGES = {
    "reaction": (0.0, 2.0),
    "reading": (0.0, 0.1),
    "hand_error": (0.0, 1.0),
    "handling": (0.0, 100.0),
    "athleticism": (0.5, 1.2),
}

LEVELS = {
    "perfect": Skill(reaction=0.0, reading=0.0, hand_error=0.0, handling=35.0),
    "pro": Skill(),
    "amateur": Skill(reaction=0.24, reading=0.0018, hand_error=0.05, handling=16.0, athleticism=0.88),
    "beginner": Skill(reaction=0.32, reading=0.004, hand_error=0.1, handling=11.0, athleticism=0.76),
}
MARKS = {"beginner": 0.0, "amateur": 0.5, "pro": 1.0}
_SCALE = (
    *((mark, LEVELS[name]) for name, mark in MARKS.items()),
    (1.5, Skill(reaction=0.08, reading=0.0003, hand_error=0.005, handling=30.0, athleticism=1.1)),
)
