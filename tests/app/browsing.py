"""Driving a page whose server is in the test's own process."""

import time

from cleansheet.app.server import address

PATIENCE = 120  # s: a cold kernel cache, and WebGL with no graphics card.


def enter(page, server, *, drawn=False):
    """Unless it is `drawn`, the scene is only kept up to date. In software, drawing is most of the cost."""
    page.set_default_timeout(1000 * PATIENCE)
    page.goto(f"{address(server)}/?fixedDpr=0.3")
    page.add_style_tag(content=".mantine-Notifications-root { display: none }")  # "No graphics card".
    page.wait_for_function("window.cleansheet?.viewer().cameraControl")
    if not drawn:
        page.evaluate("cleansheet.viewer().camera.layers.disableAll()")


def run_until(page, tick, condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)
        tick(0.05)


def download(page, tick, button, folder):
    """The file that pressing `button` gives."""
    downloads = []
    page.once("download", lambda download: downloads.append(download))
    page.get_by_role("button", name=button, exact=True).click()
    run_until(page, tick, lambda: downloads)
    downloads[0].save_as(path := folder / downloads[0].suggested_filename)
    return path


_SLOW_DOWN = """name => {
    const frame = requestAnimationFrame.bind(window), {camera, nodeRefFromName} = cleansheet.viewer();
    window.requestAnimationFrame = call => setTimeout(() => frame(call), 250);
    window.sightings = [];
    const look = () => {
        let root = null;
        nodeRefFromName[name].traverse(part => root ??= part.skeleton?.bones[0]);
        const place = root.getWorldPosition(camera.position.clone()), far = place.length();
        camera.updateMatrixWorld();
        const {x, y, z} = place.project(camera);
        sightings.push([far, Math.max(Math.abs(x), Math.abs(y)), z]);
        requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
}"""


def assert_in_view_at_four_frames_a_second(page, node, step, *, steps, metres):
    """The figure under `node` goes further than `metres` in some `steps`, and is in every frame."""
    page.wait_for_function(
        "name => cleansheet.viewer().nodeRefFromName[name]?.getObjectByProperty('isBone', true)", arg=node
    )
    page.evaluate(_SLOW_DOWN, node)
    for _ in range(steps):
        step()
        page.wait_for_timeout(1500 / steps)
    page.wait_for_function(
        "metres => sightings.length > 4 && sightings.at(-1)[0] > metres", arg=metres, polling=50
    )
    assert all(off_centre < 0.8 and depth < 1.0 for _, off_centre, depth in page.evaluate("sightings"))
