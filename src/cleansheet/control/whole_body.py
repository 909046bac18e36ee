"""Whole-body inverse dynamics: the joint torques that move the weight, hips and feet as asked.

One weighted least-squares problem finds every acceleration and the ground's forces together. The hips
have no motor, so their six equations of motion must be met by forces that the soles can really get:
pushes, inside the friction cone, at corners that touch. Only the joints' torques are then used.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import mujoco
import numpy as np

from cleansheet.control.controller import STEPS
from cleansheet.control.least_squares import ask, cholesky, dot, solve, substitute
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.arena import arena
from cleansheet.physics.body import ROOT, STEP, Body
from cleansheet.physics.simulation import Simulation

PLACE, VELOCITY, ACCELERATION, ATTITUDE = range(4)
"""The rows of a foot's aim. Three are its toe's, and the last is heading, pitch and load (0 or 1)."""

_FRICTION = 0.75  # that he counts on; his studs have 1.2
_TOUCHING = 0.008  # m, the height under which a corner of a sole can push
_EVENNESS = 0.3  # the cost of a force of one body weight on one corner, which spreads the load
_LOADED_WEIGHT, _TOE_RATE = 200.0, 24.0  # per (m/s²)² of a toe that bears him, and rad/s
_SOLE_RATE, _SOLE_REACH = 26.0, 0.35  # rad/s, and the most tilt that is fought, in rad
_LIMIT_WEIGHT, _LIMIT_RATE = 30.0, 22.0
POSTURE_RATE = 12.0
_LEGS = joints.select(
    ["hip_flexion", "hip_abduction", "hip_rotation", "knee", "ankle_flexion", "ankle_inversion"]
)
_POSTURE_WEIGHTS = np.where(_LEGS, 0.002, 1.0)
SERVOED = ~(_LEGS | joints.select(["spine_flexion", "spine_lean", "spine_twist"]))
"""The hinges of the head and the arms. They only follow the posture, and can be left to their servos."""
_SOLVED = np.flatnonzero(np.append([True] * 6, ~SERVOED))
"""The degrees of freedom that are unknowns."""
_PLACES = np.searchsorted(_SOLVED, range(6 + len(joints.NAMES)))
"""Of each among those."""
_NONE = np.zeros(len(joints.NAMES), np.bool_)
_TWIST = joints.NAMES.index("spine_twist")
_LOWER = joints.LOWER + np.where(joints.select(["knee"]), 0.25, 0.02)  # A straight knee cannot push.
_UPPER = joints.UPPER - 0.02


class Priorities(NamedTuple):
    """The weight of each aim, per (m/s²)² or (rad/s²)². The defaults are a fit, for stepping."""

    centre: Vec = (20.0, 10.0, 20.0)
    hips: Vec = (0.5, 0.12, 0.4)
    hips_rate: float = 11.0
    """In rad/s."""
    swing: float = 5.0
    most_pull: float = 85.0
    """In m/s² of a toe, beyond which a leg's torques give out."""
    sole: float = 0.35
    twist: float = 0.05
    """Of the spine."""


_STANDING = Priorities()


class _Legs(NamedTuple):
    feet: Ints
    """(2,): their links."""
    freedoms: Ints
    """(2, 12): the degrees of freedom that move each."""
    soles: Floats
    """(2, 5, 3): the toe and then the four corners, in the foot's frame."""
    radius: float
    """Of the soles' edges."""


@lru_cache(maxsize=8)
def _legs_of(body: Body) -> _Legs:
    model = arena(body, ())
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
    return _Legs(np.array(links), np.array(freedoms), np.array(soles), float(edge.size[0]))


class WholeBody:
    """Turns aims into servo targets for one simulation."""

    def __init__(self, sim: Simulation, priorities: Priorities = _STANDING) -> None:
        self.sim, self._priorities, self._legs, data = sim, priorities, _legs_of(sim.body), sim.data
        self._state = data.qpos, data.qvel, data.cdof, data.cdof_dot, data.xpos, data.xmat

    def __reduce__(self) -> tuple[type["WholeBody"], tuple[Simulation, Priorities]]:
        """It keeps nothing from tick to tick but views of the simulation, which a copy would cut off."""
        return WholeBody, (self.sim, self._priorities)

    def targets(
        self,
        centre: Vec,
        hips: Vec,
        feet: Floats,
        posture: Floats,
        roll: float = 0.0,
        *,
        servoed: Bools = _NONE,
    ) -> Floats:
        """Servo targets (`STEPS`, hinges).

        `centre` is the acceleration wanted of the centre of mass, `hips` their heading, pitch and rate of
        turn, `feet` (2, 4, 3) the aims of the feet, and `posture` the angles to prefer. The hips `roll`
        to his left. The `servoed` hinges are just aimed at the posture, so that others may re-aim them.
        """
        sim, (mass, bias), aims = self.sim, self.sim.dynamics(), (centre, hips, feet, posture, roll, servoed)
        return _solve(mass, bias, self._state, sim.centre, self._legs, sim.servos, self._priorities, *aims)


