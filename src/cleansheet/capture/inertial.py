"""From inertial sensors to a clip."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.capture.fitter import bent_by_ground, fit
from cleansheet.capture.sites import key
from cleansheet.capture.solution import Solution
from cleansheet.capture.subject import Subject
from cleansheet.capture.travel import with_travel
from cleansheet.errors import InputError, require_number
from cleansheet.extras import import_extra
from cleansheet.formats.capture.measurements import Readings
from cleansheet.formats.space import TO_Y_UP
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import anatomy, kinematics
from cleansheet.motion import humanoid as h
from cleansheet.motion.bone_names import HIPS_WORDS, LIMB_WORDS
from cleansheet.motion.mass import GRAVITY
from cleansheet.motion.rig import Rig
from cleansheet.motion.skeleton import Skeleton

POSES = {"n": 0.0, "t": 90.0}
"""The calibration poses: standing straight, feet forward, with the arms raised sideways by these degrees."""

_SEGMENTS = {
    **dict.fromkeys((*HIPS_WORDS, "sacrum", "waist"), h.HIPS),
    **dict.fromkeys(("chest", "sternum", "thorax", "torso", "trunk", "t8"), h.CHEST),
    **{
        key(side + word): h.ROLES.index(side + part)
        for side in h.SIDES
        for part, words in reversed((LIMB_WORDS | {"Leg": (*LIMB_WORDS["Leg"], "shank")}).items())
        for word in words
    },
    **{key(role): joint for joint, role in enumerate(h.ROLES[: h.BODY])},
}
_NEEDED = {"pelvis": h.HIPS} | {
    f"{side.lower()}_{part}": joints[index]
    for part, joints in (("thigh", h.THIGH), ("shin", h.SHIN))
    for index, side in enumerate(h.SIDES)
}
_HANGING = 10.0  # degrees from his side, for an arm without a sensor
_STILL = 0.25  # rad/s, RMS: a person who stands sways less
_BENT = np.radians(30.0)  # A knee that bends this far shows its axis.
_LEAST_LEVEL = 0.5  # An axis steeper than 60° says too little about heading.


def solve_sensors(
    readings: Readings,
    *,
    skeleton: Skeleton | None = None,
    pose: str = "n",
    still: float = 1.0,
    forward: str = "z",
) -> Solution:
    """Fuse each sensor's readings, align them to the body and fit `skeleton`, which is any humanoid's.

    The subject holds `pose` for the first `still` seconds, and faces +Z there. `forward` is the sensors'
    axis that points ahead in it, with any exceptions: `z,left_foot=x,right_foot=x`. With magnetometers,
    and knees that bend, it is not needed.
    """
    columns, fps = _segments(readings.names), readings.fps
    joints, picks = list(columns), list(columns.values())
    names = tuple(readings.names[column] for column in picks)
    if (abduction := POSES.get(pose.lower())) is None:
        raise InputError(f"The calibration pose must be n (arms hanging) or t (arms out), not {pose!r}.")
    held = slice(max(round(require_number("still", still, low=0.1) * fps), 2))
    if held.stop >= len(readings.gyroscope):
        raise InputError(
            f"The trial ends within its {still:g} s of calibration pose. Give a shorter --still."
        )
    turning, force = (_bridged(v[:, picks], names) for v in (readings.gyroscope, readings.accelerometer))
    if (sway := np.sqrt((turning[held] ** 2).sum(axis=2).mean(axis=0))).max() > _STILL:
        raise InputError(
            f"{names[sway.argmax()]} moves in the first {still:g} s. Begin the trial standing still in the "
            "calibration pose, or give a shorter --still."
        )
    field = None if readings.magnetometer is None else _bridged(readings.magnetometer[:, picks], names)
    sensors = _fused(turning - turning[held].mean(axis=0), force, field, fps)
    first = quaternions.continuous(sensors[held]).mean(axis=0)
    first /= np.linalg.norm(first, axis=1, keepdims=True)

    facing = None if field is None else _facing_by_knees(sensors, first, joints)
    if facing is None:
        # Magnetometers give all sensors one north, and then the pelvis, which is first, speaks for all.
        own = len(names) if field is None else 1
        facing = _facing_by_axes(first[:own], _forward_axes(forward, joints)[:own], names)
    ahead = quaternions.from_rotvec(np.outer(-np.arctan2(facing[:, 0], facing[:, 2]), vec.Y))
    sensors, first = quaternions.multiply(ahead, sensors), quaternions.multiply(ahead, first)
    stance = _standing(abduction)
    frames = np.full((len(sensors), h.BODY, 4), np.nan)
    frames[:, joints] = quaternions.multiply(
        sensors, quaternions.multiply(quaternions.inverse(first), stance[joints])
    )
    for arm in set(h.ARM) - set(joints):
        frames[:, arm] = quaternions.multiply(
            frames[:, h.CHEST if h.CHEST in joints else h.HIPS], _standing(_HANGING)[arm]
        )

    subject = Subject.usual([])
    if skeleton is not None:
        subject = replace(subject, skeleton=Rig.of(skeleton).standard)
    clip = fit(subject, np.zeros((len(frames), 3)), frames, fps=fps).motion
    push = quaternions.rotate(sensors[:, 0], force[:, 0])
    clip = bent_by_ground(with_travel(clip, push - push[held].mean(axis=0)), (*h.TOE, *h.HAND))
    left = quaternions.multiply(clip.world_transforms()[1][:, joints], quaternions.inverse(frames[:, joints]))
    lost = np.isnan(readings.gyroscope[:, picks] + readings.accelerometer[:, picks]).any(axis=2)
    residuals = np.where(lost, np.nan, np.linalg.norm(quaternions.to_rotvec(left), axis=2))
    return Solution(clip, "sensors", names, residuals, np.zeros_like(lost))


def _standing(abduction: float) -> Floats:
    """World rotations (BODY, 4) with the arms raised sideways by `abduction` degrees."""
    local = anatomy.rotations_from_angles({"arm_abduct": abduction})[None]
    return np.asarray(kinematics.forward(h.PARENTS[: h.BODY], np.zeros((1, h.BODY, 3)), local)[1][0])


def _segments(names: Sequence[str]) -> dict[int, int]:
    """Each joint that has a sensor, from the hips on, and that sensor's column."""
    columns: dict[int, int] = {}
    for column, name in enumerate(names):
        if (joint := _SEGMENTS.get(key(name))) is None:
            raise InputError(
                f"The sensor {name!r} is on no known segment. Call it pelvis, chest, head, or left_ or "
                "right_ and upper_arm, forearm, hand, thigh, shin or foot; or delete its columns."
            )
        if columns.setdefault(joint, column) != column:
            raise InputError(
                f"The sensors {names[columns[joint]]!r} and {name!r} are on one segment. Keep one."
            )
    if missing := [name for name, joint in _NEEDED.items() if joint not in columns]:
        raise InputError(f"Too few sensors: add {', '.join(missing)}.")
    return dict(sorted(columns.items()))


