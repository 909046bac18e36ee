"""Short steps in any direction from a standing loop: shuffles, backpedals and turns on the spot."""

import math
from typing import Annotated

import numpy as np

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, clear
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_STEP_TIME = 0.2  # s
_ACCELERATION, _BRAKING = 6.0, 4.0  # m/s², and rad/s² for the heading
_PLANTING = 0.13  # s of travel that it takes to stop dead
_TURN_SPEED = 2.5  # rad/s
_HOMING = 9.0  # 1/s: close in, the speed is this times the distance left
_STEERING = 3.0  # m/s at which a step that has just begun can be sent elsewhere
_TOLERANCE = 0.035  # m that a foot may be from its spot
_FOOT_LEVER = 0.2  # m of error that a radian of a foot's heading counts as
_NARROWEST = 0.24  # m between the feet as they close
_LIFT = (0.03, 0.075)  # m, for the shortest step and a full one
_BOB = 0.022  # m that the hips rise in a full step
_LEAN_PER_ACCELERATION = 0.018  # rad per m/s²


class Steps(Record):
    """Feet are places too: the place from which the standing loop would put that foot where it is."""

    goal: Vector
    speed: float
    """The most, in m/s."""
    place: Vector
    velocity: Vector
    lean: Vector
    feet: Annotated[Floats, 2, 3]
    side: int
    """The foot that moved last."""
    progress: float
    """How far through its step it is, from 0 to 1."""
    lifted_from: Vector
    landing: Vector
    settled: bool
    """Whether he stands at `goal` with both feet on their spots."""


class Footwork:
    """A `Motion` that plays the standing `loop` and steps toward `goal` at up to `speed`."""

    duration = math.inf

    def __init__(self, loop: Clip, place: Place, *, speed: float, feet: Floats | None = None) -> None:
        """`feet` is a body whose toes say where the feet are now."""
        self.loop, self.goal, self.time, self.settled = loop, place, 0.0, feet is None
        self._steps = Steps.new()
        start(self._steps, place, speed)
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
    steps.speed, steps.progress, steps.settled = speed, 1.0, True


@kernel
def keep_feet(steps: Steps, rest: Floats, pose: Floats) -> None:
    """Start with the feet where `pose` has them. `rest` is the loop's first body, in its own frame."""
    for side in range(2):
        usual = facing.to_world(vec.of(steps.place), body.position(rest, h.TOE[side]))
        astray = vec.reject(vec.sub(body.position(pose, h.TOE[side]), usual), vec.Y)
        vec.put(steps.feet, side, vec.add(vec.at(steps.feet, side), astray))
    steps.settled = False


@kernel
def stopping_place(steps: Steps) -> Place:
    """Where he would come to rest if he planted his feet now."""
    velocity = vec.of(steps.velocity)
    return vec.step(vec.of(steps.place), velocity, min(vec.length(velocity) / (2.0 * _BRAKING), _PLANTING))


