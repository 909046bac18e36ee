import numpy as np
import pytest

from cleansheet.errors import InputError
from cleansheet.render.camera import VIEWS, still_or_following, tracking

BOX = np.array(list(np.ndindex(2, 2, 2))) * (0.5, 1.8, 0.5)


def _sees(camera, points):
    seen = (points - camera.eye) @ camera.projection(160, 90).T
    pixels = seen[:, :2] / seen[:, 2:]
    return (seen[:, 2] > 0).all() and (pixels > -1e-6).all() and (pixels < (160.001, 90.001)).all()


@pytest.mark.parametrize("view", VIEWS)
def test_a_tracking_camera_glides_after_a_subject_that_leaps(view):
    subjects = [BOX + np.array([3.0 * (frame > 30), 0.0, 0.0]) for frame in range(90)]
    cameras = tracking(subjects, view, fps=30, aspect=16 / 9, margin=0.0)
    assert all(map(_sees, cameras, subjects))
    assert np.abs(np.diff([camera.eye for camera in cameras], 2, axis=0)).max() < 0.02


@pytest.mark.parametrize(("travel", "expected"), [(0.5, True), (30.0, False)])
def test_the_camera_stands_still_only_for_compact_action(travel, expected):
    subjects = [BOX + np.array([x, 0.0, 0.0]) for x in np.linspace(0.0, travel, 5)]
    cameras, still = still_or_following(subjects, "front", aspect=16 / 9, margin=0.1, slack=1.5)
    assert still == expected and all(map(_sees, cameras, subjects))


def test_an_unknown_view_lists_the_others():
    with pytest.raises(InputError, match="three-quarter"):
        tracking([BOX], "behind", fps=30, aspect=1.0, margin=0.0)
