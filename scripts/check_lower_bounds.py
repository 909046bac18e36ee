"""Run the product with every dependency at its lower bound: python scripts/check_lower_bounds.py [FOLDER]

It makes an environment, which is kept if FOLDER is given, and runs `--help`, `save` and `play` in it. The
extras are installed at their bounds too. Every kernel is compiled anew, so it takes some minutes.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

from check_wheel import ROOT, check_play, check_save

FOR_DEVELOPERS = ("dev", "bench")


def lowest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [needs for name, needs in project["optional-dependencies"].items() if name not in FOR_DEVELOPERS]
    wanted = [need for needs in (project["dependencies"], *extras) for need in needs]
    return [re.sub(r">=([^,;]+)[^;]*", r"==\1", need) for need in wanted]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(sys.argv[1] if sys.argv[1:] else scratch).resolve()
        venv.create(home, with_pip=True)
        programs = home / ("Scripts" if os.name == "nt" else "bin")
        environment = os.environ | {"PYTHONPATH": "", "CLEANSHEET_CACHE": str(home / "cache")}
        print("Installing", *lowest())
        install = [programs / "python", "-m", "pip", "install", "--quiet", ROOT, *lowest()]
        subprocess.run(install, env=environment, check=True)
        program = programs / "cleansheet"
        subprocess.run([program, "--help"], env=environment, check=True)
        check_save(program, Path(scratch), environment)
        check_play(program, Path(scratch), environment)


if __name__ == "__main__":
    main()
