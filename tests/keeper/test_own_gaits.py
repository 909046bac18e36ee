from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.geometry import quaternions
from cleansheet.keeper.clips import load_clips
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.keeper.replay import Replay
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import simple_walk

GAITS = {
    "side_step": ((-3, 0, 6), 24, slice(25, 80)),
    "jog": ((0, 0, 16), 24, slice(60, 130)),
    "walk": ((0, 0, 14), 70, slice(60, 200)),
    "back_pedal": ((0, 0, 2), 24, slice(25, 70)),
}


def going(keeper, kind):
    to, ball, _ = GAITS[kind]
    match = cs.Match(keeper)
    match.order("go", to=(0, 0, 6))
    match.place_ball((0, 0.11, ball))
    match.step(6.0)
    match.order("go", to=to)
    return Replay.of(match, [match.step() for _ in range(240)], undecided=True)


def with_left_arm_up(clip):
    rotations = clip.rotations.copy()
    rotations[:, h.ARM[0]] = quaternions.from_rotvec((0.0, 0.0, 0.8))
    return replace(clip, rotations=rotations)


@pytest.fixture
def folder(tmp_path):
    cs.write(built_in_repertoire().saves[0].clip, tmp_path / "save.bvh")
    return tmp_path


def finding(folder, clip):
    cs.write(clip, folder / "clip.bvh")
    return load_clips(folder).findings[0]


@pytest.mark.parametrize("kind", GAITS)
def test_a_gait_is_recognised_and_he_carries_himself_so_in_it(folder, kind):
    middle = GAITS[kind][2]
    assert finding(folder, with_left_arm_up(going(cs.Keeper(), kind).clip[middle])).kind == kind
    replay = going(cs.Keeper(clips=folder), kind)
    above = replay.bodies[:, h.HAND, 5] - replay.bodies[:, h.NECK, None, 5]
    assert np.median(above[middle, 0]) > 0.0 > np.median(above[middle, 1])
    assert above[0, 0] < 0.0 and not replay.quality().failures


def test_a_loop_in_place_swings_his_arms_against_his_own_legs(folder):
    walk = simple_walk(duration=1.0)
    loop = cs.Clip.from_root(walk.skeleton, walk.translations[:, h.HIPS] * (1, 1, 0), walk.rotations, fps=60)
    assert finding(folder, loop).kind == "walk"
    bodies = going(cs.Keeper(clips=folder), "walk").bodies[GAITS["walk"][2]]
    hand, foot = (bodies[:, joint, 6] - bodies[:, h.HIPS, 6] for joint in (h.HAND[0], h.FOOT[0]))
    assert np.ptp(hand) > 0.2 and np.corrcoef(hand, foot)[0, 1] < -0.8


def test_a_walk_that_turns_is_set_aside(folder):
    found = finding(folder, simple_walk(turn=1.0))
    assert found.kind == "skip" and "a turn" in found.reason


def test_a_clip_that_is_marked_as_a_gait_must_have_steps(folder):
    cs.write(built_in_repertoire().saves[0].clip, folder / "clip.bvh")
    (folder / "clips.toml").write_text('[clips."clip.bvh"]\nkind = "Side step"')
    with pytest.raises(cs.InputError, match="regular steps"):
        load_clips(folder)
