"""What BVH and AMC files leave unsaid: their units, their up axis, and whether frame one is a T-pose.

Only the skeleton's shape and motion are used, never its names.
"""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.formats.asset import Asset
from cleansheet.formats.space import TO_Y_UP, UNITS, Units, rebase, up_axis
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, seal
from cleansheet.motion import kinematics
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

_SAMPLES = 24  # Frames looked at.
_SPAN_PER_HEIGHT = 1.38  # Toe to fingertip along the bones, for each metre of a person's height.
_PERSON = (1.15, 2.3)  # m
_TYPICAL_HEIGHT = 1.72  # m
_COMMON_UNITS = ("m", "cm", "in", "cmu", "mm")
_FLOOR = 0.08  # Share of the height within which the lowest joint counts as touching the plane through 0.
_AXES = {"y": (0, 1, 0), "z": (0, 0, 1), "x": (1, 0, 0), "-y": (0, -1, 0), "-z": (0, 0, -1), "-x": (-1, 0, 0)}
_FAVOUR = np.array([0.35, 0.15, -0.4, -0.5, -0.5, -0.6])  # How usual each of those is, added to its score.


@dataclass(frozen=True, eq=False)
class _Figure:
    height: float
    """In the file's units, standing, if it is a person."""
    legs: Bools | None
    """Which joints are in the legs, or None if it has no pair of legs under a pair of arms."""


def interpret(
    skeleton: Skeleton, clip: Clip | None, *, units: Units | None, up: str | None, stated: float | None = None
) -> Asset:
    """An asset in metres with Y up. `units` and `up` are detected unless given.

    `stated` is the file's own claim to its units, believed unless it makes a person of an unlikely height.
    """
    moves, turns = skeleton.offsets[None], skeleton.rotations[None]
    if clip is not None:
        frames = np.linspace(0, len(clip) - 1, min(len(clip), _SAMPLES)).astype(np.int64)
        moves, turns = seal(clip.translations[frames]), seal(clip.rotations[frames])
    figure = _figure(skeleton, moves)
    units = _units(figure, stated) if units is None else units
    if up is None and figure.legs is not None:
        rest = _uprightness(skeleton.rest_transforms()[0][None], figure.legs)
        positions = kinematics.forward(skeleton.parents, moves, turns)[0]
        heights = positions @ np.array(list(_AXES.values())).T / figure.height
        # A body that is merely thin along an axis straddles that plane. One on a floor is above it.
        grounded = ((np.abs(heights.min(axis=1)) < _FLOOR) & (heights.mean(axis=1) > _FLOOR / 2)).mean(axis=0)
        scores = 0.8 * _uprightness(positions, figure.legs) + 0.6 * rest + grounded + _FAVOUR
        up = list(_AXES)[int(scores.argmax())]
        if rest.max() > 0.9 and (resting := list(_AXES)[int(rest.argmax())]) != up:
            skeleton = _stood_up(skeleton, resting, up)
            clip = None if clip is None else replace(clip, skeleton=skeleton)
    clips = () if clip is None else (clip,)
    asset = Asset(skeleton, None, clips, t_pose_first=clip is not None and _starts_with_t_pose(clip))
    return rebase(asset, units=units, up=up_axis("y" if up is None else up))


def mistaken_metres(skeleton: Skeleton) -> float:
    """Metres per unit of a file that claims metres: 1, unless it holds a person 100 or 1000 times off."""
    figure = _figure(skeleton, skeleton.offsets[None])
    fits = [size for size in (0.01, 0.001, 100.0) if _PERSON[0] <= size * figure.height <= _PERSON[1]]
    return fits[0] if fits and figure.legs is not None else 1.0


def _figure(skeleton: Skeleton, moves: Floats) -> _Figure:
    """Measured along the bones, so that no pose is needed."""
    parents, count = skeleton.parents.tolist(), len(skeleton)
    lengths = np.linalg.norm(moves, axis=2)
    # A joint that travels is the body's place under a static root, and no bone.
    rigid = np.ptp(lengths, axis=0) <= 0.2 * lengths.max(axis=0)
    bones = np.where(rigid, lengths.max(axis=0), 0.0).tolist()
    reach, span = np.linalg.norm(skeleton.tips, axis=1).tolist(), 0.0
    limbs: list[list[tuple[float, int]]] = [[] for _ in parents]
    for joint in reversed(range(count)):
        if (parent := parents[joint]) >= 0:
            limb = bones[joint] + reach[joint]
            span, reach[parent] = max(span, reach[parent] + limb), max(reach[parent], limb)
            limbs[parent].append((limb, joint))
    depths = [0] * count
    for joint, parent in enumerate(parents):
        depths[joint] = depths[parent] + 1 if parent >= 0 else 0
    pairs = [
        (depths[fork], 1.0 - shorter / longer, one, other)
        for fork in range(count)
        for (shorter, one), (longer, other) in itertools.pairwise(sorted(limbs[fork]))
        if shorter > max(0.2 * span, 0.88 * longer)
    ]
    if len({parents[pair[2]] for pair in pairs}) < 2:
        return _Figure(max(span, *reach), None)
    legs = np.zeros(count, np.bool_)
    legs[list(min(pairs)[2:])] = True
    for joint, parent in enumerate(parents):
        legs[joint] |= parent >= 0 and legs[parent]
    return _Figure(span / _SPAN_PER_HEIGHT, legs)


def _units(figure: _Figure, stated: float | None) -> float:
    if figure.legs is None:
        return stated or UNITS["m" if 0.0 < figure.height < 4.0 else "cm"]
    common = ([stated] if stated else []) + [UNITS[name] for name in _COMMON_UNITS]
    for size in (*common, UNITS["dm"], UNITS["ft"]):
        if _PERSON[0] <= size * figure.height <= _PERSON[1]:
            return size
    return min(common, key=lambda size: abs(math.log(size * figure.height / _TYPICAL_HEIGHT)))


def _uprightness(positions: Floats, legs: Bools) -> Floats:
    """For each of `_AXES`, the mean cosine between it and the line from the legs to the rest of the body."""
    rise = np.median(positions[:, ~legs], axis=1) - positions[:, legs].mean(axis=1)
    rise /= np.maximum(np.linalg.norm(rise, axis=1, keepdims=True), 1e-30)
    return np.asarray(np.array(list(_AXES.values())) @ rise.mean(axis=0))


def _stood_up(skeleton: Skeleton, resting: str, up: str) -> Skeleton:
    """Some files rest along one axis and move along another. Turning the rest pose changes no frame."""
    turn = quaternions.multiply(quaternions.inverse(TO_Y_UP[up]), TO_Y_UP[resting])
    rotations, roots = skeleton.rotations.copy(), skeleton.parents < 0
    rotations[roots] = quaternions.multiply(turn, rotations[roots])
    return replace(skeleton, rotations=rotations)


def _starts_with_t_pose(clip: Clip) -> bool:
    """Whether the pose jumps after the first frame, far more than it moves in the next few."""
    turns = clip.rotations[:8]
    if len(turns) < 3:
        return False
    angles = 2.0 * np.arccos(np.minimum(np.abs((turns[1:] * turns[:-1]).sum(axis=2)), 1.0))
    jumps = angles[0] > np.maximum(math.radians(20.0), 4.0 * angles[1:].max(axis=0))
    return bool(jumps[0] or jumps.sum() >= 2)
