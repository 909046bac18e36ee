"""Whole-body inverse dynamics: the joint torques that move the weight, hips and feet as asked.

One weighted least-squares problem finds every acceleration and the ground's forces together. The hips
have no motor, so their six equations of motion must be met by forces that the soles can really get:
pushes, inside the friction cone, at corners that touch. Only the joints' torques are then used.
"""

import math
from typing import NamedTuple

import mujoco
import numpy as np

from cleansheet.control.controller import STEPS
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

PLACE, VELOCITY, ACCELERATION, ATTITUDE = range(4)
"""The rows of a foot's aim. Three are its toe's, and the last is heading, pitch and load (0 or 1)."""

_FRICTION = 0.75  # that he counts on; his studs have 1.2
_TOUCHING = 0.008  # m, the height under which a corner of a sole can push
_EVENNESS = 0.3  # the cost of a force of one body weight on one corner, which spreads the load
_CENTRE_WEIGHTS = (20.0, 10.0, 20.0)  # per (m/s²)²
_HIPS_WEIGHTS, _HIPS_RATE = (0.5, 0.12, 0.4), 11.0  # per (rad/s²)², and rad/s
_TOE_WEIGHTS, _TOE_RATE = (3.0, 200.0), 24.0  # for a swinging foot and a loaded one
_MOST_PULL = 45.0  # m/s² of a toe, beyond which a leg's torques give out
_SOLE_WEIGHT, _SOLE_RATE, _SOLE_REACH = 0.3, 26.0, 0.35  # The last is the most tilt that is fought, in rad.
_LIMIT_WEIGHT, _LIMIT_RATE = 30.0, 22.0
_POSTURE_RATE = 12.0
_LEGS = joints.select(
    ["hip_flexion", "hip_abduction", "hip_rotation", "knee", "ankle_flexion", "ankle_inversion"]
)
_POSTURE_WEIGHTS = np.where(_LEGS, 0.002, np.where(joints.select(["spine_twist"]), 0.05, 1.0))
_LOWER = joints.LOWER + np.where(joints.select(["knee"]), 0.25, 0.02)  # A straight knee cannot push.
_UPPER = joints.UPPER - 0.02


class _Legs(NamedTuple):
    feet: Ints
    """(2,): their links."""
    freedoms: Ints
    """(2, 12): the degrees of freedom that move each."""
    soles: Floats
    """(2, 5, 3): the toe and then the four corners, in the foot's frame."""
    radius: float
    """Of the soles' edges."""


class WholeBody:
    """Turns aims into servo targets for one simulation."""

    def __init__(self, sim: Simulation) -> None:
        model, data = sim.model, sim.data
        self.sim = sim
        soles, freedoms = [], []
        for side in joints.SIDES:
            corners = []
            for edge in (model.geom(f"{side}_{edge}_sole") for edge in ("inner", "outer")):
                half = np.zeros(3)
                mujoco.mju_rotVecQuat(half, np.array([0.0, 0.0, edge.size[1]]), edge.quat)
                corners += [edge.pos - half, edge.pos + half]
            soles.append([model.site(f"{side}_toe").pos, *corners])
            hip = 6 + joints.NAMES.index(f"{side}_hip_flexion")
            freedoms.append([*range(6), *range(hip, hip + 6)])
        links = [model.body(h.ROLES[foot]).id for foot in h.FOOT]
        self._legs = _Legs(np.array(links), np.array(freedoms), np.array(soles), float(edge.size[0]))
        self._state = data.qpos, data.qvel, data.cdof, data.cdof_dot, data.xpos, data.xmat

    def __reduce__(self) -> tuple[type["WholeBody"], tuple[Simulation]]:
        """It keeps nothing from tick to tick but views of the simulation, which a copy would cut off."""
        return WholeBody, (self.sim,)

    def targets(self, centre: Vec, hips: Vec, feet: Floats, posture: Floats, roll: float = 0.0) -> Floats:
        """Servo targets (`STEPS`, hinges).

        `centre` is the acceleration wanted of the centre of mass, `hips` their heading, pitch and rate of
        turn, `feet` (2, 4, 3) the aims of the feet, and `posture` the angles to prefer. The hips `roll`
        to his left.
        """
        sim, state, legs = self.sim, self._state, self._legs
        return _solve(*sim.dynamics(), state, sim.centre, legs, sim.servos, centre, hips, feet, posture, roll)


