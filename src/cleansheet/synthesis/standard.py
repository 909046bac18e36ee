"""Bringing clips of any humanoids, at any rates, onto one standard skeleton, and joining them there."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.retarget import retarget_standard
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.geometry.springs import HALVING
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, resample
from cleansheet.motion.rig import Rig
from cleansheet.motion.skeleton import Skeleton


def onto(clip: Clip, rig: Rig, fps: float) -> Clip:
    """`clip` on the standard skeleton of `rig`, at `fps`."""
    moved = clip if abs(clip.fps - fps) < 1e-6 else resample(clip, fps)
    if _alike(clip.skeleton, rig.skeleton):
        return rig.to_standard(moved)
    return retarget_standard(Rig.of(clip).to_standard(moved), rig.standard)


def joined(clips: Sequence[Clip]) -> Clip:
    """The frames of clips on one standard skeleton, one after another."""
    root = np.concatenate([clip.translations[:, h.HIPS] for clip in clips])
    rotations = seal(np.concatenate([clip.rotations for clip in clips]))
    return Clip.from_root(clips[0].skeleton, root, rotations, fps=clips[0].fps, name=clips[0].name)


def recording(standard: Skeleton, bodies: Sequence[Floats], fps: float) -> Clip:
    """The clip whose frames are `bodies`. Any fingers rest."""
    rest = Clip.from_root(standard, (0, 0, 0), quaternions.identity(len(bodies), len(standard)), fps=fps)
    return body.with_bodies(rest, np.array(bodies))


def pose_rotations(pose: Floats) -> Floats:
    """(BODY, 4): a body's local rotations."""
    rotations = np.empty((h.BODY, 4))
    body.to_local(pose, rotations)
    return rotations


def settled(old: Floats, new: Floats, times: ArrayLike, half_life: float) -> Floats:
    """The fingers, which a `Player` leaves out, `times` after a cut from the rotations `old` to `new`."""
    halvings = HALVING * np.asarray(times)[..., None] / half_life
    return quaternions.slerp(new, old, (1.0 + halvings) * np.exp(-halvings))


def _alike(a: Skeleton, b: Skeleton) -> bool:
    return a.names == b.names and all(
        np.allclose(x, y, atol=1e-5)
        for x, y in ((a.parents, b.parents), (a.offsets, b.offsets), (a.rotations, b.rotations))
    )
