"""The left boot, in metres from the ground under the ankle."""

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import capped
from cleansheet.keeper.figure.cage import outline, tube
from cleansheet.keeper.figure.kit import FLASH, NAVY, WHITE
from cleansheet.keeper.figure.shell import Shell, merged, painted, shell

# From heel to toe: distance forward, sideways shift, half width, sole, top.
_LAST = (
    (-0.066, 0.000, 0.018, 0.020, 0.070),
    (-0.054, 0.000, 0.034, 0.006, 0.098),
    (-0.015, 0.000, 0.040, 0.006, 0.112),
    (0.030, 0.001, 0.041, 0.012, 0.116),
    (0.070, 0.002, 0.044, 0.011, 0.089),
    (0.115, 0.002, 0.050, 0.005, 0.066),
    (0.155, 0.000, 0.050, 0.005, 0.054),
    (0.200, -0.005, 0.039, 0.008, 0.047),
    (0.226, -0.009, 0.018, 0.017, 0.038),
)
_STUDS = ((0.019, -0.038), (0.022, 0.0), (0.029, 0.115), (0.022, 0.17))


def boot() -> Shell:
    part = tube([(FLASH, _section(*row)) for row in _LAST])
    part = painted(part, WHITE, lambda x, y, z: [y - 0.019], over=FLASH)
    part = painted(part, NAVY, lambda x, y, z: [x - 0.017, -0.013 - x, z - 0.135, -z], over=FLASH)
    part = painted(
        part, WHITE, lambda x, y, z: [0.052 - 0.26 * z - y, y - 0.068 + 0.36 * z, -0.04 - z], over=FLASH
    )
    return merged([part, *(_stud(side * x, z) for x, z in _STUDS for side in (1, -1))])


def _section(z: float, x: float, half: float, sole: float, top: float) -> Floats:
    u, v = outline(12, squareness=2.2)
    flat_u, flat_v = outline(12, squareness=4.5)
    u, v = np.where(v < 0.0, flat_u, u), np.where(v < 0.0, np.maximum(flat_v, -1.0), v)
    return np.stack([x + half * u, sole + 0.5 * (top - sole) * (1.0 + v), np.full_like(u, z)], axis=1)


def _stud(x: float, z: float) -> Shell:
    u, v = outline(5)
    rings = [
        np.stack([x + r * u, np.full_like(u, y), z + r * v], axis=1)
        for y, r in ((0.0, 0.004), (0.016, 0.008))
    ]
    return shell(capped(np.array(rings)), NAVY)
