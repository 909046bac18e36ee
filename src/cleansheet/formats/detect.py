"""What BVH and AMC files leave unsaid: their units, their up axis, and whether frame one is a T-pose.

Only the skeleton's shape and motion are used, never its names.
"""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.formats.asset import Asset
from cleansheet.formats.space import TO_Y_UP, UNITS, Units, rebase, turn_in_place
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Bools, Floats, seal
from cleansheet.geometry.jit import kernel
from cleansheet.motion import kinematics
from cleansheet.motion.clip import unchecked_clip
from cleansheet.motion.skeleton import Skeleton

_SAMPLES = 24  # Frames looked at.
_SPAN_PER_HEIGHT = 1.38  # Toe to fingertip along the bones, for each metre of a person's height.
_PERSON = (1.15, 2.3)  # m
_TYPICAL_HEIGHT = 1.72  # m
_COMMON_UNITS = ("m", "cm", "in", "cmu", "mm")
_FLOOR = 0.08  # Share of the height within which the lowest joint counts as touching the plane through 0.
_ALIKE = 0.88  # The least ratio of two limbs' lengths, if they are a pair.
_MOST_LIMBS = 8  # Of one joint's, the longest that are tried as pairs.
_JITTER = 0.25  # Share of the longest steady bone by which any bone's length may change.
_AXES = ("y", "z", "x", "-y", "-z", "-x")
_DIRECTIONS = np.array([(0, 1, 0), (0, 0, 1), (1, 0, 0), (0, -1, 0), (0, 0, -1), (-1, 0, 0)], np.float64)
_FAVOUR = np.array([0.35, 0.15, -0.4, -0.5, -0.5, -0.6])  # How usual each of those is, added to its score.


@dataclass(frozen=True, eq=False)
class Motion:
    """A clip's makings in a file's own space, all finite. `interpret` takes the arrays over."""

    translations: Callable[[slice, float], Floats]
    """Makes those of some frames, times a size, so that they are written once the units are known."""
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
    moves = seal(np.concatenate([moves, moves if motion is None else motion.translations(frames, 1.0)]))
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
    moves, turns = motion.translations(slice(None), asset.units), motion.rotations
    turn_in_place(skeleton.parents, moves, turns, asset.up)
    clip = unchecked_clip(asset.skeleton, moves, turns, fps=motion.fps, name=motion.name)
    return replace(asset, clips=(clip,), t_pose_first=_starts_with_t_pose(clip.rotations[:8]))


def mistaken_metres(skeleton: Skeleton) -> float:
    """Metres per unit of a file that claims metres: 1, unless it holds a person 100 or 1000 times off."""
    figure = _figure(skeleton, skeleton.offsets[None])
    fits = [size for size in (0.01, 0.001, 100.0) if _PERSON[0] <= size * figure.height <= _PERSON[1]]
    return fits[0] if fits and figure.legs is not None else 1.0


def _figure(skeleton: Skeleton, moves: Floats) -> _Figure:
    """Measured along the bones, so that no pose is needed."""
    parents, count = skeleton.parents.tolist(), len(skeleton)
    bones, reach, span = _bones(moves).tolist(), _bones(skeleton.tips[None]).tolist(), 0.0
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
        (fork, shorter, one, other)
        for fork in range(count)
        for (shorter, one), (longer, other) in itertools.combinations(sorted(limbs[fork])[-_MOST_LIMBS:], 2)
        if shorter > max(0.2 * span, _ALIKE * longer)
    ]
    forks = {pair[0] for pair in pairs}
    if len(forks) < 2:
        return _Figure(max(span, *reach), None)
    # From hips to fingertip is about as far as from hips to toe, but the trunk has a pair of limbs on it.
    trunk = [joint in forks for joint in range(count)]
    for joint in reversed(range(count)):
        if trunk[joint] and parents[joint] >= 0:
            trunk[parents[joint]] = True
    hips = min(pairs, key=lambda pair: (trunk[pair[2]] or trunk[pair[3]], depths[pair[0]], -pair[1]))[2:]
    legs = [False] * count
    for joint, parent in enumerate(parents):
        legs[joint] = joint in hips or (parent >= 0 and legs[parent])
    return _Figure(span / _SPAN_PER_HEIGHT, np.array(legs))


