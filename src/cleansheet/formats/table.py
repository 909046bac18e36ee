"""Lines of numbers, as motion files hold them, read by a compiled scanner."""

import re
from dataclasses import dataclass

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike, decode_text
from cleansheet.formats.scanner import LARGEST, SCRATCH, hash_word, scan_lines
from cleansheet.geometry.arrays import Floats, Ints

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
    if np.frombuffer(data, np.uint8).max(initial=0) < 128 and 0 not in data[:200]:  # Faster than `isascii`.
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
    return int(hash_word(text, 0)[0])


def scan(text: bytes, start: int, source: PathLike, *, most_rows: int, labelled: bool = False) -> Table:
    """The lines from byte `start` on. It stops one row past `most_rows`, so that a caller can refuse."""
    if not text.endswith((b"\n", b"\r")):
        text += b"\n"  # The scanner relies on this to stop.
    room = (len(text) - start) // 2 + 1
    values, rows = np.empty(room), np.empty((min(room, most_rows + 1), 3), np.int64)
    # Commas are decimal marks only in a text that has no points. Elsewhere they separate numbers.
    point = ord("." if text.find(b".", start) >= 0 else ",")
    raw = np.frombuffer(text, np.uint8)
    count, used, fault = scan_lines(raw, start, point, labelled, values, rows, np.empty(SCRATCH, np.int64))
    if fault >= 0 and not re.fullmatch(rb"[-+]?([.,]|[\d.,]+[eE][-+]?)?\s*", text[fault : fault + 64]):
        raise InputError(
            f"{source}, line {line_at(text, fault)}: {word_at(text, fault)!r} is not a usable number. "
            "Correct it, or export the file again."
        )
    if fault >= 0 and text[fault + 64 :].strip():
        raise InputError(f"{source}, line {line_at(text, fault)}: a number is incomplete. Correct it.")
    counts, labels, starts = rows[:count].T
    return Table(text, values[:used], counts, labels, starts, cut=fault >= 0)
