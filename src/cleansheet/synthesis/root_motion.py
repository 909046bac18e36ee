"""Taking a clip's travel out, and working it out again from the feet."""

import numpy as np

from cleansheet.editing import feet
from cleansheet.editing.smoothing import smoothed
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import PLANTED_HEIGHT, standing_toe_heights
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import tracks
from cleansheet.synthesis.tracks import GROUND, HEADING

_SWAY, _TWIST = 0.15, 0.4  # s; quicker moves and turns of the hips belong to the pose
_SETTLE = 0.05  # s over which the speed read from the feet is smoothed
_OUTLIERS = 0.15  # s either side among which the median speed is taken


def in_place(clip: Clip) -> Clip:
    """`clip` on the spot at the origin, facing +Z. The hips keep their sway and their height."""
    rig = Rig.of(clip)
    moving = rig.to_standard(clip)
    track = tracks.track_of(moving)
    track[:, GROUND] = smoothed(track[:, GROUND], _SWAY * clip.fps)
    track[:, HEADING] = smoothed(track[:, HEADING], _TWIST * clip.fps)
    return rig.from_standard(tracks.carried(moving, track, np.zeros(3)))


def root_from_feet(clip: Clip) -> Clip:
    """An in-place `clip` carried along so that the foot he stands on stays still. Turns are not recovered."""
    rig = Rig.of(clip)
    still = rig.to_standard(clip)
    return rig.from_standard(feet.lock_feet(tracks.carried(still, np.zeros(3), track_from_feet(still))))


def track_from_feet(still: Clip) -> Floats:
    """(frames, 3): the places that would keep the feet of a clip on a standard skeleton from sliding."""
    if len(still) < 2:
        return np.zeros((1, 3))
    points, standing = still.world_positions(), standing_toe_heights(still.skeleton)
    toes, ankles = points[:, list(h.TOE)], points[:, list(h.FOOT)]
    soles = np.minimum(toes[..., 1] - standing, ankles[..., 1] - standing + still.skeleton.offsets[h.TOE, 1])
    soles = np.maximum(soles[1:], soles[:-1])
    frames = np.arange(len(soles))
    borne = frames[soles.min(axis=1) <= np.quantile(soles.min(axis=1), 0.1) + PLANTED_HEIGHT]
    slips = np.diff(toes, axis=0)[borne, soles[borne].argmin(axis=1)] * (1.0, 0.0, 1.0)
    # A foot that skims the ground as it swings is now and then the lower one.
    reach = max(round(_OUTLIERS * still.fps), 1)
    padded = np.pad(slips, ((reach, reach), (0, 0)), "reflect")
    slips = np.median(np.lib.stride_tricks.sliding_window_view(padded, 2 * reach + 1, axis=0), axis=-1)
    # In the air he keeps the speed that he left the ground with, and gains the one that he lands with.
    steps = np.stack([np.interp(frames, borne, -axis) for axis in slips.T], axis=1)
    return tracks.walk(np.zeros(3), smoothed(steps, _SETTLE * still.fps, ends="level"))


def lock_feet(clip: Clip) -> Clip:
    """Any humanoid's `clip` with each toe still while it is planted, and clear of the ground while not."""
    rig = Rig.of(clip)
    return rig.from_standard(feet.lock_feet(rig.to_standard(clip)))
