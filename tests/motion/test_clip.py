from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Pose, Skeleton
from cleansheet.motion.clip import resample, retime

STICK = Skeleton(["base", "end"], [-1, 0], [(0, 0, 0), (1, 0, 0)])


def swing(frames=11):
    """At 10 fps the base rises at 1 m/s and turns at 4 rad/s. Every other key has the opposite sign."""
    times = np.arange(frames) / 10
    rotations = quaternions.identity(frames, 2)
    rotations[:, 0] = quaternions.from_rotvec(np.outer(times, (0, 4, 0)))
    rotations[1::2] *= -1
    return Clip.from_root(STICK, np.outer(times, (0, 1, 0)), rotations, fps=10, name="swing")


def end_at(times):
    return np.stack([np.cos(4 * times), times, -np.sin(4 * times)], axis=-1)


def test_world_positions_at_frames_between_them_and_beyond_the_ends():
    clip = swing()
    assert (len(clip), clip.duration) == (11, 1.0)
    assert_allclose(clip.world_positions()[:, 1], end_at(clip.times), atol=1e-12)
    for time, shown in ((0.43, 0.43), (-1.0, 0.0), (7.0, 1.0)):
        assert_allclose(clip.pose(time).world_positions()[1], end_at(shown), atol=1e-12)


@pytest.mark.parametrize("fps", [1.0, 7.3, 29.97, 120.0])
def test_resampling_keeps_the_ends_and_the_duration(fps):
    clip = resample(swing(), fps)
    assert (clip.fps, clip.name) == (fps, "swing")
    assert abs(clip.duration - 1.0) <= 0.5 / fps
    assert_allclose(clip.world_positions()[:, 1], end_at(np.linspace(0, 1, len(clip))), atol=1e-12)


def test_resampling_the_shortest_clips():
    assert len(resample(swing(1), 60)) == 1
    assert_allclose(resample(swing(2), 1).world_positions(), swing(2).world_positions(), atol=1e-12)


def test_slicing_and_retiming_carry_the_scales():
    clip = replace(swing(), scales=np.ones((11, 2, 3)) * np.arange(11)[:, None, None])
    assert clip[2:4].scales[:, 0, 0].tolist() == [2, 3]
    assert_allclose(clip[2:4].world_positions(), clip.world_positions()[2:4])
    assert_allclose(retime(clip, [0.55, 0.1], fps=5).scales[:, 0, 0], [5.5, 1.0])
    with pytest.raises(TypeError, match="slice of frames"):
        clip[::2]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda clip: clip[5:5], "at least one frame"),
        (lambda clip: replace(clip, fps=0), "fps must be at least"),
        (lambda clip: replace(clip, rotations=clip.rotations * np.nan), "finite"),
        (lambda clip: replace(clip, translations=clip.translations[1:]), "shape"),
        (lambda clip: clip.pose(np.nan), "time must be a number"),
        (lambda clip: resample(clip, -30), "fps must be at least"),
        (lambda clip: retime(clip, [np.nan], fps=30), "finite"),
        (lambda clip: Pose(STICK, clip.translations, clip.rotations), "This pose needs"),
    ],
)
def test_nonsense_is_refused(action, message):
    with pytest.raises(InputError, match=message):
        action(swing())
