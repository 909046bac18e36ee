"""What BVH and AMC files leave unsaid: their units, their up axis, and whether frame one is a T-pose.

Only the skeleton's shape and motion are used, never its names.
"""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.formats.asset import Asset
from cleansheet.formats.space import TO_Y_UP, UNITS, Units, move_in_place, rebase
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, seal
from cleansheet.motion import kinematics
from cleansheet.motion.clip import Clip, unchecked_clip
from cleansheet.motion.skeleton import Skeleton

_SAMPLES = 24  # Frames looked at.
_SPAN_PER_HEIGHT = 1.38  # Toe to fingertip along the bones, for each metre of a person's height.
_PERSON = (1.15, 2.3)  # m
_TYPICAL_HEIGHT = 1.72  # m
_COMMON_UNITS = ("m", "cm", "in", "cmu", "mm")
_FLOOR = 0.08  # Share of the height within which the lowest joint counts as touching the plane through 0.
_AXES = ("y", "z", "x", "-y", "-z", "-x")
_DIRECTIONS = np.array([(0, 1, 0), (0, 0, 1), (1, 0, 0), (0, -1, 0), (0, 0, -1), (-1, 0, 0)], np.float64)
_ONES = np.ones(3)
_FAVOUR = np.array([0.35, 0.15, -0.4, -0.5, -0.5, -0.6])  # How usual each of those is, added to its score.


@dataclass(frozen=True, eq=False)
class Motion:
    """A clip's makings in a file's own space, all finite. `interpret` takes the arrays over."""

    translations: Floats
    rotations: Floats
    fps: float
    name: str


@dataclass(frozen=True, eq=False)
class _Figure:
    height: float
    """In the file's units, standing, if it is a person."""
    legs: Bools | None
    """Which joints are in the legs, or None if it has no pair of legs under a pair of arms."""


def interpret(
    skeleton: Skeleton,
    motion: Motion | None,
    *,
    units: Units | None,
    up: str | None,
    stated: float | None = None,
) -> Asset:
    """An asset in metres with Y up. `units` and `up` are detected unless given.

    `stated` is the file's own claim to its units, believed unless it makes a person of an unlikely height.
    """
    # The rest pose, then a sample of the frames.
    moves, turns = skeleton.offsets[None], skeleton.rotations[None]
    frames = slice(None, None, 1 + (0 if motion is None else len(motion.rotations) // _SAMPLES))
    moves = seal(np.concatenate([moves, moves if motion is None else motion.translations[frames]]))
    turns = seal(np.concatenate([turns, turns if motion is None else motion.rotations[frames]]))
    figure = _figure(skeleton, moves[1:])
    if up is None and figure.legs is not None:
        resting, up = _up_axes(
            kinematics.forward_positions(skeleton.parents, moves, turns) / figure.height, figure.legs
        )
        if resting != up:
            skeleton = _stood_up(skeleton, resting, up)
    size = _units(figure, stated) if units is None else units
    asset = rebase(Asset(skeleton, None, ()), units=size, up="y" if up is None else up)
    if motion is None:
        return asset
    moves, turns = motion.translations, motion.rotations
    move_in_place(skeleton.parents, moves, turns, asset.units, asset.up)
    clip = unchecked_clip(asset.skeleton, moves, turns, fps=motion.fps, name=motion.name)
    return replace(asset, clips=(clip,), t_pose_first=_starts_with_t_pose(clip))


def mistaken_metres(skeleton: Skeleton) -> float:
    """Metres per unit of a file that claims metres: 1, unless it holds a person 100 or 1000 times off."""
    figure = _figure(skeleton, skeleton.offsets[None])
    fits = [size for size in (0.01, 0.001, 100.0) if _PERSON[0] <= size * figure.height <= _PERSON[1]]
    return fits[0] if fits and figure.legs is not None else 1.0


def _figure(skeleton: Skeleton, moves: Floats) -> _Figure:
    """Measured along the bones, so that no pose is needed."""
    parents, count = skeleton.parents.tolist(), len(skeleton)
    lengths = _lengths(moves)
    # A joint that travels is the body's place under a static root, and no bone.
    longest = lengths.max(axis=0)
    bones = (longest * (lengths.min(axis=0) >= 0.8 * longest)).tolist()
    reach, span = _lengths(skeleton.tips).tolist(), 0.0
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
        if len(limbs[fork]) > 1
        for (shorter, one), (longer, other) in itertools.pairwise(sorted(limbs[fork]))
        if shorter > max(0.2 * span, 0.88 * longer)
    ]
    if len({parents[pair[2]] for pair in pairs}) < 2:
        return _Figure(max(span, *reach), None)
    hips, legs = min(pairs)[2:], [False] * count
    for joint, parent in enumerate(parents):
        legs[joint] = joint in hips or (parent >= 0 and legs[parent])
    return _Figure(span / _SPAN_PER_HEIGHT, np.array(legs))


def _lengths(vectors: Floats) -> Floats:
    """`np.linalg.norm` is slow along so short an axis."""
    return np.asarray(np.sqrt((vectors * vectors) @ _ONES))


def _units(figure: _Figure, stated: float | None) -> float:
    if figure.legs is None:
        return stated or UNITS["m" if 0.0 < figure.height < 4.0 else "cm"]
    common = ([stated] if stated else []) + [UNITS[name] for name in _COMMON_UNITS]
    for size in (*common, UNITS["dm"], UNITS["ft"]):
        if _PERSON[0] <= size * figure.height <= _PERSON[1]:
            return size
    return min(common, key=lambda size: abs(math.log(size * figure.height / _TYPICAL_HEIGHT)))


def _up_axes(positions: Floats, legs: Bools) -> tuple[str, str]:
    """Up at rest and up in motion, from joint positions at rest and then in some frames, in body heights."""
    upper = np.sort(positions[:, ~legs], axis=1)  # Its median is not led astray by a root left behind.
    rise = upper[:, upper.shape[1] // 2] - legs / np.count_nonzero(legs) @ positions
    cosines = rise @ _DIRECTIONS.T / (_lengths(rise)[:, None] + 1e-15)
    heights = _DIRECTIONS @ positions[1:].swapaxes(1, 2)
    # A body that is merely thin along an axis straddles the plane through 0. One on a floor is above it.
    grounded = (np.abs(heights.min(axis=2)) < _FLOOR) & (heights.sum(axis=2) > len(legs) * _FLOOR / 2)
    moving = (0.8 * cosines[1:] + grounded).sum(axis=0) / len(grounded)
    up = _AXES[(moving + 0.6 * cosines[0] + _FAVOUR).argmax()]
    return (_AXES[cosines[0].argmax()] if cosines[0].max() > 0.9 else up), up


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
