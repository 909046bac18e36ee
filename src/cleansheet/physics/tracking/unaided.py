"""Tracking with no outside force: the optimiser changes the servos' targets, a window at a time."""

import mujoco
import numpy as np
from mujoco import rollout

from cleansheet.geometry.arrays import Floats
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS, STEP
from cleansheet.physics.optimiser import Search, minimise
from cleansheet.physics.tracking.tracker import Tracker

Plans = dict[bytes, Floats]
"""The keys that were found, by the pose that the search started from."""

_KNOT = 20  # steps between the keys of a change
_WINDOW, _KEPT = 7, 2  # keys that are sought at a time, and those played before the next search
_SAMPLE = 5  # steps between comparisons with the guide
_CHANGED = joints.select(
    [
        *("spine_flexion", "spine_lean", "spine_twist"),
        *("hip_flexion", "hip_abduction", "hip_rotation", "knee", "ankle_flexion", "ankle_inversion"),
    ]
)
_ARMS = joints.select(["shoulder_flexion", "shoulder_abduction", "shoulder_rotation", "elbow"])
_HANDS_DOWN = 0.12  # m: a palm this low bears weight, so the arms are searched too
_CENTRE = READINGS.index("centre_of_mass")
_PALMS = [READINGS.index(f"{side}_palm") for side in joints.SIDES]
# The cost of a metre of error, or of a radian for a direction.
_WEIGHTS = np.array(
    [
        {"centre_of_mass": 40.0}.get(name)
        or {"heel": 20.0, "toe": 20.0, "palm": 8.0, "left": 4.0, "forward": 4.0}.get(
            name.split("_")[-1], 12.0
        )
        for name in READINGS
    ]
)
_SPEED_WEIGHT = 12.0  # of 1 m/s of error in the centre's velocity
_LAST_WEIGHT = 0.6  # of the centre's errors at the window's end, which stand for all that comes after
_PRIOR = 1.0  # of a radian of change
_ROUNDS = 7
_SPREAD = (0.06, 0.015)  # rad
_GOOD = 12.0  # the cost under which a window is not searched again
_TRIES = 3


class Planner:
    """Finds the changes with which a tracker that has no aid stays with its guide.

    It knows the body's present state and the guide, and nothing of a push to come.
    """

    def __init__(self, tracker: Tracker, *, seed: int, effort: float, plans: Plans | None = None) -> None:
        self._tracker, self._seed, self._plans = tracker, seed, {} if plans is None else plans
        self._search = Search(rounds=max(round(_ROUNDS * effort), 2), spread=_SPREAD)
        self._scratch, self._keys = mujoco.MjData(tracker.model), np.zeros((_WINDOW + 1, len(joints.NAMES)))
        self._wanted = np.array([self._read(qpos) for qpos in tracker.guide.qpos])
        ages = np.arange(_WINDOW * _KNOT) / _KNOT
        self._shares = np.maximum(1.0 - np.abs(ages[:, None] - np.arange(_WINDOW + 1)), 0.0)

    def change(self) -> Floats:
        """For the tracker's next step. Ask once before every step."""
        age = self._tracker.index % (_KEPT * _KNOT)
        if not age:
            self._keys = np.concatenate((self._keys[_KEPT:], np.zeros_like(self._keys[:_KEPT])))
            state = self._tracker.data.qpos.tobytes()
            if state not in self._plans:
                self._plan()
                self._plans[state] = self._keys
            self._keys = self._plans[state]
        return np.asarray(self._shares[age] @ self._keys)

    def _read(self, qpos: Floats) -> Floats:
        self._scratch.qpos[:] = qpos
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_sensorPos):
            stage(self._tracker.model, self._scratch)
        return np.array(self._scratch.sensordata.reshape(-1, 3))

    def _plan(self) -> None:
        tracker, first = self._tracker, self._tracker.index
        steps = min(_WINDOW * _KNOT, len(tracker.guide) - first)
        if steps <= 2 * _SAMPLE:
            return
        data, wanted, shares = tracker.data, self._wanted[first : first + steps], self._shares[:steps]
        state = np.concatenate(([data.time], data.qpos, data.qvel))
        free = np.outer(shares.any(axis=0), _CHANGED | _ARMS & (wanted[:, _PALMS, 1].min() < _HANDS_DOWN))
        free[0] &= first == 0  # Later, the first key is where the last window left the targets.

        def residuals(points: Floats) -> Floats:
            keys = np.repeat(self._keys[None], len(points), axis=0)
            keys[:, free] = points
            targets = tracker.targets[first : first + steps] + shares @ keys
            _, sensed = rollout.rollout(
                tracker.model, self._scratch, state, targets, initial_warmstart=data.qacc_warmstart
            )
            errors = sensed.reshape(len(points), *wanted.shape) - wanted
            return _costs(errors[:, (steps - 1) % _SAMPLE :: _SAMPLE] / tracker.physique.size)

        rng = np.random.default_rng([self._seed, first])
        for _ in range(_TRIES):
            found = minimise(residuals, self._keys[free], prior=_PRIOR, search=self._search, rng=rng)
            self._keys[free] = found
            if np.square(residuals(found[None])).sum() < _GOOD:
                break


def _costs(errors: Floats) -> Floats:
    """Residuals from the errors (tries, samples, `READINGS`, 3)."""
    tries, mean = len(errors), 1.0 / np.sqrt(errors.shape[1])
    speeds = _SPEED_WEIGHT * np.diff(errors[:, :, _CENTRE], axis=1) / (_SAMPLE * STEP)
    places = _WEIGHTS[:, None] * errors
    parts = (
        mean * places,
        mean * speeds,
        _LAST_WEIGHT * places[:, -1, _CENTRE],
        _LAST_WEIGHT * speeds[:, -1],
    )
    return np.concatenate([part.reshape(tries, -1) for part in parts], axis=1)
