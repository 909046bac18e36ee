"""The arms of a save, which leave its script to be at the ball in time, and go back to it afterwards.

At first the script is only shifted. For the last of the way, inverse dynamics brings each hinge to rest at
its aim, so that the cup of his hands keeps its shape as the ball arrives. A parrying hand swings through
its aim instead, into the ball.
"""

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.keeper.bake import poses
from cleansheet.keeper.simulated.reaching import UPPER_BODY
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

REACH_OUT = 0.48  # s before the ball at which the shift begins to come in
LET_BE = 0.25  # s over which it goes

# The timing and the share that he notices are a fit to the drill and to open play.
_SHIFTED = 0.12  # s before the ball by which it is whole
_STAY = 0.02  # s after the ball at which it begins to go
_STEERED, _TAKE_OVER, _HAND_BACK = 0.26, 0.06, 0.12  # s: inverse dynamics begins, comes in and goes
_EARLY, _QUICKEST = 0.04, 0.063  # s before the ball that he means to be there, and the least that he allows
_SWUNG, _LAG = 0.065, 0.059  # s before the ball that a parry's swing begins, and by which the arm follows it
_NOTICED = 0.25  # the share of a change in his trunk's acceleration that he allows for in a tick. More rings.
_OVERDRIVE = 0.12  # rad by which a shifted target may pass its hinge's range
_LOWEST, _HIGHEST = frozen(joints.LOWER - _OVERDRIVE), frozen(joints.UPPER + _OVERDRIVE)
_ARMS = frozen(np.flatnonzero(joints.select(poses.HOLDING_ARMS)), np.int64)


class Arms:
    """Angles are those of the upper body's hinges, and times the simulation's."""

    def __init__(self, start: float) -> None:
        self._start = start
        self.aim: Floats | None = None
        """The angles that he wants at the meeting."""
        self.usual = np.zeros(UPPER_BODY)
        """Those that the script gives then."""
        self.swing = np.zeros(UPPER_BODY)
        """Their speeds then, for a parry. A catch has none."""
        self._velocities: Floats | None = None
        self._changes = np.zeros(6 + len(joints.NAMES))

    def lay_over(self, targets: Floats, sim: Simulation, meeting: float) -> None:
        """Change one tick's `targets` (steps, hinges)."""
        left, age = meeting - sim.time, sim.time - self._start + TICK
        if self.aim is None or not -_STAY - LET_BE < left < REACH_OUT:
            return
        _shift(targets, self.aim - self.usual, left, min(REACH_OUT, meeting - self._start))
        if -_STAY - _HAND_BACK < left < _STEERED + TICK:
            before, self._velocities = (
                sim.qvel if self._velocities is None else self._velocities,
                sim.qvel.copy(),
            )
            share = vec.smoothstep(
                min(min(_STEERED - left, 2.0 * age) / _TAKE_OVER, 1.0 + (left + _STAY) / _HAND_BACK)
            )
            if sim.holding:
                targets[:, _ARMS] += share * (self.aim[_ARMS] - targets[:, _ARMS])
            else:
                self._changes = self._changes + _NOTICED * ((sim.qvel - before) / TICK - self._changes)
                state = sim.angles, sim.qvel, self._changes.copy()
                time = max(left - _EARLY, _QUICKEST)
                aim = self.aim + self.swing * (_LAG - vec.clamp(left, 0.0, _SWUNG))
                _steer(targets, aim, *state, *sim.dynamics(), sim.servos, time, share)


@kernel
def _shift(targets: Floats, change: Floats, left: float, lead: float) -> None:
    for step in range(len(targets)):
        now = left - step * STEP
        weight = vec.smoothstep(min((lead - now) / max(lead - _SHIFTED, TICK), 1.0 + (now + _STAY) / LET_BE))
        for hinge in range(UPPER_BODY):
            plain = targets[step, hinge]
            low, high = min(_LOWEST[hinge], plain), max(_HIGHEST[hinge], plain)
            targets[step, hinge] = vec.clamp(plain + weight * change[hinge], low, high)


@kernel
def _steer(
    targets: Floats,
    aim: Floats,
    angles: Floats,
    velocities: Floats,
    changes: Floats,
    mass: Floats,
    bias: Floats,
    servos: Floats,
    time: float,
    share: float,
) -> None:
    """Each arm's hinge sets out on the cubic that ends at rest in `time`. The rest keep their `changes`."""
    for hinge in _ARMS:
        changes[6 + hinge] = (6.0 * (aim[hinge] - angles[hinge]) / time - 4.0 * velocities[6 + hinge]) / time
    for hinge in _ARMS:
        torque, angle, speed = bias[6 + hinge], angles[hinge], velocities[6 + hinge]
        for other in range(len(changes)):
            torque += mass[6 + hinge, other] * changes[other]
        for step in range(len(targets)):
            speed += STEP * changes[6 + hinge]
            wanted = angle + (torque + servos[1, hinge] * speed) / servos[0, hinge]
            targets[step, hinge] += share * (wanted - targets[step, hinge])
            angle += STEP * speed
