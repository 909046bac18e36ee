"""Making a pack, and writing its folder."""

import itertools
import json
import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cleansheet import files
from cleansheet.editing.smoothing import smoothed
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.football.goal import Goal
from cleansheet.formats.blender import fbx_from_glb
from cleansheet.formats.writing import make_folder
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.pack import joins, takes
from cleansheet.keeper.pack.cutting import Cut, cut, ends_in
from cleansheet.keeper.pack.glb import compact_glb
from cleansheet.keeper.pack.index import index_of, rounded
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.synthesis.root_bone import with_root_motion

GLB, FBX, INDEX = "keeper.glb", "keeper.fbx", "keeper.json"
SPACING = 0.45  # m

_FPS = 30.0
_PARRY_SPACING = 1.3  # times that of the catches: a parry need not close round the ball
_FEW = 0.1  # share of the shots that may beat him without a warning: the very corners do
_SWAY = 0.1  # s; a quicker move of the hips stays in an in-place clip

_Attempt = tuple[takes.Target, bool]


@dataclass(frozen=True, eq=False, repr=False)
class Pack:
    character: Character
    clips: tuple[Clip, ...]
    """On the character's skeleton, in the order of the index."""
    index: Mapping[str, Any]


def make_pack(
    keeper: Keeper | None = None,
    *,
    goal: Goal | None = None,
    spacing: float = SPACING,
    in_place: bool = False,
    root_motion: bool = False,
    seed: int = 0,
    progress: Callable[[list[_Attempt]], Iterable[_Attempt]] = iter,
) -> Pack:
    """Record `keeper`, a professional by default, against shots all over the goal.

    The catches are at most `spacing` metres apart. With `in_place` the clips' travel over the ground is
    taken out of them and put in the index, and with `root_motion` it is put on a root bone. `progress` may
    wrap the list of shots to watch it being used.
    """
    if in_place and root_motion:
        raise InputError("Clips in place have no travel for a root bone. Give --in-place or --root-motion.")
    keeper, goal = keeper or Keeper(level="pro"), goal or Goal()
    spacing = require_number("The spacing", spacing, low=0.2, high=5.0)
    spacings = {"catch": spacing, "parry": _PARRY_SPACING * spacing}
    shots = [(target, kind == "parry") for kind in spacings for target in takes.targets(goal, spacings[kind])]
    tried = [takes.saved(keeper, goal, target, hard=hard, seed=seed) for target, hard in progress(shots)]
    catches = [take for (_, hard), take in zip(shots, tried, strict=True) if take and not hard]
    between = [takes.saved(keeper, goal, at, hard=False, seed=seed) for at in _borders(catches, spacing)]
    saves = {(take.kind, take.target): take for take in (*tried, *between) if take}
    if not saves:
        raise InputError("He got a hand to no shot, so there is nothing to pack. Give him more clips.")
    beaten = sorted({target for (target, _), take in zip(shots, tried, strict=True) if take is None})
    if tried.count(None) > _FEW * len(shots):
        message = f"He did not save a shot at {len(beaten)} targets. The index lists them as unsaved."
        warnings.warn(message, InputWarning, stacklevel=2)
    cuts = cut(keeper, [*saves.values(), *takes.misses(keeper, goal, seed=seed)], fps=_FPS)
    index = index_of(keeper, goal, cuts, spacings)
    clips = [one.clip for one in cuts]
    if in_place:
        for number, (one, entry) in enumerate(zip(cuts, index["clips"], strict=True)):
            travel = _travel(one)
            clips[number], entry["travel"] = joins.moved(one.clip, -travel), rounded(travel[:, ::2])
    clips, character, root = [keeper.cast.rig.from_standard(clip) for clip in clips], keeper.character, None
    if root_motion:
        clips, character, root = with_root_motion(clips, character, paths=[_travel(one) for one in cuts])
    head = {"version": index["version"], "in_place": in_place, "root": root}
    return Pack(character, tuple(clips), head | {"unsaved": [list(at) for at in beaten]} | index)


def check_folder(folder: files.PathLike) -> None:
    files.check_folder(folder, (INDEX, GLB, FBX))


def write_pack(pack: Pack, folder: files.PathLike, *, fbx: bool = False) -> list[Path]:
    """Write the GLB and the index into `folder`, and with `fbx` an FBX, which needs Blender.

    All are made before any is written, so a failure leaves an earlier pack as it was.
    """
    check_folder(folder)
    contents = {GLB: compact_glb(pack.clips, pack.character)}
    if fbx:
        plain = replace(pack.character, original=None)  # One armature, and no extension that Blender lacks.
        contents[FBX] = fbx_from_glb(compact_glb(pack.clips, plain), fps=pack.index["fps"])
    contents[INDEX] = _text({**pack.index, "glb": GLB, "fbx": FBX if fbx else None}).encode()
    make_folder(folder)
    for name, data in contents.items():
        files.write_bytes(Path(folder, name), data)
    return [Path(folder, name) for name in contents]


def _borders(saves: list[takes.Take], spacing: float) -> list[takes.Target]:
    """Halfway between saves side by side that end differently. No blend can fill the gap between those."""
    halfway = (
        np.round(np.add(one.target, other.target) / 2.0, 2).tolist()
        for one, other in itertools.combinations(saves, 2)
        if math.dist(one.target, other.target) <= spacing and ends_in(one) != ends_in(other)
    )
    return [(x, y) for x, y in halfway]


def _travel(one: Cut) -> Floats:
    """(frames, 3): a smooth path under his hips, from the origin to the clip's end."""
    hips: Floats = joins.hips_of(one.clip) * joins.LEVEL
    if one.kind == "idle":
        return np.zeros_like(hips)
    path = smoothed(hips, _SWAY * one.clip.fps)
    path = path - path[0]
    return np.asarray(path + np.linspace(0.0, 1.0, len(path))[:, None] * (one.end - path[-1]))


def _text(index: dict[str, Any]) -> str:
    """JSON with a line for each key and for each clip, which keeps it short and lets it be compared."""
    clips = ",\n".join(f"    {json.dumps(clip)}" for clip in index.pop("clips"))
    lines = [f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in index.items()]
    return f'{{\n{"".join(lines)}  "clips": [\n{clips}\n  ]\n}}\n'
