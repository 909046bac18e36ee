"""The compiled scanner behind `table`: decimal text to numbers.

Text is an array of bytes that ends with a line end, which is what stops every loop here.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel

Text = NDArray[np.uint8]

LARGEST = 1e15  # No length or angle is this large, and below it nothing overflows downstream.
COUNTER = -1
"""The label of a line that starts with a whole number."""

_LF, _CR, _SPACE, _HASH, _PLUS, _COMMA, _MINUS, _ZERO, _NINE, _E = b"\n\r #+,-09e"
_LOWER = 32  # The bit that makes an ASCII letter lower case.
_POWERS = np.array([float(10**power) for power in range(309)])
_LABEL_MASK = (1 << 55) - 1
_EACH = 0x0101010101010101  # Times a byte: that byte eight times over.
_HIGH = (0x80 * _EACH) - (1 << 64)  # The top bit of each byte, as a signed integer.
_LOOK_AHEAD = 24  # Bytes that `_plain_numbers` may read from the start of a number.


@kernel
def scan_lines(
    text: Text, at: int, point: int, labelled: bool, values: Floats, rows: Ints
) -> tuple[int, int, int]:
    """Fill `values` with numbers, and `rows` with each line's count, label and start.

    Returns how many rows and values are filled, and where a bad number starts or -1.
    """
    row, used = 0, 0
    while at < len(text) and row < len(rows):
        if text[at] <= _SPACE:
            at += 1
        elif text[at] == _HASH:
            while text[at] != _LF and text[at] != _CR:
                at += 1
        else:
            first, rows[row, 2] = used, at
            if labelled:
                rows[row, 1], at = hash_word(text, at)
            while text[at] != _LF and text[at] != _CR:
                if text[at] <= _SPACE or (text[at] == _COMMA and point != _COMMA):
                    at += 1
                    continue
                start = at
                at, used = _plain_numbers(text, at, point, values, used)
                if at == start:
                    values[used], at = _any_number(text, at, point)
                    if not abs(values[used]) < LARGEST:
                        return row, first, start
                    used += 1
            rows[row, 0] = used - first
            row += 1
    return row, used, -1


@kernel
def hash_word(text: Text, at: int) -> tuple[int, int]:
    """A hash of the word at `at` that ignores case, or `COUNTER`, and where the word ends."""
    code, whole = 0, True
    while text[at] > _SPACE:
        whole &= _ZERO <= text[at] <= _NINE
        code = (code * 131 + np.int64(text[at]) + (_LOWER if 65 <= text[at] <= 90 else 0)) & _LABEL_MASK
        at += 1
    return (COUNTER if whole else int(code)), at


@kernel
def _any_number(text: Text, at: int, point: int) -> tuple[float, int]:
    """The number at `at`, or NaN, and where it ends."""
    sign = -1.0 if text[at] == _MINUS else 1.0
    if text[at] == _MINUS or text[at] == _PLUS:
        at += 1
    whole, digits, power, fraction = 0, 0, 0, 0
    while _ZERO <= text[at] <= _NINE or (text[at] == point and not fraction):
        if text[at] == point:
            fraction = 1
        elif whole < 10**17:
            whole, digits, power = whole * 10 + int(text[at] - _ZERO), digits + 1, power - fraction
        else:
            power += 1 - fraction
        at += 1
    if text[at] | _LOWER == _E:
        direction = -1 if text[at + 1] == _MINUS else 1
        at += 2 if text[at + 1] == _MINUS or text[at + 1] == _PLUS else 1
        exponent, digits = 0, digits if _ZERO <= text[at] <= _NINE else 0
        while _ZERO <= text[at] <= _NINE:
            exponent, at = min(exponent * 10 + int(text[at] - _ZERO), 9999), at + 1
        power += direction * exponent
    # Only a sign may start the next number with no space before it, as in 0.0-7.5.
    signed = text[at] == _MINUS or text[at] == _PLUS
    if not digits or not (text[at] <= _SPACE or signed or (text[at] == _COMMA and point != _COMMA)):
        return np.nan, at
    scale = _POWERS[min(abs(power), 308)]
    return sign * (whole / scale if power < 0 else whole * scale), at


@kernel
def _plain_numbers(text: Text, at: int, point: int, values: Floats, used: int) -> tuple[int, int]:
    """Read on while numbers look like -123.456 and have one space between them.

    That is nearly all of a motion file. Signs and digit counts cannot be predicted, so this has no branch
    on them: it treats eight bytes as one integer, the first byte lowest.
    """
    while at + _LOOK_AHEAD < len(text):
        # The next number's place is found first and on its own, so the processor can run ahead to it.
        near, far = _visible(_eight(text, at)), _visible(_eight(text, at + 8))
        end = at + (near if near < 8 else 8 + far)
        negative = int(text[np.uint64(at)] == _MINUS)
        before = _eight(text, at + negative) ^ (_ZERO * _EACH)
        wholes = _digits(before)
        middle = at + negative + wholes
        marked = int(text[np.uint64(middle)] == point)
        after = _eight(text, middle + marked) ^ (_ZERO * _EACH)
        decimals = _digits(after)
        gap = text[np.uint64(end)]
        if (middle + marked + decimals != end) | (wholes == 0) | ((wholes | decimals) > 7) | (gap > _SPACE):
            break
        units = _decimal(before << (64 - 8 * wholes)) * 10**8 + _decimal(after & ((1 << (8 * decimals)) - 1))
        values[np.uint64(used)] = units / (1e8 - 2e8 * negative)
        used += 1
        if gap != _SPACE:
            return end, used
        at = end + 1
    return at, used


@kernel
def _eight(text: Text, at: int) -> int:
    """The compiler makes one load of this. Unsigned indices spare Numba's test for counting from the end."""
    word = 0
    for place in range(8):
        word |= int(np.int64(text[np.uint64(at + place)])) << (8 * place)
    return word


@kernel
def _visible(word: int) -> int:
    """How many bytes come before the first space or control character."""
    return int(trailing_zeros((word - (_SPACE + 1) * _EACH) & ~word & _HIGH)) >> 3


@kernel
def _digits(word: int) -> int:
    """How many bytes come before the first that is over 9."""
    return int(trailing_zeros(((word + (127 - 9) * _EACH) | word) & _HIGH)) >> 3


@kernel
def _decimal(word: int) -> int:
    """Eight digits as a number: joined into pairs, then fours, then one."""
    word = (word * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF
    return (word * (1 + (10_000 << 32)) >> 32) & 0xFFFFFFFF
