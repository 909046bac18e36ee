"""His pose on the character that is shown: each joint's local translation and rotation."""

import numpy as np

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import assign, scratch
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.linkage import drive_pose
from cleansheet.runtime.asset import GRIPS

_ROTATIONS = np.dtype((np.float64, (len(h.ROLES), 4)))


@uncounted_kernel
def pose_standard(
    offsets: Floats, fingers: Floats, pose: Floats, grip: float, translations: Floats, rotations: Floats
) -> None:
    """On a standard skeleton with these `offsets`, from a body and the `Header.fingers` for its `grip`."""
    assign(translations, offsets)
    vec.put(translations, h.HIPS, body.position(pose, h.HIPS))
    _with_fingers(rotations, fingers, pose, grip)


@uncounted_kernel
def pose_character(
    links: Ints,
    values: Floats,
    chains: Ints,
    offsets: Floats,
    fingers: Floats,
    pose: Floats,
    grip: float,
    spare: Floats,
    translations: Floats,
    rotations: Floats,
) -> None:
    """On any character, whose `Linkage` is the first four. `spare` is the scratch of `drive_pose`."""
    standard = scratch(_ROTATIONS)
    _with_fingers(standard, fingers, pose, grip)
    root = body.position(pose, h.HIPS)
    drive_pose(links, values, chains, offsets, root, standard, True, spare, translations, rotations)


@kernel
def _with_fingers(rotations: Floats, fingers: Floats, pose: Floats, grip: float) -> None:
    assign(rotations, fingers[int(grip * GRIPS + 0.5) if 0.0 < grip <= 1.0 else 0])
    body.to_local(pose, rotations)
