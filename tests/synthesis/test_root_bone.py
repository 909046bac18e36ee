import numpy as np
import pytest
from motion.figures import Figure
from motion.rigs import walk

from cleansheet.motion.character import skin
from cleansheet.motion.fitting import character_rig
from cleansheet.synthesis.root_bone import with_root_motion


@pytest.mark.parametrize(
    ("convention", "root", "added"),
    [("unreal", "root", 0), ("rigify", "root", 0), ("mixamo", "Root", 1), ("biped", "Bip01", 0)],
)
def test_the_root_takes_the_travel_and_nothing_else_moves(convention, root, added):
    character = Figure.of(convention).character(random=np.random.default_rng(0))
    clip = character_rig(character).from_standard(walk(turn=40)[0])
    (moved,), rooted, name = with_root_motion([clip], character)
    assert (name, len(rooted.skeleton)) == (root, len(character.skeleton) + added)
    assert skin(rooted, moved.pose(2.0))[0][0] == pytest.approx(skin(character, clip.pose(2.0))[0][0])
    joints = [rooted.skeleton.index(name), character_rig(rooted).joints[0]]
    under, hips = moved.world_positions()[:, joints].swapaxes(0, 1)
    assert under == pytest.approx(hips * (1, 0, 1), abs=0.01)
    assert np.linalg.norm(under[-1] - under[0]) == pytest.approx(1.8, abs=0.01)
