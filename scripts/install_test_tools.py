"""Install what the browser and glTF tests need if that is possible, and say so if it is not.

`make test` runs this, and `make export-check` runs it with `--mono`, for the C# tests. System packages are
installed only by root; nothing asks for a password.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import toolchain

VALIDATOR_VERSION = "2.0.0-dev.3.10"
TIMEOUT = 900  # s for any one installer


def run(*command: str) -> bool:
    if not shutil.which(command[0]):
        return False
    print(*command, flush=True)
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, env=environment, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        return False
    return result.returncode == 0


def apt_install(*packages: str) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qq", "--yes", "--no-install-recommends", *packages)


def install_chromium() -> bool:
    if not toolchain.find_chromium() and not os.environ.get("CLEANSHEET_CHROMIUM"):
        apt_install("chromium")
        if not toolchain.find_chromium():
            run(sys.executable, "-m", "playwright", "install", "--no-shell", "chromium")
    return bool(toolchain.find_chromium())


def npm_install(project: Path, *packages: str) -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        apt_install("nodejs", "npm")
    options = "--no-save", "--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"
    run("npm", "install", "--prefix", str(project), *options, *packages)


def install_validator() -> bool:
    if not toolchain.has_validator():
        npm_install(toolchain.VALIDATOR.parents[1], f"gltf-validator@{VALIDATOR_VERSION}")
    return toolchain.has_validator()


def install_three() -> bool:
    if not toolchain.has_three():
        npm_install(toolchain.EXAMPLE)
    return toolchain.has_three()


def install_mono() -> bool:
    if not toolchain.has_mono():
        apt_install("mono-mcs")
    return toolchain.has_mono()


if __name__ == "__main__":
    if "--mono" in sys.argv and not install_mono():
        print("Skipping the C# tests: they need Mono and its compiler, mcs.")
    if not install_chromium():
        print("Skipping the browser tests: install Chromium, or set CLEANSHEET_CHROMIUM to its path.")
    if not install_validator():
        print("Skipping the Khronos validator's checks: they need Node.js, npm and the npm registry.")
    if not install_three():
        print("Skipping the three.js example's tests: they need Node.js, npm and the npm registry.")
