"""From an FBX file to an asset."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cleansheet import files
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.formats import limits, space
from cleansheet.formats.asset import Asset
from cleansheet.formats.fbx import ascii, binary
from cleansheet.formats.fbx.materials import Materials
from cleansheet.formats.fbx.meshes import BINDS, Shape, bind_pose, find_shapes, influences, split
from cleansheet.formats.fbx.records import SOURCE
from cleansheet.formats.fbx.scene import Item, Scene
from cleansheet.formats.fbx.takes import read_clips
from cleansheet.formats.fbx.transforms import CHANNELS, Hierarchy, geometric, relative
from cleansheet.formats.nodes import RigidTree, kept_parents, parents_first
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.character import Character, Mesh

_BONES = ("LimbNode", "Limb", "Root")


def read_fbx(
    path: files.PathLike, *, units: space.Units | None = None, up: str | None = None, fps: float | None = None
) -> Asset:
    """The skeleton, meshes and takes of an FBX file, in metres with Y up.

    `units` and `up` replace what the file states. `fps` is the rate to sample takes at, which changes
    their frames and not their speed.
    """
    size = None if units is None else space.metres_per_unit(units)
    axis = None if up is None else space.up_axis(up)
    rate = None if fps is None else require_number("fps", fps, low=1e-3)
    data = files.read_bytes(path)
    try:
        root = binary.parse(data) if data.startswith(binary.MAGIC) else ascii.parse(files.decode_text(data))
        scene = Scene.from_records(root)
        axis, facing = (axis, np.eye(4)) if axis else _axes(scene.settings)
        with np.errstate(all="ignore"):  # Whatever overflows is refused by name further on.
            asset = _asset(scene, Path(path), facing, rate)
        return space.rebase(asset, units=size or _units(scene.settings), up=axis)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _units(settings: Item) -> float:
    centimetres = settings.number("UnitScaleFactor", 1.0)
    if not 1e-6 <= centimetres <= 1e9:
        raise InputError(f"it says that a unit is {centimetres:g} cm. Give the true size with --units.")
    return centimetres / 100.0


def _axes(settings: Item) -> tuple[str, Floats]:
    """The up axis, and the matrix about it after which standing the scene up leaves its front at +Z."""
    basis = np.zeros((3, 3))
    for row, name in enumerate(("CoordAxis", "UpAxis", "FrontAxis")):
        column = settings.number(name, row)
        basis[row, int(column) if column in range(3) else row] = (
            np.sign(settings.number(name + "Sign", 1)) or 1
        )
    up = "-" * int(basis[1].sum() < 0.0) + "xyz"[np.abs(basis[1]).argmax()]
    facing = np.eye(4)
    if np.linalg.det(basis):
        facing[:3, :3] = np.round(quaternions.to_matrix(space.TO_Y_UP[up])).T @ basis
    return up, facing


def _asset(scene: Scene, path: Path, facing: Floats, fps: float | None) -> Asset:
    models, parents = _tree(scene.every("Model"))
    shapes = find_shapes(models)
    kept = _joints(models, parents, shapes)
    limits.JOINTS.check(len(kept), SOURCE)
    BINDS.check(len(kept) * sum(len(shape.model.sources("Material")) or 1 for shape in shapes), SOURCE)
    above = kept_parents(parents, kept)
    nodes = Hierarchy([models[node] for node in kept], above, frame=facing)
    tree = RigidTree.from_world([m.name for m in nodes.models], above, nodes.rest(bind_pose(scene, shapes)))
    meshes = tuple(_meshes(_visible(shapes, nodes.models, path), nodes, tree, Materials(scene, path)))
    character = Character(tree.skeleton, meshes, name=path.stem) if meshes else None
    return Asset(tree.skeleton, character, read_clips(scene, nodes, tree, fps=fps))


def _parent(model: Item) -> Item | None:
    return next((item for name, item in model.outputs if not name and item.record.name == "Model"), None)


def _tree(models: Sequence[Item]) -> tuple[list[Item], list[int]]:
    """`models` with parents first, and the index of each one's parent or -1."""
    places: dict[Item | None, int] = {model: node for node, model in enumerate(models)}
    parents = [places.get(_parent(model), -1) for model in models]
    order = parents_first(parents, SOURCE)
    return [models[node] for node in order], kept_parents(parents, order)


def _joints(models: Sequence[Item], parents: Sequence[int], shapes: Sequence[Shape]) -> list[int]:
    """The nodes that become joints: bones, what they hang from, and meshes that no bone carries."""
    skinning = {bone for shape in shapes for bone in shape.clusters}
    bones = {node for node, model in enumerate(models) if model.kind in _BONES or model in skinning}
    rigged = bool(bones)
    for node, model in enumerate(models):
        if model.kind == "Null" and (parents[node] in bones or not rigged):
            bones.add(node)  # End sites and sockets, or a whole skeleton made of locators.
    rigid = {shape.model for shape in shapes if not shape.clusters}
    loose = {
        node
        for node, model in enumerate(models)
        if model in rigid
        and (parents[node] not in bones or any(name in CHANNELS for name, _ in model.inputs))
    }
    for group in (bones, loose):
        for node in reversed(range(len(models))):
            if node in group and parents[node] >= 0:
                group.add(parents[node])
    if not bones and not loose:
        raise InputError("it has no bones and no meshes. Export it again with the character selected.")
    return sorted(bones) + sorted(loose - bones)


def _visible(shapes: Sequence[Shape], joints: Sequence[Item], path: Path) -> Sequence[Shape]:
    """Those that are not hidden, alone or in a group. A skeleton is often hidden without hiding its skin."""

    def hidden(model: Item | None) -> bool:
        while model is not None and model.number("Visibility", 1.0):
            model = _parent(model)
            if model in joints:
                return False
        return model is not None

    shown = [shape for shape in shapes if not hidden(shape.model)]
    if len(shown) < len(shapes):
        names = ", ".join([repr(shape.model.name) for shape in shapes if shape not in shown][:3])
        what = (
            f"hides meshes such as {names}, which are left out"
            if shown
            else "hides every mesh, so a game engine may show nothing"
        )
        warnings.warn(f"{path} {what}.", InputWarning, stacklevel=2)
    return shown or shapes


def _meshes(
    shapes: Sequence[Shape], nodes: Hierarchy, tree: RigidTree, materials: Materials
) -> Iterator[Mesh]:
    joints: dict[Item | None, int] = {model: joint for joint, model in enumerate(nodes.models)}
    for shape in shapes:
        model, binds = shape.model, np.tile(np.eye(4), (len(joints), 1, 1))
        if shape.clusters:
            # What a file calls a cluster's Transform leads from the mesh's node to the bone.
            for bone, cluster in shape.clusters.items():
                binds[joints[bone]] = cluster.child("Transform").matrix()
            carrier = min(joints[bone] for bone in shape.clusters)
        elif model in joints:
            carrier = joints[model]
        else:
            carrier = joints[_parent(model)]
            pair = Hierarchy([nodes.models[carrier], model], [-1, 0]).rest({})
            binds[carrier] = relative(pair[0], pair[1])
        skin = influences(shape, [joints[bone] for bone in shape.clusters], fallback=carrier)
        for mesh in split(shape, *skin, materials.on(model)):
            yield tree.bind(mesh, binds @ geometric(model))
