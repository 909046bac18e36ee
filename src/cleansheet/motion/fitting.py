"""Measuring a character's build from his mesh."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character, fleshed
from cleansheet.motion.flesh import flesh_of
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import PARTS, Shape, standard_shape

_SAMPLES = 30_000  # points on the skin: a coarse mesh has too few vertices, and a fine one has them unevenly
_FEWEST = 20  # points from which a part can be measured
_OUTLIERS = 3.0  # per cent of a part's skin, at each extreme, that may be a collar, a strap or hair
_CORNERS = 75.0  # per cent of a head that its capsule holds
_FEATURES = 0.03  # m by which a nose, a chin or an ear may stand out of that
_SOLE = 0.03  # m by which a sole may be in the turf or over it
_PALM_CENTRE = 0.7  # of the way from the wrist to the middle finger's knuckle

# The roles whose skin makes up each part, and the axis along which its capsule lies.
_X, _Y, _Z = range(3)
_SKIN: dict[str, tuple[tuple[int, ...], int]] = {"head": ((h.HEAD,), _Y)} | {
    f"{name}_{part}": (tuple(role[side] for role in roles), axis)
    for side, name in enumerate(("left", "right"))
    for part, roles, axis in (
        ("arm", (h.ARM,), _X),
        ("forearm", (h.FOREARM,), _X),
        ("thigh", (h.THIGH,), _Y),
        ("shin", (h.SHIN,), _Y),
        ("foot", (h.FOOT, h.TOE), _Z),
    )
}
_TRUNK = (h.HIPS, h.SPINE, h.SPINE1, h.CHEST, *h.SHOULDER, *h.THIGH)


def fit_shape(character: Character, rig: Rig) -> Shape:
    """Capsules and palms on `rig.standard` that fit the character's flesh.

    A part with no skin keeps the athlete's build of `standard_shape`.
    """
    usual, rest = standard_shape(rig.standard), rig.standard.rest_transforms()[0]
    ends, radii, palms = usual.ends.copy(), usual.radii.copy(), usual.palms.copy()
    flesh = flesh_of(character, rig)
    triangles, owners = flesh.triangles, flesh.owners
    points, roles = _scatter(triangles, owners)

    def fit(part: str, skin: Floats, axis: int, *, thickness: int | None = None) -> None:
        index = PARTS.index(part)
        if len(skin) >= _FEWEST:
            ends[index], radii[index] = _capsule(skin - rest[usual.joints[index]], axis, thickness)

    for part, (members, axis) in _SKIN.items():
        fit(part, points[np.isin(roles, members)], axis)
    head, skull = PARTS.index("head"), points[roles == h.HEAD] - rest[h.HEAD]
    if len(skull) >= _FEWEST:  # Hands pass close to the head, and must clear a square one's corners too.
        spread = np.linalg.norm(skull - np.clip(skull, *ends[head]), axis=1)
        radii[head] = max(radii[head], np.percentile(spread, _CORNERS) - _FEATURES)
    # Rigs put their spine joints at any height, so the trunk is cut in three between hips and shoulders.
    trunk = points[np.isin(roles, _TRUNK)]
    seat, top = rest[h.THIGH, 1].mean(), rest[h.ARM, 1].mean()
    level = (trunk[:, 1] - seat) / (top - seat)
    for part, low, high in (("pelvis", -0.12, 0.25), ("belly", 0.25, 0.6), ("chest", 0.6, 0.95)):
        fit(part, trunk[(level > low) & (level < high)], _X, thickness=_Z)
    for side, name in enumerate(("left", "right")):
        hand, first = h.HAND[side], h.BODY + 15 * side
        flat = (hand, *range(first + 3, first + 15))  # The thumb stands out of the hand's plane.
        skin_of_hand = points[np.isin(roles, flat)] - rest[hand]
        knuckles = rig.standard.offsets[first + 3 : first + 15 : 3].mean(axis=0)
        if len(skin_of_hand) >= _FEWEST:
            palms[side] = _palm(triangles[np.isin(owners, flat)] - rest[hand], skin_of_hand, knuckles)
            for part in ("palm", "fingers"):
                index = PARTS.index(f"{name}_{part}")
                ends[index], radii[index] = _hand_capsule(skin_of_hand, palms[side], part)
    for side, name in enumerate(("left", "right")):
        index = PARTS.index(f"{name}_foot")  # Whatever the boot's shape, he stands on its sole.
        ends[index, :, 1] = radii[index] - rest[h.FOOT[side], 1]
    return Shape(usual.joints, frozen(ends), frozen(radii), frozen(palms))


def stature(character: Character, rig: Rig) -> float:
    """Metres from the ground to the top of the character's head, standing."""
    flesh = flesh_of(character, rig)
    head = flesh.triangles[flesh.owners == h.HEAD]
    return float(head[..., 1].max()) if len(head) else rig.height


