import time

import numpy as np
import pytest
from editing.jumping import hop, place, rise

from cleansheet import formats
from cleansheet.app.editor.page import Editor
from cleansheet.app.editor.session import Session
from cleansheet.app.server import address, serve
from cleansheet.editing import Recipe, load_recipe
from cleansheet.editing.subject import subject_of
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions


def test_one_gesture_is_one_step_to_undo_and_a_new_edit_ends_redoing():
    clip = hop()
    session = Session(clip)
    for height in (1.2, 1.5):
        session.adjust("trajectory", {"height": height}, gesture="slide")
    session.undo()
    assert session.edited.clip is clip and not session.can_undo
    session.redo()
    assert session.options("trajectory")["height"] == 1.5
    session.undo()
    session.adjust("style", {"minimum": 1.2}, part="arms")
    assert not session.can_redo and session.options("style") == {}


def test_sliders_go_before_what_was_placed_by_hand():
    session = Session(hop(), Recipe([{"kind": "pose", "time": 0.5, "place": {"LeftHand": [0.5, 1.3, 0.3]}}]))
    session.adjust("trajectory", {"height": 2.0})
    assert place(session.edited.clip, 0.5, "LeftHand") == pytest.approx((0.5, 1.3, 0.3), abs=1e-3)


def test_a_refused_edit_loses_nothing():
    session = Session(hop(), Recipe([{"kind": "trajectory", "height": 2}]))
    recipe, edited = session.recipe, session.edited
    with pytest.raises(InputError, match="outside the clip"):
        session.adjust("constraints", {"planted": [{"joint": "LeftFoot", "start": 9}]})
    assert session.recipe is recipe and session.edited is edited and not session.can_undo


def test_a_person_drags_a_hand_slides_undoes_reloads_and_exports(page, tmp_path):
    source = hop()
    session = Session(source)
    with serve("editor", port=0) as server:
        editor = Editor(server, session, name="hop")

        def until(condition):
            deadline = time.monotonic() + 120
            while not condition():
                assert time.monotonic() < deadline
                page.wait_for_timeout(50)
                editor.tick(0.05)

        def export(kind):
            downloads = []
            page.once("download", lambda download: downloads.append(download))
            page.get_by_role("button", name=kind, exact=True).click()
            until(lambda: downloads)
            downloads[0].save_as(path := tmp_path / downloads[0].suggested_filename)
            return path

        def slider(label):
            row = page.get_by_text(label, exact=True).locator("xpath=ancestor::div[.//*[@role='slider']][1]")
            return row.get_by_role("slider")

        def pixel(point):
            camera = next(iter(server.get_clients().values())).camera
            x, y, z = quaternions.rotate(
                quaternions.inverse(np.roll(camera.wxyz, -1)), point - camera.position
            )
            box = page.locator("canvas[data-engine]").first.bounding_box()
            focal = 0.5 * box["height"] / np.tan(0.5 * camera.fov)
            return box["x"] + box["width"] / 2 + focal * x / z, box["y"] + box["height"] / 2 + focal * y / z

        page.set_viewport_size({"width": 1000, "height": 560})
        page.set_default_timeout(120_000)  # Chromium draws in software here.
        page.goto(address(server))
        slider("Height").wait_for()
        page.wait_for_timeout(1500)
        x, y = pixel(place(source, 0.0, "LeftHand"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 15, y - 60, steps=4)
        page.mouse.up()
        until(
            lambda: place(session.edited.clip, 0.0, "LeftHand")[1] > place(source, 0.0, "LeftHand")[1] + 0.25
        )

        slider("Height").press("End")
        until(lambda: session.options("trajectory").get("height") == 4.0)
        slider("Distance").press("Home")
        until(lambda: "distance" in session.options("trajectory"))
        page.get_by_role("button", name="Undo").click()
        until(lambda: slider("Distance").get_attribute("aria-valuenow") == "1")

        page.reload()
        assert slider("Height").get_attribute("aria-valuenow") == "4"
        exported = subject_of(formats.load(export("GLB"))).standard
        assert rise(exported) == pytest.approx(4 * rise(source), rel=0.1)
        assert place(exported, 0.0, "LeftHand")[1] > place(source, 0.0, "LeftHand")[1] + 0.25
        assert [edit["kind"] for edit in load_recipe(export("Recipe")).edits] == ["trajectory", "pose"]
    assert not page.outside_urls
    # viser's own page makes Chromium log this at the start of any drag.
    assert not [error for error in page.console_errors if "preventDefault inside passive" not in error]
