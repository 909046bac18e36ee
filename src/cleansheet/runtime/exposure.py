"""How much of the goal a place leaves open, and the search for the place that leaves least.

The shots that could come are a fan of drives from the ball, the same after a touch to either side, and a lob.
A drive costs the square of the gap that his reach leaves, in the time that it gives him, and a lob costs the
time by which he would be late. The weights are a fit: from 6 to 30 m they put him near the depth at which he
saves most of the open-play suite.
"""

import math
from typing import Annotated

from cleansheet.football.ball import GRAVITY
from cleansheet.geometry import trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.runtime.settings import Settings
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_AIMS = (-0.9, -0.5, 0.5, 0.9)  # shares of the way from the goal's middle to a post
_HIGH_OR_LOW = 0.3  # of the goal's height, by which a drive passes above or below his hands
_TOUCHES = (0.0, -1.0, 1.0)  # to the side, before a drive
_DRIVES = len(_AIMS) * len(_TOUCHES)
_TOUCH = 2.0  # m that such a touch goes
_AFTER_A_TOUCH = 0.35  # as likely as a drive from where the ball is
_NEAR_POST = 80.0  # times more that a goal at the near post counts from the byline, where it is the easy shot
_PACE = (15.0, 0.3, 22.0)  # m/s over a drive's flight: from close in, more for each metre, and the most
_BLASTED = 25.0  # m/s more that he allows for there
_REACH = (0.25, 2.1, 0.8)  # m at once, m/s and m/s²: near the dives of `positioning.quickest`
_DOUBT = 0.4  # m either side of his reach over which a save becomes a goal
_GAPING = 2.0  # m beyond his reach that count as a sure goal
_SCATTER = 0.04  # rad by which a drive strays, so that a distant one seldom finds its corner

_LOB = 0.4  # goals for each second by which he would be late under a lob
_OVER_HIM = 2.9  # m at which a lob clears a keeper of the built-in size
_UNDER_THE_BAR = 0.15  # m
_DROPPING = 0.88  # share of its way by which it is coming down, however deep he stands
_LOB_PACE = 19.0  # m/s along the ground, at most
_RETREAT = 0.7  # of his sprint, at which he gets back
_SHUFFLE = 2.5  # m/s, if he cannot run
_TURN_AND_LEAP = 0.6  # s that he needs besides
_LOB_DOUBT = 0.15  # s
_SWEEPING = 0.004  # goals that each metre off his line is worth, against through balls from far away
_FAR_AWAY = (0.0, 60.0)  # m over which that comes to count
_CRAMPED = 0.018  # goals at 1 m from his line, where a ball that he only touches still goes in
_CROSS = 0.008  # goals for each square metre that he is from his place for a cross, with the ball on the wing
_FOR_A_CROSS = 2.0  # m out from the goal's middle
_WING = (14.0, 24.0)  # m to the side over which that comes to count

_OFF_THE_LINE = 0.6  # m that he keeps, so as to dive in front of the posts
_INSIDE = 0.5  # m from the edge of his area
_NEAREST = 0.16  # share of the way to the ball beyond which he does not wait; twice that from the side
_BESIDE_POST = (
    0.12  # of the goal's width: outside a post beyond which a pass across the goal would find it empty
)
_STEPS = 9  # of each search, which leave 1% of its span
_GOLDEN = 0.5 * (math.sqrt(5.0) - 1.0)


class _Threat(Record):
    x: Annotated[Floats, _DRIVES]
    z: Annotated[Floats, _DRIVES]
    """Where each drive starts."""
    across: Annotated[Floats, _DRIVES]
    out: Annotated[Floats, _DRIVES]
    """Its direction."""
    shares: Annotated[Floats, _DRIVES]
    paces: Annotated[Floats, _DRIVES]
    distance: float
    """From the ball to the goal."""
    cramped: float
    sweeping: float
    cross: float
    """`_CRAMPED`, `_SWEEPING` and `_CROSS`, as far as they count."""


@kernel
def least(ball: Vec, foot: Place, distance: float, settings: Settings) -> tuple[float, float]:
    """The x and z that concede least. `foot` is on the goal line, facing the ball `distance` away.

    It searches by golden section: out along that line, across it, and out again.
    """
    threat = scratch(_Threat)
    _imagine(threat, ball, foot, distance, settings)
    share = _NEAREST * (1.0 + math.sin(foot[1]) ** 4)
    furthest, wide = min(share * distance, settings.area - _INSIDE), 0.15 * settings.width
    best, nearest = vec.ZERO, min(_OFF_THE_LINE, furthest)
    for axis, low, high in ((vec.Z, nearest, furthest), (vec.X, -wide, wide), (vec.Z, nearest, furthest)):
        start = vec.reject(best, axis)
        origin, way = facing.to_world(foot, start), facing.turned(axis, foot[1])
        best = vec.step(start, axis, _search(threat, origin, way, low, high, settings))
    return _allowed(facing.to_world(foot, best), settings)


