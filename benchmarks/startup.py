"""Commands as whole processes: the first run, which compiles, and then warm: python benchmarks/startup.py"""

import tempfile
from pathlib import Path

from timing import command, verdict


def main(scratch):
    save, cache = ("save", 3, 2, "-o", scratch / "s.glb"), {"CLEANSHEET_CACHE": str(scratch / "cache")}
    print(f"{'save 3 2 -o s.glb, first run':44} {command(*save, **cache)}", flush=True)
    for name, arguments, under in (("save 3 2 -o s.glb", save, 2.0), ("--help", ["--help"], 0.3)):
        best = min(command(*arguments, **cache) for _ in range(3))
        print(f"{name:44} {best}{verdict(f'{under:g} s', best.wall < under)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
