"""Steps in any direction from a standing loop.

Nearby he shuffles, and turns on the spot. Further off he strides, in one of the `gaits`: his hips turn the
way that he goes, which across his front is a cross-step, or he back-pedals.
"""

import math
from typing import Annotated

import numpy as np

from cleansheet.editing import ik
from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, springs, trig, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.records import Flags, Record, Vector, clear
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.synthesis import facing, gaits
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.gaits import Gait

_STEP_TIME = 0.2  # s
_ACCELERATION, _BRAKING = 6.0, 4.0  # m/s², and rad/s² for the heading
_PLANTING = 0.13  # s of travel that it takes to stop dead
_TURN_SPEED = 2.5  # rad/s
_HOMING = 9.0  # 1/s: close in, the speed is this times the distance left
_STEERING = 3.0  # m/s at which a step that has just begun can be sent elsewhere
_TOLERANCE = 0.035  # m that a foot may be from its spot
_FOOT_LEVER = 0.2  # m of error that a radian of a foot's heading counts as
_NARROWEST = 0.24  # m between the feet as they close
_TOGETHER = 0.4  # m between the toes in a narrow stance
_LONG_DOWN = 2.0  # the most that a foot's progress comes to
_LIFT = (0.03, 0.075)  # m, for the shortest step and a full one
_BOB = 0.022  # m that the hips rise in a full step
_LEAN_PER_ACCELERATION = 0.018  # rad per m/s²

WALK = 1.5  # m/s: with no more haste than this he walks
_STRIDES_FROM = 1.5  # m to go
_STRIDES_UNTIL = 0.3  # m to go, at a shuffle's speed
_SQUARING_UP = 0.7  # m to go, from which his hips turn back to the way that he faces
_TURNS_AND_RUNS = 18.0  # m²/s of distance times haste, beyond which he does not back-pedal
_BEHIND = 2.2  # rad round from his front, beyond which he does
_BACKPEDAL = 3.4  # m/s
_CROSSING = (
    0.55  # of his haste, at which he can go sideways to his hips as they turn, up to a shuffle's speed
)
_DRIVE = 8.5  # m/s² from rest. It falls to nothing at `_FLAT_OUT` times his top speed.
_FLAT_OUT = 1.35
_PULLING_UP = 6.5  # m/s²
_CHANGE_OF_GAIT = 0.22  # s
_HIPS_LAG = 0.12  # s, the half-life of their turn
_SWING_LAG = 0.025  # s, and of the arms' swing
_TURNS_AT = 2.5  # m/s
_MOST_TURN = 1.0  # rad ahead of his hips that they are asked to turn, which makes about 6 rad/s
_APART = 0.2  # m to the side of the other ankle that one swings
_PASSING = 0.5  # m ahead of it or behind, about which that comes to be
_CROSSED = 0.22  # m less
_DODGING = 3.0  # m/s at which it gets there
_HIPS_AHEAD = (0.04, 0.12)  # s of his hips' turn that a foot allows for, and the end of its step
_FOOT = 0.13  # m from toe to ankle
_QUICKEST = 0.2  # s of a swing that is hurried
_TORN = 0.012  # m by which a leg falls short of a foot that no longer stands
_ON_TIPTOE = 1.0  # m from hip to toe that a standing leg can span
_MOST_SINK = 0.14  # m
_SINKING = 1.2  # m/s
_PIVOT = 0.7  # rad from his hips' heading, beyond which a foot turns on its toe
_FLIGHT = 0.095  # s for which both feet can be off the ground
_TRACK = 0.085  # m from the middle of his path to each foot
_TRAILING = 0.56  # m from his hips at which a foot must lift
_ACROSS = 0.1  # m beyond his middle at which it must too
_WINDING = 0.08  # s in which a turn may take it there
_STROLLING_TURN = 4.0  # rad/s of his hips in a walk
_LEADING = 0.5  # m ahead of his hips beyond which a swinging foot is held back
_STRIDE_STEERING = 9.0  # m/s, as `_STEERING`
_STRIDE_LEAN = 1.6  # times the lean of his back that all of him leans


