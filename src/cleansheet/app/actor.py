"""A character on a page, posed every frame."""

import base64
from dataclasses import replace

import numpy as np
import viser

from cleansheet.app import bridge
from cleansheet.formats import encode
from cleansheet.motion.character import Character, Material
from cleansheet.motion.clip import Pose
from cleansheet.motion.skeleton import Skeleton
from cleansheet.render.mannequin import mannequin

Color = tuple[int, int, int]
_GHOST_OPACITY = 0.4


class Actor:
    """Draws `character` (a mannequin for a bare skeleton) under the scene node `name`.

    A `ghost` is see-through and all of that colour. The browser does the skinning, with the character's
    own materials and textures, so a pose is one short message.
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
        self.character = drawn = mannequin(character) if isinstance(character, Skeleton) else character
        if ghost:
            red, green, blue = ((channel / 255) ** 2.2 for channel in ghost)
            glow = (0.5 * red, 0.5 * green, 0.5 * blue)
            tint = Material(color=(red, green, blue, _GHOST_OPACITY), emissive=glow, alpha_mode="BLEND")
            drawn = replace(drawn, meshes=tuple(replace(mesh, material=tint) for mesh in drawn.meshes))
        self._server, self._skin = server, f"{name}/skin"
        self._node = server.scene.add_frame(name, show_axes=False)
        model = encode((), ".glb", character=replace(drawn, original=None))
        server.scene.add_glb(self._skin, model, cast_shadow=not ghost, receive_shadow=False)
        self._send(None)

    @property
    def visible(self) -> bool:
        return self._node.visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._node.visible = visible

    def pose(self, pose: Pose) -> None:
        """Show `pose`, which is on the character's skeleton."""
        values = np.concatenate((pose.translations, pose.rotations), axis=1, dtype="<f4")
        self._send(base64.b64encode(values.tobytes()).decode())

    def remove(self) -> None:
        self._send(None)
        self._node.remove()

    def _send(self, packed: str | None) -> None:
        bridge.call(self._server, "pose", self._skin, packed, key=self._skin)
