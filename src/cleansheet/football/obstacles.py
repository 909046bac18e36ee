"""What stands in the ball's way above the turf: the frame, the net and a moving body."""

import math
from typing import NamedTuple

from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import NET_DEPTH, POST_RADIUS, GoalSize, frame_ends
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import nearest_point
from cleansheet.geometry.sweeps import Ends, box_offset, direction, sweep_box, sweep_segment
from cleansheet.geometry.vec import Vec

# What the ball met. Zero and above is a capsule of the body.
GROUND, FRAME, NET, GOAL, OUT = -1, -2, -3, -4, -5

FRAME_RESTITUTION = 0.88  # FIFA's rebound limits on steel come to between 0.86 and 0.92.
FRAME_FRICTION = 0.3  # Assumed: painted metal.
NET_RESTITUTION = 0.02  # Assumed: a slack net gives almost nothing back.
NET_REBOUND = 0.4  # m/s at most, assumed: so that a ball stays in the goal.
NET_FRICTION = 1.0
SQUASH = 0.06  # m, assumed: as far as ball and flesh give before the ball slips out from under a body.
_SLIP = 0.02  # m in a step


class Body(NamedTuple):
    """Capsules whose ends (n, 2, 3) move straight from `before` to `after` in `dt` seconds."""

    before: Floats
    after: Floats
    dt: float
    radii: Floats
    restitution: Floats
    friction: Floats


class Contact(NamedTuple):
    """A surface that the ball meets after `share` of its path. The normal points at the ball."""

    share: float
    what: int
    normal: Vec
    velocity: Vec
    restitution: float
    friction: float


@kernel
def touch_goal(path: Ends, size: GoalSize) -> Contact:
    """The first of the frame and the net that a ball meets on `path`; the share is infinite for neither."""
    first = Contact(math.inf, FRAME, vec.ZERO, vec.ZERO, 0.0, 0.0)
    if min(path[0][2], path[1][2]) > RADIUS:
        return first
    for ends in frame_ends(size):
        share, normal, _ = sweep_segment(path, ends, ends, RADIUS + POST_RADIUS)
        if share < first.share:
            first = Contact(share, FRAME, normal, vec.ZERO, FRAME_RESTITUTION, FRAME_FRICTION)
    for panel in _net_panels(size):
        share, normal = sweep_box(path, panel, RADIUS)
        if share < first.share:
            first = Contact(share, NET, normal, vec.ZERO, NET_RESTITUTION, NET_FRICTION)
    return first


@kernel
def touch_body(path: Ends, start: float, span: float, body: Body, first: Contact) -> Contact:
    """`first`, or a capsule that the ball meets sooner on the `path` that takes `span` s from `start`."""
    for index in range(len(body.radii)):
        before, after = _capsule(body, index, start), _capsule(body, index, start + span)
        share, normal, move = sweep_segment(path, before, after, RADIUS + body.radii[index])
        if share < first.share:
            velocity = vec.scale(move, 1.0 / span)
            first = Contact(share, index, normal, velocity, body.restitution[index], body.friction[index])
    return first


@kernel
def depth_range(body: Body) -> tuple[float, float]:
    """The z between which a ball's centre must come to touch the body at all."""
    low, high = math.inf, -math.inf
    for index in range(len(body.radii)):
        depths = (
            body.before[index, 0, 2],
            body.before[index, 1, 2],
            body.after[index, 0, 2],
            body.after[index, 1, 2],
        )
        low, high = min(low, min(depths) - body.radii[index]), max(high, max(depths) + body.radii[index])
    return low - RADIUS, high + RADIUS


@kernel
def out_of_body(centre: Vec, time: float, body: Body, limit: float) -> Vec:
    """`centre` moved at most `limit` metres out of the capsules that the ball overlaps at `time`."""
    freed = centre
    for index in range(len(body.radii)):
        start, end = _capsule(body, index, time)
        offset = vec.sub(freed, nearest_point(freed, start, end))
        freed = _clear(freed, offset, RADIUS + body.radii[index], limit)
    shift = vec.sub(freed, centre)
    return vec.step(centre, vec.unit(shift), min(vec.length(shift), limit))


@kernel
def out_from_under(centre: Vec, time: float, body: Body) -> Vec:
    """`centre` moved along the turf, if the body at `time` presses the ball into it by more than `SQUASH`."""
    if centre[1] > RADIUS + SQUASH:
        return centre
    pressed = False
    for index in range(len(body.radii)):
        start, end = _capsule(body, index, time)
        offset, least = (
            vec.sub(centre, nearest_point(centre, start, end)),
            RADIUS + body.radii[index] - SQUASH,
        )
        if vec.length(offset) < least:
            level = vec.reject(offset, vec.Y)
            away = direction(level, direction(vec.cross(vec.sub(end, start), vec.Y), vec.Z))
            centre = vec.step(centre, away, math.sqrt(least * least - offset[1] ** 2) - vec.length(level))
            if pressed:  # Between two limbs there is no room to either side, so it goes along them.
                centre = vec.step(centre, vec.unit(vec.reject(vec.sub(end, start), vec.Y)), _SLIP)
            pressed = True
    return centre


@kernel
def out_of_goal(centre: Vec, size: GoalSize, limit: float) -> Vec:
    """`centre` moved at most `limit` metres out of each part of the goal, and up out of the turf."""
    if centre[2] < RADIUS:
        for start, end in frame_ends(size):
            offset = vec.sub(centre, nearest_point(centre, start, end))
            centre = _clear(centre, offset, RADIUS + POST_RADIUS, limit)
        for panel in _net_panels(size):
            centre = _clear(centre, box_offset(centre, panel), RADIUS, limit)
    return centre[0], max(centre[1], RADIUS), centre[2]


@kernel
def _clear(centre: Vec, offset: Vec, reach: float, limit: float) -> Vec:
    return vec.step(centre, direction(offset, vec.Z), vec.clamp(reach - vec.length(offset), 0.0, limit))


@kernel
def _capsule(body: Body, index: int, time: float) -> Ends:
    a, b, share = body.before, body.after, time / body.dt
    start = a[index, 0, 0], a[index, 0, 1], a[index, 0, 2]
    end = a[index, 1, 0], a[index, 1, 1], a[index, 1, 2]
    return (
        vec.lerp(start, (b[index, 0, 0], b[index, 0, 1], b[index, 0, 2]), share),
        vec.lerp(end, (b[index, 1, 0], b[index, 1, 1], b[index, 1, 2]), share),
    )


@kernel
def _net_panels(size: GoalSize) -> tuple[Ends, Ends, Ends, Ends]:
    """Both sides, the roof and the back, as flat boxes hung from the middle of the frame."""
    x, y, front = frame_ends(size)[2][1]
    back = -NET_DEPTH
    return (
        ((-x, 0.0, back), (-x, y, front)),
        ((x, 0.0, back), (x, y, front)),
        ((-x, y, back), (x, y, front)),
        ((-x, 0.0, back), (x, y, back)),
    )
