"""Keeping back, arms and legs within what a supple person can do, whatever a clip or an edit asks of them."""

import math
from typing import NamedTuple

from cleansheet.editing import ground, ik
from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import RANGES

SUPPLE, STRAINED = range(2)
"""How far a leg may go: as he would like it, and when something else has pushed it."""

_BEYOND = (4.0, 8.5)  # degrees past the clinical range, for each of those
_MOST_TILT = 0.35  # rad by which the pelvis follows a thigh
_SLIGHT = 0.005  # rad out of range that are let be
_CLEAR = 0.1  # m below which a free toe comes no lower, or it would scrape the turf


class _Range(NamedTuple):
    """Of an angle, in radians."""

    low: float
    high: float
    sine: float
    cosine: float
    """Those two are of its middle."""
    near: float
    """The cosine of half its width."""


def _range(name: str, beyond: float) -> _Range:
    low, high = math.radians(RANGES[name][0] - beyond), math.radians(RANGES[name][1] + beyond)
    middle = 0.5 * (low + high)
    return _Range(low, high, math.sin(middle), math.cos(middle), math.cos(high - middle))


_TWIST = _range("spine_twist", _BEYOND[SUPPLE])
_BEHIND, _FOREARM, _WRIST = (
    _range(f"left_{name}", _BEYOND[STRAINED]) for name in ("shoulder_behind", "forearm_twist", "wrist_bend")
)
_FLEX, _ABDUCT, _ROTATE, _KNEE, _ANKLE = (
    tuple(_range(f"left_{name}", beyond) for beyond in _BEYOND)
    for name in ("hip_flex", "hip_abduct", "hip_rotate", "knee", "ankle")
)


@kernel
def limit_back(pose: Floats) -> None:
    """Untwist the spine as far as need be, a third at each joint."""
    back = quat.mul(quat.inverse(body.rotation(pose, h.HIPS)), body.rotation(pose, h.CHEST))
    excess = _excess(2.0 * back[1] * back[3], back[3] ** 2 - back[1] ** 2, _TWIST)
    if excess != 0.0:
        for joint in (h.SPINE, h.SPINE1, h.CHEST):
            body.turn(pose, joint, quat.about(quat.rotate(body.rotation(pose, joint), vec.Y), -excess / 3.0))


@kernel
def limit_arms(pose: Floats) -> None:
    """Bring an arm that is strained behind him forward, unbend a wrist, and untwist a forearm."""
    ahead = quat.rotate(body.rotation(pose, h.CHEST), vec.Z)
    for side in range(2):
        arm, along = h.ARM[side], (h.OUTWARD[side], 0.0, 0.0)
        upper = quat.rotate(body.rotation(pose, arm), along)
        back = -vec.dot(upper, ahead)
        excess = _excess(back, math.sqrt(max(1.0 - back * back, 0.0)), _BEHIND)
        if excess > 0.0:
            body.turn(pose, arm, quat.about(vec.unit(vec.cross(upper, ahead)), excess))
        forearm = quat.rotate(body.rotation(pose, arm + 1), along)
        hand = quat.rotate(body.rotation(pose, arm + 2), along)
        axis = vec.cross(hand, forearm)
        excess = _excess(vec.length(axis), vec.dot(hand, forearm), _WRIST)
        if excess > 0.0:
            body.turn(pose, arm + 2, quat.about(vec.unit(axis), excess))
        unbent = quat.mul(quat.between(forearm, upper), body.rotation(pose, arm + 2))
        x, _, _, w = quat.mul(quat.inverse(body.rotation(pose, arm)), unbent)
        excess = _excess(2.0 * x * w, w * w - x * x, _FOREARM)
        if excess != 0.0:
            body.turn(pose, arm + 2, quat.about(forearm, -h.OUTWARD[side] * excess))


@kernel
def limit_legs(pose: Floats, floors: Floats, planted: Flags, how_far: int) -> None:
    """Bring both legs within range. All above the waist stays put, and a `planted` toe if it can."""
    if how_far == SUPPLE:
        _tilt_pelvis(pose, floors)
    for side in range(2):
        toe = body.position(pose, h.TOE[side])
        for attempt in range(3):
            if (
                not _limit_hip(pose, side, how_far)
                | _limit_knee(pose, side, how_far)
                | _limit_ankle(pose, side, how_far)
            ):
                break
            x, y, z = (
                toe
                if planted[side] and attempt < 2 and how_far == SUPPLE
                else body.position(pose, h.TOE[side])
            )
            place_toe(pose, side, (x, max(y, min(toe[1], _CLEAR)), z))
            ground.raise_leg(pose, floors, side)


