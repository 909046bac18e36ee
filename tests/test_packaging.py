import re
import sys
import tomllib
from importlib import import_module, metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cleansheet.errors import InputError
from cleansheet.extras import import_extra

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def pins():
    lines = [line for line in (ROOT / "constraints.txt").read_text("utf-8").splitlines() if line[:1] != "#"]
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+(; python_version .*)?", line)] == []
    here = [pin for pin in map(Requirement, lines) if pin.marker is None or pin.marker.evaluate()]
    return {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in here}


def test_every_dependency_and_extra_is_pinned_within_its_range():
    pinned = pins()
    for wanted in map(Requirement, [*PROJECT["dependencies"], *(one for e in EXTRAS.values() for one in e)]):
        assert pinned[canonicalize_name(wanted.name)] in wanted.specifier


def test_what_they_need_in_turn_is_pinned():
    pinned, needed = pins(), set()
    for package in metadata.distributions():
        if pinned.get(canonicalize_name(package.name)) == package.version:
            for wanted in map(Requirement, package.requires or ()):
                if wanted.marker is None or wanted.marker.evaluate(LINUX | {"extra": ""}):
                    needed.add(canonicalize_name(wanted.name))
    assert "llvmlite" in needed
    assert needed - set(pinned) == set()


def test_a_missing_extra_gives_its_install_command():
    with pytest.raises(InputError, match=r'Flying needs the video extra.* pip install "\.\[video\]"$'):
        import_extra("no_such_module", "Flying", extra="video")


def test_the_environments_give_it_as_an_import_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    monkeypatch.delitem(sys.modules, "cleansheet.keeper.gym", raising=False)
    with pytest.raises(ImportError, match=r'pip install "\.\[gym\]"'):
        import_module("cleansheet.keeper.gym")


def test_every_install_command_names_a_real_extra_of_the_clone():
    files = [
        ROOT / "README.md",
        *ROOT.glob("docs/*.md"),
        *ROOT.glob("src/**/*.py"),
        *ROOT.glob("benchmarks/*.py"),
    ]
    for file in files:
        text = file.read_text("utf-8")
        assert not re.search(r"cleansheet\[\w", text), file
        for names in re.findall(r'(?:"\.\[|\bextra=")([\w,]+)', text):
            assert set(names.split(",")) <= set(EXTRAS), file
