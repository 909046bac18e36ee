"""Loading a BVH file to quaternions beside pybvh, warm: python benchmarks/bvh.py [FILE]

Needs the `bench` extra. Our side also checks the file and detects its units and up axis.
"""

import tempfile

import numpy as np
import pybvh
from recorded import bvh_file
from timing import compare, race, require_same

from cleansheet.formats import load, table
from cleansheet.formats.bvh.header import read_header
from cleansheet.formats.channels import rotations, translations


def disagreement(path):
    """The largest difference in any quaternion component or root coordinate, in the file's own space."""
    clip = load(path, units=1.0, up="y")
    root, wxyz = pybvh.read_bvh_file(path).to_quat()[:2]
    other = np.roll(wxyz, -1, axis=-1)
    signs = np.sign((clip.rotations * other).sum(axis=-1, keepdims=True))
    return max(np.abs(clip.rotations - signs * other).max(), np.abs(clip.translations[:, 0] - root).max())


def main(path):
    require_same("The quaternions and the root's path", disagreement(path), 1e-9)
    header = read_header(path.read_bytes(), path)

    def rows_alone():
        values = table.scan(path.read_bytes(), header.end, path, most_rows=header.frames).values
        rows = values.reshape(header.frames, -1)
        return translations(rows, header.channels, header.skeleton.offsets), rotations(rows, header.channels)

    ours, bare, theirs = race(
        lambda: load(path),
        rows_alone,
        lambda: pybvh.read_bvh_file(path).to_quat(),
        rounds=25,
        calls=(5, 5, 1),
    )
    compare(f"BVH to quaternions, {header.frames:,} frames", ours, "pybvh", theirs)
    compare("  its rows alone: no header, no detection", bare, "pybvh", theirs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(bvh_file(scratch))
