"""Draws the README's opening picture: PYTHONPATH=tests python scripts/draw_game.py [FILE]

It plays the game in Chromium a frame at a time: the first penalty that he saves cleanly, and then its replay.
"""

import contextlib
import io
import itertools
import sys
from pathlib import Path

import toolchain
from conftest import CHROMIUM_FLAGS
from PIL import Image
from playwright.sync_api import sync_playwright

from cleansheet.app import bridge
from cleansheet.app.game.run import GamePage
from cleansheet.app.game.session import Game
from cleansheet.app.server import address, serve, ticks
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.replay import FPS
from cleansheet.render.video import encode_gif

ROOT = Path(__file__).parents[1]
SIZE = {"width": 800, "height": 500}
RATE = 20  # frames a second in the picture
TARGET = (-2.45, 1.15)  # m
LIVE = 2.4  # s of the play itself
DECIDED = 2.0  # s by which it must be plain that he has saved it
REPLAY = (1.05, 2.0)  # s into it
SLOWED = 0.5
CLOSE = ((0.2, 1.3, 7.0), (-1.6, 1.1, 0.0))  # The replay's eye and target, still to keep the file small.
PATIENCE = 600_000  # ms: WebGL with no graphics card
LOADED = """["/keeper", "/attacker0", "/ball", "/stadium/stands", "/stadium/pitch", "/stadium/crowd1"].every(
    name => cleansheet.viewer().nodeRefFromName[name]?.getObjectByProperty("isMesh", true))"""
# The page gets a frame only when it is asked for, and draws only one for each still.
HOLD_FRAMES = """() => {
    let waiting = [];
    window.requestAnimationFrame = call => waiting.push(call);
    window.frame = drawn => {
        const {camera, requestRender} = cleansheet.viewer();
        camera.layers[drawn ? "enableAll" : "disableAll"]();
        requestRender();
        for (const call of waiting.splice(0)) call(performance.now());
    };
}"""


def play_up_to_a_save(game, rehearsal):
    """Two games of one seed play alike, so the `rehearsal` tells which penalty to film."""
    while True:
        for each in (rehearsal, game):
            each.restart()
            each.shoot(*TARGET)
            while each.waiting:
                each.step()
        for _ in range(round(DECIDED * FPS)):
            rehearsal.step()
        if rehearsal.results in (["caught"], ["parried"]):
            return
        game.finish_take()


def film(page, server, served, rehearsal):
    game, stamps = served.game, itertools.count(1)

    def still():
        served.tick()
        bridge.run(server, "stamp", f"window.stamp = {(stamp := next(stamps))}")
        page.wait_for_function("stamp => (frame(false), window.stamp === stamp)", arg=stamp, polling=30)
        page.evaluate("frame(false)")
        page.evaluate("frame(true)")
        print(".", end="", flush=True)
        return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")

    play_up_to_a_save(game, rehearsal)
    page.evaluate(HOLD_FRAMES)
    still()
    for _ in range(round(LIVE * RATE)):
        for _ in range(round(FPS / RATE) - 1):
            game.step()
        yield still()
    game.finish_take()
    game.replay(time=REPLAY[0], speed=SLOWED, playing=False)
    still()
    page.mouse.click(400, 250)  # It frees the camera.
    page.evaluate("ends => cleansheet.look(...ends)", CLOSE)
    page.evaluate("Object.assign(cleansheet.viewer().camera, {fov: 23}).updateProjectionMatrix()")
    for frame in range(round((REPLAY[1] - REPLAY[0]) / SLOWED * RATE)):
        game.replay(time=REPLAY[0] + frame * SLOWED / RATE)
        yield still()


def main(path):
    keeper = Keeper(level="pro")
    with (
        serve("picture", port=0) as server,
        contextlib.closing(GamePage(server, keeper)) as served,
        sync_playwright() as playwright,
    ):
        clock = ticks()
        while served.game is None:
            next(clock)
            served.tick()
        rehearsal = Game(keeper)
        rehearsal.step()
        browser = playwright.chromium.launch(executable_path=toolchain.find_chromium(), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport=SIZE)
        page.set_default_timeout(PATIENCE)
        page.goto(f"{address(server)}/?fixedDpr=1")
        page.add_style_tag(content=".mantine-Notifications-root { display: none }")  # "No graphics card".
        page.wait_for_function("window.cleansheet?.viewer().cameraControl")
        page.evaluate("cleansheet.viewer().camera.layers.disableAll()")
        page.wait_for_function(LOADED)
        frames = list(film(page, server, served, rehearsal))
    path.write_bytes(encode_gif(frames, frames[:: len(frames) // 4], RATE))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs" / "images" / "game.gif")
