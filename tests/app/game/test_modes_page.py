"""Each mode in Chromium, by pointer, touch and keys. The game's clock moves only when the test moves it."""

import contextlib
import itertools

import pytest
from app.browsing import enter, run_until

from cleansheet.app import bridge
from cleansheet.app.game.modes import MODES
from cleansheet.app.game.run import GamePage
from cleansheet.app.server import serve, ticks
from cleansheet.keeper.keeper import Keeper

COUNT_SOUNDS = """() => {
    window.sounds = 0;
    const {stop} = AudioScheduledSourceNode.prototype;
    AudioScheduledSourceNode.prototype.stop = function (when) { sounds++; stop.call(this, when); };
}"""
AT_REST = """async point => {
    const place = () => cleansheet.toScreen(point).map(Math.round);
    for (let last = place().join(), still = 0; still < 4; last = place().join()) {
        await new Promise(requestAnimationFrame);
        still = place().join() === last ? still + 1 : 0;
    }
    const {left, top} = cleansheet.viewer().canvas.getBoundingClientRect();
    return [left + place()[0], top + place()[1]];
}"""


class Player:
    """Does one thing on the page, and lets the game hear of it before any more is played."""

    def __init__(self, page, server, served):
        self.page, self.server, self.served, self.game = page, server, served, served.game
        self.heard, self.stamps = [], itertools.count(1)
        self.finger = page.context.new_cdp_session(page)
        bridge.listen(server, lambda message, _: self.heard.append(message))

    def play_until(self, condition):
        for _ in range(3000):
            if condition():
                break
            self.game.step()
        assert condition()
        self.served.tick()
        bridge.run(self.server, "stamp", f"window.stamp = {(stamp := next(self.stamps))}")
        self.page.wait_for_function(
            "stamp => window.stamp === stamp && new Promise(done => requestAnimationFrame(done))", arg=stamp
        )

    def asks(self, what, act):
        self.heard.clear()
        act()
        run_until(self.page, lambda _: None, lambda: self.heard)
        assert self.heard[0]["do"] == what
        self.served.tick()
        self.play_until(lambda: True)
        return self.heard[0]

    def does(self, what, how, point, key):
        if how == "keys":
            return self.asks(what, lambda: self.page.keyboard.press(key))
        x, y = self.page.evaluate(AT_REST, list(point))
        return self.asks(what, lambda: self.page.mouse.click(x, y) if how == "pointer" else self.tap(x, y))

    def tap(self, x, y):
        self.finger.send(
            "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}
        )
        self.finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def plays(self, mode, how):
        game, button = self.game, self.page.get_by_role("button", name=MODES[mode].title)
        key = str(1 + list(MODES).index(mode))
        self.asks("mode", lambda: self.page.keyboard.press(key) if how == "keys" else button.click())
        assert button.get_attribute("aria-pressed") == "true" and game.results == []
        self.does("start" if mode in ("one-on-one", "keeper") else "shoot", how, (2.0, 1.2, 0), "Space")
        self.play_until(lambda: game.in_doubt)
        if mode == "one-on-one":
            self.play_until(lambda: game.play.spot[2] < 20.0)
            x, _, z = game.play.spot
            assert self.does("steer", how, (x + 1.5, 0, z - 3), "d")["side"] == 1
            self.does("shoot", how, (2.0, 1.2, 0), "Space")
        if mode == "keeper":
            self.play_until(lambda: game.play.mark)
            assert self.page.locator("#mark").is_visible()
            assert self.does("dive", how, (2.4, 0.6, 0), "ArrowLeft")["x"] == pytest.approx(2.4, abs=0.2)
        self.play_until(lambda: not game.in_doubt)
        assert game.play.shots or mode == "corner"  # He may claim the cross.
        assert self.page.locator("#kicks i[title]").get_attribute("title") == game.results[0]
        assert game.take.verdict.reason in self.page.locator("#reason").text_content()


@pytest.fixture
def player(page):
    with serve("test", port=0) as server, contextlib.closing(GamePage(server, Keeper(level="pro"))) as served:
        for _ in ticks():
            served.tick()
            if served.game:
                break
        enter(page, server)
        yield Player(page, server, served)


def test_each_mode_is_played_to_a_result_by_pointer_touch_and_keys_and_is_heard_unless_muted(page, player):
    for how, (width, height) in {"pointer": (960, 500), "keys": (700, 360), "touch": (390, 700)}.items():
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function("width => cleansheet.viewer().canvas.clientWidth === width", arg=width)
        for mode in MODES:
            player.plays(mode, how)
        assert page.evaluate("document.body.scrollWidth") == width

    for muted in (False, True):
        page.evaluate("window.sounds = 0" if muted else COUNT_SOUNDS)
        player.asks("mode", lambda: page.keyboard.press("1"))
        player.does("shoot", "keys", None, "Space")
        player.play_until(lambda: player.game.in_doubt)
        while not player.game.play.shots:
            player.served.tick()
        player.play_until(lambda: True)
        assert bool(page.evaluate("sounds")) != muted
        page.keyboard.press("m")
    assert page.console_errors == [] and page.outside_urls == []