class Steps(Record):
    """Feet are places too: the place from which the standing loop would put that foot where it is."""

    goal: Vector
    speed: float
    """Of a shuffle, in m/s."""
    haste: float
    """The speed at which he strides to a distant goal. At zero he shuffles all the way."""
    narrow: float
    """From 0 to 1: how far he stands with his feet together, and not as the loop has them."""
    arms_busy: bool
    """Whether they stay as the loop has them, and do not swing."""
    place: Vector
    velocity: Vector
    lean: Vector
    feet: Annotated[Floats, 2, 3]
    side: int
    """The foot that moved last."""
    progress: Annotated[Floats, 2]
    """How far each is through its swing, from 0 to 1. It goes on rising while the foot stands."""
    lifted_from: Annotated[Floats, 2, 3]
    landing: Annotated[Floats, 2, 3]
    wedged: Annotated[Floats, 2]
    """By how much each is still too close to the other, from before it lifted."""
    striding: bool
    backing: bool
    """Whether he means to stride, and to do so backward."""
    shares: Vector
    """How far he has gone over to striding, to walking and to back-pedalling."""
    free_arms: float
    """How far they have been let swing, from 0 to 1."""
    sunk: float
    """Metres by which his hips are lowered, for a leg to reach the foot that it stands on."""
    carriage: Annotated[Floats, 2, 2, 3]
    """Two springs: the turn of his hips from the place's heading, and his limbs' swing with his hips' bob."""
    settled: bool
    """Whether he stands at `goal` with both feet on their spots."""


class Footwork:
    """A `Motion` that plays the standing `loop` and steps toward `goal` at up to `speed`."""

    duration = math.inf

    def __init__(
        self, loop: Clip, place: Place, *, speed: float, haste: float = 0.0, feet: Floats | None = None
    ) -> None:
        """`feet` is a body whose toes say where the feet are now. `haste` is as `Steps.haste`."""
        self.loop, self.goal, self.time, self.settled = loop, place, 0.0, feet is None
        self._steps = Steps.new()
        start(self._steps, place, speed)
        self._steps.haste = haste
        if feet is not None:
            rest = np.empty_like(feet)
            body.sample(rest, loop.translations, loop.rotations, 0.0)
            keep_feet(self._steps, rest, feet)

    @property
    def place(self) -> Place:
        x, heading, z = self._steps.place.tolist()
        return x, heading, z

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time += dt
        loop, self._steps.goal[:] = self.loop, self.goal
        body.sample(pose, loop.translations, loop.rotations, self.time % loop.duration * loop.fps)
        self.settled = step(pose, planted.view(np.uint8), self._steps, dt)


@kernel
def start(steps: Steps, place: Place, speed: float) -> None:
    """At rest on `place`."""
    clear(steps)
    for field in (steps.goal, steps.place):
        vec.store(field, place)
    for side in range(2):
        vec.put(steps.feet, side, place)
        steps.progress[side] = _LONG_DOWN
    steps.speed, steps.settled = speed, True


@kernel
def keep_feet(steps: Steps, rest: Floats, pose: Floats) -> None:
    """Start with the feet where `pose` has them. `rest` is the loop's first body, in its own frame."""
    for side in range(2):
        usual = facing.to_world(vec.of(steps.place), body.position(rest, h.TOE[side]))
        astray = vec.reject(vec.sub(body.position(pose, h.TOE[side]), usual), vec.Y)
        vec.put(steps.feet, side, vec.add(vec.at(steps.feet, side), astray))
    steps.settled = False


@kernel
def draw_in(steps: Steps, rest: Floats) -> None:
    """Start with the feet already as `narrow` as he wants them. `rest` is as for `keep_feet`."""
    for side in range(2):
        toe = body.position(rest, h.TOE[side])
        vec.put(
            steps.feet,
            side,
            facing.aligning((toe[0] - _drawn_in(steps, toe)[0], 0.0, 0.0), vec.of(steps.place)),
        )


@kernel
def stopping_place(steps: Steps) -> Place:
    """Where he would come to rest if he planted his feet now."""
    velocity = vec.of(steps.velocity)
    return vec.step(vec.of(steps.place), velocity, min(vec.length(velocity) / (2.0 * _BRAKING), _PLANTING))


