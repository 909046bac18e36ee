"""The text encoding of FBX."""

import re

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats.fbx.records import Record, Value, check_size, check_version, damaged

_TOKEN = re.compile(
    r"""(?:[\s,]++|;[^\n]*+)*+(?:
        (?P<name>[A-Za-z_][\w|-]*+)[ \t]*+:
      | "(?P<string>[^"]*+)"
      | (?P<array>\*(?P<count>\d{1,18})\s*+\{\s*+(?:a[ \t]*+:(?P<numbers>[^{}]*+))?\})
      | (?P<open>\{)
      | (?P<close>\})
      | (?P<integer>[-+]?\d{1,20}(?![\w.\#]))
      | (?P<word>[\w.\#+()-]++)
      | (?P<end>\Z)
      | (?P<stray>.)
    )""",
    re.VERBOSE | re.ASCII,
)
_VERSION = re.compile(r"FBXVersion:\s*(\d{1,9})")
_FRACTION = re.compile(r"[^\d\s,+-]")
_WINDOWS_NAN = re.compile(r"1\.#[A-Z]++\d*+|nan\(\w*+\)")  # Exporters leave these in unused normals.
_HEADER_LETTERS = 1 << 16


def parse(text: str) -> Record:
    """The file's top-level records, as the children of a nameless one."""
    version = _VERSION.search(text, 0, _HEADER_LETTERS)
    if not version:
        raise InputError("this is not an FBX file: it has no FBX header. Check the file's extension.")
    check_version(int(version[1]))
    levels: list[list[Record]] = [[]]
    values: list[Value] | None = None
    children: list[Record] = []
    for count, token in enumerate(_TOKEN.finditer(text)):
        check_size(len(levels), count)
        kind = token.lastgroup
        if kind == "name":
            values, children = [], []
            levels[-1].append(Record(token[kind], values, children))
        elif kind == "end":
            break
        elif kind == "close" and len(levels) > 1:
            levels.pop()
            values = None
        elif kind == "open" and values is not None:
            levels.append(children)
            values = None
        elif kind in ("stray", "close") or values is None:
            raise damaged(f"line {_line(token)} is garbled or cut short")
        else:
            values.append(_value(token))
    if len(levels) > 1 or values == []:
        raise damaged(f"it is cut short, inside {levels[0][-1].name}")
    return Record("", (), levels[0])


def _value(token: re.Match[str]) -> Value:
    if token.lastgroup == "string":
        return token["string"].replace("&quot;", '"')
    if token.lastgroup == "integer":
        return int(token["integer"])
    if token.lastgroup == "array":
        return _array(token)
    try:
        return float(token["word"])
    except ValueError:
        return token["word"]


def _array(token: re.Match[str]) -> Value:
    body = (token["numbers"] or "").strip().removesuffix(",")
    if "#" in body or "(" in body:
        body = _WINDOWS_NAN.sub("nan", body)
    items = body.split(",") if body else []
    if len(items) != int(token["count"]):
        raise damaged(f"the array on line {_line(token)} has {len(items)} numbers, not {token['count']}")
    try:
        return np.array(items, np.float64 if _FRACTION.search(body) else np.int64)
    except (ValueError, OverflowError):
        raise damaged(f"the array on line {_line(token)} holds something that is not a number") from None


def _line(token: re.Match[str]) -> int:
    return token.string.count("\n", 0, token.start(token.lastgroup or 0)) + 1
