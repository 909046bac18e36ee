"""Keeping a body clear of the posts and the bar. A `frame` is a `Goal.frame`."""

from cleansheet.editing.self_collision import Capsules, axis_of
from cleansheet.football.goal import POST_RADIUS
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import box_gap, separation
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

LONGEST_BODY = 2.5  # m from the hips
_FIELDWARD = 0.8  # how much he slides round a post toward the field
_HOMEWARD = 0.8  # and toward his hips
_MOST_PUSH = 0.035  # m at a time


@kernel
def out_of_posts(pose: Floats, shape: Capsules, frame: Floats, margin: float) -> Vec:
    """A move along the ground that takes a body `margin` metres clear of either post."""
    deepest, push = 0.0, vec.ZERO
    for post in frame[:2]:
        if abs(pose[h.HIPS, 4] - post[0, 0]) > LONGEST_BODY:
            continue
        foot, top = vec.at(post, 0), vec.at(post, 1)
        for part in range(len(shape.radii)):
            x, _, z = vec.sub(body.position(pose, shape.joints[part]), foot)
            if x * x + z * z > (shape.reaches[part] + margin + POST_RADIUS) ** 2:
                continue
            (start, end), reach = axis_of(pose, shape, part), shape.radii[part] + margin + POST_RADIUS
            if box_gap(start, end, foot, top) > reach * reach:
                continue
            apart = separation(start, end, foot, top)
            depth = reach - vec.length(apart)
            if depth > 0.0:  # Two parts that pinch the post cancel, and he slides out between.
                hips = vec.sub(body.position(pose, h.HIPS), foot)
                deepest, push = max(deepest, depth), vec.step(push, _way_round(apart, hips), depth)
    return vec.scale(vec.unit(push), min(deepest, _MOST_PUSH))


@kernel
def depth_in_frame(pose: Floats, shape: Capsules, frame: Floats, part: int, least: float) -> float:
    """How far a part of a body is in the frame, or `least` if that is more. A gap is negative."""
    (start, end), touching = axis_of(pose, shape, part), shape.radii[part] + POST_RADIUS
    for bar in frame:
        foot, top = vec.at(bar, 0), vec.at(bar, 1)
        if box_gap(start, end, foot, top) < (touching - least) ** 2:
            least = max(least, touching - vec.length(separation(start, end, foot, top)))
    return least


@kernel
def clears(pose: Floats, shape: Capsules, frame: Floats, gap: float) -> bool:
    """Whether all of a body is more than `gap` metres from the frame."""
    depth = -gap
    for part in range(len(shape.radii)):
        depth = depth_in_frame(pose, shape, frame, part, depth)
    return depth <= -gap


@kernel
def _way_round(part: Vec, hips: Vec) -> Vec:
    """The way out for a `part` of him, given where it and his `hips` are from the post. Never through it."""
    out = vec.unit(vec.reject(part, vec.Y))
    liked = vec.step(vec.scale(vec.Z, _FIELDWARD), vec.unit(vec.reject(hips, vec.Y)), _HOMEWARD)
    return vec.unit(vec.step(liked, out, 1.0 + max(-vec.dot(liked, out), 0.0)))
