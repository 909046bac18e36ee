"""The built-in figure as an outfield player: in a team's colours, with no gloves and no number."""

from dataclasses import replace
from functools import cache

import numpy as np

from cleansheet.app.game.outfield.moves import outfield_cast
from cleansheet.keeper.figure.kit import JERSEY, NAVY, PATTERN, SKIN, WHITE
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character

Linear = tuple[float, float, float]

ATTACK: tuple[Linear, Linear] = (0.02, 0.16, 0.75), (0.8, 0.82, 0.85)
DEFENCE: tuple[Linear, Linear] = (0.55, 0.015, 0.03), (0.02, 0.02, 0.025)
"""The colours of the shirt and the shorts."""

_KNEES, _WAIST, _COLLAR = 0.6, 1.05, 1.49  # m from the ground
_CUFF = 0.1  # m of a glove above the wrist
_BARE = 0.82  # A hand's size, as a share of a glove's.


@cache
def dressed(shirt: Linear, shorts: Linear) -> Character:
    keeper = outfield_cast().character
    wrists = keeper.skeleton.rest_transforms()[0][list(h.HAND)]
    materials = [mesh.material for mesh in keeper.meshes]
    for index, colour in ((JERSEY, shirt), (PATTERN, shirt), (NAVY, shorts)):
        materials[index] = replace(materials[index], color=(*colour, 1.0))
    meshes = []
    for index, mesh in enumerate(keeper.meshes):
        x, y, _ = mesh.vertices.T
        wrist = wrists[(x < 0.0).astype(int)]
        hand = np.abs(x) > np.abs(wrist[:, 0])
        vertices = np.where(hand[:, None], wrist + _BARE * (mesh.vertices - wrist), mesh.vertices)
        worn = np.full(len(x), index)
        if index == WHITE:
            worn[y > _KNEES] = NAVY
        if index in (WHITE, NAVY):  # A plain shirt, up to its collar.
            worn[(y > _WAIST) & (y < _COLLAR)] = JERSEY
        worn[np.abs(x) > np.abs(wrist[:, 0]) - _CUFF] = JERSEY
        worn[hand] = SKIN
        of_faces = worn[mesh.faces[:, 0]]
        meshes += [
            replace(mesh, vertices=vertices, faces=mesh.faces[of_faces == kind], material=materials[kind])
            for kind in np.unique(of_faces)
        ]
    return replace(keeper, meshes=tuple(meshes), name="Player")
