"""How near a finished motion comes to the posts and the bar."""

import numpy as np

from cleansheet.editing.self_collision import Capsules, capsules_of
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import uncounted_kernel
from cleansheet.motion.shape import Shape
from cleansheet.runtime.goal_frame import depth_in_frame


def frame_overlaps(bodies: Floats, shape: Shape, goal: Goal) -> Floats:
    """(parts,): the deepest that each part ever is in the goal's frame. It is negative for a gap."""
    depths = np.full(len(shape.radii), -np.inf)
    _deepen(depths, bodies, capsules_of(shape), goal.frame)
    return depths


@uncounted_kernel
def _deepen(depths: Floats, bodies: Floats, shape: Capsules, frame: Floats) -> None:
    for pose in bodies:
        for part in range(len(depths)):
            depths[part] = depth_in_frame(pose, shape, frame, part, depths[part])
