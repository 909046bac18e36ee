import numpy as np
import pytest

import cleansheet as cs
from cleansheet.keeper.bake.baking import bake_repertoire
from cleansheet.keeper.bake.targets import TARGETS
from cleansheet.keeper.figure import figure
from cleansheet.keeper.repertoire import write_repertoire
from cleansheet.motion.humanoid import standard_skeleton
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
