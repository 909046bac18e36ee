import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from export import recorded

import cleansheet as cs

HOSTS = Path(__file__).with_name("hosts")
MANUAL = Path(__file__).parents[2] / "docs" / "csharp.md"
MIRROR = np.array([-1.0, 1.0, 1.0])


def built(folder, source):
    """The command that runs a C# program. It is put beside the library, where Mono looks for that."""
    program = folder / f"{source.stem}.exe"
    line = ["mcs", "-warnaserror", "-optimize", f"-out:{program}", folder / "Cleansheet.cs", source]
    subprocess.run(line, check=True)
    return ["mono", program]


@pytest.fixture(scope="module")
def play(mono, exported):
    return built(exported, HOSTS / "Play.cs")


@pytest.fixture(scope="module")
def checks(mono, exported):
    return [*built(exported, HOSTS / "Checks.cs"), exported / "keeper.bin"]


def test_mono_plays_as_python_does(play, exported, thousand, tmp_path):
    shots, expected = thousand
    results = recorded.in_host(play, exported, shots, tmp_path)
    recorded.require_agreement(results, expected, cs.Keeper().character.skeleton)


def test_left_handed_he_is_the_exact_mirror(play, exported, tmp_path):
    shots, skeleton = recorded.shots(50), cs.Keeper().character.skeleton
    mirrored = shots * np.concatenate([np.ones(3), MIRROR, MIRROR])
    right = recorded.in_host(play, exported, shots, tmp_path)
    left = recorded.in_host([*play, "--left-handed"], exported, mirrored, tmp_path)
    assert np.array_equal(left[:, -1], right[:, -1]) and len(set(left[:, -1])) > 2
    assert np.array_equal(recorded.joints(left, skeleton), recorded.joints(right, skeleton) * MIRROR)


@pytest.mark.parametrize(
    "check", ["Catch", "Options", "Mirror", "Players", "Snapshots", "Errors", "NoGarbage"]
)
def test_the_binding(checks, check):
    subprocess.run([*checks, check], check=True, timeout=120)


def test_the_bones_are_the_characters(checks):
    bones = subprocess.check_output([*checks, "Bones"], text=True).splitlines()
    assert bones == list(cs.Keeper().character.skeleton.names)


def test_the_manuals_program_makes_a_save(mono, exported, tmp_path):
    source = tmp_path / "Manual.cs"
    source.write_text(re.search(r"```csharp\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1])
    assert "Catch at" in subprocess.check_output(built(exported, source), cwd=exported, text=True)
