"""Keeping a body clear of the posts and the bar."""

import numpy as np

from cleansheet.football.goal import POST_RADIUS, Goal
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.motion import body
from cleansheet.motion.quality import overlaps
from cleansheet.motion.shape import PARTS, Shape

_PAIRS = frozen([(part, len(PARTS) + bar) for part in range(len(PARTS)) for bar in range(3)], np.int64)


def frame_overlaps(bodies: Floats, shape: Shape, goal: Goal) -> Floats:
    """(parts,): the deepest that each part ever is in the goal's frame. It is negative for a gap."""
    capsules = body.all_capsules(bodies, shape.joints, shape.ends)
    both = np.concatenate((capsules, np.broadcast_to(goal.frame, (len(bodies), 3, 2, 3))), axis=1)
    radii = frozen(np.concatenate((shape.radii, [POST_RADIUS] * 3)))
    return np.asarray(overlaps(both, radii, _PAIRS).reshape(-1, 3).max(axis=1))
