"""Where a retargeted motion's feet belong: on level ground, apart, and landing at rest."""

import numpy as np

from cleansheet.editing.feet import ease
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.shape import PARTS, Shape
from cleansheet.motion.skeleton import Skeleton

# A footfall is a toe slower than _STILL for _FOOTFALL, which outlasts the top of a hop, under _UPRIGHT hips.
_STILL, _FOOTFALL, _UPRIGHT = 0.4, 0.09, 0.6  # m/s, s, m for the built-in keeper
_UNEVEN = 0.08  # m by which a floor may be off; anything higher is a step
_TREADMILL = 0.15  # m that a foot slides under hips that stay put
# A toe slows over _SETTLE, and then takes _POISE to come straight down from about _HOVER.
_SETTLE, _POISE, _HOVER = 0.06, 0.015, 0.018  # s, s, m


def leg_size(standard: Skeleton) -> float:
    """The height of the hip joints, as a share of the built-in keeper's."""
    own, usual = (
        s.offsets[h.HIPS, 1] + s.offsets[h.THIGH, 1].mean() for s in (standard, h.standard_skeleton())
    )
    return float(own / usual)


def leg_gap(standard: Skeleton, shape: Shape) -> float:
    """The room between the shins when the legs hang straight; negative if they overlap."""
    width = standard.offsets[h.THIGH[0], 0] - standard.offsets[h.THIGH[1], 0]
    return float(width - 2.0 * shape.radii[PARTS.index("left_shin")])


def sole_heights(bodies: Floats, standard: Skeleton) -> Floats:
    """(frames, 2): how far the lower of each foot's ankle and toe is above its standing height."""
    toes = contacts.standing_toe_heights(standard)
    ankles = toes - standard.offsets[h.TOE, 1]
    return np.asarray(np.minimum(bodies[:, h.FOOT, 5] - ankles, bodies[:, h.TOE, 5] - toes))


def levelled(clip: Clip) -> Clip:
    """`clip` with each footfall on y = 0. A capture's floor often slopes by centimetres across the room.

    The floor is wherever the lowest footfall is, if that is far from zero. Stairs above it are kept.
    """
    bodies, size = body.bodies_of(clip), leg_size(clip.skeleton)
    soles = sole_heights(bodies, clip.skeleton)
    frames, lower = np.arange(len(clip)), soles.argmin(axis=1)
    height, speed = soles[frames, lower], contacts.speeds(bodies[:, h.TOE, 4:], clip.fps)[frames, lower]
    standing = (bodies[:, h.HIPS, 5] - height > _UPRIGHT * size) & (speed < _STILL * min(size, 1.0))
    footfalls = sorted(
        ((start + stop) / 2.0, float(np.median(height[start:stop])), (stop - start) / clip.fps)
        for side in (0, 1)
        for start, stop in contacts.runs(standing & (lower == side))
        if stop - start >= _FOOTFALL * clip.fps
    )
    times, heights, durations = np.reshape(footfalls, (-1, 3)).T
    buried = np.median(height) < -0.5 * _UPRIGHT * size  # As when a clip keeps its hips at the origin.
    floor = min(heights[durations > 2.0 * _FOOTFALL], default=height.min() if buried else 0.0)
    if abs(floor) < _UNEVEN * size or 0.0 < floor > height.min() + _UNEVEN * size:
        floor = 0.0
    near = np.abs(heights - floor) < _UNEVEN * size
    root = clip.translations[:, h.HIPS].copy()
    root[:, 1] -= np.interp(frames, times[near], heights[near]) if near.any() else floor
    return Clip.from_root(clip.skeleton, root, clip.rotations, fps=clip.fps, name=clip.name)


def planted_feet(clip: Clip) -> Bools:
    """(frames, 2): the contacts to hold. A walk on the spot slides its feet on purpose, and has none."""
    size, positions = leg_size(clip.skeleton), clip.world_positions()
    planted = contacts.foot_contacts(
        clip, height=contacts.PLANTED_HEIGHT * size, speed=contacts.PLANTED_SPEED * size
    )
    sliding = np.zeros_like(planted)
    for side, toe in enumerate(h.TOE):
        for start, stop in contacts.runs(planted[:, side]):
            slide, travel = np.linalg.norm(
                (positions[stop - 1] - positions[start])[[toe, h.HIPS], ::2], axis=1
            )
            sliding[start:stop, side] = slide > max(_TREADMILL * size, 2.0 * travel)
    return np.zeros_like(planted) if sliding.sum() > 0.5 * planted.sum() else planted & ~sliding


def settling(path: Floats, planted: Bools, fps: float) -> Floats:
    """What to add to a toe's `path` (frames, 3) so that it lands and leaves upright, not in mid-slide."""
    shift = np.zeros_like(path)
    for start, stop in contacts.runs(~planted):
        span = min(_SETTLE, (stop - start + 1) / (2.0 * fps))
        for edge in (start - 1, stop):
            if 0 <= edge < len(path):
                time = np.abs(np.arange(start, stop) - edge) / fps
                pull = path[edge] - path[start:stop]
                pull[:, 1] = np.maximum(pull[:, 1] + _HOVER * ease(time / (2.0 * _POISE)), 0.0)
                shift[start:stop] += pull * (1.0 - ease((time - _POISE) / span))[:, None]
    return shift
