"""The three.js example and the manual's page, in Chromium. `pytest -s` prints what is measured."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from formats.test_gltf_original import hero
from keeper.own_ball import RADIUS, moved
from motion.figures import Figure

import cleansheet as cs

MANUAL = Path(__file__).parents[2] / "docs" / "web.md"
RATE, STILL, FLIGHT = 120, 60, 240  # ticks

# Frames are made on demand, and the example's are not drawn unless a test asks: there is no GPU.
ON_DEMAND = """
let draw, now = 0;
window.requestAnimationFrame = callback => ((draw = callback), 1);
window.frames_ = (count, ms) => { while (count--) draw((now = Math.max(now, performance.now()) + ms)); };
window.__THREE_DEVTOOLS__ = new EventTarget();
__THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => {
  if (detail.isScene) window.scene ??= detail;
  if (detail.isWebGLRenderer) window.renderer = detail;
});
window.play = seconds => {
  const { render } = renderer;
  renderer.render = (scene, camera) => scene.updateMatrixWorld();
  frames_(Math.round(60 * seconds), 1000 / 60);
  renderer.render = render;
};"""

# With each result comes the flight of the game's ball with nobody in goal, for Python to face.
SHOTS = """async ([shots, still, ticks]) => {
  const [{ Game, RATE }, { Ball }] = await Promise.all([import("./game.js"), import("./ball.js")]);
  return JSON.stringify(shots.map(([fromX, fromZ, x, y, speed], seed) => {
    const game = new Game(example.runtime, { level: "pro", seed, spot: [fromX, fromZ] });
    game.update((still - game.state.tick) / RATE);
    game.shoot(x, y, speed);
    while (!game.state.shot.result) game.update(1 / RATE);
    const ball = new Ball(game.spot), flight = [];
    ball.kick(game.spot.set(x, y, 0), speed);
    while (flight.length < ticks && !ball.over) {
      ball.move(1 / RATE);
      flight.push([ball.position.toArray(), ball.velocity.toArray()]);
    }
    return [game.state.saves, flight];
  }));
}"""

REWOUND = """async () => {
  const { Game, RATE } = await import("./game.js");
  const game = new Game(example.runtime, { penalties: true, seed: 3 });
  const seen = () => JSON.stringify([game.state, game.ball]);
  const until = end => {
    const frames = {};
    while (game.state.tick < end) {
      if (game.state.tick === 65) game.shoot(1.5, 1, 19, 0.1);
      frames[game.state.tick] = seen();
      game.update(1 / RATE);
    }
    return frames;
  };
  const first = until(800);
  const differs = frames => Object.keys(frames).filter(tick => frames[tick] !== first[tick]);
  const jumps = [799, 3, 200, 64, 65, 66, 431, 190, 700];
  const scrubbed = Object.fromEntries(jumps.map(tick => [tick, (game.seek(tick), seen())]));
  game.seek(31);
  const again = until(800), rounds = game.state.round;
  game.seek(62); // Played on from here without shooting, that shot never was.
  game.update(1);
  game.seek(68);
  const forgotten = game.state.shot === null;
  game.update(20);
  const remembered = (game.latest - game.earliest) / RATE;
  const count = Object.keys(again).length;
  return { scrubbed: differs(scrubbed), again: differs(again), count, rounds, forgotten, remembered };
}"""

UNOPPOSED = """async ([x, y, speed, curl]) => {
  const [{ Vector3 }, { Ball, RADIUS }] = await Promise.all([import("three"), import("./ball.js")]);
  const ball = new Ball(new Vector3(0, RADIUS, 16)), path = [];
  ball.kick(new Vector3(x, y, 0), speed, curl);
  while (path.length < 4000) ball.move(1 / 1000), path.push(ball.position.toArray());
  return JSON.stringify({ path, goal: ball.inGoal && ball.over, hitFrame: ball.hitFrame });
}"""

HANDS_AT_A_CATCH = """([x, y, names]) => {
  const { game, character, ball } = example, bones = {};
  character.object.traverse(node => node.isBone && (bones[node.userData.name] = node));
  while (game.state.shot) play(0.1);
  play(2);
  game.shoot(x, y, 17);
  while (!game.state.shot.result) play(1 / 60);
  const from = name => bones[name].getWorldPosition(ball.position.clone()).distanceTo(ball.position);
  return [game.state.shot.result, names.map(from)];
}"""

ON_SCREEN = """point => {
  const { x, y } = example.ball.position.clone().set(...point).project(example.camera);
  return [((1 + x) / 2) * innerWidth, ((1 - y) / 2) * innerHeight];
}"""


@contextmanager
def visiting(page, command, until, query=""):
    """The page that `command` serves, at the address that it prints."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            page.set_default_timeout(180_000)
            page.add_init_script(ON_DEMAND)
            page.goto(re.search(r"http://[\d.:]+/", server.stdout.readline())[0] + query)
            page.wait_for_function(until, polling=100)
            yield page
        finally:
            server.terminate()
    assert page.outside_urls == []