def _bridged(values: Floats, names: Sequence[str]) -> Floats:
    """With straight lines across lost samples."""
    result, frames = values.copy(), np.arange(len(values))
    for sensor, axis in np.argwhere(~np.isfinite(values).all(axis=0)):
        if not (seen := np.isfinite(values[:, sensor, axis])).any():
            raise InputError(f"The sensor {names[sensor]!r} has an empty column. Fill it in or delete it.")
        result[:, sensor, axis] = np.interp(frames, frames[seen], values[seen, sensor, axis])
    return result


def _fused(turning: Floats, force: Floats, field: Floats | None, fps: float) -> Floats:
    """World rotations (frames, sensors, 4), by Laidig and Seel's VQF run forward and back in time."""
    vqf = import_extra("vqf", "Fusing inertial sensors", extra="capture")
    if not (np.abs(np.median(np.linalg.norm(force[:5], axis=2), axis=0) / GRAVITY - 1.0) < 0.2).all():
        raise InputError("An accelerometer does not feel gravity at rest. Export raw readings, in m/s² or g.")
    # The filter takes a rate to hold since the sample before, and a reading is of one instant.
    turning = 0.5 * (turning + np.concatenate((turning[:1], turning[:-1])))
    turns = []
    for sensor in range(turning.shape[1]):
        series = (None if v is None else np.ascontiguousarray(v[:, sensor]) for v in (turning, force, field))
        turns.append(vqf.offlineVQF(*series, 1.0 / fps)["quat6D" if field is None else "quat9D"])
    return quaternions.multiply(TO_Y_UP["z"], np.roll(np.stack(turns, axis=1), -1, axis=2))


def _facing_by_knees(sensors: Floats, first: Floats, joints: list[int]) -> Floats | None:
    """(1, 3): the way that he faced in the calibration pose. Knees fold about the axis to his left."""
    turned = quaternions.multiply(sensors, quaternions.inverse(first))
    thighs, shins = (turned[:, [joints.index(joint) for joint in pair]] for pair in (h.THIGH, h.SHIN))
    folds = quaternions.to_rotvec(quaternions.multiply(quaternions.inverse(thighs), shins))
    bent = folds[np.linalg.norm(folds, axis=2) > _BENT]
    return np.cross(bent.mean(axis=0), vec.Y)[None] if len(bent) else None


def _facing_by_axes(first: Floats, axes: Floats, names: Sequence[str]) -> Floats:
    facing = quaternions.rotate(first, axes)
    if steep := [n for n, way in zip(names, facing, strict=False) if np.hypot(way[0], way[2]) < _LEAST_LEVEL]:
        raise InputError(
            f"The forward axis of {', '.join(steep)} points up or down in the calibration pose. "
            f"Name the one that points ahead, like --forward z,{steep[0]}=x."
        )
    return facing


def _forward_axes(forward: str, joints: list[int]) -> Floats:
    axes: dict[int | None, Floats] = {None: np.array(vec.Z)}
    for entry in forward.split(","):
        match = re.fullmatch(r"(?:(.+)=)?\s*([+-]?)([xyz])", entry.strip().lower())
        if match is None or (match[1] and _SEGMENTS.get(key(match[1])) not in joints):
            raise InputError(
                f"--forward has {entry!r}. Give an axis, or a sensor and its axis: z,left_foot=-x."
            )
        sign = -1.0 if match[2] == "-" else 1.0
        axes[_SEGMENTS[key(match[1])] if match[1] else None] = sign * np.eye(3)["xyz".index(match[3])]
    return np.array([axes.get(joint, axes[None]) for joint in joints])
