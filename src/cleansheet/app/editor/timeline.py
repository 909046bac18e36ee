"""The timeline and the list of edits beside the picture. The page's half is in `web/`."""

from collections.abc import Callable
from functools import partial
from importlib import resources
from typing import Any

import numpy as np
import viser

from cleansheet.app import bridge
from cleansheet.app.editor import edit_list
from cleansheet.app.editor.edit_list import Path, with_value
from cleansheet.app.editor.playhead import Playhead
from cleansheet.app.editor.session import Session
from cleansheet.app.inbox import Inbox
from cleansheet.editing.applying import key_poses
from cleansheet.errors import InputError
from cleansheet.motion import contacts


class Timeline(bridge.Display):
    """Shows the session, and carries out what the page asks. `on_curve` is told which angle to plot."""

    def __init__(
        self,
        server: viser.ViserServer,
        session: Session,
        playhead: Playhead,
        inbox: Inbox,
        on_curve: Callable[[str], None],
    ) -> None:
        super().__init__(server)
        self._session, self._playhead = session, playhead
        self._found = key_poses(session.subject.source)
        self._requests: dict[str, Callable[..., None]] = {
            "seek": playhead.seek,
            "step": lambda by: playhead.seek(playhead.frame + by),
            "play": lambda: setattr(playhead, "playing", not playhead.playing),
            "loop": playhead.set_loop,
            "loop_here": lambda end: playhead.set_loop(playhead.frame, playhead.loop[1 - end]),
            "curve": lambda name: on_curve(name),
            "key_pose": self._move_key_pose,
            "select": self._select,
            "set": self._change,
            "retime": self._retime,
            "reorder": session.reorder,
            "undo": session.undo,
            "redo": session.redo,
            "delete": session.delete,
        }
        bridge.open_page(
            server, resources.files("cleansheet.app.editor") / "web", ("timeline", "edits", "editor")
        )

        def receive(request: dict[str, Any], _tab: int) -> None:
            inbox.post(partial(self._carry_out, **request), key="seek" if request["do"] == "seek" else None)

        bridge.listen(server, receive)

    def show_clip(self) -> None:
        """The ruler, and the markers for key poses and contacts."""
        session, frame_of, clip = self._session, self._playhead.frame_of, self._session.draft.clip
        keys = self._found | session.options("style", session.part).get("times", {})
        planted = contacts.foot_contacts(clip)
        lanes = {"Left foot": contacts.runs(planted[:, 0]), "Right foot": contacts.runs(planted[:, 1])}
        names, source_frames = session.subject.source.skeleton.names, session.edited.source_times * clip.fps
        for prop in session.subject.props:
            held = np.interp(source_frames, np.arange(len(prop.held)), prop.held.any(axis=1)) > 0.5
            held[[frame_of(frame / clip.fps) for frame in prop.struck]] = True
            lanes[names[prop.joint]] = contacts.runs(held)
        self.set(
            "clip",
            {
                "last": len(clip) - 1,
                "fps": clip.fps,
                "keys": {name: frame_of(time) for name, time in keys.items()},
                "contacts": {name: np.array(runs).tolist() for name, runs in lanes.items()},
            },
        )

    def show_edits(self, *, again: bool = False) -> None:
        """With `again` they are sent even if unchanged, to replace a value that was typed and refused."""
        session = self._session
        rows = [edit_list.row(edit, self._playhead) for edit in session.recipe.edits]
        history = {"undo": session.can_undo, "redo": session.can_redo}
        self.set("edits", {"rows": rows, "selected": session.selected, **history}, again=again)

    def _carry_out(self, do: str, among: int | None = None, **details: Any) -> None:
        if among not in (None, len(self._session.recipe.edits)):
            raise InputError("The list of edits has just changed, so that was not done.")
        self._requests[do](**details)

    def _select(self, index: int | None) -> None:
        self._session.select(index)
        if index is not None:
            fields = edit_list.row(self._session.recipe.edits[index], self._playhead)["fields"]
            if frames := [field["frame"] for field in fields if "frame" in field]:
                self._playhead.seek(frames[0])

    def _change(self, index: int, path: Path, value: object) -> None:
        self._session.replace(index, with_value(self._session.recipe.edits[index], path, value))

    def _retime(self, index: int, path: Path, frame: float) -> None:
        self._playhead.seek(frame)
        self._change(index, path, self._playhead.now)

    def _move_key_pose(self, name: str, frame: float) -> None:
        session = self._session
        self._playhead.seek(frame)
        times = session.options("style", session.part).get("times", {})
        session.adjust("style", {"times": times | {name: self._playhead.now}}, part=session.part)
