"""Inverse kinematics on the simulated body's own hinges: both palms round a ball, or one behind it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.editing.self_collision import Capsules
from cleansheet.football.ball import RADIUS
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats, frozen
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.segments import separation
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, PARTS
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT
from cleansheet.physics.kinematics import place_joints

UPPER_BODY = joints.NAMES.index("left_hip_flexion")
"""How many hinges come before the legs'."""
SPINE = joints.NAMES.index("neck_flexion")
"""And how many of those are the spine's."""

MOST_BEND = 0.3  # rad by which the spine may leave a save's script

_NUDGE, _LONGEST_STEP = 1e-4, 0.5  # rad
_SETTLED = 0.004  # rad
# Each weight is the metres of miss that are as bad as a radian, or as a metre.
_POSTURE = frozen(
    np.select(
        [
            joints.select(names)
            for names in (
                ["spine_flexion", "spine_lean", "spine_twist"],
                ["shrug"],
                ["pronation", "wrist_extension"],
            )
        ],
        [0.14, 0.035, 0.008],
        0.016,
    )[:UPPER_BODY]
)
_FACING, _GAZE, _CLEARANCE, _TRAILING = 0.05, 0.016, 0.7, 0.02  # The last is a fit to open play.
_PARRY_FACING, _SLACK = 0.14, 0.65  # the second is the share of a miss along the ball's line that is forgiven
_FINGERS = 0.07  # m from the middle of the palm
_STROKE = 0.08  # m over which a swing is reckoned
_PUSH = 5.33  # m/s that he asks of a parrying hand, into the ball. It is a fit.
_BEYOND_HIM = 0.4  # m of miss
_MARGIN = math.radians(2.0)  # inside each hinge's range
_GAP = 0.012  # m that a hand or a forearm keeps from the turf and the body
_LOWEST_PALM = 0.075  # m
_CUP = math.radians(50.0)  # from the back of the ball round to each palm
_LIMBS = frozen(
    [PARTS.index(f"{s}_{p}") for s in joints.SIDES for p in ("arm", "forearm", "palm", "fingers")], np.int64
)
_TRUNK = frozen([PARTS.index(p) for p in ("head", "chest", "belly", "left_thigh", "right_thigh")], np.int64)
_KEPT_APART = frozen(
    [[PARTS[part] == "head" or not PARTS[limb].endswith("_arm") for part in _TRUNK] for limb in _LIMBS],
    np.bool_,
)
_LOW, _HIGH = frozen(joints.LOWER + _MARGIN), frozen(joints.UPPER - _MARGIN)
_OUTWARD = frozen(np.outer(h.OUTWARD, vec.X))
_RESIDUALS = 2 * 6 + 3 + len(_LIMBS) * (1 + len(_TRUNK))


@dataclass(frozen=True, eq=False)
class Grip:
    """What is asked of each hand."""

    centres: Floats
    """(2, 3): the centre of the ball that is to lie on each palm."""
    facings: Floats
    """(2, 3): out of each palm."""
    weights: Floats
    watch: Vec
    """Where he looks."""
    stretch: float = 0.0
    """Metres from the middle of the palm toward the fingertips, where the ball is to be met."""
    slack: Vec = vec.ZERO
    """For a parry, the ball's direction: a hand that is anywhere on its line will do."""


def catching(pose: Floats, centre: Vec, incoming: Vec, errors: Floats, *, cup: float = _CUP) -> Grip:
    """Both hands in a cup behind a ball that comes to them with the velocity `incoming`."""
    return Grip(*_cupped(pose, centre, incoming, errors, cup))


@kernel
def _cupped(
    pose: Floats, centre: Vec, incoming: Vec, errors: Floats, cup: float
) -> tuple[Floats, Floats, Floats, Vec]:
    behind, centres, facings = vec.unit(incoming), np.empty((2, 3)), np.empty((2, 3))
    across = vec.unit(vec.reject(quat.rotate(body.rotation(pose, h.CHEST), vec.X), behind))
    for side in range(2):
        facing = vec.step(vec.scale(behind, -math.cos(cup)), across, -h.OUTWARD[side] * math.sin(cup))
        vec.put(facings, side, _off_the_turf(facing, centre))
        vec.put(centres, side, vec.add(centre, vec.at(errors, side)))
    return centres, facings, np.ones(2), vec.step(centre, behind, -0.6)


