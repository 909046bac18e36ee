"""Telling a roll, a throw, a punt and a kick from their motion. Lengths are the built-in keeper's."""

from typing import NamedTuple

import numpy as np

from cleansheet.keeper.clips.study import Study
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.mirror import mirror_standard
from cleansheet.runtime import techniques

KINDS = techniques.NAMES[: techniques.JUMP]

_UPRIGHT = 0.45  # m that his hips stay above
_KICKING = 6.5  # m/s of a foot, beyond that of the hips
_THROWING = 4.0  # The same, of a hand above the shoulder.
_ROLLING = 2.0  # and of one near the ground
_NEAR_THE_GROUND = 0.5  # m
_FOLLOW_THROUGH = 0.55  # m that a kicking foot rises to, as a running one does not in front of him
_CARRYING = 0.4  # m between wrists that hold a ball
_BEFORE, _AFTER = 1.3, 0.8  # s either side of the release that are kept


class Sending(NamedTuple):
    """With the right hand or foot."""

    kind: str
    clip: Clip
    moment: float
    """Roughly when the ball leaves."""


def recognise(study: Study, kind: str | None = None) -> Sending | None:
    """The way in which a clip sends the ball, if it does; or its best moment to be of that `kind`."""
    clip, joints = study.clip, study.bodies[..., 4:] / study.build.size
    if len(clip) < 3:
        return None
    ahead = np.gradient(joints[..., 2] - joints[:, h.HIPS, None, 2], axis=0) * clip.fps
    hands, feet = joints[:, list(h.HAND)], joints[:, list(h.FOOT)]
    apart = np.linalg.norm(hands[:, 0] - hands[:, 1], axis=1) > _CARRYING
    carries, puts_down = not apart[0], hands[..., 1].min() < _NEAR_THE_GROUND
    off_the_boot = kind if kind in ("punt", "kick") else "punt" if carries and not puts_down else "kick"
    overarm = (hands[..., 1] > joints[:, list(h.ARM), 1]) & apart[:, None]  # A throw-in has two hands.
    high = ((feet[..., 1] > _FOLLOW_THROUGH) & (feet[..., 2] > joints[:, h.HIPS, None, 2] + 0.4)).any(axis=0)
    high = high & (hands[..., 1].min(axis=1) < joints[:, h.HEAD, 1]).all()  # Or that leg drives a jump.
    vigour = {
        off_the_boot: ahead[:, list(h.FOOT)] * high / _KICKING,
        "throw": ahead[:, list(h.HAND)] * overarm / _THROWING,
        "roll": ahead[:, list(h.HAND)] * (hands[..., 1] < _NEAR_THE_GROUND) / _ROLLING,
    }
    if kind is None:
        upright = np.all((joints[:, h.HIPS, 1] > _UPRIGHT) & (joints[:, h.HEAD, 1] > joints[:, h.HIPS, 1]))
        kind = next(
            (name for name in vigour if vigour[name].max() > 1.0 and (carries or name == "kick")), None
        )
        if kind is None or not upright:
            return None
    frame, side = np.unravel_index(vigour[kind].argmax(), vigour[kind].shape)
    first, last = max(int(frame) - round(_BEFORE * clip.fps), 0), int(frame) + round(_AFTER * clip.fps)
    if vigour[kind].max() <= 0.0 or min(frame - first, len(clip) - 1 - frame) < 0.3 * clip.fps:
        return None
    cut = clip[first : last + 1]
    return Sending(kind, cut if side else mirror_standard(cut), float(frame - first) / clip.fps)
