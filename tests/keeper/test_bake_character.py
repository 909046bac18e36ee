from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.keeper.bake.baking import bake_repertoire
from cleansheet.keeper.bake.targets import TARGETS
from cleansheet.keeper.figure import figure
from cleansheet.keeper.repertoire import built_in_repertoire, write_repertoire
from cleansheet.motion import humanoid as h
from cleansheet.motion.humanoid import standard_skeleton
from cleansheet.motion.shape import standard_shape
from cleansheet.physics import Physique


@pytest.mark.parametrize("file", [None, "human-male.glb"])
def test_the_physics_engine_plays_a_character_with_the_body_that_was_baked(request, tmp_path, file):
    if file:
        character = cs.load_character(request.getfixturevalue("data") / "characters" / file)
    else:
        character = figure(standard_skeleton(1.7))
    catch = [target for target in TARGETS if target.name == "catch_chest"]
    baked = bake_repertoire(character=character, targets=catch, effort=0.2, tries=1)
    write_repertoire(baked, tmp_path / "own.npz")
    match = cs.Match(cs.Keeper(engine="physics", character=character, repertoire=tmp_path / "own.npz"))
    sizes = [model.geom("chest").size for model in (match.engine.sim.model, Physique.of(character).model)]
    assert np.allclose(*sizes)
    replay = cs.record(match, cs.Shot.at(0.0, baked.saves[0].ball[1]))
    assert replay.outcome in ("caught", "parried", "blocked") and replay.clip.skeleton is character.skeleton


def as_if_baked_for(skeleton):
    return replace(built_in_repertoire(), skeleton=skeleton, shape=standard_shape(skeleton))


@pytest.mark.parametrize(("role", "by"), [(h.HIPS, (0.0, -0.05, 0.0)), (h.HAND[0], (0.04, 0.0, 0.0))])
def test_saves_play_that_were_baked_when_he_was_grounded_or_mapped_otherwise(role, by):
    baked = built_in_repertoire().skeleton
    offsets = baked.offsets.copy()
    offsets[role] += by
    character = figure(replace(baked, offsets=offsets))
    with pytest.warns(cs.InputWarning, match="cm unlike this character"):
        keeper = cs.Keeper(engine="physics", character=character, repertoire=as_if_baked_for(baked))
    replay = cs.record(cs.Match(keeper), cs.Shot.at(0.0, 1.3))
    assert replay.outcome == "caught" and replay.clip.skeleton is character.skeleton


def test_a_giant_keeps_the_size_that_he_was_baked_at():
    skeleton = standard_skeleton(2.4)
    character = figure(skeleton)
    keeper = cs.Keeper(engine="physics", character=character, repertoire=as_if_baked_for(skeleton))
    assert keeper.character is character
    assert cs.Match(keeper).step(1 / 60).pose.skeleton is character.skeleton


def test_saves_that_were_baked_for_another_character_are_refused():
    baked = as_if_baked_for(standard_skeleton(1.88))
    with pytest.raises(cs.InputError, match="baked for this character"):
        cs.Match(cs.Keeper(engine="physics", character=figure(standard_skeleton(1.7)), repertoire=baked))
