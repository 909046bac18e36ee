"""The editor's plots and measures: the edit beside its source."""

import html
from typing import Any

import numpy as np
import viser

from cleansheet.app.editor.inbox import Inbox
from cleansheet.app.editor.session import Session
from cleansheet.app.server import as_text
from cleansheet.editing.footing import build_of
from cleansheet.editing.trajectory import standard_ground_force
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import anatomy, body
from cleansheet.motion.clip import Clip
from cleansheet.motion.quality import Quality, measure_standard
from cleansheet.render.measures import UNITS

GHOST, EDIT = (120, 170, 255), (46, 184, 114)
FAULT = "#ff8787"

_MEASURES = {
    "gravity": "Gravity",
    "skate": "Skate",
    "penetration": "Lowest joint",
    "hip_speed": "Hip speed",
    "pop": "Pop",
}


class Readouts:
    def __init__(self, gui: viser.GuiApi, session: Session, inbox: Inbox) -> None:
        self._session, self._source = session, measure_standard(session.subject.standard)
        panel = gui.add_panel()
        with panel.add_tab("Plots"):
            self._plots = [_plot(gui, "Centre of mass, m"), _plot(gui, "Ground force, body weights")]
            self._angle = gui.add_dropdown("Curve", list(anatomy.RANGES), initial_value="left_knee")
            self._angle.on_update(inbox.on_value(lambda _: self.refresh()))
            self._plots.append(_plot(gui, "Joint angle, degrees"))
        with panel.add_tab("Quality"):
            self._quality = gui.add_html("")
        with panel.add_tab("Recipe"):
            self._recipe = gui.add_html("")
        panel.dock_left()
        panel.set_width(290)

    def refresh(self) -> None:
        source, clip = self._session.subject.standard, self._session.draft.clip
        times = max(source, clip, key=len).times
        for plot, *curves in zip(self._plots, self._curves(source), self._curves(clip), strict=True):
            plot.data = (times, *(np.pad(curve, (0, len(times) - len(curve)), "edge") for curve in curves))
        self._quality.content = _table(self._source, measure_standard(clip))
        self._recipe.content = (
            f'<div style="padding:8px;font:12px monospace">{as_text(self._session.recipe.to_json())}</div>'
        )

    def _curves(self, clip: Clip) -> list[Floats]:
        bodies = body.bodies_of(clip)
        return [
            build_of(clip.skeleton).centres(bodies)[:, 1],
            np.linalg.norm(standard_ground_force(clip), axis=1),
            anatomy.joint_angles(bodies)[:, list(anatomy.RANGES).index(self._angle.value)],
        ]


def _plot(gui: viser.GuiApi, title: str) -> viser.GuiUplotHandle:
    gui.add_html(f'<div style="padding:2px 12px;font-size:13px">{title}</div>')
    lines: Any = [{"stroke": f"rgb{color}", "width": width} for color, width in ((GHOST, 1), (EDIT, 2))]
    return gui.add_uplot(
        (np.arange(2.0),) * 3, ({}, *lines), scales={"x": {"time": False}}, legend={"show": False}, height=150
    )


def _table(source: Quality, edited: Quality) -> str:
    def cell(quality: Quality, name: str) -> str:
        value, color = getattr(quality, name), FAULT if name in quality.failures else "inherit"
        text = "none" if value is None else f"{value * UNITS[name][0]:z.1f}"
        return f'<td align="right" style="color:{color}">{text}</td>'

    rows = "".join(
        f"<tr><td>{label}, {UNITS[name][1].strip()}</td>{cell(source, name)}{cell(edited, name)}</tr>"
        for name, label in _MEASURES.items()
    )
    faults = "".join(f'<div style="color:{FAULT}">{html.escape(fault)}</div>' for fault in edited.anatomy)
    head = '<tr><td></td><th align="right">Source</th><th align="right">Edit</th></tr>'
    return (
        f'<div style="padding:8px 12px;font-size:13px"><table width="100%">{head}{rows}</table>{faults}</div>'
    )
