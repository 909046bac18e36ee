"""The feet of `procedural_steps`: when each lifts, how it swings round the other, and where it lands."""

import math

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.gaits import Gait
from cleansheet.synthesis.step_path import HIPS_LAG, STEP_TIME, WALK, place_in
from cleansheet.synthesis.steps import LONG_DOWN, Steps, drawn_in

_STEERING = 3.0  # m/s at which a step that has just begun can be sent elsewhere
_TOLERANCE = 0.035  # m that a foot may be from its spot
_FOOT_LEVER = 0.2  # m of error that a radian of a foot's heading counts as
_NARROWEST = 0.24  # m between the feet as they close
_LIFT = (0.03, 0.075)  # m, for the shortest step and a full one
_BOB = 0.022  # m that the hips rise in a full step
_APART = 0.2  # m to the side of the other ankle that one swings
_PASSING = 0.5  # m ahead of it or behind, about which that comes to be
_CROSSED = 0.22  # m less
_DODGING = 3.0  # m/s at which it gets there
_HIPS_AHEAD = (0.04, 0.12)  # s of his hips' turn that a foot allows for, and the end of its step
_FOOT = 0.13  # m from toe to ankle
_MOST_HURRY = 1.65  # times its usual pace
_QUICKEST = 0.2  # s of a swing that is hurried
_PIVOT = 0.7  # rad from his hips' heading, beyond which a foot turns on its toe
_FLIGHT = 0.095  # s for which both feet can be off the ground
_TRACK = 0.085  # m from the middle of his path to each foot
_TRAILING = 0.56  # m from his hips at which a foot must lift
_ACROSS = 0.1  # m beyond his middle at which it must too
_WINDING = 0.08  # s in which a turn may take it there
_STROLLING_TURN = 4.0  # rad/s of his hips in a walk
_LEADING = 0.5  # m ahead of his hips beyond which a swinging foot is held back
_STRIDE_STEERING = 9.0  # m/s, as `_STEERING`


@kernel
def move_feet(
    steps: Steps,
    pose: Floats,
    toes: tuple[Vec, Vec],
    goal: Place,
    gait: Gait,
    weight: float,
    size: float,
    dt: float,
) -> tuple[float, bool]:
    """One tick of both. Returns how far a shuffle's step raises his hips, and whether neither foot moved."""
    _lift_a_foot(steps, toes, goal, gait, size)
    bob, still, hurry = 0.0, True, 1.0 + weight * _urgency(steps, toes, gait, size)
    for side in range(2):
        progress = steps.progress[side]
        rate = (hurry if progress < 1.0 else 1.0) / gait.swing
        steps.progress[side] = min(progress + dt * rate + 1e-9, 1.0 if progress < 1.0 else LONG_DOWN)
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
    return bob, still


@kernel
def _lift_a_foot(steps: Steps, toes: tuple[Vec, Vec], goal: Place, gait: Gait, size: float) -> None:
    """Striding, the feet take turns. Otherwise the one lifts that is further from its spot, if it is far."""
    chosen, place, since = -1, vec.of(steps.place), steps.progress[steps.side] * gait.swing
    if steps.shares[0] > 0.0 and steps.progress[steps.side] < LONG_DOWN:
        other = 1 - steps.side
        left_behind = _left_behind(steps, other, toes[other], size, 0.0)
        soon_down = gait.swing - since <= _FLIGHT * (1.0 + 0.4 * left_behind)
        if steps.progress[other] >= 1.0 and soon_down and (since >= gait.step - 1e-6 or left_behind):
            chosen = other
    elif min(steps.progress[0], steps.progress[1]) >= 1.0:
        worst, ahead = _TOLERANCE, place_in(steps, goal, 1.5 * STEP_TIME)
        across = facing.turned(vec.of(steps.velocity), -place[1])[0]
        for side in range(2):
            own = vec.at(steps.feet, side)
            error = vec.length(
                vec.sub(facing.to_world(own, toes[side]), facing.to_world(ahead, drawn_in(steps, toes[side])))
            )
            error += _FOOT_LEVER * abs(facing.wrapped(own[1] - ahead[1]))
            error *= 1.1 if across * h.OUTWARD[side] > 0.0 else 1.0  # The leading foot starts a shuffle.
            if error > worst:
                worst, chosen = error, side
    if chosen >= 0:
        vec.put(steps.lifted_from, chosen, vec.at(steps.feet, chosen))
        steps.side, steps.progress[chosen], steps.wedged[chosen] = chosen, 0.0, 1.0


@kernel
def free_to_turn(steps: Steps, toes: tuple[Vec, Vec], size: float) -> tuple[float, float]:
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
            return min(left / (time + flight), vec.clamp(gait.swing / _QUICKEST, 1.0, _MOST_HURRY)) - 1.0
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
def _landing(steps: Steps, pose: Floats, side: int, goal: Place, gait: Gait, weight: float) -> Place:
    """Where a foot should come down: under him at the middle of its stance. `pose` is the loop's."""
    left = (1.0 - steps.progress[side]) * gait.swing
    ahead, toe = place_in(steps, goal, left + gait.step - 0.5 * gait.swing), body.position(pose, h.TOE[side])
    across = facing.turned(vec.of(steps.velocity), -steps.place[1])[0]
    stance = body.position(pose, h.TOE[0])[0] - body.position(pose, h.TOE[1])[0]
    inward = abs(drawn_in(steps, toe)[0]) - abs(toe[0])
    widen = max(0.5 * (_NARROWEST + min(abs(across), steps.speed) * STEP_TIME - stance), inward)
    landing = vec.add(ahead, facing.turned((h.OUTWARD[side] * widen, 0.0, 0.0), steps.place[1]))
    if weight > 0.0:
        heading = ahead[1] + steps.carriage[0, 0, 0] + min(left, HIPS_LAG) * steps.carriage[0, 1, 0]
        x, _, z = facing.to_world(ahead, body.position(pose, h.HIPS))
        sideways = abs(facing.turned(vec.of(steps.velocity), -heading)[0])
        track = _TRACK + 0.5 * min(sideways, steps.speed) * STEP_TIME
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
def place_foot(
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