@kernel
def step(pose: Floats, planted: Flags, steps: Steps, dt: float) -> bool:
    """Carry the loop's `pose` to where he is `dt` seconds on, and step under it. Returns `settled`."""
    goal = steps.goal[0], steps.place[1] + facing.wrapped(steps.goal[1] - steps.place[1]), steps.goal[2]
    _travel(steps, goal, dt)
    place, velocity = vec.of(steps.place), vec.of(steps.velocity)
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    across = facing.turned(velocity, -place[1])[0]
    widen = 0.5 * max(_NARROWEST + abs(across) * _STEP_TIME - (toes[0][0] - toes[1][0]), 0.0)

    if steps.progress >= 1.0:
        _choose_foot(steps, toes, _ahead(steps, goal, 1.5 * _STEP_TIME), across)
    moving, progress = steps.side, steps.progress
    rise, stride = 0.0, 0.0
    if progress < 1.0:
        steering = _STEERING * dt * (1.0 - progress) if progress else math.inf
        progress = steps.progress = min(progress + dt / _STEP_TIME + 1e-9, 1.0)
        landing = _ahead(steps, goal, (1.5 - progress) * _STEP_TIME)
        landing = vec.add(landing, facing.turned((h.OUTWARD[moving] * widen, 0.0, 0.0), place[1]))
        change = vec.sub(landing, vec.of(steps.landing))
        landing = vec.step(vec.of(steps.landing), vec.unit(change), min(vec.length(change), steering))
        vec.store(steps.landing, landing)
        lifted_from = vec.of(steps.lifted_from)
        vec.put(steps.feet, moving, vec.lerp(lifted_from, landing, vec.smoothstep(progress)))
        rise, stride = math.sin(math.pi * progress), min(vec.length(vec.sub(landing, lifted_from)) / 0.6, 1.0)

    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])
    facing.move(pose, place)
    body.shift(pose, (0.0, _BOB * stride * rise * rise, 0.0))
    body.turn(pose, h.SPINE, quat.from_rotvec(vec.cross(vec.Y, vec.of(steps.lean))))
    for side in range(2):
        own = vec.at(steps.feet, side)
        lift = rise * (_LIFT[0] + stride * (_LIFT[1] - _LIFT[0])) if side == moving else 0.0
        body.orient(pose, h.FOOT[side], quat.mul(quat.about(vec.Y, own[1]), feet[side]))
        place_toe(pose, side, vec.step(facing.to_world(own, toes[side]), vec.Y, lift))
        planted[side] = side != moving or progress >= 1.0
    steps.settled = progress >= 1.0 and stride == 0.0 and vec.distance(goal, place) < 0.01
    return steps.settled


@kernel
def _travel(steps: Steps, goal: Place, dt: float) -> None:
    """Speed up toward `goal`, and brake in time to stop on it."""
    place, velocity = vec.of(steps.place), vec.of(steps.velocity)
    away = vec.sub(goal, place)
    distance, turn = trig.hypot(away[0], away[2]), abs(away[1])
    pace = min(steps.speed, math.sqrt(2.0 * _BRAKING * distance), _HOMING * distance) / max(distance, 1e-9)
    spin = min(_TURN_SPEED, math.sqrt(2.0 * _BRAKING * turn), _HOMING * turn) / max(turn, 1e-9)
    change = vec.sub((away[0] * pace, away[1] * spin, away[2] * pace), velocity)
    change = vec.scale(vec.unit(change), min(vec.length(change), _ACCELERATION * dt))
    velocity = vec.add(velocity, change)
    vec.store(steps.velocity, velocity)
    vec.store(steps.place, vec.step(place, velocity, dt))
    lean = vec.scale(vec.of(steps.lean), math.exp(-dt / 0.15))
    vec.store(steps.lean, vec.step(lean, vec.reject(change, vec.Y), _LEAN_PER_ACCELERATION / 0.15))


@kernel
def _ahead(steps: Steps, goal: Place, time: float) -> Place:
    """Where he will be in `time`, short of overshooting the goal."""
    place, travel = vec.of(steps.place), vec.scale(vec.of(steps.velocity), time)
    most = max(vec.dot(vec.sub(goal, place), vec.unit(travel)), 0.3 * vec.length(travel))
    return vec.step(place, vec.unit(travel), min(vec.length(travel), most))


@kernel
def _choose_foot(steps: Steps, toes: tuple[Vec, Vec], ahead: Place, across: float) -> None:
    """Lift the foot that is further from its spot, if either is far. The leading one starts a shuffle."""
    worst, chosen = _TOLERANCE, -1
    for side in range(2):
        own = vec.at(steps.feet, side)
        error = vec.length(vec.sub(facing.to_world(own, toes[side]), facing.to_world(ahead, toes[side])))
        error = (error + _FOOT_LEVER * abs(own[1] - ahead[1])) * (
            1.1 if across * h.OUTWARD[side] > 0.0 else 1.0
        )
        if error > worst:
            worst, chosen = error, side
    if chosen >= 0:
        vec.store(steps.lifted_from, vec.at(steps.feet, chosen))
        steps.side, steps.progress = chosen, 0.0
