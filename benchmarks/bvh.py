"""Time loading a BVH file to quaternions against pybvh, warm, and check that the two agree.

pip install -e '.[bench]'
python benchmarks/bvh.py FILE.bvh
"""

import argparse
import statistics
import sys
import time

import numpy as np
import pybvh

from cleansheet.formats import load

TARGET = 20.0  # Times as fast as pybvh.
TOLERANCE = 1e-9


def ours(path):
    return load(path).rotations


def theirs(path):
    return pybvh.read_bvh_file(path).to_quat()[1]


def disagreement(path):
    """The largest difference in any quaternion component or root coordinate, in the file's own space."""
    clip = load(path, units=1.0, up="y")
    root, wxyz = pybvh.read_bvh_file(path).to_quat()[:2]
    other = np.roll(wxyz, -1, axis=-1)
    signs = np.sign((clip.rotations * other).sum(axis=-1, keepdims=True))
    return max(np.abs(clip.rotations - signs * other).max(), np.abs(clip.translations[:, 0] - root).max())


def seconds(read, path, calls=3):
    start = time.process_time()
    for _ in range(calls):
        read(path)
    return (time.process_time() - start) / calls


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", help="the target is set for trial 01_01 of the CMU database")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    gap = disagreement(options.file)
    ours(options.file)
    # Taking turns spreads any other load on the machine over both.
    rounds = [[seconds(read, options.file) for read in (ours, theirs)] for _ in range(options.rounds)]
    mine, other = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"cleansheet {1e3 * mine:.1f} ms, pybvh {pybvh.__version__} {1e3 * other:.1f} ms (median CPU time)")
    print(f"{other / mine:.1f} times as fast (target {TARGET:g}); largest difference {gap:.1e}")
    return 0 if other / mine >= TARGET and gap <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
