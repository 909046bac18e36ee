"""Capsules and boxes, to be seen."""

from collections.abc import Sequence

import numpy as np

from cleansheet.formats.prop import Prop
from cleansheet.geometry import quaternions
from cleansheet.geometry.surfaces import Surface, rod, sphere
from cleansheet.motion.character import Material
from cleansheet.motion.props import rigid_mesh
from cleansheet.physics.ragdoll.links import Box, Capsule

_CONCRETE = Material(name="Boxes", color=(0.4, 0.4, 0.42, 1.0))
_SIDES = 16


def capsule_surface(capsule: Capsule) -> Surface:
    if capsule.length < 1e-6:
        return sphere(capsule.start, capsule.radius, sides=_SIDES)
    angles = np.linspace(0.0, np.pi / 2, _SIDES // 4 + 1)
    beyond, radii = capsule.radius / capsule.length * np.cos(angles), capsule.radius * np.sin(angles)
    profile = np.column_stack([[*-beyond, *1.0 + beyond[::-1]], [*radii, *radii[::-1]]])
    return rod(capsule.start, capsule.end, profile, sides=_SIDES)


def as_prop(boxes: Sequence[Box]) -> Prop:
    """Boxes as a still prop, for `cleansheet.write`."""
    square, sides = np.array([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, 1)]) / 2, []
    for box in boxes:
        for axis in range(3):
            for corners in (np.roll(square, axis, axis=1), -np.roll(square, axis, axis=1)[::-1]):
                points = quaternions.rotate(box.rotation, corners * box.size) + box.centre
                sides.append((points, np.array([(0, 1, 2), (0, 2, 3)])))
    return Prop("Boxes", (rigid_mesh(sides, _CONCRETE),), np.zeros((1, 3)), quaternions.identity(1))
