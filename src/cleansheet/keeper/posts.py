"""Keeping a body clear of the posts and the bar."""

import numpy as np

from cleansheet.editing.crowding import Capsules
from cleansheet.football.goal import POST_RADIUS, Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import box_gap, separation
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import Shape

_LONGEST_BODY = 2.5  # m from the hips
_FIELDWARD = 1.2  # He always slides off a post toward the field, so that he cannot come out behind it.
_MOST_PUSH = 0.035  # m at a time


@kernel
def out_of_posts(pose: Floats, shape: Capsules, frame: Floats) -> Vec:
    """A move along the ground that takes a body out of either post of a `Goal.frame`."""
    joints, ends, radii = shape
    deepest, push = 0.0, vec.ZERO
    for post in frame[:2]:
        if abs(pose[h.HIPS, 4] - post[0, 0]) > _LONGEST_BODY:
            continue
        for part in range(len(radii)):
            start, end = (
                body.point(pose, joints[part], vec.at(ends[part], 0)),
                body.point(pose, joints[part], vec.at(ends[part], 1)),
            )
            apart = separation(start, end, vec.at(post, 0), vec.at(post, 1))
            depth = radii[part] + POST_RADIUS - vec.length(apart)
            if depth > deepest:
                deepest, push = (
                    depth,
                    vec.unit(vec.step(vec.unit(vec.reject(apart, vec.Y)), vec.Z, _FIELDWARD)),
                )
    return vec.scale(push, min(deepest, _MOST_PUSH))


def frame_overlaps(bodies: Floats, shape: Shape, goal: Goal) -> Floats:
    """(parts,): the deepest that each part ever is in the goal's frame. It is negative for a gap."""
    nearest = np.full(len(shape.radii), np.inf)
    _approach(nearest, body.all_capsules(bodies, shape.joints, shape.ends), goal.frame)
    return np.asarray(shape.radii + POST_RADIUS - nearest)


@kernel
def _approach(nearest: Floats, capsules: Floats, bars: Floats) -> None:
    """Lower `nearest` (parts,) to how near each capsule's axis ever comes to a bar's."""
    for frame in range(len(capsules)):
        for part in range(len(nearest)):
            start, end = vec.at(capsules[frame, part], 0), vec.at(capsules[frame, part], 1)
            for bar in range(len(bars)):
                foot, top = vec.at(bars[bar], 0), vec.at(bars[bar], 1)
                if box_gap(start, end, foot, top) < nearest[part] ** 2:
                    nearest[part] = min(nearest[part], vec.length(separation(start, end, foot, top)))
