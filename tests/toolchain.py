"""The outside programs that some tests need: Chromium, the Khronos glTF validator, three.js and Mono."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

VALIDATOR = Path(__file__).parents[1] / "node_modules" / "gltf-validator"
EXAMPLE = Path(__file__).parents[1] / "examples" / "threejs"
LOOPBACK = ("127.0.0.1", "localhost", "::1")

_CHROMIUMS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_VALIDATE = """
const [validator, file] = process.argv.slice(1);
require(validator)
  .validateBytes(new Uint8Array(require("fs").readFileSync(file)), { maxIssues: 0 })
  .then(report => report.issues.messages, error => [{ severity: 0, code: "UNREADABLE", message: `${error}` }])
  .then(messages => console.log(JSON.stringify(messages.filter(message => message.severity === 0))));
"""


def find_chromium():
    """The program named by CLEANSHEET_CHROMIUM, else one on PATH, else Playwright's own, else None."""
    if chosen := os.environ.get("CLEANSHEET_CHROMIUM"):
        return shutil.which(chosen)
    if found := next(filter(None, map(shutil.which, _CHROMIUMS)), None):
        return found
    with sync_playwright() as playwright:
        return shutil.which(playwright.chromium.executable_path)


def has_validator():
    return bool(shutil.which("node")) and VALIDATOR.is_dir()


def has_three():
    return bool(shutil.which("node")) and (EXAMPLE / "node_modules" / "three").is_dir()


def has_mono():
    return bool(shutil.which("mono") and shutil.which("mcs"))


def gltf_errors(path):
    """What the Khronos validator counts as errors in a file, one line each."""
    command = ["node", "-e", _VALIDATE, str(VALIDATOR), str(Path(path).resolve())]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout
    return [f"{error['code']} {error.get('pointer', '')}: {error['message']}" for error in json.loads(output)]


def is_outside(url):
    """Whether fetching `url` would leave this machine."""
    parts = urlsplit(url)
    return parts.scheme not in ("data", "blob", "about", "file") and parts.hostname not in LOOPBACK
