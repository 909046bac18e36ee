"""The hands' part in a save: reach for the ball, hold it, and let the clip have them back."""

import math

import numpy as np

from cleansheet.editing import ground
from cleansheet.football.ball import RADIUS
from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import nearest_point
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.warp.arms import arm_locals, blend_arm, cup
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PALM_NORMAL, PARTS

# A grip is (2, 2, 3): for each hand the ball's centre and the way that the palm faces, in the chest's frame.
_CENTRE, _FACING = range(2)

_CATCHING, _CARRYING = math.radians(50.0), math.radians(82.0)  # from the back of the ball round to each palm
_PARRY_TILT = 0.35  # how far a lone palm is turned away from the middle of the goal
_LOWEST_PALM, _LOWEST_BALL = 0.075, 0.135  # m
_REACH_TIME, _EARLY = 0.42, 0.02  # s before the ball that the hands set off, and that they are there
_HAND_SPEED = 4.5  # m/s at which hands correct their aim
_LINGER, _RETURN_TIME = 0.08, 0.4  # s that they stay after the ball has gone, and then take to go back
_GIVE = 0.9  # m/s at which the hands yield to a caught ball
_GATHER = 0.11  # s, the half-life of bringing it to where it is carried
_OBSTACLES = np.array(
    [PARTS.index(p) for p in ("pelvis", "belly", "head", "chest", "left_thigh", "right_thigh")]
)


class Hands:
    """`linear` blends the reach in and out at a constant rate, as the thesis does."""

    def __init__(self, build: Build, *, quickness: float, linear: bool) -> None:
        self.holding = False
        self.grip = np.zeros((2, 2, 3))
        self._aim, self._carry = np.zeros((2, 2, 3)), np.zeros((2, 3))
        self._build, self._quickness, self._linear = build, quickness, linear
        self._progress, self._shortest, self._left = 0.0, _REACH_TIME, -math.inf

    def shortfall(self, pose: Floats, centre: Vec, incoming: Vec) -> tuple[float, float]:
        """How far each hand would be from catching a ball at `centre`, if the body were `pose`."""
        return _try(pose.copy(), centre, incoming, self._build.pockets, self._build.floors)

    def aim(
        self, pose: Floats, centre: Vec, incoming: Vec, *, left: float, lone: int, errors: Floats
    ) -> None:
        """Meet the ball at `centre` in `left` seconds, when the body will be `pose`.

        `incoming` is its velocity as the hands see it. `lone` is the one hand that can get there, or -1
        for both. `errors` (2, 3) displace each hand's target.
        """
        travel = _aim(self._aim, pose, centre, incoming, lone, errors, self._build.pockets)
        if self._progress == 0.0:
            self.grip[:] = self._aim
        self._left, self._shortest = left, (0.14 + 0.17 * min(travel, 1.0)) / self._quickness

    def hold(self, pose: Floats, centre: Vec, incoming: Vec) -> None:
        """Close both hands on a ball at `centre`, in this very pose."""
        self.holding, self._progress = True, 1.0
        _take(self.grip, self._carry, pose, centre, incoming)
        _apply(pose, pose, self.grip, 1.0, self._build.pockets, self._build.floors)

    def targets(self, pose: Floats) -> Floats | None:
        if self._progress == 0.0:
            return None
        return np.array([body.point(pose, h.CHEST, tuple(hand[_CENTRE])) for hand in self.grip])

    def let_go(self) -> None:
        """Stop holding the ball, or reaching for it."""
        self.holding, self._left = False, -math.inf

    def move(self, pose: Floats, planned: Floats, dt: float) -> None:
        """Pose the arms of `pose`. The aim is relative to the chest of `planned`, which is exact."""
        build = self._build
        if self.holding:
            shape = build.shape
            _carry(
                self.grip,
                self._carry,
                pose,
                build.pockets,
                (shape.joints, shape.ends, shape.radii),
                build.arm,
                dt,
            )
            _apply(pose, pose, self.grip, 1.0, build.pockets, build.floors)
            return
        self._left -= dt
        if self._left < -_LINGER:
            self._progress = max(self._progress - dt / _RETURN_TIME, 0.0)
        elif self._left < _REACH_TIME:
            needed = (1.0 - self._progress) / max(self._left + dt - _EARLY, dt)
            self._progress = min(self._progress + dt * min(needed, 1.0 / self._shortest), 1.0)
            _correct(self.grip, self._aim, _HAND_SPEED * self._quickness * dt)
        if self._progress > 0.0:
            weight = self._progress if self._linear else self._progress**2 * (3.0 - 2.0 * self._progress)
            _apply(pose, planned, self.grip, weight, build.pockets, build.floors)


@kernel
def _around(pose: Floats, side: int, behind: Vec, angle: float) -> Vec:
    """The way that a palm faces when it is `angle` round from the point of the ball that lies toward `behind`."""
    across = vec.unit(vec.reject(quat.rotate(body.rotation(pose, h.CHEST), vec.X), behind))
    return vec.step(vec.scale(behind, -math.cos(angle)), across, -h.OUTWARD[side] * math.sin(angle))


@kernel
def _off_the_ground(centre: Vec, facing: Vec) -> Vec:
    """`facing`, slid round the ball until the palm is clear of the turf."""
    most = (centre[1] - _LOWEST_PALM) / RADIUS
    if facing[1] <= most:
        return facing
    most = max(most, -0.9)
    return vec.step((0.0, most, 0.0), vec.unit((facing[0], 0.0, facing[2])), math.sqrt(1.0 - most * most))


