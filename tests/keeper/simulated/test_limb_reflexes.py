import mujoco
import numpy as np
import pytest

from cleansheet.control.controller import STEPS
from cleansheet.control.routine import mirrored
from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.keeper.simulated.limb_reflexes import guard, prop
from cleansheet.keeper.simulated.trials import lay_down
from cleansheet.physics import joints
from cleansheet.physics.body import build_body
from cleansheet.physics.simulation import Simulation

REPERTOIRE = built_in_repertoire()
BODY, SET = build_body(REPERTOIRE.skeleton), REPERTOIRE.saves[0].controls["start"]


def toe_after(height, velocity, *, guarded):
    """Its height, after 45 ms in the set position so far above the ground."""
    sim = Simulation(BODY, SET + height * np.eye(len(SET))[1])
    sim.data.qvel[:3] = velocity
    mujoco.mj_forward(sim.model, sim.data)
    for _ in range(3):
        targets = np.tile(SET[7:], (STEPS, 1))
        if guarded:
            guard(targets, sim, hands=False)
        sim.step(targets)
    return sim.reading("left_toe")[1]


@pytest.mark.parametrize(("height", "velocity"), [(0.02, (2.0, 0.0, 0.0)), (0.3, (0.0, -6.0, 0.0))])
def test_a_foot_that_would_scuff_or_slam_is_drawn_up(height, velocity):
    assert toe_after(height, velocity, guarded=True) > toe_after(height, velocity, guarded=False) + 0.005


def test_a_foot_that_is_clear_of_the_ground_is_left_alone():
    assert toe_after(0.3, (2.0, 0.0, 0.0), guarded=True) == toe_after(0.3, (2.0, 0.0, 0.0), guarded=False)


@pytest.mark.parametrize(("side", "top"), [(1, "right"), (-1, "left")])
def test_the_top_leg_goes_out_behind_a_body_that_rolls_onto_its_back(side, top):
    hip, lying = joints.NAMES.index(f"{top}_hip_flexion"), joints.angles(poses.LYING)
    for roll, props in ((90.0, False), (135.0, True)):
        targets = np.tile(lying, (STEPS, 1))
        prop(targets, Simulation(BODY, lay_down(BODY, lying, pitch=90.0, roll=side * roll)), side)
        change = targets - lying
        assert (change[0, hip] < -0.2) == props == change.any()
        assert np.abs(change[:, joints.select(poses.LEGS)]).max() < 0.25  # Or it would whip.


@pytest.mark.parametrize(("side", "under"), [(1, "left"), (-1, "right")])
def test_the_lower_leg_comes_forward_under_a_body_that_rolls_onto_its_front(side, under):
    lying = joints.angles(poses.LYING) if side > 0 else mirrored(joints.angles(poses.LYING))
    targets = np.tile(lying, (STEPS, 1))
    prop(targets, Simulation(BODY, lay_down(BODY, lying, pitch=90.0, roll=side * 45.0)), side)
    assert (targets - lying)[0, joints.NAMES.index(f"{under}_hip_flexion")] > 0.2
