import json
import subprocess
import sys

import numpy as np
import pytest
from motion.figures import Figure

import cleansheet as cs
from cleansheet.cli import main


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["save", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def test_a_save_is_reported_and_written_in_each_format(capsys, tmp_path, validate_glb):
    glb, bvh, png = (tmp_path / f"save.{suffix}" for suffix in ("glb", "bvh", "png"))
    code, out, _ = run(capsys, -3, 2, "--json", "-o", glb, "-o", bvh, "-o", png)
    report = json.loads(out)
    assert code == 0 and report["outcome"] == "caught" and "dive" in report["clip"] and report["plan_ms"] > 0
    assert validate_glb(glb) == [] and png.read_bytes().startswith(b"\x89PNG")

    exported, joints = cs.load(glb), cs.load(bvh)
    places = exported.pose(report["contact_time"]).world_positions()
    ball, hand = (places[exported.skeleton.index(name)] for name in ("Ball", "RightHand"))
    assert ball[0] < -2.7 and np.linalg.norm(ball - hand) < 0.25
    assert (
        joints.duration
        == pytest.approx(exported.duration, abs=1e-3)
        == pytest.approx(report["duration"], abs=1e-3)
    )
    assert joints.world_positions()[[0, -1], 0, 1].min() > 0.8


def test_the_shot_and_the_keeper_follow_their_flags(capsys):
    arguments = (
        "1,5 1 --speed 30 --from -5 0 14 --spin 0 -20 0 --level beginner --reaction 1 --goal 5 2 --json"
    )
    report = json.loads(run(capsys, *arguments.split())[1])
    assert (report["outcome"], report["contact_time"]) == ("goal", None) and report["speed"] == pytest.approx(
        30
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("left 2", "X must be a number"),
        ("nan 2", "must be a number"),
        ("3 2 --speed 0", "speed must be more than 0"),
        ("3 2 --speed 4", "falls short"),
        ("3 2 -o {tmp}/missing/s.glb", "no folder"),
        ("3 2 -o {tmp}/s.glb -o {tmp}/s.obj", "end its name in"),
        ("3 2 --engine warp --engine thesis", "once"),
        ("3 2 --clips {tmp}/nowhere", "not a folder"),
        ("--tmie 3", "no option --tmie"),
    ],
)
def test_bad_input_gets_one_plain_message_and_no_file(capsys, tmp_path, arguments, words):
    code, out, err = run(capsys, *(word.format(tmp=tmp_path) for word in arguments.split()))
    assert (code, out) == (2, "") and words in err and err.count("\n") == 1
    assert list(tmp_path.iterdir()) == []


def test_help_loads_no_numerical_library():
    code = "import sys, cleansheet.cli as c; c.build_app(); print({'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_checking_an_exported_save_measures_the_keeper_and_not_the_ball(capsys, tmp_path):
    saved = json.loads(run(capsys, 3, 2, "--json", "-o", tmp_path / "s.glb")[1])["quality"]
    with pytest.raises(SystemExit):
        main(["check", str(tmp_path / "s.glb"), "--json"])
    checked = json.loads(capsys.readouterr().out)
    assert "Ball" in cs.load(tmp_path / "s.glb").skeleton.names and checked["failures"] == []
    for name in ("pop", "hip_speed", "penetration", "stretch"):
        assert checked[name] == pytest.approx(saved[name], abs=1e-3)


@pytest.mark.parametrize(
    ("size", "flags", "height"), [(3.0, (), 1.88), (1.4, (), 1.88), (1.0, ("--height", 1.7), 1.7)]
)
def test_a_character_is_sized_to_a_keeper(capsys, tmp_path, size, flags, height):
    hero, out = tmp_path / "hero.glb", tmp_path / "out.glb"
    cs.write((), hero, character=Figure.of().character(size=size))
    code, _, err = run(capsys, 1.5, 1, "--character", hero, *flags, "--root-motion", "-o", out)
    assert code == 0 and ("scaled to 1.88 m" in err) == (not flags)
    asset = cs.formats.read_asset(out)
    assert asset.character.meshes[0].vertices[:, 1].max() == pytest.approx(height)
    assert asset.clips[0].world_positions()[:, asset.skeleton.index("Root"), 0].max() > 0.3
