import sys
from dataclasses import replace

import numpy as np
import pytest
from capture import synthetic as s
from motion.posing import held, jump

from cleansheet import InputError, load
from cleansheet.capture import solve_sensors
from cleansheet.capture.travel import with_travel
from cleansheet.motion import Clip
from cleansheet.motion.rig import Rig


@pytest.fixture(scope="module")
def truth():
    return s.after_standing(s.exercise(6.0, fps=100.0))


def assert_close(solved, truth):
    assert s.joint_error(solved, truth, from_hips=True) < 0.03
    assert s.turn_error(solved, truth, list(s.SENSORS.values())) < 6


@pytest.mark.parametrize("magnetometer", [True, False])
def test_sensors_give_the_pose_and_the_path(truth, magnetometer):
    solved = solve_sensors(s.sensed(truth, magnetometer=magnetometer), skeleton=truth.skeleton).clip
    assert_close(solved, truth)
    path = truth.translations[:, 0]
    errors = np.abs(solved.translations[:, 0] - path)
    assert np.linalg.norm(path[-1, ::2]) > 1.0
    assert errors[:, ::2].max() < 0.15 * np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    assert errors[:, 1].max() < 0.05


def test_a_t_pose_calibrates_too():
    truth = s.after_standing(s.exercise(2.0, fps=100.0), arms=90.0)
    assert_close(solve_sensors(s.sensed(truth), skeleton=truth.skeleton, pose="t").clip, truth)


def test_a_bias_that_appears_later_does_not_accumulate(truth):
    long = s.after_standing(s.exercise(40.0, fps=50.0))
    readings = s.sensed(long)
    bias = np.radians(0.5) * (np.arange(len(long)) > 100)[:, None, None]  # Alone, 35° by the end.
    solved = solve_sensors(
        replace(readings, gyroscope=readings.gyroscope + bias), skeleton=long.skeleton
    ).clip
    assert s.turn_error(solved[-250:], long[-250:]) < 6


def test_the_accelerometer_carries_him_through_the_air():
    moves = jump(fps=100.0)
    push = np.pad(np.diff(moves, 2, axis=0), ((1, 1), (0, 0))) * 100.0**2
    standing = held(moves, fps=100.0)
    found = with_travel(Clip.from_root(standing.skeleton, (0, 0, 0), standing.rotations, fps=100.0), push)
    assert found.translations[:, 0] == pytest.approx(standing.translations[:, 0], abs=0.03)


def test_sensors_mounted_another_way_are_declared(truth):
    readings = s.sensed(truth, magnetometer=False)
    foot, turned = readings.names.index("left_foot"), {}
    for name in ("gyroscope", "accelerometer"):
        turned[name] = getattr(readings, name).copy()
        turned[name][:, foot] = np.roll(turned[name][:, foot], 1, axis=1)
    with pytest.raises(InputError, match="forward axis of left_foot points up"):
        solve_sensors(replace(readings, **turned))
    solution = solve_sensors(replace(readings, **turned), skeleton=truth.skeleton, forward="z, LeftFoot=x")
    assert_close(solution.clip, truth)


def test_legs_alone_and_lost_samples(truth):
    readings = s.sensed(truth, names=("pelvis", "left_thigh", "left_shin", "right_thigh", "right_shin"))
    turning = readings.gyroscope.copy()
    turning[400:403, 1] = np.nan
    solution = solve_sensors(replace(readings, gyroscope=turning))
    assert solution.gaps.sum() == 3
    assert s.turn_error(solution.clip, truth, [s.SENSORS[name] for name in readings.names]) < 6
    hands = solution.clip.world_positions()[0, [s.SENSORS["left_hand"], s.SENSORS["right_hand"]]]
    assert (hands[:, 1] < 1.1).all(), "arms without sensors hang"


def test_what_is_missing_is_said(truth, monkeypatch):
    readings = s.sensed(truth)
    with pytest.raises(InputError, match="Too few sensors: add left_shin, right_shin"):
        solve_sensors(s.sensed(truth, names=("pelvis", "left_thigh", "right_thigh")))
    with pytest.raises(InputError, match="'imu7' is on no known segment"):
        solve_sensors(replace(readings, names=("imu7", *readings.names[1:])))
    with pytest.raises(InputError, match="moves in the first 4 s"):
        solve_sensors(readings, still=4)
    with pytest.raises(InputError, match="does not feel gravity"):
        solve_sensors(replace(readings, accelerometer=0.01 * readings.accelerometer))
    monkeypatch.setitem(sys.modules, "vqf", None)
    with pytest.raises(InputError, match=r'pip install "\.\[capture\]"'):
        solve_sensors(readings)


@pytest.mark.parametrize("name", ["16_35", "49_06"])
def test_cmu_clips(data, name):
    source = load(data / "cmu" / "amc" / f"{name}.amc")
    truth = s.after_standing(Rig.of(source).to_standard(source))
    assert_close(solve_sensors(s.sensed(truth), skeleton=truth.skeleton).clip, truth)
