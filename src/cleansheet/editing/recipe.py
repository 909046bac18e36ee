"""Recipes: a list of edits as small, versioned JSON. `applying` carries them out."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cleansheet import files
from cleansheet.editing.style import KEY_POSES, PARTS
from cleansheet.errors import InputError, require_number
from cleansheet.messages import about

VERSION = 1

Edit = Mapping[str, Any]
_Reader = Callable[[str, Any], Any]

_MOST_BYTES = 4 << 20


def _number(low: float, high: float) -> _Reader:
    def read(name: str, value: Any) -> float:
        if isinstance(value, bool | str):
            raise InputError(f"{name} must be a number, not {json.dumps(value)}.")
        return require_number(name, value, low=low, high=high)

    return read


def _list(item: _Reader, length: int | None = None) -> _Reader:
    def read(name: str, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or length not in (None, len(value)):
            raise InputError(f"{name} must be a list" + (f" of {length}." if length else "."))
        return tuple(item(name, entry) for entry in value)

    return read


def _by_joint(item: _Reader) -> _Reader:
    def read(name: str, value: Any) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise InputError(f'{name} must give numbers for each joint, as in {{"LeftHand": [0, 0.1, 0]}}.')
        return {str(joint): item(f"{name} of {joint!r}", entry) for joint, entry in value.items()}

    return read


def _record(fields: Mapping[str, _Reader], *required: str) -> _Reader:
    def read(name: str, value: Any) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise InputError(f"{name} must be an object with some of {', '.join(fields)}.")
        value = _plain_keys(value)
        if unknown := [key for key in value if key not in fields]:
            raise InputError(f"{name} has no option {unknown[0]!r}. Use {', '.join(fields)}.")
        if missing := [key for key in required if key not in value]:
            raise InputError(f"{name} needs {missing[0]!r}. Add it.")
        return {key: fields[key](key, entry) for key, entry in value.items()}

    return read


def _choice(*choices: object) -> _Reader:
    def read(name: str, value: Any) -> Any:
        if _plain(value) not in choices:
            raise InputError(f"{name} must be one of {', '.join(map(json.dumps, choices))}, not {value!r}.")
        return _plain(value)

    return read


def _plain(word: Any) -> Any:
    """A word as it is spelt here: `Key poses` is `key_poses`. Anything but text is left alone."""
    return re.sub(r"[\s-]+", "_", word.strip().casefold()) if isinstance(word, str) else word


def _plain_keys(options: Any) -> Any:
    if not isinstance(options, Mapping):
        return options
    keys = [_plain(key) for key in options]
    if len(set(keys)) < len(keys):
        raise InputError(f"{max(keys, key=keys.count)!r} is given twice. Delete one.")
    return dict(zip(keys, options.values(), strict=True))


def _name(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a name in quotes, not {value!r}.")
    return value


def _edit(fields: Mapping[str, _Reader], *required: str) -> _Reader:
    return _record({**fields, "muted": _choice(True, False)}, *required)


_TIME, _AMOUNT, _PART = _number(-1e9, 1e9), _number(0.0, 3.0), _choice(*PARTS)
_METRES, _DEGREES = _list(_number(-1e4, 1e4), 3), _list(_number(-360.0, 360.0), 3)
_KINDS = {
    "pose": _edit(
        {
            "time": _TIME,
            "move": _by_joint(_METRES),
            "place": _by_joint(_METRES),
            "turn": _by_joint(_DEGREES),
            "swivel": _by_joint(_number(-180.0, 180.0)),
            "span": _number(0.0, 60.0),
        },
        "time",
    ),
    "time": _edit({"keys": _list(_list(_TIME, 2)), "speed": _number(0.05, 20.0)}),
    "constraints": _edit(
        {
            "at": _list(
                _record({"joint": _name, "time": _TIME, "position": _METRES}, "joint", "time", "position")
            ),
            "planted": _list(_record({"joint": _name, "start": _TIME, "stop": _TIME}, "joint")),
            "ground": _choice(True, False),
            "smoothness": _number(0.0, 1.0),
            "effort": _number(0.0, 1.0),
        }
    ),
    "style": _edit(
        {
            **dict.fromkeys((*KEY_POSES, "overall"), _AMOUNT),
            "part": _PART,
            "times": _record(dict.fromkeys(KEY_POSES, _TIME)),
        }
    ),
    "imitate": _edit(
        {
            "amount": _AMOUNT,
            "part": _PART,
            "posture": _by_joint(_DEGREES),
            "swing": _by_joint(_list(_number(0.0, 360.0), 3)),
            "key_poses": _by_joint(_list(_DEGREES, len(KEY_POSES))),
        },
        "posture",
        "swing",
    ),
    "trajectory": _edit(
        {
            "height": _number(0.05, 20.0),
            "distance": _number(0.0, 10.0),
            "push": _list(_number(-20.0, 20.0), 3),
            "stride": _number(0.2, 2.0),
            "gravity": _number(0.5, 50.0),
        }
    ),
}


@dataclass(frozen=True, init=False)
class Recipe:
    """Edits to make in order, each as in the file: `Recipe([{"kind": "trajectory", "height": 1.5}])`."""

    edits: tuple[Edit, ...]
    name: str
    """What messages call it."""

    def __init__(self, edits: Sequence[Edit] = (), *, name: str = "The recipe") -> None:
        checked = []
        for number, given in enumerate(edits, 1):
            try:
                edit = _plain_keys(given)
                kind = _choice(*_KINDS)("kind", edit.get("kind") if isinstance(edit, Mapping) else edit)
                options = (
                    {key: edit[key] for key in edit if key != "kind"} if isinstance(edit, Mapping) else edit
                )
                checked.append({"kind": kind, **_KINDS[kind](f"A {kind} edit", options)})
            except InputError as error:
                raise InputError(f"{name}, edit {number}: {error}") from error
        self.__dict__.update(edits=tuple(checked), name=name)

    def to_json(self) -> str:
        """The file's text, with one edit to a line."""
        lines = ",".join(f"\n  {json.dumps(edit)}" for edit in self.edits)
        return f'{{"version": {VERSION}, "edits": [{lines}\n]}}\n'


def load_recipe(path: files.PathLike) -> Recipe:
    """Read and check a recipe file."""
    example = f'{{"version": {VERSION}, "edits": [{{"kind": "trajectory", "height": 1.5}}]}}'
    text = files.read_text(path, limit=_MOST_BYTES)
    try:
        document = json.loads(text, parse_int=float)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(
            f"{path}, {place}: this is not JSON ({error.msg}). A recipe looks like {example}."
        ) from error
    except RecursionError:
        document = None
    with about(path):
        document = _plain_keys(document)
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, float) and version > VERSION:
        raise InputError(
            f"{path} is a version {version:g} recipe, and this reads {VERSION}. Upgrade cleansheet."
        )
    if version != VERSION or not isinstance(document.get("edits"), list):
        raise InputError(f"{path} needs a version and a list of edits, as in {example}.")
    return Recipe(document["edits"], name=str(path))
