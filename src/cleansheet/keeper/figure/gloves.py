"""The left glove, in metres from the wrist: fingers along +X, palm down, thumb toward +Z."""

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit
from cleansheet.keeper.figure.cage import Cage, ease, outline
from cleansheet.keeper.figure.kit import FLASH, NAVY, WHITE
from cleansheet.keeper.figure.shell import Region, Shell, painted
from cleansheet.motion import humanoid as h
from cleansheet.motion.fingers import PAD

# Material, distance along the hand, half width, back, palm, and how much of the section is flat.
_HAND = (
    (NAVY, -0.070, 0.033, 0.030, -0.030, 0.0),
    (WHITE, -0.078, 0.040, 0.037, -0.037, 0.0),
    (WHITE, -0.060, 0.042, 0.038, -0.038, 0.0),
    (FLASH, -0.026, 0.042, 0.036, -0.036, 0.0),
    (FLASH, -0.018, 0.037, 0.030, -0.030, 0.1),
    (WHITE, 0.012, 0.045, 0.027, -0.028, 0.5),
    (WHITE, 0.040, 0.052, 0.026, -0.026, 0.7),
    (WHITE, 0.068, 0.055, 0.024, -0.025, 0.8),
    (WHITE, 0.090, 0.055, 0.023, -0.025, 0.9),
    (WHITE, 0.112, 0.055, 0.016, -0.020, 1.0),
)
_THUMB_HOLE = range(5, 8)  # The sections that the thumb grows from.
_ACROSS = 9  # points across the back, and across the palm: two steps for each finger
_FINGER_BACK, _FINGER_HALF_WIDTH, _THUMB_HALF_WIDTH = 0.0135, 0.0135, 0.0165
_TIP = 0.01  # of latex beyond the end of the finger


def glove() -> Shell:
    cage = Cage()
    rings = [cage.add(_section(*row[1:])) for row in _HAND]
    for index in range(1, len(rings)):
        gaps = (2 * _ACROSS - 1,) if index in _THUMB_HOLE[1:] else ()
        cage.bridge(rings[index - 1], rings[index], _HAND[index][0], gaps=gaps)
    cage.close(rings[0], NAVY)
    hole = [rings[index][0] for index in _THUMB_HOLE] + [rings[index][-1] for index in _THUMB_HOLE[::-1]]
    thumb, *fingers = _chains()
    cage.grow(hole, _finger(thumb, (1.15, 1.7, 2.25), _THUMB_HALF_WIDTH))
    back, palm = rings[-1][:_ACROSS], rings[-1][::-1][:_ACROSS]
    for index, chain in enumerate(fingers):
        span = slice(2 * index, 2 * index + 3)
        cage.grow(back[span] + palm[span][::-1], _finger(chain, (0.7, 1.15, 1.95), _FINGER_HALF_WIDTH))
    part = painted(
        cage.smoothed(),
        NAVY,
        lambda x, y, z: [-0.03 - x, 0.003 - y - 0.3 * np.maximum(z - 0.045, 0.0)],
        over=WHITE,
    )
    for start, end in ((0.04, 0.07), (0.165, 1.0)):
        part = painted(part, FLASH, _chevron(start, end), over=NAVY)
    return part


def glove_weights(points: Floats) -> Floats:
    """(points, roles): each point follows the nearest fingers as far as it is past their knuckles."""
    weights = np.zeros((len(points), len(h.ROLES)))
    chains = _chains()
    nearness = np.array([_distance(points, chain) for chain in chains])
    nearness = np.exp(-(nearness - nearness.min(axis=0)) / 0.002)
    for finger, (chain, share) in enumerate(zip(chains, nearness / nearness.sum(axis=0), strict=True)):
        for bone in range(3):
            along = (points - chain[bone]) @ unit(chain[bone + 1] - chain[bone])
            blend = (0.012, 0.045) if finger == bone == 0 else (-0.012, 0.014)
            past = share * ease(along, *blend)
            if finger == bone == 0:
                past *= ease(points[:, 2], 0.025, 0.055)  # The middle of the palm must stay where it is.
            joint = h.BODY + 3 * finger + bone
            weights[:, joint] = past
            weights[:, joint - 1] -= past if bone else 0.0
            share = past
    hand = ease(points[:, 0], -0.03, 0.022)
    weights[:, h.HAND[0]], weights[:, h.FOREARM[0]] = hand - weights.sum(axis=1), 1.0 - hand
    return weights


def _chevron(start: float, end: float) -> Region:
    return lambda x, y, z: [start - x - 0.6 * abs(z), x + 0.6 * abs(z) - end, -x]


def _chains() -> Floats:
    """(fingers, 4, 3): the joints and the tip of each."""
    standard = h.standard_skeleton()
    bones = standard.offsets[h.BODY : h.BODY + 15].reshape(5, 3, 3)
    tips = standard.tips[h.BODY + 2 : h.BODY + 15 : 3, None]
    return np.cumsum(np.concatenate([bones, tips], axis=1), axis=1)


def _distance(points: Floats, chain: Floats) -> Floats:
    offsets, line = points - chain[0], chain[-1] - chain[0]
    shares = np.clip(offsets @ line / (line @ line), 0.0, 1.0)
    return np.asarray(np.linalg.norm(offsets - shares[:, None] * line, axis=1))


def _section(x: float, half: float, back: float, palm: float, flat: float) -> Floats:
    """From the thumb's side over the back of the hand, and home under the palm."""
    u, v = outline(2 * _ACROSS, phase=0.5)
    even = np.linspace(1.0, -1.0, _ACROSS)
    z = half * (v + flat * (np.concatenate([even, even[::-1]]) - v))
    y = np.abs(u) + flat * (1.0 - np.abs(u))
    return np.stack(
        [x - 2.5 * ease(np.array(x), 0.06, 0.12) * (z - 0.012) ** 2, y * np.where(u > 0.0, back, palm), z],
        axis=1,
    )


def _finger(chain: Floats, places: tuple[float, ...], half_width: float) -> list[tuple[int, Floats]]:
    """Rings at `places` counted in bones from the knuckle, then those that round the tip."""
    along = unit(chain[-1] - chain[0])
    middles = [np.array([np.interp(place, range(4), axis) for axis in chain.T]) for place in places]
    rings = [
        *((middle, 1.0) for middle in middles),
        (chain[-1] - 0.002 * along, 1.0),
        (chain[-1] + _TIP * along, 0.7),
    ]
    u, v = outline(6, squareness=2.6)
    section = np.outer(half_width * u, unit(np.cross(along, (0.0, 1.0, 0.0))))
    section[:, 1] = v * np.where(v > 0.0, _FINGER_BACK, PAD)
    return [(WHITE, middle + size * section) for middle, size in rings]
