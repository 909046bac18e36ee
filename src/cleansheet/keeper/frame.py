"""One instant of play."""

from dataclasses import dataclass, field

import numpy as np

from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.referee import Event
from cleansheet.motion.body import blend
from cleansheet.motion.clip import Pose

_AT_REST = frozen(np.zeros(3))


@dataclass(frozen=True, eq=False)
class Frame:
    time: float
    ball: Floats
    """(3,): its centre."""
    ball_rotation: Floats
    held: bool
    events: tuple[Event, ...]
    """What has happened since the last frame."""
    activity: str
    """What the keeper is doing: the state or the controller in charge."""
    body: Floats = field(repr=False)
    """(22, 7): the world rotation and position of each joint of his standard skeleton."""
    grip: float = field(repr=False)
    """How far his fingers are closed, from 0 to 1."""
    _cast: Cast = field(repr=False)
    ball_velocity: Floats = field(default_factory=lambda: _AT_REST)
    """(3,), in m/s."""

    @property
    def pose(self) -> Pose:
        """The keeper, on his character's skeleton."""
        pose: Pose | None = self.__dict__.get("pose")  # Python 3.11's `cached_property` takes a lock.
        if pose is None:
            pose = self.__dict__["pose"] = self._cast.pose(self.body, self.grip)
        return pose


def between(before: Floats, after: Floats, share: float) -> Floats:
    """The body `share` of the way from one frame to the next, with its bones at their lengths."""
    pose = np.empty_like(after)
    blend(pose, before, after, share)
    return pose
