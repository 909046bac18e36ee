import numpy as np
import pytest
from app.browsing import assert_in_view_at_four_frames_a_second, download, enter
from synthesis.walkers import STANDARD, database

from cleansheet import formats
from cleansheet.app.follow import RATE, FollowPage
from cleansheet.app.server import serve
from cleansheet.render.mannequin import mannequin
from cleansheet.synthesis import Matcher


def test_he_goes_to_the_ground_that_is_clicked_is_saved_and_stays_in_view(page, tmp_path):
    with serve("follow", port=0) as server:
        view = FollowPage(server, Matcher(database()), mannequin(STANDARD))

        def play(seconds):
            for _ in range(round(seconds * RATE)):
                view.step(1 / RATE)

        enter(page, server)
        for _ in range(120):  # The camera takes its place only once the scene is drawn.
            page.mouse.click(250, 420)
            page.wait_for_timeout(300)
            if view.goal[0] < -1.0:
                break
        x, z = view.goal
        assert x < -1.0 and 0.0 < z < 6.0  # To the left of him, and nearer the camera.
        play(20.0)
        assert np.hypot(*np.subtract(view.matcher.position, view.goal)) < 0.03

        saved = formats.load(download(page, play, "Save what was played (GLB)", tmp_path))
        assert saved.world_positions()[[0, -1], 0, ::2] == pytest.approx(np.array([(0, 0), (x, z)]), abs=0.15)
        assert saved.duration < 10.0  # His long wait is left out.

        view.goal = (30.0, 20.0)
        assert_in_view_at_four_frames_a_second(page, "/runner", lambda: play(0.5), steps=30, metres=10.0)
        assert page.console_errors == [] and page.outside_urls == []