@kernel
def step(pose: Floats, planted: Flags, steps: Steps, dt: float) -> bool:
    """Carry the loop's `pose` to where he is `dt` seconds on, and step under it. Returns `settled`."""
    goal = steps.goal[0], steps.place[1] + facing.wrapped(steps.goal[1] - steps.place[1]), steps.goal[2]
    size = ik.limb_length(pose, h.THIGH[0]) / gaits.LEG
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    _choose_gait(steps, goal, size, _free_to_turn(steps, toes, size), dt)
    _travel(steps, goal, dt)
    place, weight = vec.of(steps.place), vec.smoothstep(steps.shares[0])
    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])
    gait = _gait(steps, size, weight)
    _lift_a_foot(steps, toes, goal, gait, size)

    bob, still, hurry = 0.0, True, 1.0 + weight * _urgency(steps, toes, gait, size)
    for side in range(2):
        progress = steps.progress[side]
        rate = (hurry if progress < 1.0 else 1.0) / gait.swing
        steps.progress[side] = min(progress + dt * rate + 1e-9, 1.0 if progress < 1.0 else _LONG_DOWN)
        if progress < 1.0:
            landing = _landing(steps, pose, side, goal, gait, weight)
            if weight > 0.0 and steps.progress[1 - side] >= 1.0:
                short, out = _too_close(steps, side, landing, toes, size, _HIPS_AHEAD[1])
                landing = vec.step(landing, out, weight * short)
            steering = (_STEERING + weight * _STRIDE_STEERING) * dt * (1.0 - progress)
            _swing(steps, side, landing, steering if progress else math.inf)
            if weight > 0.0:
                _keep_apart(steps, side, toes, weight, size, dt)
            bob, still = (
                bob + _BOB * _length(steps, side) * math.sin(math.pi * steps.progress[side]) ** 2,
                False,
            )
    if weight > 0.0 or steps.carriage[0, 0, 0] != 0.0:
        _stride(pose, steps, gait, weight, dt)
    facing.move(pose, place)
    body.shift(pose, (0.0, bob * (1.0 - weight), 0.0))
    lean = vec.cross(vec.Y, vec.of(steps.lean))
    body.turn(pose, h.SPINE, quat.from_rotvec(lean))
    if weight > 0.0:
        _sink(pose, steps, toes, size, dt)
        body.shift(pose, (0.0, -weight * steps.sunk, 0.0))
        body.turn(pose, h.HIPS, quat.from_rotvec(vec.scale(lean, weight * _STRIDE_LEAN)))
    for side in range(2):
        short = _place_foot(pose, steps, side, toes[side], feet[side], gait, weight)
        planted[side] = steps.progress[side] >= 1.0 and not (weight > 0.0 and short > _TORN)
    steps.settled = still and weight == 0.0 and vec.distance(goal, place) < 0.01
    return steps.settled


@kernel
def time_to_go(distance: float, speed: float, haste: float) -> float:
    """Seconds in which he runs `distance` without stopping, if he is already going that way at `speed`."""
    most = _FLAT_OUT * haste
    drive = _DRIVE * (1.0 - 0.5 * (max(speed, 0.0) + 0.7 * haste) / most)
    speed = min(speed, haste)
    run_up = (haste * haste - speed * speed) / (2.0 * drive)
    if distance < run_up:
        return (math.sqrt(speed * speed + 2.0 * drive * max(distance, 0.0)) - speed) / drive
    return (haste - speed) / drive + (distance - run_up) / haste


