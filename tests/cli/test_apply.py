import pytest
from editing.jumping import hop, place, rise

from cleansheet import formats
from cleansheet.cli import main
from cleansheet.editing.subject import subject_of


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main([str(argument) for argument in arguments])
    return stopped.value.code


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clips").mkdir()
    (tmp_path / "higher.json").write_text('{"version": 1, "edits": [{"kind": "trajectory", "height": 2}]}')
    formats.write(hop(), "clips/hop.bvh")
    return tmp_path


def standard(file):
    return subject_of(formats.load(file)).standard


def test_a_recipe_is_replayed_on_a_file(folder):
    assert run("apply", "higher.json", "clips/hop.bvh", "out.glb") == 0
    assert rise(standard("out.glb")) == pytest.approx(2 * rise(hop()), rel=0.06)


def test_a_bad_file_in_a_folder_is_named_and_the_others_are_written(folder, capsys):
    (folder / "clips" / "broken.bvh").write_text("HIERARCHY")
    assert run("apply", "higher.json", "clips", "out", "--format", "bvh") == 2
    assert "broken.bvh" in capsys.readouterr().err
    assert [file.name for file in (folder / "out").iterdir()] == ["hop.bvh"]


def test_the_source_is_never_overwritten(folder, capsys):
    before = (folder / "clips/hop.bvh").read_bytes()
    assert run("apply", "higher.json", "clips/hop.bvh", "clips/hop.bvh") == 2
    assert run("apply", "higher.json", "clips", "clips", "--format", "bvh") == 2
    assert (folder / "clips/hop.bvh").read_bytes() == before and "overwritten" in capsys.readouterr().err


def test_a_format_that_disagrees_with_the_name_is_refused(folder, capsys):
    assert run("apply", "higher.json", "clips/hop.bvh", "out.glb", "--format", "bvh") == 2
    assert "disagrees" in capsys.readouterr().err and not (folder / "out.glb").exists()


def test_a_motion_file_serves_as_a_style(folder):
    formats.write(hop(swing=100), "wild.bvh")
    assert run("apply", "wild.bvh", "clips/hop.bvh", "out.bvh") == 0
    assert place(standard("out.bvh"), 1.1, "LeftHand")[1] > place(hop(), 1.1, "LeftHand")[1] + 0.25


def test_the_editor_refuses_a_bad_recipe_before_it_opens(folder, capsys):
    (folder / "late.json").write_text('{"version": 1, "edits": [{"kind": "pose", "time": 9}]}')
    assert run("edit", "clips/hop.bvh", "--recipe", "late.json", "--no-browser", "--port", "0") == 2
    assert "9 s is outside the clip" in capsys.readouterr().err
