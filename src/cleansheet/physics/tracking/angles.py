"""Between poses (see `motion.body`) and the numbers of a tracking body.

It has the keeper's hinges, except that each shoulder is a ball joint: three hinges would lock in a T-pose.
Its *angles* are in the order of `joints.NAMES`, with a rotation vector in each shoulder's three places.
"""

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.skeleton import Skeleton
from cleansheet.physics.body import ROOT
from cleansheet.physics.joints import HINGES, hanging
from cleansheet.physics.kinematics import _AXES, place_body

OWNERS = np.array([hinge.joint for hinge in HINGES])
"""The skeleton's joint that each angle turns."""
BALLS = np.array([np.flatnonzero(arm == OWNERS) for arm in h.ARM])
"""(2, 3): the shoulders' places among the angles."""
ARM_CENTRES = quaternions.multiply(
    quaternions.from_euler("XZ", np.radians([(-55.0, 35.0 * out) for out in h.OUTWARD])),
    [hanging(arm) for arm in h.ARM],
)
"""Each arm at the middle of its range, where its ball joint is at zero."""

_LINKS, _FIRST, _COUNTS = np.unique(OWNERS, return_index=True, return_counts=True)
_LINK_OF = np.searchsorted(_LINKS, OWNERS)
_RANK = np.arange(len(OWNERS)) - _FIRST[_LINK_OF]
_ARMS = np.searchsorted(_LINKS, h.ARM)
# The spine bends at one pivot, so its link turns as the chest does.
_FRAMES = np.where(_LINKS == h.SPINE1, h.CHEST, _LINKS)
_ABOVE = np.select([_LINKS == h.SPINE1, _LINKS == h.HEAD], [h.HIPS, h.CHEST], h.PARENTS[_LINKS])
_HINGED = ~np.isin(OWNERS, h.ARM)
_IN_QPOS = ROOT + np.arange(len(OWNERS)) + np.searchsorted(BALLS[:, 2], np.arange(len(OWNERS)))
_QUATERNIONS = _IN_QPOS[BALLS[:, :1]] + (1, 2, 3, 0)  # xyzw of each shoulder
_HIPS_TURN = [4, 5, 6, 3]


def _basis(axes: Floats) -> Floats:
    """A right-handed frame that starts with a link's hinges."""
    second = axes[1] if len(axes) > 1 else np.roll(axes[0], 1)
    return np.array([axes[0], second, np.cross(axes[0], second)])


_BASES = np.array([_basis(_AXES[link == OWNERS]) for link in _LINKS])
_SIGNS = np.einsum("ax,ax->a", _BASES[_LINK_OF, _RANK], _AXES)


def angles_of(turns: Floats, *, above: Floats | None = None) -> Floats:
    """The angles that come nearest to the world rotations `turns` (..., BODY, 4).

    With `above`, each link hangs on a parent that is turned as it is there.
    """
    wanted = turns[..., _FRAMES, :]
    if above is None:
        # An elbow cannot twist, so the wrist makes up for it. Likewise below a knee and a collar bone.
        nearest = _local_turns(_between(turns[..., _ABOVE, :], wanted))
        above = turns.copy()
        above[..., _FRAMES[_COUNTS == 1], :] = quaternions.multiply(turns[..., _ABOVE, :], nearest)[
            ..., _COUNTS == 1, :
        ]
    return _between(above[..., _ABOVE, :], wanted)


def qpos_of(bodies: Floats, angles: Floats) -> Floats:
    """(frames, qpos) with the hips of `bodies`."""
    qpos = np.zeros((len(bodies), _IN_QPOS[-1] + 1))
    qpos[:, :3], qpos[:, _HIPS_TURN] = bodies[:, h.HIPS, 4:], bodies[:, h.HIPS, :4]
    qpos[:, _IN_QPOS] = angles
    qpos[:, _QUATERNIONS] = quaternions.from_rotvec(angles[:, BALLS])
    return qpos


def pose_of(qpos: Floats, skeleton: Skeleton) -> Floats:
    """(BODY, 7) on a standard skeleton."""
    pose, hinges = np.empty((h.BODY, 7)), np.concatenate((qpos[:ROOT], qpos[_IN_QPOS] * _HINGED))
    place_body(pose, hinges, skeleton.offsets, skeleton.tips[h.TOE[0], 2])
    arms = quaternions.multiply(
        pose[h.SHOULDER, :4], quaternions.multiply(ARM_CENTRES, qpos[_QUATERNIONS])
    ).tolist()
    for arm, turn in zip(h.ARM, arms, strict=True):
        body.orient(pose, arm, tuple(turn))
    return pose


def _between(parents: Floats, children: Floats) -> Floats:
    local = quaternions.multiply(quaternions.inverse(parents), children)
    x, y, z = np.einsum("lax,...lx->a...l", _BASES, local[..., :3])
    w = local[..., 3]
    euler = np.stack(
        (
            np.arctan2(2.0 * (w * x - y * z), 1.0 - 2.0 * (x * x + y * y)),
            np.arcsin(np.clip(2.0 * (x * z + w * y), -1.0, 1.0)),
            np.arctan2(2.0 * (w * z - x * y), 1.0 - 2.0 * (y * y + z * z)),
        ),
        axis=-1,
    )
    angles = euler[..., _LINK_OF, _RANK] * _SIGNS
    arms = quaternions.multiply(quaternions.inverse(ARM_CENTRES), local[..., _ARMS, :])
    angles[..., BALLS] = quaternions.to_rotvec(arms)
    return np.asarray(angles)


def _local_turns(angles: Floats) -> Floats:
    """(..., links, 4): each link's turn about its first hinge."""
    return quaternions.from_rotvec(angles[..., _FIRST, None] * _AXES[_FIRST])