@kernel
def _solve(
    whole_mass: Floats,
    whole_bias: Floats,
    state: tuple[Floats, ...],
    middle: Floats,
    legs: _Legs,
    servos: Floats,
    weights: Priorities,
    centre: Vec,
    hips: Vec,
    feet: Floats,
    preferred: Floats,
    roll: float,
    servoed: Bools,
) -> Floats:
    qpos, qvel, axes, axis_rates, places, frames = state
    posture = np.where(servoed, qpos[ROOT:], preferred)
    size, weight, origin = len(_SOLVED), whole_mass[0, 0] * GRAVITY, vec.of(middle)
    changes, mass, bias = np.zeros(len(qvel)), np.empty((size, size)), np.empty(size)
    for i in range(6, len(qvel)):
        if _SOLVED[_PLACES[i]] != i:
            changes[i] = _spring(posture[i - 6] - qpos[i + 1], qvel[i], POSTURE_RATE)
    for j in range(size):
        bias[j] = whole_bias[_SOLVED[j]] + dot(whole_mass[_SOLVED[j]], changes)
        for k in range(size):
            mass[j, k] = whole_mass[_SOLVED[j], _SOLVED[k]]
    normal, wanted, row = np.zeros((size, size)), np.zeros(size), np.zeros(size)
    hips_error = _turn_to(frames[1], hips[0], hips[1])
    hips_error = vec.step(hips_error, (math.sin(hips[0]), 0.0, math.cos(hips[0])), -roll)
    for axis in range(3):
        for i in range(size):
            row[i] = mass[axis, i] / mass[0, 0]
        lift = GRAVITY * (axis == 1) - bias[axis] / mass[0, 0]
        ask(normal, wanted, row, centre[axis] + lift, weights.centre[axis])
        own = (frames[1, axis], frames[1, 3 + axis], frames[1, 6 + axis])  # The hips' spin is in their frame.
        lag = hips[2] * own[1] - qvel[3 + axis]
        normal[3 + axis, 3 + axis] += weights.hips[axis]
        wanted[3 + axis] += weights.hips[axis] * _spring(vec.dot(own, hips_error), -lag, weights.hips_rate)
    for j in range(6, size):
        i = _SOLVED[j]
        cost = weights.twist if i - 6 == _TWIST else _POSTURE_WEIGHTS[i - 6]
        normal[j, j] += cost
        wanted[j] += cost * _spring(posture[i - 6] - qpos[i + 1], qvel[i], POSTURE_RATE)

    pushes, count = np.zeros((32, size)), 0  # What a body weight along each edge of each friction cone does.
    for side in range(2):
        link, freedoms, aim = legs.feet[side], legs.freedoms[side], feet[side]
        toe = _carried(places[link], frames[link], vec.at(legs.soles[side], 0))
        tilt = _turn_to(frames[link], aim[ATTITUDE, 0], aim[ATTITUDE, 1])
        _ask_foot(normal, wanted, row, qvel, axes, axis_rates, freedoms, origin, toe, tilt, aim, weights)
        for corner in range(1, 5):
            point = _carried(places[link], frames[link], vec.at(legs.soles[side], corner))
            if aim[ATTITUDE, 2] > 0.0 and point[1] < legs.radius + _TOUCHING:
                arm = vec.sub((point[0], 0.0, point[2]), origin)
                for edge in range(4):
                    angle = aim[ATTITUDE, 0] + 0.5 * math.pi * edge
                    force = vec.scale((_FRICTION * math.sin(angle), 1.0, _FRICTION * math.cos(angle)), weight)
                    for i in freedoms:
                        pushes[count, _PLACES[i]] = vec.dot(force, moves(axes[i], arm))
                    count += 1

    # A joint that would pass its range or its strength is held at that bound, and all is solved again.
    given, torques, change = np.arange(size) < 6, np.zeros(size), np.zeros(size)
    for _ in range(3):
        change, loads = _accelerations(normal, wanted, mass, bias - torques, pushes[:count], given)
        bounded = False
        for j in range(6, size):
            i, torque = _SOLVED[j], bias[j] + dot(mass[j], change) - dot(pushes[:count, j], loads)
            torques[j] = _within_strength(torque, qvel[i], servos, i - 6)
            if not _LEGS[i - 6]:
                continue
            if abs(torques[j] - torque) > 1.0 and not given[j]:
                given[j] = bounded = True
            least = _spring(_LOWER[i - 6] - qpos[i + 1], qvel[i], _LIMIT_RATE)
            most = _spring(_UPPER[i - 6] - qpos[i + 1], qvel[i], _LIMIT_RATE)
            allowed = vec.clamp(change[j], least, most)
            if abs(allowed - change[j]) > 5.0:
                normal[j, j] += _LIMIT_WEIGHT
                wanted[j] += _LIMIT_WEIGHT * allowed
                bounded = True
        if not bounded:
            break

    targets = np.empty((STEPS, len(qvel) - 6))
    for j in range(size):
        changes[_SOLVED[j]] = change[j]
    for i in range(6, len(qvel)):
        angle, speed, torque = qpos[i + 1], qvel[i], torques[_PLACES[i]]
        if servoed[i - 6]:
            targets[:, i - 6] = preferred[i - 6]
            continue
        if _SOLVED[_PLACES[i]] != i:
            torque = _within_strength(whole_bias[i] + dot(whole_mass[i], changes), speed, servos, i - 6)
        for step in range(STEPS):
            speed += STEP * changes[i]
            targets[step, i - 6] = angle + (torque + servos[1, i - 6] * speed) / servos[0, i - 6]
            angle += STEP * speed
    return targets


