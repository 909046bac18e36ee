"""The sources that go with a library. Each is a template, whose layouts and names come from the runtime."""

import ast
import inspect
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import resources
from itertools import pairwise
from typing import Any, cast

import numpy as np

from cleansheet.geometry.records import Record
from cleansheet.keeper.skill import MARKS
from cleansheet.motion.shape import PARTS
from cleansheet.runtime import events, game_ball, intent, orders, players
from cleansheet.runtime.asset import Setup
from cleansheet.runtime.exported import PERFECT, STATUSES, Instance, Result

RECORDS: dict[type[Record], str] = {
    Setup: "setup",
    players.Other: "player",
    game_ball.Input: "input",
    events.Entry: "event",
    Result: "frame",
}
"""Those that a game sees, and their names there."""
ENUMS = {
    "order": orders.ORDERS,
    "event": events.KINDS[: events.KICK],
    "activity": intent.ACTIVITIES,
    "part": PARTS,
}
LEVELS = {"perfect": PERFECT, **MARKS}
SIZES = {"most_players": players.MOST_PLAYERS, "snapshot_size": Instance.dtype.itemsize}

_C_TYPES = {"f": "double", "i": "int64_t", "b": "bool"}


@cache
def text(name: str) -> str:
    """A file of `templates`, with each line `// @section` filled in, as far in as that line is."""
    template = (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")
    return re.sub(
        r"^( *)// @(\w+)$",
        lambda line: "\n".join((line[1] + row).rstrip() for row in _SECTIONS[line[2]]()),
        template,
        flags=re.MULTILINE,
    )


def fields(record: type[Record]) -> Iterator[tuple[str, np.dtype[Any], int]]:
    """Each field's name, type and offset."""
    return ((name, field[0], field[1]) for name, field in (record.dtype.fields or {}).items())


def _notes(kind: type[Record]) -> dict[str, str]:
    """The docstring under each field that has one, on one line."""
    (definition,) = ast.parse(inspect.getsource(kind)).body
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(note.value).split())
        for field, note in pairwise(cast(ast.ClassDef, definition).body)
        if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr)
    }


def _c_constants() -> Iterator[str]:
    yield from (f"#define CS_{name.upper()} {size}" for name, size in SIZES.items())
    yield from (f"#define CS_LEVEL_{name.upper()} ({level})" for name, level in LEVELS.items())
    yield from ("", "enum cs_status {")
    yield from (f"    CS_{name}," + f" /* {message} */" * bool(message) for name, message in STATUSES.items())
    yield "};"
    for kind, names in ENUMS.items():
        yield from ("", f"enum cs_{kind}_kind {{")
        yield from (f"    CS_{kind.upper()}_{name.upper().replace(' ', '_')}," for name in names)
        yield "};"


def _c_structs() -> Iterator[str]:
    for record, struct in RECORDS.items():
        notes = _notes(record)
        yield from (f"/* {record.__doc__} */", f"typedef struct cs_{struct} {{")
        for name, kind, _ in fields(record):
            item = f"cs_{RECORDS[kind.base.type]}" if kind.base.names else _C_TYPES[kind.base.kind]
            note = f" /* {notes[name]} */" if name in notes else ""
            yield f"    {item} {name}{''.join(f'[{length}]' for length in kind.shape)};{note}"
        yield from (f"}} cs_{struct};", "")


def _c_checks() -> Iterator[str]:
    for record, struct in RECORDS.items():
        yield f'_Static_assert(sizeof(cs_{struct}) == {record.dtype.itemsize}, "layout");'
        for name, _, offset in fields(record):
            yield f'_Static_assert(offsetof(cs_{struct}, {name}) == {offset}, "layout");'


def _js_layout() -> Iterator[str]:
    structs = {
        struct: {"size": record.dtype.itemsize, **{name: offset for name, _, offset in fields(record)}}
        for record, struct in RECORDS.items()
    }
    for name, value in (("AT", structs), ("NAMES", ENUMS), ("LEVELS", LEVELS), ("SIZES", SIZES)):
        yield f"const {name} = {json.dumps(value)};"
    yield f"const NEED_A_POINT = {json.dumps([orders.ORDERS[order] for order in orders.NEED_A_POINT])};"
    yield f"const BEYOND_HIM = {orders.BEYOND_HIM};"


def _ts_names() -> Iterator[str]:
    for kind, names in {**ENUMS, "level": LEVELS}.items():
        yield f"export type {kind.title()}Name = {' | '.join(map(json.dumps, names))};"


def _pascal(name: str) -> str:
    return re.sub("[_ ]", "", name.title())


def _cs_names() -> Iterator[str]:
    for kind, names in {"status": STATUSES, **{f"{kind} kind": ENUMS[kind] for kind in ENUMS}}.items():
        yield from (
            f"public enum {_pascal(kind)}",
            "{",
            *(f"    {_pascal(name)}," for name in names),
            "}",
            "",
        )


def _cs_layout() -> Iterator[str]:
    yield from (f"public const int {_pascal(name)} = {size};" for name, size in SIZES.items())
    yield f"public const int OrdersWithAPoint = {sum(1 << order for order in orders.NEED_A_POINT)};"
    for record, struct in RECORDS.items():
        yield from ("", f"public static class {_pascal(struct)}", "{")
        yield f"    public const int Size = {record.dtype.itemsize};"
        yield from (f"    public const int {_pascal(name)} = {offset};" for name, _, offset in fields(record))
        yield "}"


_SECTIONS: dict[str, Callable[[], Iterator[str]]] = {
    "c_constants": _c_constants,
    "c_structs": _c_structs,
    "c_checks": _c_checks,
    "c_messages": lambda: (f"{json.dumps(message)}," for message in STATUSES.values()),
    "cs_names": _cs_names,
    "cs_layout": _cs_layout,
    "cs_levels": lambda: (f"public const double {_pascal(name)} = {LEVELS[name]};" for name in LEVELS),
    "js_layout": _js_layout,
    "ts_names": _ts_names,
}
