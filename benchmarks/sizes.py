"""Time and memory at a usual size and at ten times that: python benchmarks/sizes.py [FOLDER]

The folder is that of CMU subject 16, for the motion graph. The rest is a built-in dive on 52 joints.
"""

import tempfile
from pathlib import Path

from editing import goals
from recorded import diving, enlarged, subject_16
from timing import cost, report

from cleansheet.editing import Recipe, apply_recipe
from cleansheet.editing.retarget import retarget
from cleansheet.formats import load, write
from cleansheet.motion.humanoid import standard_skeleton
from cleansheet.synthesis import MotionGraph


def show(work, frames, function, *, rounds=2):
    seconds, megabytes = cost(function, rounds=rounds)
    report(f"{work}, {frames:,} frames", seconds, note=f" {megabytes:6.1f} MB")


def main(scratch):
    for suffix in (".bvh", ".glb"):
        for seconds in (25, 250):
            write(diving(seconds, 120), path := scratch / f"dive{suffix}")
            show(f"Loading {suffix}", 120 * seconds, lambda path=path: load(path))
    short = standard_skeleton(1.6)
    for seconds in (25, 250):
        clip = diving(seconds, 120)
        show("Retargeting", 120 * seconds, lambda clip=clip: retarget(clip, short))
    for seconds in (5, 50):
        clip = diving(seconds, 60)
        recipe = Recipe([goals(clip)])
        show("Spacetime editing", 60 * seconds, lambda r=recipe, clip=clip: apply_recipe(r, clip), rounds=1)
    clips = subject_16()
    for frames in (2_000, 20_000):
        database = enlarged(clips, frames, seed=0)
        show("Building a graph", frames, lambda database=database: MotionGraph.of(database), rounds=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
