"""`cleansheet play` itself, in Chromium."""

import re
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from cleansheet import formats
from cleansheet.keeper.figure import figure
from cleansheet.motion import humanoid

PATIENCE = 300_000  # ms: a cold kernel cache, and WebGL with no graphics card.
HIPS = """name => {
    let hips = null;
    cleansheet.viewer().nodeRefFromName[name]?.traverse(part => hips ??= part.skeleton?.bones[0]);
    return hips && {name: hips.name, at: hips.position.toArray()};
}"""
CAMERA_AT_REST = """async () => {
    const place = () => cleansheet.toScreen([3, 2, 0]).map(Math.round).join();
    for (let last = place(), still = 0; still < 6; last = place()) {
        await new Promise(requestAnimationFrame);
        still = place() === last ? still + 1 : 0;
    }
}"""
JERSEY_X = """() => {
    const {canvas} = cleansheet.viewer();
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const {data} = copy.getImageData(0, 0, canvas.width, canvas.height), columns = [];
    for (let at = 0; at < data.length; at += 4)
        if (data[at] > 180 && data[at + 2] < 75) columns.push(at / 4 % canvas.width / canvas.width);
    return columns.length > 5 && columns.sort()[columns.length >> 1];
}"""


@pytest.fixture
def address():
    command = [
        sys.executable,
        "-c",
        "from cleansheet.cli import main; main()",
        "play",
        "--no-browser",
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
            assert process.returncode == 0 and "Traceback" not in said, said
        finally:
            process.kill()


def enter(page, address, *, drawn=False):
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    page.goto(f"{address}/?fixedDpr=0.4")
    page.add_style_tag(content=".mantine-Notifications-root { display: none }")  # "No graphics card".
    page.wait_for_selector("#page", state="attached")
    if not drawn:
        stop_drawing(page)
    expect(page.locator("#score")).to_be_visible()


def stop_drawing(page):
    """The scene is still kept up to date. In software, drawing it is nearly all of the page's cost."""
    page.evaluate("cleansheet.viewer().camera.layers.disableAll()")


def pixel(page, *point):
    page.evaluate(CAMERA_AT_REST)
    box = page.locator("#root").bounding_box()
    left, top = page.evaluate("point => cleansheet.toScreen(point)", point)
    return box["x"] + left, box["y"] + top


def kicks(page):
    return page.locator("#kicks i[title]")


def speed(page):
    return int(re.search(r"(\d+) km/h", page.locator("#figures").text_content())[1])


def shoot(page, x, y, *, pull=0):
    expect(page.locator("#move")).to_be_enabled()
    left, top = pixel(page, x, y, 0)
    taken = kicks(page).count()
    page.mouse.move(left, top)
    page.mouse.down()
    page.mouse.move(left, top + pull)
    page.mouse.up()
    expect(kicks(page)).to_have_count(taken + 1)
    expect(page.locator("#verdict")).to_be_visible()


def hips(page, test, node="/keeper"):
    page.wait_for_function(f"name => {{ const hips = ({HIPS})(name); return hips && {test} }}", arg=node)


def choose(page, label, option):
    """Returns once the server has made the change, and has put the control as it should be."""
    control = page.get_by_label(label, exact=True)
    control.evaluate("(box, value) => { box.value = value; box.onchange(); box.value = ''; }", option)
    expect(control).to_have_value(option)


def upload(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def flick_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.get_by_role("button", name="Restart").click()
    expect(kicks(page)).to_have_count(0)
    page.wait_for_function(
        "cleansheet.toScreen([-3.66, 0, 0])[0] > 0 && cleansheet.viewer().camera.aspect < 1"
    )
    stop_drawing(page)
    path = np.linspace(pixel(page, 0, 0.11, 11), pixel(page, -2.5, 1.0, 0), 5).tolist()
    finger, now = page.context.new_cdp_session(page), time.time()
    for index, (x, y) in enumerate(path):
        touch = {"type": "touchMove" if index else "touchStart", "touchPoints": [{"x": x, "y": y}]}
        finger.send("Input.dispatchTouchEvent", touch | {"timestamp": now + 0.02 * index})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": now + 0.09})
    expect(kicks(page)).to_have_count(1)
    expect(page.locator("#figures")).to_contain_text("your left")
    assert speed(page) > 100
    assert page.evaluate("document.body.scrollWidth") == 390


def play_by_keys(page):
    page.keyboard.press("n")
    expect(kicks(page)).to_have_count(0)
    for key in (*["ArrowUp"] * 7, "Space"):
        page.keyboard.press(key)
    expect(page.locator("#reason")).to_contain_text("Over the bar")
    page.keyboard.press("r")
    expect(page.locator("#replay")).to_be_visible()


def test_a_shoot_out_with_a_replay_a_reload_and_a_second_tab(page, address):
    enter(page, address, drawn=True)
    assert page.wait_for_function(JERSEY_X).json_value() == pytest.approx(0.5, abs=0.02)
    stop_drawing(page)
    expect(page.get_by_label("Level")).to_have_value("pro")
    page.mouse.click(*pixel(page, 0.0, 3.8, 0))  # The stand.
    shoot(page, 3.0, 1.0)
    assert kicks(page).count() == 1 and 88 < speed(page) < 98
    choose(page, "Level", "perfect")
    expect(kicks(page)).to_have_count(0)
    page.get_by_role("button", name="Slow drill").click()
    shoot(page, 2.4, 1.2)
    expect(page.locator("#verdict")).to_contain_text(re.compile(r"Caught.*km/h.*your right", re.S))

    page.get_by_role("button", name="Replay").click()
    page.get_by_role("button", name="Kicker").click()
    page.locator("#scrub").fill("0")
    hips(page, "Math.abs(hips.at[0]) < 0.1")
    page.locator("#scrub").fill("2.1")
    hips(page, "hips.at[0] > 1")
    page.evaluate("cleansheet.viewer().camera.layers.enableAll()")
    page.wait_for_function(f"({JERSEY_X})() > 0.56")
    stop_drawing(page)
    page.get_by_role("button", name="Play on").click()

    shoot(page, 4.15, 1.0)
    shoot(page, 0.2, 1.2, pull=200)
    assert speed(page) > 100
    page.mouse.click(*pixel(page, -2.0, 1.0, 0), click_count=3)
    enter(page, address)
    expect(kicks(page)).to_have_count(4)
    shoot(page, -1.0, 1.5)
    expect(page.locator("#final")).to_contain_text("The keeper wins")

    with page.expect_popup() as popup:
        page.evaluate("void open('about:blank', '', 'width=390,height=700')")
    enter(popup.value, address)
    assert popup.value.locator("#final").inner_text() == page.locator("#final").inner_text()
    flick_on_a_phone(popup.value)
    popup.value.close()
    play_by_keys(page)
    assert page.console_errors == [] and page.outside_urls == []


def test_engines_overlays_a_free_kick_uploads_and_a_download(page, address, tmp_path, validate_glb):
    page.set_viewport_size({"width": 960, "height": 760})
    enter(page, address)
    page.get_by_role("button", name="Slow drill").click()
    choose(page, "Level", "perfect")
    page.get_by_role("button", name="More").click()
    choose(page, "Engine", "physics")
    choose(page, "Ghost", "warp")
    hips(page, "true", "/rival")
    for name in (
        "Zones",
        "Reference clip",
        "Curves",
        "Colliders",
        "IK targets",
        "Ground forces",
        "Controller",
    ):
        page.get_by_label(name).check()
    expect(page.locator("#legend")).to_contain_text("reference clip (warp engine only)")
    expect(page.locator("#legend")).to_contain_text("hand targets")
    expect(page.locator("#controller")).to_be_visible()
    shoot(page, -1.5, 1.0)
    expect(page.locator("#figures")).to_contain_text("warp ghost: caught")
    choose(page, "Engine", "warp")
    expect(page.locator("#legend")).to_contain_text("(physics engine only)")

    upload(page, "Upload a character", "<img src=x>.glb", b"nonsense")
    expect(page.locator("#notice")).to_contain_text("<img src=x>.glb")
    assert page.locator("img[src=x]").count() == 0
    standard = humanoid.standard_skeleton()
    named = replace(standard, names=[f"mine_{name}" for name in standard.names], roles=None)
    character = replace(figure(standard), skeleton=named)
    upload(page, "Upload a character", "mine.glb", formats.encode((), ".glb", character=character))
    hips(page, "hips.name === 'mine_Hips'")

    page.get_by_role("button", name="Free kick").click()
    page.get_by_role("button", name="Move the ball").click()
    page.wait_for_function("cleansheet.view().eye[1] > 51.9")
    page.mouse.click(*pixel(page, -10, 0, 18))
    page.wait_for_function("cleansheet.view().eye[0] < -10 && cleansheet.view().eye[1] < 5")
    shoot(page, 0.5, 1.2)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the last save").click()
    download.value.save_as(saved := tmp_path / "save.glb")
    clip = formats.load(saved)
    assert "mine_Hips" in clip.skeleton.names and validate_glb(saved) == []
    assert page.console_errors == [] and page.outside_urls == []
