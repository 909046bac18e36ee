"""Forward kinematics and sampling, compiled. Parents always come before their children."""

import numpy as np

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel


@kernel
def forward(parents: Ints, translations: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """World positions (frames, joints, 3) and rotations (frames, joints, 4) from local ones."""
    positions, turns = np.empty(translations.shape), np.empty(rotations.shape)
    for frame in range(len(rotations)):
        offsets, local, place, world = translations[frame], rotations[frame], positions[frame], turns[frame]
        for joint in range(len(parents)):
            parent = parents[joint]
            origin = vec.at(place, parent) if parent >= 0 else vec.ZERO
            above = quat.at(world, parent) if parent >= 0 else quat.IDENTITY
            vec.put(place, joint, vec.add(origin, quat.rotate(above, vec.at(offsets, joint))))
            quat.put(world, joint, quat.mul(above, quat.at(local, joint)))
    return positions, turns


@kernel
def neighbours(frame: float, frames: int) -> tuple[int, int, float]:
    """The frames either side of a fractional `frame`, and the share of the later. The ends hold."""
    frame = vec.clamp(frame, 0.0, frames - 1.0)
    before = int(frame)
    return before, min(before + 1, frames - 1), frame - before


@kernel
def sample(translations: Floats, rotations: Floats, frames: Floats) -> tuple[Floats, Floats]:
    """Local translations and rotations at fractional `frames`."""
    joints = rotations.shape[1]
    moved, turned = np.empty((len(frames), joints, 3)), np.empty((len(frames), joints, 4))
    for row in range(len(frames)):
        a, b, share = neighbours(frames[row], len(rotations))
        for joint in range(joints):
            vec.put(
                moved[row],
                joint,
                vec.lerp(vec.at(translations[a], joint), vec.at(translations[b], joint), share),
            )
            quat.put(
                turned[row],
                joint,
                quat.slerp(quat.at(rotations[a], joint), quat.at(rotations[b], joint), share),
            )
    return moved, turned
