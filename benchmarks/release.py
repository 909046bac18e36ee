"""This checkout beside an earlier commit, in one run: python benchmarks/release.py [COMMIT]

Each side starts with an empty kernel cache, and they take turns. It needs git and a Unix.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from timing import command, compare, verdict

ROOT = Path(__file__).parents[1]
RELEASE = "96dc475"
FRAME = "from keeper import cs, frames; k = cs.Keeper(); frames(k, 1); print(frames(k, 1).mean())"


def checkouts(commit, folder):
    """The environment in which each side runs: ours, and then the commit's."""
    archive = subprocess.check_output(["git", "archive", commit, "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as sources:
        sources.extractall(folder, filter="data")
    return [
        {"PYTHONPATH": str(root / "src"), "CLEANSHEET_CACHE": str(folder / cache)}
        for root, cache in ((ROOT, "ours"), (folder, "theirs"))
    ]


def best(measure, sides, rounds):
    times = [[measure(side) for side in sides] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def at_most(work, ours, peer, theirs, share):
    print(f"{work:44} {ours:7.2f} s  {peer} {theirs:.2f} s, {ours / theirs:.2f} of it", end="")
    print(verdict(f"at most {share:g}", ours <= share * theirs), flush=True)


def main(commit=RELEASE):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sides = checkouts(commit, folder)

        def save(side):
            return command("save", 3, 2, "-o", folder / "s.glb", **side).wall

        def frame(side):
            return float(
                subprocess.check_output([sys.executable, "-c", FRAME], cwd=ROOT / "benchmarks", env=side)
            )

        def evaluate(side):
            return command("evaluate", "--shots", 10000, "--no-quality", **side).wall

        ours, theirs = best(save, sides, 1)
        at_most("The first `save`", ours, commit, theirs, 1.5)
        ours, theirs = best(save, sides, 5)
        at_most("A warm `save`", ours, commit, theirs, 1.0)
        ours, theirs = best(frame, sides, 4)
        compare("A frame with its pose, mean", ours, commit, theirs, target=3.0)
        for side in sides:
            command("evaluate", "--shots", 10, "--no-quality", **side)
        ours, theirs = best(evaluate, sides, 2)
        compare("`evaluate --shots 10000 --no-quality`", ours, commit, theirs, target=4.0)


if __name__ == "__main__":
    main(*sys.argv[1:])