@kernel
def _choose_gait(steps: Steps, goal: Place, size: float, free: tuple[float, float], dt: float) -> None:
    """Whether to stride, which way round, and how far his hips turn for it."""
    x, _, z = vec.sub(goal, vec.of(steps.place))
    distance, speed = trig.hypot(x, z), trig.hypot(steps.velocity[0], steps.velocity[2])
    if steps.striding:
        steps.striding = distance > _STRIDES_UNTIL * size or speed > steps.speed
    else:
        steps.striding = steps.haste > 0.0 and distance > _STRIDES_FROM * size
    if not steps.striding and steps.shares[0] == 0.0 and abs(steps.carriage[0, 0, 0]) < 1e-3:
        clear(steps.carriage)
        steps.free_arms = 0.0 if steps.arms_busy else 1.0
        return
    # At speed his hips point the way that he is going, until he has slowed enough to turn.
    x, _, z = vec.step(vec.of(steps.velocity), vec.unit((x, 0.0, z)), _TURNS_AT)
    way, turn = facing.wrapped(trig.atan2(x, z) - steps.place[1]), facing.wrapped(steps.carriage[0, 0, 0])
    if distance > _SQUARING_UP * size:
        settled = abs(turn) < 1.0 and abs(way) > _BEHIND - 0.4 * steps.backing
        steps.backing = (
            settled and distance < _TURNS_AND_RUNS / max(steps.haste, _BACKPEDAL) + 0.5 * steps.backing
        )
        wanted = turn + facing.wrapped(way + math.pi * steps.backing - turn) if steps.striding else 0.0
    else:
        wanted = 0.0
    steps.carriage[0, 0, 0] = turn
    wanted = turn + vec.clamp(wanted - turn, -_MOST_TURN, _MOST_TURN)
    springs.follow(steps.carriage[0], (wanted, 0.0, 0.0), _HIPS_LAG, dt)
    if not free[0] <= steps.carriage[0, 1, 0] <= free[1]:
        steps.carriage[0, 1, 0] = vec.clamp(steps.carriage[0, 1, 0], free[0], free[1])
        steps.carriage[0, 0, 0] = turn + steps.carriage[0, 1, 0] * dt
    for index, on in enumerate((steps.striding, steps.haste <= WALK and speed < 1.3 * WALK, steps.backing)):
        change = vec.clamp(on - steps.shares[index], -dt / _CHANGE_OF_GAIT, dt / _CHANGE_OF_GAIT)
        steps.shares[index] = steps.shares[index] + change if steps.shares[0] or not index else on


@kernel
def _gait(steps: Steps, size: float, weight: float) -> Gait:
    """With the timing of a shuffle, as far as he is not striding."""
    pace = math.sqrt(size)
    speed = trig.hypot(steps.velocity[0], steps.velocity[2]) / pace
    full = gaits.at(speed, steps.shares[1], steps.shares[2])
    step, swing = (
        _STEP_TIME + weight * (pace * full.step - _STEP_TIME),
        _STEP_TIME + weight * (pace * full.swing - _STEP_TIME),
    )
    hips, bob, lift = size * full.hips, size * full.bob, size * full.lift
    return Gait(step, swing, hips, bob, full.top, lift, full.heel, full.pitch, full.arms, full.elbow)


@kernel
def _travel(steps: Steps, goal: Place, dt: float) -> None:
    """Speed up toward `goal`, and brake in time to stop on it."""
    place, velocity = vec.of(steps.place), vec.of(steps.velocity)
    away = vec.sub(goal, place)
    distance, turn = trig.hypot(away[0], away[2]), abs(away[1])
    most, braking, push = steps.speed, _BRAKING, _ACCELERATION
    if steps.striding or steps.shares[0] > 0.0:
        along = facing.turned(away, -place[1] - steps.carriage[0, 0, 0])[2] / max(distance, 1e-9)
        top = max(min(steps.haste, _BACKPEDAL) if steps.backing else steps.haste, min(most, WALK))
        along, across = max(-along if steps.backing else along, 0.0), math.sqrt(max(1.0 - along * along, 0.0))
        crossing = min(_CROSSING * top, most) if steps.striding and distance > _SQUARING_UP else most
        most = min(top, crossing / (across if along else 1.0) if across > 1e-3 or not along else top)
        braking, push = _PULLING_UP, _DRIVE
    pace = min(most, math.sqrt(2.0 * braking * distance), _HOMING * distance) / max(distance, 1e-9)
    spin = min(_TURN_SPEED, math.sqrt(2.0 * _BRAKING * turn), _HOMING * turn) / max(turn, 1e-9)
    change = vec.sub((away[0] * pace, away[1] * spin, away[2] * pace), velocity)
    change = vec.scale(vec.unit(change), min(vec.length(change), push * dt))
    if (
        push == _DRIVE and steps.haste > WALK
    ):  # Near his top speed he can still brake and swerve, but gains little.
        onward, speed = vec.unit(vec.reject(velocity, vec.Y)), trig.hypot(velocity[0], velocity[2])
        gain = push * dt * max(1.0 - speed / (_FLAT_OUT * steps.haste), 0.25)
        change = vec.step(change, onward, min(gain - vec.dot(change, onward), 0.0))
    velocity = vec.add(velocity, change)
    vec.store(steps.velocity, velocity)
    vec.store(steps.place, vec.step(place, velocity, dt))
    lean = vec.scale(vec.of(steps.lean), math.exp(-dt / 0.15))
    vec.store(steps.lean, vec.step(lean, vec.reject(change, vec.Y), _LEAN_PER_ACCELERATION / 0.15))


