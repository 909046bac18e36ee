"""Making a clip end as it began."""

import math
from dataclasses import replace

import numpy as np

from cleansheet.editing.feet import ease
from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import standard, tracks
from cleansheet.synthesis.tracks import GROUND, HEADING

_DRIFT = math.radians(20.0)  # A clip that turns less than this is meant to go straight...
_CREEP = 0.1  # m ...and one that travels less than this, to stay where it is.
_SEAM = 0.15  # s either side of the seam in which the velocities are made to agree


def loop(clip: Clip, *, cycles: int = 1) -> Clip:
    """`clip` with the same pose and velocity at both ends, played `cycles` times. It keeps its travel.

    The difference is spread over the whole clip, so cut it to about a whole number of strides first.
    """
    rig = Rig.of(clip)
    count = int(require_number("cycles", cycles, low=1, high=10_000))
    return rig.from_standard(loop_standard(rig.to_standard(clip), count))


def loop_standard(clip: Clip, cycles: int) -> Clip:
    if len(clip) < 4:
        raise InputError(f"A loop needs at least 4 frames, and the clip has {len(clip)}.")
    track = tracks.track_of(clip)
    travel = track[-1] - track[0]
    drift = np.zeros(3)
    drift[HEADING] = travel[HEADING] if abs(travel[HEADING]) < _DRIFT else 0.0
    drift[GROUND] = travel[GROUND] if np.hypot(*travel[GROUND]) < _CREEP else 0.0
    still = tracks.carried(clip, track, np.zeros(3))
    # Velocities are compared as he sees them, since a turning loop ends facing elsewhere.
    steps = tracks.between(track[[0, -2]], track[[1, -1]])
    track += tracks.turned(_closing(clip, np.zeros(3), steps[0] - steps[1]), track[:, HEADING])
    track -= drift * ease(clip.times / clip.duration)[:, None]

    moves, turns = still.translations, still.rotations
    moves = moves + _closing(clip, moves[0] - moves[-1], moves[1] - moves[0] - moves[-1] + moves[-2])
    gap, leaving, arriving = quaternions.to_rotvec(
        quaternions.multiply(turns[[0, 1, -1]], quaternions.inverse(turns[[-1, 0, -2]]))
    )
    turns = quaternions.multiply(quaternions.from_rotvec(_closing(clip, gap, leaving - arriving)), turns)
    closed = replace(still, translations=moves, rotations=turns)
    parts = [tracks.carried(closed, tracks.track_of(closed), track)]
    once, end = parts[0][1:], track[-1]
    for _ in range(cycles - 1):
        parts.append(tracks.carried(once, track[0], end))
        end = tracks.compose(end, tracks.between(track[0], track[-1]))
    return standard.joined(parts)


def _closing(clip: Clip, gap: Floats, kink: Floats) -> Floats:
    """What to add at each frame to something that starts `gap` above its end, and `kink` a frame faster."""
    frames = np.arange(len(clip), dtype=np.float64)
    reach = min(max(_SEAM * clip.fps, 2.0), 0.5 * frames[-1])
    hump = frames * np.square(np.maximum(1.0 - frames / reach, 0.0))
    humps = -0.5 * (hump + hump[::-1]) / hump[1]
    return np.asarray(
        np.multiply.outer(ease(frames / frames[-1]) - 0.5, gap) + np.multiply.outer(humps, kink)
    )
