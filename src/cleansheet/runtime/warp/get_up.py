"""Getting up: the clip that starts most nearly as he lies, played from there."""

import math

from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import goal_frame, net
from cleansheet.runtime.asset import Asset, Track
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.warp.sampling import PLANTED, sample
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_OWN = 0.25  # how much less well than the built-in one the user's get-up may match
_GLANCES = 10  # poses of a get-up that are checked against the posts
_STEPS_ASIDE = (0.0, 0.15, 0.3, 0.45, 0.6, 0.8)  # m from a post or the net, in turn
# The rest are assumed.
_SLIDE = 0.07  # s of travel in which the turf stops him
_SCRAMBLING = 1.4  # How fast a professional plays a built-in get-up for a loose ball,
_WITH_THE_BALL = 1.1  # with the ball in his hands,
_BEATEN = 0.85  # and after a goal.
_KNEELING = (0.22, 0.6)  # m, the heights of his hips between which he can pivot
_PIVOT = 2.2  # rad/s at which he does
_WIDEST = 1.3  # rad from the field, beyond which he does not turn after a ball


class Rise(Record):
    way: int
    """An index into `Asset.get_ups`."""
    place: Vector
    time: float
    duration: float
    rate: float
    """How fast the clip plays."""
    spin: float
    """How fast he is pivoting, in rad/s."""


@kernel
def lying(pose: Floats) -> tuple[Vec, Place]:
    """Which way is up for his hips, and where they lie with which way his spine points from there."""
    (x, _, z), (neck_x, _, neck_z) = body.position(pose, h.HIPS), body.position(pose, h.NECK)
    up = quat.rotate(quat.inverse(body.rotation(pose, h.HIPS)), vec.Y)
    return up, (x, trig.atan2(neck_x - x, neck_z - z), z)


@kernel
def start(
    rise: Rise, asset: Asset, settings: Settings, pose: Floats, sliding: Vec, holding: bool, beaten: bool
) -> None:
    """Choose a way up that leaves him facing the field. Only a built-in one surely frees both hands.

    He begins where his hips, `sliding` at this velocity, will stop.
    """
    (up, spine), best, rise.way = lying(pose), -math.inf, 0
    for index, way in enumerate(asset.get_ups):
        match = vec.dot(up, vec.of(way.up)) + 0.2 * math.cos(way.end[1] + spine[1] - way.start[1])
        match += way.own * (-9.0 if holding else _OWN) + way.cradles * (_OWN if holding else -9.0)
        if match > best:
            best, rise.way = match, index
    way, spine = asset.get_ups[rise.way], vec.step(spine, sliding, _SLIDE)
    vec.store(rise.place, _aside(asset, way.track, facing.aligning(vec.of(way.start), spine), settings.frame))
    pace = 1.0 if way.own else _WITH_THE_BALL if holding else _SCRAMBLING
    rise.rate = _BEATEN if beaten else pace * math.sqrt(settings.athleticism)
    rise.time, rise.duration, rise.spin = 0.0, way.track.duration / rise.rate, 0.0


@kernel
def advance(rise: Rise, asset: Asset, dt: float, pose: Floats, planted: Flags) -> None:
    rise.time += dt
    sample(pose, planted, asset, asset.get_ups[rise.way].track, rise.time * rise.rate)
    facing.move(pose, vec.of(rise.place))


@kernel
def turn_toward(rise: Rise, asset: Asset, pose: Floats, planted: Flags, ball: Vec, dt: float) -> None:
    """While he is on his knees he pivots on them, so as to come up facing a loose `ball`."""
    (x, height, z), place = body.position(pose, h.HIPS), vec.of(rise.place)
    kneeling = _KNEELING[0] < height / asset.header.model.size < _KNEELING[1] and not (
        planted[0] or planted[1]
    )
    heading = vec.clamp(trig.atan2(ball[0] - x, ball[2] - z), -_WIDEST, _WIDEST)
    error = facing.wrapped(heading - place[1] - asset.get_ups[rise.way].end[1])
    wanted = vec.clamp(6.0 * error, -_PIVOT, _PIVOT) if kneeling else 0.0
    rise.spin += vec.clamp(wanted - rise.spin, -12.0 * _PIVOT * dt, 12.0 * _PIVOT * dt)
    lever = facing.turned((place[0] - x, 0.0, place[2] - z), rise.spin * dt)
    vec.store(rise.place, vec.add(lever, (x, place[1] + rise.spin * dt, z)))


@kernel
def _aside(asset: Asset, track: Track, place: Place, frame: Floats) -> Place:
    """`place`, or one a little further from a post or a net that would be in his way."""
    pose, feet = scratch(body.BODY_DTYPE), scratch(PLANTED)
    sample(pose, feet, asset, track, 0.0)
    trunk = facing.to_world(place, body.position(pose, h.SPINE1))
    away = vec.reject(vec.sub(trunk, vec.at(frame[int(trunk[0] > 0.0)], 0)), vec.Y)
    if vec.length(away) > goal_frame.LONGEST_BODY:
        return place
    moved, post = place, frame[1, 0, 0]
    inside = abs(trunk[0]) < post
    if trunk[2] < 0.0:  # Behind the line he is beside the net, wherever the post is.
        away = away[0], 0.0, 0.5 * abs(away[0])
    for distance in _STEPS_ASIDE:
        moved, clear = vec.step(place, vec.unit(away), distance), True
        for key in range(0, track.count, max(track.count // _GLANCES, 1)):
            sample(pose, feet, asset, track, key / track.fps)
            facing.move(pose, moved)
            shape = asset.header.model.capsules
            clear = (
                clear and goal_frame.clears(pose, shape, frame, 0.0) and net.clears(pose, shape, post, inside)
            )
        if clear:
            break
    return moved
