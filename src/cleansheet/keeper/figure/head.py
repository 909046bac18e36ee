"""The head, in metres from the head joint: a skull of blended shapes, a face in relief, and hair."""

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import capped, unit
from cleansheet.keeper.figure.cage import ease, outline, tube
from cleansheet.keeper.figure.kit import HAIR, SKIN
from cleansheet.keeper.figure.shell import Shell, merged, mirrored, painted, shell

EYE = (0.032, 0.069)
"""The middle of the left eye, across and up."""
MOUTH = -0.002
"""The height of the line between the lips."""

# Ellipsoids on the left half: centre, radii, and the distance over which each melts into those before.
_MASSES = (
    ((0.0, 0.098, 0.000), (0.074, 0.079, 0.094), 0.01),  # cranium
    ((0.0, 0.105, 0.045), (0.058, 0.050, 0.050), 0.015),  # forehead
    ((0.0, 0.040, -0.012), (0.051, 0.052, 0.050), 0.016),  # nape
    ((0.0, 0.034, 0.034), (0.062, 0.066, 0.061), 0.015),  # face
    ((0.035, 0.046, 0.052), (0.023, 0.020, 0.028), 0.018),  # cheekbone
    ((0.034, 0.008, 0.020), (0.019, 0.028, 0.028), 0.02),  # corner of the jaw
    ((0.016, -0.014, 0.054), (0.023, 0.022, 0.030), 0.018),  # jaw
    ((0.0, 0.005, 0.072), (0.028, 0.028, 0.028), 0.012),  # teeth
    ((0.0, -0.027, 0.077), (0.021, 0.015, 0.019), 0.016),  # chin
)
_CENTRE = np.array([0.0, 0.045, 0.015])  # Every point of the skull can be seen from here.
# Up the nose: height, how far it stands out, half width.
_NOSE = np.array(
    [
        (0.016, 0.0, 0.010),
        (0.021, 0.009, 0.011),
        (0.026, 0.021, 0.012),
        (0.032, 0.025, 0.0125),
        (0.042, 0.021, 0.0115),
        (0.060, 0.011, 0.0095),
        (0.074, 0.004, 0.009),
        (0.090, 0.0, 0.012),
    ]
)
# Bumps and hollows on the left half: across, up, width, height, depth.
_RELIEF = (
    (0.0145, 0.0275, 0.006, 0.007, 0.008),  # wing of the nose
    (0.029, 0.070, 0.019, 0.011, -0.007),  # eye socket
    (0.032, 0.069, 0.012, 0.008, 0.004),  # eyeball
    (0.028, 0.086, 0.026, 0.008, 0.004),  # brow
    (0.0, -0.017, 0.018, 0.005, -0.003),  # under the lip
    (0.029, -0.001, 0.007, 0.010, -0.002),  # corner of the mouth
)
# Rows of locks: degrees up from the brow at their roots, degrees to either side, and how many.
_LOCK_ROWS = ((33, 29, 7), (52, 36, 6), (76, 38, 6), (100, 32, 5))
_CROWN_CENTRE = np.array([0.0, 0.08, 0.0])
# Degrees round from the nose, and the height at which the hair starts.
_HAIRLINE = np.array(
    [
        *((0, 0.129), (20, 0.133), (38, 0.134), (49, 0.122), (57, 0.100), (66, 0.082), (71, 0.054)),
        *((82, 0.050), (86, 0.084), (104, 0.084), (116, 0.050), (140, 0.022), (180, 0.016)),
    ]
)


def head() -> Shell:
    """Skull, nose, hair and ears."""
    around = np.radians(_spaced(((0, 2.0), (12, 2.6), (30, 5.2), (90, 8.0), (180, 18.0))))
    around = np.concatenate([around, -around[-2:0:-1]])
    up = np.radians(
        _spaced(((-82, 12.0), (-50, 4.5), (-25, 3.4), (-12, 1.8), (0, 3.4), (28, 3.4), (50, 4.6), (84, 9.0)))
    )
    up, around = np.meshgrid(up, around, indexing="ij")
    rays = np.stack([np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)], axis=-1)
    points = _surface(_CENTRE, rays)
    x, y, z = np.moveaxis(points, -1, 0)
    lift = _hair(x, y, z)[..., None] * unit(points - _CROWN_CENTRE)
    points[..., 2] += _relief(x, y) * ease(z, 0.03, 0.06)
    part = painted(
        shell(capped(points + lift), SKIN), HAIR, lambda x, y, z: [-_above_hairline(x, y, z)], over=SKIN
    )
    ear = _ear()
    return merged([part, ear, mirrored(ear), *_locks()])


