"""Writing clips and characters in the format that an extension names."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike, write_bytes
from cleansheet.formats.prop import Prop
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip

WRITABLE = (".bvh", ".glb", ".gltf")


def write(
    clips: Clip | Sequence[Clip],
    path: PathLike,
    *,
    character: Character | None = None,
    props: Sequence[Prop] = (),
    keep_takes: bool = False,
) -> None:
    """Write a file whole or not at all, in the format of its extension. See `encode`."""
    try:
        data = encode(clips, Path(path).suffix, character=character, props=props, keep_takes=keep_takes)
    except InputError as error:
        raise InputError(f"Cannot write {path}. {error}") from error
    write_bytes(path, data)


def encode(
    clips: Clip | Sequence[Clip],
    suffix: str,
    *,
    character: Character | None = None,
    props: Sequence[Prop] = (),
    keep_takes: bool = False,
) -> bytes:
    """The bytes of a file of the kind `suffix`, such as ".glb".

    glTF gets a named animation for each clip, the meshes of `character`, and a node for each prop. A prop
    that moves differently in each clip is given once for each, under one name and in the clips' order.
    BVH holds the joints of one clip and nothing else.

    A character from glTF or VRM is written into his own document. With `keep_takes` its animations follow
    `clips` and its nodes keep their scales. Without, the joints' nodes are rigid and in metres.
    """
    takes = (clips,) if isinstance(clips, Clip) else tuple(clips)
    if (kind := "." + suffix.lower().removeprefix(".")) not in WRITABLE:
        raise InputError(f"The name must end in one of {', '.join(WRITABLE)}.")
    if kind == ".bvh":
        from cleansheet.formats.bvh.writer import encode_bvh

        if len(takes) != 1:
            raise InputError(f"BVH holds one clip, not {len(takes)}. Choose one with --take, or write GLB.")
        return encode_bvh(takes[0])

    from cleansheet.formats.gltf.writer import build_gltf

    if character is None:
        if not takes:
            raise InputError("There is nothing to write. Give a clip or a character.")
        character = Character(takes[0].skeleton, ())
    skeleton = character.skeleton
    for clip in takes:
        if clip.skeleton.names != skeleton.names or not np.array_equal(
            clip.skeleton.parents, skeleton.parents
        ):
            raise InputError(
                f"Clip {clip.name!r} is for another skeleton than the file's. Retarget it first."
            )
    document = build_gltf(takes, character, props, keep_takes=keep_takes)
    return document.glb() if kind == ".glb" else document.gltf()


def make_folder(folder: PathLike) -> None:
    """With any that are missing above it."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another place."
        ) from error
