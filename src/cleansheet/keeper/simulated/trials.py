"""Start states to try the footing controllers from: landings, and poses on the ground."""

import numpy as np

from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import Reference
from cleansheet.keeper.simulated.floor_search import lay_down
from cleansheet.control.routine import Routine
from cleansheet.physics import joints
from cleansheet.physics.body import STEP, Body
from cleansheet.physics.rollouts import servo_targets
from cleansheet.physics.simulation import Simulation

_ARMS = joints.select([*poses.ARMS, "shrug", "shoulder_rotation", "pronation", "wrist_extension"])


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


def sprawled(body: Body, rng: np.random.Generator, *, roll: float, holding: bool) -> Simulation:
    """The body at rest in a random pose, after it was put down `roll` degrees round from face down."""
    angles = joints.angles(poses.LYING) * rng.uniform(0.0, 1.0) + rng.normal(0.0, 0.15, len(joints.NAMES))
    arms = joints.angles(
        {**poses.HOLDING_ARMS, "shoulder_flexion": 140 if abs(roll) < 60 else 60, "elbow": 75}
    )
    angles[_ARMS] = arms[_ARMS] + (not holding) * rng.normal(0.0, 0.3, np.count_nonzero(_ARMS))
    angles = np.clip(angles, joints.LOWER, joints.UPPER)
    sim = Simulation(body, lay_down(body, angles, pitch=90.0, roll=roll))
    if holding:
        sim.hold()
    sim.step(angles, steps=round(1.0 / STEP))
    return sim
