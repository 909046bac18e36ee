"""A light ragdoll for any skeleton: rigid bodies joined by impulses."""

from cleansheet.physics.ragdoll.clips import Push, simulate_ragdoll
from cleansheet.physics.ragdoll.links import Box, Capsule, Link, stairs
from cleansheet.physics.ragdoll.live import Ragdoll
from cleansheet.physics.ragdoll.meshes import as_prop

__all__ = ["Box", "Capsule", "Link", "Push", "Ragdoll", "as_prop", "simulate_ragdoll", "stairs"]
