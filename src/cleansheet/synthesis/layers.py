"""Playing one clip on part of another: a wave over a walk, a limp added to a run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions
from cleansheet.geometry.curves import Curve
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import standard, tracks


def layer(
    base: Clip,
    over: Clip,
    *,
    mask: str | Sequence[str] = "Spine",
    weight: float | Curve = 1.0,
    additive: bool = False,
) -> Clip:
    """`base` with the roles in `mask`, and all that hang from them, moved by `over`. Its last pose holds.

    They take `over`'s rotations, or if `additive` they add its change since its first frame. `weight`,
    from 0 to 1, may be a curve over time. He always goes where `base` takes him.
    """
    masked = np.zeros(len(h.ROLES), dtype=np.bool_)
    for role in [mask] if isinstance(mask, str) else mask:
        if role not in h.ROLES:
            raise InputError(f"There is no role {role!r}. Use {', '.join(h.ROLES[: h.BODY])} or a finger's.")
        masked[h.ROLES.index(role)] = True
    for joint in range(1, len(h.ROLES)):
        masked[joint] |= masked[h.PARENTS[joint]]
    rig = Rig.of(base)
    under = rig.to_standard(base)
    top = retime(standard.onto(over, rig, over.fps), base.times, fps=base.fps)
    track = tracks.track_of(under)
    level, top = (tracks.carried(clip, tracks.track_of(clip), np.zeros(3)) for clip in (under, top))
    offsets, rotations = top.translations, top.rotations
    if additive:
        offsets = level.translations + offsets - offsets[0]
        change = quaternions.multiply(quaternions.inverse(rotations[0]), rotations)
        rotations = quaternions.multiply(level.rotations, change)
    if isinstance(weight, Curve):
        shares = np.outer(weight(base.times), masked)
    else:
        shares = require_number("weight", weight, low=0.0, high=1.0) * masked[None]
    mixed = replace(
        level,
        translations=level.translations + (offsets - level.translations) * shares[..., None],
        rotations=quaternions.slerp(level.rotations, rotations, shares),
    )
    return rig.from_standard(tracks.carried(mixed, np.zeros(3), track))
