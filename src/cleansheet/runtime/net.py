"""The net is solid for him. It is too thin to have a depth, so each part of him keeps to its side of it.

`post` is the x of the middle of the post at +X, from which the side net runs back.
"""

import math
from typing import Annotated

from cleansheet.editing.self_collision import Capsules, axis_of
from cleansheet.football.goal import NET_DEPTH, POST_RADIUS
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion.shape import PARTS
from cleansheet.synthesis.facing import Place

_FRONT = -POST_RADIUS  # m: the z at which the net begins
_MOST_PUSH = 0.035  # m at a time
_ELBOW_ROOM = 0.6  # m that he keeps from a post or the net as he walks
_OUT_IN_FRONT = 0.85  # m from the line at which he walks round a post


class Sides(Record):
    behind: Annotated[Flags, len(PARTS)]
    """Whether each capsule was behind the posts a moment ago."""
    inside: Annotated[Flags, len(PARTS)]
    """If so, whether it had gone in between them."""


@kernel
def out_of_net(sides: Sides, pose: Floats, shape: Capsules, post: float) -> Vec:
    """A move along the ground that takes a body back to its own side of the net."""
    deepest, push = 0.0, vec.ZERO
    for part in range(len(PARTS)):
        if body.position(pose, shape.joints[part])[2] > _FRONT + shape.reaches[part]:
            sides.behind[part] = False
            continue
        start, end = axis_of(pose, shape, part)
        if not sides.behind[part]:
            sides.inside[part] = abs((start if start[2] < end[2] else end)[0]) < post
        sides.behind[part] = min(start[2], end[2]) < _FRONT
        for point in (start, end):
            depth, way = _depth(point, shape.radii[part], post, sides.inside[part] > 0)
            if depth > 0.0:  # With parts on both sides of it, all that is left is to slide out forward.
                deepest, push = max(deepest, depth), vec.step(push, vec.step(way, vec.Z, 0.3), depth)
    return vec.scale(vec.unit(push), min(deepest, _MOST_PUSH))


@kernel
def clears(pose: Floats, shape: Capsules, post: float, inside: bool) -> bool:
    """Whether all of a body that is behind the posts is `inside` the net, or all outside."""
    for part in range(len(PARTS)):
        for point in axis_of(pose, shape, part):
            if _depth(point, shape.radii[part], post, inside)[0] > 0.0:
                return False
    return True


@kernel
def way_round(place: Place, goal: Place, post: float) -> Place:
    """Where to walk to next on the way to `goal`: out of the net, and round the front of a post."""
    for wall in (-post, post):
        here, there = place[0] - wall, goal[0] - wall
        crosses = here * there < 0.0 and place[2] + (goal[2] - place[2]) * here / (here - there) < _ELBOW_ROOM
        beside = wall + math.copysign(max(abs(here), _ELBOW_ROOM), here)
        if place[2] < _FRONT and abs(here) < 0.8 * _ELBOW_ROOM:
            return beside, place[1], place[2] + 0.2
        if crosses and place[2] < _ELBOW_ROOM and abs(there) > 0.5 * _ELBOW_ROOM:
            return beside, goal[1], _OUT_IN_FRONT
        if crosses and place[2] >= _ELBOW_ROOM:
            return wall + math.copysign(_ELBOW_ROOM, there), goal[1], _OUT_IN_FRONT
    return goal


@kernel
def _depth(point: Vec, radius: float, post: float, inside: bool) -> tuple[float, Vec]:
    """How far a sphere is through the net, and the way back."""
    x, _, z = point
    if z > _FRONT:
        return 0.0, vec.ZERO
    outward = math.copysign(1.0, x)
    if not inside:
        return post - abs(x) + radius, (outward, 0.0, 0.0)
    if radius - z - NET_DEPTH > abs(x) + radius - post:
        return radius - z - NET_DEPTH, vec.Z
    return abs(x) + radius - post, (-outward, 0.0, 0.0)
