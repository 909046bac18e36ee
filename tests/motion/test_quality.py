from dataclasses import replace

import numpy as np
import pytest
from motion.posing import CROUCH, along, held, jump

from cleansheet.geometry.segments import separation
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import measure_standard, overlaps, skate

TIMES = np.arange(31) / 60


def check(clip, name, value, fails):
    quality = measure_standard(clip)
    assert getattr(quality, name) == pytest.approx(value, abs=1e-6)
    assert (name in quality.failures) == fails


@pytest.mark.parametrize("frames", [1, 2, 30])
def test_a_keeper_who_stands_or_crouches_passes_everything(frames):
    for angles in ({}, CROUCH):
        quality = measure_standard(held(np.zeros((frames, 3)), **angles))
        assert (quality.failures, quality.gravity) == ((), None)


@pytest.mark.parametrize("fps", [60, 120])
@pytest.mark.parametrize(("gravity", "fails"), [(9.81, False), (9.4, False), (9.2, True), (10.4, True)])
def test_gravity(gravity, fails, fps):
    check(held(jump(gravity, fps), fps=fps), "gravity", gravity, fails)


def test_the_worst_flight_counts_and_hovering_is_one():
    check(held([*jump(), *jump(7.0), *jump()]), "gravity", 7.0, True)
    check(held([(0, 0.2, 0)] * 30), "gravity", 0.0, True)


@pytest.mark.parametrize(
    ("speed", "lift", "share"), [(0.45, 0.0, 0.0), (0.55, 0.0, 1.0), (0.55, 0.009, 1.0), (0.55, 0.011, 0.0)]
)
def test_skate(speed, lift, share):
    clip = held(along("x", speed * TIMES) + along("y", [lift]))
    check(clip, "skate", share, share > 0.05)
    assert skate(clip) == share


def test_skate_is_a_share_of_the_upright_frames_only():
    check(held(along("x", np.minimum(TIMES, 3 / 60))), "skate", 0.1, True)
    check(held(along("x", TIMES), roll=90), "skate", 0.0, False)


@pytest.mark.parametrize(("lowest", "fails"), [(-0.009, False), (-0.011, True)])
def test_penetration(lowest, fails):
    toe = held().world_positions()[0, h.TOE[0], 1]
    check(held(along("y", [0, lowest - toe, 0])), "penetration", lowest, fails)


@pytest.mark.parametrize(("growth", "fails"), [(0.0009, False), (0.0011, True)])
def test_stretch(growth, fails):
    clip = held(np.zeros((3, 3)))
    translations = clip.translations.copy()
    translations[1, h.HAND[1], 0] -= growth
    check(replace(clip, translations=translations), "stretch", growth, fails)


@pytest.mark.parametrize(("speed", "fails"), [(5.4, False), (5.6, True)])
def test_hip_speed_at_any_frame_rate(speed, fails):
    check(held(along("z", speed * np.arange(9) / 24), fps=24), "hip_speed", speed, fails)


@pytest.mark.parametrize(("step", "fails"), [(0.09, False), (0.11, True)])
def test_pop(step, fails):
    check(held(along("x", step * (TIMES > 0.2))), "pop", step, fails)


@pytest.mark.parametrize(
    ("angles", "fault"),
    [
        ({"left_knee": -25}, "left knee reaches -25° (range 0 to 130)"),
        ({"right_elbow": 165}, "right elbow reaches 165°"),
        ({"spine_twist": 70}, "spine twist reaches 70°"),
        ({"left_arm_abduct": -25}, "cm into pelvis"),
        ({"hip_abduct": -6}, "cm into right shin"),
    ],
)
def test_anatomy_names_the_fault(angles, fault):
    quality = measure_standard(held(**angles))
    assert "anatomy" in quality.failures
    assert any(fault in line for line in quality.anatomy)


@pytest.mark.parametrize(("grip", "failures"), [(0.009, ()), (0.011, ("grip",)), (np.nan, ("grip",))])
def test_grip(grip, failures):
    assert replace(measure_standard(held()), grip=grip).failures == failures


@pytest.mark.parametrize("least", [-np.inf, 0.04])
def test_ruling_out_distant_capsules_loses_no_overlap(least):
    capsules, radii = np.random.default_rng(0).normal(0.0, 0.6, (6, 8, 2, 3)), np.linspace(0.03, 0.2, 8)
    pairs = np.transpose(np.triu_indices(8, 1)).copy()
    gaps = [[separation(*map(tuple, ends.reshape(4, 3))) for ends in frame[pairs]] for frame in capsules]
    deepest = radii[pairs].sum(axis=1) - np.linalg.norm(gaps, axis=-1).min(axis=0)
    assert deepest.min() < 0.04 < deepest.max()
    assert overlaps(capsules, radii, pairs, least=least) == pytest.approx(np.maximum(deepest, least))
