"""The leg block: no time to get down, so he throws out a foot."""

import math

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import Asset
from cleansheet.runtime.warp.sampling import sample
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

REACH = (1.15, 0.55)
"""Metres to the side and up, for the built-in keeper, within which a leg can get to the ball."""

_THRUST = 0.24  # s in which a professional's foot goes out
_STAY = 0.12  # s that it waits for the ball
_PLANT = 0.3  # s in which it comes down under him
_SHIFT = 0.26  # m that the hips go after the foot at full stretch
_DROP = 0.2  # m that they go down
_OPEN = 0.9  # rad that the foot turns out
_LEAN = 0.3  # rad that the trunk leans away
_SPREAD = 0.5  # rad that the arms widen


class Block(Record):
    place: Vector
    ball: Vector
    """Where it is met, in the frame of `place`."""
    thrust: float
    time: float
    duration: float


@kernel
def start(block: Block, place: Place, ball: Vec, quickness: float) -> None:
    vec.store(block.place, place)
    vec.store(block.ball, ball)
    block.thrust, block.time = _THRUST / quickness, 0.0
    block.duration = block.thrust + _STAY + _PLANT


@kernel
def advance(block: Block, asset: Asset, dt: float, pose: Floats, planted: Flags) -> None:
    block.time += dt
    out = vec.smoothstep(block.time / block.thrust)
    back = vec.smoothstep((block.time - block.thrust - _STAY) / _PLANT)
    sample(pose, planted, asset, asset.header.set_position, 0.0)
    _block(pose, vec.of(block.ball), asset.header.model.size, out, back)
    facing.move(pose, vec.of(block.place))
    for side in range(2):
        planted[side] = h.OUTWARD[side] * block.ball[0] < 0.0


@kernel
def _block(pose: Floats, ball: Vec, size: float, out: float, back: float) -> None:
    near = int(ball[0] < 0.0)
    way, stance = h.OUTWARD[near], abs(body.position(pose, h.TOE[near])[0])
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])
    # The shin, just above the boot, is what meets the ball.
    across = vec.clamp(abs(ball[0]) + 0.2 * size, 0.2 * size, REACH[0] * size)
    stretch, part = (
        vec.clamp((across - stance) / (REACH[0] * size - stance), 0.0, 1.0),
        out * (1.0 - 0.75 * back),
    )
    body.shift(pose, (way * _SHIFT * size * stretch * out, -_DROP * size * (0.3 + 0.7 * stretch) * part, 0.0))
    body.turn(pose, h.HIPS, quat.from_rotvec(vec.scale((0.0, 0.4, 0.15), way * stretch * part)))
    body.turn(pose, h.SPINE, quat.from_rotvec((-_LEAN * part, -0.3 * way * stretch * part, 0.0)))
    for side in range(2):
        body.turn(pose, h.ARM[side], quat.about(vec.Z, h.OUTWARD[side] * _SPREAD * part))
        toe, turn = toes[side], 0.0
        if side == near:
            height = vec.clamp(ball[1] - 0.15 * size, 0.04, 0.3 * size)
            toe = vec.lerp(toe, (way * across, height, toe[2]), out)
            toe = vec.lerp(toe, vec.step(toes[side], vec.X, way * 1.3 * _SHIFT * size * stretch), back)
            toe = vec.step(toe, vec.Y, 0.03 * math.sin(math.pi * out) + 0.04 * math.sin(math.pi * back))
            turn = way * _OPEN * stretch * out * (1.0 - back)
        body.orient(pose, h.FOOT[side], quat.mul(quat.about(vec.Y, turn), feet[side]))
        place_toe(pose, side, toe)
