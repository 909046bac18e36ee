"""The editor's page: its parts, the loop that keeps them in step, and export."""

from functools import partial
from typing import Any

import viser

from cleansheet import formats
from cleansheet.app import bridge
from cleansheet.app.editor.controls import Controls
from cleansheet.app.editor.handles import Handles
from cleansheet.app.editor.playhead import Playhead
from cleansheet.app.editor.readouts import Readouts
from cleansheet.app.editor.scene import EditorScene
from cleansheet.app.editor.session import Session
from cleansheet.app.editor.timeline import Timeline
from cleansheet.app.inbox import Inbox
from cleansheet.errors import InputError
from cleansheet.motion.character import Character


class Editor:
    """Builds the page for a `session`. Call `tick` steadily: all the work is done there."""

    def __init__(
        self, server: viser.ViserServer, session: Session, *, name: str, character: Character | None = None
    ) -> None:
        self._server, self._session, self._name, self._character = server, session, name, character
        self._inbox, self._playhead = inbox, playhead = Inbox(), Playhead(session)
        self._last: dict[str, tuple[object, ...]] = {}
        gui = server.gui
        gui.main_panel.dock_right()
        with bridge.busy(server, "Opening the clip"):
            self._scene, self._readouts = EditorScene(server, session, playhead, character), Readouts(session)
            self._timeline = Timeline(
                server, session, playhead, inbox, partial(setattr, self._readouts, "angle")
            )
            self._add_export()
            self._handles = Handles(server, session, playhead, inbox)
            self._ghost = gui.add_checkbox("Ghost", True, hint="The source, at the same moment of the action")
            self._trail = gui.add_checkbox(
                "Trail", True, hint="The path of the joint, or of the centre of mass"
            )
            self._controls = Controls(gui, session, inbox, playhead, lambda: self._handles.joint)
            self._show()

    def tick(self, step: float) -> None:
        """Do what was asked since the last tick, and play on by `step` seconds."""
        if actions := self._inbox.take():
            with bridge.busy(self._server, "Making the edit"):
                refusal = ""
                for action in actions:
                    try:
                        action()
                    except InputError as error:
                        refusal = str(error)
                self._timeline.set("refusal", refusal)
                if refusal:
                    self._controls.refresh()
                    self._timeline.show_edits(again=True)
                self._handles.draw()
                self._show()
        self._playhead.advance(step)
        self._show()

    def _changed(self, part: str, *inputs: object) -> bool:
        changed, self._last[part] = self._last.get(part) != inputs, inputs
        return changed

    def _show(self) -> None:
        session, playhead, timeline, joint = (
            self._session,
            self._playhead,
            self._timeline,
            self._handles.joint,
        )
        clip = session.edited.clip
        ghost = self._ghost.value and clip is not session.subject.source
        if self._changed("pose", clip, playhead.frame, playhead.playing, playhead.loop, ghost, joint):
            self._scene.pose(ghost=ghost)
            self._handles.draw()
            place = {"frame": playhead.frame, "playing": playhead.playing, "loop": playhead.loop}
            timeline.set("playhead", place | self._scene.bounds())
        if self._changed("trail", clip, playhead.loop, ghost, joint, self._trail.value):
            self._scene.trail(joint, visible=self._trail.value, ghost=ghost)
        if self._changed("recipe", session.recipe, session.selected, session.part):
            self._controls.follow()
            timeline.show_clip()
            timeline.show_edits()
            timeline.set("recipe", session.recipe.to_json())
        if self._changed("readouts", clip, self._readouts.angle):
            timeline.set("plots", self._readouts.plots())
            timeline.set("quality", self._readouts.quality())

    def _add_export(self) -> None:
        group = self._server.gui.add_button_group("Export", ("GLB", "BVH", "Recipe"))

        @group.on_click
        async def _(event: viser.GuiEvent[Any]) -> None:
            if event.client is not None:
                self._inbox.post(partial(self._export, event.client, group.value))

    def _export(self, client: viser.ClientHandle, kind: str) -> None:
        if kind == "Recipe":
            name, data = f"{self._name}.recipe.json", self._session.recipe.to_json().encode()
        else:
            name = f"{self._name}.edited.{kind.lower()}"
            data = formats.encode(self._session.edited.clip, kind, character=self._character)
        client.send_file_download(name, data, save_immediately=True)
