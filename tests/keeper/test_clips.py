import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import cleansheet as cs
from cleansheet.cli import main
from cleansheet.geometry import quaternions
from cleansheet.keeper.clips import load_clips, write_findings
from cleansheet.keeper.clips.study import Study
from cleansheet.keeper.evaluation import evaluate, suite
from cleansheet.keeper.figure import figure
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import retime
from cleansheet.motion.mirror import mirror_standard
from cleansheet.synthesis import simple_walk

SAVES = {save.name: save for save in built_in_repertoire().saves}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """Files whose names say nothing, in two formats."""
    folder = tmp_path_factory.mktemp("clips")
    cs.write(mirror_standard(SAVES["dive_mid"].clip), folder / "a.bvh")
    cs.write(SAVES["jump"].clip, folder / "b.glb")
    cs.write(SAVES["catch_chest"].clip, folder / "c.bvh")
    cs.write(simple_walk(), folder / "d.bvh")
    return folder


@pytest.fixture
def folder(originals, tmp_path):
    return shutil.copytree(originals, tmp_path / "clips")


def found(folder):
    return {finding.name: finding for finding in load_clips(folder).findings}


def test_a_throw_or_a_kick_is_recognised_on_either_side_and_used(folder):
    roll, throw, punt, kick = (one.clip for one in cs.Keeper().library.techniques[:4])
    hurried = retime(mirror_standard(throw), np.arange(0.0, throw.duration, 1.2 / 60), fps=60)
    for name, clip in (("e", roll), ("f", hurried), ("g", punt), ("h", mirror_standard(kick))):
        cs.write(clip, folder / f"{name}.bvh")
    findings = found(folder)
    assert [findings[f"{name}.bvh"].kind for name in "efgh"] == ["roll", "throw", "punt", "kick"]
    keeper = cs.Keeper(clips=folder)
    assert keeper.library.techniques[1].moment == pytest.approx(0.8 / 1.2, abs=0.04)
    match = cs.Match(keeper)
    match.shoot(cs.Shot.at(0.0, 1.3, speed=19, origin=(0, 0, 18)))
    match.step(4.0)
    match.order("throw", to=(5, 0, 25))
    release, bounce, *_ = match.step(5.0).events
    assert release.kind == "release" and bounce.position == pytest.approx((5, 0.11, 25), abs=0.3)


def test_kind_side_and_timing_come_from_the_motion(folder):
    findings = found(folder)
    assert {name: finding.kind for name, finding in findings.items()} == {
        "a.bvh": "dive",
        "b.glb": "jump",
        "c.bvh": "catch",
        "d.bvh": "walk",
    }
    dive, truth = findings["a.bvh"], SAVES["dive_mid"]
    assert (
        dive.side == "right"
        and dive.take_off < dive.contact_time
        and dive.slowed == pytest.approx(1, abs=0.02)
    )
    assert dive.contact_time == pytest.approx(truth.contact_time, abs=0.1)
    assert dive.reach == pytest.approx((-truth.ball[0], truth.ball[1]), abs=0.3)


def test_his_clips_are_used_where_they_reach_and_built_in_ones_elsewhere(folder):
    keeper = cs.Keeper(clips=folder)
    near, far = (cs.record(cs.Match(keeper), cs.Shot.at(*target)) for target in ((2.0, 0.8), (-3.2, 2.0)))
    assert (near.outcome, near.decision.clip, near.decision.from_clips) == ("caught", "a", True)
    assert far.outcome != "goal" and not far.decision.from_clips
    alone = cs.record(cs.Match(keeper.replace(fill=False)), cs.Shot.at(-3.4, 2.3))
    assert alone.decision.from_clips and alone.outcome == "goal"


def test_a_clip_that_starts_elsewhere_and_facing_away_is_the_same_save(folder):
    clip = SAVES["dive_mid"].clip
    rotations = clip.rotations.copy()
    rotations[:, 0] = cs.geometry.quaternions.multiply((0, 1, 0, 0), rotations[:, 0])
    root = clip.translations[:, 0] * (-1, 1, -1) + (5, 0, 3)
    cs.write(cs.Clip.from_root(clip.skeleton, root, rotations, fps=clip.fps), folder / "turned.bvh")
    findings = found(folder)
    assert findings["turned.bvh"].reach == pytest.approx(
        np.multiply(findings["a.bvh"].reach, (-1, 1)), abs=0.02
    )


@pytest.mark.parametrize(("roll", "kind"), [(0.0, "dive"), (1.5, "skip")])
def test_flying_with_the_arms_apart_is_a_fall_if_he_is_face_down(roll, kind):
    clip = SAVES["dive_long_mid"].clip
    rotations = clip.rotations.copy()
    rotations[:, [*h.ARM, *h.FOREARM]] = (0.0, 0.0, 0.0, 1.0)
    turns = np.outer(np.minimum(clip.times / 0.6, 1.0), (0.0, roll, 0.0))
    rotations[:, h.HIPS] = quaternions.multiply(rotations[:, h.HIPS], quaternions.from_rotvec(turns))
    assert Study(replace(clip, rotations=rotations)).verdict()[0] == kind


