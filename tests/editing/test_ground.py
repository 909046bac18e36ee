import numpy as np
import pytest
from motion.posing import CROUCH, SKELETON, along, held, jump
from numpy.testing import assert_allclose

from cleansheet.editing.ground import keep_above_ground
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, anatomy
from cleansheet.motion import humanoid as h


def lying(heights, **degrees):
    rotations = anatomy.rotations_from_angles(degrees)
    return Clip.from_root(SKELETON, along("y", heights), [rotations] * len(heights), fps=60)


def lowest(clip):
    positions, rotations = clip.world_transforms()
    return min(
        positions[..., 1].min(), (positions + quaternions.rotate(rotations, SKELETON.tips))[..., 1].min()
    )


@pytest.mark.parametrize("angles", [{}, CROUCH])
def test_a_body_clear_of_the_ground_is_left_alone(angles):
    clip = held(jump(), **angles)
    assert_allclose(keep_above_ground(clip).world_positions(), clip.world_positions(), atol=1e-6)


def test_sunken_feet_are_lifted_by_the_knees():
    clip = held([(0, -0.1, 0)])
    before, after = clip.world_positions()[0], keep_above_ground(clip).world_positions()[0]
    assert_allclose(after[: h.THIGH[0]], before[: h.THIGH[0]], atol=1e-9)
    assert_allclose(after[list(h.TOE)], held().world_positions()[0, list(h.TOE)], atol=1e-6)
    assert (after[list(h.SHIN), 2] > 0.1).all()


def test_nothing_stays_under_the_ground_however_he_lies():
    random = np.random.default_rng(0)
    spans = {"pitch": (-100, 100), "roll": (-100, 100), "hip_flex": (0, 100), "knee": (0, 120)}
    spans |= {"ankle": (-45, 20), "arm_flex": (-30, 170), "arm_abduct": (0, 80), "elbow": (0, 130)}
    heights = [
        lowest(
            keep_above_ground(
                lying([0.0, 0.2, 0.4], **{name: random.uniform(*span) for name, span in spans.items()})
            )
        )
        for _ in range(200)
    ]
    assert min(heights) > -0.01


@pytest.mark.parametrize(
    "angles", [{"roll": 85, "arm_abduct": 140}, {"pitch": 80, "arm_flex": 120}], ids=["side", "front"]
)
def test_sinking_slowly_makes_no_joint_jump(angles):
    clip = lying(np.linspace(0.6, 0.0, 301), **CROUCH | angles)
    steps = np.diff(keep_above_ground(clip).world_positions(), axis=0)
    assert np.linalg.norm(steps, axis=-1).max() < 0.01
