"""Where on a body a marker or keypoint is expected, and how its name is matched."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h

LOOSE = 0.1  # m: the doubt about a point that may be anywhere on its segment


@dataclass(frozen=True)
class Site:
    """A place that moves with the joint `segment`, in the T-pose of a body of the standard height."""

    segment: int
    anchor: int
    """The joint that `offset` is from: the segment's own, or the one at its far end."""
    offset: Vec
    doubt: Vec
    """Metres by which a subject's own offset usually differs."""


@dataclass(frozen=True)
class MarkerSet:
    name: str
    sites: Mapping[str, Site]
    """By the `key` of each point's name."""
    on_skin: bool = True
    """Markers, as opposed to a detector's estimates of joints."""


def key(name: str) -> str:
    """A name without its subject, case or punctuation, and with its side as a first letter."""
    word = name.split(":")[-1].strip().casefold()
    word = re.sub(r"^(.+)(?:[\W_](l|r)|(left|right))$", lambda m: (m[2] or m[3]) + m[1], word)
    return re.sub(r"[\W_]", "", re.sub(r"^left", "l", re.sub(r"^right", "r", word)))


def hops() -> Floats:
    """(BODY, BODY): how many joints lie between each two segments."""
    above = lineage()
    return np.asarray((above[:, None] != above[None]).sum(axis=2), np.float64)


def lineage() -> Floats:
    """(BODY, BODY): 1 where the column's joint is the row's own or above it."""
    above = np.eye(h.BODY)
    for joint in range(1, h.BODY):
        above[joint] += above[h.PARENTS[joint]]
    return above
