"""A character on a page, posed every frame."""

import numpy as np
import viser

from cleansheet.motion.character import Character, skin
from cleansheet.motion.clip import Pose
from cleansheet.motion.skeleton import Skeleton
from cleansheet.render.mannequin import mannequin

Color = tuple[int, int, int]
_GHOST_OPACITY = 0.35


class Actor:
    """Draws `character` (a mannequin for a bare skeleton) under the scene node `name`.

    A `ghost` is see-through and all of that colour.
    """

    def __init__(
        self,
        server: viser.ViserServer,
        name: str,
        character: Character | Skeleton,
        *,
        ghost: Color | None = None,
    ) -> None:
        if isinstance(character, Character) and not character.meshes:
            character = character.skeleton
        self.character = mannequin(character) if isinstance(character, Skeleton) else character
        self._server = server
        self._node = server.scene.add_frame(name, show_axes=False)
        self._meshes = [
            server.scene.add_mesh_simple(
                f"{name}/{index}",
                mesh.vertices,
                mesh.faces,
                color=ghost or np.array(mesh.material.color[:3]) ** (1 / 2.2),
                opacity=_GHOST_OPACITY if ghost else None,
                cast_shadow=not ghost,
            )
            for index, mesh in enumerate(self.character.meshes)
        ]

    @property
    def visible(self) -> bool:
        return self._node.visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._node.visible = visible

    def pose(self, pose: Pose) -> None:
        """Show `pose`, which is on the character's skeleton."""
        with self._server.atomic():
            for handle, (vertices, _) in zip(self._meshes, skin(self.character, pose), strict=True):
                handle.vertices = vertices.astype(np.float32)

    def remove(self) -> None:
        self._node.remove()
