"""Rigid things that move beside a character in an exported file."""

from dataclasses import dataclass

from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.character import Mesh
from cleansheet.motion.skeleton import checked


@dataclass(frozen=True, eq=False)
class Prop:
    """A named node, such as the ball, with one place for each frame of a clip, or one to stand still in."""

    name: str
    meshes: tuple[Mesh, ...]
    """In the prop's own frame. Their joints and weights are not used."""
    positions: Floats
    """(frames, 3), in the world."""
    rotations: Floats
    """(frames, 4), in the world."""

    def __post_init__(self) -> None:
        frames = len(self.positions)
        if not frames:
            raise InputError(f"Prop {self.name!r} needs at least one position.")
        self.__dict__.update(
            meshes=tuple(self.meshes),
            positions=checked(f"The positions of {self.name!r}", self.positions, (frames, 3)),
            rotations=checked(f"The rotations of {self.name!r}", self.rotations, (frames, 4)),
        )