@uncounted_kernel
def _within_strength(torque: float, speed: float, servos: Floats, hinge: int) -> float:
    drag = servos[2, hinge] * speed
    return vec.clamp(torque + drag, -servos[3, hinge], servos[3, hinge]) - float(drag)


@uncounted_kernel
def _ask_foot(
    normal: Floats,
    wanted: Floats,
    row: Floats,
    qvel: Floats,
    axes: Floats,
    axis_rates: Floats,
    freedoms: Ints,
    origin: Vec,
    toe: Vec,
    tilt: Vec,
    aim: Floats,
    weights: Priorities,
) -> None:
    arm, row[:] = vec.sub(toe, origin), 0.0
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
            row[_PLACES[i]] = moves(axes[i], arm)[axis]
        pull = _spring(aim[PLACE, axis] - toe[axis], velocity[axis] - aim[VELOCITY, axis], _TOE_RATE)
        weight = _LOADED_WEIGHT if aim[ATTITUDE, 2] else weights.swing
        pull = vec.clamp(aim[ACCELERATION, axis] + pull, -weights.most_pull, weights.most_pull)
        ask(normal, wanted, row, pull - drift[axis], weight)
        for i in freedoms:
            row[_PLACES[i]] = axes[i, axis]
        ask(normal, wanted, row, _spring(tilt[axis], spin[axis], _SOLE_RATE) - spin_drift[axis], weights.sole)


@kernel
def _accelerations(
    normal: Floats, wanted: Floats, mass: Floats, bias: Floats, pushes: Floats, given: Bools
) -> tuple[Floats, Floats]:
    """The best accelerations that meet the `given` equations of motion, and the load on each of `pushes`."""
    factor, rows = cholesky(normal), [i for i in range(len(given)) if given[i]]
    change, count = substitute(factor, wanted), len(rows)
    responses = [substitute(factor, mass[row]) for row in rows]
    give, lack, effects = np.empty((count, count)), np.empty(count), np.empty((len(pushes), count))
    for i, row in enumerate(rows):
        lack[i] = bias[row] + dot(mass[row], change)
        for j in range(count):
            give[i, j] = dot(mass[row], responses[j])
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
        step, settled, share = solve(system, lack), True, 1.0
        start, curvature = 0.0, 0.0
        for i in range(size):
            step[i] -= multipliers[i]
        for i in range(size):
            start += step[i] * (dot(give[i], multipliers) - lack[i])
            curvature += step[i] * dot(give[i], step)
        for edge in range(count):
            slopes[edge] = dot(step, pushes[edge])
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
def _spring(error: float, speed: float, rate: float) -> float:
    """The acceleration of a critically damped spring."""
    return rate * (rate * error - 2.0 * speed)


@uncounted_kernel
def moves(axis: Floats, arm: Vec) -> Vec:
    """The velocity that a spatial axis gives to a point at `arm` from the centre of mass."""
    return vec.add((axis[3], axis[4], axis[5]), vec.cross((axis[0], axis[1], axis[2]), arm))


@uncounted_kernel
def _carried(place: Floats, frame: Floats, point: Vec) -> Vec:
    return (
        place[0] + vec.dot((frame[0], frame[1], frame[2]), point),
        place[1] + vec.dot((frame[3], frame[4], frame[5]), point),
        place[2] + vec.dot((frame[6], frame[7], frame[8]), point),
    )


@uncounted_kernel
def _turn_to(frame: Floats, heading: float, pitch: float) -> Vec:
    """The turn that would give `frame` a heading and a forward pitch: its axis times its angle's sine."""
    left = (math.cos(heading), 0.0, -math.sin(heading))
    up = (math.sin(heading) * math.sin(pitch), math.cos(pitch), math.cos(heading) * math.sin(pitch))
    turn = vec.cross((frame[0], frame[3], frame[6]), left)
    turn = vec.add(turn, vec.cross((frame[1], frame[4], frame[7]), up))
    return vec.scale(vec.add(turn, vec.cross((frame[2], frame[5], frame[8]), vec.cross(left, up))), 0.5)
