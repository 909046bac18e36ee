"""The ground on a page, at dusk. All beyond the pitch is unlit, which costs a slow graphics card least."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import viser

from cleansheet.app.stage import add_lights
from cleansheet.football.goal import Goal
from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.write_meshes import add_mesh
from cleansheet.geometry.surfaces import loft
from cleansheet.motion.character import Mesh
from cleansheet.motion.props import rigid_mesh
from cleansheet.render import scenery, stadium, textures

_SKY_RADIUS, _TURF_TILE = 300.0, 5.5  # m
_JUMP, _JUMPS, _CHEERING = 0.2, 2.2, 2.6  # m, to the second, and s


class Ground:
    def __init__(self, server: viser.ViserServer, goal: Goal) -> None:
        scene = server.scene
        add_lights(server, shadows=False)  # The page casts its own: viser's end 20 m from the camera.
        markings, frame, _ = scenery.goal_meshes(goal)
        scene.add_glb("/stadium/pitch", model([*_grass(), markings]), cast_shadow=False)
        scene.add_glb("/stadium/goal", model([frame]), receive_shadow=False)
        parts = {"stands": [*stadium.stands(), _sky()]}
        parts |= {f"crowd{index}": [mesh] for index, mesh in enumerate(stadium.crowds())}
        _, *self._crowds = (
            scene.add_glb(
                f"/stadium/{name}", model(meshes, lit=False), cast_shadow=False, receive_shadow=False
            )
            for name, meshes in parts.items()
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
    return replace(rigid_mesh([surface], stadium.painted("Sky", textures.sky())), uvs=uvs)
