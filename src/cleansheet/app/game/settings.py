"""The game's settings: what the page is told of them, and what it may ask for."""

from collections.abc import Callable
from typing import Any, get_args

from cleansheet.app.game import uploads
from cleansheet.app.game.dressing_room import Changes
from cleansheet.app.game.overlays import OVERLAYS
from cleansheet.formats.reading import READABLE
from cleansheet.keeper.keeper import EngineName, Keeper
from cleansheet.keeper.skill import LEVELS

_NOBODY, _CUSTOM = "none", "custom"
_MOST_OFFSET = 0.6  # m, as in the thesis's experiment
_READERS = {"character": uploads.character_from, "clips": uploads.clips_from}


class Settings:
    """Turns each change into a `request` for another keeper. The page keeps no settings of its own."""

    def __init__(self, keeper: Keeper, request: Callable[[str, Changes], None]) -> None:
        self.overlays: set[str] = set()
        self._request, self._most_offset = request, max(_MOST_OFFSET, keeper.offset)
        self._levels = LEVELS if keeper.skill in LEVELS.values() else {_CUSTOM: keeper.skill, **LEVELS}
        self._arriving: dict[str, list[bytes]] = {}

    def choices(self) -> dict[str, Any]:
        engines = get_args(EngineName)
        return {
            "lists": {"level": list(self._levels), "engine": engines, "rival": (_NOBODY, *engines)},
            "most_offset": self._most_offset,
            "overlays": OVERLAYS,
            "clip_files": ",".join((".zip", *READABLE)),
        }

    def values(self, keeper: Keeper, rival: Keeper | None) -> dict[str, Any]:
        return {
            "level": next(name for name, skill in self._levels.items() if skill == keeper.skill),
            "engine": keeper.engine,
            "rival": rival.engine if rival else _NOBODY,
            "offset": keeper.offset,
        }

    def obey(self, message: Any) -> None:
        match message:
            case {"do": "set", "level": name}:
                self._request("Changing level", lambda: {"level": self._levels[name]})
            case {"do": "set", "engine": name}:
                self._request("Changing engine", lambda: {"engine": name})
            case {"do": "set", "rival": name}:
                self._request("Changing ghost", lambda: {"rival": None if name == _NOBODY else name})
            case {"do": "set", "offset": metres}:
                self._request("Changing offset", lambda: {"offset": metres})
            case {"do": "built_in"}:
                self._request("Changing keeper", lambda: {"character": None, "clips": None, "fill": True})
            case {"do": "overlay", "name": name, "on": on}:
                self.overlays = self.overlays | {name} if on else self.overlays - {name}
            case {"do": "upload", "kind": kind, "name": name, "start": start, "part": part, "last": last}:
                self._arriving[name] = [*(self._arriving.get(name, ()) if start else ()), part]
                if last:
                    content = b"".join(self._arriving.pop(name))
                    self._request(f"Reading {name}", lambda: {kind: _READERS[kind](name, content)})
