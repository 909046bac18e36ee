"""Playing one of the `techniques`: its clip, carried to the ball, and swung as fast as the ball must go."""

import math

from cleansheet.editing import ik
from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, assign, clear, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import meeting, techniques
from cleansheet.runtime.asset import Asset, Technique
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.runtime.intent import Intent
from cleansheet.runtime.parry import IN_REACH
from cleansheet.runtime.techniques import BARRIER, HOP, JUMP, KICK, MIRRORED, PUNCH, SMOTHER, SPREAD
from cleansheet.runtime.warp import grips, hands
from cleansheet.runtime.warp.hands import Hands
from cleansheet.runtime.warp.sampling import PLANTED, sample
from cleansheet.synthesis import facing

_STOPPING = 0.1  # s of travel in which he stops, after a jump
_BRACING = 0.25  # s before he lands over which his feet go out for that,
_MOST_BRACE = 0.32  # by up to this many metres
_STEERING = 1.5  # m/s at which a run-up, a take-off or a smother follows a ball that is not where he expected
_REDIRECT = 3.0  # m/s at which a boot or a fist does
_MOST_MISS = 0.4  # m
_STRETCHING = 0.25  # s either side of the ball over which it goes out of its way
_LEEWAY = 9  # steps of a flight either side of the moment, within which his hands can meet the ball
_LATER = (0.0, 0.008, 0.016)  # s
_ROLLING = 5.0  # m/s under which a ball will not come into his hands, and they must close on it
_SIDES = 1.35  # rad from the back of that ball round to each palm
_SQUEEZE = 0.02  # m by which they close
_SWINGING = 0.3  # s either side of the ball in which a limb that sends it goes faster than any other may
_NO_HAND = -1


class Performance(Record):
    kind: int
    """An index into `Header.techniques`."""
    time: float
    """Seconds since the moment when the ball is met. It is negative before."""
    began: float
    pace: float
    place: Vector
    """The clip's frame at that moment."""
    astray: Vector
    """How far from it the frame was as he began."""
    miss: Vector
    """From where the clip meets the ball to where he now thinks that it will be."""
    stretch: Vector
    """How much of that his boot or his fists make up."""
    target: Vector
    centre: Vector
    """Of mass, in the last pose."""
    airborne: bool
    sent: bool
    """Whether he has let go of the ball, kicked it or punched it."""


@kernel
def start(act: Performance, asset: Asset, intent: Intent, kind: int, pose: Floats, left: float) -> None:
    """From `pose`, with `left` seconds until the ball."""
    clear(act)
    assign(act.place, intent.place)
    assign(act.target, intent.point)
    act.kind, act.pace, act.time, act.began = kind, intent.pace, -left, -left
    first = scratch(body.BODY_DTYPE)
    _pose(act, asset, act.time, first, scratch(PLANTED))
    vec.store(
        act.astray, vec.reject(vec.sub(body.position(pose, h.HIPS), body.position(first, h.HIPS)), vec.Y)
    )


@kernel
def unmirrored(kind: int) -> int:
    return kind - MIRRORED if kind >= JUMP + MIRRORED else kind


@kernel
def spreads(act: Performance) -> bool:
    """Whether he is making himself big, with his legs as wide as they go."""
    return unmirrored(act.kind) in (SPREAD, BARRIER)


@kernel
def clip_time(act: Performance, technique: Technique) -> float:
    return technique.moment + techniques.clock(act.time, act.pace)


@kernel
def swinging_limb(act: Performance) -> int:
    """The arm or leg that is about to send the ball, or has just. Otherwise it is -1."""
    if act.kind >= JUMP or abs(act.time) > _SWINGING:
        return -1
    return h.THIGH[1] if act.kind >= techniques.PUNT else h.ARM[1]


@kernel
def advance(act: Performance, asset: Asset, dt: float, pose: Floats, planted: Flags) -> None:
    act.time += dt
    kind = unmirrored(act.kind)
    if act.time < _steers_until(act, asset):
        step = vec.toward(vec.ZERO, vec.reject(vec.of(act.miss), vec.Y), _STEERING * dt)
        vec.store(act.place, vec.add(vec.of(act.place), step))
        vec.store(act.miss, vec.sub(vec.of(act.miss), step))
    centre, act.airborne = _pose(act, asset, act.time, pose, planted)
    vec.store(act.centre, centre)
    if kind in (JUMP, PUNCH, HOP):
        _brace(act, asset.header.techniques[act.kind], pose)
    if kind in (KICK, PUNCH):
        wanted = vec.toward(vec.ZERO, vec.of(act.miss), _MOST_MISS)
        vec.store(act.stretch, vec.toward(vec.of(act.stretch), wanted, _REDIRECT * dt))
        stretch = vec.scale(vec.of(act.stretch), vec.smoothstep(1.0 - abs(act.time) / _STRETCHING))
        for limb in (h.THIGH[1], -1) if kind == KICK else h.ARM:
            if limb >= 0:
                ik.place(pose, limb, vec.add(body.position(pose, limb + 2), stretch))