@kernel
def on_the_wing(ball: Vec) -> float:
    """From 0 to 1: how far it is a ball that would be crossed."""
    return vec.smoothstep((abs(ball[0]) - _WING[0]) / (_WING[1] - _WING[0]))


@kernel
def _imagine(threat: _Threat, ball: Vec, foot: Place, distance: float, settings: Settings) -> None:
    aside, slant, total = facing.turned(vec.X, foot[1]), math.sin(foot[1]), 0.0
    threat.distance, pace = distance, min(_PACE[0] + _PACE[1] * distance, _PACE[2])
    threat.cramped = _CRAMPED * (1.0 - slant**2)
    threat.sweeping = _SWEEPING * vec.smoothstep((ball[2] - _FAR_AWAY[0]) / (_FAR_AWAY[1] - _FAR_AWAY[0]))
    wing = on_the_wing(ball)
    threat.cross = _CROSS * wing * slant**4
    for index in range(_DRIVES):
        touch, aim = _TOUCHES[index // len(_AIMS)], _AIMS[index % len(_AIMS)]
        x, _, z = vec.step(ball, aside, touch * min(_TOUCH, ball[2]) * math.cos(foot[1]))
        across, _, out = vec.unit((0.5 * aim * settings.width - x, 0.0, -z))
        near = max(aim * slant, 0.0) ** 3 * slant**4 * (1.0 - wing)
        share = _AFTER_A_TOUCH if touch else 1.0 + _NEAR_POST * near
        threat.paces[index] = pace + _BLASTED * near
        threat.x[index], threat.z[index], threat.across[index], threat.out[index] = x, z, across, out
        threat.shares[index], total = share, total + share
    for index in range(_DRIVES):
        threat.shares[index] *= min(0.1 * settings.width / (_SCATTER * distance), 1.0) ** 2 / total


@kernel
def _search(threat: _Threat, origin: Vec, way: Vec, low: float, high: float, settings: Settings) -> float:
    """How far from `origin` along `way` he concedes least."""
    near, far = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
    at_near = _conceded(threat, vec.step(origin, way, near), settings)
    at_far = _conceded(threat, vec.step(origin, way, far), settings)
    for _ in range(_STEPS):
        if at_near <= at_far:
            high, far, at_far = far, near, at_near
            near = high - _GOLDEN * (high - low)
            at_near = _conceded(threat, vec.step(origin, way, near), settings)
        else:
            low, near, at_near = near, far, at_far
            far = low + _GOLDEN * (high - low)
            at_far = _conceded(threat, vec.step(origin, way, far), settings)
    return 0.5 * (low + high)


@kernel
def _conceded(threat: _Threat, spot: Vec, settings: Settings) -> float:
    """The goals that he expects to let in from `spot`."""
    (x, z), goals, quick = _allowed(spot, settings), 0.0, settings.athleticism
    for index in range(_DRIVES):
        dx, dz = x - threat.x[index], z - threat.z[index]
        along = dx * threat.across[index] + dz * threat.out[index]
        gap = trig.hypot(dx * threat.out[index] - dz * threat.across[index], _HIGH_OR_LOW * settings.height)
        time = quick * max(along / threat.paces[index] - settings.reaction, 0.0)
        reach = settings.size * _REACH[0] + time * (_REACH[1] + time * _REACH[2])
        goals += threat.shares[index] * (_beyond(gap - reach, _DOUBT) / _GAPING) ** 2

    depth = trig.hypot(max(abs(x) - 0.5 * settings.width, 0.0), z)
    flown = vec.clamp(1.0 - depth / threat.distance, 0.01, _DROPPING)
    arch = max(_OVER_HIM * settings.size - flown * (settings.height - _UNDER_THE_BAR), 0.0)
    flight = max(math.sqrt(2.0 * arch / (GRAVITY * flown * (1.0 - flown))), threat.distance / _LOB_PACE)
    late = (
        settings.reaction
        + _TURN_AND_LEAP / quick
        + depth / max(_RETREAT * settings.sprint, _SHUFFLE)
        - flight
    )
    goals += _LOB * _beyond(late, _LOB_DOUBT) + threat.cramped / z
    goals += abs(spot[0] - x)  # So that the search is led back from where he may not stand.
    return goals + threat.cross * (x * x + (z - _FOR_A_CROSS) ** 2) - threat.sweeping * z


@kernel
def _allowed(spot: Vec, settings: Settings) -> tuple[float, float]:
    most = (0.5 + _BESIDE_POST) * settings.width
    return vec.clamp(spot[0], -most, most), max(spot[2], _OFF_THE_LINE)


@kernel
def _beyond(excess: float, doubt: float) -> float:
    """`excess` or zero, with the corner rounded. It is convex, so that there is one best place."""
    return 0.5 * (excess + math.sqrt(excess * excess + doubt * doubt))
