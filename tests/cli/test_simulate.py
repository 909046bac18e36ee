import json

import mujoco
import numpy as np
import pytest

import cleansheet as cs
from cleansheet.cli import main
from cleansheet.synthesis import simple_walk


@pytest.fixture
def simulate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cs.write(simple_walk(duration=2.0), "walk.bvh")
    chain = cs.Skeleton(["top", "middle", "end"], [-1, 0, 1], [(0, 2, 0), (0.4, 0, 0), (0.4, 0, 0)])
    cs.write(cs.Clip.from_root(chain, (0, 2, 0), [chain.rotations] * 30, fps=30), "chain.glb")

    def run(line):
        with pytest.raises(SystemExit) as stopped:
            main(["simulate", *line.split()])
        return stopped.value.code, *capsys.readouterr()

    return run


def test_it_writes_the_motion_and_the_body_and_states_the_outside_force(simulate):
    code, out, _ = simulate(
        "walk.bvh --balance upright --push 0.5 chest -60 0 0 -o out.bvh -o body.xml --json"
    )
    report, before, after = json.loads(out), cs.load("walk.bvh"), cs.load("out.bvh")
    assert code == 0 and report["outside_force"] == 0 < report["outside_torque"]
    assert after.skeleton.names == before.skeleton.names and len(after) == len(before)
    assert (after.world_positions() - before.world_positions())[60, 0, 0] < -0.1
    assert mujoco.MjModel.from_xml_path("body.xml").body_mass.sum() == pytest.approx(report["mass"], rel=1e-3)


@pytest.mark.parametrize("solver", ["mujoco", "impulse"])
def test_he_goes_limp(simulate, solver):
    code, out, _ = simulate(f"walk.bvh --limp 0.3 --solver {solver} -o out.glb")
    heights = cs.load("out.glb").world_positions()[:, 0, 1]
    assert code == 0 and "Joint error" in out and heights[15] > 0.9 and heights[-1] < 0.6


def test_the_impulse_solver_takes_what_is_no_humanoid(simulate):
    assert simulate("chain.glb --solver impulse --strength 0 -o out.glb")[0] == 0
    joints = cs.load("out.glb").world_positions()
    assert np.abs(joints[:, 0] - (0, 2, 0)).max() < 0.01 and joints[:, 2, 1].min() < 1.9


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chain.glb -o out.glb", "chain.glb"),
        ("walk.bvh --push 1 Head 90000 0 0 -o out.glb -o out.xml", "diverged"),
        ("walk.bvh --push 1 wing 1 0 0 --no-browser", "no body 'wing'"),
        ("walk.bvh --limp 7 -o out.glb", "between 0 and 2"),
        ("walk.bvh -o out.glb -o out.txt", "out.txt"),
        ("walk.bvh -o walk.bvh", "would be overwritten"),
        ("walk.bvh --solver impulse --balance spring -o out.glb", "--solver mujoco"),
    ],
)
def test_a_failure_gives_a_message_and_no_file(simulate, tmp_path, line, message):
    code, out, errors = simulate(line)
    assert code == 2 and message in errors and not out
    assert sorted(file.name for file in tmp_path.iterdir()) == ["chain.glb", "walk.bvh"]
