from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.keeper.evaluation import evaluate
from cleansheet.keeper.prepare import library
from cleansheet.keeper.prepare.blends import blended
from cleansheet.keeper.prepare.gaps import fillers
from cleansheet.keeper.prepare.moves import both_sides, mended
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import resample
from cleansheet.motion.quality import measure_standard

FOUR = ("dive_long_mid", "collapse_low", "scoop", "jump")


def built_in(name):
    return next(move for move in cs.Keeper().library.moves if move.reference.name == name and move.side == 0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("four")
    for save in built_in_repertoire().saves:
        if save.name in FOUR:
            cs.write(save.clip, folder / f"{save.name}.bvh")
    return folder


def test_four_clips_cover_more_of_the_goal_than_they_would_as_recorded(folder, monkeypatch):
    filled = evaluate(cs.Keeper(clips=folder, fill=False))
    monkeypatch.setattr(library, "fillers", lambda *_: [])
    recorded = evaluate(cs.Keeper(clips=folder, fill=False))
    assert filled.saved >= 92 > recorded.saved and filled.caught >= recorded.caught + 8
    assert filled.within_bounds > recorded.within_bounds
    clips = filled.results["clip"]
    assert (
        set(clips) <= {*FOUR, "reflex"}
        and filled.from_clips == (filled.results["saved"] & (clips != "reflex")).sum()
    )


def test_nothing_is_made_up_where_built_in_saves_fill_in(folder):
    assert not any(move.handicap for move in cs.Keeper(clips=folder).library.moves)


def test_a_dive_drawn_toward_a_jump_is_a_true_leap_to_a_ball_between_theirs():
    dive, jump, build = built_in("dive_long_mid"), built_in("jump_side"), cs.Keeper().build
    blend = blended(dive, jump, 0.5, build)
    (x, y, _), quality = blend.ball, measure_standard(blend.clip, shape=build.shape)
    assert jump.reference.ball[0] + 0.5 < x < dive.reference.ball[0] - 0.5
    assert dive.reference.ball[1] + 0.5 < y < jump.reference.ball[1]
    assert quality.gravity == pytest.approx(9.81, abs=0.3) and not quality.failures
    move = both_sides(blend, build, from_clips=True)[0]
    assert move.launched and move.ends_down and np.allclose(move.bodies[0], dive.bodies[0], atol=0.01)


def test_a_quick_dive_is_also_made_after_a_side_step_and_a_slow_one_is_not():
    dive, build = built_in("dive_short_high"), cs.Keeper().build
    left, right = fillers([dive], build)
    assert left.reference.ball[0] == pytest.approx(dive.reference.ball[0] + 0.5) == -right.reference.ball[0]
    assert not measure_standard(left.clip, shape=build.shape).failures
    step = left.frame(left.contact - dive.contact)
    assert (~left.planted[:step]).any(axis=0).all()
    feet = left.bodies[[0, step]][:, list(h.FOOT), 4]
    assert feet[1] - feet[0] == pytest.approx(0.5, abs=0.02)
    assert not fillers([built_in("step_dive_top")], build)


@pytest.mark.parametrize(("name", "used"), [("jump_side", False), ("dive_long_mid", True)])
def test_his_get_up_is_used_only_if_a_save_of_his_ends_on_the_ground(name, used):
    keeper = cs.Keeper()
    own = [built_in(name).reference]
    made = library.library_of(keeper.build, [], own, idle=None, get_ups=[keeper.library.get_ups[0].clip])
    assert any(way.own for way in made.get_ups) == used


def test_a_clip_that_lies_on_air_is_let_down_and_not_taken_for_a_flight():
    dive = next(save for save in built_in_repertoire().saves if save.name == "dive_long_mid")
    rise = cs.Keeper().library.get_ups[0].clip
    rise = resample(rise, dive.clip.fps)
    hips = np.concatenate([dive.clip.translations[:, h.HIPS], rise.translations[:, h.HIPS]])
    hips[len(dive.clip) :, ::2] += hips[len(dive.clip) - 1, ::2] - hips[len(dive.clip), ::2]
    landed = int(np.argmax(hips[:, 1] < 0.25))
    hips[landed : len(dive.clip) + 30, 1] += 0.06
    turns = np.concatenate([dive.clip.rotations, rise.rotations])
    hovering = replace(dive, clip=cs.Clip.from_root(dive.clip.skeleton, hips, turns, fps=dive.clip.fps))
    played = mended(hovering, cs.Keeper().build, from_clips=True).clip
    assert played.translations[landed + 15 : len(dive.clip), h.HIPS, 1].max() < 0.25
