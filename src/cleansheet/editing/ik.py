"""Two-bone inverse kinematics for the arms and legs of a body (see `motion.body`).

A limb is named by its upper joint, such as `ARM[side]` or `THIGH[side]`. Its middle joint stays a hinge.
"""

import math

from cleansheet.geometry import quat, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_SOFT = 0.985  # Share of a limb's length beyond which it straightens ever more slowly, and never snaps.
_MOST_KNEE = math.cos(math.radians(132.0))  # the cosine of its tightest fold
_MOST_ELBOW = math.cos(math.radians(145.0))


@kernel
def hinge(pose: Floats, limb: int) -> Vec:
    """The world axis about which the limb's middle joint folds."""
    local = vec.X if limb >= h.THIGH[0] else (0.0, -1.0 if limb == h.ARM[0] else 1.0, 0.0)
    return quat.rotate(body.rotation(pose, limb), local)


@kernel
def limb_length(pose: Floats, limb: int) -> float:
    middle = body.position(pose, limb + 1)
    upper, lower = vec.sub(middle, body.position(pose, limb)), vec.sub(body.position(pose, limb + 2), middle)
    return vec.length(upper) + vec.length(lower)


@kernel
def reach(pose: Floats, limb: int, target: Vec) -> float:
    """Bring the wrist or ankle to `target` with the least change, and return the distance left."""
    start, middle, end = (
        body.position(pose, limb),
        body.position(pose, limb + 1),
        body.position(pose, limb + 2),
    )
    upper, lower, axis = vec.sub(middle, start), vec.sub(end, middle), hinge(pose, limb)
    # Only the parts of the bones that lie across the hinge fold; what lies along it is a fixed gap.
    gap = vec.dot(vec.sub(end, start), axis)
    upper, lower = vec.reject(upper, axis), vec.reject(lower, axis)
    a, b = vec.length(upper), vec.length(lower)
    longest = trig.hypot(a + b, gap)
    wanted, eased_from = (
        vec.length(vec.sub(target, start)),
        max(_SOFT * longest, vec.length(vec.sub(end, start))),
    )
    if wanted > eased_from:
        slack = max(longest - eased_from, 1e-9)
        wanted = eased_from - slack * (math.exp((eased_from - wanted) / slack) - 1.0)
    cosine = (wanted * wanted - gap * gap - a * a - b * b) / max(2.0 * a * b, 1e-12)
    # The fold that it has, and the one that it gets: no tighter than its limit, unless it already is.
    had_sine, had_cosine = vec.dot(vec.cross(upper, lower), axis), vec.dot(upper, lower)
    least = _MOST_KNEE if limb >= h.THIGH[0] else _MOST_ELBOW
    cosine = vec.clamp(cosine, min(least, had_cosine / max(a * b, 1e-12)) if had_sine >= 0.0 else least, 1.0)
    sine = math.sqrt(max(1.0 - cosine * cosine, 0.0))
    fold = quat.toward(axis, sine * had_cosine - cosine * had_sine, cosine * had_cosine + sine * had_sine)
    body.turn(pose, limb + 1, fold)
    body.turn(pose, limb, quat.between(vec.sub(body.position(pose, limb + 2), start), vec.sub(target, start)))
    return vec.length(vec.sub(target, body.position(pose, limb + 2)))


@kernel
def place(pose: Floats, limb: int, target: Vec) -> float:
    """As `reach`, but the hand or foot keeps its world rotation."""
    held = body.rotation(pose, limb + 2)
    left = reach(pose, limb, target)
    body.orient(pose, limb + 2, held)
    return left


@kernel
def line(pose: Floats, limb: int) -> Vec:
    """The unit vector from shoulder to wrist, or from hip to ankle."""
    return vec.unit(vec.sub(body.position(pose, limb + 2), body.position(pose, limb)))


@kernel
def bend_direction(pose: Floats, limb: int) -> Vec:
    """Which way the elbow or knee points. A straight limb has an answer too."""
    along = vec.sub(body.position(pose, limb + 2), body.position(pose, limb))
    return vec.unit(vec.cross(along, hinge(pose, limb)))


@kernel
def swivel_angle(pose: Floats, limb: int, hint: Vec) -> float:
    """The turn about the limb's `line` that would point its elbow or knee most nearly along `hint`."""
    sine, cosine = swivel_toward(pose, limb, hint)
    return trig.atan2(sine, cosine)


@kernel
def swivel_toward(pose: Floats, limb: int, hint: Vec) -> tuple[float, float]:
    """The sine and the cosine of `swivel_angle`, both times some length."""
    along = vec.sub(body.position(pose, limb + 2), body.position(pose, limb))
    pointing, size = vec.cross(along, hinge(pose, limb)), vec.length(along)
    sine, cosine = vec.dot(vec.cross(pointing, hint), along), vec.dot(pointing, hint) * size
    # A hint in line with the limb says nothing, and its angle would be rounding noise.
    return (sine, cosine) if abs(sine) + abs(cosine) > 1e-9 * size * size else (0.0, 1.0)


@kernel
def swing(pose: Floats, limb: int, angle: float) -> None:
    """Turn the whole limb about its `line`, with its hand or foot."""
    body.turn(pose, limb, quat.about(line(pose, limb), angle))


@kernel
def swivel(pose: Floats, limb: int, angle: float) -> None:
    """Swing the elbow or knee about the limb's `line`. The hand or foot stays as it is."""
    held = body.rotation(pose, limb + 2)
    swing(pose, limb, angle)
    body.orient(pose, limb + 2, held)


@kernel
def swivel_above(pose: Floats, limb: int, height: float) -> None:
    """Swivel just far enough to bring the elbow or knee up to `height`, or as near as it goes."""
    start, middle = body.position(pose, limb), body.position(pose, limb + 1)
    if middle[1] >= height:
        return
    along = line(pose, limb)
    spoke = vec.reject(vec.sub(middle, start), along)
    # As it swivels the joint's height is that of its circle's centre plus rise * cos(angle to the top).
    rise = vec.length(spoke) * math.sqrt(max(1.0 - along[1] * along[1], 0.0))
    if rise < 1e-3:
        return
    to_top = trig.atan2(vec.cross(along, spoke)[1], spoke[1])
    allowed = trig.acos(vec.clamp((height - middle[1] + spoke[1]) / rise, -1.0, 0.7))
    # A nearly straight limb gains little by swivelling, and would spin to get it.
    share = vec.smoothstep(rise / 0.1)
    swivel(pose, limb, share * math.copysign(max(abs(to_top) - allowed, 0.0), to_top))


@kernel
def lift(pose: Floats, joint: int, bone: Vec, rise: float) -> None:
    """Tip a joint upward until the end of `bone`, a world vector from it, is `rise` higher."""
    size = max(vec.length(bone), 1e-9)
    before, after = vec.clamp(bone[1] / size, -1.0, 1.0), vec.clamp((bone[1] + rise) / size, -1.0, 1.0)
    body.turn(pose, joint, quat.about(vec.unit(vec.cross(bone, vec.Y)), trig.asin(after) - trig.asin(before)))
