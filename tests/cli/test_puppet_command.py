import pytest

import cleansheet as cs
from cleansheet.cli import main


def run(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["puppet", *map(str, arguments)])
    return stopped.value.code


def test_a_printed_figure_is_changed_and_its_demo_recorded(tmp_path, capsys):
    assert run("lamp", "--print") == 0
    (tmp_path / "heavy.toml").write_text(capsys.readouterr().out.replace("mass = 0.6", "mass = 6"))
    heights = []
    for figure in ("lamp", tmp_path / "heavy.toml"):
        assert run(figure, "--demo", "hop", "-o", tmp_path / "take.glb") == 0
        clip = cs.load(tmp_path / "take.glb")
        heights.append(clip.world_positions()[:, clip.skeleton.index("base"), 1].max())
    assert heights[0] > 0.25 > 0.15 > heights[1]


@pytest.mark.parametrize(("figure", "demo"), [("biped", "swing"), ("keeper", "dive_left")])
def test_a_take_is_valid_gltf(tmp_path, validate_glb, figure, demo):
    assert run(figure, "--demo", demo, "-o", tmp_path / "take.glb") == 0
    assert validate_glb(tmp_path / "take.glb") == []


@pytest.mark.parametrize(
    ("figure", "demo", "name", "message"),
    [
        ("dog", "hop", "take.glb", "lamp, cat, biped, keeper"),
        ("lamp", "waltz", "take.glb", "It has hop, flip"),
        ("lamp", "hop", "take.txt", "must end in"),
    ],
)
def test_bad_input_gives_a_message_and_no_file(tmp_path, capsys, figure, demo, name, message):
    assert run(figure, "--demo", demo, "-o", tmp_path / name) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