@kernel
def _tilt_pelvis(pose: Floats, floors: Floats) -> None:
    """When a hip can fold or open no further, the pelvis goes with the thigh and the back makes it up."""
    left, right = _fold(pose, 0, SUPPLE), _fold(pose, 1, SUPPLE)
    tilt = (
        -max(left, right, 0.0) - min(left, right, 0.0),
        0.0,
        _spread(pose, 0, SUPPLE) - _spread(pose, 1, SUPPLE),
    )
    if tilt == vec.ZERO:
        return
    before = scratch(body.BODY_DTYPE)
    assign(before, pose)
    body.turn(
        pose, h.HIPS, quat.limit(quat.from_rotvec(quat.rotate(body.rotation(pose, h.HIPS), tilt)), _MOST_TILT)
    )
    body.shift(pose, vec.sub(body.position(before, h.SPINE), body.position(pose, h.SPINE)))
    body.orient(pose, h.SPINE, body.rotation(before, h.SPINE))
    for side, thigh in enumerate(h.THIGH):
        body.orient(pose, thigh, body.rotation(before, thigh))
        ik.place(pose, thigh, body.position(before, thigh + 2))
        ground.raise_leg(pose, floors, side)


@kernel
def _limit_hip(pose: Floats, side: int, how_far: int) -> bool:
    """Returns whether it was out of range."""
    joint, out, pelvis = h.THIGH[side], h.OUTWARD[side], body.rotation(pose, h.HIPS)
    thigh, across = _thigh(pose, side), quat.rotate(quat.inverse(body.local_rotation(pose, joint)), vec.X)
    fold, spread = _fold(pose, side, how_far), _spread(pose, side, how_far)
    twist = _excess(out * across[2], across[0], _ROTATE[how_far])
    if max(abs(fold), abs(spread), abs(twist)) < _SLIGHT:
        return False
    turn = quat.mul(
        quat.about(vec.unit(vec.cross(vec.X, thigh)), out * spread), quat.about(thigh, out * twist)
    )
    turn = quat.mul(quat.about(vec.X, fold), turn)
    body.turn(pose, joint, quat.mul(quat.mul(pelvis, turn), quat.inverse(pelvis)))
    return True


@kernel
def _limit_knee(pose: Floats, side: int, how_far: int) -> bool:
    """Returns whether it was folded too far."""
    _, up, ahead = quat.rotate(body.local_rotation(pose, h.SHIN[side]), (0.0, -1.0, 0.0))
    excess = _excess(-ahead, -up, _KNEE[how_far])
    if excess > _SLIGHT:
        body.turn(pose, h.SHIN[side], quat.about(ik.hinge(pose, h.THIGH[side]), -excess))
    return excess > _SLIGHT


@kernel
def _limit_ankle(pose: Floats, side: int, how_far: int) -> bool:
    """Returns whether it was out of range."""
    foot = h.FOOT[side]
    ahead = quat.rotate(body.local_rotation(pose, foot), vec.Z)
    excess = _excess(ahead[1], trig.hypot(ahead[0], ahead[2]), _ANKLE[how_far])
    if excess == 0.0:
        return False
    axis = quat.rotate(body.rotation(pose, foot - 1), vec.unit(vec.cross(vec.Y, ahead)))
    flat = body.rotation(pose, foot + 1)
    body.turn(pose, foot, quat.about(axis, excess))
    body.orient(pose, foot + 1, flat)
    return True


@kernel
def _thigh(pose: Floats, side: int) -> Vec:
    """From hip to knee, as the pelvis sees it."""
    return quat.rotate(body.local_rotation(pose, h.THIGH[side]), (0.0, -1.0, 0.0))


@kernel
def _spread(pose: Floats, side: int, how_far: int) -> float:
    """By how much a thigh is too far out to the side, or across him."""
    across, up, ahead = _thigh(pose, side)
    return _excess(h.OUTWARD[side] * across, trig.hypot(up, ahead), _ABDUCT[how_far])


@kernel
def _fold(pose: Floats, side: int, how_far: int) -> float:
    """By how much a thigh is too far forward, or behind him."""
    _, up, ahead = _thigh(pose, side)
    return _excess(ahead, -up, _FLEX[how_far])


@kernel
def _excess(sine: float, cosine: float, span: _Range) -> float:
    """By how much the angle `atan2(sine, cosine)` is outside `span`. Zero is found cheaply."""
    if sine * span.sine + cosine * span.cosine >= span.near * trig.hypot(sine, cosine):
        return 0.0
    angle = trig.atan2(sine, cosine)
    return angle - vec.clamp(angle, span.low, span.high)
