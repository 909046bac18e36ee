"""A live body whose servos follow a guide."""

import copy
from collections import deque
from collections.abc import Iterable

import mujoco
import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body, quality
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS
from cleansheet.physics.body import _CARRIED_BY, ROOT, STEP
from cleansheet.physics.tracking.angles import angles_of, pose_of
from cleansheet.physics.tracking.gains import Balance, Gains, aid
from cleansheet.physics.tracking.guide import Guide
from cleansheet.physics.tracking.physique import Physique

PUSH_TIME = 0.1  # s over which a push is given

_MOST_IMPULSE = 1e5  # N·s
_DIVERGED = 500.0  # m/s or rad/s
_STIFFER = 2.5  # than the keeper's servos, whose targets were baked to allow for their sag
_JUMP = 15.0  # rad/s: a joint that starts faster than this shows a capture settling, and no motion
_SPARE_RANGE = 0.1  # rad that a joint may go beyond the guide's extremes
_TRUNK = list(range(h.SPINE, h.HEAD + 1))
_REMEMBERED = 16  # steps
_SPARSE = 6  # steps between the poses in which limbs are checked against each other


class Tracker:
    """It starts in the guide's first pose and at its speed. After the guide's end, its last pose holds."""

    def __init__(self, physique: Physique, guide: Guide, *, gains: Gains, balance: Balance) -> None:
        self.physique, self.model = physique, copy.copy(physique.model)
        self.data = mujoco.MjData(self.model)
        self.outside = np.zeros(6)
        """The force and the torque, in the world's axes, that the balance aid gave in the last step."""
        self._servos = self.model.jnt_dofadr[self.model.actuator_trnid[:, 0]] - 6
        self._links = [self.model.body(h.ROLES[_CARRIED_BY.get(j, j)]).id for j in range(h.BODY)]
        self._pushes: list[tuple[int, int, Floats, Floats]] = []
        self.follow(guide, gains=gains, balance=balance)
        self.data.qpos[:], self.data.qvel[:] = guide.qpos[0], guide.qvel[0]
        self.data.qvel[6:] *= np.abs(guide.qvel[0, 6:]) < _JUMP
        mujoco.mj_forward(self.model, self.data)
        contact = self.data.contact
        self.data.qpos[1] -= contact.dist[contact.geom[:, 0] == 0].min(initial=0.0)  # Out of the ground.
        mujoco.mj_forward(self.model, self.data)
        self._history = deque([self.data.qpos.copy()], maxlen=_REMEMBERED)

    @property
    def time(self) -> float:
        return float(self.data.time)

    def follow(self, guide: Guide, *, gains: Gains, balance: Balance) -> None:
        """Go on from the present state, with `guide` from its start."""
        self.guide, self.index = guide, 0
        self._make_room()
        self.tune(gains, balance)

    def tune(self, gains: Gains, balance: Balance) -> None:
        model, usual = self.model, self.physique.model
        strength, ratio, self._in_world = gains.by_angle()
        servo_of = np.searchsorted(self._servos, np.arange(len(strength)), side="right") - 1
        stiffness = _STIFFER * strength * usual.actuator_gainprm[servo_of, 0]
        # The three axes of a ball joint share one servo.
        inertia = np.maximum.reduceat(usual.dof_M0[6:], self._servos)[servo_of]
        damping = 2.0 * ratio * np.sqrt(stiffness * inertia)
        model.actuator_gainprm[:, 0] = stiffness[self._servos]
        model.actuator_biasprm[:, 1:3] = -np.column_stack((stiffness, damping))[self._servos]
        # A servo damps speed. Aiming ahead by this long makes it damp the difference from the guide's speed.
        lead = (damping + usual.dof_damping[6:]) / np.where(stiffness > 0.0, stiffness, np.inf)
        self._leads = lead * self.guide.rates
        self.targets = self.guide.angles + self._leads
        """(steps, angles): where the servos aim, in parent space."""
        self._pull, model.dof_damping[:6] = aid(balance, self.physique.mass, self.physique.size)

    @staticmethod
    def checked(impulse: Iterable[float]) -> list[float]:
        total = [require_number("A push", part, low=-_MOST_IMPULSE, high=_MOST_IMPULSE) for part in impulse]
        if len(total) != 3:
            raise InputError("A push is three numbers: its impulse along X, Y and Z in N·s.")
        return total

    def push(
        self,
        joint: int,
        impulse: Iterable[float],
        *,
        point: Floats | None = None,
        duration: float = PUSH_TIME,
    ) -> None:
        """Give a standard joint's link `impulse` N·s, at `point` in the world or else in its middle."""
        total = self.checked(impulse)
        link, steps = self.data.body(self._links[joint]), max(round(duration / STEP), 1)
        local = ((link.xipos if point is None else point) - link.xpos) @ link.xmat.reshape(3, 3)
        self._pushes.append((steps, link.id, local, np.divide(total, steps * STEP)))

    def step(self, change: Floats | float = 0.0) -> None:
        """Move on by `STEP`, with `change` added to the servos' targets."""
        model, data, row = self.model, self.data, min(self.index, len(self.guide) - 1)
        moving = self.index < len(self.guide)
        mujoco.mj_step1(model, data)
        data.ctrl[:] = (self.targets if moving else self.guide.angles)[row] + change
        if self._in_world.any():
            above = np.roll(data.xquat[self._links], -1, axis=1)
            shift = angles_of(self.guide.bodies[row, :, :4], above=above) - self.guide.angles[row]
            data.ctrl[self._in_world] += shift[self._in_world]
        data.qfrc_applied[:] = 0.0
        if self._pull.any():
            data.qfrc_applied[:6] = self._aid(row, moving)
        self.outside = data.qfrc_applied[:6].copy()
        for _, link, local, force in self._pushes:
            point = data.xpos[link] + data.xmat[link].reshape(3, 3) @ local
            mujoco.mj_applyFT(model, data, force, np.zeros(3), point, link, data.qfrc_applied)
        self._pushes = [(push[0] - 1, *push[1:]) for push in self._pushes if push[0] > 1]
        mujoco.mj_step2(model, data)
        self.outside -= model.dof_damping[:6] * data.qvel[:6]
        self.outside[3:] = data.xmat[1].reshape(3, 3) @ self.outside[3:]
        self.index += 1
        self._history.append(data.qpos.copy())
        if not np.abs(data.qvel).max() < _DIVERGED:
            raise InputError(
                f"The simulation diverged at {self.time:.2f} s. Use a gentler push or less strength, and "
                "check that the clip has no cut there."
            )

    def pose(self, time: float | None = None, *, blur: float = 0.0) -> Floats:
        """The body (see `motion.body`) now or at a recent `time`, averaged over `blur` seconds each way."""
        ages = STEP * np.arange(len(self._history))[::-1]
        age = np.clip(0.0 if time is None else self.time - time, 0.0, ages[0])
        qpos = np.average(self._history, 0, np.maximum(max(blur, STEP) - np.abs(ages - age), 0.0))
        mujoco.mj_normalizeQuat(self.model, qpos)
        row, skeleton = min(self.index, len(self.guide) - 1), self.physique.rig.standard
        pose, plain = pose_of(qpos, skeleton), pose_of(self.guide.qpos[row], skeleton)
        # The spine and the neck are simulated at one pivot each. They keep the guide's curve about it.
        curve = quaternions.multiply(
            quaternions.inverse(plain[_TRUNK, :4]), self.guide.bodies[row, _TRUNK, :4]
        )
        for joint, turn in zip(_TRUNK, quaternions.multiply(pose[_TRUNK, :4], curve).tolist(), strict=True):
            body.orient(pose, joint, tuple(turn))
        return pose

    def _aid(self, row: int, moving: bool) -> Floats:
        """The aid's spring, and its damper's share from the guide's speed. MuJoCo adds the rest, stably."""
        wanted, qpos, error = self.guide.qpos[row], self.data.qpos, np.empty(6)
        error[:3] = wanted[:3] - qpos[:3]
        mujoco.mju_subQuat(error[3:], wanted[3:ROOT], qpos[3:ROOT])
        return np.asarray(self._pull * error + moving * self.model.dof_damping[:6] * self.guide.qvel[row, :6])

    def _make_room(self) -> None:
        """What the guide does is allowed: joints go as far, and limbs come as close."""
        model, guide, shape = self.model, self.guide, self.physique.shape
        for joint in range(1, model.njnt):
            first, (low, high) = model.jnt_dofadr[joint] - 6, model.jnt_range[joint]
            if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_BALL:
                used = np.linalg.norm(guide.angles[:, first : first + 3], axis=1)
            else:
                used = guide.angles[:, first]
                low = used.min() - _SPARE_RANGE if used.min() < low else low
            model.jnt_range[joint] = low, used.max() + _SPARE_RANGE if used.max() > high else high
        geoms = np.column_stack((model.pair_geom1, model.pair_geom2)).tolist()
        pairs = np.array([[PARTS.index(model.geom(geom).name) for geom in pair] for pair in geoms])
        capsules = body.all_capsules(guide.bodies[::_SPARSE].copy(), shape.joints, shape.ends)
        model.pair_margin[:] = np.minimum(model.pair_margin, -quality.overlaps(capsules, shape.radii, pairs))
