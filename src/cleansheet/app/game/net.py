"""The net as it is drawn. The ball meets a fixed box; the bulge is how that blow would look."""

from collections.abc import Sequence

import numpy as np
import viser

from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.keeper.referee import Event

_GAP = 0.14  # m between cords
_GIVE, _MOST_GIVE = 0.045, 0.8  # m for each m/s of the blow, and m
_WIDTH = 0.9  # m: the bulge's standard deviation
_SWING, _DAMPING, _RIPPLE = 11.0, 3.2, 9.0  # rad/s, 1/s, and m/s at which the swing spreads
_STILL = 1.6  # s after a blow
_TIED = 0.5  # m from the frame and the ground within which the net is held back
_LIFT = 0.45  # share of its bulge by which the cords are drawn toward the blow


def knots_and_cords(goal: Goal) -> tuple[Floats, Ints]:
    """The knots (n, 3) of the back, the roof and the sides, and the pairs (cords, 2) that are tied."""
    low, high = goal.net
    steps = [np.linspace(a, b, max(round((b - a) / _GAP), 1) + 1) for a, b in zip(low, high, strict=True)]
    box = np.stack(np.meshgrid(*steps, indexing="ij"), axis=-1)
    index = np.arange(box.size // 3).reshape(box.shape[:3])
    panels = index[:, :, 0], index[:, -1], index[0], index[-1]
    pairs = [
        np.stack([grid[:-1], grid[1:]], -1).reshape(-1, 2) for panel in panels for grid in (panel, panel.T)
    ]
    used, cords = np.unique(np.concatenate(pairs), return_inverse=True)
    return box.reshape(-1, 3)[used], cords.reshape(-1, 2)


def bulged(points: Floats, goal: Goal, blows: Sequence[Event], time: float) -> Floats:
    """`points` (..., 3) of the net at `time`, swinging from the ball's `blows` before then."""
    low, high = goal.net
    free = np.clip(np.minimum(points[..., 1] + 0.15, high[2] - points[..., 2]) / _TIED, 0.0, 1.0)
    moved = points.copy()
    for blow in blows:
        x, y, z = blow.position
        panels = {
            z - low[2]: (0, 0, -1),
            high[1] - y: (0, 1, 0),
            x - low[0]: (-1, 0, 0),
            high[0] - x: (1, 0, 0),
        }
        gap = min(panels, key=abs)
        towards = np.subtract(blow.position, points)
        distance = np.linalg.norm(towards, axis=-1)
        since = np.maximum(time - blow.time - distance / _RIPPLE, 0.0)
        swing = np.sin(_SWING * since) * np.exp(-_DAMPING * since) / (1.0 + (distance / _WIDTH) ** 2)
        depth = (min(_GIVE * blow.speed, _MOST_GIVE) * swing * free)[..., None]
        moved += depth * (np.sign(gap) * np.array(panels[gap]) + _LIFT * towards)
    return moved


class Net:
    def __init__(self, server: viser.ViserServer, goal: Goal) -> None:
        self._goal, self._still = goal, True
        self._rest, cords = knots_and_cords(goal)
        # A wireframe of triangles with no area. viser's own lines are far slower without a graphics card.
        self._mesh = server.scene.add_mesh_simple(
            "/net",
            self._rest,
            cords[:, [0, 1, 1]],
            wireframe=True,
            opacity=1.0,
            cast_shadow=False,
            receive_shadow=False,
        )

    def show(self, events: Sequence[Event], time: float) -> None:
        blows = [event for event in events if event.kind == "net" and 0.0 < time - event.time < _STILL]
        if blows or not self._still:
            hardest = sorted(blows, key=lambda blow: -blow.speed)[:2]
            self._mesh.vertices = bulged(self._rest, self._goal, hardest, time).astype(np.float32)
        self._still = not blows
