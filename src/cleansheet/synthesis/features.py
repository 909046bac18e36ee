"""What motion matching compares: how the feet and hips move now, and where he goes in the next second."""

from dataclasses import astuple, dataclass, fields

import numpy as np

from cleansheet.errors import require_number
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import tracks
from cleansheet.synthesis.database import Database, future, rates
from cleansheet.synthesis.tracks import GROUND, HEADING

HORIZONS = frozen([1 / 3, 2 / 3, 1.0])  # s
POSE = 15
"""How many features describe the pose. The rest describe the future."""

_GROUP_SIZES = (6, 6, 3, 6, 6)
# The least spread that a group is taken to have, in its own unit: with clips that all go straight, a
# small turn would otherwise outweigh everything.
_LEAST_SPREADS = (0.1, 0.5, 0.3, 0.3, 0.2)


@dataclass(frozen=True, kw_only=True)
class Weights:
    """How much each group of features counts, once all have the same spread."""

    foot_positions: float = 0.75
    foot_velocities: float = 1.0
    hip_velocity: float = 1.0
    future_positions: float = 1.5
    future_headings: float = 1.25

    def __post_init__(self) -> None:
        for group in fields(self):
            require_number(group.name, getattr(self, group.name), low=0.0, high=1e3)


def features_of(database: Database) -> Floats:
    """(frames, 27), each in the frame of his place at the time."""
    points = database.frames.world_positions()[:, [*h.FOOT, h.HIPS]]
    places = database.track[:, None]
    feet = tracks.seen_from(places, points[:, :2])
    velocities = tracks.turned(rates(database, points), -places[..., HEADING])
    pose = np.concatenate((feet, velocities), axis=1).reshape(len(database), POSE)
    return np.concatenate((pose, future_features(future(database, HORIZONS))), axis=1)


def future_features(steps: Floats) -> Floats:
    """(..., 12) from the steps (..., 3, 3) to where he is at the `HORIZONS`."""
    positions, headings = steps[..., GROUND].reshape(*steps.shape[:-2], -1), steps[..., HEADING]
    return np.concatenate((positions, np.sin(headings), np.cos(headings)), axis=-1)


def scales_of(features: Floats, weights: Weights) -> Floats:
    """(27,): what to multiply features by so that plain distance between them is the cost."""
    groups = np.split(features.var(axis=0), np.cumsum(_GROUP_SIZES)[:-1])
    spreads = np.maximum([np.sqrt(group.mean()) for group in groups], _LEAST_SPREADS)
    return np.repeat(np.array(astuple(weights)) / spreads, _GROUP_SIZES)
