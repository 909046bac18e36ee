"""The compiled scanner behind `table`: decimal text to numbers.

Text is an array of bytes that ends with a line end, which is what stops every loop here.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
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
_BLOCK, _RUN = 64, 1024  # Bytes searched at once, and bytes whose words are converted together.
_ROOM = _RUN // 2 + 40  # Words in a run, and enough more that the lists do not share cache sets.
_START, _END, _FIRST, _EARLY, _LATE = range(0, 5 * _ROOM, _ROOM)  # The lists that `_gather` fills.
SCRATCH = 5 * _ROOM
"""The length of `words`. The caller makes it, so that the kernels only borrow it."""


@kernel
def scan_lines(
    text: Text, at: int, point: int, labelled: bool, values: Floats, rows: Ints, words: Ints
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
            first, spaced, rows[row, 2] = used, True, at
            if labelled:
                rows[row, 1], at = hash_word(text, at)
            while text[at] != _LF and text[at] != _CR:
                if text[at] <= _SPACE or (text[at] == _COMMA and point != _COMMA):
                    at += 1
                    continue
                start = at
                if spaced:
                    at, used, spaced = _spaced_numbers(text, at, point, words, values, used)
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
        code = (code * 131 + int(np.int64(text[at])) + (_LOWER if 65 <= text[at] <= 90 else 0)) & _LABEL_MASK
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
def _spaced_numbers(
    text: Text, at: int, point: int, words: Ints, values: Floats, used: int
) -> tuple[int, int, bool]:
    """Read on along a line while each word is one number. Returns False last if a word was not.

    That is nearly all of a motion file. Signs and digit counts defeat branch prediction, so words are first
    found and then converted with no branch on either, several at a time.
    """
    count, at = _gather(text, at, words)
    if _convert(words, point, values[used : used + count]):
        return at, used + count, True
    for word in range(count):
        if np.isnan(values[used + word]):
            values[used + word], end = _any_number(text, words[_START + word], point)
            if text[end] > _SPACE or not abs(values[used + word]) < LARGEST:
                return words[_START + word], used + word, False
    return at, used + count, True


@kernel
def _gather(text: Text, at: int, words: Ints) -> tuple[int, int]:
    """Note the next words on this line, each with its last 16 bytes. Returns how many, and their end."""
    count, ends = 0, 0
    for block in range(at, min(at + _RUN, len(text) - _BLOCK) if at >= 16 else 0, _BLOCK):
        left, ends = _find_gaps(text, block)
        left &= ends ^ (ends - 1)  # Up to the first line end.
        while left:
            end, left = block + trailing_zeros(left), left & (left - 1)
            words[np.uint64(_START + count)], words[np.uint64(_END + count)] = at, end
            words[np.uint64(_FIRST + count)] = text[np.uint64(at)]
            words[np.uint64(_EARLY + count)] = _eight(text, end - 16)
            words[np.uint64(_LATE + count)] = _eight(text, end - 8)
            count += end > at
            at = end + 1
        if ends:
            break
    return count, at - (ends != 0)


@intrinsic  # type: ignore[untyped-decorator]
def _find_gaps(context: Any, text: Any, at: Any) -> Any:
    """A bit for each byte of the block at `at` that is a space or a control, and for each line end."""

    def compare(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.VectorType(ir.IntType(8), _BLOCK)
        start = builder.gep(context.make_array(text)(context, builder, arguments[0]).data, arguments[1:])
        block = builder.load(builder.bitcast(start, kind.as_pointer()), align=1)
        gaps, feeds, returns = (
            builder.bitcast(builder.icmp_unsigned(test, block, kind([byte] * _BLOCK)), ir.IntType(_BLOCK))
            for test, byte in (("<=", _SPACE), ("==", _LF), ("==", _CR))
        )
        return context.make_tuple(builder, signature.return_type, (gaps, builder.or_(feeds, returns)))

    return types.UniTuple(types.int64, 2)(text, types.intp), compare


@kernel
def _convert(words: Ints, point: int, out: Floats) -> bool:
    """Words such as -123.456, of up to 15 characters and 7 decimals, to numbers. Any other becomes NaN.

    Returns whether all were such.
    """
    others = 0
    for word in range(len(out)):
        negative = words[_FIRST + word] == _MINUS
        size = words[_END + word] - words[_START + word] - negative
        # Each byte becomes its digit, and those before the word become 0. The first byte is the lowest.
        early = (words[_EARLY + word] ^ (_ZERO * _EACH)) & _last_bytes(size - 8)
        late = (words[_LATE + word] ^ (_ZERO * _EACH)) & _last_bytes(size)
        mark = _non_digits(late)
        plain = (_non_digits(early) == 0) & (mark & (mark - 1) == 0) & (int(mark != 0) < size) & (size < 16)
        plain &= late & (mark * 0xFF) == mark * (point ^ _ZERO)
        if mark:  # Close the gap that the point leaves.
            late = (late & -(mark << 8)) | ((late & (mark - 1)) << 8) | ((early >> 56) & 0xFF)
            early <<= 8
        # A digit 1 in the place of the point is worth the power of ten to divide by.
        value = (_decimal(early) * 10**8 + _decimal(late)) / max(_decimal(mark), 1)
        out[word] = (-value if negative else value) if plain else np.nan
        others += not plain
    return others == 0


@kernel
def _eight(text: Text, at: int) -> int:
    """The compiler makes one load of this. Unsigned indices spare Numba's test for counting from the end."""
    word = 0
    for place in range(8):
        word |= int(np.int64(text[np.uint64(at + place)])) << (8 * place)
    return word


@kernel
def _last_bytes(count: int) -> int:
    """A mask for the last `count` bytes of eight."""
    half = 32 - 4 * min(max(count, 0), 8)  # A shift by 64 at once is undefined.
    return -1 << half << half


@kernel
def _non_digits(word: int) -> int:
    """1 in each byte that is over 9."""
    return (((word + (127 - 9) * _EACH) | word) >> 7) & _EACH


@kernel
def _decimal(word: int) -> int:
    """Eight digits as a number: joined into pairs, then fours, then one."""
    word = (word * (1 + (10 << 8)) >> 8) & 0x00FF00FF00FF00FF
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000FFFF0000FFFF
    return (word * (1 + (10_000 << 32)) >> 32) & 0xFFFFFFFF
