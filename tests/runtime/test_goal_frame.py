import numpy as np
import pytest
from numpy.testing import assert_allclose

import cleansheet as cs
from cleansheet.football.goal import POST_RADIUS
from cleansheet.geometry import quat
from cleansheet.keeper.evaluation import suite
from cleansheet.keeper.evaluation.playing import AttemptMatch
from cleansheet.keeper.evaluation.suites import match_seed
from cleansheet.keeper.posts import frame_overlaps
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import overlaps
from cleansheet.runtime.goal_frame import out_of_posts


def test_the_overlaps_with_the_frame_are_those_of_trying_every_pair():
    keeper, goal = cs.Keeper(), cs.Goal()
    shape = keeper.build.shape
    bodies = body.bodies_of(max(keeper.repertoire.saves, key=lambda save: save.ball[0]).clip)
    bodies[..., 4:] += goal.frame[0].mean(axis=0) - bodies[len(bodies) // 2, 0, 4:]  # Through a post.
    capsules, parts = body.all_capsules(bodies, shape.joints, shape.ends), len(shape.radii)
    both = np.concatenate((capsules, np.broadcast_to(goal.frame, (len(bodies), 3, 2, 3))), axis=1)
    pairs = np.array([(part, parts + bar) for part in range(parts) for bar in range(3)])
    expected = overlaps(both, np.append(shape.radii, [POST_RADIUS] * 3), pairs).reshape(-1, 3).max(axis=1)
    assert expected.max() > 0.0 > expected.min()
    assert_allclose(frame_overlaps(bodies, shape, goal), expected, atol=1e-12)


@pytest.mark.parametrize("angle", np.arange(8) * np.pi / 4)
def test_a_post_pushes_him_out_on_the_side_where_he_is(angle):
    keeper, goal = cs.Keeper(), cs.Goal()
    upright = cs.Clip.from_root(keeper.build.skeleton, (0.0, 1.0, 0.0), [[quat.IDENTITY] * h.BODY], fps=60)
    pose, post = body.bodies_of(upright)[0], goal.frame[0, 0]
    out = np.array([np.sin(angle), 0.0, np.cos(angle)])
    pose[:, 4:] += (post + 0.15 * out - pose[0, 4:]) * (1, 0, 1)
    for _ in range(30):
        pose[:, 4:] += out_of_posts(pose, keeper.build.capsules, goal.frame, 0.0)
    assert frame_overlaps(pose[None], keeper.build.shape, goal).max() < 0.01
    assert (pose[0, 4:] - post) @ out > 0.0


@pytest.mark.parametrize(("level", "index"), [("beginner", 243), ("amateur", 134), ("pro", 452)])
def test_a_dive_that_ends_at_a_post_does_not_go_into_it(level, index):
    keeper, goal, attempt = cs.Keeper(level=level), cs.Goal(), suite("open-play")[index]
    replay = cs.record(AttemptMatch(keeper, attempt, goal=goal, seed=match_seed(0, index)), attempt.shot)
    assert frame_overlaps(replay.bodies, keeper.build.shape, goal).max() < 0.01
