import numpy as np
from numpy.testing import assert_allclose

import cleansheet as cs
from cleansheet.football.goal import POST_RADIUS
from cleansheet.keeper.posts import frame_overlaps
from cleansheet.motion import body
from cleansheet.motion.quality import overlaps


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
