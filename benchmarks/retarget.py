"""Foot skate and speed of retargeting: python benchmarks/retarget.py CHARACTER CLIP..."""

import sys
import time
from pathlib import Path

import numpy as np

from cleansheet.editing.retarget import retarget
from cleansheet.formats import load, load_character
from cleansheet.motion.rig import Rig, measure

POSES = 20_000


def main(character_file, *clip_files):
    character = load_character(character_file)
    retarget(load(clip_files[0]), character)  # Compiles.
    rows, frames, seconds = [], 0, 0.0
    for file in clip_files:
        clip, began = load(file), time.process_time()
        result = retarget(clip, character)
        frames, seconds = frames + len(clip), seconds + time.process_time() - began
        before, after = measure(clip[1:]), measure(result[1:])  # The first frame may be a T-pose.
        rows.append((100 * before.skate, 100 * after.skate, 100 * before.pop, 100 * after.pop))
        print(
            f"{Path(file).name:24}",
            "skate {:4.1f}% to {:4.1f}%, pop {:4.1f} cm to {:4.1f} cm".format(*rows[-1]),
        )
    print("Median: skate {:.1f}% to {:.1f}%, pop {:.1f} cm to {:.1f} cm".format(*np.median(rows, axis=0)))
    print(f"{sum(row[1] > row[0] for row in rows)} of {len(rows)} skate more than their source")
    print(f"{frames / seconds:,.0f} frames a second")
    rig = Rig.of(character.skeleton)
    root, rotations, began = rig.standard.offsets[0], rig.standard.rotations, time.process_time()
    for _ in range(POSES):
        rig.pose(root, rotations)
    print(f"Rig.pose: {(time.process_time() - began) / POSES * 1e6:.1f} µs")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
