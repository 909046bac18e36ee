"""The reflex save: with no time for a wind-up he stays on his feet, lunges, and leans toward the ball.

This is the body. The arms are thrown out by `hands`. For a ball that has beaten him it is the step that he
takes instead of a dive.
"""

import math

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import Asset
from cleansheet.runtime.warp.sampling import PLANTED, sample
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

DEPTH = 0.42  # m in front of him that he meets the ball

# All are assumed, for a professional of the built-in size.
_LUNGE_TIME = 0.42  # s in which his hips go across, which takes 14 m/s² at the most
_LEAN_TIME = 0.32  # s in which his trunk does
_STEP_TIME = 0.28  # s for which the near foot is in the air
_FOLLOW_THROUGH = 0.16  # s after the ball
_REDIRECT = 2.5  # m/s at which the point that he goes for can move
_WITHIN_ARMS = 0.4  # m to the side within which the arms do it all
_FULL_STRETCH = 1.3  # m to the side for which he does all that he can
_SHIFT = 0.4  # m that his hips then go
_STRIDE = 0.4  # m that the near foot does
_SINK = 0.08  # m that they go down in that lunge,
_DROP = 0.2  # and m more for a low ball
_RISE = 0.13  # m that they go up for a high one
_LEAN = (0.3, 0.62)  # rad that the trunk rolls, for a high ball and for a low one
_BOW = (-0.42, 0.22)  # rad that it pitches
_PELVIS = 0.4  # The share of both that is the pelvis's.


class Reflex(Record):
    place: Vector
    wanted: Vector
    """Where he now thinks that he will meet the ball, in the frame of `place`."""
    ball: Vector
    """The point that his body is going for, which follows that."""
    stride: float
    """Metres along +X that the near foot steps."""
    quickness: float
    time: float
    duration: float


@kernel
def start(reflex: Reflex, place: Place, ball: Vec, size: float, quickness: float) -> None:
    vec.store(reflex.place, place)
    vec.store(reflex.ball, ball)
    stretch = _stretch(ball, size)
    reflex.stride = math.copysign(_STRIDE * size * stretch, ball[0]) if stretch > 0.2 else 0.0
    reflex.quickness, reflex.time = quickness / math.sqrt(size), 0.0


@kernel
def aim(reflex: Reflex, ball: Vec, left: float) -> None:
    """The ball will be there in `left` seconds."""
    vec.store(reflex.wanted, ball)
    reflex.duration = max(reflex.time + left + _FOLLOW_THROUGH, _LUNGE_TIME / reflex.quickness)


@kernel
def advance(reflex: Reflex, asset: Asset, dt: float, pose: Floats, planted: Flags) -> None:
    reflex.time += dt
    vec.store(reflex.ball, vec.toward(vec.of(reflex.ball), vec.of(reflex.wanted), _REDIRECT * dt))
    _pose(reflex, asset, vec.of(reflex.ball), reflex.time, pose, planted)


@kernel
def pose_after(reflex: Reflex, asset: Asset, left: float, pose: Floats) -> None:
    """Fill in the body as it will be in `left` seconds."""
    ball = vec.toward(vec.of(reflex.ball), vec.of(reflex.wanted), _REDIRECT * left)
    _pose(reflex, asset, ball, reflex.time + left, pose, scratch(PLANTED))


@kernel
def _stretch(ball: Vec, size: float) -> float:
    return vec.clamp((abs(ball[0]) / size - _WITHIN_ARMS) / (_FULL_STRETCH - _WITHIN_ARMS), 0.0, 1.0)


@kernel
def _pose(reflex: Reflex, asset: Asset, ball: Vec, time: float, pose: Floats, planted: Flags) -> None:
    size, clock = asset.header.model.size, time * reflex.quickness
    sample(pose, planted, asset, asset.header.set_position, 0.0)
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])
    way, stretch = math.copysign(1.0, ball[0]), _stretch(ball, size)
    high = vec.clamp((ball[1] / size - 1.4) / 0.6, 0.0, 1.0)
    low = vec.clamp((1.15 - ball[1] / size) / 0.7, 0.0, 1.0)

    # His hips go no further than the foot that has stepped lets them.
    across = way * min(
        _SHIFT * size * stretch * (1.0 - 0.25 * high), 0.1 * size + max(way * reflex.stride, 0.0)
    )
    up = size * (_RISE * high * (1.0 - 0.5 * stretch) - _DROP * low - _SINK * stretch * (1.0 - high))
    body.shift(pose, vec.scale((across, up, 0.0), vec.smoothstep(clock / _LUNGE_TIME)))
    roll = -way * stretch * (0.5 * (_LEAN[0] + _LEAN[1]) + 0.5 * (_LEAN[1] - _LEAN[0]) * (low - high))
    pitch = _BOW[0] * high + _BOW[1] * low - 0.2 * stretch
    lean = vec.scale((pitch, 0.0, roll), vec.smoothstep(clock / _LEAN_TIME))
    body.turn(pose, h.HIPS, quat.from_rotvec(vec.scale(lean, _PELVIS)))
    for joint in (h.SPINE, h.SPINE1, h.CHEST):
        body.turn(pose, joint, quat.from_rotvec(vec.scale(lean, (1.0 - _PELVIS) / 3.0)))
    body.turn(pose, h.NECK, quat.from_rotvec(vec.scale(lean, -0.4)))

    step = min(clock / _STEP_TIME, 1.0)
    for side in range(2):
        stride = reflex.stride if h.OUTWARD[side] * reflex.stride > 0.0 else 0.0
        lift = 0.06 * size * math.sin(math.pi * step) * (stride != 0.0)
        turn = quat.about(vec.Y, stride / size * vec.smoothstep(step))
        body.orient(pose, h.FOOT[side], quat.mul(turn, feet[side]))
        place_toe(pose, side, vec.add(toes[side], (stride * vec.smoothstep(step), lift, 0.0)))
        planted[side] = stride == 0.0 or step >= 1.0
    facing.move(pose, vec.of(reflex.place))
