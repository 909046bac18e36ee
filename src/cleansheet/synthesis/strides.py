"""A walk made from nothing, for trying things out when there is no capture to hand."""

import math

import numpy as np

from cleansheet.editing.feet import ease, place_feet
from cleansheet.errors import require_number
from cleansheet.geometry import quaternions
from cleansheet.motion import anatomy, body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.synthesis import tracks

_STRIDE_TIME = 1.0  # s from one left footfall to the next
_STANCE = 0.58  # share of a stride for which a foot is down
_FOOT_SPREAD, _LIFT = 0.085, 0.07  # m
_BOB, _SWAY, _CROUCH = 0.014, 0.018, 0.022  # m, of the hips
_HEEL_RISE = math.radians(38.0)


def simple_walk(*, speed: float = 1.2, turn: float = 0.0, duration: float = 4.0, fps: float = 60.0) -> Clip:
    """The built-in skeleton walking from the origin along +Z at `speed` m/s, turning left by `turn` rad/s."""
    speed, turn = (
        require_number("speed", speed, low=0.0, high=1.6),
        require_number("turn", turn, low=-2, high=2),
    )
    rate = require_number("fps", fps, low=1.0, high=1000.0)
    times = np.arange(round(require_number("duration", duration, low=0.0, high=3600.0) * rate) + 1) / rate
    skeleton, effort, beat = h.standard_skeleton(), speed / 1.2, math.tau * times / _STRIDE_TIME

    def places(at: np.ndarray) -> np.ndarray:
        # The chord of an arc, which stays finite when there is no turn.
        chords = np.outer(speed * at * np.sinc(turn * at / math.tau), (0.0, 0.0, 1.0))
        return tracks.turned(chords, 0.5 * turn * at) + np.outer(turn * at, (0.0, 1.0, 0.0))

    rotations = quaternions.identity(len(times), len(skeleton))
    for frame, swing in enumerate(effort * np.cos(beat)):
        angles = {"left_arm_flex": -20 * swing, "left_elbow": 22 - 10 * swing, "turn": -5 * swing}
        angles |= {"right_arm_flex": 20 * swing, "right_elbow": 22 + 10 * swing, "spine_twist": 9 * swing}
        angles |= {"arm_abduct": 7, "spine_flex": 4, "hip_flex": 10, "knee": 20}
        rotations[frame, : h.BODY] = anatomy.rotations_from_angles(angles)
    height = skeleton.offsets[h.HIPS, 1] - effort * (_CROUCH + _BOB * np.cos(2.0 * beat - 0.5)) - 0.01
    root = np.column_stack((_SWAY * np.sin(beat), height, 0.0 * times))
    clip = Clip.from_root(skeleton, root, rotations, fps=rate, name="walk")
    clip = tracks.carried(clip, np.zeros(3), places(times))

    feet, rest = np.empty((len(times), 2, 7)), skeleton.rest_transforms()[0]
    for side, toe in enumerate(h.TOE):
        strides, phase = np.divmod(times / _STRIDE_TIME - 0.5 * side, 1.0)
        swung = np.maximum(phase - _STANCE, 0.0) / (1.0 - _STANCE)
        under = places((strides + ease(swung) + 0.5 * (side + _STANCE) - 0.06) * _STRIDE_TIME)
        spot = np.outer(np.sin(math.pi * swung), (0.0, _LIFT, 0.0))
        spot += (h.OUTWARD[side] * _FOOT_SPREAD, *rest[toe, 1:])
        heel = effort * _HEEL_RISE * ease((phase - 0.33) / 0.3) * ease((0.95 - phase) / 0.25)
        pitch = quaternions.from_rotvec(np.outer(heel, (1.0, 0.0, 0.0)))
        ankle = spot - quaternions.rotate(pitch, skeleton.offsets[toe])
        feet[:, side, :4] = quaternions.multiply(tracks.turn_of(under[:, tracks.HEADING]), pitch)
        feet[:, side, 4:] = tracks.turned(ankle, under[:, tracks.HEADING]) + under * (1.0, 0.0, 1.0)
    bodies = place_feet(body.bodies_of(clip), feet, rate, sink=0.1)
    bodies[:, h.TOE, :4] = tracks.turn_of(2.0 * np.arctan2(feet[..., 1], feet[..., 3]))
    return body.with_bodies(clip, bodies)