@kernel
def _try(pose: Floats, centre: Vec, incoming: Vec, pockets: Floats, floors: Floats) -> tuple[float, float]:
    left, right = 0.0, 0.0
    for side in range(2):
        facing = _off_the_ground(centre, _around(pose, side, vec.unit(incoming), _CATCHING))
        left, right = (
            right,
            cup(pose, side, centre, facing, vec.at(pockets, side), floors[h.FOREARM[side], 3]),
        )
    return left, right


@kernel
def _aim(
    grip: Floats, pose: Floats, centre: Vec, incoming: Vec, lone: int, errors: Floats, pockets: Floats
) -> float:
    """Fill `grip`, and return the furthest that a hand has to go."""
    back, behind, travel = quat.inverse(body.rotation(pose, h.CHEST)), vec.unit(incoming), 0.0
    outward = vec.unit(vec.reject(vec.sub(centre, body.position(pose, h.CHEST)), behind))
    for side in range(2):
        target, facing = vec.add(centre, vec.at(errors, side)), _around(pose, side, behind, _CATCHING)
        if side == lone:
            facing = vec.unit(vec.sub(vec.scale(outward, _PARRY_TILT), behind))
        elif lone >= 0:  # The other hand follows, clear of the one that matters.
            target = vec.step(target, facing, -0.08)
        vec.put(grip[side], _CENTRE, body.seen_from(pose, h.CHEST, target))
        vec.put(grip[side], _FACING, quat.rotate(back, facing))
        travel = max(
            travel, vec.length(vec.sub(target, body.point(pose, h.HAND[side], vec.at(pockets, side))))
        )
    return travel


@kernel
def _correct(grip: Floats, aim: Floats, most: float) -> None:
    for side in range(2):
        for row, limit in ((_CENTRE, most), (_FACING, 2.0 * most)):
            change = vec.sub(vec.at(aim[side], row), vec.at(grip[side], row))
            moved = vec.step(vec.at(grip[side], row), vec.unit(change), min(vec.length(change), limit))
            vec.put(grip[side], row, moved)


@kernel
def _take(grip: Floats, carry: Floats, pose: Floats, centre: Vec, incoming: Vec) -> None:
    back = quat.inverse(body.rotation(pose, h.CHEST))
    vec.put(carry, 0, body.seen_from(pose, h.CHEST, centre))
    vec.put(carry, 1, quat.rotate(back, vec.scale(vec.unit(incoming), _GIVE)))
    for side in range(2):
        vec.put(grip[side], _CENTRE, vec.at(carry, 0))
        vec.put(
            grip[side], _FACING, quat.rotate(quat.mul(back, body.rotation(pose, h.HAND[side])), PALM_NORMAL)
        )


@kernel
def _carry(
    grip: Floats,
    carry: Floats,
    pose: Floats,
    pockets: Floats,
    shape: tuple[Ints, Floats, Floats],
    arm: float,
    dt: float,
) -> None:
    """Bring the ball to where the clip holds its hands, or to the chest if they are apart."""
    joints, ends, radii = shape
    palms = [body.point(pose, h.HAND[side], (pockets[side, 0], 0.0, 0.0)) for side in range(2)]
    shoulders = vec.lerp(body.position(pose, h.ARM[0]), body.position(pose, h.ARM[1]), 0.5)
    hug = body.point(pose, h.CHEST, (0.0, -0.02, radii[_OBSTACLES[3]] + RADIUS + 0.05))
    apart = vec.smoothstep((vec.length(vec.sub(palms[0], palms[1])) / arm - 0.7) / 0.5)
    goal = body.seen_from(pose, h.CHEST, vec.lerp(vec.lerp(palms[0], palms[1], 0.5), hug, apart))
    centre = body.point(
        pose, h.CHEST, springs.follow(carry, (goal[0], goal[1], max(goal[2], 0.15)), _GATHER, dt)
    )
    for _ in range(2):
        out = vec.sub(centre, shoulders)
        centre = vec.step(shoulders, vec.unit(out), min(vec.length(out), arm + 0.05))
        for part in _OBSTACLES:
            start = body.point(pose, joints[part], vec.at(ends[part], 0))
            out = vec.sub(
                centre, nearest_point(centre, start, body.point(pose, joints[part], vec.at(ends[part], 1)))
            )
            centre = vec.step(centre, vec.unit(out), max(radii[part] + RADIUS + 0.02 - vec.length(out), 0.0))
        centre = centre[0], max(centre[1], _LOWEST_BALL), centre[2]
    vec.put(carry, 0, body.seen_from(pose, h.CHEST, centre))
    back, behind = quat.inverse(body.rotation(pose, h.CHEST)), vec.unit(vec.sub(shoulders, centre))
    for side in range(2):
        wanted = quat.rotate(back, _around(pose, side, behind, _CARRYING))
        vec.put(grip[side], _CENTRE, vec.at(carry, 0))
        vec.put(
            grip[side], _FACING, vec.unit(vec.lerp(vec.at(grip[side], _FACING), wanted, min(7.0 * dt, 1.0)))
        )


@kernel
def _apply(pose: Floats, frame: Floats, grip: Floats, weight: float, pockets: Floats, floors: Floats) -> None:
    for side in range(2):
        x, y, z = body.point(frame, h.CHEST, vec.at(grip[side], _CENTRE))
        centre = x, max(y, RADIUS), z
        facing = quat.rotate(body.rotation(frame, h.CHEST), vec.unit(vec.at(grip[side], _FACING)))
        before = arm_locals(pose, side)
        cup(
            pose,
            side,
            centre,
            _off_the_ground(centre, facing),
            vec.at(pockets, side),
            floors[h.FOREARM[side], 3],
        )
        if weight < 1.0:
            blend_arm(pose, side, before, weight)
            ground.raise_arm(pose, floors, side)
