"""The keyed techniques, other than saves, by their places in `Header.techniques`, and their clock."""

import math

from cleansheet.geometry import vec
from cleansheet.geometry.jit import kernel

NAMES = ("roll", "throw", "punt", "kick", "jump", "punch", "hop", "spread", "barrier", "smother")
ROLL, THROW, PUNT, KICK, JUMP, PUNCH, HOP, SPREAD, BARRIER, SMOTHER = range(len(NAMES))
"""The first four send the ball, with his right hand or foot. The rest have a mirror image each."""

MIRRORED = len(NAMES) - JUMP
"""Add this to one that goes to his left, or off his left foot, for the other side."""
COUNT = len(NAMES) + MIRRORED

INSTEP = 0.5
"""The share of the way from ankle to toe at which he strikes a ball."""
BOOT = 0.04
"""Metres from there, or from the middle of a fist, to its surface."""

_SWING = 0.22  # s of a clip, either side of its moment, over which its pace changes


@kernel
def clock(time: float, pace: float) -> float:
    """From seconds after the ball is met to the clip's, if it plays at `pace` at that moment."""
    half = 2.0 * _SWING / (1.0 + pace)
    share = vec.clamp(time / half, -1.0, 1.0)
    return time + (pace - 1.0) * 0.5 * half * (share + math.sin(math.pi * share) / math.pi)


@kernel
def lead(clip_time: float, pace: float) -> float:
    """The seconds that so much of a clip takes, up to its moment."""
    return clip_time - _SWING + 2.0 * _SWING / (1.0 + pace)
