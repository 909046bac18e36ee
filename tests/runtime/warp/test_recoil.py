import numpy as np
import pytest

import cleansheet as cs
from cleansheet.football.shot import PENALTY_SPOT
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS


def joints_after(part, impulse):
    engine, joints = cs.Keeper().start(cs.Goal(), PENALTY_SPOT), []
    for tick in range(70):
        if tick == 5:
            point = engine.pose[h.HEAD if part == "head" else h.CHEST, 4:] + (0.0, 0.08, 0.2)
            engine.struck(PARTS.index(part), tuple(point), (0.0, 0.0, -impulse))
        engine.advance(tick * engine.tick, PENALTY_SPOT, None)
        joints.append(engine.pose[:, 4:].copy())
    return np.array(joints)


@pytest.mark.parametrize("part", ["chest", "head"])
def test_a_hard_shot_rocks_him_back_and_he_recovers(part):
    calm = joints_after(part, 0.0)
    firm, fierce = (joints_after(part, impulse) - calm for impulse in (8.0, 16.0))
    assert fierce[:, h.HEAD, 2].min() < 1.5 * firm[:, h.HEAD, 2].min() < -0.02
    assert np.abs(fierce[-1]).max() < 0.005 and np.abs(fierce[:, h.TOE]).max() < 1e-6
    assert np.linalg.norm(np.diff(fierce, 2, axis=0), axis=-1).max() < 0.1


@pytest.mark.parametrize(("part", "impulse"), [("chest", 4.0), ("left_palm", 16.0), ("left_shin", 16.0)])
def test_other_touches_change_nothing(part, impulse):
    assert np.array_equal(joints_after(part, impulse), joints_after(part, 0.0))


def test_a_point_blank_shot_in_the_face_is_seen_out_within_the_quality_bounds():
    shot = cs.Shot.at(0.0, 1.55, speed=36, origin=(0.0, 0.11, 7.0))
    replay = cs.record(cs.Match(cs.Keeper(level="amateur"), seed=1), shot)
    assert replay.outcome == "blocked" and replay.clip.duration > replay.contact_time + 0.6
    assert replay.quality().failures == ()
