"""Ragdolls for tests and benchmarks, and their twins in MuJoCo."""

import mujoco
import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.motion import Clip
from cleansheet.motion.humanoid import standard_skeleton
from cleansheet.physics.ragdoll import Ragdoll
from cleansheet.physics.ragdoll.fitting import fit_links


def standing(skeleton=None, at=(0.0, 0.0, 0.0)):
    skeleton = skeleton or standard_skeleton()
    return Clip.from_root(skeleton, [skeleton.offsets[0] + at], skeleton.rotations[None], fps=60)


def person():
    return fit_links(standing()).links


def thrown(links, **options):
    """Limp, 0.3 m up, tumbling forward."""
    doll, spin = Ragdoll(links, **options), np.array([2.0, 1.0, 0.0])
    doll.set_strength(0.0)
    places = doll.positions + np.array([0.0, 0.3, 0.0])
    velocities = np.cross(spin, places - places[0]) + np.array([0.5, 0.0, 2.0])
    doll.place(places, doll.rotations, velocities=velocities, spins=spin)
    return doll


def in_mujoco(links, step, *, hung=False, balls=False):
    """A hinge for each axis that can turn. As in the ragdoll, links meet the ground but not each other."""
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep, spec.option.gravity = step, (0.0, -9.81, 0.0)
    if not hung:
        spec.worldbody.add_geom(
            type=mujoco.mjtGeom.mjGEOM_PLANE, size=(9, 9, 1), quat=(1, -1, 0, 0), contype=0
        )
    bodies = []
    for link in links:
        body = (bodies[link.parent] if link.parent >= 0 else spec.worldbody).add_body(pos=link.offset)
        bodies.append(body)
        volume = sum(capsule.volume for capsule in link.capsules)
        for capsule in link.capsules:
            body.add_geom(
                type=mujoco.mjtGeom.mjGEOM_CAPSULE,
                fromto=(*capsule.start, *capsule.end),
                size=(capsule.radius, 0, 0),
                mass=link.mass * capsule.volume / volume,
                conaffinity=0,
            )
        if link.parent < 0:
            if not hung:
                body.add_freejoint()
            continue
        if balls:
            body.add_joint(type=mujoco.mjtJoint.mjJNT_BALL)
            continue
        middle = quaternions.to_rotvec(link.parent_frame)
        for axis, low, high in zip(np.eye(3), middle + link.low, middle + link.high, strict=True):
            if high > low:
                span = (low, high) if np.isfinite(high) else (0, 0)
                body.add_joint(axis=axis, range=span, damping=link.drag)
    return spec.compile()