@kernel
def _solve(
    mass: Floats,
    bias: Floats,
    state: tuple[Floats, ...],
    middle: Floats,
    legs: _Legs,
    servos: Floats,
    centre: Vec,
    hips: Vec,
    feet: Floats,
    posture: Floats,
    roll: float,
) -> Floats:
    qpos, qvel, axes, axis_rates, places, frames = state
    size, weight, origin = len(qvel), mass[0, 0] * GRAVITY, vec.of(middle)
    normal, wanted, row = np.zeros((size, size)), np.zeros(size), np.zeros(size)
    hips_error = _turn_to(frames[1], hips[0], hips[1])
    hips_error = vec.step(hips_error, (math.sin(hips[0]), 0.0, math.cos(hips[0])), -roll)
    for axis in range(3):
        for i in range(size):
            row[i] = mass[axis, i] / mass[0, 0]
        lift = GRAVITY * (axis == 1) - bias[axis] / mass[0, 0]
        _ask(normal, wanted, row, centre[axis] + lift, _CENTRE_WEIGHTS[axis])
        own = (frames[1, axis], frames[1, 3 + axis], frames[1, 6 + axis])  # The hips' spin is in their frame.
        lag = hips[2] * own[1] - qvel[3 + axis]
        normal[3 + axis, 3 + axis] += _HIPS_WEIGHTS[axis]
        wanted[3 + axis] += _HIPS_WEIGHTS[axis] * _spring(vec.dot(own, hips_error), -lag, _HIPS_RATE)
    for i in range(6, size):
        normal[i, i] += _POSTURE_WEIGHTS[i - 6]
        wanted[i] += _POSTURE_WEIGHTS[i - 6] * _spring(posture[i - 6] - qpos[i + 1], qvel[i], _POSTURE_RATE)

    pushes, count = np.zeros((32, size)), 0  # What a body weight along each edge of each friction cone does.
    for side in range(2):
        link, freedoms, aim = legs.feet[side], legs.freedoms[side], feet[side]
        toe = _carried(places[link], frames[link], vec.at(legs.soles[side], 0))
        tilt = _turn_to(frames[link], aim[ATTITUDE, 0], aim[ATTITUDE, 1])
        _ask_foot(normal, wanted, qvel, axes, axis_rates, freedoms, origin, toe, tilt, aim)
        for corner in range(1, 5):
            point = _carried(places[link], frames[link], vec.at(legs.soles[side], corner))
            if aim[ATTITUDE, 2] > 0.0 and point[1] < legs.radius + _TOUCHING:
                arm = vec.sub((point[0], 0.0, point[2]), origin)
                for edge in range(4):
                    angle = aim[ATTITUDE, 0] + 0.5 * math.pi * edge
                    force = vec.scale((_FRICTION * math.sin(angle), 1.0, _FRICTION * math.cos(angle)), weight)
                    for i in freedoms:
                        pushes[count, i] = vec.dot(force, moves(axes[i], arm))
                    count += 1

    # A joint that would pass its range or its strength is held at that bound, and all is solved again.
    given, torques, change = np.arange(size) < 6, np.zeros(size), np.zeros(size)
    for _ in range(3):
        change, loads = _accelerations(normal, wanted, mass, bias - torques, pushes[:count], given)
        bounded = False
        for i in range(6, size):
            torque = bias[i] + _dot(mass[i], change) - _dot(pushes[:count, i], loads)
            torques[i] = vec.clamp(torque + servos[2, i - 6] * qvel[i], -servos[3, i - 6], servos[3, i - 6])
            torques[i] -= servos[2, i - 6] * qvel[i]
            if not _LEGS[i - 6]:
                continue
            if abs(torques[i] - torque) > 1.0 and not given[i]:
                given[i] = bounded = True
            least = _spring(_LOWER[i - 6] - qpos[i + 1], qvel[i], _LIMIT_RATE)
            most = _spring(_UPPER[i - 6] - qpos[i + 1], qvel[i], _LIMIT_RATE)
            allowed = vec.clamp(change[i], least, most)
            if abs(allowed - change[i]) > 5.0:
                normal[i, i] += _LIMIT_WEIGHT
                wanted[i] += _LIMIT_WEIGHT * allowed
                bounded = True
        if not bounded:
            break

    targets = np.empty((STEPS, size - 6))
    for i in range(6, size):
        angle, speed = qpos[i + 1], qvel[i]
        for step in range(STEPS):
            speed += STEP * change[i]
            targets[step, i - 6] = angle + (torques[i] + servos[1, i - 6] * speed) / servos[0, i - 6]
            angle += STEP * speed
    return targets


