import json
import warnings
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from cleansheet.cli import main
from cleansheet.errors import InputError, InputWarning
from cleansheet.football.goal import Goal
from cleansheet.formats import read_asset
from cleansheet.formats.blender import fbx_from_glb, find_blender
from cleansheet.geometry import quaternions
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.pack import make_pack, write_pack
from cleansheet.keeper.pack.glb import compact_glb
from cleansheet.keeper.skill import Skill
from cleansheet.motion.clip import retime
from cleansheet.motion.rig import Rig


def entries(pack, *kinds):
    pairs = zip(pack.index["clips"], pack.clips, strict=True)
    return [(entry, clip) for entry, clip in pairs if not kinds or entry["kind"] in kinds]


def travel(entry, clip):
    """(frames, 3): what a game adds to an in-place clip."""
    return np.insert(entry.get("travel", np.zeros((len(clip), 2))), 1, 0.0, axis=1)


def socket(entry, clip, place):
    positions, rotations = clip.world_transforms()
    joint = clip.skeleton.index(place["bone"])
    return (
        positions[:, joint] + quaternions.rotate(rotations[:, joint], place["offset"]) + travel(entry, clip)
    )


def check_chaining(pack):
    poses = {}
    for entry, clip in entries(pack):
        points = clip.world_positions() + travel(entry, clip)[:, None]
        hips = clip.skeleton.index(pack.index["hips"])
        points = points[:, [joint for joint in Rig.of(clip.skeleton).joints if joint >= hips]]
        for name, pose in ((entry["from"], points[0]), (entry["to"], points[-1] - entry["end"])):
            assert np.abs(pose - poses.setdefault(name, pose)).max() < 1e-3, (entry["name"], name)
    assert set(poses) == {entry["from"] for entry, _ in entries(pack)}, "A pose has no way out."


def check_hands(pack):
    index = pack.index
    for entry, clip in entries(pack, "catch", "parry"):
        frame = round(entry["contact"] * clip.fps)
        palms = {side: socket(entry, clip, place) for side, place in index["palms"].items()}
        for side, palm in palms.items():
            assert palm[frame] == pytest.approx(entry["hands"][side], abs=0.005), entry["name"]
        gap = min(np.linalg.norm(palm[frame] - entry["ball"]) for palm in palms.values())
        assert gap - index["ball_radius"] < 0.1, entry["name"]
        if entry["kind"] == "catch":
            gaps = np.linalg.norm(socket(entry, clip, index["hold"]) - palms["right"], axis=1)[frame + 3 :]
            assert np.abs(gaps - index["ball_radius"]).max() < 0.04, entry["name"]


def test_it_has_every_kind_of_clip_and_covers_the_goal(pack):
    kinds = Counter(entry["kind"] for entry, _ in entries(pack))
    assert set(kinds) == {"idle", "let_go", "get_up", "shuffle", "catch", "parry", "miss"}
    assert len({clip.name for clip in pack.clips}) == len(pack.clips)
    targets = np.array([entry["target"] for entry, _ in entries(pack, "catch")])
    wanted = np.random.default_rng(0).uniform((-3.3, 0.15), (3.3, 2.2), (200, 2))
    assert np.linalg.norm(wanted[:, None] - targets, axis=2).min(axis=1).max() < 0.45


def test_every_clip_ends_in_the_pose_that_the_next_starts_in(pack, in_place):
    check_chaining(pack)
    check_chaining(in_place)


def test_no_joint_jolts_at_a_cut(pack):
    steps = {}
    for entry, clip in entries(pack):
        points = clip.world_positions()[:, :22]
        steps[entry["name"]] = points[1] - points[0], points[-1] - points[-2]
    for before, _ in entries(pack):
        for after in (entry for entry, _ in entries(pack) if entry["from"] == before["to"]):
            jolt = np.linalg.norm(steps[after["name"]][0] - steps[before["name"]][1], axis=1).max()
            assert jolt < 0.1, (before["name"], after["name"])


def test_the_index_says_where_the_hands_and_a_held_ball_are(pack, in_place):
    check_hands(pack)
    check_hands(in_place)


def test_times_are_in_order_and_neighbours_are_mutual(pack):
    by_name = {entry["name"]: entry for entry, _ in entries(pack)}
    for entry, clip in entries(pack, "catch", "parry", "miss"):
        assert 0.0 < entry["contact"] < entry["duration"] <= entry["recovery"]
        assert entry["duration"] == pytest.approx(clip.duration, abs=1e-3)
        if entry["kind"] == "catch" and entry["target"][1] > 2.2:
            assert entry["take_off"] < entry["contact"] < entry["landing"]
        for other in map(by_name.get, entry["neighbours"]):
            assert entry["name"] in other["neighbours"]
            assert (other["kind"], other["to"]) == (entry["kind"], entry["to"])
    assert np.median([len(entry["neighbours"]) for entry, _ in entries(pack, "catch")]) >= 4


def test_a_miss_leaves_his_hands_off_the_ball(pack):
    for entry, _ in entries(pack, "miss"):
        gaps = np.linalg.norm(np.subtract(list(entry["hands"].values()), entry["ball"]), axis=1)
        assert gaps.min() > pack.index["ball_radius"]


