"""The dots on the figure and the gizmo on the chosen one. Dragging either makes a `pose` edit."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import viser

from cleansheet.app.editor.edit_list import spoken
from cleansheet.app.editor.playhead import Playhead
from cleansheet.app.editor.session import Session
from cleansheet.app.inbox import Callback, Inbox
from cleansheet.editing.posing import HINGES
from cleansheet.editing.rebalance import build_of
from cleansheet.editing.recipe import Edit
from cleansheet.editing.warping import SPAN
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h

LEFT, RIGHT, MIDDLE = (70, 200, 255), (255, 90, 170), (255, 255, 255)
_COLORS = {
    **dict.fromkeys((h.HEAD, h.CHEST, h.HIPS), MIDDLE),
    **{
        pair[side]: color
        for pair in (h.HAND, h.FOREARM, h.FOOT, h.SHIN)
        for side, color in enumerate((LEFT, RIGHT))
    },
}
_JOINTS = {"none": None} | {spoken(h.ROLES[joint]): joint for joint in _COLORS}
_DOT = 0.04  # of the hips' height
_GIZMO = 90.0  # px
_LEAST_TURN = 1e-3  # rad: below this the gizmo was moved and not turned
_UNTURNED = (1.0, 0.0, 0.0, 0.0)  # viser's wxyz


@dataclass(frozen=True, eq=False)
class _Grab:
    """How things stood when a drag began."""

    by: object
    point: Floats
    positions: Floats
    edits: tuple[Edit, ...]
    selected: int | None
    place: int


class Handles:
    def __init__(self, server: viser.ViserServer, session: Session, playhead: Playhead, inbox: Inbox) -> None:
        self._session, self._playhead, self._inbox = session, playhead, inbox
        self._grab: _Grab | None = None
        gui, size = server.gui, build_of(session.subject.standard.skeleton).hips
        self._choice: Any = gui.add_dropdown("Joint", list(_JOINTS), hint="Or click its dot")
        self._span = gui.add_slider(
            "Drag span", 0.1, 2.0, 0.05, SPAN, hint="Seconds either side over which a new drag fades"
        )
        self._dots = {}
        for joint, color in _COLORS.items():
            dot = server.scene.add_icosphere(
                f"/handles/{h.ROLES[joint]}", _DOT * size, color, cast_shadow=False, receive_shadow=False
            )
            dot.on_click(inbox.on_click(partial(self._choose, joint)))
            dot.on_drag(self._on_dot(joint))
            self._dots[joint] = dot
        self._gizmo = server.scene.add_transform_controls(
            "/gizmo",
            _GIZMO,
            fixed=True,
            line_width=3.0,
            disable_sliders=True,
            depth_test=False,
            visible=False,
        )
        self._gizmo.on_update(self._on_gizmo)

    @property
    def joint(self) -> int | None:
        """The chosen role."""
        return _JOINTS[self._choice.value]

    def draw(self) -> None:
        positions, joint = self._positions(), self.joint
        for each, dot in self._dots.items():
            dot.position = positions[each]
        if self._grab is None or self._grab.by is not self._gizmo:
            self._gizmo.visible = joint is not None and not self._playhead.playing
            if joint is not None:
                self._gizmo.position, self._gizmo.wxyz = positions[joint], _UNTURNED

    def _positions(self) -> Floats:
        return self._session.draft.clip.pose(self._playhead.time).world_positions()

    def _choose(self, joint: int, _: object = None) -> None:
        self._choice.value = spoken(h.ROLES[joint])

    def _on_dot(self, joint: int) -> Callback:
        async def callback(event: Any) -> None:
            if event.phase == "start":
                self._inbox.post(partial(self._choose, joint))
            point = event.start_position if event.phase == "start" else event.end_position
            self._post(event.phase, event.target, np.array(point), np.zeros(3))

        return callback

    async def _on_gizmo(self, event: viser.TransformControlsEvent) -> None:
        turn = quaternions.to_rotvec(np.roll(event.target.wxyz, -1))
        self._post(event.phase, self._gizmo, np.array(event.target.position), turn)

    def _post(self, phase: str, by: object, point: Floats, turn: Floats) -> None:
        if phase == "start":
            self._inbox.post(partial(self._take_hold, by, point))
            return
        self._inbox.post(partial(self._drag, by, point, turn), key=id(by))
        if phase == "end":
            self._inbox.post(partial(setattr, self, "_grab", None))

    def _take_hold(self, by: object, point: Floats) -> None:
        session, self._playhead.playing = self._session, False
        self._grab = _Grab(
            by, point, self._positions(), session.recipe.edits, session.selected, session.place_for("pose")
        )

    def _drag(self, by: object, point: Floats, turn: Floats) -> None:
        grab, joint = self._grab, self.joint
        if grab is None or grab.by is not by or joint is None:
            return
        option, amounts = self._amounts(joint, grab.positions, point - grab.point, turn)
        edits, index = list(grab.edits), grab.selected
        if index is not None and self._continues(edits[index], option, amounts):
            amounts = {role: _sum(option, edits[index][option][role], by) for role, by in amounts.items()}
        elif np.any(list(amounts.values())):
            index = grab.place
            edits.insert(index, {"kind": "pose", "time": self._playhead.now, "span": self._span.value})
        else:
            return
        digits = 3 if option == "move" else 1
        edits[index] = {
            **edits[index],
            option: {r: np.round(by, digits).tolist() for r, by in amounts.items()},
        }
        self._session.change(edits, gesture=grab)
        self._session.select(index)

    def _amounts(
        self, joint: int, positions: Floats, move: Floats, turn: Floats
    ) -> tuple[str, dict[str, Any]]:
        """The option of a pose edit that a drag stands for, and its value for each role."""
        role, subject = h.ROLES[joint], self._session.subject
        if np.linalg.norm(turn) > _LEAST_TURN:
            return "turn", {role: np.degrees(turn)}
        if role in HINGES:
            root, middle, end = positions[joint - 1 : joint + 2]
            line = (end - root) / np.linalg.norm(end - root)
            was, now = np.cross(line, middle - root), np.cross(line, middle + move - root)
            return "swivel", {role: np.degrees(np.arctan2(np.cross(was, now) @ line, was @ now))}
        frame = round(self._playhead.now * subject.source.fps)
        if joint in h.HAND and any(prop.held[frame].all() for prop in subject.props):
            return "move", {h.ROLES[hand]: move for hand in h.HAND}
        return "move", {role: move}

    def _continues(self, edit: Edit, option: str, amounts: dict[str, Any]) -> bool:
        """Whether a drag is more of what the selected edit does, so that it should change that edit."""
        return (
            edit.keys() - {"span"} == {"kind", "time", option}
            and edit[option].keys() == amounts.keys()
            and self._playhead.frame_of(edit["time"]) == self._playhead.frame
        )


def _sum(option: str, first: Any, then: Any) -> Any:
    if option == "turn":
        turns = (quaternions.from_rotvec(np.radians(turn)) for turn in (then, first))
        return np.degrees(quaternions.to_rotvec(quaternions.multiply(*turns)))
    total = np.add(first, then)
    return total if option == "move" else (total + 180.0) % 360.0 - 180.0
