import mujoco
import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from cleansheet.geometry import quaternions
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.motion.shape import standard_shape
from cleansheet.physics import joints, posing
from cleansheet.physics.body import READINGS, ROOT, STEP, build_body, to_clip
from cleansheet.physics.rollouts import servo_targets, simulate

CENTRE = READINGS.index("centre_of_mass")


@pytest.fixture(scope="module")
def body():
    return build_body(h.standard_skeleton())


def aloft(angles):
    return np.concatenate([[0.0, 5.0, 0.0, 1.0, 0.0, 0.0, 0.0], angles])


def read(body, qpos):
    return dict(zip(READINGS, simulate(body, qpos, qpos[None, None, ROOT:]).readings[0, 0], strict=True))


def flailing(tries, steps):
    rng = np.random.default_rng(0)
    keys = rng.uniform(joints.LOWER, joints.UPPER, (tries, 4, len(joints.NAMES)))
    return np.array([servo_targets(np.linspace(0.0, steps * STEP, 4), 0.5 * own, steps) for own in keys])


@pytest.mark.parametrize(("height", "mass"), [(1.88, 85.0), (1.6, 52.0)])
def test_has_the_mass_and_size_asked_for(height, mass):
    body = build_body(h.standard_skeleton(height), mass=mass)
    assert body.model.body_mass.sum() == pytest.approx(mass, rel=0.005)
    assert body.size == pytest.approx(height / 1.88)


def test_every_actuator_is_a_limited_servo_in_a_hinge(body):
    model = body.model
    assert [model.actuator(index).name for index in range(model.nu)] == list(joints.NAMES)
    assert (model.jnt_type[model.actuator_trnid[:, 0]] == int(mujoco.mjtJoint.mjJNT_HINGE)).all()
    assert model.actuator_forcelimited.all()
    assert model.actuator("right_hip_flexion").forcerange[1] == pytest.approx(390.0)
    assert model.neq == 0
    assert not model.dof_damping[:6].any()


def test_no_effort_in_the_air_bends_the_path_of_his_weight(body):
    centre = simulate(body, aloft(joints.angles({})), flailing(1, 100)).readings[0, :, CENTRE]
    acceleration = 2.0 * np.polyfit(np.arange(100) * STEP, centre, 2)[0]
    np.testing.assert_allclose(acceleration, (0.0, -GRAVITY, 0.0), atol=0.15)


@pytest.mark.parametrize(
    ("hinge", "marker", "axis"),
    [
        ("left_shoulder_flexion", "left_palm", 2),
        ("left_shoulder_abduction", "left_palm", 0),
        ("right_hip_flexion", "right_knee", 2),
        ("left_shrug", "left_shoulder", 1),
        ("spine_lean", "head", 0),
    ],
)
def test_a_positive_angle_goes_forward_left_or_up(body, hinge, marker, axis):
    before, after = (read(body, aloft(joints.angles({hinge: degrees}))) for degrees in (0, 25))
    assert after[marker][axis] > before[marker][axis] + 0.05


def test_the_clip_puts_the_palms_and_toes_where_the_simulation_has_them(body):
    qpos = aloft(0.5 * np.random.default_rng(2).uniform(joints.LOWER, joints.UPPER))
    positions, rotations = to_clip(body, qpos[None], fps=100.0).world_transforms()
    palms = positions[0, h.HAND] + quaternions.rotate(
        rotations[0, h.HAND], standard_shape(body.skeleton).palms
    )
    sensed = read(body, qpos)
    np.testing.assert_allclose(palms, [sensed["left_palm"], sensed["right_palm"]], atol=0.01)
    np.testing.assert_allclose(positions[0, h.TOE], [sensed["left_toe"], sensed["right_toe"]], atol=1e-6)


def test_a_solved_stance_stands_unaided(body):
    soles = np.array([(0.3, 0.0, 0.0), (-0.3, 0.0, 0.0)])
    stance = posing.Stance(soles=soles, weight=(0.0, 0.06), pitch=0.4)
    qpos = posing.stand(body, joints.angles({"knee": 50, "hip_flexion": 50}), stance)
    targets = posing.holding_targets(body, qpos)
    start = posing.settle(body, qpos, targets)
    centre = simulate(body, start, np.tile(targets, (1, 600, 1))).readings[0, :, CENTRE]
    assert np.ptp(centre, axis=0).max() < 0.02  # MuJoCo's soft contacts creep.
    np.testing.assert_allclose(centre[-1, ::2], stance.weight, atol=0.02)


def test_threads_do_not_change_a_rollout(body):
    start, targets = aloft(joints.angles({})), flailing(5, 80)
    start[1] = 1.1
    targets[:, :20] = targets[0, :20]
    one, three = (simulate(body, start, targets, jobs=jobs) for jobs in (1, 3))
    np.testing.assert_array_equal(one.qpos, three.qpos)
    np.testing.assert_allclose(one.qpos[3], simulate(body, start, targets[3:4]).qpos[0], atol=1e-4)


def test_an_unknown_hinge_is_named_with_the_known_ones():
    with pytest.raises(KeyError, match=r"'nee'.*left_knee"):
        joints.angles({"nee": 10})


@pytest.mark.parametrize("count", [2, 3, 9])
def test_servo_targets_lie_on_the_monotone_cubic_through_the_keys(count):
    rng = np.random.default_rng(count)
    times, keys = (
        np.append(0.0, rng.uniform(0.05, 0.3, count - 1).cumsum()),
        rng.normal(size=(count, 200)).round(1),
    )
    clock = np.minimum((np.arange(500) + 0.5) * STEP, times[-1])
    assert servo_targets(times, keys, 500) == pytest.approx(PchipInterpolator(times, keys)(clock), abs=1e-12)
