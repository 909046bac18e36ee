import numpy as np
import pytest

from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion.humanoid import standard_skeleton
from cleansheet.render import contact_sheet
from cleansheet.render.scene import stage


def under_a_root(skeleton, *targets):
    """With a root on the floor, and IK `targets` on that."""
    return Skeleton(
        ["Root", *skeleton.names, *targets],
        [-1, *(skeleton.parents + 1), *[0] * len(targets)],
        [(0, 0, 0), *skeleton.offsets, *[(0.1, 0.1, 0)] * len(targets)],
    )


SNAKE = Skeleton(["a", "b", "c"], [-1, 0, 1], [(0, 1, 0), (0, 0, 0.5), (0, 0, 0.5)])


@pytest.mark.parametrize(
    "skeleton", [under_a_root(standard_skeleton(), "ik_foot"), under_a_root(SNAKE)], ids=["person", "snake"]
)
def test_a_root_that_stays_behind_is_not_drawn(skeleton):
    moves = skeleton.offsets[None].copy()
    moves[0, 1, 0] = 10.0
    scene = stage(Clip(skeleton, moves, quaternions.identity(1, len(skeleton)), fps=1))
    drawn = np.concatenate([points for _, points, _ in scene.placed(0)])
    assert drawn[:, 0].min() > 8.5 and 1.0 < np.ptp(drawn, axis=0).max() < 2.2


@pytest.mark.parametrize("end", [(-300, 1, 0), (0, 1, 50_000)])
def test_there_is_grass_wherever_he_goes(end):
    clip = Clip.from_root(SNAKE, [(0, 1, 0), end], quaternions.identity(2, 3), fps=1)
    sheet = np.asarray(contact_sheet(clip, columns=1, view="above"))
    for red, green, blue in sheet[[300, -30], 30].astype(int):
        assert green > 1.3 * max(red, blue)