def parrying(cup: Grip, side: int, facing: Vec, short: float) -> Grip:
    """One hand of a `cup`, which fell `short`, turned to `facing`. The other follows, out of the way."""
    centres, facings, weights = cup.centres - 0.1 * cup.facings, cup.facings.copy(), np.full(2, _TRAILING)
    centres[side], weights[side] = cup.centres[side], 1.0
    facings[side] = _off_the_turf(facing, vec.at(centres, side))
    line = vec.unit(vec.sub(vec.at(cup.centres, side), cup.watch))
    return Grip(centres, facings, weights, cup.watch, min(short, _FINGERS), line)


def reach(
    build: Build,
    pose: Floats,
    qpos: Floats,
    natural: Floats,
    grip: Grip,
    *,
    rounds: int = 7,
    bending: bool = True,
) -> tuple[Floats, Floats]:
    """The angles of the upper body, near `natural`, that best make `grip`, and each hand's miss in metres.

    `pose` is the body at `qpos`, which is where the search starts. Damped Gauss-Newton, within the ranges.
    Unless he is `bending`, the spine stays as it is.
    """
    qpos, wanted = qpos.copy(), (grip.centres, grip.facings, grip.weights, grip.watch, grip.slack)
    pockets = build.pockets + grip.stretch * _OUTWARD
    limbs = build.skeleton.offsets, pockets, build.capsules, build.arm
    misses = _search(
        pose.copy(), qpos, natural[:UPPER_BODY].copy(), _POSTURE, *limbs, wanted, rounds, bending
    )
    return qpos[ROOT : ROOT + UPPER_BODY], misses


def swing(build: Build, pose: Floats, qpos: Floats, natural: Floats, grip: Grip) -> Floats:
    """The upper body's speeds that take the hand of a parry up the ball's line, if it can go."""
    there, beyond = (
        reach(
            build,
            pose,
            qpos,
            natural,
            replace(grip, centres=centres, slack=vec.ZERO),
            rounds=1,
            bending=False,
        )[0]
        for centres in (grip.centres, grip.centres - _STROKE * np.array(grip.slack))
    )
    return np.asarray((beyond - there) * _PUSH / _STROKE)


def hopelessness(misses: Floats) -> float:
    """From 0 to 1. Far from the ball, a move's own arms are as good an attempt as any."""
    return vec.smoothstep(min(misses.tolist()) / _BEYOND_HIM - 1.0)


def held_back(aim: Floats, usual: Floats, most: float | Floats = MOST_BEND) -> Floats:
    """`aim`, with a spine that is not so far from the `usual` as to throw him off his course."""
    aim[:SPINE] = np.minimum(np.maximum(aim[:SPINE], usual[:SPINE] - most), usual[:SPINE] + most)
    return aim


@kernel
def _off_the_turf(facing: Vec, centre: Vec) -> Vec:
    """A palm that would lie under a low ball slides round behind it."""
    most = max((centre[1] - _LOWEST_PALM) / RADIUS, 0.0)
    if facing[1] <= most:
        return facing
    return vec.step((0.0, most, 0.0), vec.unit((facing[0], 0.0, facing[2])), math.sqrt(1.0 - most * most))


