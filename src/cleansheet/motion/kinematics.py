"""Forward kinematics and sampling, compiled. Parents always come before their children."""

import numba
import numpy as np

from cleansheet.geometry import lanes, quat, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel

_UNWANTED = np.empty((0, 0, 4))


def forward(parents: Ints, translations: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """World positions (frames, joints, 3) and rotations (frames, joints, 4) from local ones."""
    turns = np.empty(rotations.shape)
    return forward_positions(parents, translations, rotations, turns), turns


def forward_positions(
    parents: Ints, translations: Floats, rotations: Floats, turns: Floats = _UNWANTED
) -> Floats:
    """World positions (frames, joints, 3). Memory sets the pace, so rotations are stored only in `turns`."""
    parents, translations, rotations = frozen(parents, np.int64), frozen(translations), frozen(rotations)
    positions = np.empty(translations.shape)
    if len(positions) >= lanes.WIDTH and not numba.config.DISABLE_JIT:
        _forward_frames(parents, translations, rotations, positions, turns)
    else:
        world = turns if len(turns) else np.empty(rotations.shape)
        for frame in zip(translations, rotations, positions, world, strict=True):
            forward_pose(parents, *frame)
    return positions


@kernel
def forward_pose(parents: Ints, offsets: Floats, local: Floats, positions: Floats, turns: Floats) -> None:
    """Fill world `positions` (joints, 3) and `turns` (joints, 4)."""
    for joint in range(len(parents)):
        place, turn, parent = vec.at(offsets, joint), quat.at(local, joint), parents[joint]
        if parent >= 0:
            above = quat.at(turns, parent)
            place, turn = vec.add(vec.at(positions, parent), quat.rotate(above, place)), quat.mul(above, turn)
        vec.put(positions, joint, place)
        quat.put(turns, joint, turn)


@kernel
def place_pose(parents: Ints, offsets: Floats, local: Floats, positions: Floats) -> None:
    """`forward_pose` for the positions alone. An array costs less to make here than in Python."""
    forward_pose(parents, offsets, local, positions, np.empty((len(parents), 4)))


@kernel
def _forward_frames(parents: Ints, offsets: Floats, local: Floats, positions: Floats, turns: Floats) -> None:
    """`forward_pose` for `lanes.WIDTH` frames at a time. The last batch overlaps the one before."""
    world = np.empty((len(parents), *lanes.TRANSFORM))
    for start in range(0, len(local), lanes.WIDTH):
        frame = min(start, len(local) - lanes.WIDTH)
        for joint in range(len(parents)):
            place, turn = lanes.vec_at(offsets, frame, joint), lanes.quat_at(local, frame, joint)
            if parents[joint] >= 0:
                above = lanes.kept(world, parents[joint])
                place, turn = vec.add(above[:3], quat.rotate(above[3:], place)), quat.mul(above[3:], turn)
            lanes.keep(world, joint, place + turn)
            lanes.put(positions, frame, joint, place)
            if len(turns):
                lanes.put(turns, frame, joint, turn)


@kernel
def neighbours(frame: float, frames: int) -> tuple[int, int, float]:
    """The frames either side of a fractional `frame`, and the share of the later. The ends hold."""
    frame = min(frame, frames - 1.0) if frame > 0.0 else 0.0  # So that NaN is no index.
    before = int(frame)
    return before, min(before + 1, frames - 1), frame - before


@kernel
def sample_pose(translations: Floats, rotations: Floats, frame: float, moved: Floats, turned: Floats) -> None:
    """Fill `moved` (joints, 3) and `turned` (joints, 4) with the local transforms at a fractional `frame`."""
    a, b, share = neighbours(frame, len(rotations))
    from_place, to_place, from_turn, to_turn = translations[a], translations[b], rotations[a], rotations[b]
    for joint in range(len(turned)):
        vec.put(moved, joint, vec.lerp(vec.at(from_place, joint), vec.at(to_place, joint), share))
        quat.put(turned, joint, quat.slerp(quat.at(from_turn, joint), quat.at(to_turn, joint), share))


@kernel
def sample(translations: Floats, rotations: Floats, frames: Floats) -> tuple[Floats, Floats]:
    """Local translations and rotations at fractional `frames`."""
    joints = rotations.shape[1]
    moved, turned = np.empty((len(frames), joints, 3)), np.empty((len(frames), joints, 4))
    for row in range(len(frames)):
        sample_pose(translations, rotations, frames[row], moved[row], turned[row])
    return moved, turned
