"""From a simulated body's `qpos` to the pose that is shown."""

import math

import numpy as np

from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.physics.joints import HINGES, hanging

_AXES = frozen([quaternions.rotate(quaternions.inverse(hanging(j.joint)), j.axis) for j in HINGES])
_AT_ZERO = frozen([hanging(joint) if joint in h.ARM else quaternions.identity() for joint in range(h.BODY)])
_FIRST_HINGE = frozen(np.searchsorted([hinge.joint for hinge in HINGES], range(h.BODY + 1)), np.int64)
# The spine and the neck each bend at one pivot, and the skeleton's joints share that bend.
_SHARED = {
    h.SPINE: (h.SPINE1, 0.28),
    h.SPINE1: (h.SPINE1, 0.44),
    h.CHEST: (h.SPINE1, 0.28),
    h.NECK: (h.HEAD, 0.5),
    h.HEAD: (h.HEAD, 0.5),
}
_PIVOTS = frozen([_SHARED.get(joint, (joint, 1.0))[0] for joint in range(h.BODY)], np.int64)
_SHARES = frozen([_SHARED.get(joint, (joint, 1.0))[1] for joint in range(h.BODY)])
_MOST_TOE_BEND = math.radians(60.0)


@kernel
def place_body(pose: Floats, qpos: Floats, offsets: Floats, toe_length: float) -> None:
    """Fill `pose` (see `motion.body`) for a standard skeleton with these `offsets`."""
    body.attach(pose, h.HIPS, (qpos[0], qpos[1], qpos[2]), (qpos[4], qpos[5], qpos[6], qpos[3]))
    place_joints(pose, qpos, offsets, h.HIPS + 1, h.BODY)
    for toe in h.TOE:
        # The simulated foot ends at its ball. The toes beyond it bend up, where they would enter the ground.
        standing = offsets[h.HIPS, 1] + offsets[toe - 3 : toe + 1, 1].sum()
        room = vec.clamp((body.position(pose, toe)[1] - standing) / toe_length, 0.0, 1.0)
        dip = vec.clamp(-quat.rotate(body.rotation(pose, toe), vec.Z)[1], -1.0, 1.0)
        bend = vec.clamp(math.asin(dip) - math.asin(room), 0.0, _MOST_TOE_BEND)
        body.attach(pose, toe, vec.at(offsets, toe), quat.about(vec.X, -bend))


@kernel
def placed_bodies(qpos: Floats, offsets: Floats, toe_length: float) -> Floats:
    """A pose for each row of `qpos`."""
    poses = np.empty((len(qpos), h.BODY, 7))
    for row in range(len(qpos)):
        place_body(poses[row], qpos[row], offsets, toe_length)
    return poses


@kernel
def place_joints(pose: Floats, qpos: Floats, offsets: Floats, first: int, stop: int) -> None:
    """Hang the joints from `first` up to `stop` on their parents."""
    for joint in range(first, stop):
        turn, pivot = quat.at(_AT_ZERO, joint), _PIVOTS[joint]
        for hinge in range(_FIRST_HINGE[pivot], _FIRST_HINGE[pivot + 1]):
            turn = quat.mul(turn, quat.about(vec.at(_AXES, hinge), qpos[hinge - len(_AXES)]))
        if _SHARES[joint] < 1.0:
            turn = quat.from_rotvec(vec.scale(quat.to_rotvec(turn), _SHARES[joint]))
        body.attach(pose, joint, vec.at(offsets, joint), turn)