@pytest.fixture
def opened(page, threejs_example, tmp_path):
    """Opens the example on an export's folder, as its own server gives it."""

    def open_on(folder, until="globalThis.example"):
        command = ["node", threejs_example / "serve.js", tmp_path / "no pack", "0", folder]
        return visiting(page, command, until, "?seed=1")

    return open_on


@pytest.fixture(scope="module")
def exported_hero(export_to, tmp_path_factory):
    """Textured, in centimetres under a turned armature, and with bones whose names three.js changes."""
    folder = tmp_path_factory.mktemp("hero")
    return export_to(folder / "keeper", "--character", hero(folder, figure=Figure.of("mixamo")).save(folder))


def saved_in_python(keeper, seed, spot, flight):
    """He faces the game's `flight`. From his first touch the ball is `own_ball`'s."""
    live, ball, velocity = cs.LiveKeeper(keeper, seed=seed), np.array([spot[0], RADIUS, spot[1]]), np.zeros(3)
    place, touched = (spot[0], 0.0, spot[1]), False
    for _ in range(STILL):
        live.step(1 / RATE, ball, velocity, players=[cs.Player(place, has_ball=True)])
    for tick in range(2 * FLIGHT):
        if not touched and tick == len(flight):
            return False
        ball, velocity = moved(ball, velocity, 1 / RATE) if touched else flight[tick]
        frame = live.step(1 / RATE, ball, velocity, players=[cs.Player(place)])
        ball, velocity, touched = frame.ball, frame.ball_velocity, touched or bool(frame.events)
        if ball[2] < -0.23:
            return touched and not (abs(ball[0]) < 3.66 and ball[1] < 2.44)
        if frame.held or (touched and ball[2] > 3 and velocity[2] > 0):
            break
    return touched


def test_the_games_pro_saves_as_many_as_pythons(opened, exported):
    shots = np.random.default_rng(15).uniform((-10, 11, -3.5, 0.15, 17), (10, 22, 3.5, 2.3, 30), (300, 5))
    with opened(exported) as page:
        in_game, flights = zip(
            *json.loads(page.evaluate(SHOTS, [shots.tolist(), STILL, FLIGHT])), strict=True
        )
    keeper = cs.Keeper(level="pro")
    in_python = [
        saved_in_python(keeper, seed, shots[seed, :2], flight) for seed, flight in enumerate(flights)
    ]
    same = np.equal(in_game, in_python)
    print(f"\nThe game saves {sum(in_game)} of 300 and Python {sum(in_python)}; {same.sum()} are the same.")
    assert 0.4 < np.mean(in_python) < 0.9
    assert abs(np.mean(in_game) - np.mean(in_python)) <= 0.03 and same.mean() >= 0.95


def test_a_click_and_a_flick_each_play_a_shot_to_a_result(opened, exported):
    with opened(exported) as page:
        page.select_option("#level", "perfect")
        page.evaluate("play(1)")
        page.mouse.click(*page.evaluate(ON_SCREEN, [1.0, 1.2, 0.0]))
        shot = page.evaluate("play(1.5), example.game.state.shot")
        assert [shot["x"], shot["y"], shot["speed"]] == pytest.approx([1.0, 1.2, 24], abs=0.03)
        assert page.text_content("h1") == "Caught"
        assert page.text_content("#score") == "Goals 0 · Saves 1 · Misses 0"

        page.select_option("#level", "beginner")
        page.select_option("#mode", "penalty")
        page.evaluate("play(2)")
        start, end = (np.array(page.evaluate(ON_SCREEN, at)) for at in ([0, RADIUS, 11], [-3.2, 2.0, 0]))
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*(start + end) / 2 + (40, -20))
        page.mouse.move(*end)
        page.mouse.up()
        shot = page.evaluate("play(2.2), example.game.state.shot")
        assert [shot["x"], shot["y"]] == pytest.approx([-3.2, 2.0], abs=0.03)
        assert shot["speed"] != 24 and shot["curl"] > 0.1
        assert page.text_content("h1") == "Goal!"
        assert page.text_content("#score") == "Goals 1 · Saves 0 · Misses 0"
        assert page.evaluate("frames_(1, 16), renderer.info.render.triangles") > 10_000
        assert page.console_errors == []


