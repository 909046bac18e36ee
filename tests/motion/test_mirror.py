import numpy as np
import pytest
from motion.rigs import A_POSE, STANDARD, build, flailing

from cleansheet.motion import humanoid as h
from cleansheet.motion.mirror import mirror, mirror_standard


@pytest.mark.parametrize("skeleton", [STANDARD, h.without_fingers(STANDARD)])
def test_each_joint_takes_its_twins_reflected_place(skeleton):
    clip = flailing(skeleton)
    expected = clip.world_positions()[:, h.OPPOSITE[: len(skeleton)]] * (-1, 1, 1)
    assert np.allclose(mirror_standard(clip).world_positions(), expected)


@pytest.mark.parametrize("convention", ["unreal", "rigify", "biped", "thirteen joints"])
def test_any_humanoid_mirrors_with_its_extra_bones(convention):
    built, motion = build(convention, rest=A_POSE), flailing()
    clip, expected = built.perform(motion), built.perform(mirror_standard(motion))
    assert np.allclose(mirror(clip).world_positions(), expected.world_positions(), atol=1e-6)
    assert np.allclose(mirror(mirror(clip)).world_positions(), clip.world_positions(), atol=1e-6)