def test_a_hurried_wind_up_is_slowed(folder):
    clip = SAVES["dive_mid"].clip
    cs.write(retime(clip, np.arange(0, clip.duration, 0.03), fps=100), folder / "fast.bvh")
    (folder / "ball_contacts.csv").write_text(f"file,time_s\nfast.bvh,{SAVES['dive_mid'].contact_time / 3}\n")
    save = next(save for save in load_clips(folder).saves if save.name == "fast")
    assert save.contact_time == pytest.approx(SAVES["dive_mid"].contact_time, abs=0.17)


def test_contacts_read_as_a_spreadsheet_saves_them(folder):
    text = "Contacts\r\n\r\nFile;Time (s);x_m;y_m;z_m\r\nA;0,8;-1,9;1,0;0,4\r\n"
    (folder / "Ball_Contacts.csv").write_bytes(text.encode("utf-16"))
    dive = found(folder)["a.bvh"]
    assert dive.contact_time == 0.8 and dive.reach == pytest.approx((-1.9, 1.0), abs=0.02)


def test_findings_are_read_back_and_can_be_edited(folder):
    shutil.copy(folder / "c.bvh", folder / 'say "é".bvh')
    before, file = found(folder), folder / "clips.toml"
    write_findings(list(before.values()), file)
    for name, finding in found(folder).items():
        assert finding.kind == before[name].kind
        assert finding.contact_time == pytest.approx(before[name].contact_time, abs=1e-3)
    file.write_text(file.read_text("utf-8").replace('kind = "jump"', 'kind = "skip"'), "utf-8")
    assert "b" not in [save.name for save in load_clips(folder).saves]


def test_a_damaged_file_is_set_aside_and_the_rest_are_used(folder):
    (folder / "broken.bvh").write_text("HIERARCHY\nROOT")
    (folder / "._a.bvh").write_bytes(b"\0\5")
    with pytest.warns(cs.InputWarning, match="broken.bvh"):
        clips = load_clips(folder)
    assert len(clips.saves) == 3 and len(clips.findings) == 5


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("ball_contacts.csv", "file,time_s\na.bvh,99\n", "line 2: the contact time must be within"),
        ("ball_contacts.csv", "file,time_s,x,y,z\na.bvh,0.8,-190,100,40\n", "nowhere near his hands"),
        ("ball_contacts.csv", "file,time_s,x,y,z\na.bvh,0.8,1,,\n", "all of the ball's x, y and z"),
        ("clips.toml", "version = 2", "Upgrade cleansheet"),
        ("clips.toml", '[clips."a.bvh"]\nkind = "flop"', "no kind 'flop'"),
        ("clips.toml", "[clips.a.bvh]\nkind = 'dive'", "needs quotes"),
        ("clips.toml", '[clips."d.bvh"]\nkind = "dive"', "give its contact_time"),
    ],
)
def test_a_wrong_note_is_named(folder, name, text, words):
    (folder / name).write_text(text)
    with pytest.raises(cs.InputError, match=words):
        load_clips(folder)


def test_a_folder_with_no_save_says_why(tmp_path):
    with pytest.raises(cs.InputError, match="holds no"):
        load_clips(tmp_path)
    cs.write(simple_walk(), tmp_path / "walk.bvh")
    with pytest.raises(cs.InputError, match=r"None of the clips .* walk.bvh is a step"):
        load_clips(tmp_path)


def test_the_command_reports_and_draws(folder, tmp_path, capsys):
    picture = tmp_path / "zones.png"
    cs.write(simple_walk(turn=1.0), folder / "turning.bvh")
    for flags in (["--json", "-o", str(picture)], ["--no-fill"]):
        with pytest.raises(SystemExit, match="0"):
            main(["clips", str(folder), *flags])
    text = capsys.readouterr().out
    report, end = json.JSONDecoder().raw_decode(text)
    assert 0.1 < report["coverage"]["yours"] < 0.9 and report["clips"][0]["side"] == "right"
    assert "Set aside" in text[end:] and "built in (.) 0%" in text[end:]
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_short_character_covers_less_and_his_own_hands_meet_the_ball():
    small = figure(h.standard_skeleton(1.3))
    small = replace(small, skeleton=replace(small.skeleton, names=[f"rig:{n}" for n in h.ROLES], roles=None))
    keeper = cs.Keeper(character=small)
    near, far = (cs.record(cs.Match(keeper), cs.Shot.at(*target)) for target in ((1.3, 0.8), (3.3, 2.2)))
    assert (near.outcome, far.outcome) == ("caught", "goal")
    hand = near.clip.world_positions()[-1, near.clip.skeleton.index("rig:LeftHand")]
    assert np.linalg.norm(hand - near.ball[-1]) < 0.16


def test_keyframed_clips_on_their_own_skeleton(data):
    keeper = cs.Keeper(clips=data / "keeper-clips", fill=False)
    assert "left_elbow" in keeper.character.skeleton.names
    assert 60 <= evaluate(keeper, suite(), quality=False).saved < 90


def test_the_drill_on_a_mannequin(data):
    keeper = cs.Keeper(character=data / "characters" / "human-male.glb")
    assert evaluate(keeper, suite(), quality=False).saved >= 95
