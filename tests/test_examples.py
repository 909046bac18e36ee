import re
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = sorted(ROOT.glob("examples/[0-9][0-9]_*.py"))


def test_the_examples_are_numbered_without_gaps_or_doubles():
    assert [int(file.name[:2]) for file in EXAMPLES] == list(
        range(1, len(list(ROOT.glob("examples/*.py"))) + 1)
    )


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda file: file.stem)
def test_an_example_runs_and_reports(example, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [str(example)])
    runpy.run_path(str(example), run_name="__main__")
    said = capsys.readouterr().out
    assert said and not re.search(r"\bnan\b", said)
    for name in re.findall(r'(?:write\w*\([^()]*|else )"(\w+\.\w+)"', example.read_text("utf-8")):
        assert (tmp_path / name).stat().st_size


def test_the_readmes_python_runs_from_top_to_bottom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    readme, names = (ROOT / "README.md").read_text("utf-8"), {"__name__": "__main__"}
    blocks = list(re.finditer(r"^```python\n(.*?)^```", readme, re.MULTILINE | re.DOTALL))
    assert blocks
    for block in blocks:
        above = "\n" * readme.count("\n", 0, block.start(1))  # So that a traceback gives the README's line.
        exec(compile(above + block[1], ROOT / "README.md", "exec"), names)
