import numpy as np

from cleansheet.app.server import address, serve
from cleansheet.app.simulate import RATE, REACTIONS, SimulatePage
from cleansheet.motion import humanoid as h
from cleansheet.physics import Physique
from cleansheet.physics.tracking.take import Setup
from cleansheet.synthesis import simple_walk


def test_a_drag_shoves_him(page):
    clip = simple_walk(speed=0.0)
    with serve("simulate", port=0) as server:
        view = SimulatePage(server, clip, Physique.of(clip), Setup())
        page.goto(address(server))
        page.get_by_text("Drag from his body").wait_for(timeout=120_000)
        page.get_by_role("combobox").or_(page.get_by_role("textbox")).first.click()
        page.get_by_role("option", name=REACTIONS).click()
        for _ in range(60):  # The camera takes its place only once the scene is drawn.
            page.mouse.move(480, 230)
            page.mouse.down()
            page.mouse.move(130, 230, steps=4)
            page.mouse.up()
            page.wait_for_timeout(700)
            view.step(1 / RATE)
            if view.shoves:
                break
        # viser's own client logs one line about a passive listener whenever a drag starts.
        assert [line for line in page.console_errors if "passive event listener" not in line] == []
        assert page.outside_urls == []
        page.close()
        (joint, impulse), heights = view.shoves[0], []
        assert joint == h.CHEST and impulse[0] < -50  # The page's left is -X and +Z.
        for _ in range(int(8 * RATE)):
            view.step(1 / RATE)
            heights.append(view.body[h.HEAD, 5])
        assert np.min(heights) < 0.5 and heights[-1] > 1.5
