"""Small tables, however a spreadsheet saved them or a person typed them."""

import csv
import io
import math
import re
import unicodedata
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.files import PathLike, decode_text, read_bytes
from cleansheet.geometry.arrays import Floats, frozen

_MAX_BYTES = 64 << 20
_DELIMITERS = "\t;|, "  # Commas come late because they are also decimal marks.
_UNITS = {
    "m": {
        "m metre metres meter meters": 1.0,
        "cm centimetres centimeters": 0.01,
        "mm millimetres millimeters": 0.001,
        "in inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "yd yds yard yards": 0.9144,
    },
    "s": {"s sec secs second seconds": 1.0, "ms msec milliseconds": 0.001},
    "m/s": {
        "m/s mps m/sec ms-1": 1.0,
        "km/h kph km/hr kmph": 1 / 3.6,
        "mph mi/h": 0.44704,
        "ft/s": 0.3048,
    },
    "rad/s": {
        "rad/s rad/sec": 1.0,
        "deg/s": math.pi / 180,
        "rev/s rps": math.tau,
        "rpm rev/min": math.tau / 60,
    },
}
"""For each unit that numbers are wanted in: the spellings of the others, and their sizes."""
_TOTALS = ("total", "totals", "grandtotal", "sum")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,. '\u2019])\d{3}(\1\d{3})*(?!\1)[.,]\d*")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_LOOKALIKES = str.maketrans({"\u2212": "-", "\u2013": "-", "\ufeff": None, "\u200b": None})

Row = tuple[int, list[str]]  # Its line in the file, and its cells.
_Places = dict[str, tuple[int, float]]  # A column's place in a row, and the factor to its unit.


@dataclass(frozen=True)
class Column:
    """One column to look for. Case, spaces and punctuation in its heading do not matter."""

    name: str
    _: KW_ONLY
    aliases: tuple[str, ...] = ()
    """Other headings, used if `name` is absent."""
    unit: str = ""
    """What the numbers are wanted in. A heading, or a row under it, may state another: `x (cm)`."""
    text: bool = False
    required: bool = True
    """If not, the column may be absent and its cells empty: they read as NaN, or as empty text."""


@dataclass(frozen=True, eq=False)
class Rows:
    """The columns that were asked for, by name."""

    numbers: Mapping[str, Floats]
    texts: Mapping[str, tuple[str, ...]]
    lines: tuple[int, ...]
    """Each row's line in the file, for messages."""
    unread: tuple[str, ...]
    """The headings of the table's other columns."""

    def __len__(self) -> int:
        return len(self.lines)


def read_table(path: PathLike, columns: Sequence[Column]) -> Rows:
    """The `columns` of a table with at least one row. With no header they must come in this order."""
    text = _text(path)
    splits = [_split(text, delimiter) for delimiter in _DELIMITERS]
    rows, places, unread = _by_header(splits, columns, path) or (*_by_position(splits, columns, path), ())
    if not rows:
        raise InputError(f"{path} has a header but no rows. Add them under it.")
    cells = {column.name: [(line, _cell(row, places, column)) for line, row in rows] for column in columns}
    for column in columns:
        for line, cell in cells[column.name]:
            if column.required and not cell:
                raise InputError(
                    f"{path}, line {line}: {column.name} is empty. Fill it in or delete the row."
                )
    numeric = [column for column in columns if not column.text]
    _check_decimal_marks([cell for column in numeric for cell in cells[column.name]], path)
    return Rows(
        {c.name: _numbers(cells[c.name], c, places.get(c.name, (0, 1.0))[1], path) for c in numeric},
        {c.name: tuple(cell for _, cell in cells[c.name]) for c in columns if c.text},
        tuple(line for line, _ in rows),
        unread,
    )


def read_cells(path: PathLike) -> list[Row]:
    """The line and the cells of each row of a table of numbers whose columns are not known beforehand."""
    text = _text(path)
    head = "\n".join(text.split("\n", 60)[:60])
    cells = {d: [cell for _, row in _split(head, d) for cell in row] for d in _DELIMITERS}
    numbers = {d: float(sum(_number(cell) is not None for cell in cells[d])) for d in _DELIMITERS}
    numbers[" "] *= 0.8  # It splits at tabs too, but loses empty cells and cuts names in two.
    delimiter = max(cells, key=lambda d: (numbers[d], len(cells[d])))
    return [row for row in _split(text, delimiter) if not _is_comment(row)]


