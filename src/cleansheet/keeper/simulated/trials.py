"""Start states to try the footing controllers from: landings, and poses on the ground."""

import mujoco
import numpy as np

from cleansheet.control.routine import Routine
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import Reference, Repertoire
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT, STEP, Body
from cleansheet.physics.rollouts import servo_targets
from cleansheet.physics.simulation import Simulation

_ARMS = joints.select(poses.HOLDING_ARMS)


def after_save(
    body: Body, save: Reference, *, holding: bool, mirror: bool = False, grip: float = 0.0
) -> Simulation:
    """The body at the end of a baked save, on ground whose friction is changed by `grip`."""
    sim = Simulation(body, save.controls["start"])
    sim.model.geom_friction[:, 0] += grip
    routine = Routine(save.controls["times"], save.controls["targets"])
    keys = (routine.mirrored() if mirror else routine).keys
    targets = servo_targets(routine.times, keys, round(routine.times[-1] / STEP))
    contact = round(save.contact_time / STEP)
    sim.step(targets[:contact])
    if holding:
        sim.hold()
    sim.step(targets[contact:])
    return sim


def lay_down(body: Body, angles: Floats, *, pitch: float, roll: float, heading: float = 0.0) -> Floats:
    """The `qpos` of a pose tipped and rolled by some degrees, that just touches the ground."""
    model, data = body.model, mujoco.MjData(body.model)
    data.qpos[ROOT:] = angles
    mujoco.mju_euler2Quat(data.qpos[3:ROOT], [heading, *np.radians([pitch, -roll])], "yxy")
    mujoco.mj_kinematics(model, data)
    reach = np.abs(data.geom_xmat[:, 5]) * model.geom_size[:, 1] + model.geom_size[:, 0]
    data.qpos[1] -= (data.geom_xpos[:, 1] - reach)[model.geom_contype > 0].min()
    return np.array(data.qpos)


def sprawled(
    body: Body, rng: np.random.Generator, *, roll: float, holding: bool, heading: float = 0.0
) -> Simulation:
    """The body at rest in a random pose, after it was put down `roll` degrees round from face down."""
    angles = joints.angles(poses.LYING) * rng.uniform(0.0, 1.0) + rng.normal(0.0, 0.15, len(joints.NAMES))
    arms = joints.angles(
        {**poses.HOLDING_ARMS, "shoulder_flexion": 140 if abs(roll) < 60 else 60, "elbow": 75}
    )
    angles[_ARMS] = arms[_ARMS] + (not holding) * rng.normal(0.0, 0.3, np.count_nonzero(_ARMS))
    angles = np.clip(angles, joints.LOWER, joints.UPPER)
    sim = Simulation(body, lay_down(body, angles, pitch=90.0, roll=roll, heading=heading))
    if holding:
        sim.hold()
    sim.step(angles, steps=round(1.0 / STEP))
    return sim


def random_landing(
    body: Body, repertoire: Repertoire, rng: np.random.Generator, *, holding: bool
) -> Simulation:
    """The end of any save that goes to ground, to either side, with friction off by up to 0.1."""
    dives = [save for save in repertoire.saves if save.kind in ("collapse", "dive", "step_dive")]
    save = dives[rng.integers(len(dives))]
    return after_save(body, save, holding=holding, mirror=bool(rng.integers(2)), grip=rng.uniform(-0.1, 0.1))


def shove(sim: Simulation, impulse: float, degrees: float) -> None:
    """Push the trunk with some N·s along the ground: at 0 degrees toward +Z, and at 90 toward +X."""
    sim.shove(impulse * np.array([np.sin(np.radians(degrees)), 0.0, np.cos(np.radians(degrees))]))
