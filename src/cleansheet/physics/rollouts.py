"""Play servo targets through a body, many tries at a time."""

from dataclasses import dataclass

import mujoco
import numpy as np
from mujoco import rollout

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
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
    return _monotone_cubic(np.array(times, np.float64), np.array(keys, np.float64, order="C"), steps)


@kernel
def _monotone_cubic(times: Floats, keys: Floats, steps: int) -> Floats:
    """Fritsch and Butland's. SciPy's takes as long as three frames, and a save begins with one."""
    last, hinges = len(times) - 1, keys.shape[1]
    chords, slopes, targets = np.empty((last, hinges)), np.zeros(keys.shape), np.empty((steps, hinges))
    for key in range(last):
        for hinge in range(hinges):
            chords[key, hinge] = (keys[key + 1, hinge] - keys[key, hinge]) / (times[key + 1] - times[key])
    for key in range(last + 1):
        near = min(key, last - 1)
        far = min(1, last - 1) if key == 0 else max(near - 1, 0)
        own, other = times[near + 1] - times[near], times[far + 1] - times[far]
        for hinge in range(hinges):
            a, b = chords[near, hinge], chords[far, hinge]
            if key in (0, last):
                slope = a + (a - b) * own / (own + other)
                slopes[key, hinge] = a * min(max(slope / a, 0.0), 3.0) if a else 0.0
            elif a * b > 0.0:
                slopes[key, hinge] = 3.0 * (own + other) / ((own + 2.0 * other) / a + (2.0 * own + other) / b)
    key = 0
    for step in range(steps):
        time = min((step + 0.5) * STEP, times[last])
        while time > times[key + 1]:
            key += 1
        since = time - times[key]
        share = since / (times[key + 1] - times[key])
        for hinge in range(hinges):
            start, end, chord = slopes[key, hinge], slopes[key + 1, hinge], chords[key, hinge]
            bend = 3.0 * chord - 2.0 * start - end + share * (start + end - 2.0 * chord)
            targets[step, hinge] = keys[key, hinge] + since * (start + share * bend)
    return targets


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
