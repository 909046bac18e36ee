"""A camera that keeps a moving figure in view."""

import math

import numpy as np
import viser
from numpy.typing import ArrayLike

from cleansheet.app import bridge
from cleansheet.app.stage import add_floor

_EASING = 6.0  # 1/s
_MOST_LAG = 0.6  # m beyond the slack. After a cut it jumps.
_FLOOR_STEP = 5.0  # m: the floor's pattern repeats, so it can be moved by this unseen


class TrackingCamera:
    """Starts at `eye` and aimed at `target`, over a floor that goes along with it and so has no edge.

    Pages are told where to aim, never how far to move, so one that drops frames cannot fall behind. Each
    keeps its own angle and distance. The figure may stray `slack` metres before it is followed.
    """

    def __init__(
        self, server: viser.ViserServer, *, eye: ArrayLike, target: ArrayLike, fov: float, slack: float = 0.0
    ) -> None:
        self._server, self._slack, self._target = server, slack, np.array(target, dtype=float)
        self._floor = add_floor(server)
        self._sent: list[float] | None = None
        camera = server.initial_camera
        camera.position, camera.look_at, camera.fov = np.asarray(eye), self._target.copy(), math.radians(fov)

    def track(self, x: float, z: float, dt: float, *, aim: bool = True) -> None:
        """He is over (x, z), `dt` seconds after the last call. Without `aim` only the floor follows."""
        away = np.array([x - self._target[0], 0.0, z - self._target[2]])
        if (beyond := float(np.linalg.norm(away)) - self._slack) > 0.0:
            left = min(beyond * math.exp(-_EASING * dt), _MOST_LAG)
            self._target += away * (beyond - left) / (beyond + self._slack)
        x, _, z = _FLOOR_STEP * np.round(self._target / _FLOOR_STEP)
        self._floor.position = (x, self._floor.position[1], z)
        if (target := self._target.round(3).tolist() if aim else None) != self._sent:
            self._sent = target
            bridge.call(self._server, "track", target)
