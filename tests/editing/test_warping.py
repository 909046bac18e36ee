import numpy as np
import pytest
from editing.jumping import hop, place

from cleansheet.editing import time_warp, two_bone, warp
from cleansheet.errors import InputError

CLIP = hop()


def raised(time, by=0.2):
    return two_bone(CLIP.pose(time), "LeftHand", place(CLIP, time, "LeftHand") + np.array((0, by, 0)))[0]


def test_the_clip_passes_smoothly_through_its_keys_and_is_untouched_away_from_them():
    keys = {0.3: raised(0.3), 0.408: raised(0.408, 0.25), 2.0: raised(2.0)}
    warped = warp(CLIP, keys, span=0.25)
    for time, pose in keys.items():
        assert np.abs(warped.pose(time).world_positions() - pose.world_positions()).max() < 1e-3
    for frames in (slice(0, 3), slice(40, 105), slice(135, None)):
        assert np.array_equal(warped.rotations[frames], CLIP.rotations[frames])
    assert np.abs(np.diff(warped.world_positions() - CLIP.world_positions(), 2, axis=0)).max() < 0.015


def test_a_time_warp_moves_moments_and_keeps_their_order():
    edited = time_warp(CLIP, {0.6: 1.0, 1.4: 1.5})
    assert edited.clip.duration == pytest.approx(2.6)
    assert [edited.time_of(0.6), edited.source_time(1.5)] == pytest.approx([1.0, 1.4])
    assert edited.clip.pose(1.0).rotations == pytest.approx(CLIP.pose(0.6).rotations)
    assert (np.diff(edited.source_times) > 0).all()


def test_bad_times_are_named():
    with pytest.raises(InputError, match=r"3 s is outside the clip. Use 0 to 2.50 s"):
        warp(CLIP, {3.0: CLIP.pose(0)})
    with pytest.raises(InputError, match=r"0.5 to 1, 1 to 0.5.*keep their order"):
        time_warp(CLIP, {0.5: 1.0, 1.0: 0.5})
