"""Check the wheel as a user would get it: make wheel-check

It must hold every file of the package. Installed read-only outside the checkout, it must make a save, serve
the game and export him. The dependencies, the compiled kernels and the libraries are this environment's, so
that it is quick.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import urllib.request
import zipfile
from pathlib import Path

from cleansheet import load
from cleansheet.geometry import jit

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"
PATIENCE = 600.0  # s for one command, which may have to compile every kernel


def require(condition, complaint):
    if not condition:
        sys.exit(f"The wheel fails: {complaint}")


def pip(command, *arguments):
    options = ("--quiet", "--disable-pip-version-check", "--no-deps")
    subprocess.run([sys.executable, "-m", "pip", command, *options, *arguments], check=True)


def files_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def check_contents(wheel):
    wanted = {
        name for name in files_in(SOURCE) if name.startswith("cleansheet/") and "__pycache__" not in name
    }
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    require(held == wanted, f"it lacks {sorted(wanted - held)} and should not have {sorted(held - wanted)}")
    data = sum(not name.endswith(".py") for name in held)
    print(f"{wheel.name}: {wheel.stat().st_size >> 10} kB, with all {data} data files")


def lend_kernels(site, cache):
    """Numba files a kernel under its source's folder and date, so both are carried over to the copy."""

    def shelf(source):
        place = hashlib.sha1(str(source.parent).encode()).hexdigest()
        return Path("kernels", jit.source_digest(ours), f"{source.parent.name}_{place}")

    for ours in SOURCE.rglob("*.py"):
        if (compiled := jit.cache_folder() / shelf(ours)).is_dir():
            theirs = site / ours.relative_to(SOURCE)
            shutil.copystat(ours, theirs)
            shutil.copytree(compiled, cache / shelf(theirs), dirs_exist_ok=True)
    for program in jit.cache_folder().glob("libraries/*/runtime.bc"):  # The wheel must still link it.
        shutil.copytree(
            program.parent,
            cache / "libraries" / program.parent.name,
            ignore=lambda _, names: set(names) - {"runtime.bc"},
        )


def check_save(program, folder, environment):
    command = [program, "save", "3", "2", "-o", "s.glb"]
    subprocess.run(command, cwd=folder, env=environment, timeout=PATIENCE, check=True)
    require(load(folder / "s.glb").duration > 1.0, "s.glb holds no save")


def check_export(program, folder, environment):
    command = [program, "export", "-o", "keeper"]
    subprocess.run(command, cwd=folder, env=environment, timeout=PATIENCE, check=True)
    steps = "(await load()).keeper().step(0.1, { ball: [0, 0.11, 11] }).time"
    script = f"import {{ load }} from './keeper/cleansheet.mjs'; console.log({steps})"
    said = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=folder)
    require(float(said) == 0.1, "the exported keeper does not step")


def check_play(program, folder, environment):
    command = [program, "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE) as game:
        watchdog, said = threading.Timer(PATIENCE, game.kill), ""
        watchdog.start()
        try:
            while "Ready." not in said and (line := game.stderr.readline()):
                said += line.decode(errors="replace")
            require("Ready." in said and "Traceback" not in said, f"the game did not start:\n{said}")
            address = re.search(r"http://127\.0\.0\.1:\d+", said)[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(address, timeout=60) as response:
                require(b"<html" in response.read().lower(), "the game serves no page")
            print("The game starts, and serves its page.")
        finally:
            watchdog.cancel()
            game.kill()


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        site, cache = scratch / "site", scratch / "cache"
        pip("wheel", "--wheel-dir", scratch, ROOT)
        (wheel,) = scratch.glob("*.whl")
        check_contents(wheel)
        pip("install", "--no-compile", "--target", site, wheel)
        lend_kernels(site, cache)
        for path in (site, *site.rglob("*")):
            path.chmod(path.stat().st_mode & ~0o222)

        environment = os.environ | {"PYTHONPATH": str(site), "CLEANSHEET_CACHE": str(cache)}
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        ask = [sys.executable, "-c", "import cleansheet; print(cleansheet.__file__)"]
        found = os.fsdecode(subprocess.check_output(ask, cwd=scratch, env=environment))
        require(found.startswith(str(site)), f"Python imports {found} in its place")

        installed, program = files_in(site), shutil.which("cleansheet", path=site / "bin")
        require(program, "it installs no command")
        check_save(program, scratch, environment)
        check_play(program, scratch, environment)
        check_export(program, scratch, environment)
        # The administrator can write anywhere, so the permissions alone prove nothing.
        require(files_in(site) == installed, "it writes inside its own folder")


if __name__ == "__main__":
    main()
