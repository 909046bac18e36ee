"""A solved capture, and how well it went."""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion.clip import Clip


@dataclass(frozen=True, eq=False)
class Solution:
    """Arrays are (frames, names)."""

    clip: Clip
    """On a standard skeleton with the subject's proportions."""
    kind: str
    """`markers`, `keypoints` or `sensors`."""
    names: tuple[str, ...]
    """The points or sensors that were used."""
    residuals: Floats
    """Metres from each point to its place on the skeleton, or radians for a sensor. NaN in a gap."""
    relabelled: Bools
    """Where a sample was found under another label, or under none."""

    @property
    def gaps(self) -> Bools:
        """Where a sample was missing or rejected, and has been filled."""
        return np.isnan(self.residuals)

    @property
    def mean_residual(self) -> float:
        return float(np.nanmean(self.residuals))

    @property
    def height(self) -> float:
        """The subject's, in metres."""
        skeleton = self.clip.skeleton
        return float((skeleton.rest_transforms()[0] + skeleton.tips)[:, 1].max())
