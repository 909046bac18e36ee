"""`make bench`: python benchmarks/run.py [NAME...]

Each benchmark has a process of its own, with one thread for linear algebra. The run fails if one of them
breaks or disagrees with its peer. A missed target is only printed, since it depends on the machine.
"""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path

BENCHMARKS = {
    "bvh": (),
    "kinematics": (),
    "matching": (),
    "ik": (),
    "physics": ("speed",),
    "keeper": (),
    "export": (),
    "release": (),
    "ball": (),
    "sizes": (),
    "startup": (),
    "evaluation": ("drill", "measured"),
    "baking": (),
}
ON_REQUEST = ("release", "baking")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def main(names):
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"There is no benchmark {unknown[0]!r}. Choose from {', '.join(BENCHMARKS)}.")
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    began, failed = time.perf_counter(), []
    for name in names or [name for name in BENCHMARKS if name not in ON_REQUEST]:
        print(f"\n== {name}", flush=True)
        line = [sys.executable, Path(__file__).with_name(f"{name}.py"), *BENCHMARKS[name]]
        if subprocess.run(line, env=os.environ | ONE_THREAD, check=False).returncode:
            failed.append(name)
    if not names:
        print(
            "\nThe `release` and `baking` take minutes more, so they are run by name: make bench ARGS=baking"
        )
    print(f"\nDone in {time.perf_counter() - began:.0f} s.")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
