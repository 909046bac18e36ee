"""Forward kinematics and sampling beside upc-pymotion: python benchmarks/kinematics.py [FILE]

Needs the `bench` extra. Both sides work in float64, and the peer is timed by the faster of its two functions.
"""

import tempfile

import numpy as np
from pymotion.ops.skeleton import fk, fk_quat
from pymotion.rotations.quat import slerp
from recorded import bvh_file
from timing import compare, race, require_same

from cleansheet.formats import load
from cleansheet.motion.kinematics import forward_pose, sample_pose

PEER, SHARE = "upc-pymotion", 0.3


def main(clip):
    wxyz, root = np.roll(clip.rotations, 1, axis=-1), clip.translations[:, 0].copy()
    offsets, parents = clip.skeleton.offsets, clip.skeleton.parents

    peers = [lambda forward=forward: forward(wxyz, root, offsets, parents)[0] for forward in (fk, fk_quat)]
    gap = max(np.abs(clip.world_positions() - peer()).max() for peer in peers)
    require_same("The clip's positions in metres", gap, 1e-6)

    def memory_alone():
        return clip.translations.copy(), clip.rotations.max()

    ours, floor, *theirs = race(clip.world_positions, memory_alone, *peers, rounds=25, calls=(10, 10, 1, 1))
    compare(f"Forward kinematics, {len(clip):,} frames", ours, PEER, min(theirs))
    compare("  only reading and writing as much memory", floor, PEER, min(theirs))

    frame = len(clip) // 2
    time = (frame + SHARE) / clip.fps

    def sampled(forward):
        place = root[frame] + SHARE * (root[frame + 1] - root[frame])
        return forward(slerp(wxyz[frame], wxyz[frame + 1], SHARE), place, offsets, parents)[0]

    peers = [lambda: sampled(fk), lambda: sampled(fk_quat)]
    gap = max(np.abs(clip.pose(time).world_positions() - peer()).max() for peer in peers)
    require_same("The pose's positions in metres", gap, 1e-5)
    moved, turned, positions, turns = (np.empty((len(parents), size)) for size in (3, 4, 3, 4))

    def kernels_alone():
        sample_pose(clip.translations, clip.rotations, frame + SHARE, moved, turned)
        forward_pose(parents, moved, turned, positions, turns)

    ours, floor, *theirs = race(
        lambda: clip.pose(time).world_positions(), kernels_alone, *peers, rounds=25, calls=(500, 500, 20, 2)
    )
    compare("Sample and pose one frame", ours, PEER, min(theirs))
    compare("  its two kernels, into arrays that exist", floor, PEER, min(theirs))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(load(bvh_file(scratch)))