def cell_number(cell: str) -> float | None:
    """The finite number in a cell, however it is spelt, or None."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return _number(cell)
    return value if math.isfinite(value) else None


def _text(path: PathLike) -> str:
    data = read_bytes(path, limit=_MAX_BYTES)
    text = decode_text(data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or "\0" in text.rstrip("\0"):
        raise InputError(f"{path} is not a text table. Save it from the spreadsheet as CSV.")
    return text.rstrip("\0\x1a")


def _split(text: str, delimiter: str) -> list[Row]:
    """The rows that hold anything, without their empty last cells."""
    if delimiter == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    try:
        for raw in reader:
            cells = [cell.translate(_LOOKALIKES).strip() for cell in raw]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append((reader.line_num, cells))
    except csv.Error:
        return []
    return rows


def _by_header(
    splits: list[list[Row]], columns: Sequence[Column], path: PathLike
) -> tuple[list[Row], _Places, tuple[str, ...]] | None:
    """The rows under the line that names most columns, and its other headings. None if no line names any."""
    found = [
        (places, rows, index)
        for rows in splits
        for index, (_, cells) in enumerate(rows[:50])
        if (places := _headings(cells, columns))
        and not any(_number(c) is not None for c in cells[:2])
        # Words in a title may happen to be the names of columns.
        and (rows is not splits[-1] or any(len(below) == len(cells) for _, below in rows[index + 1 :][:1]))
    ]
    if not found:
        return None
    places, rows, index = max(found, key=lambda option: len(option[0]))
    line, header = rows[index]
    unread = _unread(rows[index], places, columns, path)
    if missing := [column.name for column in columns if column.required and column.name not in places]:
        raise InputError(
            f"{path}, line {line}: the header has no column {', '.join(missing)}. "
            f"Name the columns {_listed(columns)}."
        )
    for name, (place, _) in places.items():
        if [_key(cell) for cell in header].count(_key(header[place])) > 1:
            raise InputError(f"{path}, line {line}: two columns are called {name}. Rename or delete one.")
    body = [row for row in rows[index + 1 :] if row[1] != header and not _is_comment(row)]
    if body and (stated := _row_of_units(body[0], places, columns, path)) is not None:
        places, body = places | stated, [row for row in body if row[1] != body[0][1]]
    if body and _key(body[-1][1][0]) in _TOTALS:
        body.pop()
    _check_widths(body, len(header), path)
    return body, places, unread


def _headings(cells: list[str], columns: Sequence[Column]) -> _Places:
    keys = [_key(cell) for cell in cells]
    places: _Places = {}
    for column in columns:
        for heading, factor in _spellings(column).items():
            if heading in keys:
                places.setdefault(column.name, (keys.index(heading), factor))
    return places


@cache
def _spellings(column: Column) -> dict[str, float]:
    """The `_key` of each heading that means `column`, best first, and the size of the unit that it states."""
    units = _units(column)
    endings = {"": 1.0} | units | {"in" + unit: size for unit, size in units.items()}
    return {
        _key(name) + end: size for name in (column.name, *column.aliases) for end, size in endings.items()
    }


def _units(column: Column) -> dict[str, float]:
    sizes = _UNITS.get(column.unit, {column.unit: 1.0})
    return {_key(word): size for words, size in sizes.items() for word in words.split()}


def _unit_names(column: Column) -> str:
    return ", ".join(words.split()[0] for words in _UNITS.get(column.unit, [column.unit]))


def _unread(header: Row, places: _Places, columns: Sequence[Column], path: PathLike) -> tuple[str, ...]:
    """The headings that mean no column. One that is an absent column's with an unknown unit is reported."""
    line, cells = header
    unread = [cell for cell in cells if not any(_key(cell) in _spellings(column) for column in columns)]
    for column in (column for column in columns if column.unit and column.name not in places):
        names = {_key(name) for name in (column.name, *column.aliases)}
        for cell in [
            c for c in unread if names & {_key(c[: gap.start()]) for gap in re.finditer(r"[\W_]", c)}
        ]:
            message = (
                f"{path}, line {line}: the column {cell[:40]!r} was not read. If it is {column.name}, "
                f"give it in one of {_unit_names(column)}."
            )
            if column.required:
                raise InputError(message)
            warnings.warn(message, InputWarning, stacklevel=4)
            unread.remove(cell)
    return tuple(unread)


