"""A live body. Servo targets go in, and nothing else can move it but contact and a declared blow."""

import copy
from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from cleansheet.errors import require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.physics.arena import BALL_MASS, BALL_RADIUS, BALLS, NO_MASS, Post, Wall, arena
from cleansheet.physics.body import READINGS, ROOT, STEP, Body

_CENTRE = READINGS.index("centre_of_mass")
_LEANING = 0.1  # the sine of a lean to his right
_STATE = mujoco.mjtState.mjSTATE_INTEGRATION
_BLOWN_UP = [
    int(getattr(mujoco.mjtWarning, f"mjWARN_BAD{name}")) for name in ("QPOS", "QVEL", "QACC", "CTRL")
]
_NO_WARNINGS = np.zeros(mujoco.mjtWarning.mjNWARNING, np.int32).tobytes()


class DivergedError(RuntimeError):
    """The simulation's numbers have blown up."""


class Simulation:
    """A body that starts at rest in the pose `qpos`, among `posts` and `walls`.

    Its arrays are read-only views that change as it steps: copy what you keep. `model` and `data` are
    MuJoCo's own, for Jacobians and the like, with positions and velocities up to date. Never write to them.
    """

    def __init__(
        self,
        body: Body,
        qpos: Floats,
        *,
        targets: Floats | None = None,
        posts: tuple[Post, ...] = (),
        walls: tuple[Wall, ...] = (),
    ) -> None:
        self.body, self._nominal = body, arena(body, posts, walls)
        self.model = copy.copy(self._nominal)
        self._attach(mujoco.MjData(self.model))
        self.data.qpos[:], self.data.ctrl[:] = qpos, qpos[ROOT:] if targets is None else targets
        self._carry(None)
        mujoco.mj_forward(self.model, self.data)

    def _attach(self, data: Any) -> None:
        self.data = data
        self.qpos, self.qvel = _view(data.qpos), _view(data.qvel)
        self.angles, self.speeds = self.qpos[ROOT:], self.qvel[6:]
        """Of the hinges, in the order of `joints.NAMES`."""
        self.targets = _view(data.ctrl)
        """What the servos last aimed for."""
        sensed = _view(data.sensordata).reshape(-1, 3)
        self.readings = sensed[: len(READINGS)]
        """(`READINGS`, 3)."""
        self.centre = sensed[_CENTRE]
        """Of mass."""
        self.foot_forces = sensed[len(READINGS) :]
        """(2, 3): the ground's force on each foot in the last step, in newtons."""
        self.contact_force = _view(data.qfrc_constraint[:3])
        """The force of the ground and the posts on all of him, in the last step."""
        self.frames, self.anchors, self.axes = _view(data.xmat), _view(data.xanchor), _view(data.cdof)
        """MuJoCo's `xmat`, `xanchor` and `cdof`."""
        self.stiffness = _view(self.model.actuator_gainprm[:, 0])
        """Of each servo, in N·m/rad."""
        self.outside_impulse = np.zeros(3)
        """The sum of every `shove` and `strike` so far, in N·s."""
        self._controls, self._warnings = data.ctrl, data.warning.number
        self._velocity, self._momentum = data.subtree_linvel[1], data.subtree_angmom[1]
        self._masses, self._link_masses, self._bias = (
            self.model.body_subtreemass,
            self.model.body_mass,
            data.qfrc_bias,
        )
        drag = self.model.dof_damping[6:]
        self.servos = np.array(
            [
                self.stiffness,
                drag - self.model.actuator_biasprm[:, 2],
                drag,
                self.model.actuator_forcerange[:, 1],
            ]
        )
        """(4, hinges): stiffness, all damping, the part of that which is the joint's own, and peak torque."""
        self._mass = np.zeros((self.model.nv, self.model.nv))
        self._own_mass = self._nominal.body_mass[1]
        self._blows: list[tuple[int, int, Floats, Floats]] = []
        self._spare: Simulation | None = None

    @property
    def time(self) -> float:
        return float(self.data.time)

    @property
    def velocity(self) -> Floats:
        """Of the centre of mass."""
        mujoco.mj_subtreeVel(self.model, self.data)
        return np.array(self._velocity)

    @property
    def momentum(self) -> Floats:
        """Angular, about the centre of mass, and for each kilogram."""
        mujoco.mj_subtreeVel(self.model, self.data)
        return np.asarray(self._momentum / self._masses[1])

    @property
    def torques(self) -> Floats:
        """What each hinge gave in the last step, less what its speed cost it, in N·m."""
        return np.asarray(self.data.actuator_force - self.model.dof_damping[6:] * self.speeds)

    @property
    def holding(self) -> bool:
        return self._side is not None

    @property
    def ball_velocity(self) -> Floats:
        """Of a ball that he holds, or would hold."""
        return np.asarray(self.ball_on(0)[1])

    def ball_on(self, side: int) -> Floats:
        """(3, 3): the position, velocity and spin of a ball on that palm."""
        both, link = np.empty(6), self.model.body(BALLS[side]).id
        mujoco.mj_objectVelocity(self.model, self.data, mujoco.mjtObj.mjOBJ_BODY, link, both, 0)
        return np.array([self.data.xpos[link], both[3:], both[:3]])

    def dynamics(self) -> tuple[Floats, Floats]:
        """The mass matrix and the bias forces that he takes himself to have. The next call overwrites them.

        They are those of the body that he was built with, whatever has since been done to this one's mass.
        """
        known = self if self._link_masses[1] == self._own_mass else self.rehearsal()
        mujoco.mj_fullM(known.model, known.data, self._mass)
        return self._mass, known._bias

    def reading(self, name: str) -> Floats:
        """One of `READINGS`."""
        return np.asarray(self.readings[READINGS.index(name)])

    def grounded(self) -> set[str]:
        """The parts that touch the ground: `shape.PARTS`, soles such as `left_inner_sole`, and `BALLS`."""
        return {
            self.model.geom(second).name for first, second in self.data.contact.geom.tolist() if not first
        }

    def step(self, targets: Floats, *, torques: Floats | None = None, steps: int = 1) -> None:
        """Aim the servos at `targets` for some `steps`, or at each row of (steps, hinges) for one.

        `torques` are added to the servos' own, inside the same limits of torque and speed.
        """
        if torques is not None:
            targets = targets + torques / self.stiffness
        model, data = self.model, self.data
        for row in targets if targets.ndim == 2 else (targets,) * steps:
            self._controls[:] = row
            if self._blows:
                self._step_with_blows()
            else:
                mujoco.mj_step2(model, data)
            mujoco.mj_step1(model, data)
        if self._warnings.tobytes() != _NO_WARNINGS and self._warnings[_BLOWN_UP].any():
            raise DivergedError(
                "The simulation has diverged. Check that the servo targets are finite, and any shove is "
                "one that a body could take."
            )

    def shove(self, impulse: Iterable[float], *, duration: float = 0.1, joint: int = h.SPINE1) -> None:
        """Push the middle of a joint's link with `impulse` N·s, spread over the next `duration` seconds."""
        total = np.array([require_number("A shove's impulse", value) for value in impulse])
        steps = max(round(require_number("A shove's duration", duration, low=0.0, high=60.0) / STEP), 1)
        link = self._link(joint)
        self._blows.append((steps, link, self.model.body_ipos[link], total / (steps * STEP)))

    def strike(self, joint: int, point: Iterable[float], impulse: Iterable[float]) -> None:
        """A ball gives `impulse` N·s to a joint's link at `point` in the world, over the next three steps."""
        link, steps = self._link(joint), 3
        local = (np.array(point) - self.data.xpos[link]) @ self.data.xmat[link].reshape(3, 3)
        self._blows.append((steps, link, local, np.array(impulse) / (steps * STEP)))

    def hold(self) -> None:
        """Close both palms on a ball. It has weight, and meets the ground and the body."""
        # It lies on the lower palm, so that a save to either side is the other's mirror image.
        self._carry(int(self.reading("chest_left")[1] > _LEANING))
        mujoco.mj_step1(self.model, self.data)

    def hold_in_one_hand(self, side: int) -> None:
        """The ball stays on that palm, whatever the arm does, and the other hand is free."""
        self._carry(side)
        self.data.eq_active[0] = False
        mujoco.mj_step1(self.model, self.data)

    def let_go(self) -> None:
        self._carry(None)
        mujoco.mj_step1(self.model, self.data)

    @property
    def spare(self) -> "Simulation":
        """The copy that `rehearsal` gives, as it was left."""
        if self._spare is None:
            self._spare = copy.copy(self)
            self._spare.model = copy.copy(self._nominal)
            self._spare._attach(mujoco.MjData(self._spare.model))
            self._spare._carry(self._side)
        return self._spare

    def snapshot(self) -> tuple[Any, ...]:
        """All that `restore` needs to go on exactly from here."""
        state = np.empty(mujoco.mj_stateSize(self.model, _STATE))
        mujoco.mj_getState(self.model, self.data, state, _STATE)
        arrays = [np.array(array, np.float64) for array in (*self._changeable(), *self._results())]
        return state, self._side, list(self._blows), arrays

    def restore(self, snapshot: tuple[Any, ...]) -> None:
        state, side, blows, arrays = snapshot
        self._blows = list(blows)
        self._carry(side)
        changeable = self._changeable()
        for array, values in zip(changeable, arrays, strict=False):
            array[:] = values
        mujoco.mj_setState(self.model, self.data, state, _STATE)
        mujoco.mj_step1(self.model, self.data)
        for array, values in zip(self._results(), arrays[len(changeable) :], strict=True):
            array[:] = values

    def rehearsal(self) -> "Simulation":
        """A copy to step ahead, with any blow that is under way. The next call takes the same copy back.

        It has the body's own model, and knows nothing of a change made to this one's mass or friction.
        """
        spare = self.spare
        if spare._side != self._side:
            spare._carry(self._side)
        mujoco.mj_copyState(self.model, self.data, spare.data, _STATE)
        spare._warnings[:], spare._blows = 0, list(self._blows)
        mujoco.mj_step1(spare.model, spare.data)
        return spare

    def _changeable(self) -> tuple[Floats, ...]:
        """What a held ball or a disturbance changes in the model."""
        model = self.model
        return model.body_mass, model.body_subtreemass, model.body_inertia, model.geom_friction

    def _results(self) -> tuple[Floats, ...]:
        """What is left of the last step, and cannot be worked out from the state."""
        data = self.data
        return (
            data.sensordata,
            data.qfrc_constraint,
            data.actuator_force,
            self.outside_impulse,
            self._warnings,
        )

    def _link(self, joint: int) -> int:
        while (link := mujoco.mj_name2id(self.model, mujoco.mjtObj.mjOBJ_BODY, h.ROLES[joint])) < 0:
            joint = int(h.PARENTS[joint])
        return int(link)

    def _carry(self, side: int | None) -> None:
        """Put the ball on the palm of this `side`, or on neither."""
        model = self.model
        for palm, name in enumerate(BALLS):
            link, mass = model.body(name).id, BALL_MASS if palm == side else NO_MASS
            gained, above = mass - model.body_mass[link], link
            model.body_mass[link], model.body_inertia[link] = mass, 2.0 / 3.0 * mass * BALL_RADIUS**2
            while above:
                model.body_subtreemass[above] += gained
                above = model.body_parentid[above]
            model.body_subtreemass[0] += gained
            model.geom(name).contype = model.body_contype[link] = 3 * (palm == side)
        self._side, self.data.eq_active[0] = side, side is not None

    def _step_with_blows(self) -> None:
        model, data = self.model, self.data
        for _, link, local, force in self._blows:
            point = data.xpos[link] + data.xmat[link].reshape(3, 3) @ local
            mujoco.mj_applyFT(model, data, force, np.zeros(3), point, link, data.qfrc_applied)
            self.outside_impulse += force * STEP
        mujoco.mj_step2(model, data)
        data.qfrc_applied[:] = 0.0
        self._blows = [(blow[0] - 1, *blow[1:]) for blow in self._blows if blow[0] > 1]


def _view(array: Floats) -> Floats:
    view = array.view()
    view.flags.writeable = False
    return view
