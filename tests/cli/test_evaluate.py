import json

import pytest

from cleansheet.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, *more, code=0):
        with pytest.raises(SystemExit) as stop:
            main(["evaluate", *line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        assert stop.value.code == code, err
        return err if code else out

    return run


def test_the_drill(run, tmp_path):
    text, found = run("-o drill.json"), json.loads((tmp_path / "drill.json").read_text())
    assert (found["shots"], found["on_target"], found["saved"], found["from_clips"]) == (100, 100, 100, 0)
    assert found["caught"] >= 80 and len(found["results"]) == 100
    letters = "".join(line for line in text.splitlines() if line.startswith("|"))
    assert letters.count("C") == found["caught"]


def test_the_map_is_as_the_kicker_sees_it(run, tmp_path):
    (tmp_path / "shots.csv").write_text("x,y,speed\n-3.4,2.2,60\n0.3,0.2,12\n")
    rows = [line.strip("|").split() for line in run("--shots shots.csv").splitlines() if line.startswith("|")]
    assert (rows[0][0], rows[-1][6]) == ("0", "100")


def test_real_rates_stand_beside_ours(run):
    found = json.loads(run("--suite penalties --shots 30 --no-quality --json"))
    assert found["skill"]["reaction"] > 0 and found["real"]["saved"] == 134
    assert sum(band["on_target"] for band in found["by_height"].values()) == 30
    assert json.loads(run("--suite penalties --shots 3 --goal 3 2 --json"))["real"] is None


def test_engines_face_the_same_shots(run):
    found = json.loads(run("--shots 4 --engine warp --engine thesis --json"))
    assert list(found["engines"]) == ["warp", "thesis"]
    assert [row["x"] for row in found["results"][:4]] == [row["x"] for row in found["results"][4:]]


def test_the_level_that_is_found_can_be_given_back(run):
    shots = "--suite open-play --shots 25 --no-quality --handling 15 --json"
    saved = [json.loads(run(f"{shots} --level {level}"))["saved"] for level in (0, 1.5)]
    found = json.loads(run(f"{shots} --save-rate {2 * sum(saved)}%"))
    assert found["results"] == json.loads(run(f"{shots} --level {found['level']}"))["results"]
    assert found["skill"]["handling"] == 15


def test_it_says_where_built_in_saves_filled_in(run, data, tmp_path):
    text = run("--no-quality -o found.json --clips", data / "keeper-clips")
    found = json.loads((tmp_path / "found.json").read_text())
    stars = "".join(line for line in text.splitlines() if line.startswith("|")).count("*")
    assert 0 < stars == sum(not row["from_clips"] for row in found["results"]) < 100
    assert found["from_clips"] == sum(row["from_clips"] and row["saved"] for row in found["results"])


def test_the_report_stands_alone_and_shows_text_as_text(run, tmp_path, page):
    label = "<img src=x onerror=alert(1)>"
    (tmp_path / "shots.csv").write_text(f"x,y,speed,kind\n3.4,2.2,60,{label}\n0.5,1,13,soft\n6,1,20,wide\n")
    run("--shots shots.csv --report report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert page.inner_text("h1") == "1 of 2 shots on target saved"
    headings = ["Goal map", "Save rates", "Offset curve", "Quality", "Technique", "Worst cases"]
    assert page.locator("h2").all_inner_texts() == headings
    assert label in page.inner_text("body") and not page.locator("img[onerror]").count()
    assert page.evaluate("document.images[0].naturalWidth") > 0
    assert not page.console_errors and not page.outside_urls


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--shots many", "whole number or a CSV"),
        ("--shots 1.5", "whole number or a CSV"),
        ("--shots -3", "from 1"),
        ("--shots gone.csv", "no such file"),
        ("--shots mine.csv -o mine.csv", "replace your shots"),
        ("--suite corners", "no suite"),
        ("--time 0.01", "faster than"),
        ("--jobs 0", "number of jobs"),
        ("--save-rate 30", "such as 0.3"),
        ("--save-rate 0.3 --level pro", "Leave out --level"),
        ("--report report.pdf", ".html"),
        ("-o results.xlsx", ".json, .csv or .html"),
        ("-o nowhere/results.csv", "no folder"),
    ],
)
def test_bad_input(run, tmp_path, line, message):
    assert message in run(line, code=2)
    assert not list(tmp_path.iterdir())
