import numpy as np
from synthesis.walkers import STANDARD, database

from cleansheet.app.follow import RATE, FollowPage
from cleansheet.app.server import address, serve
from cleansheet.render.mannequin import mannequin
from cleansheet.synthesis import Matcher


def test_he_goes_to_the_ground_that_is_clicked(page):
    with serve("follow", port=0) as server:
        view = FollowPage(server, Matcher(database()), mannequin(STANDARD))
        page.goto(address(server))
        page.get_by_text("Click the ground").wait_for(timeout=120_000)
        for _ in range(120):  # The camera takes its place only once the scene is drawn.
            page.mouse.click(250, 420)
            page.wait_for_timeout(500)
            if view.goal[0] < -1.0:
                break
        x, z = view.goal
        assert x < -1.0 and 0.0 < z < 6.0  # To the left of him, and nearer the camera.
        assert page.console_errors == [] and page.outside_urls == []
        page.close()
        for _ in range(int(8 * RATE)):
            view.step(1 / RATE)
        assert np.hypot(*np.subtract(view.matcher.position, view.goal)) < 0.03
