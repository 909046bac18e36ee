"""The facing frame: a spot on the ground and a heading, with the body's tilt left out.

A *place* is `(x, heading, z)`. The heading is in radians about +Y, and zero faces +Z. It sits where
height would, so that vector sums and springs work on places.
"""

import math

from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

Place = Vec


@kernel
def place_of(pose: Floats) -> Place:
    """Where a body's hips are, and which way they face."""
    x, _, z = body.position(pose, h.HIPS)
    return x, quat.twist_angle(body.rotation(pose, h.HIPS), vec.Y), z


@kernel
def turned(v: Vec, heading: float) -> Vec:
    sine, cosine = trig.sincos(heading)
    return cosine * v[0] + sine * v[2], v[1], cosine * v[2] - sine * v[0]


@kernel
def to_world(place: Place, point: Vec) -> Vec:
    """Where a point given in the frame of `place` is."""
    return vec.add(turned(point, place[1]), (place[0], 0.0, place[2]))


@kernel
def to_local(place: Place, point: Vec) -> Vec:
    return turned(vec.sub(point, (place[0], 0.0, place[2])), -place[1])


@kernel
def aligning(source: Place, target: Place) -> Place:
    """The place in whose frame `source` falls on `target`."""
    heading = wrapped(target[1] - source[1])
    x, _, z = vec.sub(target, turned(source, heading))
    return x, heading, z


@kernel
def wrapped(angle: float) -> float:
    """The same angle, between -pi and pi."""
    return (angle + math.pi) % math.tau - math.pi


@kernel
def move(pose: Floats, place: Place) -> None:
    """Carry a body from the frame of `place` into the world."""
    (sine, cosine), (_, y, _, w) = trig.sincos(place[1]), quat.about(vec.Y, place[1])
    for joint in range(h.BODY):  # `body.turn` and `body.shift`, less the terms that are zero.
        (qx, qy, qz, qw), (x, _, z) = body.rotation(pose, joint), body.position(pose, joint)
        quat.put(pose, joint, (w * qx + y * qz, w * qy + y * qw, w * qz - y * qx, w * qw - y * qy))
        pose[joint, 4], pose[joint, 6] = place[0] + cosine * x + sine * z, place[2] + cosine * z - sine * x


@kernel
def path_to_local(local: Floats, path: Floats, place: Place) -> None:
    """Fill `local` with a `path` (n, 2, 3) of positions and velocities, in the frame of `place`."""
    for index in range(len(path)):
        vec.put(local[index], 0, to_local(place, vec.at(path[index], 0)))
        vec.put(local[index], 1, turned(vec.at(path[index], 1), -place[1]))
