"""How a limb is pushed out of what is in its way: the rest of him, and the goal's frame."""

import math

import numpy as np

from cleansheet.football.goal import POST_RADIUS
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import separation
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import RANGES
from cleansheet.motion.shape import PARTS

LIMBS = (*h.ARM, *h.THIGH)
AXES = np.dtype((np.float64, (len(PARTS), 2, 3)))
"""For `records.scratch`: the world ends of his capsules."""

_PRESS = 0.022  # m by which one part of him may press into another
_MOST_PRESS = 0.034  # m beyond which it is going through
_GRAZE = 0.004  # The same, for the goal's frame.
_ARM_SPAN = 2.0  # m in front of the line from which no shoulder reaches the frame
_LOW = 0.06  # m above the turf under which an arm slides along it
_MOST_BEHIND = math.sin(math.radians(RANGES["left_shoulder_behind"][1]))
_ROUND_THE_KNEE = 1.0  # m along a thigh that an arm slides, for each that it is pushed out of it
_THIGHS = (PARTS.index("left_thigh"), PARTS.index("right_thigh"))
_TRUNK = ("pelvis", "belly", "chest", "head", "left_thigh", "right_thigh")
# Each part of an arm and of a leg: what it may not enter, and the shares of a push that go to the limb's
# middle joint and to its end.
_ARM = (
    ("arm", ("head",), 1.2, 0.3),
    ("forearm", (*_TRUNK, "other_forearm", "other_palm"), 1.0, 0.8),
    ("palm", (*_TRUNK, "other_forearm", "other_palm"), 0.0, 0.8),
    ("fingers", _TRUNK, 0.0, 0.6),
)
_LEG = (
    ("thigh", ("other_shin", "other_foot"), 1.0, 0.3),
    ("shin", ("other_thigh", "other_shin", "other_foot"), 0.8, 0.8),
    ("foot", ("other_thigh", "other_shin", "other_foot"), 0.0, 0.8),
)
_ROWS = [
    (2 * kind + side, f"{own}_{part}", [name.replace("other", other) for name in names], shares)
    for kind, limb in enumerate((_ARM, _LEG))
    for side, (own, other) in enumerate((("left", "right"), ("right", "left")))
    for part, names, *shares in limb
]
_FIRST_ROW = frozen(np.searchsorted([limb for limb, *_ in _ROWS], range(len(LIMBS) + 1)), np.int64)
_OWNERS = frozen([PARTS.index(part) for _, part, _, _ in _ROWS], np.int64)
# The parts that each may not enter, and then -1.
_SOLID = frozen(
    [[*sorted(map(PARTS.index, names)), *[-1] * (len(PARTS) - len(names))] for *_, names, _ in _ROWS],
    np.int64,
)
_SHARES = frozen([shares for *_, shares in _ROWS])


@kernel
def pushes(pose: Floats, capsules: Floats, limb: int, radii: Floats, frame: Floats) -> tuple[Vec, Vec]:
    """The moves of its middle joint and its end that would free one of the `LIMBS`.

    `capsules` are those of `pose`, from `body.place_capsules`, and `frame` is a `Goal.frame`.
    """
    middle, end = vec.ZERO, vec.ZERO
    by_the_frame = (
        limb < 2 and body.position(pose, LIMBS[limb])[2] < _ARM_SPAN
    )  # A leg would be hooked there.
    for row in range(_FIRST_ROW[limb], _FIRST_ROW[limb + 1]):
        part, push = _OWNERS[row], vec.ZERO
        own = _ends(capsules, part)
        for other in _SOLID[row]:
            if other < 0:
                break
            hip, knee = solid = _ends(capsules, other)
            out = _out(own, solid, radii[part] + radii[other] - _PRESS)
            if limb < 2 and other in _THIGHS:  # An arm on the wrong side of a thigh goes round by the knee.
                out = vec.step(out, vec.unit(vec.sub(knee, hip)), _ROUND_THE_KNEE * vec.length(out))
            push = vec.add(push, out)
        for bar in range(len(frame) if by_the_frame else 0):
            push = vec.add(push, _out(own, _ends(frame, bar), radii[part] + POST_RADIUS))
        middle, end = vec.step(middle, push, _SHARES[row, 0]), vec.step(end, push, _SHARES[row, 1])
    if limb > 1:
        return middle, end
    arm, chest = LIMBS[limb], body.rotation(pose, h.CHEST)
    upper = vec.sub(body.position(pose, arm + 1), body.position(pose, arm))
    behind = -vec.dot(upper, quat.rotate(chest, vec.Z)) - _MOST_BEHIND * vec.length(upper)
    middle = vec.step(middle, quat.rotate(chest, (h.OUTWARD[limb], 0.0, 1.0)), 2.0 * max(behind, 0.0))
    # An arm that he is coming down on cannot go into the turf, and slides out in front of him.
    if min(middle[1], end[1]) >= 0.0:
        return middle, end
    out = way_out(pose, limb)
    return _sliding(middle, pose[arm + 1, 5], out), _sliding(end, pose[arm + 2, 5], out)


@kernel
def intrusion(capsules: Floats, limb: int, radii: Floats, frame: Floats) -> float:
    """The metres by which one of the `LIMBS` is too far into anything. The arguments are as for `pushes`."""
    total = 0.0
    for row in range(_FIRST_ROW[limb], _FIRST_ROW[limb + 1]):
        part = _OWNERS[row]
        own = _ends(capsules, part)
        for other in _SOLID[row]:
            if other < 0:
                break
            total += vec.length(_out(own, _ends(capsules, other), radii[part] + radii[other] - _MOST_PRESS))
        for bar in range(len(frame) if own[0][2] < 1.0 else 0):
            total += 3.0 * vec.length(_out(own, _ends(frame, bar), radii[part] + POST_RADIUS - _GRAZE))
    return total


@kernel
def way_out(pose: Floats, side: int) -> Vec:
    """The way along the turf in which an arm is clear of him as he lies: ahead if on his side, else wide."""
    return vec.unit(
        vec.reject(quat.rotate(body.rotation(pose, h.CHEST), (0.5 * h.OUTWARD[side], 0.2, 1.0)), vec.Y)
    )


@kernel
def _sliding(push: Vec, height: float, way: Vec) -> Vec:
    stopped = max(-push[1], 0.0) * (1.0 - vec.smoothstep(height / _LOW - 1.0))
    return vec.step(vec.step(push, vec.Y, stopped), way, stopped)


@kernel
def _ends(capsules: Floats, index: int) -> tuple[Vec, Vec]:
    return (
        (capsules[index, 0, 0], capsules[index, 0, 1], capsules[index, 0, 2]),
        (capsules[index, 1, 0], capsules[index, 1, 1], capsules[index, 1, 2]),
    )


@kernel
def _out(own: tuple[Vec, Vec], other: tuple[Vec, Vec], gap: float) -> Vec:
    """The least move that leaves `gap` between two segments."""
    for axis in range(3):  # Their bounding boxes rule most pairs out.
        a, b, c, d = own[0][axis], own[1][axis], other[0][axis], other[1][axis]
        if min(a, b) - max(c, d) > gap or min(c, d) - max(a, b) > gap:
            return vec.ZERO
    apart = separation(own[0], own[1], other[0], other[1])
    return vec.scale(vec.unit(apart), max(gap - vec.length(apart), 0.0))
