"""The fixtures that other tests trust must be able to see a fault."""

import json
import struct
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from toolchain import is_outside

PAGE = """<link rel="icon" href="data:,"><canvas></canvas><script>
const gl = document.querySelector("canvas").getContext("webgl2");
gl.clearColor(0, 1, 0, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
var pixel = new Uint8Array(4);
gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
console.log("harmless");
console.error("logged");
throw new Error("thrown");
</script>"""


def test_the_page_draws_webgl_and_records_errors_and_requests(page, tmp_path):
    (tmp_path / "index.html").write_text(PAGE)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        page.goto(url)
        server.shutdown()
    assert page.evaluate("Array.from(pixel)") == [0, 255, 0, 255]
    assert page.console_errors == ["logged", "thrown"]
    assert page.requested_urls == [url]
    assert page.outside_urls == []


@pytest.mark.parametrize(
    ("url", "outside"),
    [
        ("ws://127.0.0.1:8080/", False),
        ("http://[::1]/", False),
        ("blob:http://localhost/1", False),
        ("https://fonts.invalid/a.woff", True),
        ("http://localhost.invalid/", True),
    ],
)
def test_which_addresses_are_outside(url, outside):
    assert is_outside(url) == outside


def test_the_validator_tells_good_from_bad(validate_glb, tmp_path):
    def errors(node):
        text = json.dumps({"asset": {"version": "2.0"}, "nodes": [node]}).encode().ljust(128)
        header = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON")
        (tmp_path / "a.glb").write_bytes(header + text)
        return validate_glb(tmp_path / "a.glb")

    assert errors({"rotation": [0, 0, 0, 1]}) == []
    assert errors({"rotation": [0, 0, 0, 0.5]})[0].startswith("ROTATION_NON_UNIT /nodes/0/rotation")
    (tmp_path / "b.glb").write_text("not a model")
    assert validate_glb(tmp_path / "b.glb")
