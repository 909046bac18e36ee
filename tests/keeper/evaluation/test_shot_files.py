import csv
import io
import math
import re

import pytest

from cleansheet import Goal, InputError, InputWarning, Keeper, Shot
from cleansheet.keeper.evaluation import evaluate, export, read_shots, suite


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "shots.csv").write_bytes(text.encode(encoding))
        return read_shots(tmp_path / "shots.csv", **options)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("x,y,speed\n-2.5,1.5,25\n", "utf-8"),
        ("-2.5,1.5,25", "utf-8"),
        ("Penalties\r\n\r\nSpeed (km/h);Target X;Y (cm);\r\n90;-2,5;150;\r\n;;;\r\n", "utf-8-sig"),
        ("X\tY\tSpeed\tPlayer\r\n−2.5\t1.5\t25\tZoë\r\n", "utf-16"),
    ],
)
def test_however_it_was_saved(read, text, encoding):
    (attempt,) = read(text, encoding)
    assert attempt.shot.velocity == pytest.approx(Shot.at(-2.5, 1.5, speed=25).velocity)


def test_empty_cells_take_their_defaults(read):
    shots = read("x,y,time,from_x,from_z,spin_y,kind\n1,0,,,,,\n1,2,0.9,-4,20,40,free kick\n", time=0.7)
    assert shots[0].shot == Shot.at(1, 0.11, time=0.7)
    assert shots[1].shot == Shot.at(1, 2, time=0.9, origin=(-4, 0, 20), spin=(0, 40, 0))
    assert shots[1].kind == "free kick"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,1\n2,high\n", "line 3: y is 'high'"),
        ("x,y\n1,1\n2,\n", "line 3: A shot needs its target"),
        ("x,y,speed\n1,1,3\n", "line 2: At 3 m/s the ball falls short"),
        ("x,y,speed,time\n1,1,20,1\n", "line 2: .* not both"),
        ("velocity_x,velocity_z\n1,-20\n", "line 2: velocity_y is empty"),
        ("x,y,deflection_x\n1,1,3\n", "line 2: .* deflection_time"),
        ("x,y\n", "no rows. Add them under it"),
        ("", "no rows of x, y"),
        ("x,y,from_z\nm,m,paces\n1,1,20\n", "line 2: from_z is in 'paces'.* yd"),
        ("x,y,from_x,distance\n1,1,-20,11\n", "line 2: The distance"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=f"shots.csv.*{message}"):
        read(text)


@pytest.mark.parametrize(
    "heading", ["Speed (knots)", "Pace", "spin_y (turns)", "Curl", "Dist.", "from_z (paces)", "time_frames"]
)
def test_a_column_that_matters_is_not_passed_over_in_silence(read, heading):
    with pytest.warns(InputWarning, match=re.escape(f"{heading!r} was not read")) as caught:
        read(f"x,y,from_y,{heading}\n1,1,,40\n")
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "x,y,speed,from_x,from_z (yards),spin_y (rpm)\n1,1,25,6.858,25,60",
        "x,y,speed in km/h,from_x (feet),Distance (yd),spin_y [rev/s]\n1,1,90,22.5,26.100766272,1",
        "x,y,speed,from_x,from_z,spin_y,kind\nm,[cm],km/h,,(yards),deg/s,-\n1,100,90,6.858,25,360",
    ],
)
def test_units_are_converted(read, text):
    shot, right = read(text)[0].shot, Shot.at(1, 1, speed=25, origin=(6.858, 0, 22.86), spin=(0, math.tau, 0))
    assert shot.state() == pytest.approx(right.state())


def test_results_read_back_as_the_same_shots(read):
    shots = list({attempt.kind: attempt for attempt in suite("open-play", 300)}.values())
    assert {"knuckling", "deflected"} <= {attempt.kind for attempt in shots}
    assert list(read("".join(export.csv_lines([evaluate(Keeper(), shots, quality=False)])))) == shots


def test_a_users_text_is_no_formula(read):
    found = evaluate(Keeper(), read('x,y,kind\n-1,1,"=1+2"\n-1,1,@SUM(A1)\n-1,1,"a, b"\n'), quality=False)
    rows = list(csv.DictReader(io.StringIO("".join(export.csv_lines([found])))))
    assert [row["kind"] for row in rows] == ["'=1+2", "'@SUM(A1)", "a, b"]
    assert float(rows[0]["x"]) == pytest.approx(-1, abs=0.01)


def test_a_shot_with_no_start_is_taken_from_the_goals_own_spot(read):
    assert read("x,y\n1,1\n", goal=Goal(3, 2, penalty_spot=6))[0].shot.position[2] == 6
