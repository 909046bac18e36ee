"""Lines of numbers, as motion files hold them, read by a compiled scanner."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cleansheet.errors import InputError
from cleansheet.files import PathLike, decode_text
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel

LARGEST = 1e15  # No length or angle is this large, and below it nothing overflows downstream.
COUNTER = -1
"""The label of a line that starts with a whole number."""

_LF, _CR, _SPACE, _HASH, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _NINE, _E = b"\n\r #+,-.09e"
_LOWER = 32  # The bit that makes an ASCII letter lower case.
_POWERS = 10.0 ** np.arange(309)
_LABEL_MASK = (1 << 55) - 1
_LOOKALIKES = str.maketrans({"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\ufeff": None})
_WORD = re.compile(rb"[^\x00- ]{0,30}")


@dataclass(frozen=True, eq=False)
class Table:
    """The lines of a text that are neither blank nor comments."""

    text: bytes
    values: Floats
    """Every number, line after line."""
    counts: Ints
    """How many numbers each line has."""
    labels: Ints
    """If lines start with a word: `label` of that word."""
    starts: Ints
    """Where in `text` each line starts."""
    cut: bool
    """Whether the text ended in the middle of a number. That line is left out."""

    def line(self, row: int) -> int:
        """The line number of a row, for a message."""
        return line_at(self.text, int(self.starts[row]))

    def word(self, row: int) -> str:
        """The first word of a row, for a message."""
        return word_at(self.text, int(self.starts[row]))


def as_utf8(data: bytes) -> bytes:
    """A text file in UTF-8, however it was saved. Plain ASCII, the usual case, is not copied."""
    if data.isascii() and 0 not in data[:200]:
        return data
    return decode_text(data).translate(_LOOKALIKES).encode(errors="replace")


def line_at(text: bytes, place: int) -> int:
    """The number of the line that holds byte `place`, whatever the line ends."""
    return 1 + text.count(b"\n", 0, place) + text.count(b"\r", 0, place) - text.count(b"\r\n", 0, place)


def word_at(text: bytes, place: int) -> str:
    """The start of the word at byte `place`."""
    found = _WORD.match(text, place)
    return found[0].decode(errors="replace") if found else ""


def number(word: str | bytes) -> float | None:
    """One number of a header, with a decimal point or comma, or None if it is not one."""
    text = word.decode(errors="replace") if isinstance(word, bytes) else word
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if abs(value) < LARGEST and "_" not in text else None


def label(word: str) -> int:
    """What `Table.labels` holds for lines that start with `word`, in any case."""
    text = np.frombuffer(word.encode() + b"\n", np.uint8)
    return int(_label(text, 0)[0])


def scan(text: bytes, start: int, source: PathLike, *, most_rows: int, labelled: bool = False) -> Table:
    """The lines from byte `start` on. It stops one row past `most_rows`, so that a caller can refuse."""
    if not text.endswith((b"\n", b"\r")):
        text += b"\n"  # The scanner relies on this to stop.
    room = (len(text) - start) // 2 + 1
    values, rows = np.empty(room), np.empty((min(room, most_rows + 1), 3), np.int64)
    # Commas are decimal marks only in a text that has no points. Elsewhere they separate numbers.
    point = _POINT if text.find(b".", start) >= 0 else _COMMA
    count, used, fault = _scan(np.frombuffer(text, np.uint8), start, point, labelled, values, rows)
    if fault >= 0 and not re.fullmatch(rb"[-+]?([.,]|[\d.,]+[eE][-+]?)?\s*", text[fault : fault + 64]):
        raise InputError(
            f"{source}, line {line_at(text, fault)}: {word_at(text, fault)!r} is not a usable number. "
            "Correct it, or export the file again."
        )
    if fault >= 0 and text[fault + 64 :].strip():
        raise InputError(f"{source}, line {line_at(text, fault)}: a number is incomplete. Correct it.")
    counts, labels, starts = rows[:count].T
    return Table(text, values[:used], counts, labels, starts, cut=fault >= 0)


@kernel
def _label(text: NDArray[np.uint8], at: int) -> tuple[int, int]:
    """A hash of the word at `at`, and where the word ends."""
    code, whole = 0, True
    while text[at] > _SPACE:
        whole &= _ZERO <= text[at] <= _NINE
        code = (code * 131 + int(text[at]) + (_LOWER if 65 <= text[at] <= 90 else 0)) & _LABEL_MASK
        at += 1
    return (COUNTER if whole else code), at


@kernel
def _scan(
    text: NDArray[np.uint8], at: int, point: int, labelled: bool, values: Floats, rows: Ints
) -> tuple[int, int, int]:
    """Fill `values` and `rows`. Returns how many of each, and where a bad number starts or -1."""
    row, used = 0, 0
    while at < len(text) and row < len(rows):
        if text[at] <= _SPACE:
            at += 1
            continue
        if text[at] == _HASH:
            while text[at] != _LF and text[at] != _CR:
                at += 1
            continue
        first, rows[row, 2] = used, at
        if labelled:
            rows[row, 1], at = _label(text, at)
        while True:
            # Unsigned indices spare Numba's test for counting from the end: a third of the time here.
            c = text[np.uint64(at)]
            if c <= _SPACE or (c == _COMMA and point != _COMMA):
                if c == _LF or c == _CR:  # noqa: SIM109 (a tuple is slower in a kernel)
                    break
                at += 1
                continue
            begin, sign = at, 1.0 - 2.0 * (c == _MINUS)
            at += int((c == _MINUS) | (c == _PLUS))
            whole, digits, power, c = 0, 0, 0, text[np.uint64(at)]
            while _ZERO <= c <= _NINE and whole < 10**17:
                whole, digits, at = whole * 10 + (int(c) - _ZERO), digits + 1, at + 1
                c = text[np.uint64(at)]
            if c == point:
                at += 1
                c = text[np.uint64(at)]
                while _ZERO <= c <= _NINE:
                    if whole < 10**17:
                        whole, power = whole * 10 + (int(c) - _ZERO), power - 1
                    digits, at = digits + 1, at + 1
                    c = text[np.uint64(at)]
            if c | _LOWER == _E:
                down = text[at + 1] == _MINUS
                at += 2 if down or text[at + 1] == _PLUS else 1
                exponent, digits = 0, digits * int(_ZERO <= text[at] <= _NINE)
                while _ZERO <= text[at] <= _NINE:
                    exponent, at = min(exponent * 10 + (int(text[at]) - _ZERO), 9999), at + 1
                power, c = power - exponent if down else power + exponent, text[at]
            value = whole / _POWERS[min(-power, 308)] if power <= 0 else whole * _POWERS[min(power, 308)]
            # Only a sign may start the next number with no space before it, as in 0.0-7.5.
            ended = c <= _SPACE or c == _MINUS or c == _PLUS or (c == _COMMA and point != _COMMA)  # noqa: SIM109
            if digits == 0 or not ended or value >= LARGEST:
                return row, first, begin
            values[np.uint64(used)] = sign * value
            used += 1
        rows[row, 0] = used - first
        row += 1
    return row, used, -1
