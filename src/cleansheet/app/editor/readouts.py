"""The editor's plots and measures: the edit beside its source."""

from typing import Any

import numpy as np

from cleansheet.app.editor.session import Session
from cleansheet.editing.rebalance import build_of
from cleansheet.editing.trajectory import standard_ground_force
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import anatomy, body
from cleansheet.motion.clip import Clip
from cleansheet.motion.quality import Quality, measure_standard
from cleansheet.render.measures import UNITS

_MOST_POINTS = 1500  # About one for each pixel of a plot.
_MEASURES = {
    "gravity": "Gravity",
    "skate": "Skate",
    "penetration": "Lowest joint",
    "hip_speed": "Hip speed",
    "pop": "Pop",
}


class Readouts:
    def __init__(self, session: Session) -> None:
        self.angle = "left_knee"
        self._session, self._source = session, measure_standard(session.subject.standard)

    def plots(self) -> dict[str, Any]:
        """Three pairs of curves along the timeline. The source's is read at the same moment of the action."""
        source, draft = self._session.subject.standard, self._session.draft
        frames = np.linspace(0, len(draft.clip) - 1, min(len(draft.clip), _MOST_POINTS)).round().astype(int)
        pairs = [
            np.round((np.interp(draft.source_times[frames], source.times, old), new[frames]), 3).tolist()
            for old, new in zip(self._curves(source), self._curves(draft.clip), strict=True)
        ]
        return {"curves": pairs, "angle": self.angle, "angles": list(anatomy.RANGES)}

    def quality(self) -> dict[str, Any]:
        """A row for each measure, with its text and whether it fails for the source and for the edit."""
        edited = measure_standard(self._session.draft.clip)
        rows = [
            [f"{label}, {UNITS[name][1].strip()}", _cell(self._source, name), _cell(edited, name)]
            for name, label in _MEASURES.items()
        ]
        return {"rows": rows, "faults": list(edited.anatomy)}

    def _curves(self, clip: Clip) -> list[Floats]:
        bodies = body.bodies_of(clip)
        return [
            build_of(clip.skeleton).centres(bodies)[:, 1],
            np.linalg.norm(standard_ground_force(clip), axis=1),
            anatomy.joint_angles(bodies)[:, list(anatomy.RANGES).index(self.angle)],
        ]


def _cell(quality: Quality, name: str) -> tuple[str, bool]:
    value = getattr(quality, name)
    return "none" if value is None else f"{value * UNITS[name][0]:z.1f}", name in quality.failures
