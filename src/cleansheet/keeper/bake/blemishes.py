"""The quality measures as a lesson's residuals. Each takes tracks (rollouts, ticks + 1, ...) of the standard
body, `step` seconds apart, and gives (rollouts, fragments, n).

They begin well inside the bounds, so that a line can be fitted to them.
"""

import numpy as np

from cleansheet.control.controller import STEPS
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import costs
from cleansheet.keeper.simulated.feedback import FRAGMENT
from cleansheet.physics.body import READINGS

_TOES, _PALMS = ([READINGS.index(f"{side}_{end}") for side in ("left", "right")] for end in ("toe", "palm"))
_FASTEST = 5.0  # m/s of the hips
_SOFTLY = 2.5  # m/s at which a hand or a foot may meet the ground


def scuffs(hips: Floats, readings: Floats, step: float) -> Floats:
    """Each toe's speed along the ground, while he is on his feet."""
    toes = readings[:, :, _TOES]
    speeds = np.tanh(2.0 * np.square(np.diff(toes[..., ::2], axis=1) / step).sum(axis=-1))
    return _by_fragments(
        speeds * np.clip((0.06 - toes[:, 1:, :, 1]) / 0.03, 0.0, 1.0) * (hips[:, 1:, 1:2] > 0.55)
    )


def slams(readings: Floats, step: float) -> Floats:
    """Each toe's and each palm's speed into the ground."""
    heights = readings[:, :, [*_TOES, *_PALMS], 1]
    speeds = np.maximum(-np.diff(heights, axis=1) / step - _SOFTLY, 0.0)
    return _by_fragments(speeds * np.clip((0.25 - heights[:, 1:]) / 0.1, 0.0, 1.0))


def haste(hips: Floats, step: float) -> Floats:
    """The hips' speed, beyond that of a long dive."""
    speeds = np.linalg.norm(np.diff(hips, axis=1), axis=-1, keepdims=True) / step
    return _by_fragments(np.maximum(speeds - _FASTEST, 0.0))


def strains(hips: Floats, readings: Floats, angles: Floats, step: float) -> Floats:
    """The bake's own measures of strain."""
    places = np.arange(STEPS * (hips.shape[1] - 1) + 1) / STEPS
    first = np.minimum(places.astype(np.int64), hips.shape[1] - 2)

    def by_steps(track: Floats) -> Floats:
        share = (places - first).reshape(-1, *[1] * (track.ndim - 2))
        return np.asarray(track[:, first] + share * (track[:, first + 1] - track[:, first]))

    strain = costs.strain(by_steps(hips), by_steps(readings), by_steps(angles), step / STEPS)[:, STEPS::STEPS]
    return np.asarray(np.tanh(step * _by_fragments(strain)))


def _by_fragments(values: Floats) -> Floats:
    return np.asarray(values.reshape(len(values), -1, FRAGMENT, values.shape[-1]).sum(axis=2))
