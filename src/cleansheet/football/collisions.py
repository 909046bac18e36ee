"""One step of the ball among turf, goal and a moving body, with every touch reported."""

from collections.abc import Sequence

from cleansheet.football.ball import (
    INERTIA,
    MASS,
    POSITION,
    RADIUS,
    SETTLE_SPEED,
    SPIN,
    VELOCITY,
    Ball,
    bounce,
    pieces,
    push,
    read,
    travel,
    write,
)
from cleansheet.football.goal import LINE_BACK, GoalSize, frame_ends
from cleansheet.football.obstacles import (
    GOAL,
    GROUND,
    NET,
    NET_REBOUND,
    OUT,
    Body,
    Contact,
    depth_range,
    out_from_under,
    out_of_body,
    out_of_goal,
    touch_body,
    touch_goal,
)
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector
from cleansheet.geometry.vec import Vec

OVER_THE_LINE = LINE_BACK - RADIUS  # m: the centre's z once the whole ball is over the whole line.
PINCH_TOUCHES = 8  # This many touches in one step mean that the ball is trapped, not bouncing.
MAX_TOUCHES = 16
EASE_SPEED = 1.0  # m/s at which an overlap is undone. It moves the ball and gives it no velocity.
PARTING_SPEED = 1e-3  # m/s: the least at which the ball leaves a surface, so that rounding cannot hold it.


class Hit(Record):
    """One touch of the ball."""

    what: int
    """A capsule's index, or GROUND, FRAME, NET, GOAL or OUT from `obstacles`."""
    time: float
    """Seconds into the step."""
    centre: Vector
    """Of the ball."""
    normal: Vector
    """From the surface toward the ball."""
    impulse: Vector
    """On the ball, in N·s."""
    closing: float
    """Speed along the normal, just before."""


Hits = Sequence[Hit]
MAX_HITS = 2 * MAX_TOUCHES
"""Room for all that `advance` can report in a step of 1/60 s."""


@kernel
def advance(
    state: Floats,
    dt: float,
    goal_size: GoalSize,
    before: Floats,
    after: Floats,
    radii: Floats,
    restitution: Floats,
    friction: Floats,
    hits: Hits,
) -> int:
    """Move the ball `state` on by `dt` in place, and return how many `hits` were filled.

    The body is n capsules, whose ends (n, 2, 3) move straight from `before` to `after`; `radii`,
    `restitution` and `friction` are (n,). Hits come in order of time. The whole ball crossing the line
    is one too, GOAL or OUT, with no impulse. If `hits` is too short, touches are left out, never that.
    """
    if not dt > 0.0:
        return 0
    body = Body(before, after, float(dt), radii, restitution, friction)
    size = float(goal_size[0]), float(goal_size[1])
    ball, count, steps = read(state), 0, pieces(body.dt)
    for index in range(steps):
        ball, count = _step(ball, index * dt / steps, dt / steps, size, body, hits, count)
        end = (index + 1) * dt / steps
        freed = out_from_under(ball[POSITION], end, body), ball[VELOCITY], ball[SPIN]
        ball, count = freed, _judge_line(ball, freed, end, 0.0, size, hits, count)
    write(state, ball)
    return count


@kernel
def _step(
    ball: Ball, time: float, left: float, size: GoalSize, body: Body, hits: Hits, count: int
) -> tuple[Ball, int]:
    """Go from touch to touch for `left` seconds."""
    low, high = depth_range(body)
    centre = ball[POSITION]
    if low < centre[2] < high:
        centre = out_of_body(centre, time, body, EASE_SPEED * left)
    eased = out_of_goal(centre, size, EASE_SPEED * left), ball[VELOCITY], ball[SPIN]
    count = _judge_line(ball, eased, time, 0.0, size, hits, count)
    ball, struck, trapped = eased, False, False
    for touches in range(MAX_TOUCHES):
        ahead, span = travel(ball, left)
        path = ball[POSITION], ahead[POSITION]
        contact = touch_goal(path, size)
        near = min(path[0][2], path[1][2]) < high and max(path[0][2], path[1][2]) > low
        if near and span > 0.0 and not trapped:
            contact = touch_body(path, time, span, body, contact)
        share = min(contact.share, 1.0)
        met = _between(ball, ahead, share)
        count = _judge_line(ball, met, time, share * span, size, hits, count)
        time, left = time + share * span, left - share * span
        if contact.share <= 1.0:
            ball = _rebound(met, contact, vec.scale(vec.sub(ahead[VELOCITY], ball[VELOCITY]), left / span))
            if contact.what >= 0:
                trapped = touches >= PINCH_TOUCHES
                ball = _give_way(met, ball, contact, trapped) if struck or trapped else ball
                struck = True
        elif left > 0.0:
            ball, contact = bounce(met), Contact(1.0, GROUND, vec.Y, vec.ZERO, 0.0, 0.0)
        else:
            return ahead, count
        count = _report(hits, count, time, contact, met, ball[VELOCITY])
        if left <= 0.0:
            return ball, count
    return (ball[POSITION], vec.ZERO, vec.ZERO), count  # Wedged between things that do not move.