@kernel
def _ask_foot(
    normal: Floats,
    wanted: Floats,
    qvel: Floats,
    axes: Floats,
    axis_rates: Floats,
    freedoms: Ints,
    origin: Vec,
    toe: Vec,
    tilt: Vec,
    aim: Floats,
) -> None:
    arm, row = vec.sub(toe, origin), np.zeros(len(qvel))
    spin, velocity, spin_drift, drift = vec.ZERO, vec.ZERO, vec.ZERO, vec.ZERO
    for i in freedoms:
        spin = vec.step(spin, (axes[i, 0], axes[i, 1], axes[i, 2]), qvel[i])
        spin_drift = vec.step(spin_drift, (axis_rates[i, 0], axis_rates[i, 1], axis_rates[i, 2]), qvel[i])
        velocity = vec.step(velocity, moves(axes[i], arm), qvel[i])
        drift = vec.step(drift, moves(axis_rates[i], arm), qvel[i])
    drift = vec.add(drift, vec.cross(spin, velocity))
    tilt = vec.scale(tilt, _SOLE_REACH / max(vec.length(tilt), _SOLE_REACH))
    for axis in range(3):
        for i in freedoms:
            row[i] = moves(axes[i], arm)[axis]
        pull = _spring(aim[PLACE, axis] - toe[axis], velocity[axis] - aim[VELOCITY, axis], _TOE_RATE)
        weight = _TOE_WEIGHTS[int(aim[ATTITUDE, 2])]
        pull = vec.clamp(aim[ACCELERATION, axis] + pull, -_MOST_PULL, _MOST_PULL)
        _ask(normal, wanted, row, pull - drift[axis], weight)
        for i in freedoms:
            row[i] = axes[i, axis]
        _ask(
            normal, wanted, row, _spring(tilt[axis], spin[axis], _SOLE_RATE) - spin_drift[axis], _SOLE_WEIGHT
        )


@kernel
def _accelerations(
    normal: Floats, wanted: Floats, mass: Floats, bias: Floats, pushes: Floats, given: Bools
) -> tuple[Floats, Floats]:
    """The best accelerations that meet the `given` equations of motion, and the load on each of `pushes`."""
    factor, rows = _cholesky(normal), [i for i in range(len(given)) if given[i]]
    change, count = _substitute(factor, wanted), len(rows)
    responses = [_substitute(factor, mass[row]) for row in rows]
    give, lack, effects = np.empty((count, count)), np.empty(count), np.empty((len(pushes), count))
    for i, row in enumerate(rows):
        lack[i] = bias[row] + _dot(mass[row], change)
        for j in range(count):
            give[i, j] = _dot(mass[row], responses[j])
        for edge in range(len(pushes)):
            effects[edge, i] = pushes[edge, row]
    multipliers, loads = _share_load(give, lack, effects)
    for i in range(count):
        for j in range(len(change)):
            change[j] -= multipliers[i] * responses[i][j]
    return change, loads


