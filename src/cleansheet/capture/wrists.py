"""Which of two wrist markers is by the thumb. Labs differ on that of In and Out, and of Lat and Med."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.capture.segments import segment_frames
from cleansheet.capture.sites import key
from cleansheet.capture.subject import Subject, distances, typical
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h

_AMBIGUOUS = ("wristin", "wristout", "wristlat", "wristmed")
_MOST_TWIST = np.radians(100.0)  # A forearm turns 90° each way, so one that is mostly beyond this is misread.


def with_wrists_sorted(subject: Subject, names: Sequence[str], positions: Floats) -> Subject:
    """`subject` with such a pair's places swapped if some frames of `positions`, without gaps, say so."""
    ambiguous, offsets = np.array([key(name).endswith(_AMBIGUOUS) for name in names]), subject.offsets.copy()
    for hand in h.HAND:
        pair, knuckles = (np.flatnonzero((subject.segments == hand) & m) for m in (ambiguous, ~ambiguous))
        if len(pair) != 2:
            continue
        if len(knuckles):  # Each is nearer to the wrist marker on its own side.
            first, second = (typical(distances(positions, knuckles, point)) for point in pair[:, None])
            swapped = (second - first) @ offsets[knuckles, 2] * offsets[pair[0], 2] < 0.0
        else:
            turns = segment_frames(subject, positions, np.where(subject.loose, 0.0, 1.0))[1]
            thumbward = quaternions.rotate(turns[:, [h.PARENTS[hand], hand]], vec.Z)
            swapped = np.median(thumbward.prod(axis=1).sum(axis=1)) < np.cos(_MOST_TWIST)
        if swapped:
            offsets[pair] = offsets[pair[::-1]]
    return replace(subject, offsets=offsets)
