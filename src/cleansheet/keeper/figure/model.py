"""The whole keeper on the standard skeleton, with the joints that each vertex follows."""

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.figure.body import body, shoulder
from cleansheet.keeper.figure.boots import boot
from cleansheet.keeper.figure.cage import ease
from cleansheet.keeper.figure.face import features
from cleansheet.keeper.figure.gloves import glove, glove_weights
from cleansheet.keeper.figure.head import head
from cleansheet.keeper.figure.shell import Shell, merged, mirrored, moved
from cleansheet.motion import humanoid as h


def model() -> tuple[Shell, Floats]:
    """The surface, and its weights (vertices, roles)."""
    rest = h.standard_skeleton().rest_transforms()[0]
    trunk, skull, hand, (socket, ball) = body(), merged([head(), features()]), glove(), shoulder()
    foot = moved(boot(), rest[h.FOOT[0]] * (1.0, 0.0, 1.0))
    parts = [(trunk, _body_weights(trunk.points)), (moved(skull, rest[h.HEAD]), _rigid(skull, h.HEAD))]
    for left, weights in (
        (moved(hand, rest[h.HAND[0]]), glove_weights(hand.points)),
        (foot, _body_weights(foot.points)),
        (socket, _rigid(socket, h.SHOULDER[0])),
        (ball, _rigid(ball, h.ARM[0])),
    ):
        parts += [(left, weights), (mirrored(left), weights[:, h.OPPOSITE])]
    return merged(part for part, _ in parts), np.concatenate([weights for _, weights in parts])


def _rigid(part: Shell, joint: int) -> Floats:
    return np.tile(np.eye(len(h.ROLES))[joint], (len(part.points), 1))


def _body_weights(points: Floats) -> Floats:
    """Start with everything on the hips, and hand on to each joint the share that lies beyond it."""
    x, y, z = np.abs(points[:, 0]), points[:, 1], points[:, 2]
    weights = np.zeros((len(points), len(h.ROLES)))
    weights[:, h.HIPS] = 1.0

    def hand_on(joint: int, share: Floats) -> None:
        weights[:, joint] = share * weights[:, h.PARENTS[joint]]
        weights[:, h.PARENTS[joint]] -= weights[:, joint]

    hand_on(h.SPINE, ease(y, 1.04, 1.22))
    hand_on(h.SPINE1, ease(y, 1.19, 1.34))
    hand_on(h.CHEST, ease(y, 1.31, 1.44))
    hand_on(h.NECK, ease(y + 0.36 * z, 1.6, 1.665) * ease(x, 0.12, 0.07))
    hand_on(h.HEAD, ease(y + 0.36 * z, 1.65, 1.72))
    hand_on(h.SHOULDER[0], ease(x, 0.04, 0.15) * ease(y + 0.6 * x, 1.44, 1.57))
    hand_on(h.ARM[0], ease(x + 0.1 * (y - 1.53), 0.155, 0.275))
    hand_on(h.FOREARM[0], _hinge(x - 0.51, z, 0.045))
    # The crease of the hip runs from the groin up and out; the seat stretches over a wider band.
    hand_on(h.THIGH[0], ease((0.935 + 0.4 * x - y) / (0.085 + 0.035 * ease(z, 0.05, -0.08)), -1.0, 1.0))
    hand_on(h.SHIN[0], _hinge(0.535 - y, -z, 0.05))
    hand_on(h.FOOT[0], ease(y - 0.3 * z, 0.135, 0.07))
    hand_on(h.TOE[0], ease(z, 0.115, 0.17))
    # Near the centre line both sides have a say, which keeps the seam of the shorts whole.
    left = ease(points[:, 0] / (1e-4 + 0.035 * ease(y, 0.8, 0.9)), -1.0, 1.0)[:, None]
    return np.asarray(left * weights + (1.0 - left) * weights[:, h.OPPOSITE])


def _hinge(beyond: Floats, inward: Floats, width: float) -> Floats:
    """The share past an elbow or a knee. The outside of the bend is blended over `width`."""
    return ease(beyond / (width * (1.0 - 0.3 * ease(inward, -0.04, 0.04))), -1.0, 1.0)
