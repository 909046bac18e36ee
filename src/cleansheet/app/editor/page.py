"""The editor's page: the figure and its ghost, the handles, the timeline, undo and export."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import viser

from cleansheet import formats
from cleansheet.app import stage
from cleansheet.app.actor import Actor
from cleansheet.app.editor.controls import Controls
from cleansheet.app.editor.inbox import Callback, Inbox
from cleansheet.app.editor.readouts import EDIT, FAULT, GHOST, Readouts
from cleansheet.app.editor.session import Session
from cleansheet.app.server import as_text
from cleansheet.editing.footing import build_of
from cleansheet.editing.recipe import Edit
from cleansheet.editing.warping import SPAN
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip

HANDLES = {**dict.fromkeys(h.HAND, 0.075), **dict.fromkeys(h.FOOT, 0.085), h.HIPS: 0.19}
"""The joints that can be dragged, and the radius of each one's ball as a share of the hips' height."""

_HANDLE_COLOR = (255, 200, 60)
_ALERT = f"padding:4px 12px;font-size:13px;color:{FAULT}"
_VIEW = (0.55, 0.2, 0.8)  # from the figure to the camera, as he faces


class Editor:
    """Builds the page for a `session`. Call `tick` steadily: all the work is done there."""

    def __init__(
        self, server: viser.ViserServer, session: Session, *, name: str, character: Character | None = None
    ) -> None:
        self._server, self._session, self._name, self._character = server, session, name, character
        self._inbox, self._time = Inbox(), 1.0 / session.edited.clip.fps  # Many files open with a T-pose.
        self._steered = False
        self._shown: Clip | None = None
        self._drawn: tuple[object, ...] = ()
        self._grab: tuple[Floats, tuple[Edit, ...], int] | None = None
        self._add_scene()
        self._add_timeline()
        self._controls = Controls(server.gui, session, self._inbox, self._now, self._seek_source)
        self._add_export()
        self._readouts = Readouts(server.gui, session, self._inbox)
        self._controls.refresh()
        self.tick(0.0)

    def tick(self, step: float) -> None:
        """Do what was asked since the last tick, and play on by `step` seconds."""
        session = self._session
        for action in self._inbox.take():
            now, edited, time = self._now(), session.edited, self._time
            try:
                action()
                self._say("")
            except InputError as error:
                self._say(str(error))
                self._controls.refresh()
            if session.edited is not edited and self._time == time:
                self._seek_source(now)  # The same moment of the action stays on show.
        clip = session.edited.clip
        if self._play.value:
            self._steer((self._time + step) % (clip.duration + step))
        if self._drawn != (self._time, clip, self._with_ghost.value):
            self._drawn = (self._time, clip, self._with_ghost.value)
            self._draw()
        if self._shown is not clip:
            self._shown = clip
            self._show_edit()

    def _add_scene(self) -> None:
        server, subject = self._server, self._session.subject
        stage.add_lights(server)
        stage.add_floor(server)
        figure, size = self._character or subject.source.skeleton, build_of(subject.standard.skeleton).hips
        self._actor, self._ghost = (
            Actor(server, "/edit", figure),
            Actor(server, "/ghost", figure, ghost=GHOST),
        )
        self._path = server.scene.add_line_segments(
            "/path", np.zeros((1, 2, 3)), EDIT, thickness=0.008 * size
        )
        self._handles = {}
        for joint, radius in HANDLES.items():
            self._handles[joint] = server.scene.add_icosphere(
                f"/handles/{h.ROLES[joint]}", radius * size, _HANDLE_COLOR, opacity=0.3, cast_shadow=False
            )
            self._handles[joint].on_drag(self._on_drag(joint))
        places = subject.standard.world_positions().reshape(-1, 3)
        middle, extent = 0.5 * (places.min(axis=0) + places.max(axis=0)), np.ptp(places, axis=0).max()
        facing = quaternions.rotate(subject.standard.rotations[len(subject.standard) // 8, h.HIPS], (0, 0, 1))
        view = quaternions.rotate(
            quaternions.from_rotvec((0.0, np.arctan2(facing[0], facing[2]), 0.0)), _VIEW
        )
        server.initial_camera.fov = np.radians(45.0)
        server.initial_camera.position = middle + view * (1.3 * extent + 2.0 * size)
        server.initial_camera.look_at = middle

    def _add_timeline(self) -> None:
        gui, inbox, source = self._server.gui, self._inbox, self._session.subject.source
        gui.main_panel.dock_right()
        self._timeline: Any = gui.add_slider(
            "Time", 0.0, round(source.duration, 2), 0.01, round(self._time, 2)
        )
        self._timeline.on_update(inbox.on_value(self._scrub))
        self._play: Any = gui.add_checkbox("Play", False)
        self._with_ghost = gui.add_checkbox(
            "Ghost", True, hint="The source, at the same moment of the action"
        )
        self._span = gui.add_slider(
            "Drag span", 0.1, 2.0, 0.05, SPAN, hint="Seconds either side that a drag fades over"
        )
        self._undo, self._redo = gui.add_button("Undo"), gui.add_button("Redo")
        for button, action, keys in (
            (self._undo, self._session.undo, "cmd/ctrl"),
            (self._redo, self._session.redo, "cmd/ctrl+shift"),
        ):
            callback = inbox.on_click(partial(self._travel, action))
            button.on_click(callback)
            gui.add_command(button.label, hotkey="Z", modifier=keys).on_trigger(callback)  # type: ignore[arg-type]
        self._message = gui.add_html("")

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

    def _travel(self, step: Callable[[], None], _: object) -> None:
        step()
        self._controls.refresh()

    def _on_drag(self, joint: int) -> Callback:
        async def callback(event: Any) -> None:
            if event.phase == "start":
                self._inbox.post(partial(self._take_hold, np.array(event.start_position)))
            else:
                self._inbox.post(partial(self._drag, joint, np.array(event.end_position)), key=joint)

        return callback

    def _take_hold(self, point: Floats) -> None:
        self._play.value = False
        self._grab = point, self._session.recipe.edits, self._session.place_for("pose")

    def _drag(self, joint: int, point: Floats) -> None:
        if self._grab is not None:
            start, edits, place = self._grab
            move = {h.ROLES[joint]: (point - start).round(3).tolist()}
            edit = {"kind": "pose", "time": self._now(), "move": move, "span": self._span.value}
            self._session.change([*edits[:place], edit, *edits[place:]], gesture=start.tobytes())

    def _now(self) -> float:
        return round(self._session.edited.source_time(self._time), 6)

    def _scrub(self, time: float) -> None:
        self._time, self._play.value = time, False
        if self._steered:  # The editor may have moved the slider while this request was waiting.
            self._timeline.value, self._steered = time, False

    def _steer(self, time: float) -> None:
        self._time, self._timeline.value, self._steered = time, round(time, 3), True

    def _seek_source(self, source_time: float) -> None:
        self._steer(self._session.edited.time_of(source_time))

    def _say(self, text: str) -> None:
        content = text and f'<div role="alert" style="{_ALERT}">{as_text(text)}</div>'
        if self._message.content != content:
            self._message.content = content

    def _draw(self) -> None:
        session = self._session
        self._actor.pose(session.edited.clip.pose(self._time))
        self._ghost.visible = self._with_ghost.value and bool(session.recipe.edits)
        if self._ghost.visible:
            self._ghost.pose(session.subject.source.pose(self._now()))
        places = session.draft.clip.pose(self._time).world_positions()
        for joint, handle in self._handles.items():
            handle.position = places[joint]

    def _show_edit(self) -> None:
        session, clip = self._session, self._session.draft.clip
        self._timeline.max = round(clip.duration, 2)
        self._undo.disabled, self._redo.disabled = not session.can_undo, not session.can_redo
        self._path.points = stage.polyline(build_of(clip.skeleton).centres(body.bodies_of(clip)))
        self._readouts.refresh()
