"""A simulated keeper who is not quite the one that his saves were baked for, to see what that costs him."""

from dataclasses import dataclass

import mujoco
import numpy as np

from cleansheet.physics.body import MARKERS, ROOT
from cleansheet.physics.simulation import Simulation


@dataclass(frozen=True, kw_only=True)
class Disturbance:
    """His controllers are told of none of it: they only feel what it does to him."""

    metres: float = 0.0
    """The most that his hips start off along each level axis."""
    radians: float = 0.0
    """The most that each hinge does."""
    mass: float = 1.0
    """As a share of his own."""
    friction: float = 0.0
    """Added to every coefficient."""

    def apply(self, sim: Simulation, *, seed: int = 0) -> None:
        """To a simulation that has not yet been stepped."""
        if sim.time > 0.0:
            raise RuntimeError("Only the start can be disturbed. After that, use `shove`.")
        model, data, rng = sim.model, sim.data, np.random.default_rng(seed)
        for amounts in (model.body_mass, model.body_subtreemass, model.body_inertia):
            amounts *= self.mass
        model.geom_friction[:, 0] += self.friction
        lowest = sim.readings[:, 1][: len(MARKERS)].min()
        data.qpos[[0, 2]] += rng.uniform(-self.metres, self.metres, 2)
        data.qpos[ROOT:] += rng.uniform(-self.radians, self.radians, model.nu)
        mujoco.mj_forward(model, data)
        data.qpos[1] += lowest - sim.readings[:, 1][: len(MARKERS)].min()  # His lower boot is on the turf.
        mujoco.mj_forward(model, data)
