"""His bearing between saves: tall, set or at his post, the split step, and dejection at a goal."""

import math
from typing import Annotated

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import springs, trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, assign, scratch
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.runtime.asset import Asset, Track
from cleansheet.runtime.intent import RUN, STAND, Intent
from cleansheet.runtime.perception import Belief
from cleansheet.runtime.warp.arms import arm_locals, blend_arm
from cleansheet.runtime.warp.sampling import PLANTED, sample
from cleansheet.synthesis.facing import Place

# All are assumed.
_NEAR = 28.0  # m from the ball within which he is set
_FAR = 45.0  # m from which he stands tall
_RELAXING = 0.3  # s, the half-life of standing up
_SINKING = 0.1  # s, and of getting down for a shot
_AT_EASE = 0.5  # s on his feet with the ball after which he stands tall
_LOOKING_BACK = 0.55  # s for which he looks after a ball that has gone in
_SULKING = 1.7  # s after it until he lifts his head,
_SULKING_UP = 1.0  # or s after he has got up, if that is later
_FORGOTTEN = 5.0  # s after which he has, whatever has happened
_TIGHT = (0.8, 0.88)  # sines of the ball's angle, over which he comes to guard his post
_POINT_BLANK = 12.0  # m from the ball within which he does
_AT_THE_POST = 1.5  # m from his line
_UPRIGHT = 0.8  # share of the way to standing at ease that he then rises
_HOP = (-0.11, 0.08)  # s from the kick at which he leaves the ground, and lands
_DIP = 0.14  # s for which his knees give, before the hop and after it


class Bearing(Record):
    spring: Annotated[Floats, 2, 3]
    """How far he is at ease, dejected and guarding a post, each from 0 to 1; and how fast they change."""
    sulking: bool
    hop: float
    """Seconds since the kick for which he split-steps, negative before it. Infinite for none."""


@kernel
def follow(
    bearing: Bearing, belief: Belief, intent: Intent, holding: bool, idle: float, time: float, dt: float
) -> None:
    """One tick of his mood. He has been on his feet for `idle` seconds."""
    since, calm = time - belief.conceded_at, intent.action == STAND
    bearing.sulking = calm and 0.0 < since < _FORGOTTEN and (since < _SULKING or idle < _SULKING_UP)
    away = trig.hypot(belief.ball[0] - intent.place[0], belief.ball[2] - intent.place[2])
    tall = 1.0 * (idle > _AT_EASE) if holding else vec.smoothstep((away - _NEAR) / (_FAR - _NEAR))
    alert = not calm or _HOP[0] - 1.0 < time - belief.shot_at < 1.0
    dejected = 1.0 * (bearing.sulking and since > _LOOKING_BACK)
    post = guarding(vec.of(intent.place), vec.of(belief.ball)) * (not holding and intent.action != RUN)
    wanted = (0.0, 0.0, post) if alert else (tall, dejected, post * (1.0 - dejected))
    springs.follow(bearing.spring, wanted, _SINKING if alert else _RELAXING - 0.14 * dejected, dt)
    bearing.hop = time - belief.shot_at if belief.guess_at == math.inf and not holding else math.inf


@kernel
def guarding(place: Place, ball: Vec) -> float:
    """From 0 to 1: how far he is at his near post, with the ball close by at a tight angle."""
    if place[2] > _AT_THE_POST or trig.hypot(ball[0] - place[0], ball[2] - place[2]) > _POINT_BLANK:
        return 0.0
    return vec.smoothstep((abs(math.sin(place[1])) - _TIGHT[0]) / (_TIGHT[1] - _TIGHT[0]))


@kernel
def feet_together(bearing: Bearing) -> float:
    """From 0 to 1. They are close as he stands at ease, and at his post, lest a ball go between them."""
    return vec.smoothstep(2.0 * max(bearing.spring[0, 2], bearing.spring[0, 0]) - 0.5)


@kernel
def looking_back(belief: Belief, time: float) -> bool:
    return 0.0 < time - belief.conceded_at < _LOOKING_BACK


@kernel
def stand(bearing: Bearing, asset: Asset, idle: float, pose: Floats, planted: Flags) -> None:
    """Fill in the body of a keeper who has stood at the origin for `idle` seconds."""
    header = asset.header
    sample(pose, planted, asset, header.set_position, idle % header.set_position.duration)
    if bearing.spring[0, 2] > 1e-3:  # He stands up, and keeps his hands out.
        arms = arm_locals(pose, 0), arm_locals(pose, 1)
        _mix_in(pose, asset, header.at_ease, idle, _UPRIGHT * bearing.spring[0, 2])
        for side in range(2):
            blend_arm(pose, side, arms[side], 0.0)
    _mix_in(pose, asset, header.at_ease, idle, bearing.spring[0, 0])
    _mix_in(pose, asset, header.dejected, idle, bearing.spring[0, 1])


@kernel
def split_step(bearing: Bearing, pose: Floats, planted: Flags) -> None:
    """A small hop as the ball is struck, from which he lands ready to go either way."""
    time, flight = bearing.hop - _HOP[0], _HOP[1] - _HOP[0]
    if not -_DIP < time < flight + _DIP:
        return
    if 0.0 < time < flight:
        body.shift(pose, (0.0, 0.5 * GRAVITY * time * (flight - time), 0.0))
        planted[0] = planted[1] = False
        return
    # The dip leaves rest, and meets the parabola at its speed.
    share = 1.0 - max(-time, time - flight) / _DIP
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    body.shift(pose, (0.0, -0.5 * GRAVITY * flight * _DIP * share * share * (1.0 - share), 0.0))
    for side in range(2):
        place_toe(pose, side, toes[side])


@kernel
def _mix_in(pose: Floats, asset: Asset, loop: Track, time: float, share: float) -> None:
    if share < 1e-3:
        return
    before, after = scratch(body.BODY_DTYPE), scratch(body.BODY_DTYPE)
    assign(before, pose)
    sample(after, scratch(PLANTED), asset, loop, time % loop.duration)
    body.blend(pose, before, after, min(share, 1.0))
    for side in range(2):
        toe = vec.lerp(body.position(before, h.TOE[side]), body.position(after, h.TOE[side]), share)
        place_toe(pose, side, toe)
