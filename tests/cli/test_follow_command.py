import json

import pytest
from synthesis.walkers import foreign, track, walk

from cleansheet.cli import main
from cleansheet.formats import load, load_character, write
from cleansheet.motion import Clip, Skeleton
from cleansheet.render.mannequin import mannequin


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for folder in ("clips", "empty"):
        (tmp_path / folder).mkdir()
    write(walk(fps=30.0), "clips/a walk.bvh")
    write(foreign(walk(turn=0.6)), "clips/turn.glb")
    write(walk(duration=0.6), "step.bvh")
    (tmp_path / "clips" / "._a walk.bvh").write_bytes(b"\0\5")
    (tmp_path / "path.csv").write_text("My path\nX;Z\n1;1\n1;3,5\n2,5;6\n", encoding="utf-8-sig")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["follow", *arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize("method", ["graph", "matching", "bend"])
def test_a_folder_follows_a_spreadsheets_path(run, method):
    code, out, _ = run(
        "clips", "--path", "path.csv", "--method", method, "-o", "w.glb", "-o", "w.bvh", "--json"
    )
    report = json.loads(out)
    assert code == 0 and report["clips"] == 4 and report["mean_error"] < 0.25
    for file in ("w.glb", "w.bvh"):
        assert track(load(file))[[0, -1], ::2].ravel() == pytest.approx([1, 1, 2.5, 6], abs=0.4)
    assert load_character("w.glb").meshes


def test_a_saved_database_plays_on_another_character(run, tmp_path, validate_glb):
    write([], "hero.glb", character=mannequin(foreign(walk()).skeleton))
    assert run("clips", "--only", "a *", "--save-database", "walks.npz", "--map", "map.png")[0] == 0
    code, out, _ = run(
        "walks.npz", "--path", "circle", "--radius", "2", "--character", "hero.glb", "-o", "w.glb"
    )
    assert code == 0 and "2 clips" in out and "12.6 m" in out
    assert "mixamorig:Hips" in load("w.glb").skeleton.names and validate_glb(tmp_path / "w.glb") == []
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_a_prop_among_the_clips_and_a_speed_out_of_reach_are_warnings(run):
    box = Skeleton(["Box"], [-1], [(0, 0, 0)])
    write(Clip.from_root(box, [(0, 0, 0), (1, 0, 0)], [[(0, 0, 0, 1)]] * 2, fps=1), "clips/box.glb")
    code, _, errors = run("clips", "--path", "path.csv", "--speed", "3")
    assert code == 0 and "box.glb" in errors and "left out" in errors and "not 3." in errors


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("empty --path eight", "empty holds no motion files"),
        ("nowhere --path eight", "nowhere: no such folder"),
        ("clips --path eight --only run*", "fits --only run*"),
        ("clips --path nine", "circle or eight"),
        ("clips --path eight --method fly", "graph, matching, bend"),
        ("clips --path eight --speed 0", "speed must be"),
        ("clips", "Give --path"),
        ("clips --path eight -o w.fbx", "end its name in"),
        ("clips --path eight -o clips/turn.glb", "would be overwritten"),
        ("step.bvh --path eight --method graph --no-mirror", "step.bvh: The motion graph has no cycle"),
        ("clips --path circle --method graph --only a*", "cannot be followed"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(run, tmp_path, arguments, words):
    code, out, errors = run(*arguments.split(), "-o", "out.glb")
    assert (code, out) == (2, "") and words in errors and errors.count("\n") == 1
    assert not (tmp_path / "out.glb").exists()
