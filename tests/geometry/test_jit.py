"""The kernel cache, tried in fresh processes on a small package that has only the compiler in it."""

import ast
import os
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import cleansheet
from cleansheet.geometry import jit, linking

KERNEL = "from cleansheet.geometry.jit import kernel\n{}\n@kernel\ndef value():\n    return {}\n"
REPORT = "from cleansheet.outer import value; print(value(), len(value.stats.cache_hits))"


@pytest.fixture
def package(tmp_path):
    root = tmp_path / "cleansheet"
    (root / "geometry").mkdir(parents=True)
    for module in (jit, linking):
        shutil.copy(module.__file__, root / "geometry")
    (root / "__init__.py").touch()
    (root / "sizes.py").write_text("SIZE = 1\n")
    (root / "inner.py").write_text(KERNEL.format("from cleansheet.sizes import (\n    SIZE,\n)", "SIZE"))
    (root / "outer.py").write_text(KERNEL.format("from cleansheet import inner as other", "other.value()"))
    return root


def value_and_cache_hits(package, cache="cache"):
    environment = os.environ | {"CLEANSHEET_CACHE": str(package.parent / cache)}
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", REPORT], cwd=package.parent, env=environment
    )
    return tuple(map(int, output.split()))


def test_the_cache_is_used_until_something_compiled_into_a_kernel_changes(package):
    assert value_and_cache_hits(package) == (1, 0)
    (package / "unrelated.py").write_text("SIZE = 3\n")
    assert value_and_cache_hits(package) == (1, 1)
    (package / "sizes.py").write_text("SIZE = 2\n")
    assert value_and_cache_hits(package) == (2, 0)


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 40])
def test_an_emptied_or_cut_file_of_the_cache_is_compiled_again(package, ending, kept):
    value_and_cache_hits(package)
    (file,) = package.parent.glob(f"cache/**/*.{ending}")
    file.write_bytes(file.read_bytes()[:kept])
    assert [value_and_cache_hits(package) for _ in range(2)] == [(1, 0), (1, 1)]


def test_an_unwritable_cache_neither_stops_a_kernel_nor_lets_it_go_stale(package):
    assert value_and_cache_hits(package, cache="cleansheet/sizes.py") == (1, 0)
    (package / "sizes.py").write_text("SIZE = 2\n")
    assert value_and_cache_hits(package, cache="cleansheet/sizes.py") == (2, 0)


def test_modules_with_kernels_import_only_in_the_way_that_the_cache_follows():
    sources = {path: path.read_text("utf-8") for path in Path(cleansheet.__file__).parent.rglob("*.py")}
    unseen = [
        f"{path.name}:{node.lineno}"
        for path, text in sources.items()
        if "kernel\ndef" in text
        for node in ast.parse(text).body
        if (isinstance(node, ast.ImportFrom) and node.level)
        or (isinstance(node, ast.Import) and any(name.name.startswith("cleansheet") for name in node.names))
    ]
    assert unseen == []


def test_constant_arguments_do_not_compile_a_kernel_again(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEANSHEET_CACHE", str(tmp_path))

    @jit.kernel
    def twice(number):
        return 2 * number

    @jit.kernel
    def total():
        return twice(1) + twice(2) + twice(3)

    assert (total(), len(twice.parts)) == (12, 1)


def test_a_view_that_is_returned_keeps_its_array_alive_and_a_borrowed_one_does_not(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEANSHEET_CACHE", str(tmp_path))

    @jit.kernel
    def tail(numbers):
        return 0, numbers[1:]

    @jit.kernel
    def second(numbers):
        return tail(numbers)[1][0]

    numbers = np.arange(3.0)
    alive, (_, view) = weakref.ref(numbers), tail(numbers)
    assert second(numbers) == 1.0
    del numbers
    assert alive() is not None
    assert view.tolist() == [1.0, 2.0]
    del view
    assert alive() is None
