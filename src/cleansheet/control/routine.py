"""Routines: timed servo targets that are played from whatever pose the body is in."""

from dataclasses import dataclass

import numpy as np

from cleansheet.control.controller import STEPS
from cleansheet.geometry.arrays import Floats
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.rollouts import servo_targets
from cleansheet.physics.simulation import Simulation

_LEANING = 0.1  # rad
_OTHER_SIDE = {"left": "right", "right": "left"}
_OPPOSITE = [
    joints.NAMES.index(f"{_OTHER_SIDE.get(first, first)}_{rest}")
    for first, rest in (name.split("_", 1) for name in joints.NAMES)
]
_SIGNS = np.where(joints.select(["spine_lean", "spine_twist", "neck_lean", "neck_twist"]), -1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Routine:
    """Key poses for the servos to pass through."""

    times: Floats
    """(keys,), in seconds for a body of the standard height. The first is after zero."""
    keys: Floats
    """(keys, hinges)."""

    def mirrored(self) -> "Routine":
        return Routine(self.times, mirrored(self.keys))

    def then(self, other: "Routine") -> "Routine":
        """This one, and `other` from its end."""
        return Routine(
            np.append(self.times, self.times[-1] + other.times), np.vstack([self.keys, other.keys])
        )

    def targets(self, sim: Simulation) -> Floats:
        """(steps, hinges), from where the servos of `sim` are aimed, and for a whole number of ticks."""
        times = np.concatenate([[0.0], self.times]) * np.sqrt(sim.body.size)
        steps = STEPS * int(np.ceil(times[-1] / (STEPS * STEP) - 1e-6))
        return servo_targets(times, np.vstack([present_targets(sim), self.keys]), steps)


def present_targets(sim: Simulation) -> Floats:
    """Where the servos are aimed, less any large torque that was asked of them: what to ease away from."""
    return np.minimum(np.maximum(sim.targets, sim.angles - _LEANING), sim.angles + _LEANING)


def mirrored(angles: Floats) -> Floats:
    """`angles` (..., hinges) with left and right exchanged."""
    return np.asarray(angles[..., _OPPOSITE] * _SIGNS)


def rows_at(targets: Floats, elapsed: float) -> Floats:
    """One tick of a routine's `targets`. After the end the last are held."""
    first = round(elapsed / STEP)
    return targets[first : first + STEPS] if first + STEPS <= len(targets) else targets[-1]
