"""Small motions on the standard skeleton whose measures are known."""

import numpy as np

from cleansheet.motion import Clip, anatomy, body
from cleansheet.motion import humanoid as h

SKELETON = h.without_fingers(h.standard_skeleton())
CROUCH = {"hip_flex": 40, "knee": 60, "ankle": 20, "arm_abduct": 20, "elbow": 40}


def held(moves=((0, 0, 0),), *, fps=60.0, **degrees):
    """One pose with its left toe at standing height, carried by `moves` (frames, 3)."""
    rotations = anatomy.rotations_from_angles({"arm_abduct": 15, **degrees})
    toe = Clip.from_root(SKELETON, (0, 0, 0), [rotations], fps=fps).world_positions()[0, h.TOE[0], 1]
    hips = SKELETON.rest_transforms()[0][h.TOE[0], 1] - toe
    return Clip.from_root(SKELETON, np.add(moves, (0, hips, 0)), [rotations] * len(moves), fps=fps)


def posed(**degrees):
    """The same pose as a writable body."""
    return body.bodies_of(held(**degrees))[0]


def along(axis, distances):
    return np.outer(distances, np.eye(3)["xyz".index(axis)])


def jump(gravity=9.81, fps=60.0):
    """Moves that stand, fly for 0.6 s under `gravity` and stand again."""
    times = np.arange(round(fps) + 1) / fps - 0.2
    return along("y", np.maximum(0.5 * gravity * times * (0.6 - times), 0.0))


def bone_lengths(bodies):
    return np.linalg.norm(bodies[..., 1:, 4:] - bodies[..., h.PARENTS[1 : h.BODY], 4:], axis=-1)
