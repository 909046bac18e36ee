import numpy as np
import pytest

from cleansheet.control.controller import TICK
from cleansheet.control.gait import Gait
from cleansheet.control.routine import Routine, mirrored
from cleansheet.control.step_placement import Footprint, direction, mean_heading
from cleansheet.control.whole_body import WholeBody
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.physics import joints
from cleansheet.physics.body import build_body
from cleansheet.physics.simulation import Simulation


@pytest.fixture
def sim():
    repertoire = built_in_repertoire()
    return Simulation(build_body(repertoire.skeleton), repertoire.saves[0].controls["start"])


def achieved(sim, wanted):
    """The acceleration of the centre of mass, after a few ticks of asking for one."""
    gait, solver = Gait(sim, sim).sense(), WholeBody(sim)
    feet = np.zeros((2, 4, 3))
    for side, name in enumerate(joints.SIDES):
        feet[side, 0], feet[side, 3] = sim.reading(f"{name}_toe"), (gait.stride.splay(side), 0.0, 1.0)
    for _ in range(4):
        before = sim.velocity
        sim.step(solver.targets(wanted, (0.0, gait.stance.pitch, 0.0), feet, gait.stance.angles))
    return (sim.velocity - before) / TICK


@pytest.mark.parametrize("wanted", [(0.0, 0.0, 0.0), (2.0, 0.0, 0.0), (0.0, -3.0, 0.0), (-1.0, 2.0, 0.5)])
def test_the_weight_accelerates_as_asked(sim, wanted):
    assert achieved(sim, wanted) == pytest.approx(wanted, abs=0.35)


def test_the_ground_cannot_pull(sim):
    assert achieved(sim, (0.0, -30.0, 0.0))[1] == pytest.approx(-9.81, abs=0.5)


def test_a_step_never_crosses_or_splits_the_legs(sim):
    stride, rng = Gait(sim, sim).stride, np.random.default_rng(0)
    for x, z, heading, other in rng.uniform(-3.0, 3.0, (100, 4)):
        right = Footprint(0j, other)
        left = stride.toward(0, right, stride.marks(complex(z, x), heading))
        assert (left.middle / direction(mean_heading(right, left))).imag > 0.2
        assert abs(left.middle) < 0.95


def test_a_mirrored_routine_makes_the_mirrored_motion(sim):
    reach = sim.angles + joints.angles(dict(left_shoulder_flexion=60, spine_twist=20, spine_lean=-10))
    routine, other = Routine(np.array([0.3]), reach[None]), Simulation(sim.body, sim.qpos)
    sim.step(routine.targets(sim))
    other.step(routine.mirrored().targets(other))
    assert other.reading("right_palm") == pytest.approx(sim.reading("left_palm") * (-1, 1, 1), abs=2e-3)
    assert mirrored(mirrored(reach)) == pytest.approx(reach)
