"""Eyes, brows and mouth: thin closed shapes laid on the face, in metres from the head joint."""

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import capped
from cleansheet.keeper.figure.head import EYE, MOUTH, on_face
from cleansheet.keeper.figure.kit import HAIR, LIPS, SKIN, WHITE
from cleansheet.keeper.figure.shell import Shell, merged, mirrored, shell

_MM = 0.001
# Outlines in millimetres from the middle of the eye or the mouth: across, lower edge, upper edge.
_WHITE = ((-14, -1.5, -1.2), (-10, -3.2, 2.4), (-4, -4.6, 4.6), (3, -4.8, 4.8), (10, -3, 3), (14.5, 0, 0.4))
_IRIS = (
    (-6.2, 0.2, 1.4),
    (-5.2, -2.4, 4.2),
    (-2.8, -4.2, 4.8),
    (0, -4.7, 5),
    (2.4, -4.2, 4.8),
    (4.6, -2.4, 4.2),
    (5.6, 0.2, 1.4),
)
_GLINT = ((0.6, 1.7, 2.1), (1.5, 1.0, 2.8), (2.4, 1.7, 2.1))
_LASHES = ((-14.6, -1.8, -1.2), (-10, 1.8, 3.2), (-4, 3.8, 5.6), (3, 4, 5.9), (10, 2.2, 4.2), (16, -0.6, 0.4))
_LID = ((-15, 0, 1), (-10, 3, 6.4), (-4, 5.2, 9), (3, 5.5, 9.4), (10, 3.8, 7.6), (17, 0, 1.5))
_LOWER_LID = (
    (-14, -2.6, -1.8),
    (-10, -6, -3),
    (-4, -8, -4.4),
    (3, -8.2, -4.6),
    (10, -6.4, -2.8),
    (15.5, -1.4, -0.4),
)
_BROW = (
    (-21, 10.5, 13.5),
    (-17, 9.5, 16),
    (-6, 11.5, 18.2),
    (6, 13.5, 19.6),
    (14, 13.5, 18),
    (22, 10.5, 11.6),
)
_NOSTRIL = ((5, 22.4, 23.2), (7, 21.8, 24.8), (11, 22.4, 25.4), (13.5, 24, 24.8))
_UPPER_LIP = ((0, -0.4, 4.6), (5, 0, 5.8), (12, 0, 4.4), (19, 0, 2.2), (25, 0.2, 0.6))
_LOWER_LIP = ((0, -7.6, 0), (6, -7.4, 0), (13, -5.8, 0), (19, -3, 0), (24, -0.2, 0.2))
_PARTING = ((0, -1.1, 0.2), (5, -0.7, 0.6), (12, -0.7, 0.6), (19, -0.6, 0.6), (26, 0.2, 1.0))


def features() -> Shell:
    left = merged(
        [
            _inlay(_WHITE, EYE, WHITE, 0.7, 0.9),
            _inlay(_IRIS, EYE, HAIR, 1.2, 1.4),
            _inlay(_GLINT, EYE, WHITE, 1.6, 1.7),
            _inlay(_LASHES, EYE, HAIR, 1.7, 2.2),
            _inlay(_LID, EYE, SKIN, 0.3, 2.4),
            _inlay(_LOWER_LID, EYE, SKIN, 0.0, 1.3),
            _inlay(_BROW, EYE, HAIR, 0.6, 1.8),
            _inlay(_NOSTRIL, (0.0, 0.0), LIPS, 0.9, 1.2),
        ]
    )
    mouth = ((_UPPER_LIP, LIPS, 0.4, 2.0), (_LOWER_LIP, LIPS, 0.4, 2.4), (_PARTING, HAIR, 0.9, 1.0))
    lips = [_inlay(_both_halves(half), (0.0, MOUTH), paint, rim, ridge) for half, paint, rim, ridge in mouth]
    return merged([left, mirrored(left), *lips])


def _both_halves(left: ArrayLike) -> Floats:
    rows = np.asarray(left, dtype=np.float64)
    return np.concatenate([rows[:0:-1] * (-1.0, 1.0, 1.0), rows])


def _inlay(edges: ArrayLike, origin: tuple[float, float], material: int, rim: float, ridge: float) -> Shell:
    """A strip between two edges, standing `rim` millimetres proud at them and `ridge` between."""
    rows = _MM * np.asarray(edges, dtype=np.float64)
    x, low, high = rows.T[..., None]
    y = low + (high - low) * np.array([0.0, 0.3, 0.7, 1.0, 0.5])
    points = on_face(np.broadcast_to(x + origin[0], y.shape), y + origin[1])
    taper = (high - low) / (high - low).max()
    points[..., 2] += _MM * (
        np.array([rim, rim, rim, rim, -3.0]) + taper * (ridge - rim) * np.array([0, 1, 1, 0, 0])
    )
    return shell(capped(points), material)
