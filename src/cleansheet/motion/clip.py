"""A skeleton's pose at one instant, and its motion over time."""

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats, frozen, seal
from cleansheet.motion import kinematics
from cleansheet.motion.skeleton import Skeleton, checked


@dataclass(frozen=True, eq=False)
class Pose:
    """Each joint's translation (joints, 3) and rotation (joints, 4) in its parent's frame."""

    skeleton: Skeleton
    translations: Floats
    rotations: Floats

    def __post_init__(self) -> None:
        # Poses are made every frame, so only their shapes are checked.
        self.__dict__.update(translations=frozen(self.translations), rotations=frozen(self.rotations))
        joints = len(self.skeleton)
        if self.translations.shape != (joints, 3) or self.rotations.shape != (joints, 4):
            raise InputError(f"This pose needs ({joints}, 3) translations and ({joints}, 4) rotations.")

    def world_transforms(self) -> tuple[Floats, Floats]:
        """World positions (joints, 3) and rotations (joints, 4)."""
        positions, turns = np.empty(self.translations.shape), np.empty(self.rotations.shape)
        kinematics.forward_pose(self.skeleton.parents, self.translations, self.rotations, positions, turns)
        return positions, turns

    def world_positions(self) -> Floats:
        positions = np.empty(self.translations.shape)
        kinematics.place_pose(self.skeleton.parents, self.translations, self.rotations, positions)
        return positions


@dataclass(frozen=True, eq=False, repr=False)
class Clip:
    """Evenly spaced poses, the first at time zero."""

    skeleton: Skeleton
    translations: Floats
    """(frames, joints, 3) in the parent's frame. They replace the skeleton's offsets."""
    rotations: Floats
    """(frames, joints, 4) in the parent's frame. They replace the skeleton's rest rotations."""
    _: KW_ONLY
    fps: float
    name: str = ""
    scales: Floats | None = None
    """(frames, joints, 3): how each joint swells its own skin. Children do not inherit it."""

    def __post_init__(self) -> None:
        size = (len(self.rotations), len(self.skeleton))
        if not size[0]:
            raise InputError("A clip needs at least one frame.")
        self.__dict__.update(
            translations=checked("translations", self.translations, (*size, 3)),
            rotations=checked("rotations", self.rotations, (*size, 4)),
            scales=None if self.scales is None else checked("scales", self.scales, (*size, 3)),
            fps=require_number("fps", self.fps, low=1e-3),
        )

    @classmethod
    def from_root(
        cls, skeleton: Skeleton, root: ArrayLike, rotations: ArrayLike, *, fps: float, name: str = ""
    ) -> "Clip":
        """A clip whose first joint moves along `root` (frames, 3) while the others only turn."""
        turns = frozen(rotations)
        translations = np.repeat(skeleton.offsets[None], len(turns), axis=0)
        translations[:, 0] = root
        return cls(skeleton, seal(translations), turns, fps=fps, name=name)

    def __len__(self) -> int:
        return len(self.rotations)

    def __repr__(self) -> str:
        return f"Clip({self.name!r}, {len(self)} frames at {self.fps:g} fps, {len(self.skeleton)} joints)"

    def __getitem__(self, frames: slice) -> "Clip":
        """A run of frames, such as `clip[10:50]`."""
        if not isinstance(frames, slice) or frames.step not in (None, 1):
            raise TypeError("Index a clip with a slice of frames; use `pose(time)` for one pose.")
        scales = None if self.scales is None else self.scales[frames]
        return replace(
            self, translations=self.translations[frames], rotations=self.rotations[frames], scales=scales
        )

    @property
    def duration(self) -> float:
        """Seconds from the first frame to the last."""
        return (len(self) - 1) / self.fps

    @property
    def times(self) -> Floats:
        return np.arange(len(self), dtype=np.float64) / self.fps

    def pose(self, time: float) -> Pose:
        """The pose at `time` seconds, interpolated. Outside the clip its ends hold."""
        frame, joints = require_number("time", time) * self.fps, len(self.skeleton.names)
        moved, turned = np.empty((joints, 3)), np.empty((joints, 4))
        kinematics.sample_pose(self.translations, self.rotations, frame, moved, turned)
        pose = object.__new__(Pose)  # Its checks cannot fail here, and would cost as much as the sampling.
        fields = pose.__dict__
        fields["skeleton"], fields["translations"], fields["rotations"] = (
            self.skeleton,
            seal(moved),
            seal(turned),
        )
        return pose

    def world_transforms(self) -> tuple[Floats, Floats]:
        """World positions (frames, joints, 3) and rotations (frames, joints, 4)."""
        return kinematics.forward(self.skeleton.parents, self.translations, self.rotations)

    def world_positions(self) -> Floats:
        """(frames, joints, 3), in metres."""
        return kinematics.forward_positions(self.skeleton.parents, self.translations, self.rotations)


def unchecked_clip(
    skeleton: Skeleton, translations: Floats, rotations: Floats, *, fps: float, name: str
) -> Clip:
    """A clip that takes over fresh arrays which cannot hold NaN or infinity, and so need not be read."""
    clip = Clip(skeleton, seal(translations)[:1], seal(rotations)[:1], fps=fps, name=name)
    clip.__dict__.update(translations=frozen(translations), rotations=frozen(rotations))
    return clip


def retime(clip: Clip, times: ArrayLike, *, fps: float) -> Clip:
    """A clip at `fps` whose frames are `clip`'s poses at `times`."""
    frames = checked("times", times, (np.size(times),)) * clip.fps
    translations, rotations = kinematics.sample(clip.translations, clip.rotations, frames)
    scales = None if clip.scales is None else kinematics.sample(clip.scales, clip.rotations, frames)[0]
    return replace(clip, translations=seal(translations), rotations=seal(rotations), scales=scales, fps=fps)


def resample(clip: Clip, fps: float) -> Clip:
    """`clip` at another rate. The first and last poses are kept, and the duration within half a frame."""
    steps = round(clip.duration * require_number("fps", fps, low=1e-3))
    return retime(clip, np.linspace(0.0, clip.duration, max(steps + 1, min(len(clip), 2))), fps=fps)
