import contextlib
import http.client
import socket
import time
from itertools import islice

import pytest
from viser import _messages

from cleansheet.app import bridge
from cleansheet.app.server import as_text, serve, ticks
from cleansheet.errors import InputError


def test_it_listens_on_loopback_only_and_cannot_be_asked_for_a_tunnel():
    with serve("test", port=0) as server:
        assert server.get_host() == "127.0.0.1"
        socket.create_connection(("127.0.0.1", server.get_port())).close()
        handlers = server._websock_server._incoming_handlers
        assert _messages.GuiUpdateMessage in handlers and _messages.ShareUrlRequest not in handlers


SOCKET = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.mark.parametrize(("kind", "welcome"), [({}, 200), (SOCKET, 101)], ids=["request", "socket"])
def test_only_the_page_s_own_host_and_origin_are_answered(kind, welcome):
    with serve("test", port=0) as server:
        port = server.get_port()

        def status(host, origin=None):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            connection.request(
                "GET", "/", headers=kind | {"Host": host} | ({"Origin": origin} if origin else {})
            )
            with contextlib.closing(connection):
                return connection.getresponse().status

        own = f"127.0.0.1:{port}"
        for host in (own, f"localhost:{port}", "localhost:9000"):  # The last is a forwarded port.
            assert status(host) == status(host, f"http://{host}") == welcome
        for origin in (
            "http://site.example",
            "null",
            f"http://127.0.0.1:{port + 1}",
            f"http://{own}.example",
        ):
            assert status(own, origin) == 403
        for host in (f"site.example:{port}", f"localhost.example:{port}", f"{own}.example", ""):
            assert status(host) == status(host, f"http://{host}") == 403


def test_a_busy_port_is_passed_over_and_said_so(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = taken.getsockname()[1]
        with serve("test", port=busy) as server:
            assert server.get_port() > busy
            said = capsys.readouterr()
            assert f"Port {busy} is busy" in said.err and f"127.0.0.1:{server.get_port()}" in said.err
            assert said.out == ""


@pytest.mark.parametrize("port", [-1, 70000])
def test_an_impossible_port_is_refused(port):
    with pytest.raises(InputError, match="port must be between"), serve("test", port=port):
        pass


def test_the_browser_is_opened_only_when_asked(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with serve("test", port=0), serve("test", port=0, browser=True) as server:
        assert opened == [f"http://127.0.0.1:{server.get_port()}"]


def test_a_new_tab_is_sent_only_the_last_call_of_each_key():
    with serve("test", port=0) as server:
        for number in range(50):
            bridge.call(server, "show", number, key=str(number % 2))
        kept = server._websock_server._broadcast_buffer.message_from_id.values()
        sources = [message.source for message in kept if isinstance(message, bridge.RunJavascriptMessage)]
    assert sources[1:] == ["cleansheet.show(...[48])", "cleansheet.show(...[49])"]


def test_ticks_keep_their_rate_and_forget_a_long_stall(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: now.__setitem__(0, now[0] + seconds))
    clock = ticks(50)
    for _ in islice(clock, 101):
        now[0] += 0.005
    assert now[0] == pytest.approx(2.005)
    now[0] = 100.0
    assert list(islice(clock, 50)) == [0.02] * 50 and now[0] > 100.7


def test_a_name_is_text():
    assert "<img" not in as_text("<img src=x>") and "&lt;img src=x&gt;" in as_text("<img src=x>")
