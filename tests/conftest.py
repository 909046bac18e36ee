import os
from pathlib import Path

import pytest
import toolchain
from hypothesis import settings
from playwright.sync_api import sync_playwright

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

CHROMIUM_FLAGS = (
    *("--use-gl=angle", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"),  # WebGL with no GPU.
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, " + ", ".join(f"EXCLUDE {host}" for host in toolchain.LOOPBACK),
)


@pytest.fixture(scope="session")
def data():
    """The folder of other people's motion and characters, which is not part of the project."""
    folder = Path(os.environ.get("CLEANSHEET_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("no test data: set CLEANSHEET_TEST_DATA")
    return folder


@pytest.fixture
def page():
    """A Playwright page in headless Chromium, with three lists that fill as it is used.

    `console_errors` has logged errors and uncaught exceptions, `requested_urls` every request and
    WebSocket, and `outside_urls` those among them that are not for this machine.
    """
    chromium = toolchain.find_chromium() or _missing("Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 960, "height": 600})
        page.console_errors, page.requested_urls, page.outside_urls = [], [], []

        def requested(request):
            page.requested_urls.append(request.url)
            if toolchain.is_outside(request.url):
                page.outside_urls.append(request.url)

        page.on("console", lambda entry: entry.type == "error" and page.console_errors.append(entry.text))
        page.on("pageerror", lambda error: page.console_errors.append(str(error)))
        page.context.on("request", requested)
        page.on("websocket", requested)
        yield page
        browser.close()


@pytest.fixture(scope="session")
def validate_glb():
    """A function from a GLB's path to the list of errors that the Khronos validator finds in it."""
    if not toolchain.has_validator():
        _missing("the Khronos glTF validator")
    return toolchain.gltf_errors


@pytest.fixture(scope="session")
def threejs_example():
    """The example's folder, with three installed in it."""
    if not toolchain.has_three():
        _missing("three")
    return toolchain.EXAMPLE


@pytest.fixture(scope="session")
def mono():
    """For tests that run `mcs` and `mono`."""
    if not toolchain.has_mono():
        _missing("Mono", "export-check")


def _missing(tool, target="test"):
    stop = pytest.fail if os.environ.get("CLEANSHEET_REQUIRE_TOOLS") else pytest.skip
    stop(f"{tool} is not installed: `make {target}` installs it where it can")
