"""Joint angles as an anatomist names them, on a standard skeleton, and how far each can go."""

import math
from collections.abc import Mapping

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

# Degrees. Hip, knee, elbow and the ankle's pointing are clinical norms. The rest are our estimates; an
# ankle under the body's weight bends further than the 20 that it can be lifted.
_CENTRE_RANGES = {
    "spine_bend": (0, 75),
    "spine_twist": (-45, 45),
    "neck_bend": (0, 60),
    "neck_twist": (-80, 80),
}
_SIDE_RANGES = {
    "hip_flex": (-15, 125),
    "hip_abduct": (-30, 45),
    "hip_rotate": (-45, 45),
    "knee": (0, 130),
    "knee_sideways": (0, 10),
    "ankle": (-50, 35),
    "shoulder_behind": (-90, 60),
    "elbow": (0, 145),
    "elbow_sideways": (0, 10),
    "forearm_twist": (-90, 90),
    "wrist_bend": (0, 75),
}
RANGES = _CENTRE_RANGES | {
    f"{side}_{name}": span for side in ("left", "right") for name, span in _SIDE_RANGES.items()
}
"""The least and the most of each column of `joint_angles`, in degrees."""

_PER_SIDE, _CENTRE, _COLUMNS = len(_SIDE_RANGES), len(_CENTRE_RANGES), len(RANGES)
_POSE_CENTRE = ("turn", "pitch", "roll", "spine_flex", "spine_side", "spine_twist", "neck_flex", "neck_side")
_POSE_SIDE = (
    *("hip_flex", "hip_abduct", "hip_rotate", "knee", "ankle", "toe"),
    *("arm_flex", "arm_abduct", "arm_rotate", "elbow", "forearm_twist", "wrist"),
)


def rotations_from_angles(degrees: Mapping[str, float | Floats]) -> Floats:
    """Local rotations (BODY, 4) from named angles. With none, he stands with his arms hanging.

    Positive is forward, outward, and toward his left. A paired name sets both sides unless `left_` or
    `right_` is put before it. Arrays of angles, one for each frame, give (frames, BODY, 4).
    """
    known = {*_POSE_CENTRE, *(prefix + name for prefix in ("", "left_", "right_") for name in _POSE_SIDE)}
    if unknown := set(degrees) - known:
        raise InputError(f"Unknown angle {min(unknown)!r}. Use {', '.join(_POSE_CENTRE + _POSE_SIDE)}.")
    turn, pitch, roll, flex, lean, twist, nod, tilt = (degrees.get(name, 0.0) for name in _POSE_CENTRE)
    rows: dict[int, tuple[float | Floats, ...]] = {h.HIPS: (turn, pitch, -roll)}
    rows |= dict.fromkeys(
        (h.SPINE, h.SPINE1, h.CHEST), (flex / 3, -lean / 3, twist / 3)
    )  # About X, Z, then Y.
    rows |= dict.fromkeys((h.NECK, h.HEAD), (nod / 2, -tilt / 2))
    hanging = quaternions.identity(h.BODY)
    for side, prefix in enumerate(("left_", "right_")):
        a = {name: degrees.get(prefix + name, degrees.get(name, 0.0)) for name in _POSE_SIDE}
        out = h.OUTWARD[side]
        rows[h.THIGH[side]] = -a["hip_flex"], out * a["hip_abduct"], out * a["hip_rotate"]
        rows |= {h.SHIN[side]: (a["knee"],), h.FOOT[side]: (-a["ankle"],), h.TOE[side]: (-a["toe"],)}
        rows[h.ARM[side]] = -a["arm_flex"], out * a["arm_abduct"], out * a["arm_rotate"]
        rows[h.FOREARM[side]] = 0.0, 0.0, -out * a["elbow"]
        rows[h.HAND[side]] = a["forearm_twist"], out * a["wrist"]
        hanging[h.ARM[side]] = quaternions.from_rotvec((0.0, 0.0, -out * math.pi / 2))
    angles = np.zeros((*np.broadcast_shapes(*map(np.shape, degrees.values())), h.BODY, 3))
    for joint, row in rows.items():
        for axis, angle in enumerate(row):
            angles[..., joint, axis] = np.radians(angle)
    rotations = quaternions.multiply(quaternions.from_euler("XZY", angles), hanging)
    rotations[..., h.HIPS, :] = quaternions.from_euler("YXZ", angles[..., h.HIPS, :])
    return rotations


@kernel
def joint_angles(bodies: Floats) -> Floats:
    """(frames, len(RANGES)) in degrees."""
    out = np.empty((len(bodies), _COLUMNS))
    for frame in range(len(bodies)):
        pose, row = bodies[frame], out[frame]
        spine, neck = _relative(pose, h.HIPS, h.CHEST), _relative(pose, h.CHEST, h.HEAD)
        row[0], row[1] = _bend(spine, vec.Y), quat.twist_angle(spine, vec.Y)
        row[2], row[3] = _bend(neck, vec.Y), quat.twist_angle(neck, vec.Y)
        for side in range(2):
            first = _CENTRE + side * _PER_SIDE
            for column, angle in enumerate(_leg_angles(pose, side) + _arm_angles(pose, side)):
                row[first + column] = angle
    return np.degrees(out)


@kernel
def _relative(pose: Floats, base: int, joint: int) -> Quat:
    return quat.mul(quat.inverse(body.rotation(pose, base)), body.rotation(pose, joint))


@kernel
def _bend(q: Quat, axis: vec.Vec) -> float:
    return math.acos(vec.clamp(vec.dot(quat.rotate(q, axis), axis), -1.0, 1.0))


@kernel
def _arcsine(value: float) -> float:
    return math.asin(vec.clamp(value, -1.0, 1.0))


@kernel
def _leg_angles(pose: Floats, side: int) -> tuple[float, float, float, float, float, float]:
    out, down = h.OUTWARD[side], (0.0, -1.0, 0.0)
    hip = body.local_rotation(pose, h.THIGH[side])
    thigh, across = quat.rotate(hip, down), quat.rotate(quat.inverse(hip), vec.X)
    shin = quat.rotate(body.local_rotation(pose, h.SHIN[side]), down)
    foot = quat.rotate(body.local_rotation(pose, h.FOOT[side]), vec.Z)
    return (
        math.atan2(thigh[2], -thigh[1]),
        _arcsine(out * thigh[0]),
        out * math.atan2(across[2], across[0]),
        math.atan2(-shin[2], -shin[1]),
        abs(_arcsine(shin[0])),
        _arcsine(foot[1]),
    )


@kernel
def _arm_angles(pose: Floats, side: int) -> tuple[float, float, float, float, float]:
    along = (h.OUTWARD[side], 0.0, 0.0)
    upper = quat.rotate(_relative(pose, h.CHEST, h.ARM[side]), along)
    elbow, wrist = body.local_rotation(pose, h.FOREARM[side]), body.local_rotation(pose, h.HAND[side])
    forearm = quat.rotate(elbow, along)
    return (
        _arcsine(-upper[2]),
        math.atan2(forearm[2], vec.dot(forearm, along)),
        abs(_arcsine(forearm[1])),
        quat.twist_angle(quat.mul(quat.between(forearm, along), quat.mul(elbow, wrist)), vec.X),
        _bend(wrist, along),
    )