def _row_of_units(row: Row, places: _Places, columns: Sequence[Column], path: PathLike) -> _Places | None:
    """The columns whose units `row` states, or None if it holds data. A dash states nothing."""
    line, cells = row
    filled = {column: cell for column in columns if column.unit and (cell := _cell(cells, places, column))}
    stated = {column: cell for column, cell in filled.items() if _key(cell)}
    known = any(_key(cell) in _units(column) for column, cell in stated.items())
    if any(_number(cell) is not None for cell in cells) or not (known or (filled and not stated)):
        return None
    for column, cell in stated.items():
        if _key(cell) not in _units(column):
            raise InputError(
                f"{path}, line {line}: {column.name} is in {cell[:40]!r}. Give it in one of "
                f"{_unit_names(column)}."
            )
    return {c.name: (places[c.name][0], _units(c)[_key(cell)]) for c, cell in stated.items()}


def _by_position(
    splits: list[list[Row]], columns: Sequence[Column], path: PathLike
) -> tuple[list[Row], _Places]:
    numeric = [(place, column) for place, column in enumerate(columns) if not column.text]

    def numbers_in(cells: list[str]) -> int:
        return sum(_number(cells[place], c.unit) is not None for place, c in numeric if place < len(cells))

    rows = max(splits, key=lambda rows: sum(numbers_in(cells) for _, cells in rows))
    rows = [row for row in rows if not _is_comment(row)]
    first = next((i for i, (_, cells) in enumerate(rows) if numbers_in(cells) or not numeric), None)
    if first is None:
        raise InputError(
            f"{path} has no rows of {_listed(columns)}. Add them, under a header of those names."
        )
    _check_widths(rows[first:], len(columns), path)
    return rows[first:], {column.name: (place, 1.0) for place, column in enumerate(columns)}


def _check_widths(rows: list[Row], width: int, path: PathLike) -> None:
    for line, cells in rows:
        if len(cells) > width:
            raise InputError(
                f"{path}, line {line}: there are {len(cells)} cells for {width} columns. Name every column "
                "in a header, and with decimal commas put semicolons between the cells."
            )


def _check_decimal_marks(cells: list[tuple[int, str]], path: PathLike) -> None:
    """`1,234` is a decimal unless other cells use points, and `1.234` unless others use commas."""
    marks = {max(".,", key=cell.rfind) for _, cell in cells if "." in cell or "," in cell}
    if len(marks) > 1:
        sure = {max(".,", key=c.rfind) for _, c in cells if set(c) & marks and not _THOUSANDS.fullmatch(c)}
        for line, cell in cells:
            if _THOUSANDS.fullmatch(cell) and cell[-4] not in sure:
                raise InputError(
                    f"{path}, line {line}: {cell!r} may be thousands or a decimal. "
                    "Use one decimal mark throughout, and no thousands separator."
                )


def _numbers(cells: list[tuple[int, str]], column: Column, factor: float, path: PathLike) -> Floats:
    values = []
    for line, cell in cells:
        value = _number(cell, column.unit if factor == 1.0 else "") if cell else math.nan
        if value is None:
            raise InputError(
                f"{path}, line {line}: {column.name} is {cell[:40]!r}, which is not a number. "
                "Correct it or delete the row."
            )
        values.append(value)
    return frozen(factor * np.array(values))


def _number(cell: str, unit: str = "") -> float | None:
    word = unicodedata.normalize("NFKC", cell).removeprefix("'").removesuffix(unit).strip()
    if grouped := _GROUPED.fullmatch(word):
        word = word.replace(grouped[1], "")
    word = word.replace(",", ".")
    return float(word) if _NUMBER.fullmatch(word) and math.isfinite(float(word)) else None


def _cell(cells: list[str], places: _Places, column: Column) -> str:
    place = places.get(column.name, (len(cells),))[0]
    return cells[place] if place < len(cells) else ""


def _is_comment(row: Row) -> bool:
    """A spreadsheet's `#REF!` or `#N/A` is a broken cell, and no comment."""
    return re.match(r"```|#(?!N/A|[A-Z/0]+[!?])", row[1][0]) is not None


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def _listed(columns: Sequence[Column]) -> str:
    """The columns that a table must have or, if none is required, the first two."""
    return ", ".join([c.name for c in columns if c.required] or [c.name for c in columns[:2]])
