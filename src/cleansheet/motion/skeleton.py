"""A tree of named joints and its rest pose."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.motion import kinematics


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Skeleton:
    """Rigid joints in metres, each listed after its parent. A root's parent is -1."""

    names: tuple[str, ...]
    parents: Ints
    offsets: Floats
    """(joints, 3): each joint's rest position in its parent's frame."""
    rotations: Floats
    """(joints, 4): each joint's rest rotation in its parent's frame."""
    tips: Floats
    """(joints, 3): where a last bone ends in its joint's frame (a BVH end site), or zero."""
    roles: Mapping[str, str] | None
    """Humanoid role to joint name, where that is given. With None it is worked out when needed."""
    flesh: Mapping[str, Floats] | None
    """For each joint that moves some mesh, by name: the centre of that in the joint's frame, and its radius.

    None if the meshes are not known.
    """

    def __init__(
        self,
        names: Sequence[str],
        parents: ArrayLike,
        offsets: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        tips: ArrayLike | None = None,
        roles: Mapping[str, str] | None = None,
        flesh: Mapping[str, Floats] | None = None,
    ) -> None:
        count = len(names)
        if not count or len(set(names)) != count:
            raise InputError("A skeleton needs at least one joint, and a different name for each.")
        tree = frozen(parents, np.int64)
        if tree.shape != (count,) or any(not -1 <= above < at for at, above in enumerate(tree.tolist())):
            raise InputError("Each joint needs a parent that is listed before it, or -1 for a root.")
        turns = quaternions.identity(count) if rotations is None else rotations
        self.__dict__.update(
            names=tuple(names),
            parents=tree,
            offsets=checked("offsets", offsets, (count, 3)),
            rotations=checked("rotations", turns, (count, 4)),
            tips=checked("tips", np.zeros((count, 3)) if tips is None else tips, (count, 3)),
            roles=None if roles is None else dict(roles),
            flesh=None if flesh is None else dict(flesh),
        )

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"Skeleton({len(self)} joints, root {self.names[0]!r})"

    def index(self, name: str) -> int:
        """Where the joint called `name` is in every per-joint array."""
        if name not in self.names:
            near = difflib.get_close_matches(name, self.names, n=5, cutoff=0.0)
            raise InputError(f"There is no joint {name!r}. The nearest names are {', '.join(near)}.")
        return self.names.index(name)

    def rest_transforms(self) -> tuple[Floats, Floats]:
        """World positions (joints, 3) and rotations (joints, 4) of the rest pose."""
        positions, rotations = kinematics.forward(self.parents, self.offsets[None], self.rotations[None])
        return positions[0], rotations[0]


def checked(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """`values` as a read-only array, provided that it has `shape` and holds only finite numbers."""
    array = frozen(values)
    if array.shape != shape:
        raise InputError(f"{name} must have shape {shape}, not {array.shape}.")
    if np.count_nonzero(np.isfinite(array)) < array.size:  # Far cheaper than `all`, on a small array.
        raise InputError(f"{name} must hold only finite numbers.")
    return array
