import numpy as np
from app.browsing import assert_in_view_at_four_frames_a_second, download, enter

from cleansheet import formats
from cleansheet.app.server import serve
from cleansheet.app.simulate import RATE, SimulatePage
from cleansheet.motion import humanoid as h
from cleansheet.physics import Physique
from cleansheet.physics.tracking.take import Setup
from cleansheet.synthesis import simple_walk


def test_a_drag_shoves_him_and_he_gets_up_walks_on_in_view_and_is_saved(page, tmp_path):
    clip = simple_walk()
    with serve("simulate", port=0) as server:
        view = SimulatePage(server, clip, Physique.of(clip), Setup(), reacting=True)
        hips = []

        def play(seconds):
            for _ in range(round(seconds * RATE)):
                view.step(1 / RATE)
                hips.append(view.body[h.HIPS, 4:].copy())

        enter(page, server)
        for _ in range(60):  # The camera takes its place only once the scene is drawn.
            page.mouse.move(480, 230)
            page.mouse.down()
            page.mouse.move(130, 230, steps=4)
            page.mouse.up()
            page.wait_for_timeout(400)
            play(1 / RATE)
            if view.shoves:
                break
        joint, impulse = view.shoves[0]
        assert joint == h.CHEST and impulse[0] < -50  # The page's left is -X and +Z.
        play(8.0)
        (take,) = formats.read_asset(download(page, play, "Save what was played (GLB)", tmp_path)).clips
        heights = take.world_positions()[:, h.HEAD, 1]
        assert heights.min() < 0.5 and heights[-1] > 1.5

        assert_in_view_at_four_frames_a_second(page, "/body", lambda: play(1.0), steps=30, metres=26.0)
        assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() < 0.2  # He never jumps back.
        # viser's own client logs one line about a passive listener whenever a drag starts.
        assert [line for line in page.console_errors if "passive event listener" not in line] == []
        assert page.outside_urls == []


def test_a_clip_too_short_to_react_with_is_tracked_instead():
    clip = simple_walk(speed=0.0)[:3]
    with serve("simulate", port=0) as server:
        view = SimulatePage(server, clip, Physique.of(clip), Setup(), reacting=True)
        view.step(1 / RATE)
        assert view.body[h.HEAD, 5] > 1.5
