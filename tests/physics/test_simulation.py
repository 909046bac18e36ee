import numpy as np
import pytest

from cleansheet import InputError
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import STEP, build_body
from cleansheet.physics.simulation import DivergedError, Simulation

SET = built_in_repertoire().saves[0].controls


@pytest.fixture(scope="module")
def body():
    return build_body(built_in_repertoire().skeleton)


def standing(body, **options):
    return Simulation(body, SET["start"], targets=SET["targets"][0], **options)


def aloft(body, **options):
    qpos = SET["start"].copy()
    qpos[1] += 5.0
    return Simulation(body, qpos, **options)


def test_the_feet_bear_his_weight(body):
    sim = standing(body)
    sim.step(sim.targets, steps=20)
    np.testing.assert_allclose(sim.foot_forces[:, 1], 0.5 * body.mass * GRAVITY, rtol=0.02)
    assert all(part.endswith("sole") for part in sim.grounded())


def test_blows_change_his_momentum_by_what_is_accounted_for(body):
    sim = aloft(body)
    sim.shove((30.0, 0.0, -10.0))
    sim.strike(h.HAND[0], sim.reading("left_palm"), (0.0, 0.0, -4.0))
    sim.step(sim.targets, steps=40)
    np.testing.assert_allclose(sim.outside_impulse, (30.0, 0.0, -14.0), atol=1e-9)
    np.testing.assert_allclose(body.mass * sim.velocity[::2], (30.0, -14.0), atol=0.5)


def test_a_torque_is_given_up_to_the_hinges_limit(body):
    elbow = joints.NAMES.index("left_elbow")
    for asked, given in ((10.0, 10.0), (1e4, joints.HINGES[elbow].torque)):
        sim = aloft(body)
        sim.step(sim.angles.copy(), torques=asked * joints.select(["left_elbow"]))
        assert sim.data.actuator_force[elbow] == pytest.approx(given, rel=0.01)


def test_a_weaker_body_has_lower_limits(body):
    weak = build_body(body.skeleton, strength=0.8)
    np.testing.assert_allclose(weak.model.actuator_forcerange, 0.8 * body.model.actuator_forcerange)


def test_a_post_stops_him(body):
    free, stopped = aloft(body), aloft(body, posts=(((0.6, 0.0, 0.1), (0.6, 9.0, 0.1), 0.06),))
    for sim in (free, stopped):
        sim.shove((200.0, 0.0, 0.0), joint=h.HIPS)
        sim.step(sim.targets, steps=round(0.5 / STEP))
    assert stopped.velocity[0] < 0.5 * free.velocity[0]


def test_a_held_ball_has_weight_and_keeps_the_palms_on_it(body):
    sim = aloft(body)
    sim.hold()
    sim.step(sim.targets, steps=60)
    left, right = (sim.data.site(f"{side}_pocket").xpos for side in joints.SIDES)
    assert np.linalg.norm(left - right) < 0.005
    assert sim.model.body_mass.sum() == pytest.approx(body.mass + 0.43, abs=1e-3)
    sim.let_go()
    sim.step(sim.targets, steps=60)
    assert np.linalg.norm(left - right) > 0.2


def test_a_rehearsal_foretells_the_body_and_leaves_it_alone(body):
    sim, crouch = standing(body), SET["targets"][0] + 0.3 * joints.select(["knee"])
    sim.hold()
    copy = sim.rehearsal()
    copy.step(crouch, steps=50)
    np.testing.assert_array_equal(sim.qpos, SET["start"])
    sim.step(crouch, steps=50)
    np.testing.assert_allclose(sim.qpos, copy.qpos, atol=1e-9)


def test_misuse(body, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sim = standing(body)
    with pytest.raises(ValueError, match="read-only"):
        sim.qpos[0] = 1.0
    with pytest.raises(InputError, match="impulse must be a number"):
        sim.shove((np.nan, 0.0, 0.0))
    with pytest.raises(DivergedError, match="diverged"):
        sim.step(sim.targets * np.nan)
    assert list(tmp_path.iterdir()) == []
