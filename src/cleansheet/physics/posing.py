"""Standing poses: put the feet, the weight and the palms in place, and find the targets that hold them."""

from dataclasses import dataclass

import mujoco
import numpy as np
from scipy.optimize import least_squares

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS, ROOT, STEP, Body

TOE_OUT = np.radians(14.0)
_SPLAY = 0.15  # how hard standing feet push apart, as a share of the weight on each
_SETTLING = 3.0  # s
_SETTLING_DRAG = 0.9  # the share of speed kept at each step
_FIRM = 60.0  # how much more a metre out of place matters than a radian away from the pose
_STIFF = joints.select(["spine_twist", "spine_lean", "shrug", "knee"])
_PALMS = [READINGS.index(f"{side}_palm") for side in joints.SIDES]
_KNEE, _TOE = READINGS.index("right_knee"), READINGS.index("right_toe")


@dataclass(frozen=True, eq=False, kw_only=True)
class Stance:
    """Where a standing body is, in metres."""

    soles: Floats
    """(2, 3): the point of each level sole that is under its ankle."""
    weight: tuple[float, float]
    """The x and z of the centre of mass."""
    pitch: float
    """How far the hips would like to tip forward, in radians."""
    palms: Floats | None = None
    """(2, 3)."""
    knee: float | None = None
    """The height of the right knee, if he kneels on it. That foot is then on its toes."""


def stand(body: Body, angles: Floats, stance: Stance) -> Floats:
    """The `qpos` nearest to `angles` that takes up `stance`."""
    model, data = body.model, mujoco.MjData(body.model)
    rest = body.skeleton.rest_transforms()[0]
    feet = [model.body(h.ROLES[foot]).id for foot in h.FOOT]
    ankles = stance.soles + np.array([0.0, rest[h.FOOT[0], 1], 0.0])
    headings = np.array([(np.cos(TOE_OUT / 2), 0.0, out * np.sin(TOE_OUT / 2), 0.0) for out in h.OUTWARD])
    toe = ankles[1] + quaternions.rotate(np.roll(headings[1], -1), body.skeleton.offsets[h.TOE[1]])
    flat = 2 if stance.knee is None else 1
    wanted = np.concatenate([[stance.weight[0], 0.85 * rest[h.HIPS, 1], 0.0, stance.pitch, 0.0, 0.0], angles])
    pull = np.concatenate([[0.0, 0.0, 0.0, 2.0, 3.0, 3.0], np.where(_STIFF, 2.0, 1.0)])

    def misfit(values: Floats) -> Floats:
        data.qpos[:3], data.qpos[ROOT:] = values[:3], values[6:]
        mujoco.mju_euler2Quat(data.qpos[3:ROOT], values[3:6], "XYZ")
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        mujoco.mj_sensorPos(model, data)
        readings = data.sensordata.reshape(-1, 3)
        errors = [
            (data.xpos[feet] - ankles)[:flat],
            (data.xquat[feet] - headings)[:flat],
            data.subtree_com[0, ::2] - stance.weight,
        ]
        if stance.palms is not None:
            errors.append(0.4 * (readings[_PALMS] - stance.palms))
        if stance.knee is not None:
            errors += [readings[_TOE] - toe, readings[_KNEE, 1:2] - stance.knee]
        return np.concatenate([pull * (values - wanted), *(_FIRM * error.ravel() for error in errors)])

    free = np.full(6, np.inf)
    bounds = np.concatenate([-free, joints.LOWER]), np.concatenate([free, joints.UPPER])
    misfit(least_squares(misfit, np.clip(wanted, *bounds), bounds=bounds, ftol=1e-5).x)
    return np.array(data.qpos)


def holding_targets(body: Body, qpos: Floats, *, load: tuple[float, float] = (0.5, 0.5)) -> Floats:
    """Servo targets that hold `qpos` against gravity, each foot bearing its `load` of the weight."""
    model, data = body.model, mujoco.MjData(body.model)
    data.qpos[:] = qpos
    mujoco.mj_forward(model, data)
    centre = data.subtree_com[0]
    feet = [data.body(h.ROLES[foot]) for foot in h.FOOT]
    support = np.zeros(model.nv)
    for foot, share in zip(feet, load, strict=True):
        # A lone foot pushes through the centre of mass, and a pair leans on each other.
        slope = (centre[0] - foot.xpos[0]) / centre[1] if min(load) == 0.0 else 0.0
        slope += _SPLAY * np.sign(centre[0] - foot.xpos[0]) * (min(load) > 0.0)
        force = share * body.mass * GRAVITY * np.array([slope, 1.0, 0.0])
        point = np.array([foot.xpos[0], 0.0, centre[2]])
        mujoco.mj_applyFT(model, data, force, np.zeros(3), point, foot.id, support)
    return np.asarray(qpos[ROOT:] + (data.qfrc_bias - support)[6:] / model.actuator_gainprm[:, 0])


def settle(body: Body, qpos: Floats, targets: Floats) -> Floats:
    """The pose near `qpos` in which the body rests under `targets`: where a simulation can start."""
    data = mujoco.MjData(body.model)
    data.qpos[:], data.ctrl[:] = qpos, targets
    for _ in range(round(_SETTLING / STEP)):
        data.qvel[:] *= _SETTLING_DRAG
        mujoco.mj_step(body.model, data)
    return np.array(data.qpos)