@kernel
def _ahead(steps: Steps, goal: Place, time: float) -> Place:
    """Where he will be in `time`, short of overshooting the goal."""
    gain = 0.5 * steps.shares[0] * time / _LEAN_PER_ACCELERATION  # His lean is his acceleration.
    place, travel = (
        vec.of(steps.place),
        vec.scale(vec.step(vec.of(steps.velocity), vec.of(steps.lean), gain), time),
    )
    most = max(
        vec.dot(vec.sub(goal, place), vec.unit(travel)), (0.3 + 0.5 * steps.shares[0]) * vec.length(travel)
    )
    return vec.step(place, vec.unit(travel), min(vec.length(travel), most))


@kernel
def _lift_a_foot(steps: Steps, toes: tuple[Vec, Vec], goal: Place, gait: Gait, size: float) -> None:
    """Striding, the feet take turns. Otherwise the one lifts that is further from its spot, if it is far."""
    chosen, place, since = -1, vec.of(steps.place), steps.progress[steps.side] * gait.swing
    if steps.shares[0] > 0.0 and steps.progress[steps.side] < _LONG_DOWN:
        other = 1 - steps.side
        left_behind = _left_behind(steps, other, toes[other], size, 0.0)
        soon_down = gait.swing - since <= _FLIGHT * (1.0 + 0.4 * left_behind)
        if steps.progress[other] >= 1.0 and soon_down and (since >= gait.step - 1e-6 or left_behind):
            chosen = other
    elif min(steps.progress[0], steps.progress[1]) >= 1.0:
        worst, ahead = _TOLERANCE, _ahead(steps, goal, 1.5 * _STEP_TIME)
        across = facing.turned(vec.of(steps.velocity), -place[1])[0]
        for side in range(2):
            own = vec.at(steps.feet, side)
            error = vec.length(
                vec.sub(
                    facing.to_world(own, toes[side]), facing.to_world(ahead, _drawn_in(steps, toes[side]))
                )
            )
            error += _FOOT_LEVER * abs(facing.wrapped(own[1] - ahead[1]))
            error *= 1.1 if across * h.OUTWARD[side] > 0.0 else 1.0  # The leading foot starts a shuffle.
            if error > worst:
                worst, chosen = error, side
    if chosen >= 0:
        vec.put(steps.lifted_from, chosen, vec.at(steps.feet, chosen))
        steps.side, steps.progress[chosen], steps.wedged[chosen] = chosen, 0.0, 1.0


@kernel
def _free_to_turn(steps: Steps, toes: tuple[Vec, Vec], size: float) -> tuple[float, float]:
    """The least and the most rad/s at which his hips can turn, without winding him round a standing leg."""
    most = _STROLLING_TURN if 0.0 < steps.haste <= WALK else math.inf
    low, high, hips = -most, most, (steps.place[0], steps.place[1] + steps.carriage[0, 0, 0], steps.place[2])
    for side in range(2):
        across, _, along = facing.to_local(hips, _ankle(vec.at(steps.feet, side), toes[side], size))
        if steps.progress[side] >= 1.0:
            rate = max(h.OUTWARD[side] * across + _ACROSS * size, 0.0) / (_WINDING * abs(along) + 1e-3) + 0.5
            low, high = (low, min(high, rate)) if h.OUTWARD[side] * along > 0.0 else (max(low, -rate), high)
    return low, high


@kernel
def _urgency(steps: Steps, toes: tuple[Vec, Vec], gait: Gait, size: float) -> float:
    """The share by which a swing must be hurried, to be over before the other foot is left behind."""
    other, left = 1 - steps.side, (1.0 - steps.progress[steps.side]) * gait.swing
    flight, time = vec.clamp(gait.swing - gait.step, 0.02, _FLIGHT), 0.0
    while steps.progress[other] >= 1.0 and time + flight < left:
        if _left_behind(steps, other, toes[other], size, time):
            return min(left / (time + flight), max(gait.swing / _QUICKEST, 1.0)) - 1.0
        time += 0.02
    return 0.0


