"""Simulated bodies, their servos, and the optimiser that finds their controls."""

from typing import TYPE_CHECKING

from cleansheet import lazy

if TYPE_CHECKING:
    from cleansheet.physics.ragdoll import Push
    from cleansheet.physics.tracking.gains import Gains
    from cleansheet.physics.tracking.physique import Physique
    from cleansheet.physics.tracking.simulating import Performance, simulate

__all__ = ["Gains", "Performance", "Physique", "Push", "simulate"]

# The ragdoll needs no MuJoCo, and should not wait for it.
lazy.export(
    __name__,
    {
        "ragdoll": ("Push",),
        "tracking.gains": ("Gains",),
        "tracking.physique": ("Physique",),
        "tracking.simulating": ("Performance", "simulate"),
    },
)
