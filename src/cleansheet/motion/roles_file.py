"""The TOML file that says which joint plays a role, where the automatic mapping is wrong or fails."""

from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

from cleansheet.errors import InputError
from cleansheet.files import PathLike, read_toml
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.mapping import find_roles
from cleansheet.motion.skeleton import Skeleton

VERSION = 1
_SPELLINGS = {role.lower(): role for role in h.ROLES}

_Rigged = TypeVar("_Rigged", bound=Skeleton | Clip | Character)


def with_roles(rigged: _Rigged, path: PathLike) -> _Rigged:
    """A skeleton, clip or character with the roles that a TOML file gives. The rest are as they were."""
    if isinstance(rigged, Skeleton):
        return cast(_Rigged, _mapped(rigged, path))
    owner: Clip | Character = rigged
    return cast(_Rigged, replace(owner, skeleton=_mapped(owner.skeleton, path)))


def _mapped(skeleton: Skeleton, path: PathLike) -> Skeleton:
    given = read_roles(path)
    taken = {name.casefold() for name in given.values()}
    known = {role: name for role, name in (skeleton.roles or {}).items() if name.casefold() not in taken}
    try:
        return replace(skeleton, roles=find_roles(skeleton, known | given))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def roles_beside(path: PathLike) -> Path | None:
    """`hero.roles.toml` for `hero.glb`, if there is such a file."""
    file = Path(path).with_suffix(".roles.toml")
    return file if file.is_file() else None


def read_roles(path: PathLike) -> dict[str, str]:
    """Role to joint name, from lines such as `LeftHand = "wrist.L"`, bare or under `[roles]`."""
    example = 'Each line should read like LeftHand = "wrist.L".'
    table = read_toml(path, example)
    if str(version := table.pop("version", VERSION)) != str(VERSION):
        raise InputError(f"{path} has version {version!r}, and this cleansheet reads {VERSION}. Upgrade it.")
    nested = table.pop("roles") if isinstance(table.get("roles"), dict) else {}
    roles = {}
    for key, name in [*table.items(), *nested.items()]:
        role = _SPELLINGS.get(key.replace("_", "").lower(), key)
        if not isinstance(name, str):
            raise InputError(f"{path}: {key} must be a joint's name in quotes. {example}")
        if role in roles:
            raise InputError(f"{path} gives {role} twice. Keep one.")
        roles[role] = name
    if not roles:
        raise InputError(f"{path} gives no roles. {example}")
    return roles