@kernel
def _left_behind(steps: Steps, side: int, toe: Vec, size: float, time: float) -> bool:
    """Whether in `time` a foot that stands will be too far behind him, or across him."""
    heading = steps.place[1] + steps.carriage[0, 0, 0] + time * steps.carriage[0, 1, 0]
    x, _, z = vec.step(vec.of(steps.place), vec.of(steps.velocity), time)
    foot = vec.at(steps.feet, side)
    trailing = vec.reject(vec.sub(facing.to_world(foot, toe), (x, 0.0, z)), vec.Y)
    if vec.length(trailing) > _TRAILING * size and vec.dot(trailing, vec.of(steps.velocity)) < 0.0:
        return True
    return h.OUTWARD[side] * facing.to_local((x, heading, z), _ankle(foot, toe, size))[0] < -_ACROSS * size


@kernel
def _keep_apart(
    steps: Steps, side: int, toes: tuple[Vec, Vec], weight: float, size: float, dt: float
) -> None:
    """Take a swinging foot round the other, on its own side of his hips, and put it down there."""
    way, foot = vec.unit(vec.reject(vec.of(steps.velocity), vec.Y)), vec.at(steps.feet, side)
    ahead = vec.dot(vec.sub(_ankle(foot, toes[side], size), vec.of(steps.place)), way) - _LEADING * size
    if ahead > 0.0:
        vec.put(steps.feet, side, vec.step(foot, way, -weight * ahead * ahead / (ahead + 0.1)))
    short, out = _too_close(steps, side, vec.at(steps.feet, side), toes, size, _HIPS_AHEAD[0])
    steps.wedged[side] = vec.clamp(steps.wedged[side] - _DODGING * dt, 0.0, short)
    vec.put(steps.feet, side, vec.step(vec.at(steps.feet, side), out, weight * (short - steps.wedged[side])))


@kernel
def _too_close(
    steps: Steps, side: int, foot: Place, toes: tuple[Vec, Vec], size: float, soon: float
) -> tuple[float, Vec]:
    """How far a `foot` must go, and which way, to be clear of the other as his hips will be `soon`."""
    heading, out = steps.place[1] + steps.carriage[0, 0, 0] + soon * steps.carriage[0, 1, 0], h.OUTWARD[side]
    other = _ankle(vec.at(steps.feet, 1 - side), toes[1 - side], size)
    across, _, along = facing.turned(vec.sub(_ankle(foot, toes[side], size), other), -heading)
    least = size * (_APART - _CROSSED * vec.smoothstep(abs(along) / (size * _PASSING) - 0.5))
    return max(least - out * across, 0.0), facing.turned((out, 0.0, 0.0), heading)


@kernel
def _ankle(foot: Place, toe: Vec, size: float) -> Vec:
    return facing.to_world(foot, (toe[0] * 0.9, 0.0, toe[2] - _FOOT * size))


@kernel
def _drawn_in(steps: Steps, toe: Vec) -> Vec:
    """Where he wants a toe that the loop has there."""
    x, y, z = toe
    return x + steps.narrow * (vec.clamp(x, -0.5 * _TOGETHER, 0.5 * _TOGETHER) - x), y, z


@kernel
def _landing(steps: Steps, pose: Floats, side: int, goal: Place, gait: Gait, weight: float) -> Place:
    """Where a foot should come down: under him at the middle of its stance. `pose` is the loop's."""
    left = (1.0 - steps.progress[side]) * gait.swing
    ahead, toe = _ahead(steps, goal, left + gait.step - 0.5 * gait.swing), body.position(pose, h.TOE[side])
    across = facing.turned(vec.of(steps.velocity), -steps.place[1])[0]
    stance = body.position(pose, h.TOE[0])[0] - body.position(pose, h.TOE[1])[0]
    inward = abs(_drawn_in(steps, toe)[0]) - abs(toe[0])
    widen = max(0.5 * (_NARROWEST + min(abs(across), steps.speed) * _STEP_TIME - stance), inward)
    landing = vec.add(ahead, facing.turned((h.OUTWARD[side] * widen, 0.0, 0.0), steps.place[1]))
    if weight > 0.0:
        heading = ahead[1] + steps.carriage[0, 0, 0] + min(left, _HIPS_LAG) * steps.carriage[0, 1, 0]
        x, _, z = facing.to_world(ahead, body.position(pose, h.HIPS))
        sideways = abs(facing.turned(vec.of(steps.velocity), -heading)[0])
        track = _TRACK + 0.5 * min(sideways, steps.speed) * _STEP_TIME
        x, _, z = facing.to_world((x, heading, z), (h.OUTWARD[side] * track, 0.0, 0.03))
        splay = quat.twist_angle(body.rotation(pose, h.FOOT[side]), vec.Y)
        x, heading, z = facing.aligning((toe[0], 0.7 * splay, toe[2]), (x, heading, z))
        landing = vec.lerp(landing, (x, ahead[1] + facing.wrapped(heading - ahead[1]), z), weight)
    was = steps.lifted_from[side, 1] if steps.shares[0] == 0.0 else steps.feet[side, 1]
    return landing[0], was + facing.wrapped(landing[1] - was), landing[2]