@kernel
def _search(
    pose: Floats,
    qpos: Floats,
    natural: Floats,
    posture: Floats,
    offsets: Floats,
    pockets: Floats,
    shape: Capsules,
    arm: float,
    grip: tuple[Floats, Floats, Floats, Vec, Vec],
    rounds: int,
    bending: bool,
) -> Floats:
    """Move the upper body of `qpos`, and return each hand's miss."""
    angles, rows = qpos[ROOT : ROOT + UPPER_BODY], np.empty((UPPER_BODY + 1, _RESIDUALS))
    slopes, error, room = rows[1:], rows[0], (np.empty((len(shape.radii), 2, 3)), _KEPT_APART.copy())
    for _ in range(rounds):
        _linearise(rows, pose, qpos, offsets, pockets, shape, grip, room)
        normal, gradient = slopes @ slopes.T, slopes @ error
        miss = math.hypot(vec.length(vec.of(error)), vec.length(vec.of(error[3:])))
        for i in range(UPPER_BODY):
            gradient[i] += posture[i] ** 2 * (angles[i] - natural[i])
            stopped = angles[i] <= _LOW[i] if gradient[i] > 0.0 else angles[i] >= _HIGH[i]
            # Damping grows with the miss, or an arm at full stretch would thrash.
            normal[i, i] += (
                posture[i] ** 2 + 0.3 * miss * arm + 1e3 * (stopped or (i < SPINE and not bending))
            )
        step, longest = np.linalg.solve(normal, gradient), 0.0
        for change in step:
            longest = max(longest, abs(change))
        for i in range(UPPER_BODY):
            angles[i] = vec.clamp(angles[i] - step[i] / max(longest / _LONGEST_STEP, 1.0), _LOW[i], _HIGH[i])
        if longest < _SETTLED:
            break
    _linearise(rows[:1], pose, qpos, offsets, pockets, shape, grip, room)
    return np.array((vec.length(vec.of(error)) / grip[2][0], vec.length(vec.of(error[3:])) / grip[2][1]))


@uncounted_kernel
def _linearise(
    rows: Floats,
    pose: Floats,
    qpos: Floats,
    offsets: Floats,
    pockets: Floats,
    shape: Capsules,
    grip: tuple[Floats, Floats, Floats, Vec, Vec],
    room: tuple[Floats, Bools],
) -> None:
    """Write the residuals in the first of `rows`, and their slope along each hinge in the rest."""
    parts, ends, radii = shape.joints, shape.ends, shape.radii
    (centres, facings, weights, watch, slack), (capsules, near) = grip, room
    firmness = _FACING + (_PARRY_FACING - _FACING) * vec.length(slack)
    for row in range(len(rows)):
        out, at = rows[row], 15
        qpos[ROOT + row - 1] += _NUDGE * (row > 0)
        place_joints(pose, qpos, offsets, h.SPINE, h.THIGH[0])
        qpos[ROOT + row - 1] -= _NUDGE * (row > 0)
        body.place_capsules(pose, parts, ends, capsules)
        gaze = vec.sub(
            quat.rotate(body.rotation(pose, h.HEAD), vec.Z),
            vec.unit(vec.sub(watch, body.position(pose, h.HEAD))),
        )
        for side in range(2):
            miss = vec.sub(body.point(pose, h.HAND[side], vec.at(pockets, side)), vec.at(centres, side))
            miss = vec.step(miss, slack, -_SLACK * vec.dot(miss, slack))
            normal = quat.rotate(body.rotation(pose, h.HAND[side]), PALM_NORMAL)
            for axis in range(3):
                out[3 * side + axis] = weights[side] * miss[axis]
                out[6 + 3 * side + axis] = weights[side] * firmness * (normal[axis] - facings[side, axis])
                out[12 + axis] = _GAZE * gaze[axis]
        for index, limb in enumerate(_LIMBS):
            start, end = vec.at(capsules[limb], 0), vec.at(capsules[limb], 1)
            out[at] = _CLEARANCE * max(radii[limb] + _GAP - min(start[1], end[1]), 0.0)
            for other, part in enumerate(_TRUNK):
                depth = 0.0
                if near[index, other] if row else _KEPT_APART[index, other]:
                    apart = separation(start, end, vec.at(capsules[part], 0), vec.at(capsules[part], 1))
                    depth = max(radii[limb] + radii[part] + _GAP - vec.length(apart), 0.0)
                if not row:
                    near[index, other] = depth > 0.0
                out[at + 1 + other] = _CLEARANCE * depth
            at += 1 + len(_TRUNK)
        if row:
            for column in range(len(out)):
                out[column] = (out[column] - rows[0, column]) / _NUDGE