def test_rewinding_gives_the_same_frames_and_takes_back_a_shot(opened, exported):
    with opened(exported) as page:
        rewound = page.evaluate(REWOUND)
        assert 8 <= rewound.pop("remembered") < 8.2
        assert rewound == {"scrubbed": [], "again": [], "count": 769, "rounds": 1, "forgotten": True}

        page.evaluate("play(1), example.game.shoot(6, 1, 25), play(1.5)")
        assert page.text_content("#score") == "Goals 0 · Saves 0 · Misses 1"
        page.keyboard.down("r")
        page.evaluate("play(1.1)")
        page.keyboard.up("r")
        page.evaluate("play(3)")
        assert page.text_content("h1") == "Beat the keeper"
        assert page.text_content("#score") == "Goals 0 · Saves 0 · Misses 0"

        page.click("#scrub", force=True)  # In its middle.
        tick, latest = page.evaluate("[example.game.state.tick, example.game.latest]")
        assert tick == pytest.approx(latest / 2, abs=10)
        assert page.evaluate("play(1), example.game.state.tick") > tick + 100
        assert page.console_errors == []


def test_the_games_ball_goes_where_it_is_aimed_and_meets_the_frame_and_the_net(opened, exported):
    with opened(exported) as page:
        for shot in [(3.3, 2.1, 34, 0), (-2, 0.2, 15, 0), (0, 1, 25, 0.3)]:
            flown = json.loads(page.evaluate(UNOPPOSED, shot))
            path = np.array(flown["path"])
            assert np.linalg.norm(path - (*shot[:2], 0), axis=1).min() < 0.03
            assert flown["goal"] and path[:, 2].min() > -2.6 and path[:, 1].min() > RADIUS - 0.01
        assert path[:, 0].max() > 0.3  # It starts to the right, and curls back.
        for shot in [(3.72, 1, 34, 0), (0, 2.5, 34, 0)]:
            flown = json.loads(page.evaluate(UNOPPOSED, shot))
            assert flown["hitFrame"] and not flown["goal"] and flown["path"][-1][2] > 1
        for shot in [(4.2, 1, 25, 0), (0, 2.9, 15, 0)]:
            assert not json.loads(page.evaluate(UNOPPOSED, shot))["goal"]


def test_a_users_character_is_drawn_with_his_hands_on_a_caught_ball(opened, exported_hero):
    with opened(exported_hero) as page:
        page.select_option("#level", "perfect")
        for target in [(1.9, 1.4), (-0.4, 1.7), (-1.5, 0.5)]:
            result, wrists = page.evaluate(HANDS_AT_A_CATCH, [*target, ["m:LeftHand", "m:RightHand"]])
            print(f"\nHis wrists are {np.round(wrists, 3)} m from the ball's centre.")
            assert result == "caught"
            assert RADIUS < min(wrists) <= max(wrists) < RADIUS + 0.12  # A palm's length from its skin.
        assert page.evaluate("frames_(1, 16), renderer.info.memory.textures") > 0
        assert page.console_errors == []


def test_with_no_export_the_page_says_how_to_make_one(opened, tmp_path):
    with opened(tmp_path, until="document.querySelector('h1').textContent == 'No keeper'") as page:
        assert "cleansheet export -o" in page.text_content("#detail")


@pytest.mark.parametrize("export", ["exported", "exported_hero"])
def test_the_manuals_page_is_under_30_lines_and_he_saves_in_it(
    page, threejs_example, tmp_path, request, export
):
    (lines,) = re.findall(r"```html\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(lines.splitlines()) < 30
    (tmp_path / "index.html").write_text(lines, encoding="utf-8")
    (tmp_path / "favicon.ico").touch()
    (tmp_path / "keeper").symlink_to(request.getfixturevalue(export))
    (tmp_path / "node_modules").symlink_to(threejs_example / "node_modules")
    command = [sys.executable, "-u", "-m", "http.server", "-b", "127.0.0.1", "-d", tmp_path, "0"]
    with visiting(page, command, "document.querySelector('canvas')"):
        page.evaluate("play(1)")
        page.mouse.click(600, 300)
        ball, hand = page.evaluate("""() => {
          play(1.3), frames_(1, 16);
          const ball = scene.children[1].position;
          let hand;
          scene.traverse(node => node.name.endsWith("LeftHand") && (hand = node));
          return [ball.toArray(), hand.getWorldPosition(ball.clone()).toArray()];
        }""")
        assert ball[0] > 1 and 0 < ball[2] < 3 and np.linalg.norm(np.subtract(ball, hand)) < 0.25
        assert page.evaluate("renderer.info.render.triangles") > 1000
        assert page.console_errors == []
