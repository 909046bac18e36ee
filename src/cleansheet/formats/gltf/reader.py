"""Reading glTF and GLB."""

import warnings
from pathlib import Path

from cleansheet.errors import InputError, InputWarning
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats import detect, limits
from cleansheet.formats.asset import Asset
from cleansheet.formats.gltf.document import parse
from cleansheet.formats.gltf.original import keep
from cleansheet.formats.gltf.read_animations import read_clips, targets
from cleansheet.formats.gltf.read_meshes import read_meshes
from cleansheet.formats.gltf.scene import read_scene
from cleansheet.formats.gltf.storage import Storage
from cleansheet.formats.space import Units, rebase
from cleansheet.motion.character import Character


def read_gltf(
    path: PathLike, *, units: Units | None = None, up: str | None = None, fps: float | None = None
) -> Asset:
    """A glTF file's skeleton, meshes and animations. `fps` is the rate at which curves are sampled."""
    data = read_bytes(path)
    document, binary = parse(data, path)
    storage = Storage(binary, len(data))
    limits.TAKES.check(len(document.get("animations", list, [])), path)
    animations = [(animation, targets(animation)) for animation in document.children("animations")]
    scene = read_scene(document, {node for _, samplers in animations for node, _ in samplers})
    skeleton, meshes = scene.tree.skeleton, read_meshes(scene, storage)
    takes, character = read_clips(animations, scene, storage, fps), None
    if meshes:
        try:
            original = keep(document, storage, scene, meshes, takes if fps is None else {})
        except InputError as error:  # The fault is in a part that playing him does not need.
            original = None
            warnings.warn(
                f"{error} Exports will hold only plain meshes and materials.", InputWarning, stacklevel=2
            )
        character = Character(skeleton, meshes, name=Path(path).stem, original=original)
    asset = Asset(skeleton, character, tuple(takes.values()))
    if units is None:
        own = document.child("asset").fields.get("generator") == "cleansheet"
        units = 1.0 if own else detect.mistaken_metres(skeleton)
        if units != 1.0:
            message = f"{path} holds a person of an impossible size, so one unit is read as {units:g} m."
            warnings.warn(f"{message} Give --units m to keep the size.", InputWarning, stacklevel=2)
    return rebase(asset, units=units, up="y" if up is None else up)