@lru_cache(maxsize=2)
def character_rig(character: Character) -> Rig:
    """The rig of a character's skeleton, by what his meshes show too: he stands on his soles."""
    rig = Rig.of(fleshed(character).skeleton)
    rig = (
        Rig.of(character.skeleton)
        if rig.standard is rig.skeleton
        else replace(rig, skeleton=character.skeleton)
    )
    flesh = flesh_of(character, rig)
    legs = flesh.triangles[np.isin(flesh.owners, (*h.SHIN, *h.FOOT, *h.TOE))]
    if not len(legs) or abs(sole := float(legs[..., 1].min())) < _SOLE:
        return rig
    offsets = rig.standard.offsets.copy()
    offsets[h.HIPS, 1] -= min(sole, rig.standard.rest_transforms()[0][h.TOE, 1].min())
    return replace(rig, standard=replace(rig.standard, offsets=offsets))


def _scatter(triangles: Floats, owners: Ints) -> tuple[Floats, Ints]:
    """Points spread evenly over the triangles, always the same ones, and their owners."""
    areas = np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)), axis=1)
    if not areas.any():
        return np.zeros((0, 3)), owners[:0]
    chosen = np.searchsorted(np.cumsum(areas), (np.arange(_SAMPLES) + 0.5) * areas.sum() / _SAMPLES)
    shares = np.random.default_rng(0).dirichlet(np.ones(3), _SAMPLES)
    return np.einsum("nc,ncx->nx", shares, triangles[chosen]), owners[chosen]


def _bounds(points: Floats) -> Floats:
    return np.asarray(np.percentile(points, (_OUTLIERS, 100.0 - _OUTLIERS), axis=0))


def _capsule(points: Floats, axis: int, thickness: int | None) -> tuple[Floats, float]:
    """A capsule along `axis`, as thick as the points are along `thickness`, or on average if that is None."""
    low, high = _bounds(points)
    centre, half = (low + high) / 2.0, (high - low) / 2.0
    radius = float(np.delete(half, axis).mean() if thickness is None else half[thickness])
    reach = max(half[axis] - radius, 0.0) * np.eye(3)[axis]
    return np.array([centre - reach, centre + reach]), radius


def _palm(triangles: Floats, points: Floats, knuckles: Floats) -> Floats:
    """Where a line up through the middle of the palm first meets the skin, in the hand's frame."""
    x = _PALM_CENTRE * knuckles[0]
    ring = points[np.argsort(np.abs(points[:, 0] - x))[: max(len(points) // 6, _FEWEST)]]
    low, high = _bounds(ring)
    z = (low[2] + high[2]) / 2.0
    corners = triangles[..., ::2] - (x, z)
    after, last = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
    shares = after[..., 0] * last[..., 1] - after[..., 1] * last[..., 0]
    hit = ((shares >= 0.0).all(axis=1) | (shares <= 0.0).all(axis=1)) & (np.abs(shares.sum(axis=1)) > 1e-12)
    heights = (shares[hit] * triangles[hit, :, 1]).sum(axis=1) / shares[hit].sum(axis=1)
    return np.array([x, heights.min() if hit.any() else low[1], z])


def _hand_capsule(points: Floats, palm: Floats, part: str) -> tuple[Floats, float]:
    """A capsule across the hand, with its underside level with the palm, as in `standard_shape`."""
    length = float(np.abs(points[:, 0]).max())
    radius = 0.17 * length
    x = palm[0] if part == "palm" else np.sign(palm[0]) * (length - 1.3 * radius)
    low, high = _bounds(points)
    reach = max((high[2] - low[2]) / 2.0 - 0.6 * radius, 0.0)
    return np.array([(x, palm[1] + radius, palm[2] + way * reach) for way in (-1.0, 1.0)]), radius
