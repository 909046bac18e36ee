"""A table of a figure's file, read value by value, with messages that say where a mistake is."""

from collections.abc import Collection, Iterator
from typing import Any, NoReturn

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats

_LARGEST = 1e6


class Section:
    def __init__(self, table: Any, file: str, path: str = "") -> None:
        self.file, self.path = file, path
        if not isinstance(table, dict):
            raise InputError(f"{file}: {path} must be a table. Write it under [{path}].")
        self.table: dict[str, Any] = table

    def place(self, key: str) -> str:
        return f"{self.path}.{key}".lstrip(".")

    def refuse(self, key: str, complaint: str) -> NoReturn:
        raise InputError(f"{self.file}: {self.place(key)} {complaint}")

    def allow(self, *keys: str) -> None:
        for key in self.table:
            if key not in keys:
                self.refuse(key, f"is not a setting. Use {', '.join(keys)}.")

    def get(self, key: str, default: Any = None) -> Any:
        if default is None and key not in self.table:
            self.refuse(key, "is missing. Add it.")
        return self.table.get(key, default)

    def section(self, key: str) -> "Section":
        return Section(self.get(key, {}), self.file, self.place(key))

    def sections(self, key: str) -> Iterator[tuple[str, "Section"]]:
        outer = self.section(key)
        return ((name, outer.section(name)) for name in outer.table)

    def number(
        self, key: str, default: float | None = None, *, low: float = -_LARGEST, high: float = _LARGEST
    ) -> float:
        if default is not None and key not in self.table:
            return default
        return require_number(f"{self.file}: {self.place(key)}", self.get(key), low=low, high=high)

    def numbers(self, key: str, form: str, default: Any = None) -> Floats:
        """An array laid out like `form`: `[a, b]`, or `[[a, b], ...]` for any number of rows."""
        rows, value = form.startswith("[["), self.get(key, default)
        width = form.count(",") + (not rows)
        try:
            array = np.array(value, dtype=np.float64)
        except (TypeError, ValueError, OverflowError):
            array = np.array(np.nan)
        if rows and array.shape == (0,):
            return array.reshape(0, width)
        if array.shape[rows:] != (width,) or not (np.abs(array) <= _LARGEST).all():
            self.refuse(key, f"must be numbers, written as {form}.")
        return array

    def text(self, key: str, default: str | None = None) -> str:
        if not isinstance(value := self.get(key, default), str):
            self.refuse(key, "must be text in quotes.")
        return value

    def choice(self, key: str, among: Collection[str]) -> str:
        return self.known(key, self.text(key), among)

    def choices(self, key: str, among: Collection[str]) -> tuple[str, ...]:
        """One word, a list of them, or none."""
        value = self.get(key, [])
        return tuple(self.known(key, word, among) for word in (value if isinstance(value, list) else [value]))

    def known(self, key: str, word: Any, among: Collection[str]) -> str:
        if not isinstance(word, str) or word not in among:
            self.refuse(key, f"cannot be {word!r}. Use one of: {', '.join(among) or 'none so far'}.")
        return word
