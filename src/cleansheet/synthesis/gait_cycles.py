"""Someone's own way of walking, running or side-stepping, laid over `procedural_steps`.

A cycle is a short Fourier series, in the phase of the steps, of each rotation above the legs. So it loops
without a seam at any cadence, and comes to its mean pose as the steps lose their rhythm.
"""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.quat import Quat
from cleansheet.geometry.records import Record, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import gaits

SIDE_STEP, STEP_RIGHT, JOG, SPRINT, WALK, BACK_PEDAL = range(6)
"""The first is to his left."""
COUNT = 6
SPRINTS_FROM = (4.6, 6.5)  # m/s over which a jog gives way to a sprint, for `gaits.LEG`

_JOINTS, _TERMS = h.THIGH[0], 5
_SHARES = np.dtype((np.float64, (COUNT,)))
_ROOM = 0.16  # rad further out that the arms swing, since his knees may come higher than the clip's
_SIDE_STEPPING = (0.2, 1.0)  # m/s across over which a side step takes over from the standing loop


class Cycle(Record):
    given: bool
    series: Annotated[Floats, _JOINTS, _TERMS, 3]
    """For each joint above the legs, the factor of each of `terms` in its local rotation vector."""


@kernel
def terms(cosine: float, sine: float) -> tuple[float, float, float, float, float]:
    """Of a phase that is 0 as the right foot lifts, and π as the left does."""
    return 1.0, cosine, sine, cosine * cosine - sine * sine, 2.0 * cosine * sine


def basis(phases: Floats) -> Floats:
    """A row of `terms` for each."""
    return np.array([terms(math.cos(phase), math.sin(phase)) for phase in phases])


def fit(rotations: Floats, phases: Floats) -> Cycle:
    """The cycle that is nearest to standard local `rotations`, of one who faces +Z, at their `phases`."""
    upper = rotations[:, :_JOINTS].copy()
    for arm, out in zip(h.ARM, h.OUTWARD, strict=True):
        upper[:, arm] = quaternions.multiply(quat.about(vec.Z, out * _ROOM), upper[:, arm])
    turns = quaternions.to_rotvec(upper).reshape(len(phases), -1)
    series = np.linalg.lstsq(basis(phases), turns)[0].reshape(_TERMS, _JOINTS, 3)
    return Cycle.new(given=True, series=series.swapaxes(0, 1))


@kernel
def any_given(cycles: Sequence[Cycle]) -> bool:
    given = False
    for cycle in cycles:
        given |= cycle.given
    return given


@kernel
def lay_over(
    pose: Floats, cycles: Sequence[Cycle], beat: Vec, mix: Vec, speed: float, turn: float, arms: float
) -> None:
    """Blend a body that faces +Z, but for its hips' `turn`, toward the cycles that suit its gait.

    `beat` is the cosine and sine of the phase, and his speed to his left. `mix` is how far he strides, and
    how far that is a walk and a back-pedal. The `arms` take that share of the blend.
    """
    shares, (striding, walking, backing) = scratch(_SHARES), mix
    shares[STEP_RIGHT if beat[2] < 0.0 else SIDE_STEP] = (1.0 - striding) * _over(
        abs(beat[2]), _SIDE_STEPPING
    )
    shares[BACK_PEDAL], forward = striding * backing, striding * (1.0 - backing)
    shares[WALK], running = forward * walking, forward * (1.0 - walking)
    shares[SPRINT] = running * _over(speed, SPRINTS_FROM)
    shares[JOG] = running - shares[SPRINT]
    left = 1.0
    for index in range(COUNT):
        shares[index] *= cycles[index].given
        left -= shares[index]
    for index in range(COUNT):
        if shares[index] > 1e-3:
            left += shares[index]
            _blend(pose, cycles[index], beat, turn, min(shares[index] / left, 1.0), arms)


@kernel
def _over(value: float, span: tuple[float, float]) -> float:
    return vec.smoothstep((value - span[0]) / (span[1] - span[0]))


@kernel
def _blend(pose: Floats, cycle: Cycle, beat: Vec, turn: float, weight: float, arms: float) -> None:
    """The pelvis stays as the legs need it, and the small of his back makes up the difference."""
    before = scratch(body.BODY_DTYPE)
    assign(before, pose)
    for joint in range(h.SPINE, _JOINTS):
        own = _rotation(cycle, joint, beat, turn)
        if joint == h.SPINE:
            pelvis = quat.mul(quat.inverse(body.rotation(pose, h.HIPS)), _rotation(cycle, h.HIPS, beat, turn))
            own = quat.mul(pelvis, own)
        share = weight * arms if joint >= h.SHOULDER[0] else weight
        offset = body.seen_from(before, h.PARENTS[joint], body.position(before, joint))
        body.attach(pose, joint, offset, quat.slerp(body.local_rotation(before, joint), own, share))


@kernel
def _rotation(cycle: Cycle, joint: int, beat: Vec, turn: float) -> Quat:
    rotation = vec.ZERO
    for term, factor in enumerate(terms(beat[0], beat[1])):
        rotation = vec.step(rotation, vec.at(cycle.series[joint], term), factor)
    return quat.mul(quat.about(vec.Y, gaits.twist(joint, turn)), quat.from_rotvec(rotation))
