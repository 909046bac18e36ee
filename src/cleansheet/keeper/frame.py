"""One instant of a match."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.referee import Event
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Pose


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

    @cached_property
    def pose(self) -> Pose:
        """The keeper, on his character's skeleton."""
        return self._cast.pose(self.body, self.grip)


@kernel
def between(before: Floats, after: Floats, share: float) -> Floats:
    """The body `share` of the way from one tick to the next, with its bones at their lengths."""
    pose = np.empty_like(after)
    for joint in range(h.BODY):
        place = body.position(after, joint)
        if joint == h.HIPS:
            offset = vec.lerp(body.position(before, joint), place, share)
        else:
            offset = body.seen_from(after, h.PARENTS[joint], place)
        turn = quat.slerp(body.local_rotation(before, joint), body.local_rotation(after, joint), share)
        body.attach(pose, joint, offset, turn)
    return pose
