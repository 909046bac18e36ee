"""Files that a user made with an earlier release still open.

`stored/1` was written by the first version of each format, and is never written again.
"""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cleansheet as cs
from cleansheet import capture, editing, synthesis
from cleansheet.cli import main
from cleansheet.control.preconditions import load_preconditions
from cleansheet.control.puppets import load_figure
from cleansheet.formats.capture.openpose import read_cameras
from cleansheet.keeper.clips.findings import read_notes
from cleansheet.keeper.evaluation import read_shots
from cleansheet.keeper.pack import make_pack, write_pack
from cleansheet.keeper.repertoire import load_repertoire
from cleansheet.motion import humanoid
from cleansheet.motion.roles_file import read_roles

STORED = Path(__file__).parent / "stored" / "1"
READERS = {
    "cameras.toml": read_cameras,
    "clips.toml": lambda file: read_notes(file.parent),
    "database.npz": synthesis.load_database,
    "markers.toml": capture.read_marker_set,
    "preconditions.npz": load_preconditions,
    "puppet.toml": load_figure,
    "recipe.json": editing.load_recipe,
    "repertoire.npz": load_repertoire,
    "roles.toml": read_roles,
}


def opened(name):
    return READERS[name](STORED / name)


def test_a_repertoire():
    repertoire = opened("repertoire.npz")
    (save,) = repertoire.saves
    assert (repertoire.mass, save.name, save.kind, save.contact_time) == (85.0, "catch_waist", "catch", 0.4)
    assert set(save.controls) == {"start", "times", "targets"}
    hand = save.clip.pose(0.4).world_positions()[save.clip.skeleton.index("LeftHand")]
    assert hand == pytest.approx((0.1174, 0.8610, 0.3785), abs=1e-4)


def test_a_motion_database():
    database = opened("database.npz")
    assert database.names == ("walk",)
    assert database.frames.translations[-1, 0] == pytest.approx((0.0, 0.9852, 0.6), abs=1e-4)


def test_a_recipe():
    edits = opened("recipe.json").edits
    assert [edit["kind"] for edit in edits] == [
        "style",
        "trajectory",
        "time",
        "pose",
        "imitate",
        "constraints",
    ]
    assert edits[-1]["at"] == ({"joint": "LeftHand", "time": 0.8, "position": (0.4, 1.9, 0.2)},)


def test_preconditions():
    step = opened("preconditions.npz")["step"]
    assert [step.confidence(np.array([x, 0.0])) for x in (0, 1, 2)] == pytest.approx(
        [0.877, 0.5, 0.123], abs=1e-3
    )


def test_notes_on_clips():
    notes = {name: (note.kind, note.contact_time, note.ball) for name, note in opened("clips.toml")}
    assert notes == {"dive.glb": ("dive", 0.9, (2.5, 1.2, 0.4)), "idle.glb": ("idle", None, None)}


def test_roles():
    assert opened("roles.toml") == {"Hips": "pelvis", "LeftHand": "wrist.L"}


def test_a_marker_set():
    sites = opened("markers.toml").sites.values()
    (knee,) = [site for site in sites if site.offset == (-0.05, -0.45, 0)]
    assert humanoid.ROLES[knee.segment] == "LeftUpLeg"


def test_cameras():
    (camera,) = opened("cameras.toml")
    assert (camera.name, camera.matrix[0, 2], *camera.translation) == ("front", 960, 0, 1, 4)


def test_a_puppet():
    assert [link.name for link in opened("puppet.toml").links] == ["base", "lower", "upper"]


@pytest.mark.parametrize("name", READERS)
def test_a_newer_version_is_refused_with_the_cure(name, tmp_path):
    if name.endswith(".npz"):
        with np.load(STORED / name) as arrays:
            np.savez(tmp_path / name, **{**arrays, "version": 99})
    else:
        (tmp_path / name).write_bytes(newer(STORED / name))
    with pytest.raises(cs.InputError, match=rf"{name}.*version.* 99\b.*Upgrade"):
        READERS[name](tmp_path / name)


def newer(file):
    changed, count = re.subn(rb'(version"?\s*[=:] )1', rb"\g<1>99", file.read_bytes())
    assert count == 1
    return changed


def keys(value, path=""):
    """The place and the kind of every value in a JSON document."""
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in keys(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for item in value for found in keys(item, f"{path}[]")}
    return set() if value is None else {(path, "text" if isinstance(value, str) else "number")}


def test_a_table_of_results_is_shot_again_and_reported_with_the_same_keys(tmp_path, capsys):
    assert len(read_shots(STORED / "results.csv")) == 2
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["evaluate", "--shots", str(STORED / "results.csv"), "--jobs", "1", "--json"])
    before, now = json.loads((STORED / "results.json").read_bytes()), json.loads(capsys.readouterr().out)
    assert keys(before) - keys(now) == set()
    assert [row["x"] for row in now["results"]] == pytest.approx([2.0, -1.0], abs=1e-3)


@pytest.mark.filterwarnings("ignore:He did not save")
def test_a_packs_index_keeps_its_keys(tmp_path):
    write_pack(make_pack(spacing=5.0, in_place=True), tmp_path)
    before, now = (json.loads(file.read_bytes()) for file in (STORED / "pack.json", tmp_path / "keeper.json"))
    assert {key for key in keys(before) - keys(now) if not key[0].startswith(".unsaved")} == set()
    assert set(before) <= set(now)


def test_the_threejs_player_refuses_a_newer_index(threejs_example):
    script = """
        import { readFileSync } from "node:fs";
        import { loadKeeper } from "./keeper.js";
        globalThis.fetch = async () => new Response(readFileSync(0));
        await loadKeeper("pack").catch(error => console.log(error.message));"""
    command = [shutil.which("node"), "--input-type=module", "--eval", script]
    said = subprocess.check_output(command, cwd=threejs_example, input=newer(STORED / "pack.json"))
    assert b"reads version 1 of the index, not 99" in said


def test_a_command_that_is_killed_as_it_writes_leaves_the_old_file_whole(tmp_path):
    pytest.importorskip("resource")
    file, limit = tmp_path / "s.glb", 10_000
    with pytest.raises(
        SystemExit, match=r"^0$"
    ):  # This also fills the cache, so that nothing else is written.
        main(["save", "3", "2", "-o", str(file)])
    old = file.read_bytes()
    # The system ends the process, with no chance to clear up, at the byte that passes the limit.
    dying = (
        "import resource, signal; from cleansheet.cli import main;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit})); main()"
    )
    run = subprocess.run([sys.executable, "-Bc", dying, "save", "3", "2", "-o", file], capture_output=True)
    assert run.returncode == -signal.SIGXFSZ, run.stderr
    assert file.read_bytes() == old
    assert sorted(one.stat().st_size for one in tmp_path.iterdir()) == [limit, len(old)]
