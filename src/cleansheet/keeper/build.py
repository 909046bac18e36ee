"""A keeper's body: its proportions, the room that it takes up, and its gloves."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cleansheet.editing.ground import floors
from cleansheet.editing.self_collision import Capsules, capsules_of
from cleansheet.football.ball import RADIUS
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import segment_masses
from cleansheet.motion.shape import PALM_NORMAL, Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Build:
    """All that the engines need to know of a body. Make one with `Build.of`."""

    skeleton: Skeleton
    """Standard, without fingers."""
    shape: Shape
    masses: Floats
    floors: Floats
    pockets: Floats
    """(2, 3): the centre of a ball that lies on each palm, in that hand's frame."""
    size: float
    """Of his legs, as a share of the built-in keeper's."""
    arm: float
    """Metres from shoulder to wrist."""

    @cached_property
    def capsules(self) -> Capsules:
        return capsules_of(self.shape)

    @classmethod
    def of(cls, standard: Skeleton, shape: Shape | None = None) -> "Build":
        skeleton, shape = h.without_fingers(standard), shape or standard_shape(standard)
        return cls(
            skeleton,
            shape,
            frozen(segment_masses(skeleton)),
            floors(skeleton, shape),
            frozen(shape.palms + RADIUS * np.array(PALM_NORMAL)),
            _limb(skeleton, h.THIGH[0]) / _limb(h.standard_skeleton(), h.THIGH[0]),
            _limb(skeleton, h.ARM[0]),
        )


def _limb(standard: Skeleton, upper: int) -> float:
    return float(np.linalg.norm(standard.offsets[upper + 1 : upper + 3], axis=1).sum())
