import numpy as np
import pytest
from app.browsing import assert_in_view_at_four_frames_a_second, enter

import cleansheet as cs
from cleansheet.app.puppet import PuppetPage
from cleansheet.app.server import serve
from cleansheet.control.puppets import Puppet, load_figure
from cleansheet.control.puppets.looks import flat_character
from cleansheet.control.puppets.session import Session


def test_the_pointer_makes_the_lamp_hop_and_the_take_is_saved(page, tmp_path):
    lamp = Puppet(load_figure("lamp"))
    session = Session(lamp, speed=1.0)
    with serve("puppet", port=0) as server:
        view = PuppetPage(server, session, flat_character(lamp.figure, lamp.body.skeleton))

        def until(condition):
            """Simulated time stands still meanwhile, so a slow machine plays the same hop."""
            for _ in range(1200):
                view.tick(0.0)
                if condition():
                    return
                page.wait_for_timeout(100)
            pytest.fail("The page did not answer.")

        def point(x, y, seconds):
            page.mouse.move(pad["x"] + pad["width"] * (1 + x) / 2, pad["y"] + pad["height"] * (1 - y) / 2)
            until(lambda: session.held == pytest.approx((x, y), abs=0.02))
            view.tick(seconds)

        enter(page, server)
        until(lambda: page.get_by_text("Waiting for you").count())
        pad = page.locator("#puppet-pad").bounding_box()
        page.mouse.move(pad["x"] + pad["width"] / 2, pad["y"] + pad["height"] / 2)
        page.mouse.down()
        point(0.0, -0.7, 1.0)
        point(-0.4, 0.6, 0.16)
        point(-0.2, 0.0, 0.1)
        page.mouse.up()
        assert session.puppet.body.doll.positions[0, 1] > 0.2
        page.keyboard.press("b")
        until(lambda: view.tick(0.02) or session.puppet.pose_name == "bow")
        until(lambda: page.get_by_text("The pointer is off. Space switches it on.").count())

        downloads = []
        page.on("download", lambda download: downloads.append(download))
        page.get_by_role("button", name="Save the take").click()
        until(lambda: downloads)
        downloads[0].save_as(tmp_path / "take.glb")
        saved, played = cs.load(tmp_path / "take.glb"), session.puppet.take()
        base = saved.world_positions()[:, saved.skeleton.index("base")]
        assert np.abs(base - played.translations[:, 0]).max() < 1e-4

        page.keyboard.press("Backspace")
        until(lambda: "no checkpoint" in session.notice)
        page.get_by_role("button", name="Start again").click()
        until(lambda: session.puppet.time == 0.0)
        page.keyboard.press("Enter")
        until(lambda: "Checkpoint" in session.notice)
        until(page.get_by_role("button", name="Bring back").is_enabled)
        page.get_by_role("button", name="Bring back").click()
        until(lambda: session.puppet.time == pytest.approx(played.duration))
        assert page.console_errors == [] and page.outside_urls == []


def test_the_cat_stays_in_view_as_it_bounds(page):
    cat = Puppet(load_figure("cat"))
    session = Session(cat, speed=1.0)
    with serve("puppet", port=0) as server:
        view = PuppetPage(server, session, flat_character(cat.figure, cat.body.skeleton))
        enter(page, server)
        session.show("bound")
        assert_in_view_at_four_frames_a_second(page, "/puppet", lambda: view.tick(0.1), steps=52, metres=3.0)
