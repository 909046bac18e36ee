import json
from dataclasses import replace

import numpy as np
import pytest
import typer
from motion.rigs import A_POSE, build, reshaped, walk
from PIL import Image
from typer.testing import CliRunner

from cleansheet.cli.check import check
from cleansheet.cli.convert import convert
from cleansheet.cli.info import info
from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import load, read_asset, write
from cleansheet.motion import Clip, Skeleton
from cleansheet.render.mannequin import mannequin

WALKER = build("xsens", odd_axes=False)
HERO = build("unreal", model=reshaped(legs=0.7), rest=A_POSE)
WALK = WALKER.perform(walk()[0][:61])


def run(command, *arguments, code=0):
    app = typer.Typer()
    app.command()(command)
    result = CliRunner().invoke(
        app, list(map(str, arguments)), catch_exceptions=False, env={"COLUMNS": "200"}
    )
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(WALK, "walk.bvh")
    write([WALK, replace(WALK[:11], name="[bold]step")], "takes.glb")
    write([], "hero.glb", character=mannequin(HERO.skeleton))
    return tmp_path


def test_info_gives_the_fixed_keys(folder):
    facts = run(info, "walk.bvh", "--json")
    assert set(facts["joints"]) == set(WALKER.skeleton.names)
    assert (facts["frames"], facts["humanoid"], facts["up"]) == (61, WALKER.roles, "y")
    assert (facts["fps"], facts["height"]) == pytest.approx((60, 1.88), abs=0.02)
    assert run(info, "walk.bvh", "--json", "--fps", 24)["fps"] == 24


def test_info_lists_takes_and_shows_names_as_they_are(folder):
    assert run(info, "takes.glb", "--json", "--take", "[bold]step")["frames"] == 11
    shown = run(info, "takes.glb")
    assert "[bold]step: 11 frames" in shown and "LeftElbow" in shown
    assert run(info, "hero.glb", "--json")["frames"] == 0


def test_what_is_no_humanoid_has_info_but_cannot_be_checked_or_retargeted(folder):
    stick = Skeleton(["a", "b"], [-1, 0], [(0, 0, 0), (0, 1.5, 0)])
    write(Clip.from_root(stick, (0, 0, 0), [stick.rotations] * 2, fps=30), "stick.glb")
    facts = run(info, "stick.glb", "--json")
    assert (facts["humanoid"], facts["height"]) == (None, pytest.approx(1.5))
    for arguments in (
        (check, "stick.glb"),
        (convert, "stick.glb", "out.glb", "--character", "hero.glb"),
        (convert, "walk.bvh", "out.glb", "--character", "stick.glb"),
    ):
        with pytest.raises(InputError, match=r"stick\.glb.*LeftArm"):
            run(*arguments)
    assert not (folder / "out.glb").exists()


def test_roles_come_from_beside_the_file_unless_a_file_is_named(folder):
    (folder / "walk.roles.toml").write_text('Spine1 = "Chest2"')
    (folder / "other.toml").write_text('Spine1 = ""')
    assert run(info, "walk.bvh", "--json")["humanoid"]["Spine1"] == "Chest2"
    assert run(info, "walk.bvh", "--json", "--roles", "other.toml")["made_up"] == ["Spine1"]
    assert "Spine1" not in load("walk.bvh", roles="other.toml").skeleton.roles


def test_check_passes_a_walk_and_fails_a_slide(folder):
    assert run(check, "walk.bvh", "--json", "--strict")["failures"] == []
    translations = WALK.translations.copy()
    translations[:, 0, 0] += WALK.times
    write(replace(WALK, translations=translations), "slide.bvh")
    found = run(check, "slide.bvh", "--json")
    assert (found["failures"], found["skate"], found["bounds"]["skate"]) == (["skate"], 1.0, [0.0, 0.05])
    assert "FAIL" in run(check, "slide.bvh", "--strict", code=1)


def test_convert_keeps_the_motion_and_every_take_that_fits(folder):
    run(convert, "walk.bvh", "walk.glb")
    assert np.abs(WALKER.at(load("walk.glb"), "Hips") - WALKER.at(WALK, "Hips")).max() < 1e-4
    run(convert, "takes.glb", "both.glb", "--character", "hero.glb")
    both = read_asset("both.glb")
    assert [len(clip) for clip in both.clips] == [61, 11]
    assert both.character.meshes and set(both.skeleton.names) == set(HERO.skeleton.names)
    with pytest.warns(InputWarning, match="--take"):
        run(convert, "takes.glb", "first.bvh")


def test_convert_draws_pictures(folder):
    run(convert, "walk.bvh", "walk.png", "--character", "hero.glb")
    assert np.ptp(np.asarray(Image.open("walk.png"))) > 100


def test_one_bad_file_does_not_lose_the_rest_of_a_folder(folder):
    (folder / "more").mkdir()
    for name in ("more/run.bvh", "walk.gltf"):
        write(WALK, name)
    (folder / "bad.bvh").write_text("HIERARCHY")
    (folder / "._walk.bvh").write_bytes(bytes(40))
    for _ in range(2):
        with pytest.raises(InputError, match=r"1 of 5 files.*\n.*bad\.bvh"):
            run(convert, ".", "out", "--character", "hero.glb")
    written = {file.relative_to(folder / "out").as_posix() for file in (folder / "out").rglob("*.glb")}
    assert written == {"more/run.glb", "takes.glb", "walk.glb", "walk.gltf.glb"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("walk.bvh ./walk.bvh", "overwritten"),
        ("walk.bvh hero.glb --character hero.glb", "overwritten"),
        ("walk.bvh . --format bvh", "overwritten"),
        ("walk.bvh walk.fbx", r"\.bvh, \.glb"),
        ("walk.bvh walk.glb --format bvh", "disagrees"),
        ("walk.bvh missing/walk.glb", "no folder"),
        ("missing.bvh walk.glb", "no such file"),
        ("hero.glb hero.bvh", "no animation"),
        (". all.glb", "--format"),
    ],
)
def test_a_refused_conversion_changes_nothing(folder, arguments, message):
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(InputError, match=message):
        run(convert, *arguments.split())
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_info_draws_the_mapping_and_reports_the_trial(folder):
    facts = run(info, "hero.glb", "--json", "-o", "rig.png")
    assert facts["doubts"] == [] and "lowerarm_twist_01_l" in facts["followers"]
    colours = {colour for _, colour in Image.open("rig.png").getcolors(1 << 24)}
    assert {(80, 170, 255), (255, 140, 50), (60, 255, 140)} <= colours  # Left, right and colliders.


def test_convert_scales_him_and_keeps_his_takes_only_beside_a_single_file(folder):
    write(HERO.perform(walk()[0][:5]), "hero.glb", character=mannequin(HERO.skeleton))
    run(convert, "walk.bvh", "out.glb", "--character", "hero.glb", "--height", 1.2, "--root-motion")
    facts, clip = run(info, "out.glb", "--json"), load("out.glb")
    assert (facts["height"], len(facts["takes"])) == (pytest.approx(1.2), 2)
    assert np.ptp(clip.world_positions()[:, clip.skeleton.index("root"), 2]) > 0.25
    (folder / "clips").mkdir()
    write(WALK, "clips/walk.bvh")
    run(convert, "clips", "converted", "--character", "hero.glb")
    assert len(read_asset("converted/walk.glb").clips) == 1