@kernel
def _share_load(give: Floats, lack: Floats, pushes: Floats) -> tuple[Floats, Floats]:
    """The multipliers of some equations of motion, and the loads.

    Each load is a ramp function of the multipliers, so the dual problem is convex and piecewise quadratic.
    Newton's method with an exact line search ends when the set of loaded edges stops changing.
    """
    count, size = pushes.shape
    multipliers, ramps, slopes = np.zeros(size), np.zeros(count), np.zeros(count)
    for attempt in range(30):
        system = give.copy()
        for edge in range(count):
            if ramps[edge] >= 0.0:
                for i in range(size):
                    for j in range(i + 1):
                        system[i, j] += pushes[edge, i] * pushes[edge, j] / _EVENNESS
        step, settled, share = _substitute(_cholesky(system), lack), True, 1.0
        start, curvature = 0.0, 0.0
        for i in range(size):
            step[i] -= multipliers[i]
        for i in range(size):
            start += step[i] * (_dot(give[i], multipliers) - lack[i])
            curvature += step[i] * _dot(give[i], step)
        for edge in range(count):
            slopes[edge] = _dot(step, pushes[edge])
            settled = settled and (ramps[edge] + slopes[edge] >= 0.0) == (ramps[edge] >= 0.0)
        if attempt and not settled:
            for halving in range(1, 24):
                slope = start + share * curvature
                for edge in range(count):
                    slope += max(ramps[edge] + share * slopes[edge], 0.0) * slopes[edge] / _EVENNESS
                share += (-1.0 if slope > 0.0 else 1.0) * 0.5**halving
        for i in range(size):
            multipliers[i] += share * step[i]
        for edge in range(count):
            ramps[edge] += share * slopes[edge]
        if settled:
            break
    for edge in range(count):
        ramps[edge] = max(ramps[edge], 0.0) / _EVENNESS
    return multipliers, ramps


@kernel
def _ask(normal: Floats, wanted: Floats, row: Floats, value: float, weight: float) -> None:
    """Add `weight (row · accelerations - value)²` to the lower triangle of the normal equations."""
    for i in range(len(row)):
        if row[i] != 0.0:
            wanted[i] += weight * row[i] * value
            for j in range(i + 1):
                normal[i, j] += weight * row[i] * row[j]


@kernel
def _cholesky(matrix: Floats) -> Floats:
    factor = matrix.copy()
    for i in range(len(factor)):
        for j in range(i + 1):
            rest = factor[i, j]
            for k in range(j):
                rest -= factor[i, k] * factor[j, k]
            factor[i, j] = math.sqrt(max(rest, 1e-12)) if i == j else rest / factor[j, j]
    return factor


@kernel
def _substitute(factor: Floats, right: Floats) -> Floats:
    result = right.copy()
    for i in range(len(result)):
        for k in range(i):
            result[i] -= factor[i, k] * result[k]
        result[i] /= factor[i, i]
    for i in range(len(result) - 1, -1, -1):
        result[i] /= factor[i, i]
        for k in range(i):
            result[k] -= factor[i, k] * result[i]
    return result


@kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@kernel
def _spring(error: float, speed: float, rate: float) -> float:
    """The acceleration of a critically damped spring."""
    return rate * (rate * error - 2.0 * speed)


@kernel
def moves(axis: Floats, arm: Vec) -> Vec:
    """The velocity that a spatial axis gives to a point at `arm` from the centre of mass."""
    return vec.add((axis[3], axis[4], axis[5]), vec.cross((axis[0], axis[1], axis[2]), arm))


@kernel
def _carried(place: Floats, frame: Floats, point: Vec) -> Vec:
    return (
        place[0] + vec.dot((frame[0], frame[1], frame[2]), point),
        place[1] + vec.dot((frame[3], frame[4], frame[5]), point),
        place[2] + vec.dot((frame[6], frame[7], frame[8]), point),
    )


@kernel
def _turn_to(frame: Floats, heading: float, pitch: float) -> Vec:
    """The turn that would give `frame` a heading and a forward pitch: its axis times its angle's sine."""
    left = (math.cos(heading), 0.0, -math.sin(heading))
    up = (math.sin(heading) * math.sin(pitch), math.cos(pitch), math.cos(heading) * math.sin(pitch))
    turn = vec.cross((frame[0], frame[3], frame[6]), left)
    turn = vec.add(turn, vec.cross((frame[1], frame[4], frame[7]), up))
    return vec.scale(vec.add(turn, vec.cross((frame[2], frame[5], frame[8]), vec.cross(left, up))), 0.5)
