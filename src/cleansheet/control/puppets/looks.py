"""A flat figure and its surroundings, to be seen."""

import numpy as np

from cleansheet.control.puppets.figure import Figure
from cleansheet.formats.prop import Prop
from cleansheet.geometry import quaternions
from cleansheet.motion.character import Character, Material
from cleansheet.motion.props import rigid_mesh
from cleansheet.motion.skeleton import Skeleton
from cleansheet.physics.ragdoll import Capsule, as_prop
from cleansheet.physics.ragdoll.meshes import capsule_surface

_STEEL = Material(name="Bars", color=(0.6, 0.62, 0.65, 1.0), roughness=0.4)
_BAR_RADIUS, _BAR_HALF_WIDTH = 0.022, 0.8  # m


def flat_character(figure: Figure, skeleton: Skeleton) -> Character:
    """Each link's rods, in its colour."""
    places, meshes = skeleton.rest_transforms()[0], []
    for colour in dict.fromkeys(figure.colours):
        rods = [
            (joint, capsule_surface(capsule))
            for joint, link in enumerate(figure.links)
            if figure.colours[joint] == colour
            for capsule in link.capsules
        ]
        red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
        surfaces = [(points + places[joint], faces) for joint, (points, faces) in rods]
        material = Material(name=colour, color=(red, green, blue, 1.0), roughness=0.55)
        meshes.append(rigid_mesh(surfaces, material, joints=[joint for joint, _ in rods]))
    return Character(skeleton, tuple(meshes), name=figure.name)


def props(figure: Figure) -> list[Prop]:
    """The boxes, and each bar on a post at its far end."""
    found, rods = [as_prop(figure.boxes)] if figure.boxes else [], []
    for _, up, along in figure.bars:
        for end in ((-_BAR_HALF_WIDTH, up, along), (_BAR_HALF_WIDTH, 0.0, along)):
            rods.append(capsule_surface(Capsule((_BAR_HALF_WIDTH, up, along), end, _BAR_RADIUS)))
    if rods:
        found.append(Prop("Bars", (rigid_mesh(rods, _STEEL),), np.zeros((1, 3)), quaternions.identity(1)))
    return found
