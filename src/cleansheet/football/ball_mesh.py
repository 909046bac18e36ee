"""The ball as it is drawn: twelve dark pentagons, twenty white hexagons and the seams between."""

import itertools
from dataclasses import replace
from functools import cache

import numpy as np

from cleansheet.football.ball import RADIUS
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import Surface, loft, unit
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import rigid_mesh

_WHITE = Material(name="Ball", color=(0.9, 0.9, 0.88, 1.0), roughness=0.4)
_DARK = Material(name="BallPatches", color=(0.012, 0.014, 0.025, 1.0), roughness=0.4)
_SEAM = Material(name="BallSeams", color=(0.35, 0.35, 0.36, 1.0))
_PANEL = 0.955  # Share of the way from a panel's middle to its edge at which the seam starts.


@cache
def ball_meshes() -> tuple[Mesh, ...]:
    """A football centred at the origin, bound to joint 0."""
    pentagons, hexagons = _panels()
    meshes = (
        rigid_mesh([_band(panel, (_PANEL, 0.5, 0.0)) for panel in hexagons], _WHITE),
        rigid_mesh([_band(panel, (_PANEL, 0.5, 0.0)) for panel in pentagons], _DARK),
        rigid_mesh([_band(panel, (1.0, _PANEL)) for panel in pentagons + hexagons], _SEAM),
    )
    return tuple(replace(mesh, normals=unit(mesh.vertices)) for mesh in meshes)


def _panels() -> tuple[list[Floats], list[Floats]]:
    """The faces of an icosahedron whose corners are cut off a third of the way along each edge."""
    golden = (1.0 + 5.0**0.5) / 2.0
    tips = np.array([np.roll((0.0, a, b * golden), k) for a in (-1, 1) for b in (-1, 1) for k in range(3)])
    joined = np.isclose(np.linalg.norm(tips[:, None] - tips, axis=2), 2.0)
    pentagons = [2.0 * tip + tips[near] for tip, near in zip(tips, joined, strict=True)]
    hexagons = [
        np.array([2.0 * tips[a] + tips[b] for a, b in itertools.permutations(face, 2)])
        for face in itertools.combinations(range(len(tips)), 3)
        if all(joined[pair] for pair in itertools.combinations(face, 2))
    ]
    return pentagons, hexagons


def _band(corners: Floats, shares: tuple[float, ...]) -> Surface:
    """The part of a panel between outlines drawn at `shares` of its size."""
    middle = corners.mean(axis=0)
    spokes = corners - middle
    spokes = spokes[np.argsort(np.arctan2(spokes @ np.cross(unit(middle), spokes[0]), spokes @ spokes[0]))]
    outline = np.stack([spokes, (spokes + np.roll(spokes, -1, axis=0)) / 2.0], axis=1).reshape(-1, 3)
    points, faces = loft(middle + np.array(shares)[:, None, None] * outline)
    return RADIUS * unit(points), faces
