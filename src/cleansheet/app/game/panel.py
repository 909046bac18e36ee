"""The settings beside the game."""

from collections.abc import Callable
from typing import Any, get_args

import viser

from cleansheet.app.game import uploads
from cleansheet.app.game.dressing_room import Changes
from cleansheet.app.game.overlays import OVERLAYS
from cleansheet.formats.reading import READABLE
from cleansheet.keeper.keeper import EngineName, Keeper
from cleansheet.keeper.skill import LEVELS

_NOBODY, _CUSTOM = "none", "custom"
_MOST_OFFSET = 0.6  # m, as in the thesis's experiment


class Panel:
    """Turns each setting into a `request` for another keeper. `download` is told who asked."""

    def __init__(
        self,
        server: viser.ViserServer,
        keeper: Keeper,
        *,
        request: Callable[[str, Changes], None],
        download: Callable[[viser.ClientHandle], None],
    ) -> None:
        gui, engines = server.gui, get_args(EngineName)
        gui.set_panel_label("Settings")
        gui.main_panel.float(x=-12, y=12, width=236)
        self._request = request
        self._levels = LEVELS if keeper.skill in LEVELS.values() else {_CUSTOM: keeper.skill, **LEVELS}
        self._level = gui.add_dropdown("Level", list(self._levels))
        self._engine = gui.add_dropdown("Engine", engines)
        with gui.add_folder("Experiment", expand_by_default=False):
            self._rival = gui.add_dropdown(
                "Ghost", (_NOBODY, *engines), hint="A second engine, which faces the same shots."
            )
            self._offset = gui.add_slider(
                "Offset",
                0.0,
                max(_MOST_OFFSET, keeper.offset),
                0.05,
                keeper.offset,
                hint="Metres by which each hand is sent off its target, in a random direction.",
            )
        with gui.add_folder("Overlays", expand_by_default=False):
            self._overlays = {
                name: gui.add_checkbox(name, False, hint=hint) for name, hint in OVERLAYS.items()
            }
        with gui.add_folder("Files", expand_by_default=False):
            character = gui.add_upload_button(
                "Upload a character", mime_type=".glb,.gltf,.vrm,.fbx", hint="A rigged humanoid."
            )
            clips = gui.add_upload_button(
                "Upload clips",
                mime_type=",".join((".zip", *READABLE)),
                hint="One save, or a zip of a folder.",
            )
            built_in = gui.add_button("Built-in keeper", color="gray")
            self._download = gui.add_button("Download the last save", disabled=True, hint="As GLB.")
        self.show(keeper, None)

        self._on_change(self._level, "Changing level", lambda name: {"level": self._levels[name]})
        self._on_change(self._engine, "Changing engine", lambda name: {"engine": name})
        self._on_change(
            self._rival, "Changing ghost", lambda name: {"rival": None if name == _NOBODY else name}
        )
        self._on_change(self._offset, "Changing offset", lambda metres: {"offset": metres})
        self._on_upload(character, "character", uploads.character_from)
        self._on_upload(clips, "clips", uploads.clips_from)
        built_in.on_click(
            lambda _: request("Changing keeper", lambda: {"character": None, "clips": None, "fill": True})
        )
        self._download.on_click(lambda event: download(event.client) if event.client else None)

    @property
    def overlays(self) -> set[str]:
        return {name for name, box in self._overlays.items() if box.value}

    def allow_download(self, allowed: bool) -> None:
        self._download.disabled = not allowed

    def show(self, keeper: Keeper, rival: Keeper | None) -> None:
        """Make the settings say who is playing."""
        values: list[tuple[Any, object]] = [
            (self._level, next(name for name, skill in self._levels.items() if skill == keeper.skill)),
            (self._engine, keeper.engine),
            (self._offset, keeper.offset),
            (self._rival, rival.engine if rival else _NOBODY),
        ]
        for setting, value in values:
            setting.value = value

    def _on_change(self, setting: Any, doing: str, changes: Callable[[Any], dict[str, Any]]) -> None:
        async def changed(event: viser.GuiEvent[Any]) -> None:  # viser keeps coroutines in order.
            if event.client:
                chosen = changes(setting.value)
                self._request(doing, lambda: chosen)

        setting.on_update(changed)

    def _on_upload(
        self, button: viser.GuiUploadButtonHandle, argument: str, read: Callable[[str, bytes], object]
    ) -> None:
        def uploaded(_: object) -> None:
            file = button.value
            self._request(f"Reading {file.name}", lambda: {argument: read(file.name, file.content)})

        button.on_upload(uploaded)
