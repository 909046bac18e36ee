"""What a reader finds in a file."""

from dataclasses import KW_ONLY, dataclass

from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton


@dataclass(frozen=True, eq=False)
class Asset:
    """A file's skeleton, meshes and animations, in metres with Y up."""

    skeleton: Skeleton
    character: Character | None
    """The meshes on `skeleton`, or None if the file has none."""
    clips: tuple[Clip, ...]
    """One named clip on `skeleton` for each take. Empty if nothing is animated."""
    _: KW_ONLY
    units: float = 1.0
    """Metres per unit of the file, as stated, detected or overridden."""
    up: str = "y"
    """The file's up axis: x, y or z, with a minus sign if up is the negative direction."""
    t_pose_first: bool = False
    """Whether the first frame is a reference pose and no part of the motion. It is kept in the clip."""
