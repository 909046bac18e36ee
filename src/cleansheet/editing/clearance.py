"""Keeping the arms of a body (see `motion.body`) out of its trunk, head and thighs."""

import numpy as np

from cleansheet.editing import ik
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import separation
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS, Shape

_ARMS = frozen(
    [
        [PARTS.index(f"{side}_{part}") for part in ("forearm", "palm", "fingers")]
        for side in ("left", "right")
    ],
    np.int64,
)
_OBSTACLES = frozen(
    [PARTS.index(part) for part in ("pelvis", "belly", "chest", "head", "left_thigh", "right_thigh")],
    np.int64,
)
_GIVE = 0.01  # m that flesh and clothes yield
_MOST_SWING = 0.7  # radians; more would be another gesture
_SMOOTHING = 0.06  # s either side over which a swing is averaged
_PASSES = 4
_HANDS_TOGETHER, _HANDS_APART = 0.4, 0.9  # arm lengths between the palms


def clear_arms(bodies: Floats, shape: Shape, like: Floats, like_shape: Shape, fps: float) -> Floats:
    """`bodies` with each arm swung from the shoulder until it is no deeper in him than it is in `like`.

    `like` is the same motion on another body, which shows on which side of each part the arm belongs.
    Hands that are close together there are kept as close, so that a clap meets and wrists do not cross.
    """
    guide = body.all_capsules(like, like_shape.joints, like_shape.ends)
    swings = _swings(bodies, shape.joints, shape.ends, shape.radii, guide, like_shape.radii)
    result = bodies.copy()
    _apply(result, swings, max(round(_SMOOTHING * fps), 1))
    _pair_hands(result, shape.palms, like, like_shape.palms)
    return result


@kernel
def _between_palms(pose: Floats, palms: Floats) -> vec.Vec:
    return vec.sub(
        body.point(pose, h.HAND[0], vec.at(palms, 0)), body.point(pose, h.HAND[1], vec.at(palms, 1))
    )


@kernel
def _pair_hands(bodies: Floats, palms: Floats, like: Floats, like_palms: Floats) -> None:
    for frame in range(len(bodies)):
        pose, arm = bodies[frame], ik.limb_length(like[frame], h.ARM[0])
        meant = _between_palms(like[frame], like_palms)
        share = vec.smoothstep((_HANDS_APART - vec.length(meant) / arm) / (_HANDS_APART - _HANDS_TOGETHER))
        if share > 0.0:
            error = vec.sub(
                vec.scale(meant, ik.limb_length(pose, h.ARM[0]) / arm), _between_palms(pose, palms)
            )
            for side in range(2):
                wrist = vec.step(body.position(pose, h.HAND[side]), error, 0.5 * share * h.OUTWARD[side])
                ik.place(pose, h.ARM[side], wrist)


@kernel
def _apart(capsules: Floats, a: int, b: int) -> vec.Vec:
    return separation(
        vec.at(capsules[a], 0), vec.at(capsules[a], 1), vec.at(capsules[b], 0), vec.at(capsules[b], 1)
    )


@kernel
def _swings(
    bodies: Floats, joints: Ints, ends: Floats, radii: Floats, guide: Floats, guide_radii: Floats
) -> Floats:
    """(frames, 2, 3): the world rotation vector that frees each arm."""
    swings, capsules = np.zeros((len(bodies), 2, 3)), np.empty((len(joints), 2, 3))
    for frame in range(len(bodies)):
        pose = bodies[frame].copy()
        for side in range(2):
            total, shoulder = quat.IDENTITY, body.position(pose, h.ARM[side])
            for _ in range(_PASSES):
                body.place_capsules(pose, joints, ends, capsules)
                deepest, turn = 1e-4, vec.ZERO
                for part in _ARMS[side]:
                    for other in _OBSTACLES:
                        apart = _apart(capsules, part, other)
                        touching = radii[part] + radii[other] - _GIVE
                        if vec.length(apart) >= touching:
                            continue
                        meant = _apart(guide[frame], part, other)
                        allowed = max(guide_radii[part] + guide_radii[other] - _GIVE - vec.length(meant), 0.0)
                        depth = touching - allowed - vec.length(apart)
                        if depth > deepest:
                            outward = vec.unit(vec.step(apart, vec.unit(meant), 0.5 * touching))
                            middle = vec.lerp(vec.at(capsules[part], 0), vec.at(capsules[part], 1), 0.5)
                            arm = vec.sub(middle, shoulder)
                            lever = vec.cross(arm, outward)
                            # Damped, since a push along the arm cannot be met by swinging it.
                            turn = vec.scale(lever, depth / (vec.dot(lever, lever) + 0.1 * vec.dot(arm, arm)))
                            deepest = depth
                if deepest <= 1e-4:
                    break
                body.turn(pose, h.ARM[side], quat.from_rotvec(turn))
                total = quat.mul(quat.from_rotvec(turn), total)
            vec.put(swings[frame], side, quat.to_rotvec(quat.limit(total, _MOST_SWING)))
    return swings


@kernel
def _apply(bodies: Floats, swings: Floats, radius: int) -> None:
    for frame in range(len(bodies)):
        for side in range(2):
            total, weights = vec.ZERO, 0.0
            for near in range(max(frame - radius, 0), min(frame + radius + 1, len(bodies))):
                weight = radius + 1.0 - abs(near - frame)
                total, weights = vec.step(total, vec.at(swings[near], side), weight), weights + weight
            body.turn(bodies[frame], h.ARM[side], quat.from_rotvec(vec.scale(total, 1.0 / weights)))