@kernel
def _bones(moves: Floats) -> Floats:
    """Each joint's mean length. One that travels is the body's place under a static root, and has none."""
    bones, changes, longest_steady = np.zeros(moves.shape[1]), np.empty(moves.shape[1]), 0.0
    for joint in range(len(bones)):
        shortest, longest = math.inf, 0.0
        for frame in range(len(moves)):
            length = vec.length(vec.at(moves[frame], joint))
            shortest, longest = min(shortest, length), max(longest, length)
            bones[joint] += length / len(moves)
        changes[joint] = longest - shortest
        if changes[joint] <= _JITTER * bones[joint]:
            longest_steady = max(longest_steady, bones[joint])
    for joint in range(len(bones)):
        if changes[joint] > _JITTER * longest_steady:
            bones[joint] = 0.0
    return bones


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
    resting, scores = _uprightness(positions, upper[:, upper.shape[1] // 2], legs)
    up = _AXES[scores.argmax()]
    return (_AXES[resting.argmax()] if max(resting) > 0.9 else up), up


@kernel
def _uprightness(positions: Floats, trunks: Floats, legs: Bools) -> tuple[Floats, Floats]:
    """For each of `_DIRECTIONS`: its cosine with the body at rest, and its score as the way up."""
    resting, scores, frames = np.empty(len(_AXES)), _FAVOUR.copy(), len(positions) - 1
    for frame in range(len(positions)):
        joints, below, count = positions[frame], vec.ZERO, 0
        for joint in range(len(legs)):
            if legs[joint]:
                below, count = vec.add(below, vec.at(joints, joint)), count + 1
        rise = vec.unit(vec.step(vec.at(trunks, frame), below, -1.0 / count))
        for axis in range(len(_AXES)):
            up, lowest, total = vec.at(_DIRECTIONS, axis), math.inf, 0.0
            if frame == 0:
                resting[axis] = vec.dot(rise, up)
                scores[axis] += 0.6 * resting[axis]
                continue
            for joint in range(len(legs)):
                height = vec.dot(vec.at(joints, joint), up)
                lowest, total = min(lowest, height), total + height
            # A body that is merely thin along an axis straddles the plane through 0. One on a floor is above.
            grounded = abs(lowest) < _FLOOR and total > len(legs) * _FLOOR / 2
            scores[axis] += (0.8 * vec.dot(rise, up) + grounded) / frames
    return resting, scores


def _stood_up(skeleton: Skeleton, resting: str, up: str) -> Skeleton:
    """Some files rest along one axis and move along another. Turning the rest pose changes no frame."""
    turn = quaternions.multiply(quaternions.inverse(TO_Y_UP[up]), TO_Y_UP[resting])
    rotations, roots = skeleton.rotations.copy(), skeleton.parents < 0
    rotations[roots] = quaternions.multiply(turn, rotations[roots])
    return replace(skeleton, rotations=rotations)


@kernel
def _starts_with_t_pose(turns: Floats) -> bool:
    """Whether the pose jumps after the first frame, far more than it moves in the others."""
    jumps = 0
    for joint in range(turns.shape[1] if len(turns) >= 3 else 0):
        usual = 0.0
        for frame in range(1, len(turns) - 1):
            usual = max(usual, _step(turns, frame, joint))
        if _step(turns, 0, joint) > max(math.radians(20.0), 4.0 * usual):
            jumps += 1 if joint else 2  # The root is enough by itself.
    return jumps >= 2


@kernel
def _step(turns: Floats, frame: int, joint: int) -> float:
    """The angle through which a joint turns after `frame`."""
    change = quat.mul(quat.at(turns[frame + 1], joint), quat.inverse(quat.at(turns[frame], joint)))
    return 2.0 * math.acos(min(abs(change[3]), 1.0))
