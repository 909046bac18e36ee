"""The three.js example's page for a pack, in Chromium. `pytest -s` prints what is measured."""

import subprocess
from contextlib import contextmanager

import numpy as np
import pytest

from cleansheet.keeper.pack import write_pack

# Frames are drawn on demand: without a GPU they would take the time of the measurements.
NO_FRAMES = "window.requestAnimationFrame = draw => { window.draw = draw; return 1; };"

# A palm is found from the posed bones, not from the index, and the ball counts only until it is touched.
NEAREST_PALM = """async ([targets, speed, blend]) => {
  const { Vector3 } = await import("three");
  const { game } = example, { keeper } = game;
  const at = name => keeper.object.getObjectByName(name).getWorldPosition(new Vector3());
  return targets.map(([x, y]) => {
    game.shoot(x, y, speed, { blend });
    const [from, velocity] = [game.ball.clone(), game.velocity.clone()];
    const flight = t => from.clone().addScaledVector(velocity, t).add(new Vector3(0, -4.905 * t * t, 0));
    const arrival = -from.z / velocity.z;
    let nearest = Infinity;
    game.update(arrival - 0.08);
    while (!game.shot.touched && game.shot.time < arrival) {
      game.update(0.001);
      for (const side of ["Left", "Right"]) {
        const palm = at(`${side}Hand`).lerp(at(`${side}HandMiddle1`), 0.7);
        nearest = Math.min(nearest, palm.distanceTo(flight(game.shot.time)));
      }
    }
    return [nearest, flight(arrival).distanceTo(new Vector3(x, y, 0))];
  });
}"""

WHOLE_SHOT = """async ([x, y, speed]) => {
  const { Vector3 } = await import("three");
  const { game } = example, { keeper } = game;
  const bones = Object.values(keeper.index.humanoid).slice(0, 22).map(name => keeper.bone(name));
  game.shoot(x, y, speed);
  const { shot } = game, kinds = new Set(), points = [];
  while (game.shot && points.length < 900) {
    game.update(1 / 30);
    kinds.add(keeper.move.kind);
    points.push(bones.map(bone => bone.getWorldPosition(new Vector3()).toArray()));
  }
  return { result: shot.result, kinds: [...kinds], points };
}"""


@pytest.fixture
def opened(page, threejs_example, tmp_path):
    """Opens the example on a pack's folder, as its own server gives it."""

    @contextmanager
    def open_on(folder, until="globalThis.example", path=""):
        command = ["node", threejs_example / "serve.js", folder, "0", tmp_path / "no export"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.set_default_timeout(180_000)
                page.add_init_script(NO_FRAMES)
                page.goto(server.stdout.readline().strip() + path)
                page.wait_for_function(until, polling=200)
                yield page
            finally:
                server.terminate()
        assert page.outside_urls == []

    return open_on


def test_a_hand_comes_within_15_cm_of_the_ball(opened, folder):
    targets = np.random.default_rng(7).uniform((-3.3, 0.15), (3.3, 2.2), (100, 2)).tolist()
    with opened(folder) as page:
        within = {}
        for blend in (True, False):
            centre, stray = np.transpose(page.evaluate(NEAREST_PALM, [targets, 19, blend]))
            assert stray.max() < 1e-6
            within[blend] = int((centre < 0.15).sum()), int((centre - 0.11 < 0.15).sum())
            print(f"\nBlend {blend}: centre, surface {within[blend]}; furthest centre {centre.max():.3f} m")
        assert within[True][0] >= 95
        assert within[False][1] >= 95
        assert page.console_errors == []


@pytest.mark.parametrize("fixed", [False, True], ids=["root motion", "in place"])
def test_he_saves_gets_up_and_goes_home_without_a_pop(opened, folder, in_place, tmp_path, fixed):
    if fixed:
        folder = write_pack(in_place, tmp_path)[0].parent
    shots = {(2.3, 1.2, 18): "caught", (-1.2, 1.2, 24): "parried", (3.2, 1.9, 34): "goal", (5, 1, 20): "wide"}
    with opened(folder) as page:
        for shot, result in shots.items():
            played = page.evaluate(WHOLE_SHOT, shot)
            points = np.array(played["points"])
            assert played["result"] == result
            assert "get_up" in played["kinds"] or abs(shot[0]) < 2 or result == "wide"
            assert result == "wide" or {"shuffle", "idle"} <= set(played["kinds"])
            assert ("get_up" in played["kinds"]) == (points[:, 0, 1].min() < 0.4)
            assert np.linalg.norm(points[-1, 0] - points[0, 0]) < 0.15
            assert np.linalg.norm(np.diff(points[:, 0], 2, axis=0), axis=1).max() < 0.12
            assert points[..., 1].min() > -0.05
        assert page.console_errors == []


def test_a_click_shoots_and_the_page_draws_the_result(opened, folder):
    with opened(folder) as page:
        page.evaluate("draw(0)")
        page.mouse.click(560, 250)
        page.evaluate("example.game.update(1.5), draw(0)")
        assert page.text_content("h1") == "Caught"
        assert page.text_content("#score") == "Goals 0 · Saves 1"
        assert page.evaluate("example.renderer.info.render.triangles") > 10_000
        assert page.console_errors == []


def test_with_no_pack_the_page_says_how_to_make_one(opened, tmp_path):
    with opened(tmp_path, "document.querySelector('h1').textContent == 'No pack'", "pack.html") as page:
        assert "cleansheet pack -o" in page.text_content("header p")
