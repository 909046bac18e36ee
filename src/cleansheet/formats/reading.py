"""Reading any supported file by its extension. Each reader is imported when first needed."""

from dataclasses import replace
from pathlib import Path

from cleansheet.errors import InputError, require_number
from cleansheet.files import PathLike
from cleansheet.formats.asset import Asset
from cleansheet.formats.space import Units, metres_per_unit, up_axis
from cleansheet.messages import about
from cleansheet.motion.character import Character, fleshed
from cleansheet.motion.clip import Clip
from cleansheet.motion.roles_file import roles_beside, with_roles

READABLE = (".bvh", ".glb", ".gltf", ".vrm", ".fbx", ".amc", ".asf")
ANIMATED = tuple(suffix for suffix in READABLE if suffix != ".asf")
"""The kinds of file that can hold motion."""


def read_asset(
    path: PathLike,
    *,
    units: Units | None = None,
    up: str | None = None,
    fps: float | None = None,
    skeleton: PathLike | None = None,
    roles: PathLike | None = None,
) -> Asset:
    """Everything in a file, in metres with Y up.

    `units` and `up` override what the file states or suggests. `fps` is the rate at which the frames of
    BVH and AMC play, and at which the curves of glTF and FBX are sampled. `skeleton` names an AMC's ASF.
    `roles` is a TOML file of humanoid roles; `NAME.roles.toml` beside the file is used without asking.
    """
    units = None if units is None else metres_per_unit(units)
    up = None if up is None else up_axis(up)
    fps = None if fps is None else require_number("fps", fps, low=1e-3, high=1e6)
    suffix = Path(path).suffix.lower()
    if suffix == ".c3d":
        raise InputError(
            f"{path} is C3D, which holds markers and no skeleton. Make a clip of it with `cleansheet solve`."
        )
    if suffix not in READABLE:
        raise InputError(f"{path} is not a kind of file that cleansheet reads. Use {', '.join(READABLE)}.")
    if skeleton is not None and suffix != ".amc":
        raise InputError(f"{path} has its own skeleton. Only an AMC file takes one: leave --skeleton out.")
    with about(path):
        asset = _read(path, suffix, units, up, fps, skeleton)
    mapped = fleshed(asset.character).skeleton if asset.character else asset.skeleton
    if (roles := roles or roles_beside(path)) is not None:
        mapped = with_roles(mapped, roles)
    if mapped is asset.skeleton:
        return asset
    return replace(
        asset,
        skeleton=mapped,
        character=asset.character and replace(asset.character, skeleton=mapped),
        clips=tuple(replace(clip, skeleton=mapped) for clip in asset.clips),
    )


def load(
    path: PathLike,
    *,
    take: str | int | None = None,
    units: Units | None = None,
    up: str | None = None,
    fps: float | None = None,
    skeleton: PathLike | None = None,
    roles: PathLike | None = None,
) -> Clip:
    """One animation of a file: the first, or `take` by name or index. Other options are `read_asset`'s."""
    return choose_take(
        read_asset(path, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles), take, path
    )


def load_character(path: PathLike, *, units: Units | None = None, up: str | None = None) -> Character:
    """The meshes of a file, on their skeleton."""
    character = read_asset(path, units=units, up=up).character
    if character is None:
        raise InputError(
            f"{path} has a skeleton but no mesh. Export the character with its skin, as GLB or FBX."
        )
    return character


def choose_take(asset: Asset, take: str | int | None, source: PathLike) -> Clip:
    """The clip called `take`, in any case, or at that index from 0. With None it is the first."""
    if not asset.clips:
        raise InputError(f"{source} has no animation. Export it with one, or use it as a character.")
    names, wanted = [clip.name for clip in asset.clips], "0" if take is None else str(take)
    indices = [str(index) for index in range(len(names))]
    choices = [(names, wanted), ([name.casefold() for name in names], wanted.casefold())]
    for keys, key in [*(choices if isinstance(take, str) else []), (indices, wanted)]:
        if key in keys:
            return asset.clips[keys.index(key)]
    raise InputError(f"{source} has no animation {take!r}. Choose one of {', '.join(map(repr, names))}.")


def motion_files(folder: Path) -> list[Path]:
    """The `ANIMATED` files in `folder` and below it, in order. Hidden ones are left out."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in ANIMATED
        and not file.is_dir()
        and not any(part.startswith((".", "__MACOSX")) for part in file.relative_to(folder).parts)
    ]


def _read(
    path: PathLike, suffix: str, units: Units | None, up: str | None, fps: float | None, asf: PathLike | None
) -> Asset:
    if suffix == ".bvh":
        from cleansheet.formats.bvh.reader import read_bvh

        return read_bvh(path, units=units, up=up, fps=fps)
    if suffix == ".fbx":
        from cleansheet.formats.fbx.reader import read_fbx

        return read_fbx(path, units=units, up=up, fps=fps)
    if suffix in (".amc", ".asf"):
        from cleansheet.formats.acclaim.amc import read_amc, read_asf

        if suffix == ".asf":
            return read_asf(path, units=units, up=up)
        return read_amc(path, units=units, up=up, fps=fps, skeleton=asf)
    from cleansheet.formats.gltf.reader import read_gltf

    return read_gltf(path, units=units, up=up, fps=fps)