@kernel
def aim(act: Performance, both: Hands, asset: Asset, intent: Intent, time: float) -> None:
    """Send his hands, his fists or his boot to where the intent's flight passes nearest."""
    kind, technique, moment = unmirrored(act.kind), asset.header.techniques[act.kind], time - act.time
    if kind not in (KICK, JUMP, PUNCH, HOP, SMOTHER):
        return
    best, when = math.inf, 0.0
    for step in range(-4 * _LEEWAY, 4 * _LEEWAY + 1) if kind != KICK else range(1):
        late = 0.25 * step * PATH_STEP
        apart = vec.sub(meeting.ball_at(intent.flight, moment + late)[0], _meets_at(act, technique, late))
        cost = vec.dot(apart, apart) + late * late
        if cost < best and late > act.time:
            best, when = cost, late
            vec.store(act.miss, apart)
    if kind in (KICK, PUNCH) or best == math.inf:
        return
    pose, after, errors = scratch(body.BODY_DTYPE), scratch(body.BODY_DTYPE), scratch(grips.ERRORS)
    steering = _STEERING * max(_steers_until(act, asset) - act.time, 0.0)
    steered, least, nearest = (
        vec.toward(vec.ZERO, vec.reject(vec.of(act.miss), vec.Y), steering),
        math.inf,
        when,
    )
    for later in _LATER:  # He lets it come on, if both hands cannot get there yet.
        _pose(act, asset, nearest + later, pose, scratch(PLANTED))
        body.shift(pose, steered)
        ball, velocity = meeting.ball_at(intent.flight, moment + nearest + later)
        short = max(grips.shortfalls(pose, asset.header.model, ball, velocity))
        if short < least:
            least, when = short, nearest + later
        if short < IN_REACH or kind == SMOTHER:
            break
    _pose(act, asset, when, pose, scratch(PLANTED))
    _pose(act, asset, when + PATH_STEP, after, scratch(PLANTED))
    ball, velocity = meeting.ball_at(intent.flight, moment + when)
    carried = vec.sub(body.position(after, h.CHEST), body.position(pose, h.CHEST))
    body.shift(pose, steered)
    incoming, spread = vec.step(velocity, carried, -1.0 / PATH_STEP), grips.CATCHING
    assign(errors, intent.hand_errors)
    if vec.length(incoming) < _ROLLING:
        incoming, spread = vec.sub(body.position(pose, h.NECK), ball), _SIDES
        for side in range(2):
            inward = vec.unit(vec.sub(body.position(pose, h.ARM[1 - side]), body.position(pose, h.ARM[side])))
            vec.put(errors, side, vec.scale(inward, _SQUEEZE))
    grips.aim(both.aim, pose, ball, incoming, _NO_HAND, vec.ZERO, errors, spread, asset.header.model.pockets)
    hands.time_reach(both, pose, ball, when - act.time, False)


@kernel
def _brace(act: Performance, technique: Technique, pose: Floats) -> None:
    """He comes down from a jump with his feet out ahead, toward where he will stop."""
    share = vec.smoothstep(1.0 + (act.time - technique.flight[1] + technique.moment) / _BRACING)
    ahead = vec.toward(
        vec.ZERO, vec.sub(_frame(act, technique, 9.0), _frame(act, technique, act.time)), _MOST_BRACE
    )
    for side in range(2 if share else 0):
        place_toe(pose, side, vec.step(body.position(pose, h.TOE[side]), ahead, share))


@kernel
def _steers_until(act: Performance, asset: Asset) -> float:
    """The time up to which all of him can still follow the ball."""
    technique = asset.header.techniques[act.kind]
    if technique.flight[1] > 0.0:
        return float(technique.flight[0] - technique.moment)
    return -0.5 * _STRETCHING if unmirrored(act.kind) in (KICK, SMOTHER) else -math.inf


@kernel
def _meets_at(act: Performance, technique: Technique, time: float) -> Vec:
    return facing.to_world(_frame(act, technique, time), vec.of(technique.ball))


@kernel
def _frame(act: Performance, technique: Technique, time: float) -> Vec:
    """Where the clip's frame is. A jump keeps its speed along the ground until he has landed."""
    share = min(time / act.began, 1.0)
    if technique.flight[1] == 0.0:
        share = max(share, 0.0) ** 2
    elif time > technique.flight[1] - technique.moment:
        landed = technique.flight[1] - technique.moment
        share = (landed + _STOPPING * (1.0 - math.exp((landed - time) / _STOPPING))) / act.began
    return vec.step(vec.of(act.place), vec.of(act.astray), share)


@kernel
def _pose(act: Performance, asset: Asset, time: float, pose: Floats, planted: Flags) -> tuple[Vec, bool]:
    """Returns the centre of mass, and whether he is in the air."""
    technique = asset.header.techniques[act.kind]
    place, clock = _frame(act, technique, time), technique.moment + techniques.clock(time, act.pace)
    centre, airborne = sample(pose, planted, asset, technique.track, clock)
    facing.move(pose, place)
    return facing.to_world(place, centre), airborne
