"""The leg block: no time to get down, so he throws out a foot."""

import math

import numpy as np

from cleansheet.editing.pins import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.warp.library import Library
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

REACH = (1.15, 0.55)
"""Metres to the side and up, for the built-in keeper, within which a leg can get to the ball."""

_THRUST, _STAY, _PLANT = 0.24, 0.12, 0.3  # s: the foot goes out, waits for the ball, and comes down under him
_SHIFT, _DROP = 0.26, 0.2  # m that the hips go after the foot at full stretch, and down
_OPEN, _LEAN, _SPREAD = 0.9, 0.3, 0.5  # rad: the foot turns out, the trunk leans away, and the arms widen


class LegBlock:
    """A `Motion` from the set position at `place`, toward a `ball` given in that frame."""

    def __init__(self, library: Library, place: Place, ball: Vec, *, quickness: float) -> None:
        self._start = body.bodies_of(library.set_position[:1])[0]
        self._place, self._ball, self._size = place, ball, library.build.size
        self._thrust = _THRUST / quickness
        self.time, self.duration = 0.0, self._thrust + _STAY + _PLANT

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time += dt
        out = vec.smoothstep(self.time / self._thrust)
        back = vec.smoothstep((self.time - self._thrust - _STAY) / _PLANT)
        pose[:] = self._start
        _block(pose, self._ball, self._size, out, back)
        facing.move(pose, self._place)
        planted[:] = np.array(h.OUTWARD) * self._ball[0] < 0.0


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
