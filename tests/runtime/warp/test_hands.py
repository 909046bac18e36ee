from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.motion import humanoid as h


@pytest.mark.parametrize("height", [0.3, 1.3, 1.9])
def test_after_a_standing_parry_his_hands_part_and_do_not_hug_the_air(height):
    skill = replace(cs.Skill.of("perfect"), handling=1.0)
    replay = cs.record(cs.Match(cs.Keeper(level=skill)), cs.Shot.at(0.0, height))
    assert replay.outcome == "parried"
    wrists = replay.bodies[:, list(h.HAND), 4:]
    apart = np.linalg.norm(wrists[:, 0] - wrists[:, 1], axis=1)
    assert apart[: round(60 * (replay.contact_time + 0.55)) + 1][-1] > 0.9 * apart[0]
