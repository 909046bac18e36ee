"""What the editor draws: the figure, its ghost and the motion trails."""

import numpy as np
import viser

from cleansheet.app import stage
from cleansheet.app.actor import Actor
from cleansheet.app.editor.playhead import Playhead
from cleansheet.app.editor.session import Session
from cleansheet.editing.rebalance import build_of
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip

_GHOST, _EDIT = (120, 170, 255), (46, 184, 114)
_VIEW = (0.55, 0.2, 0.8)  # from the figure to the camera, as he faces


class EditorScene:
    def __init__(
        self, server: viser.ViserServer, session: Session, playhead: Playhead, character: Character | None
    ) -> None:
        self._session, self._playhead = session, playhead
        subject, scene = session.subject, server.scene
        figure, size = character or subject.source.skeleton, build_of(subject.standard.skeleton).hips
        stage.add_lights(server)
        stage.add_floor(server, fog=False)  # viser cannot draw a handle's outline in fog.
        self._actor = Actor(server, "/edit", figure)
        self._ghost = Actor(server, "/ghost", figure, ghost=_GHOST)
        self._old_trail, self._trail = (
            scene.add_line_segments(f"/trails/{name}", np.zeros((1, 2, 3)), color, thickness=0.004 * size)
            for name, color in (("source", _GHOST), ("edit", _EDIT))
        )
        self._beads = scene.add_point_cloud(
            "/trails/frames",
            np.zeros((1, 3)),
            _EDIT,
            point_size=0.013 * size,
            point_shape="circle",
            precision="float32",
        )
        places = subject.standard.world_positions().reshape(-1, 3)
        middle, extent = 0.5 * (places.min(axis=0) + places.max(axis=0)), np.ptp(places, axis=0).max()
        facing = quaternions.rotate(subject.standard.rotations[len(subject.standard) // 8, h.HIPS], (0, 0, 1))
        self._heading, self._size = float(np.arctan2(facing[0], facing[2])), size
        view = quaternions.rotate(quaternions.from_rotvec((0.0, self._heading, 0.0)), _VIEW)
        server.initial_camera.fov = np.radians(45.0)
        server.initial_camera.position = middle + view * (1.1 * extent + 2.0 * size)
        server.initial_camera.look_at = middle

    def pose(self, *, ghost: bool) -> None:
        self._actor.pose(self._session.edited.clip.pose(self._playhead.time))
        self._ghost.visible = ghost
        if ghost:
            self._ghost.pose(self._session.subject.source.pose(self._playhead.now))

    def trail(self, joint: int | None, *, visible: bool, ghost: bool) -> None:
        """The path of a role, or else of the centre of mass, over the loop range: a bead a frame."""
        playhead, source = self._playhead, self._session.subject.standard
        self._trail.visible = self._beads.visible = visible
        self._old_trail.visible = visible and ghost
        if visible:
            first, last = playhead.loop
            start, stop = (round(playhead.moment_of(frame) * source.fps) for frame in (first, last))
            path = _path(self._session.draft.clip[first : last + 1], joint)
            self._trail.points, self._beads.points = stage.polyline(path), path.astype(np.float32)
            self._old_trail.points = stage.polyline(_path(source[start : stop + 1], joint))

    def bounds(self) -> dict[str, object]:
        """A sphere round him now, and the way he faces at the start, for the page's views."""
        places = self._session.draft.clip.pose(self._playhead.time).world_positions()
        middle = 0.5 * (places.min(axis=0) + places.max(axis=0))
        radius = np.linalg.norm(places - middle, axis=1).max() + 0.35 * self._size
        return {"middle": middle.round(3).tolist(), "radius": round(radius, 3), "heading": self._heading}


def _path(clip: Clip, joint: int | None) -> Floats:
    bodies = body.bodies_of(clip)
    return build_of(clip.skeleton).centres(bodies) if joint is None else bodies[:, joint, 4:]
