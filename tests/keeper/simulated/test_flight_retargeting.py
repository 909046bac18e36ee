import numpy as np
import pytest

from cleansheet import Keeper
from cleansheet.control.controller import STEPS, TICK
from cleansheet.keeper.simulated.athlete import athlete_for
from cleansheet.keeper.simulated.flight_retargeting import FlightRetargeter
from cleansheet.keeper.simulated.trials import lay_down
from cleansheet.motion import body
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.simulation import Simulation

KEEPER = Keeper(engine="physics")


def played(qpos, targets, ticks):
    """His poses as they are simulated, and as they are shown."""
    athlete, retargeter = athlete_for(KEEPER.repertoire, KEEPER.build), FlightRetargeter()
    sim, plain, shown = Simulation(athlete.body, qpos), [], []
    for _ in range(ticks):
        sim.step(targets, steps=STEPS)
        plain.append(athlete.pose(sim.qpos))
        shown.append(athlete.pose(sim.qpos))
        retargeter.apply(shown[-1], sim, athlete.build)
    return np.array(plain), np.array(shown)


def gravity(poses):
    heights = body.all_centres(poses, KEEPER.build.masses)[:, 1]
    return -2.0 * np.polyfit(np.arange(len(poses)) * TICK, heights, 2)[0]


def test_a_skeleton_that_bends_its_spine_in_the_air_falls_as_the_body_does():
    qpos = lay_down(
        athlete_for(KEEPER.repertoire, KEEPER.build).body, joints.angles({}), pitch=90.0, roll=0.0
    )
    qpos[1] += 1.0
    plain, shown = played(qpos, joints.angles(dict(spine_flexion=40)), 12)
    assert abs(gravity(plain) - GRAVITY) > 0.5
    assert gravity(shown) == pytest.approx(GRAVITY, abs=0.25)
    assert np.abs(shown - plain).max() < 0.04


def test_on_the_ground_he_is_shown_where_he_is():
    athlete = athlete_for(KEEPER.repertoire, KEEPER.build)
    np.testing.assert_array_equal(*played(athlete.set_qpos, athlete.set_targets, 10))
