import json
from dataclasses import replace

import numpy as np
import pytest
from capture import synthetic as s
from PIL import Image

from cleansheet import load, write
from cleansheet.cli import main
from cleansheet.motion.rig import Rig


@pytest.fixture
def solve(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        with pytest.raises(SystemExit) as stop:
            main(["solve", *line.split()])
        said = capsys.readouterr()
        assert stop.value.code == code, said.err
        return said.err if code else said.out

    return run


@pytest.fixture(scope="module")
def truth():
    return s.exercise(2.0)


def standard(path):
    clip = load(path)
    return Rig.of(clip).to_standard(clip)


def test_every_spelling_of_a_trial_gives_one_clip(solve, truth, tmp_path):
    points = s.points_on(truth)
    z_up = replace(points, positions=1000.0 * points.positions[..., [0, 2, 1]] * (1, -1, 1))
    (tmp_path / "a.trc").write_text(s.trc_text(points))
    (tmp_path / "b.csv").write_text("Trial 3;Monday\n\n" + s.csv_text(z_up, delimiter=";", decimal=","))
    assert "41 markers, 120 frames at 60 fps" in solve("a.trc -o a.glb")
    solve("b.csv -o b.bvh")
    assert s.joint_error(standard("a.glb"), truth) < 0.015
    assert s.joint_error(standard("b.bvh"), standard("a.glb")) < 1e-3


def test_repairs_are_reported_and_plotted(solve, truth, tmp_path):
    points = s.damaged(s.points_on(truth), swaps=2)
    (tmp_path / "a.csv").write_text(s.csv_text(replace(points, names=[f"$^{{$:{n}" for n in points.names])))
    report = json.loads(solve("a.csv --plot plot.png --json"))
    assert report["kind"] == "markers" and report["residual"] < 0.01
    assert report["filled"] >= 492 and report["relabelled"] > 0
    pixels = np.asarray(Image.open("plot.png").convert("RGB"))[:-60]  # Without the legend.
    for colour in ((0xE6, 0x9F, 0x00), (0xC2, 0x18, 0x5B)):
        assert (pixels == colour).all(axis=2).sum() > 500


def test_cameras(solve, truth, tmp_path):
    s.write_views(s.filmed(s.keypoints_on(truth), cameras=3), tmp_path / "take")
    solve("take --fps 60 -o a.glb")
    assert s.joint_error(standard("a.glb"), truth) < 0.03


def test_sensors(solve, truth, tmp_path):
    worn = s.after_standing(truth)
    (tmp_path / "a.csv").write_text(s.csv_text(s.sensed(worn)))
    write(truth, "him.glb")
    solve("a.csv --proportions him.glb -o a.glb")
    assert s.joint_error(standard("a.glb"), worn, from_hips=True) < 0.03
    assert json.loads(solve("a.csv --height 1.6 --json"))["height"] == pytest.approx(1.6)
    assert "--up does not apply" in solve("a.csv --up z", 2)
    assert "would be overwritten" in solve("a.csv --proportions him.glb -o him.glb", 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.csv -o a.glb", "a.csv: Too few markers"),
        ("b.c3d -o a.glb", "b.c3d: no such file"),
        ("a.csv -o a.fbx", "end its name in one of .bvh"),
        ("a.csv --plot a.txt", "end its name in one of .png"),
        ("a.csv --height 1.8", "--height does not apply"),
        ("a.csv --fps 0", "frame rate must be"),
    ],
)
def test_bad_input_leaves_nothing(solve, truth, tmp_path, line, message):
    (tmp_path / "a.csv").write_text(s.csv_text(s.points_on(truth[:5], s.CMU[:20])))
    assert message in solve(line, 2)
    assert [file.name for file in tmp_path.iterdir()] == ["a.csv"]
