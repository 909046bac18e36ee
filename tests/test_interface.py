import inspect
import os
import subprocess
import sys
from importlib import import_module

import interface
import pytest
import typer.main

from cleansheet.cli import build_app, main

COMMANDS = list(typer.main.get_command(build_app()).commands)


def test_nothing_that_was_promised_is_gone_or_changed():
    promised = interface.PINNED.read_text("utf-8").splitlines()
    assert interface.broken(promised, interface.lines(repeats=True)) == []


def test_everything_public_is_promised():
    unrecorded = set(interface.lines()) - set(interface.PINNED.read_text("utf-8").splitlines())
    assert not unrecorded, "If these are to be kept for good, run `make interface`."


@pytest.mark.parametrize(
    ("before", "now", "breaks"),
    [
        ("f(a)", "", True),
        ("f(a)", "f", True),
        ("f(a)", "f(b)", True),
        ("f(a, b)", "f(b, a)", True),
        ("f(a, b)", "f(a, *, b)", True),
        ("f(a)", "f(a, /)", True),
        ("f(a)", "f(a, *, b)", True),
        ("f(a=1)", "f(a=2)", True),
        ("f(*, a=1)", "f(*, a)", True),
        ("f(**options)", "f()", True),
        ("f(a)", "f(a=1, b=2, *, c=3)", False),
        ("f(*, a=1, b=2)", "f(b=2, a=1)", False),
        ("f(a)", "f(a)\ng(b)", False),
        ("x go -n: int, default 1", "x go -n: int, default 2", True),
        ("x go -n: int", "x go -n: int int", True),
        ("x go -n: int", "x go -n: int, required", True),
        ("x go", "x go\nx go -n: int, required", True),
        ("x go -n: int, required", "x go -n: int, default 1", False),
        ("x go", "x go\nx go -n: int\nx stop\nx stop -n: int, required", False),
    ],
)
def test_a_breaking_change_is_told_from_a_harmless_one(before, now, breaks):
    assert bool(interface.broken(before.split("\n"), now.split("\n"))) == breaks


def test_help_gives_each_commands_whole_first_line(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    shown = "".join(capsys.readouterr().out.split())
    for name in COMMANDS:
        summary = inspect.getdoc(getattr(import_module(f"cleansheet.cli.{name}"), name)).split("\n")[0]
        assert name + "".join(summary.split()) in shown


def test_a_name_that_the_locale_cannot_spell_is_still_printed(tmp_path):
    (tmp_path / "a.bvh").write_text(
        "HIERARCHY\nROOT 腰\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
        "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0 0 0\n",
        "utf-8",
    )
    command = [sys.executable, "-m", "cleansheet", "info", tmp_path / "a.bvh"]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert run.returncode == 0, run.stderr
    assert rb"\u8170" in run.stdout
