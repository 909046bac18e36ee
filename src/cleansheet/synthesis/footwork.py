"""Short steps in any direction from a standing loop: shuffles, backpedals and turns on the spot."""

import math

import numpy as np

from cleansheet.editing.pins import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

# Rows of the state. Feet are places too: the place from which the loop would put that foot where it is.
_PLACE, _VELOCITY, _FEET, _LIFTED_FROM, _STEP, _LEAN, _LANDING = 0, 1, 2, 4, 5, 6, 7
_SIDE, _PROGRESS = 0, 1  # Columns of _STEP: the foot that moved last, and how far through its step it is.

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


class Footwork:
    """A `Motion` that plays the standing `loop` and steps toward `goal` at up to `speed`."""

    duration = math.inf

    def __init__(self, loop: Clip, place: Place, *, speed: float, feet: Floats | None = None) -> None:
        """`feet` is a body whose toes say where the feet are now."""
        self.loop, self.goal, self.speed, self.time = loop, place, speed, 0.0
        self._state = np.zeros((8, 3))
        self._state[[_PLACE, _FEET, _FEET + 1]] = place
        self._state[_STEP, _PROGRESS] = 1.0
        if feet is not None:
            rest = np.empty_like(feet)
            body.sample(rest, loop.translations, loop.rotations, 0.0)
            facing.move(rest, place)
            self._state[_FEET : _FEET + 2, ::2] += (feet - rest)[list(h.TOE), 4::2]
        self.settled = feet is None
        """Whether he stands at `goal` with both feet on their spots."""

    @property
    def place(self) -> Place:
        x, heading, z = self._state[_PLACE].tolist()
        return x, heading, z

    @property
    def stopping_place(self) -> Place:
        """Where he would come to rest if he planted his feet now."""
        velocity = self._state[_VELOCITY]
        time = min(float(np.linalg.norm(velocity)) / (2.0 * _BRAKING), _PLANTING)
        x, heading, z = (self._state[_PLACE] + time * velocity).tolist()
        return x, heading, z

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time += dt
        loop = self.loop
        body.sample(pose, loop.translations, loop.rotations, self.time % loop.duration * loop.fps)
        self.settled = _step(pose, planted, self._state, self.goal, self.speed, dt)


@kernel
def _step(pose: Floats, planted: Bools, state: Floats, goal: Place, speed: float, dt: float) -> bool:
    goal = goal[0], state[_PLACE, 1] + facing.wrapped(goal[1] - state[_PLACE, 1]), goal[2]
    _travel(state, goal, speed, dt)
    place, velocity = vec.at(state, _PLACE), vec.at(state, _VELOCITY)
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    across = facing.turned(velocity, -place[1])[0]
    widen = 0.5 * max(_NARROWEST + abs(across) * _STEP_TIME - (toes[0][0] - toes[1][0]), 0.0)

    if state[_STEP, _PROGRESS] >= 1.0:
        _choose_foot(state, toes, _ahead(state, goal, 1.5 * _STEP_TIME), across)
    moving, progress = int(state[_STEP, _SIDE]), state[_STEP, _PROGRESS]
    rise, stride = 0.0, 0.0
    if progress < 1.0:
        steering = _STEERING * dt * (1.0 - progress) if progress else math.inf
        progress = state[_STEP, _PROGRESS] = min(progress + dt / _STEP_TIME + 1e-9, 1.0)
        landing = _ahead(state, goal, (1.5 - progress) * _STEP_TIME)
        landing = vec.add(landing, facing.turned((h.OUTWARD[moving] * widen, 0.0, 0.0), place[1]))
        change = vec.sub(landing, vec.at(state, _LANDING))
        landing = vec.step(vec.at(state, _LANDING), vec.unit(change), min(vec.length(change), steering))
        vec.put(state, _LANDING, landing)
        lifted_from = vec.at(state, _LIFTED_FROM)
        vec.put(state, _FEET + moving, vec.lerp(lifted_from, landing, vec.smoothstep(progress)))
        rise, stride = math.sin(math.pi * progress), min(vec.length(vec.sub(landing, lifted_from)) / 0.6, 1.0)

    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])
    facing.move(pose, place)
    body.shift(pose, (0.0, _BOB * stride * rise * rise, 0.0))
    body.turn(pose, h.SPINE, quat.from_rotvec(vec.cross(vec.Y, vec.at(state, _LEAN))))
    for side in range(2):
        own = vec.at(state, _FEET + side)
        lift = rise * (_LIFT[0] + stride * (_LIFT[1] - _LIFT[0])) if side == moving else 0.0
        body.orient(pose, h.FOOT[side], quat.mul(quat.about(vec.Y, own[1]), feet[side]))
        place_toe(pose, side, vec.step(facing.to_world(own, toes[side]), vec.Y, lift))
        planted[side] = side != moving or progress >= 1.0
    return bool(progress >= 1.0 and stride == 0.0 and vec.length(vec.sub(goal, place)) < 0.01)


@kernel
def _travel(state: Floats, goal: Place, speed: float, dt: float) -> None:
    """Speed up toward `goal`, and brake in time to stop on it."""
    place, velocity = vec.at(state, _PLACE), vec.at(state, _VELOCITY)
    away = vec.sub(goal, place)
    distance, turn = math.hypot(away[0], away[2]), abs(away[1])
    pace = min(speed, math.sqrt(2.0 * _BRAKING * distance), _HOMING * distance) / max(distance, 1e-9)
    spin = min(_TURN_SPEED, math.sqrt(2.0 * _BRAKING * turn), _HOMING * turn) / max(turn, 1e-9)
    change = vec.sub((away[0] * pace, away[1] * spin, away[2] * pace), velocity)
    change = vec.scale(vec.unit(change), min(vec.length(change), _ACCELERATION * dt))
    velocity = vec.add(velocity, change)
    vec.put(state, _VELOCITY, velocity)
    vec.put(state, _PLACE, vec.step(place, velocity, dt))
    lean = vec.scale(vec.at(state, _LEAN), math.exp(-dt / 0.15))
    vec.put(state, _LEAN, vec.step(lean, vec.reject(change, vec.Y), _LEAN_PER_ACCELERATION / 0.15))


@kernel
def _ahead(state: Floats, goal: Place, time: float) -> Place:
    """Where he will be in `time`, short of overshooting the goal."""
    place, travel = vec.at(state, _PLACE), vec.scale(vec.at(state, _VELOCITY), time)
    most = max(vec.dot(vec.sub(goal, place), vec.unit(travel)), 0.3 * vec.length(travel))
    return vec.step(place, vec.unit(travel), min(vec.length(travel), most))


@kernel
def _choose_foot(state: Floats, toes: tuple[Vec, Vec], ahead: Place, across: float) -> None:
    """Lift the foot that is further from its spot, if either is far. The leading one starts a shuffle."""
    worst, chosen = _TOLERANCE, -1
    for side in range(2):
        own = vec.at(state, _FEET + side)
        error = vec.length(vec.sub(facing.to_world(own, toes[side]), facing.to_world(ahead, toes[side])))
        error = (error + _FOOT_LEVER * abs(own[1] - ahead[1])) * (
            1.1 if across * h.OUTWARD[side] > 0.0 else 1.0
        )
        if error > worst:
            worst, chosen = error, side
    if chosen >= 0:
        vec.put(state, _LIFTED_FROM, vec.at(state, _FEET + chosen))
        state[_STEP, _SIDE], state[_STEP, _PROGRESS] = chosen, 0.0
