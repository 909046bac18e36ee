"""A subject: a standard skeleton with his proportions, and the places of the points on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.capture.sites import LOOSE, Site, hops
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.motion import humanoid as h
from cleansheet.motion.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Subject:
    skeleton: Skeleton
    segments: Ints
    anchors: Ints
    offsets: Floats
    """(points, 3) from each anchor, in the segment's axes."""
    doubts: Floats

    @staticmethod
    def usual(sites: Sequence[Site], height: float = h.STANDARD_HEIGHT) -> "Subject":
        """Someone of `height` metres and the usual proportions."""
        return Subject(
            h.standard_skeleton(height),
            np.array([site.segment for site in sites], np.int64),
            np.array([site.anchor for site in sites], np.int64),
            np.reshape([site.offset for site in sites], (-1, 3)) * height / h.STANDARD_HEIGHT,
            np.reshape([site.doubt for site in sites], (-1, 3)),
        )

    @property
    def loose(self) -> Bools:
        """The points whose place is unknown until it is calibrated."""
        return np.asarray(self.doubts[:, 0] >= LOOSE)

    @property
    def local(self) -> Floats:
        """(points, 3) from each segment's own joint."""
        far = (self.anchors != self.segments)[:, None]
        return np.asarray(self.offsets + far * self.skeleton.offsets[self.anchors])

    @property
    def rest(self) -> Floats:
        """(points, 3) in the T-pose."""
        return np.asarray(self.skeleton.rest_transforms()[0][self.segments] + self.local)

    @property
    def hops(self) -> Floats:
        """(points, points): how many joints lie between each two."""
        return np.asarray(hops()[np.ix_(self.segments, self.segments)])

    def rigid_pairs(self) -> tuple[Ints, ...]:
        """The pairs of landmarks whose distance hardly depends on the pose."""
        # A point at the far end of a segment is as good as on the next one.
        same = (self.hops == 0) | (self.anchors[:, None] == self.segments)
        pairs = (same | same.T) & ~self.loose & ~self.loose[:, None]
        return np.nonzero(np.triu(pairs, 1))

    def reshaped(self, bones: Floats, offsets: Floats) -> "Subject":
        """With `bones` (BODY, 3) added to the skeleton's offsets, and `offsets` to the points'."""
        moved = self.skeleton.offsets.copy()
        moved[: h.BODY] += bones
        return replace(self, skeleton=replace(self.skeleton, offsets=moved), offsets=self.offsets + offsets)


def distances(positions: Floats, first: Ints, second: Ints) -> Floats:
    """(..., pairs) between the points `first` and `second` of (..., points, 3)."""
    return np.asarray(np.linalg.norm(positions[..., first, :] - positions[..., second, :], axis=-1))


def spread(frames: int, count: int) -> Ints:
    """At most `count` frames, evenly spaced."""
    return np.linspace(0, frames - 1, min(frames, count)).round().astype(np.int64)


def typical(values: Floats) -> Floats:
    """The median along the first axis of those that are not NaN, or NaN."""
    ordered, count = np.sort(values, axis=0), np.isfinite(values).sum(axis=0)
    return np.asarray(np.take_along_axis(ordered, count[None] // 2, axis=0)[0])
