"""A floodlit ground at dusk. All beyond the pitch is unlit, which costs a slow graphics card least."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import viser
from numpy.typing import ArrayLike

from cleansheet.app.game import textures
from cleansheet.app.stage import add_lights
from cleansheet.football.goal import Goal
from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.write_meshes import add_mesh
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import Surface, loft
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import rigid_mesh
from cleansheet.render import scenery
from cleansheet.render.stadium import BOARDS_Z

# Metres. A stand is modelled facing +Z with its boards at z = 0, and then turned into place.
_STANDS = (
    ((0.0, 0.0, BOARDS_Z), 0.0),
    ((0.0, 0.0, 70.0), 180.0),
    ((-37.0, 0.0, 32.25), 90.0),
    ((37.0, 0.0, 32.25), -90.0),
)
_HALF = 40.0
_BOARD_HEIGHT, _WALKWAY, _WALL = 0.8, 4.5, 1.15
_ROWS, _RISE, _TREAD, _SEAT = 13, 0.34, 0.8, 0.5
_FASCIA = 0.55
_MASTS, _MAST_HEIGHT, _GLARE = (-9.5, 9.5, -30.0, 30.0), 9.3, 3.6
_SKY_RADIUS, _TURF_TILE = 300.0, 5.5
_JUMP, _JUMPS, _CHEERING = 0.2, 2.2, 2.6  # m, to the second, and s


class Stadium:
    def __init__(self, server: viser.ViserServer, goal: Goal) -> None:
        scene = server.scene
        add_lights(server, shadows=False)  # The page casts its own: viser's end 20 m from the camera.
        markings, frame, _ = scenery.goal_meshes(goal)
        scene.add_glb("/stadium/pitch", model([*_grass(), markings]), cast_shadow=False)
        scene.add_glb("/stadium/goal", model([frame]), receive_shadow=False)
        _, *self._crowds = (
            scene.add_glb(
                f"/stadium/{name}", model(meshes, lit=False), cast_shadow=False, receive_shadow=False
            )
            for name, meshes in {"stands": [*_stands(), _sky()], **_crowds()}.items()
        )

    def cheer(self, since: float | None) -> None:
        """Show the crowd `since` seconds after a goal, or at rest."""
        for index, crowd in enumerate(self._crowds):
            height = 0.0
            if since is not None and 0.0 < since < _CHEERING:
                fading = math.sin(math.pi * since / _CHEERING) ** 0.5
                height = (
                    _JUMP * fading * abs(math.sin(math.pi * (_JUMPS * since + index / len(self._crowds))))
                )
            crowd.position = (0.0, height, 0.0)


def model(meshes: Sequence[Mesh], *, lit: bool = True) -> bytes:
    """A GLB of meshes that follow no skeleton."""
    builder = Builder()
    node = builder.add("nodes", {"mesh": add_mesh(builder, "Model", meshes, slots=None)})
    builder.json["scene"] = builder.add("scenes", {"nodes": [node]})
    if not lit:
        builder.json["extensionsUsed"] = ["KHR_materials_unlit"]
        for material in builder.json["materials"]:
            material["extensions"] = {"KHR_materials_unlit": {}}
    return builder.glb()


def _grass() -> list[Mesh]:
    turf = {"color": textures.turf()}
    return [
        replace(mesh, uvs=mesh.vertices[:, ::2] / _TURF_TILE, material=replace(mesh.material, textures=turf))
        for mesh in scenery.grass()
    ]


def _sky() -> Mesh:
    around, up = np.meshgrid(np.linspace(0.0, 1.0, 33), np.linspace(-0.02, 1.0, 18))
    bearing, elevation = 2.0 * np.pi * around, np.radians(90.0) * up
    points = np.stack([np.sin(bearing), np.tan(0.999 * elevation), np.cos(bearing)], axis=-1)
    surface = loft(_SKY_RADIUS * np.cos(0.999 * elevation)[..., None] * points)
    uvs = np.stack([2.0 * around, np.clip(1.0 - 1.6 * up, 0.004, 0.996)], axis=-1).reshape(-1, 2)
    return replace(rigid_mesh([surface], _painted("Sky", textures.sky())), uvs=uvs)


def _stands() -> list[Mesh]:
    back, top = -_WALKWAY - _ROWS * _TREAD, _WALL + _ROWS * _RISE + 0.75
    terrace = [
        _wall(0.0, _WALL, -_WALKWAY),
        _wall(_WALL, top, -_WALKWAY, top_z=back - 2.5),
        _wall(top, top + _FASCIA, back - 2.5),
    ]
    roof = [_wall(top, top + _FASCIA, back)]
    roof += [_wall(top, _MAST_HEIGHT, back - 0.1, x=(x - 0.09, x + 0.09)) for x in _MASTS]
    trim = [_wall(top + 0.2, top + 0.27, back + 0.05)]
    low, high = _MAST_HEIGHT - _GLARE, _MAST_HEIGHT + _GLARE
    lamps = [_wall(low, high, back + 0.2, x=(x - _GLARE, x + _GLARE)) for x in _MASTS]
    repeats = _HALF / (16 * _BOARD_HEIGHT)
    return [
        _in_every_stand(terrace, Material(name="Terrace", color=(0.008, 0.011, 0.024, 1.0))),
        _in_every_stand(roof, Material(name="Roof", color=(0.016, 0.022, 0.05, 1.0))),
        _in_every_stand(trim, Material(name="Trim", color=(0.15, 0.75, 0.45, 1.0))),
        _in_every_stand(
            [_wall(0.0, _BOARD_HEIGHT, 0.0)],
            _painted("Boards", textures.boards()),
            _window(0.25 - repeats, 0.25 + repeats, 0.0, 1.0),
        ),
        _in_every_stand(
            lamps, _painted("Lamps", textures.floodlight(), "BLEND"), _window(0.0, 1.0, 0.0, 1.0) * len(lamps)
        ),
    ]


def _crowds() -> dict[str, list[Mesh]]:
    """Alternate rows, so that they can jump out of step."""
    rng, people = np.random.default_rng(0), _painted("Crowd", textures.crowd(), "MASK")
    repeats, crowds = 2.0 * _HALF / (_SEAT * textures.CROWD_SEATS), {}
    for first in range(2):
        rows, uvs = [], []
        for row in range(first, _ROWS, 2):
            seat = _WALL + row * _RISE - 0.25
            rows.append(_wall(seat, seat + 2.0 * _SEAT, -_WALKWAY - 0.05 - row * _TREAD))
            left, strip = rng.random(), row % textures.CROWD_ROWS
            uvs += _window(
                left, left + repeats, strip / textures.CROWD_ROWS, (strip + 0.97) / textures.CROWD_ROWS
            )
        crowds[f"crowd{first}"] = [_in_every_stand(rows, people, uvs)]
    return crowds


def _painted(name: str, picture: bytes, alpha_mode: str = "OPAQUE") -> Material:
    white = (1.0, 1.0, 1.0, 1.0)
    return Material(
        name=name, color=white, textures={"color": picture}, alpha_mode=alpha_mode, double_sided=True
    )


def _wall(
    low: float, high: float, z: float, *, top_z: float | None = None, x: tuple[float, float] = (-_HALF, _HALF)
) -> Surface:
    far = z if top_z is None else top_z
    return scenery.quad([(x[0], low, z), (x[1], low, z), (x[1], high, far), (x[0], high, far)])


def _window(left: float, right: float, top: float, bottom: float) -> list[tuple[float, float]]:
    """The part of a picture that a `_wall` shows."""
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _in_every_stand(parts: Sequence[Surface], material: Material, uvs: ArrayLike | None = None) -> Mesh:
    def placed(points: Floats, place: ArrayLike, degrees: float) -> Floats:
        return np.add(
            quaternions.rotate(quaternions.from_rotvec((0.0, math.radians(degrees), 0.0)), points), place
        )

    mesh = rigid_mesh(
        [(placed(points, *stand), faces) for stand in _STANDS for points, faces in parts], material
    )
    return replace(mesh, uvs=None if uvs is None else np.tile(uvs, (len(_STANDS), 1)))
