"""The editor's sliders and buttons that change the recipe."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import viser

from cleansheet import files, formats
from cleansheet.app.editor.playhead import Playhead
from cleansheet.app.editor.session import Session
from cleansheet.app.inbox import Inbox
from cleansheet.editing import style
from cleansheet.editing.applying import style_of
from cleansheet.editing.spacetime import SMOOTHNESS
from cleansheet.errors import InputError
from cleansheet.motion import contacts
from cleansheet.motion import humanoid as h

_PAUSE = 1.0  # s without movement after which a slider's next change is a new step to undo
_KEY_POSES = ("the way down", "the crouch", "the top", "the landing")


class Controls:
    """Three tabs. `joint` gives the chosen role, if there is one."""

    def __init__(
        self,
        gui: viser.GuiApi,
        session: Session,
        inbox: Inbox,
        playhead: Playhead,
        joint: Callable[[], int | None],
    ) -> None:
        self._gui, self._session, self._inbox, self._playhead, self._joint = (
            gui,
            session,
            inbox,
            playhead,
            joint,
        )
        self._shown: list[tuple[Any, Callable[[], object]]] = []
        self._moved, self._strokes = 0.0, 0
        self._slid: object = None
        tabs = gui.add_tab_group()
        for name, add in (("Force", self._add_force), ("Style", self._add_style), ("Goals", self._add_goals)):
            with tabs.add_tab(name):
                add()

    def follow(self) -> None:
        """`refresh`, unless the last change was a slider's: it may still be moving."""
        if self._slid != (self._session.recipe, self._session.selected, self._session.part):
            self.refresh()

    def refresh(self) -> None:
        """Show the recipe's values."""
        self._slid = None
        for handle, read in self._shown:
            if handle.value != read():
                handle.value = read()

    def _add_force(self) -> None:
        self._slider("Height", "trajectory", "height", 0.1, 4.0, "Times the rise of each jump")
        self._slider(
            "Distance", "trajectory", "distance", 0.0, 3.0, "Times the speed over the ground in the air"
        )
        self._slider("Stride", "trajectory", "stride", 0.5, 1.5, "Times the length of each step")
        push = self._gui.add_vector3("Push", (0, 0, 0), step=0.1, hint="m/s added at take-off: x, up, z")
        self._bind(push, "trajectory", "push", (0.0, 0.0, 0.0))
        self._slider(
            "Speed", "time", "speed", 0.25, 3.0, "Plays everything faster or slower, gravity included"
        )

    def _add_style(self) -> None:
        part = self._gui.add_dropdown("Part", list(style.PARTS))
        part.on_update(self._inbox.on_value(partial(setattr, self._session, "part")))
        self._shown.append((part, lambda: self._session.part))
        self._slider("Overall", "style", "overall", 0.0, 2.0, "Above 1 exaggerates, below 1 softens")
        for name, meaning in zip(style.KEY_POSES, _KEY_POSES, strict=True):
            hint = f"Above 1 exaggerates {meaning}. Drag its blue marker on the timeline to say when that is"
            self._slider(name.title(), "style", name, 0.0, 2.0, hint)
        upload = self._gui.add_upload_button("Take the style of a clip")
        upload.on_upload(self._inbox.on_value(self._imitate))
        self._slider("Likeness", "imitate", "amount", 0.0, 1.5, "How much of that clip's style", usual=0.0)

    def _add_goals(self) -> None:
        gui, on_click = self._gui, self._inbox.on_click
        gui.add_button("Keep the joint here at this frame").on_click(on_click(lambda _: self._keep_here()))
        gui.add_button("Plant it from here to the loop's end").on_click(on_click(lambda _: self._plant()))
        gui.add_button("Plant every step").on_click(on_click(lambda _: self._plant_steps()))
        self._bind(gui.add_checkbox("Above ground", False), "constraints", "ground", False)
        self._slider("Smoothness", "constraints", "smoothness", 0.0, 0.5, "Seconds", usual=SMOOTHNESS)
        self._slider(
            "Effort", "constraints", "effort", 0.0, 0.2, "Calms what is quicker than this", usual=0.0
        )

    def _slider(
        self, label: str, kind: str, key: str, low: float, high: float, hint: str, *, usual: float = 1.0
    ) -> None:
        self._bind(self._gui.add_slider(label, low, high, 0.01, usual, hint=hint), kind, key, usual)

    def _bind(self, handle: Any, kind: str, key: str, usual: object) -> None:
        def change(value: object) -> None:
            if kind == "imitate" and not self._options(kind):
                raise InputError("There is no style to copy yet. Take the style of a clip first.")
            self._adjust(kind, key, value)

        handle.on_update(self._inbox.on_value(change))
        self._shown.append((handle, lambda: self._options(kind).get(key, usual)))

    def _part_for(self, kind: str) -> str:
        return self._session.part if kind in ("style", "imitate") else "body"

    def _options(self, kind: str) -> dict[str, Any]:
        return dict(self._session.options(kind, self._part_for(kind)))

    def _adjust(self, kind: str, key: str, value: object) -> None:
        self._strokes += time.monotonic() - self._moved > _PAUSE
        self._session.adjust(
            kind, {key: value}, part=self._part_for(kind), gesture=(kind, key, self._strokes)
        )
        self._moved = time.monotonic()
        self._slid = self._session.recipe, self._session.selected, self._session.part

    def _imitate(self, upload: viser.UploadedFile) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "style").with_suffix(Path(upload.name).suffix)
            files.write_bytes(path, upload.content)
            try:
                edit = {**style_of(formats.load(path)), "part": self._session.part}
            except InputError as error:
                raise InputError(str(error).replace(str(path), upload.name)) from error
        others = [e for e in self._session.recipe.edits if e != self._options("imitate")]
        self._session.change([edit, *others])
        self._session.select(0)

    def _add(self, key: str, *goals: dict[str, object]) -> None:
        self._session.adjust("constraints", {key: [*self._options("constraints").get(key, ()), *goals]})

    def _role(self) -> str:
        if (joint := self._joint()) is None:
            raise InputError("No joint is chosen. Click its dot first.")
        return h.ROLES[joint]

    def _keep_here(self) -> None:
        role, now = self._role(), self._playhead.now
        position = self._session.draft.clip.pose(self._playhead.time).world_positions()[h.ROLES.index(role)]
        position -= self._session.subject.gap(role, now)
        self._add("at", {"joint": role, "time": now, "position": position.round(4).tolist()})

    def _plant(self) -> None:
        start, stop = sorted((self._playhead.now, self._playhead.moment_of(self._playhead.loop[1])))
        self._add("planted", {"joint": self._role(), "start": start, "stop": stop})

    def _plant_steps(self) -> None:
        draft = self._session.draft
        planted, times = contacts.foot_contacts(draft.clip), draft.source_times.round(6).tolist()
        steps = [(toe, *run) for side, toe in enumerate(h.TOE) for run in contacts.runs(planted[:, side])]
        self._add(
            "planted", *({"joint": h.ROLES[j], "start": times[a], "stop": times[b - 1]} for j, a, b in steps)
        )
