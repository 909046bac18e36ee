"""Play servo targets through a body, many tries at a time."""

from dataclasses import dataclass

import mujoco
import numpy as np
from mujoco import rollout
from scipy.interpolate import PchipInterpolator

from cleansheet.geometry.arrays import Floats
from cleansheet.physics.body import STEP, Body


@dataclass(frozen=True, eq=False)
class Rollouts:
    """What happened, at the start of every step."""

    qpos: Floats
    """(tries, steps, qpos)."""
    readings: Floats
    """(tries, steps, `READINGS`, 3)."""


def servo_targets(times: Floats, keys: Floats, steps: int) -> Floats:
    """(steps, hinges): a curve through `keys` that never overshoots them, and holds the last."""
    clock = np.minimum((np.arange(steps) + 0.5) * STEP, times[-1])
    return np.asarray(PchipInterpolator(times, keys)(clock))


def simulate(body: Body, start: Floats, targets: Floats, *, jobs: int = 1) -> Rollouts:
    """Start at rest in the pose `start` and follow `targets` (tries, steps, hinges), on `jobs` threads."""
    model, tries = body.model, len(targets)
    first = np.concatenate([[0.0], start, np.zeros(model.nv)])[None, None]
    states, readings = first, np.empty((1, 0, model.nsensordata))
    # The steps before the tries first differ are simulated once for all.
    shared = int(np.argmax((targets != targets[0]).any(axis=(0, 2))))
    workers = [mujoco.MjData(model) for _ in range(jobs)]
    for part in (targets[:1, :shared], targets[:, shared:]):
        if part.size:
            later, sensed = rollout.rollout(model, workers, states[:, -1], part)
            states, readings = _extend(states, later), _extend(readings, sensed)
    return Rollouts(states[:, :-1, 1 : 1 + model.nq], readings.reshape(tries, targets.shape[1], -1, 3))


def _extend(history: Floats, later: Floats) -> Floats:
    return np.concatenate([np.broadcast_to(history, (len(later), *history.shape[1:])), later], axis=1)
