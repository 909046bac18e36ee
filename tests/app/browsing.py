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
