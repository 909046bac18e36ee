"""Gathering one keeper's saves: the built-in ones and the user's, on his body and in his style."""

import json
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cleansheet.editing.recipe import Recipe
from cleansheet.editing.retarget import retarget_standard
from cleansheet.errors import InputError
from cleansheet.keeper.build import Build
from cleansheet.keeper.clips import ClipSet
from cleansheet.keeper.clips.stepping import cycles_of
from cleansheet.keeper.prepare import thesis
from cleansheet.keeper.prepare.library import Library, library_of
from cleansheet.keeper.prepare.moves import played_as
from cleansheet.keeper.prepare.techniques import from_clip
from cleansheet.keeper.repertoire import Reference, Repertoire
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.runtime import techniques

_METHODS = {"warp": library_of, "thesis": thesis.library_of}


def library_for(
    build: Build, repertoire: Repertoire | None, clips: ClipSet | None, style: Recipe | None, engine: str
) -> Library:
    """For the `warp` or the `thesis` engine. The same arguments give the same library, without the work."""
    return _library(build, repertoire, clips, style and style.to_json(), engine)


@lru_cache(maxsize=8)
def _library(
    build: Build, repertoire: Repertoire | None, clips: ClipSet | None, recipe: str | None, engine: str
) -> Library:
    style = None if recipe is None else Recipe(json.loads(recipe)["edits"], name="The style")
    library = _METHODS[engine](
        build,
        [_on(build, _styled(save, style)) for save in (repertoire.saves if repertoire else ())],
        [_on(build, _styled(save, style)) for save in (clips.saves if clips else ())],
        idle=_clip_on(build, clips.idle) if clips and clips.idle else None,
        get_ups=[_clip_on(build, clip) for clip in (clips.get_ups if clips else ())],
    )
    performed = list(library.techniques)
    for kind, clip, moment in reversed(clips.sendings if clips else ()):
        index = techniques.NAMES.index(kind)
        performed[index] = from_clip(index, _clip_on(build, clip), moment, build)
    return replace(library, techniques=tuple(performed), cycles=cycles_of(clips.gaits if clips else ()))


def _styled(save: Reference, style: Recipe | None) -> Reference:
    if style is None:
        return save
    from cleansheet.editing.applying import replay  # It brings in SciPy's solvers.

    try:
        edited = replay(style, save.clip)
    except InputError as error:
        raise InputError(f"The style does not suit the save {save.name!r}. {error}") from error
    return played_as(save, edited.clip, edited.time_of(save.contact_time))


def _on(build: Build, save: Reference) -> Reference:
    return played_as(save, _clip_on(build, save.clip), save.contact_time)


def _clip_on(build: Build, clip: Clip) -> Clip:
    if np.allclose(clip.skeleton.offsets[: h.BODY], build.skeleton.offsets, atol=1e-6):
        return replace(clip, skeleton=build.skeleton)
    return retarget_standard(clip, build.skeleton, shape=build.shape)
