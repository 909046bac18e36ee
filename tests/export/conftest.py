"""`make export-check` runs these, and `make test` does not."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from export import recorded
from formats import test_gltf_original

import cleansheet as cs
from cleansheet.cli import main

HOSTS = Path(__file__).with_name("hosts")


def export(folder, *flags):
    with pytest.raises(SystemExit) as stop:
        main(["export", "-o", str(folder), *map(str, flags)])
    assert stop.value.code == 0
    return folder


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The built-in keeper, for WebAssembly and Linux."""
    return export(tmp_path_factory.mktemp("exported"), "--target", "wasm", "--target", "linux")


@pytest.fixture(scope="session")
def export_to():
    return export


@pytest.fixture(scope="session")
def hero(tmp_path_factory):
    """A user's character, in centimetres under a turned armature."""
    folder = tmp_path_factory.mktemp("hero")
    return test_gltf_original.hero(folder).save(folder)


@pytest.fixture(scope="session")
def thousand():
    """The shots, and what Python makes of them."""
    shots = recorded.shots(1000)
    return shots, recorded.in_python(cs.Keeper(), shots)


@pytest.fixture(scope="session")
def build_c(exported):
    """A function from the name of a C program in `hosts` to the path of its executable."""

    def build(name):
        flags = (
            "-O1",
            "-ffp-contract=off",
            "-pthread",
            f"-I{exported}",
            f"-L{exported}",
            f"-Wl,-rpath,{exported}",
        )
        compiler = ["cc"] if shutil.which("cc") else [sys.executable, "-m", "ziglang", "cc"]
        subprocess.run(
            [*compiler, HOSTS / f"{name}.c", *flags, "-lcleansheet", "-o", exported / name], check=True
        )
        return exported / name

    return build
