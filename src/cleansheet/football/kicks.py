"""Shots that reach the goal by way of the turf or a defender, which `Shot.at` does not make."""

import math
from dataclasses import replace

from cleansheet.errors import InputError
from cleansheet.football.attempt import FRAME, Deflection
from cleansheet.football.ball import GRAVITY, POSITION, RADIUS, VELOCITY
from cleansheet.football.flight import predict
from cleansheet.football.shot import Shot
from cleansheet.geometry.vec import Vec


def rolled(x: float, *, speed: float, origin: Vec) -> Shot:
    """Along the turf, toward the point `x` of the goal line."""
    across, out = x - origin[0], origin[2]
    scale = speed / math.hypot(across, out)
    return Shot((origin[0], RADIUS, out), (across * scale, 0.0, -out * scale))


def bounced(x: float, *, share: float, speed: float, origin: Vec) -> Shot:
    """Toward the point `x` of the goal line, first landing `share` of the way there."""
    landing, start = origin[0] + share * (x - origin[0]), (origin[0], origin[1], share * origin[2])
    return replace(Shot.at(landing, RADIUS, speed=speed, origin=start), position=origin)


def lobbed(x: float, y: float, *, apex: float, origin: Vec) -> Shot:
    """Up to about `apex` metres, and down to (x, y)."""
    time = sum(math.sqrt(2.0 * max(apex - height, 0.0) / GRAVITY) for height in (origin[1], y))
    return Shot.at(x, y, time=time, origin=origin)


def deflected(shot: Shot, x: float, y: float, *, time: float, kept: float) -> Deflection:
    """The touch after `time` seconds that sends `shot` on to (x, y), with `kept` of its speed."""
    if shot.knuckle is not None:
        raise InputError("A deflection cannot be aimed from a knuckling shot.")
    frames = max(round(time / FRAME), 1)
    ball = predict(shot.state(), FRAME, frames)[-1]
    onward = Shot.at(x, y, speed=kept * math.hypot(*ball[VELOCITY]), origin=ball[POSITION])
    return Deflection(frames * FRAME, onward.velocity)
