"""What cleansheet raises and warns about when the input is at fault."""

import math


class InputError(ValueError):
    """Bad input. The message is one plain sentence or two: the file, the place and the cure."""


class InputWarning(UserWarning):
    """Input that was usable, but not quite what it claimed to be."""


def require_number(name: str, value: float, *, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a float, provided that it is finite and within `low` to `high`."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} must be a number, not {value!r}.")
    if not low <= number <= high:
        span = f"at least {low:g}" if high == math.inf else f"between {low:g} and {high:g}"
        raise InputError(f"{name} must be {span}, not {number:g}.")
    return number
