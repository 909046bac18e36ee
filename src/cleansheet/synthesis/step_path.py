"""The path of `procedural_steps`: how fast he goes to the goal, in which gait, and facing which way."""

import math

from cleansheet.geometry import springs, trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import clear
from cleansheet.synthesis import facing, gaits
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.gaits import Gait
from cleansheet.synthesis.steps import Steps

STEP_TIME = 0.2  # s
_ACCELERATION, _BRAKING = 6.0, 4.0  # m/s², and rad/s² for the heading
_PLANTING = 0.13  # s of travel that it takes to stop dead
_TURN_SPEED = 2.5  # rad/s
_HOMING = 9.0  # 1/s: close in, the speed is this times the distance left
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
HIPS_LAG = 0.12  # s, the half-life of their turn
_TURNS_AT = 2.5  # m/s
_MOST_TURN = 1.0  # rad ahead of his hips that they are asked to turn, which makes about 6 rad/s


@kernel
def stopping_place(steps: Steps) -> Place:
    """Where he would come to rest if he planted his feet now."""
    velocity = vec.of(steps.velocity)
    return vec.step(vec.of(steps.place), velocity, min(vec.length(velocity) / (2.0 * _BRAKING), _PLANTING))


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
def choose_gait(steps: Steps, goal: Place, size: float, free: tuple[float, float], dt: float) -> None:
    """Whether to stride, which way round, and how far his hips turn for it."""
    x, _, z = vec.sub(goal, vec.of(steps.place))
    distance, speed = trig.hypot(x, z), trig.hypot(steps.velocity[0], steps.velocity[2])
    freed = steps.free_arms + (-dt if steps.arms_busy else dt) / _CHANGE_OF_GAIT
    steps.free_arms = vec.clamp(freed, 0.0, 1.0)
    if steps.striding:
        steps.striding = distance > _STRIDES_UNTIL * size or speed > steps.speed
    else:
        steps.striding = steps.haste > 0.0 and distance > _STRIDES_FROM * size
    if not steps.striding and steps.shares[0] == 0.0 and abs(steps.carriage[0, 0, 0]) < 1e-3:
        clear(steps.carriage)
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
    springs.follow(steps.carriage[0], (wanted, 0.0, 0.0), HIPS_LAG, dt)
    if not free[0] <= steps.carriage[0, 1, 0] <= free[1]:
        steps.carriage[0, 1, 0] = vec.clamp(steps.carriage[0, 1, 0], free[0], free[1])
        steps.carriage[0, 0, 0] = turn + steps.carriage[0, 1, 0] * dt
    for index, on in enumerate((steps.striding, steps.haste <= WALK and speed < 1.3 * WALK, steps.backing)):
        change = vec.clamp(on - steps.shares[index], -dt / _CHANGE_OF_GAIT, dt / _CHANGE_OF_GAIT)
        steps.shares[index] = steps.shares[index] + change if steps.shares[0] or not index else on


@kernel
def gait_now(steps: Steps, size: float, weight: float) -> Gait:
    """With the timing of a shuffle, as far as he is not striding."""
    pace = math.sqrt(size)
    speed = trig.hypot(steps.velocity[0], steps.velocity[2]) / pace
    full = gaits.at(speed, steps.shares[1], steps.shares[2])
    step, swing = (
        STEP_TIME + weight * (pace * full.step - STEP_TIME),
        STEP_TIME + weight * (pace * full.swing - STEP_TIME),
    )
    hips, bob, lift = size * full.hips, size * full.bob, size * full.lift
    return Gait(step, swing, hips, bob, full.top, lift, full.heel, full.pitch, full.arms, full.elbow)


@kernel
def travel(steps: Steps, goal: Place, dt: float) -> None:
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
def place_in(steps: Steps, goal: Place, time: float) -> Place:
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
