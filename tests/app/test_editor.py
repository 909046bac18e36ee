from functools import partial

import numpy as np
import pytest
from app.browsing import download, enter, run_until
from editing.jumping import hop, place, rise

from cleansheet import formats
from cleansheet.app.editor.page import Editor
from cleansheet.app.editor.playhead import Playhead
from cleansheet.app.editor.session import Session
from cleansheet.app.server import serve
from cleansheet.editing import Recipe, load_recipe
from cleansheet.editing.subject import subject_of
from cleansheet.errors import InputError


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


def test_the_playhead_loops_over_its_range_and_stays_with_the_action():
    session = Session(hop())
    playhead = Playhead(session)
    playhead.set_loop(40, 30)
    playhead.playing, seen = True, set()
    for _ in range(30):
        playhead.advance(1 / 60 + 1e-9)
        seen.add(playhead.frame)
    assert seen == set(range(30, 41))
    playhead.seek(35)
    session.adjust("time", {"speed": 0.5})
    assert (playhead.frame, playhead.loop, playhead.playing) == (70, (60, 80), False)


def test_sliders_change_the_selected_edit_and_pass_over_a_muted_one():
    edits = [{"kind": "trajectory", "height": height} for height in (1.2, 1.4)]
    session = Session(hop(), Recipe([*edits, {"kind": "trajectory", "height": 3, "muted": True}]))
    assert session.options("trajectory")["height"] == 1.4
    session.select(0)
    session.adjust("trajectory", {"height": 2})
    assert [edit["height"] for edit in session.recipe.edits] == [2, 1.4, 3]


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_a_person_drags_and_turns_a_hand_slides_undoes_reloads_and_exports(page, tmp_path):
    source = hop()
    session = Session(source)
    with serve("editor", port=0) as server:
        editor = Editor(server, session, name="hop")
        until = partial(run_until, page, editor.tick)

        def slider(label):
            row = page.get_by_text(label, exact=True).locator("xpath=ancestor::div[.//*[@role='slider']][1]")
            return row.get_by_role("slider")

        def pixel(joint):
            box = page.locator("canvas[data-engine]").first.bounding_box()
            point = place(session.edited.clip, 1 / 60, joint).tolist()
            return np.add((box["x"], box["y"]), page.evaluate("point => cleansheet.toScreen(point)", point))

        page.set_viewport_size({"width": 1000, "height": 560})
        enter(page, server)
        slider("Height").wait_for()
        page.get_by_role("button", name="Front").click()
        page.wait_for_timeout(1000)
        drag(page, pixel("LeftHand"), pixel("LeftHand") + np.array((15, -60)))
        raised = place(source, 0.0, "LeftHand")[1] + 0.25
        until(lambda: place(session.edited.clip, 0.0, "LeftHand")[1] > raised)
        until(lambda: page.evaluate("!!cleansheet.viewer().nodeRefFromName['/gizmo']"))
        page.wait_for_timeout(500)
        editor.tick(0.0)
        page.wait_for_timeout(500)
        drag(page, pixel("LeftHand") + np.array((41, -41)), pixel("LeftHand") + np.array((0, -58)))  # An arc.
        until(lambda: session.options("pose").get("turn", {}).get("LeftHand", [0, 0, 0])[2] > 30)

        slider("Height").press("End")
        until(lambda: session.options("trajectory").get("height") == 4.0)
        slider("Distance").press("Home")
        until(lambda: "distance" in session.options("trajectory"))
        page.get_by_role("button", name="Undo").click()
        until(lambda: slider("Distance").get_attribute("aria-valuenow") == "1")

        enter(page, server)
        assert slider("Height").get_attribute("aria-valuenow") == "4"
        exported = subject_of(formats.load(download(page, editor.tick, "GLB", tmp_path))).standard
        assert rise(exported) == pytest.approx(4 * rise(source), rel=0.1)
        assert place(exported, 0.0, "LeftHand")[1] > raised
    assert not page.outside_urls
    # viser's own page makes Chromium log this at the start of any drag.
    assert not [error for error in page.console_errors if "preventDefault inside passive" not in error]


def test_an_edit_in_the_middle_of_the_list_is_retimed_changed_muted_and_deleted(page, tmp_path):
    source = hop()
    first, middle, last = (
        {"kind": "pose", "time": time, "span": 0.2, "move": {hand: [0, 0.2, 0.1]}}
        for time, hand in ((0.3, "RightHand"), (0.5, "LeftHand"), (2.2, "RightHand"))
    )
    session = Session(source, Recipe([first, middle, last]))
    with serve("editor", port=0) as server:
        editor = Editor(server, session, name="hop")
        until = partial(run_until, page, editor.tick)

        def lifts():
            """Of the left hand at 0.5 s and 2 s, and of the right at 2.2 s, in an exported file."""
            exported = formats.load(download(page, editor.tick, "GLB", tmp_path))
            moments = (0.5, "LeftHand"), (2.0, "LeftHand"), (2.2, "RightHand")
            return [place(exported, *moment)[1] - place(source, *moment)[1] for moment in moments]

        def type_in(label, text):
            page.get_by_label(label, exact=True).fill(text)
            page.keyboard.press("Enter")

        enter(page, server)
        mark, track = page.get_by_label("Edit 2, Pose").bounding_box(), page.locator("#track").bounding_box()
        y = mark["y"] + mark["height"] / 2
        drag(page, (mark["x"] + mark["width"] / 2, y), (track["x"] + track["width"] * 120 / 150, y))
        until(lambda: page.locator("#rows .selected").count())
        assert page.get_by_label("Current frame").input_value() == "120"
        type_in("Span, s", "99")
        until(lambda: "span must be between" in page.locator("#refusal").text_content())
        until(lambda: page.get_by_label("Span, s").input_value() == "0.2")
        type_in("Move left hand, m, y", "0.3")
        assert lifts() == pytest.approx((0, 0.3, 0.2), abs=0.01)

        page.get_by_label("Mute edit 2").click()
        assert load_recipe(download(page, editor.tick, "Recipe", tmp_path)).edits[1]["muted"]
        page.get_by_label("Delete edit 2").click()
        assert lifts() == pytest.approx((0, 0, 0.2), abs=0.01)
        assert session.recipe.edits == Recipe([first, last]).edits

        page.keyboard.press("Shift+ArrowLeft")
        page.keyboard.press("o")
        until(lambda: page.get_by_label("Current frame").input_value() == "110")
        until(lambda: page.get_by_label("Loop to").input_value() == "110")
    assert page.console_errors == []
