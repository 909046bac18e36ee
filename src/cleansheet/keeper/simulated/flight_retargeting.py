"""Retarget a flight by the centre of mass, and not by the hips.

The skeleton that is shown bends its spine at three joints, and has its trunk's mass at the neck and the hips.
The simulated body has one pivot, and that mass in between. Their centres of mass so part by about 4 cm for
each radian of bend, and a skeleton whose hips followed the body's would not fall as a stone does.
"""

import math

from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.motion import body, contacts
from cleansheet.physics.simulation import Simulation

_TOUCHING = 1.0  # N
_FADING = 0.6  # the share of the lift that is left after each tick on the ground


class FlightRetargeter:
    """It only moves the pose that is shown and that meets the ball. The simulation never hears of it."""

    def __init__(self) -> None:
        self.lift = 0.0
        """Metres by which that pose is above the simulated body."""
        self._last: tuple[float, bool] | None = None

    def apply(self, pose: Floats, sim: Simulation, build: Build) -> None:
        """Raise `pose`, the body's after a tick, so that both centres have moved alike in the air."""
        last, self._last = self._last, None
        if math.hypot(*sim.contact_force) > _TOUCHING:
            self.lift *= _FADING
        else:
            apart = float(sim.centre[1] - body.all_centres(pose[None], build.masses)[0, 1])
            self._last = apart, sim.holding
            if last and last[1] == sim.holding:
                self.lift += apart - last[0]
        if self.lift < -1e-4:
            self.lift = max(self.lift, min(-float(contacts.clearance(pose[None], build.shape)[0]), 0.0))
        if abs(self.lift) > 1e-4:
            pose[:, 5] += self.lift