@kernel
def _between(a: Ball, b: Ball, share: float) -> Ball:
    return vec.lerp(a[0], b[0], share), vec.lerp(a[1], b[1], share), vec.lerp(a[2], b[2], share)


@kernel
def _rebound(ball: Ball, contact: Contact, coming_change: Vec) -> Ball:
    """The ball just after `contact`. `coming_change` is what the rest of the step adds to its velocity."""
    closing = vec.dot(vec.sub(contact.velocity, ball[VELOCITY]), contact.normal)
    parting = contact.restitution * closing if closing > SETTLE_SPEED else 0.0
    if contact.what == NET:
        parting = min(parting, NET_REBOUND)
    # A ball that lies on a surface gets the support that keeps it there until the step ends.
    support = max(-0.5 * vec.dot(coming_change, contact.normal), 0.0) + PARTING_SPEED
    gain = max(closing + max(parting, support), 0.0)
    if contact.what == NET:
        return _snag(ball, contact.normal, gain, contact.friction)
    return push(ball, contact.normal, contact.velocity, gain, contact.friction)


@kernel
def _snag(ball: Ball, normal: Vec, gain: float, friction: float) -> Ball:
    """As `push`, but a net wraps the ball: it brakes slide and spin, and trades neither for the other."""
    position, velocity, spin = ball
    slide, brake = vec.reject(velocity, normal), friction * gain
    velocity = vec.step(velocity, vec.unit(slide), -min(vec.length(slide), brake))
    spin = vec.step(spin, vec.unit(spin), -min(vec.length(spin), brake / (INERTIA * RADIUS)))
    return position, vec.step(velocity, normal, gain), spin


@kernel
def _give_way(met: Ball, rebounded: Ball, contact: Contact, trapped: bool) -> Ball:
    """Limit a repeated blow from the body, which would otherwise fire a squeezed ball out like a pip.

    A real limb yields. So it adds no speed beyond its own, and a trapped ball just goes along with it.
    """
    if trapped:
        return met[POSITION], contact.velocity, vec.ZERO
    position, velocity, spin = rebounded
    limit = max(vec.length(met[VELOCITY]), vec.length(contact.velocity), SETTLE_SPEED)
    return position, vec.scale(vec.unit(velocity), min(vec.length(velocity), limit)), spin


@kernel
def _judge_line(
    start: Ball, end: Ball, time: float, span: float, size: GoalSize, hits: Hits, count: int
) -> int:
    """Report a goal, or the ball out of play, if all of it crosses the line between `start` and `end`."""
    near, far = start[POSITION][2] - OVER_THE_LINE, end[POSITION][2] - OVER_THE_LINE
    if not near >= 0.0 > far or not len(hits):
        return count
    share = near / (near - far)
    ball = _between(start, end, share)
    post, bar, _ = frame_ends(size)[2][1]
    what = GOAL if abs(ball[POSITION][0]) < post and ball[POSITION][1] < bar else OUT
    line = Contact(share, what, vec.Z, vec.ZERO, 0.0, 0.0)
    return _report(hits, min(count, len(hits) - 1), time + share * span, line, ball, ball[VELOCITY])


@kernel
def _report(hits: Hits, count: int, time: float, contact: Contact, met: Ball, velocity: Vec) -> int:
    if count >= len(hits):
        return count
    hit = hits[count]
    hit.what, hit.time = contact.what, time
    hit.closing = max(vec.dot(vec.sub(contact.velocity, met[VELOCITY]), contact.normal), 0.0)
    vec.store(hit.centre, met[POSITION])
    vec.store(hit.normal, contact.normal)
    vec.store(hit.impulse, vec.scale(vec.sub(velocity, met[VELOCITY]), MASS))
    return count + 1
