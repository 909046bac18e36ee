"""A block from the ground: with no time to get up, he throws his hands at the ball from where he lies."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import meeting
from cleansheet.runtime.asset import Asset
from cleansheet.runtime.flights import PATH_STEP
from cleansheet.runtime.intent import Intent
from cleansheet.runtime.parry import parry
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.warp import grips, hands
from cleansheet.runtime.warp.hands import Hands

_SOON = 0.5  # s: for a later ball he will be up
_IN_FRONT = 0.3  # m from his neck, toward the field, at which he would like to meet it
_SHOT = 8.0  # m/s, under which it is being dribbled
_IN_VAIN = 0.35  # m short from which he does not try


@kernel
def reach_from_the_ground(
    both: Hands, asset: Asset, settings: Settings, pose: Floats, intent: Intent, time: float
) -> None:
    """Aim the hands of `pose` at where the intent's flight passes nearest."""
    spot, nearest, left = vec.step(body.position(pose, h.NECK), vec.Z, _IN_FRONT), math.inf, 0.0
    for step in range(1, int(2.0 * _SOON / PATH_STEP)):
        distance = vec.distance(meeting.ball_at(intent.flight, time + 0.5 * step * PATH_STEP)[0], spot)
        if distance < nearest:
            nearest, left = distance, 0.5 * step * PATH_STEP
    (ball, incoming), model = meeting.ball_at(intent.flight, time + left), asset.header.model
    short = grips.shortfalls(pose, model, ball, incoming)
    if min(short) < _IN_VAIN and vec.length(incoming) > _SHOT:
        lone, turned = parry(pose, ball, incoming, short, settings.height)
        grips.aim(
            both.aim, pose, ball, incoming, lone, turned, intent.hand_errors, grips.CATCHING, model.pockets
        )
        hands.time_reach(both, pose, ball, left, False)
