"""A file's units and up axis, and the change from them to metres with Y up."""

import math
from dataclasses import replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.formats.asset import Asset
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints, seal
from cleansheet.motion.character import Mesh, matrices
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

Units = str | float
"""A name in `UNITS`, or metres per unit."""

UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}
"""Metres per unit. CMU's files hold inches times 0.45, as their ASF headers say."""

_SPELLINGS = {
    name + ending: short
    for prefix, short in (("", "m"), ("deci", "dm"), ("centi", "cm"), ("milli", "mm"))
    for name in (prefix + "metre", prefix + "meter")
    for ending in ("", "s")
} | {"inch": "in", "inches": "in", "foot": "ft", "feet": "ft"}
_HALF = math.sqrt(0.5)
TO_Y_UP = {
    "y": (0.0, 0.0, 0.0, 1.0),
    "z": (-_HALF, 0.0, 0.0, _HALF),
    "x": (0.0, 0.0, _HALF, _HALF),
    "-y": (0.0, 0.0, 1.0, 0.0),
    "-z": (_HALF, 0.0, 0.0, _HALF),
    "-x": (0.0, 0.0, -_HALF, _HALF),
}
"""The rotation that stands each up axis along +Y."""


def metres_per_unit(units: Units) -> float:
    """`units` as a number."""
    name = str(units).strip().lower()
    try:
        size = UNITS.get(_SPELLINGS.get(name, name)) or float(name)
    except ValueError:
        size = math.nan
    if not 1e-9 <= size <= 1e9:
        raise InputError(f"Units must be {', '.join(UNITS)} or the metres in one unit, not {units!r}.")
    return size


def up_axis(up: str) -> str:
    """`up` as a key of `TO_Y_UP`."""
    name = str(up).strip().lower().removeprefix("+")
    if name not in TO_Y_UP:
        raise InputError(f"The up axis must be one of {', '.join(TO_Y_UP)}, not {up!r}.")
    return name


def rebase(asset: Asset, *, units: Units, up: str) -> Asset:
    """An asset that was built in its file's own `units` and `up` axis, in metres with Y up.

    Only roots are turned, so every other joint keeps the local axes that its author gave it.
    """
    size, up = metres_per_unit(units), up_axis(up)
    if size == 1.0 and up == "y":
        return replace(asset, units=size, up=up)
    old, turn = asset.skeleton, np.array(TO_Y_UP[up])
    offsets, rotations = _moved(old.parents, old.offsets, old.rotations, size, up)
    flesh = old.flesh and {name: size * ball for name, ball in old.flesh.items()}
    skeleton = replace(old, offsets=offsets, rotations=rotations, tips=size * old.tips, flesh=flesh)
    character, clips = asset.character, {clip: _moved_clip(clip, skeleton, size, up) for clip in asset.clips}
    if character is not None:
        from cleansheet.formats.gltf.original import carried_over  # Reading BVH need not wait for glTF.

        meshes = tuple(_moved_mesh(mesh, size, turn) for mesh in character.meshes)
        moved = matrices(np.zeros(3), turn) @ np.diag((size, size, size, 1.0))
        character = carried_over(
            character, replace(character, skeleton=skeleton, meshes=meshes), moved=moved, takes=clips
        )
    return replace(
        asset, skeleton=skeleton, character=character, clips=tuple(clips.values()), units=size, up=up
    )


def turn_in_place(parents: Ints, places: Floats, turns: Floats, up: str) -> None:
    """Stand `up` along +Y, in local translations and rotations that nothing else holds yet."""
    if up != "y":
        roots = parents < 0
        places[..., roots, :] = quaternions.rotate(TO_Y_UP[up], places[..., roots, :])
        turns[..., roots, :] = quaternions.multiply(TO_Y_UP[up], turns[..., roots, :])


def _moved(parents: Ints, places: Floats, turns: Floats, size: float, up: str) -> tuple[Floats, Floats]:
    places, turns = size * places, turns if up == "y" else turns.copy()
    turn_in_place(parents, places, turns, up)
    return seal(places), seal(turns)


def _moved_clip(clip: Clip, skeleton: Skeleton, size: float, up: str) -> Clip:
    translations, rotations = _moved(skeleton.parents, clip.translations, clip.rotations, size, up)
    return replace(clip, skeleton=skeleton, translations=translations, rotations=rotations)


def _moved_mesh(mesh: Mesh, size: float, turn: Floats) -> Mesh:
    binds = mesh.inverse_binds
    if binds is not None:
        binds = binds @ matrices(np.zeros(3), quaternions.inverse(turn))
        binds[:, :3, 3] *= size
    return replace(
        mesh,
        vertices=quaternions.rotate(turn, size * mesh.vertices),
        normals=None if mesh.normals is None else quaternions.rotate(turn, mesh.normals),
        inverse_binds=binds,
    )
