import ctypes
import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import ziglang
from export import recorded

import cleansheet as cs
from cleansheet.keeper.export import bindings

HOSTS = Path(__file__).with_name("hosts")
NODE = ("node", HOSTS / "play.mjs")
STORED = Path(__file__).parents[1] / "stored" / "1" / "keeper.bin"


def test_the_shots_are_a_mixture(thousand):
    outcomes = thousand[1][:, -1].astype(int)
    caught, goals = (np.mean(outcomes & flag > 0) for flag in (recorded.CATCH, recorded.GOAL))
    assert caught > 0.15 and goals > 0.15 and np.mean(outcomes == recorded.TOUCH) > 0.15


def test_node_and_c_play_as_python_does_and_give_the_same_bytes_twice(exported, thousand, build_c, tmp_path):
    shots, expected = thousand
    in_c, in_node = (recorded.in_host(host, exported, shots, tmp_path) for host in ([build_c("play")], NODE))
    for results in (in_c, in_node):
        recorded.require_agreement(results, expected, cs.Keeper().character.skeleton)
    assert (
        in_c.tobytes()
        == in_node.tobytes()
        == recorded.in_host([exported / "play"], exported, shots, tmp_path).tobytes()
    )


@pytest.mark.parametrize("engine", ["warp", "thesis"])
def test_on_a_users_character_the_poses_fit_the_bones_of_the_glb(export_to, hero, engine, tmp_path):
    folder = export_to(tmp_path / "out", "--character", hero, "--engine", engine)
    keeper, shots = cs.Keeper(character=hero, engine=engine), recorded.shots(30)
    results, skeleton = recorded.in_host(NODE, folder, shots, tmp_path), keeper.character.skeleton
    recorded.require_agreement(results, recorded.in_python(keeper, shots), skeleton)
    module = (folder / "cleansheet.mjs").as_uri()
    program = f"import('{module}').then(m => m.load()).then(r => console.log(JSON.stringify(r.bones)))"
    bones = json.loads(subprocess.check_output(["node", "-e", program]))
    glb = (folder / "keeper.glb").read_bytes()
    nodes = json.loads(glb[20 : 20 + struct.unpack_from("<I", glb, 12)[0]])["nodes"]
    for bone, offset in zip(bones, skeleton.offsets, strict=True):
        (node,) = (node for node in nodes if node.get("name") == bone)
        assert node.get("translation", (0, 0, 0)) == pytest.approx(offset, abs=1e-5)


def test_the_javascript_binding(exported):
    environment = os.environ | {"EXPORTED": str(exported)}
    run = subprocess.run(
        ["node", "--test", HOSTS / "binding.test.mjs"], env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout


def test_the_loader_refuses_damage_and_never_reads_beyond_the_asset(build_c):
    played, cut, garbled = map(
        int, subprocess.check_output([build_c("fuzz"), STORED, "6000"], timeout=300).split()
    )
    assert min(played, cut, garbled) > 500


def test_an_asset_of_the_first_version_still_plays(build_c, tmp_path):
    shot = np.array(
        [[0, recorded.PERFECT, 0, 40.0, 0.11, 0.0, 12.5, 5.5, 0.0]]
    )  # Its one save is at the waist.
    assert (
        recorded.in_host([build_c("play")], STORED.parent, shot, tmp_path)[0, -1]
        == recorded.TOUCH + recorded.CATCH
    )


def test_the_module_and_the_asset_are_small(exported):
    assert (exported / "cleansheet.wasm").stat().st_size < 1e6 and (
        exported / "keeper.bin"
    ).stat().st_size < 3e6


def test_the_header_compiles_as_c_and_as_cpp_with_every_function_in_the_library(exported):
    functions = re.findall(r"^CS_API .*?(cs_\w+)\(", bindings.text("cleansheet.h"), re.MULTILINE)
    library = ctypes.CDLL(exported / "libcleansheet.so")
    assert len(functions) > 10 and all(hasattr(library, name) for name in functions)
    assert not hasattr(library, "kernel_step")
    for language in ("c", "c++"):
        line = [
            sys.executable,
            "-m",
            "ziglang",
            "clang",
            "-fsyntax-only",
            "-ffreestanding",
            "-Wall",
            "-Werror",
            "-x",
            language,
        ]
        include = Path(ziglang.__file__).with_name("lib") / "include"
        subprocess.run([*line, "-isystem", include, exported / "cleansheet.h"], check=True)
