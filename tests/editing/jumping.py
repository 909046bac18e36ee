"""Small whole actions on the standard skeleton, for the editing tests."""

import numpy as np
from motion.posing import SKELETON

from cleansheet.geometry import Curve, quaternions
from cleansheet.motion import Clip, anatomy
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import standard_centre_of_mass

TAKE_OFF, LANDING = 0.8, 1.4  # s


def hop(*, fps=60.0, flips=0, forward=0.0, swing=60.0):
    """Two and a half seconds: crouch, fly for 0.6 s at `forward` m/s, land and stand."""
    times = np.arange(round(2.5 * fps) + 1) / fps
    keys = (0.2, 0.6, TAKE_OFF, 1.1, LANDING, 1.6, 2.1)
    bends = Curve.through(keys, (15, 90, 25, 25 + 90 * flips, 25, 80, 15))(times)
    arms = Curve.through(keys, swing * np.array((0, -0.5, 0.7, 1.5, 0.7, 0.3, 0)))(times)
    fixed = {"arm_abduct": 20, "elbow": 25}
    rotations = np.array(
        [
            anatomy.rotations_from_angles(
                {"knee": k, "hip_flex": 0.9 * k, "pitch": 0.25 * k, "ankle": 0.35 * k, "arm_flex": a, **fixed}
            )
            for k, a in zip(bends, arms, strict=True)
        ]
    )
    aloft = np.clip(times - TAKE_OFF, 0.0, LANDING - TAKE_OFF)
    spin = quaternions.from_rotvec(np.outer(aloft / aloft[-1], (-2 * np.pi * flips, 0, 0)))
    rotations[:, h.HIPS] = quaternions.multiply(spin, rotations[:, h.HIPS])
    rooted = Clip.from_root(SKELETON, (0, 0, 0), rotations, fps=fps)
    toe = SKELETON.rest_transforms()[0][h.TOE[0]]
    root, centres = toe - rooted.world_positions()[:, h.TOE[0]], standard_centre_of_mass(rooted)
    air = (times > TAKE_OFF) & (times < LANDING)
    root[air] = (root + centres)[round(TAKE_OFF * fps)] - centres[air]
    root += np.stack((0 * aloft, 0.5 * 9.81 * aloft * (aloft[-1] - aloft), forward * aloft), axis=1)
    return Clip.from_root(SKELETON, root, rotations, fps=fps, name="hop")


def place(clip, time, joint):
    return clip.pose(time).world_positions()[clip.skeleton.index(joint)]


def rise(clip):
    """Of the centre of mass, from take-off to the top."""
    heights = standard_centre_of_mass(clip)[:, 1]
    return heights.max() - heights[round(TAKE_OFF * clip.fps)]
