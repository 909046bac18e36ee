"""Our own scripts in viser's page, and messages to and from them.

viser's API poses a skin with two messages for each bone of each material, and has no textures on it and
nothing drawn over the canvas. This module and the scripts are all that touches viser's private parts.
"""

import contextlib
import dataclasses
import json
import weakref
from collections.abc import Callable, Iterator, Sequence
from http import HTTPStatus
from importlib import resources
from importlib.resources.abc import Traversable
from typing import Any
from unittest import mock

import viser
from viser import _messages
from websockets.asyncio import server as sockets
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

_installed: "weakref.WeakSet[viser.ViserServer]" = weakref.WeakSet()


@dataclasses.dataclass
class RunJavascriptMessage(_messages.RunJavascriptMessage):
    """viser keeps every script for tabs yet to open. Of these it keeps the last with each key.

    The page knows a message by its class's name.
    """

    key: str

    def redundancy_key(self) -> str:
        return f"cleansheet:{self.key}"


@dataclasses.dataclass
class CleansheetMessage(_messages.Message, include_in_scene_serialization=False):
    """What a script gave to `cleansheet.send`."""

    data: Any


def run(server: viser.ViserServer, key: str, source: str) -> None:
    """Run JavaScript in every tab. A tab that opens later runs the last `source` of each `key`."""
    if server not in _installed:
        _installed.add(server)
        run(server, "bridge", resources.files("cleansheet.app").joinpath("bridge.js").read_text("utf-8"))
    server._websock_server.queue_message(RunJavascriptMessage(source, key))


def call(server: viser.ViserServer, function: str, *arguments: object, key: str = "") -> None:
    """Call `cleansheet.<function>` in the page. The arguments go as JSON, so text stays text."""
    run(server, f"{function}:{key}", f"cleansheet.{function}(...{json.dumps(arguments)})")


def open_page(
    server: viser.ViserServer, folder: Traversable, scripts: Sequence[str], *details: object
) -> None:
    """Run a folder's `scripts` as one, and give their `cleansheet.start` an element and the `details`.

    The element is made of the folder's page.html and page.css.
    """
    run(server, "page", "\n".join((folder / f"{name}.js").read_text("utf-8") for name in scripts))
    call(
        server, "open", *((folder / name).read_text("utf-8") for name in ("page.html", "page.css")), *details
    )


class Display:
    """Gives each part of a page to the page's `cleansheet.show` when it changes."""

    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        self._sent: dict[str, object] = {}

    def set(self, part: str, value: object, *, again: bool = False) -> None:
        """With `again` it is sent even if unchanged, to replace what a user has put in a control."""
        if again or part not in self._sent or self._sent[part] != value:
            self._sent[part] = value
            call(self._server, "show", part, value, key=part)


@contextlib.contextmanager
def busy(server: viser.ViserServer, doing: str) -> Iterator[None]:
    """If the block takes long, as when kernels compile, the page says what it is `doing` and for how long."""
    call(server, "busy", doing)
    try:
        yield
    finally:
        call(server, "busy", None)


def listen(server: viser.ViserServer, receive: Callable[[Any, int], None]) -> None:
    """Have `receive` called, on the server's thread, with whatever a page sends and that page's id.

    It must not block.
    """
    server._websock_server.register_handler(
        CleansheetMessage, lambda tab, message: receive(message.data, tab)
    )


def start(*, host: str, port: int, label: str, refusal: Callable[[Headers], str]) -> viser.ViserServer:
    """A server that answers 403 to any request or socket for whose headers `refusal` gives a reason.

    viser has no option for that, so the call with which it starts to listen is wrapped.
    """
    serve = sockets.serve

    def guarded(*arguments: Any, process_request: Any, **options: Any) -> sockets.serve:
        def check(connection: sockets.ServerConnection, request: Request) -> Response | None:
            reason = refusal(request.headers)
            if reason:
                return connection.respond(HTTPStatus.FORBIDDEN, f"{reason}\n")
            return process_request(connection, request)  # type: ignore[no-any-return]

        return serve(*arguments, process_request=check, **options)

    with mock.patch.object(sockets, "serve", guarded):
        server = viser.ViserServer(host=host, port=port, label=label, verbose=False)
    # With its button hidden, viser would still open a public tunnel for a page that asked.
    server._websock_server.unregister_handler(_messages.ShareUrlRequest)
    return server