@kernel
def _swing(steps: Steps, side: int, landing: Place, steering: float) -> None:
    """Move a foot along its step, whose end goes at most `steering` toward `landing`."""
    landing = vec.toward(vec.at(steps.landing, side), landing, steering)
    vec.put(steps.landing, side, landing)
    share = vec.smoothstep(steps.progress[side])
    vec.put(steps.feet, side, vec.lerp(vec.at(steps.lifted_from, side), landing, share))


@kernel
def _length(steps: Steps, side: int) -> float:
    """Of a foot's step, as a share of a full shuffle's."""
    return min(vec.distance(vec.at(steps.landing, side), vec.at(steps.lifted_from, side)) / 0.6, 1.0)


@kernel
def _stride(pose: Floats, steps: Steps, gait: Gait, weight: float, dt: float) -> None:
    """Carry the body over the feet. The arms and the bob keep time with the foot that lifted last."""
    phase = min(steps.progress[steps.side] * gait.swing / gait.step, 1.0) + 1.2 * _SWING_LAG / gait.step
    wanted = -h.OUTWARD[steps.side] * math.cos(math.pi * phase), math.cos(math.tau * (phase - gait.top)), 0.0
    swing, bob, _ = springs.follow(steps.carriage[1], wanted, _SWING_LAG, dt)
    steps.free_arms = vec.clamp(
        steps.free_arms + (-dt if steps.arms_busy else dt) / _CHANGE_OF_GAIT, 0.0, 1.0
    )
    height, arms = gait.hips + gait.bob * bob, vec.smoothstep(steps.free_arms)
    gaits.carry(pose, gait, steps.carriage[0, 0, 0], swing, height, weight, arms)


@kernel
def _sink(pose: Floats, steps: Steps, toes: tuple[Vec, Vec], size: float, dt: float) -> None:
    needed = 0.0
    for side in range(2):
        if steps.progress[side] >= 1.0:
            toe = facing.to_world(vec.at(steps.feet, side), toes[side])
            x, y, z = vec.sub(body.position(pose, h.THIGH[side]), toe)
            needed = max(needed, y - math.sqrt(max((_ON_TIPTOE * size) ** 2 - x * x - z * z, 0.0)))
    change = vec.clamp(min(needed, _MOST_SINK * size) - steps.sunk, -0.5 * _SINKING * dt, _SINKING * dt)
    steps.sunk += change


@kernel
def _place_foot(
    pose: Floats, steps: Steps, side: int, toe: Vec, flat: Quat, gait: Gait, weight: float
) -> float:
    """`toe` and `flat` are the foot's position and rotation in the loop. Returns how far it falls short."""
    own, progress = vec.at(steps.feet, side), min(steps.progress[side], 1.0)
    rise, lift = math.sin(math.pi * progress), 0.0
    astray = facing.wrapped(own[1] - steps.place[1] - steps.carriage[0, 0, 0])
    flat = quat.mul(quat.about(vec.Y, own[1] + weight * (_PIVOT * math.sin(astray) - astray)), flat)
    turn = flat
    if progress < 1.0:
        lift = rise * (_LIFT[0] + _length(steps, side) * (_LIFT[1] - _LIFT[0]))
        lift += weight * (gait.lift * rise * (0.35 + 0.65 * rise) * (1.25 - 0.5 * progress) - 0.7 * lift)
        heel = vec.smoothstep(progress / 0.3) * (1.0 - vec.smoothstep((progress - 0.3) / 0.6))
        turn = quat.mul(flat, quat.about(vec.X, weight * gait.heel * heel))
    body.orient(pose, h.FOOT[side], turn)
    return place_toe(pose, side, vec.step(facing.to_world(own, toe), vec.Y, lift))