def on_face(x: Floats, y: Floats) -> Floats:
    """The points of the face that are at `x` and `y` seen from the front."""
    points = _surface(np.stack([x, y, np.full_like(x, 0.06)], axis=-1), np.array([0.0, 0.0, 1.0]))
    points[..., 2] += _relief(x, y)
    return points


def _spaced(steps: ArrayLike) -> Floats:
    """Values from the first of the (value, step) pairs to the last, about that step apart at each."""
    values, sizes = np.asarray(steps, dtype=np.float64).T
    fine = np.linspace(values[0], values[-1], 400)
    counts = np.cumsum((fine[1] - fine[0]) / np.interp(fine, values, sizes))
    return np.asarray(np.interp(np.linspace(counts[0], counts[-1], round(counts[-1])), counts, fine))


def _surface(starts: Floats, rays: Floats) -> Floats:
    """Where rays from inside leave the skull, by bisection."""
    step = 0.08
    points = starts + step * rays
    for _ in range(13):
        step /= 2.0
        points = points - step * np.sign(_skull(points))[..., None] * rays
    return np.asarray(points)


def _skull(points: Floats) -> Floats:
    """Roughly the distance outside the skull."""
    left = np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)
    distance = np.ones(points.shape[:-1])
    for centre, radii, melt in _MASSES:
        scaled = (left - centre) / radii
        size = np.linalg.norm(scaled, axis=-1)
        own = size * (size - 1.0) / np.maximum(np.linalg.norm(scaled / radii, axis=-1), 1e-9)
        overlap = np.maximum(melt - np.abs(own - distance), 0.0)
        distance = np.minimum(own, distance) - overlap**2 / (4.0 * melt)
    return distance


def _relief(x: Floats, y: Floats) -> Floats:
    height, half = (np.interp(y, _NOSE[:, 0], column) for column in _NOSE.T[1:])
    relief = height * np.exp(-(np.abs(x / half) ** 2.3))
    for across, up, width, tall, depth in _RELIEF:
        relief += depth * np.exp(-(((np.abs(x) - across) / width) ** 2) - ((y - up) / tall) ** 2)
    return np.asarray(relief)


def _above_hairline(x: Floats, y: Floats, z: Floats) -> Floats:
    return np.asarray(y - np.interp(np.degrees(np.arctan2(np.abs(x), z)), *_HAIRLINE.T))


def _hair(x: Floats, y: Floats, z: Floats) -> Floats:
    """Its thickness: cropped at the sides, and longer on top."""
    top = ease(y, 0.105, 0.155)
    thickness = 0.0025 + top * (0.005 + 0.009 * ease(z, -0.02, 0.08))
    return np.asarray(thickness * ease(_above_hairline(x, y, z), 0.0, 0.012))


def _locks() -> list[Shell]:
    """Rows of tapered locks, combed up from the brow and back over the crown."""
    jitter = np.random.default_rng(1)
    along = np.array([0.0, 0.2, 0.5, 0.8, 1.0])[:, None]
    widths = 0.015 * np.array([0.5, 0.95, 1.0, 0.65, 0.08])[:, None, None]
    locks = []
    for root, half, count in _LOCK_ROWS:
        for side in np.linspace(-half, half, count):
            sweep, length, flick = jitter.uniform((4.0, 38.0, 0.002), (12.0, 48.0, 0.007))
            over = np.radians(root + 0.007 * side**2 + length * along)
            aside = np.radians(side + sweep * along * (1.0 - side / half))
            out = np.hstack([np.sin(aside), np.cos(aside) * np.sin(over), np.cos(aside) * np.cos(over)])
            scalp = _surface(_CROWN_CENTRE, out)
            spine = scalp + out * (
                _hair(*scalp.T)[:, None] - 0.002 + 0.004 * np.sqrt(along) + flick * along**2
            )
            across = unit(np.cross(out, np.gradient(spine, axis=0)))
            rings = spine[:, None] + widths * np.stack([across, 0.4 * out, -across, -0.6 * out], axis=1)
            locks.append(shell(capped(rings), HAIR))
    return locks


def _ear() -> Shell:
    """A dish with a rolled rim, leaning back and standing out behind."""
    u, v = outline(8)
    rings = []
    for material, size, out in (
        (SKIN, 0.6, -0.012),
        (SKIN, 0.85, -0.002),
        (SKIN, 1.1, 0.004),
        (SKIN, 0.85, 0.008),
        (SKIN, 0.62, 0.002),
        (SKIN, 0.3, -0.002),
    ):
        up, back = 0.026 * size * v, 0.015 * size * u * (1.0 + 0.25 * v)
        rings.append(
            (
                material,
                np.stack(
                    [0.072 + out + 0.42 * back + 0.14 * up, 0.054 + up, -0.004 - back - 0.2 * up], axis=1
                ),
            )
        )
    return tube(rings)
