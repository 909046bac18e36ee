"""The document that a character was read from, kept so that he can be written back as he came."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats.gltf.compression import meshopt_of
from cleansheet.formats.gltf.document import Item
from cleansheet.formats.gltf.scene import Scene
from cleansheet.formats.gltf.storage import Storage
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.character import Character, Mesh
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

ADDED = -1
"""In `Original.nodes`: a root joint that the document does not have."""
_UNIFORM = 0.01  # Share by which a node's scale may differ between axes, and not visibly shear its children.


@dataclass(frozen=True, eq=False, repr=False)
class Original:
    """A whole glTF document, with no need of the files that it came from."""

    text: str
    """Its JSON."""
    views: tuple[bytes, ...]
    """The bytes of each buffer view, still packed if they were."""
    pictures: dict[int, bytes]
    """The images that had a URI, by index."""
    binds: tuple[Floats, ...]
    """Each skin's inverse bind matrices."""
    drawn: frozenset[int]
    """The accessors of its meshes, which an animation may share."""
    nodes: tuple[int, ...]
    """The node of each joint."""
    turns_cleanly: bool
    """Whether no joint's node has a parent that is scaled unevenly, under which it would shear."""
    takes: dict[int, Clip]
    """What was read from each animation, by index."""
    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    """With `skeleton`: the character that the document holds."""
    placement: Floats
    """(4, 4): the turn and the uniform scale from the document's world to the character's."""

    def is_elaborate(self) -> bool:
        """Whether it holds what a `Character` does not: morphs, vertex colours, extensions or a credit."""
        return any(f'"{key}":' in self.text for key in ("targets", "COLOR_0", "extensionsUsed", "copyright"))

    def animation_of(self, clip: Clip) -> int | None:
        """The animation that `clip` was read from, if it has not been changed since."""
        for index, take in self.takes.items():
            same = clip.rotations is take.rotations and clip.translations is take.translations
            if same and clip.scales is take.scales and clip.fps == take.fps:
                return index
        return None


def original_of(character: Character) -> Original | None:
    """The character's document, unless he has none, or his meshes or joints were changed since."""
    original = character.original
    if not isinstance(original, Original) or character.meshes != original.meshes:
        return None
    now, then = character.skeleton, original.skeleton
    same = (
        np.array_equal(getattr(now, key), getattr(then, key)) for key in ("parents", "offsets", "rotations")
    )
    return original if now.names == then.names and all(same) else None


def carried_over(
    before: Character,
    after: Character,
    *,
    moved: Floats | None = None,
    takes: Mapping[Clip, Clip] | None = None,
) -> Character:
    """`after` with the document of `before`, from whom he differs by the matrix `moved` or by a new root.

    `takes` gives what the clips that were read with him have become.
    """
    if (original := original_of(before)) is None:
        return after
    kept = replace(
        original,
        nodes=(ADDED,) * (len(after.skeleton) - len(before.skeleton)) + original.nodes,
        takes={index: (takes or {}).get(take, take) for index, take in original.takes.items()},
        skeleton=replace(after.skeleton, roles=original.skeleton.roles),
        meshes=after.meshes,
        placement=original.placement if moved is None else moved @ original.placement,
    )
    return replace(after, original=kept)


def keep(
    document: Item, storage: Storage, scene: Scene, meshes: tuple[Mesh, ...], takes: dict[int, Clip]
) -> Original:
    """Take in all that the document refers to. A picture that cannot be had keeps its address."""
    for key in ("accessors", "animations", "buffers", "materials", "meshes", "scenes", "textures"):
        document.children(key)  # They will be added to, so each must be a list of objects.
    pictures = {}
    for index, image in enumerate(document.children("images")):
        if "uri" in image:
            with contextlib.suppress(InputError):
                pictures[index] = storage.picture(image)
    try:
        text = json.dumps(_without_embedded(document, pictures), allow_nan=False)
    except ValueError as error:
        raise InputError(f"{document.source} holds a value that is not a number. Export it again.") from error
    views = tuple(storage.copy(meshopt_of(view) or view) for view in document.children("bufferViews"))
    binds = tuple(storage.binds(skin) for skin in document.children("skins"))
    drawn = frozenset(
        attributes.index(name, "accessors")
        for mesh in document.children("meshes")
        for primitive in mesh.children("primitives")
        for attributes in (primitive.child("attributes"), *primitive.children("targets"))
        for name in attributes.fields
    )
    above = [scene.parents[node] for node in scene.joints if scene.parents[node] >= 0]
    sizes = np.linalg.svd(scene.world[above, :3, :3], compute_uv=False)
    cleanly = bool((sizes[:, 2] > (1.0 - _UNIFORM) * sizes[:, 0]).all())
    return Original(
        text,
        views,
        pictures,
        binds,
        drawn,
        tuple(scene.joints),
        cleanly,
        takes,
        scene.tree.skeleton,
        meshes,
        np.eye(4),
    )


def _without_embedded(document: Item, pictures: dict[int, bytes]) -> dict[str, object]:
    root = {
        key: value for key, value in document.fields.items() if key != "buffers" and value not in (None, [])
    }
    if pictures:
        root["images"] = [
            {key: value for key, value in image.fields.items() if key != "uri" or index not in pictures}
            for index, image in enumerate(document.children("images"))
        ]
    return root