def test_in_place_his_hips_stay_over_the_origin(in_place):
    assert max(abs(entry["end"][0]) for entry, _ in entries(in_place)) > 2.0
    assert max(np.abs(clip.translations[:, 0, ::2]).max() for clip in in_place.clips) < 0.35


def test_the_glb_is_valid_small_and_true(pack, folder, validate_glb):
    path = folder / "keeper.glb"
    assert validate_glb(path) == []
    assert path.stat().st_size < 7e6
    assert json.loads((folder / "keeper.json").read_text()) == {**pack.index, "glb": path.name, "fbx": None}
    for ours, read in zip(pack.clips, read_asset(path).clips, strict=True):
        order = [read.skeleton.index(name) for name in ours.skeleton.names]
        assert read.name == ours.name
        assert np.abs(read.world_positions()[:, order] - ours.world_positions()).max() < 1e-3


def test_blender_imports_the_glb_and_its_fbx_has_the_same_takes(pack, tmp_path):
    if not find_blender():
        pytest.skip("Blender is not installed")
    clips = {clip.name: clip for clip in (entries(pack, kind)[-1][1] for kind in ("catch", "get_up", "miss"))}
    # This one ends on the move, at a time that single precision rounds down.
    leap = entries(pack, "catch")[0][1]
    clips["cut"] = replace(retime(leap, np.linspace(0.0, leap.duration - 1.0, 64), fps=30.0), name="cut")
    (tmp_path / "a.fbx").write_bytes(fbx_from_glb(compact_glb([*clips.values()], pack.character), fps=30.0))
    with warnings.catch_warnings(action="error", category=InputWarning):  # It would be of hidden meshes.
        asset = read_asset(tmp_path / "a.fbx")
    assert sum(len(mesh.faces) for mesh in asset.character.meshes) > 1000
    assert {clip.name for clip in asset.clips} == set(clips)
    for read in asset.clips:
        ours = clips[read.name]
        order = [read.skeleton.index(name) for name in ours.skeleton.names]
        assert np.abs(read.world_positions()[:, order] - ours.world_positions()).max() < 5e-3


def test_a_users_character_gets_a_pack_on_its_own_bones(data, tmp_path, validate_glb):
    keeper = Keeper(level="pro", character=data / "characters" / "human-male.glb")
    made = make_pack(keeper, goal=Goal(5.0, 2.0), spacing=1.5)
    assert made.clips[0].skeleton.names == keeper.character.skeleton.names
    check_chaining(made)
    check_hands(made)
    assert validate_glb(write_pack(made, tmp_path)[0]) == []


def test_root_motion_is_the_travel_of_a_pack_in_place():
    rooted, still = (make_pack(spacing=5.0, **{option: True}) for option in ("root_motion", "in_place"))
    root = rooted.character.skeleton.index(rooted.index["root"])
    for clip, (entry, in_place) in zip(rooted.clips, entries(still), strict=True):
        assert np.abs(clip.translations[:, root] - travel(entry, in_place)).max() < 1e-3
        assert np.abs(clip.translations[:, root + 1] - in_place.translations[:, 0]).max() < 1e-3


def test_what_he_cannot_reach_is_listed_and_not_packed():
    with pytest.warns(InputWarning, match="did not save"):
        made = make_pack(Keeper(level=replace(Skill(), handling=0.0)), goal=Goal(14.0, 2.0), spacing=3.5)
    assert [6.83, 0.12] in made.index["unsaved"]
    assert max(entry["target"][0] for entry, _ in entries(made, "parry")) < 5.0
    assert not entries(made, "catch", "let_go")
    check_chaining(made)


def test_a_failing_blender_leaves_an_earlier_pack_alone(in_place, tmp_path, monkeypatch):
    blender = tmp_path / "blender"
    blender.write_text("#!/bin/sh\necho 'ImportError: no numpy'\nexit 1\n")
    blender.chmod(0o755)
    monkeypatch.setenv("CLEANSHEET_BLENDER", str(blender))
    (tmp_path / "keeper.glb").write_text("earlier")
    with pytest.raises(InputError, match=r"no numpy.*--no-fbx"):
        write_pack(in_place, tmp_path, fbx=True)
    assert (tmp_path / "keeper.glb").read_text() == "earlier"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `cleansheet pack` in an empty folder, where there is no Blender."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLEANSHEET_BLENDER", raising=False)
    monkeypatch.setattr("cleansheet.formats.blender._PROGRAMS", ())

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["pack", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run


def test_the_command_makes_its_folder_and_says_that_there_is_no_fbx(command, tmp_path):
    code, out, err = command("-o", "game/saves", "--spacing", "5", "--in-place", "--json")
    assert code == 0
    assert json.loads(out)["clips"]["shuffle"] == 8
    assert "no FBX" in err
    assert json.loads((tmp_path / "game/saves/keeper.json").read_text())["in_place"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("-o", "file"), "is a file"),
        (("-o", "file/inside"), "is a file"),
        (("-o", "new", "--fbx"), "Blender"),
        (("-o", "new", "--spacing", "0"), "spacing"),
        (("-o", "new", "--character", "none.glb"), "no such file"),
    ],
)
def test_bad_input_writes_nothing(command, tmp_path, arguments, words):
    (tmp_path / "file").touch()
    code, _, err = command(*arguments)
    assert code == 2
    assert words in err
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
