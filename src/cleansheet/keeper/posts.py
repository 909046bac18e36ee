"""Keeping a body clear of the posts and the bar."""

import math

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
_FIELDWARD, _HOMEWARD = 0.8, 0.8  # how much he slides round a post toward the field, and toward his hips
_MOST_PUSH = 0.035  # m at a time
_STEPS_ASIDE = (0.0, 0.15, 0.3, 0.45, 0.6)  # m, in turn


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
            if depth > 0.0:  # Two parts that pinch the post cancel, and he slides out between.
                hips = vec.sub(body.position(pose, h.HIPS), vec.at(post, 0))
                deepest, push = max(deepest, depth), vec.step(push, _way_round(apart, hips), depth)
    return vec.scale(vec.unit(push), min(deepest, _MOST_PUSH))


@kernel
def _way_round(part: Vec, hips: Vec) -> Vec:
    """The way out for a `part` of him, given where it and his `hips` are from the post. Never through it."""
    out = vec.unit(vec.reject(part, vec.Y))
    liked = vec.step(vec.scale(vec.Z, _FIELDWARD), vec.unit(vec.reject(hips, vec.Y)), _HOMEWARD)
    return vec.unit(vec.step(liked, out, 1.0 + max(-vec.dot(liked, out), 0.0)))


def step_aside(bodies: Floats, shape: Shape, goal: Goal) -> Vec:
    """A move along the ground, away from the nearer post, that leaves room for the motion of `bodies`."""
    trunk = body.position(bodies[0], h.SPINE1)
    x, _, z = min(np.subtract(trunk, goal.frame[:2, 0]).tolist(), key=lambda apart: abs(apart[0]))
    if math.hypot(x, z) > _LONGEST_BODY:
        return vec.ZERO
    for distance in _STEPS_ASIDE:
        step, moved = vec.scale(vec.unit((x, 0.0, z)), distance), bodies.copy()
        moved[..., 4:] += step
        if frame_overlaps(moved, shape, goal).max() < 0.0:
            break
    return step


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
