"""The web server behind every page: on this machine only, closed to other sites, and stopped by Ctrl-C."""

import contextlib
import html
import io
import re
import sys
import time
import webbrowser
from collections.abc import Iterator

import viser
from websockets.datastructures import Headers

from cleansheet.app import bridge
from cleansheet.errors import require_number

HOST = "127.0.0.1"
DEFAULT_PORT = 8080
_HIGHEST_PORT = 65000  # Leaves room above it to look for a free one.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")  # Any port, since ssh may forward one.
_ACCENT = (46, 184, 114)
_MOST_LATE = 0.25  # s: a loop further behind than this stops trying to catch up.


@contextlib.contextmanager
def serve(title: str, *, port: int = DEFAULT_PORT, browser: bool = False) -> Iterator[viser.ViserServer]:
    """A viser server with Y up, on `port` or the next free one (0 is any). Ctrl-C leaves the block quietly.

    The address is printed to standard error, and with `browser` it is opened.
    """
    require_number("The port", port, low=0, high=_HIGHEST_PORT)
    with contextlib.redirect_stdout(io.StringIO()):  # viser prints a banner, even when not verbose.
        server = bridge.start(host=HOST, port=port, label=title, refusal=_refusal)
    try:
        server.scene.set_up_direction("+y")
        server.gui.configure_theme(
            dark_mode=True, show_logo=False, show_share_button=False, brand_color=_ACCENT
        )
        if port not in (0, server.get_port()):
            print(f"Port {port} is busy, so this is on port {server.get_port()}.", file=sys.stderr)
        print(f"{title}: open {address(server)} (Ctrl-C stops it)", file=sys.stderr, flush=True)
        if browser:
            webbrowser.open(address(server))
        yield server
    except KeyboardInterrupt:
        pass
    finally:
        with contextlib.suppress(KeyboardInterrupt), contextlib.redirect_stdout(io.StringIO()):
            server.stop()


def _refusal(headers: Headers) -> str:
    """Why a request is not answered, or nothing.

    A browser lets any site open a socket to this machine, and names that site in `Origin`. A site that
    points its own name at this machine (DNS rebinding) shows in `Host`.
    """
    host = ",".join(headers.get_all("Host")).lower()
    if not _OWN_HOST.fullmatch(host):
        return f"Open this page as {HOST} or localhost."
    if any(origin.lower() != f"http://{host}" for origin in headers.get_all("Origin")):
        return "Only cleansheet's own page may use this server."
    return ""


def address(server: viser.ViserServer) -> str:
    return f"http://{HOST}:{server.get_port()}"


def ticks(rate: float = 60.0) -> Iterator[float]:
    """Yields the step, `1 / rate` seconds, `rate` times a second for ever. It sleeps in between."""
    step = 1.0 / rate
    due = time.perf_counter()
    while True:
        yield step
        now = time.perf_counter()
        due = max(due + step, now - _MOST_LATE)
        time.sleep(max(due - now, 0.0))


def note(text: str) -> str:
    """`text` as a paragraph of the panel, for `gui.add_html`."""
    return f'<div style="padding:0.2em 0.75em 0.6em;font-size:0.85em">{as_text(text)}</div>'


def as_text(text: str) -> str:
    """`text` for `gui.add_html`, where it shows letter for letter. Never give a file's words to Markdown."""
    return f'<span style="white-space:pre-wrap;overflow-wrap:anywhere">{html.escape(text)}</span>'
