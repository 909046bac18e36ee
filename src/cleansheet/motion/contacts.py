"""When a clip on a standard skeleton has a foot planted, and when it is in the air."""

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.shape import Shape
from cleansheet.motion.skeleton import Skeleton

PLANTED_HEIGHT = 0.025  # m above the toe's standing height
PLANTED_SPEED = 0.8  # m/s; a toe that is low but faster than this is swinging through
_BRIEF = 0.04  # s; a contact or a gap no longer than this is noise


def runs(flags: Bools) -> list[tuple[int, int]]:
    """Each run of true values, as a start and a stop for slicing."""
    padded = np.concatenate(([False], flags, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def standing_toe_heights(standard: Skeleton) -> Floats:
    """(2,): how high the toe joints are when the feet are flat on the ground."""
    return np.array([standard.offsets[[h.HIPS, *range(h.THIGH[s], h.TOE[s] + 1)], 1].sum() for s in (0, 1)])


def speeds(positions: Floats, fps: float) -> Floats:
    """Speed at each frame of (frames, ..., axes), by central differences."""
    if len(positions) < 2:
        return np.zeros(positions.shape[:-1])
    return np.asarray(np.linalg.norm(np.gradient(positions, axis=0), axis=-1) * fps)


def foot_contacts(clip: Clip, *, height: float = PLANTED_HEIGHT, speed: float = PLANTED_SPEED) -> Bools:
    """(frames, 2): whether the left and the right toe are planted, that is both low and slow."""
    toes = clip.world_positions()[:, list(h.TOE)]
    planted = (toes[..., 1] < standing_toe_heights(clip.skeleton) + height) & (
        speeds(toes[..., ::2], clip.fps) < speed
    )
    for side in (0, 1):
        for value in (False, True):
            for start, stop in runs(planted[:, side] == value):
                if stop - start <= _BRIEF * clip.fps and start > 0 and stop < len(clip):
                    planted[start:stop, side] = not value
    return np.asarray(planted)


def clearance(bodies: Floats, shape: Shape) -> Floats:
    """(frames,): the gap between the ground and the lowest part of the body."""
    return _clearance(body.all_capsules(bodies, shape.joints, shape.ends), shape.radii)


@kernel
def _clearance(capsules: Floats, radii: Floats) -> Floats:
    gaps = np.full(len(capsules), np.inf)
    for frame in range(len(capsules)):
        for part in range(len(radii)):
            lowest = min(capsules[frame, part, 0, 1], capsules[frame, part, 1, 1])
            gaps[frame] = min(gaps[frame], lowest - radii[part])
    return gaps


def flights(gaps: Floats, fps: float, *, height: float, duration: float) -> list[tuple[int, int]]:
    """The runs of frames in which the `clearance` exceeds `height` for at least `duration` seconds."""
    return [(start, stop) for start, stop in runs(gaps > height) if stop - 1 - start >= duration * fps]
