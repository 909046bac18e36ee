import shutil
import sys
import tempfile
from dataclasses import replace
from unittest.mock import Mock

import ezc3d
import numpy as np
import pytest
from capture import synthetic as s

from cleansheet import InputError
from cleansheet.capture import read_capture
from cleansheet.formats.capture.openpose import MODELS

CSV = "time,left_knee_x,left_knee_y,left_knee_z\n0,1.5,2,3\n0.02,,,\n0.04,4,5.25,6\n0.08,7,8,9\n"
KNEE = [[1.5, 2, 3], [np.nan] * 3, [4, 5.25, 6], [np.nan] * 3, [7, 8, 9]]


@pytest.fixture(scope="module")
def clip():
    return s.exercise(0.5)


@pytest.fixture(scope="module")
def points(clip):
    positions = s.points_on(clip).positions.copy()
    positions[3:6, 2] = positions[8, -1] = np.nan
    return replace(s.points_on(clip), positions=positions)


@pytest.fixture
def read(tmp_path):
    def reader(text, suffix=".csv", encoding="utf-8", **options):
        (file := tmp_path / f"trial{suffix}").write_bytes(text.encode(encoding))
        return read_capture(file, **options)

    return reader


def assert_same(found, points):
    assert (found.names, found.fps) == (points.names, points.fps)
    np.testing.assert_allclose(found.positions, points.positions, atol=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        CSV.replace(",", ";").replace(".", ","),
        "Keeper trial, day 2\n\n" + CSV.replace(",", "\t").replace("\n", "\r\n"),
        CSV.replace(",,,", ",NaN,NaN,NaN"),
        CSV.replace(",,,", ",0,0,0"),
        CSV.replace("_z\n", "_z\ns,mm,mm,[mm]\n"),
        "Time (ms),left_knee.X (mm),left_knee.Y (mm),left_knee.Z (mm)\n0,1.5,2,3\n20\n40,4,5.25,6\n80,7,8,9",
        "time,joint,x,y,z,confidence\n"
        + "".join(f"{t},left_knee,{row}\n" for t, row in ((0, "1.5,2,3,1"), (0.02, "9,9,9,0.1")))
        + "0.08,left_knee,7,8,9,1\n0.04,left_knee,4,5.25,6,1",
    ],
)
def test_csv_however_it_was_saved(read, text):
    found = read(text, encoding="utf-16")
    assert (found.names, found.fps) == (("left_knee",), 50.0)
    np.testing.assert_array_equal(found.positions[:, 0], KNEE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("5.25", "five"), "line 4: left_knee_y is 'five'"),
        (CSV.replace("5.25", "5,25"), "line 4: there are 5 cells for 4"),
        (CSV.replace("0.04", "0.01"), "line 4: the time does not follow"),
        (CSV.replace("0.04", "0.02"), "line 4: the time does not follow"),
        (CSV.replace("0.04", ""), "line 4: the time is empty"),
        (CSV.replace("0.08", "1e12"), "line 5: the time does not follow"),
        (CSV.replace("time", "frame"), "no time column.*--fps"),
        (CSV.replace("left_knee_z", "nose_z"), "left_knee has no column z"),
        (CSV.replace("_z", "_y"), "two columns are called left_knee_y"),
        (CSV.split("\n")[0], "no rows"),
        ("1,2,3\n4,5,6\n", "no header"),
        ("", "no header"),
    ],
)
def test_bad_csv_is_explained(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("decimal", ".,")
def test_trc_and_csv_keep_gaps(read, points, decimal):
    assert_same(read(s.trc_text(points, decimal=decimal), ".trc"), points)
    assert_same(read(s.csv_text(points, delimiter=";", decimal=decimal)), points)


def test_sensors_in_degrees_and_g(read, clip):
    readings = s.sensed(clip)
    other = replace(
        readings, gyroscope=np.degrees(readings.gyroscope), accelerometer=readings.accelerometer / 9.81
    )
    for found in (read(s.csv_text(readings)), read(s.csv_text(other, delimiter=";", decimal=","))):
        assert found.names == readings.names
        for name in ("gyroscope", "accelerometer", "magnetometer"):
            np.testing.assert_allclose(getattr(found, name), getattr(readings, name), atol=1e-4)
    assert read(s.csv_text(replace(readings, magnetometer=None))).magnetometer is None


def test_c3d(points, tmp_path, monkeypatch):
    c3d, file = ezc3d.c3d(), tmp_path / "trial.c3d"
    for name, value in (("RATE", [60.0]), ("LABELS", points.names), ("UNITS", ["m"])):
        c3d["parameters"]["POINT"][name]["value"] = value
    c3d["data"]["points"] = points.positions.T.copy()
    c3d.write(str(file))
    assert_same(found := read_capture(file), points)
    assert found.units == "m"
    whole = file.read_bytes()
    for data, message in ((whole[:-2000], "cut short"), (b"time,x\n" * 500, "not a C3D")):
        file.write_bytes(data)
        with pytest.raises(InputError, match=message):
            read_capture(file)
    file.write_bytes(whole)
    monkeypatch.setitem(sys.modules, "ezc3d", None)
    with pytest.raises(InputError, match=r'pip install "\.\[capture\]"'):
        read_capture(file)


def test_openpose_folders(clip, tmp_path):
    exact = s.keypoints_on(clip)
    s.write_views(s.filmed(exact, cameras=3, noise=0.0, outliers=0.0), tmp_path)
    next((tmp_path / "cam1_json").glob("*05_keypoints.json")).unlink()
    assert_same(read_capture(tmp_path, fps=60), exact)

    def refused(message, **options):
        with pytest.raises(InputError, match=message):
            read_capture(tmp_path, **options)

    refused("frame rate.*--fps")
    (tmp_path / "cam2_json" / "take1_99_keypoints.json").write_text("{")
    refused("take1_99_keypoints.json is not a frame", fps=60)
    (tmp_path / "cam2_json").rename(tmp_path / "side")
    refused("no folder of JSON files for camera cam2. It has cam1_json, cam3_json, side", fps=60)
    text = (calibration := tmp_path / "calibration.toml").read_text()
    calibration.write_text(text[: text.index("[cam2]")])
    refused("has no camera cam3_json, side", fps=60)
    for name in ("cam3_json", "side"):
        shutil.rmtree(tmp_path / name)
    refused("1 of the two or more cameras", fps=60)
    calibration.write_text(text.replace("translation", "place"))
    refused("camera cam1 has no usable translation", fps=60)
    calibration.unlink()
    refused("--cameras", fps=60)


def test_a_pose2sim_trial_is_matched_to_its_calibration_by_order(clip, tmp_path):
    exact, pose = s.keypoints_on(clip, count=26), tmp_path / "Trial_1" / "pose"
    s.write_views(s.filmed(exact, cameras=3, noise=0.0, outliers=0.0), pose)
    (pose / "cam3_json").rename(pose / "cam10_json")
    (tmp_path / "calibration").mkdir()
    calibration = (pose / "calibration.toml").rename(tmp_path / "calibration" / "Calib_scene.toml")
    calibration.write_text(calibration.read_text().replace("cam", "int_cam"))
    (pose.parent / "Config.toml").write_text("[project]\nframe_rate = 'auto'")
    (pose / "cam1_json" / "take1_5_keypoints.json").write_text('{"people": [{}]}')
    for folder in (pose, pose.parent):
        assert_same(read_capture(folder, fps=60), exact)


@pytest.mark.parametrize("count", [25, 133])
def test_other_models_of_keypoints(clip, tmp_path, count):
    names = MODELS[135 if count == 25 else count]  # BODY_135 begins with BODY_25B.
    exact = s.points_on(clip, [name.removeprefix("Upper") for name in names])
    views = s.filmed(exact, cameras=2, noise=0.0, outliers=0.0)
    padded = np.pad(views.keypoints, ((0, 0), (0, 0), (0, count - len(names)), (0, 0)))
    s.write_views(replace(views, keypoints=padded), tmp_path)
    assert_same(read_capture(tmp_path, fps=60), replace(exact, names=names))


NEXUS = """Devices
1000
,,Plate - Force,,
Frame,Sub Frame,Fx,Fy,Fz
,,N,N,N
1,0,1,2,3

Trajectories
50
,,Ann:LKNE,,,,,,*9,,,
Frame,Sub Frame,X,Y,Z,X',Y',Z',X,Y,Z
,,mm,mm,mm,mm/s,mm/s,mm/s,mm,mm,mm
7,0,1.5,2,3,9,9,9,1,1,1
8,0,,,,,,,1,1,1
9,0,4,5.25,6,9,9,9,1,1,1
11,0,7,8,9,9,9,9,,,

Segments
50
"""
MOTIVE = """Format Version,1.23,Take Name,Dive,Export Frame Rate,50.000000,Length Units,Millimeters

,Type,Bone,Bone,Bone,Bone,Bone Marker,Bone Marker,Bone Marker,Marker,Marker,Marker,Marker,Marker,Marker
,Name,Ann:Hip,Ann:Hip,Ann:Hip,Ann:Hip,Ann:LKNE,Ann:LKNE,Ann:LKNE,Ann:LKNE,Ann:LKNE,Ann:LKNE,*9,*9,*9
,ID,1,1,1,1,2,2,2,1:2,1:2,1:2,3,3,3
,,Rotation,Rotation,Rotation,Rotation,Position,Position,Position,Position,Position,Position,Position,Position
Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,X,Y,Z,X,Y,Z
0,0,0,0,0,1,9,9,9,1.5,2,3,1,1,1
1,0.02,0,0,0,1,9,9,9,,,,1,1,1
2,0.04,0,0,0,1,9,9,9,4,5.25,6,1,1,1
4,0.08,0,0,0,1,9,9,9,7,8,9,,,
"""
QUALISYS = """NO_OF_FRAMES,5
FREQUENCY,50
MARKER_NAMES,Ann:LKNE,*9
1.5,2,3,1,1,1
0,0,0,1,1,1
4,5.25,6,1,1,1
0,0,0,0,0,0
7,8,9,0,0,0
"""


@pytest.mark.parametrize("delimiter", ",\t;")
@pytest.mark.parametrize("text", [NEXUS, MOTIVE, QUALISYS], ids=["Nexus", "Motive", "Qualisys"])
def test_a_labs_own_layout(read, text, delimiter):
    found = read(("Day 2\n" + text).replace(",", delimiter), encoding="utf-8-sig")
    assert (found.names, found.fps, found.units) == (("Ann:LKNE", "*9"), 50.0, "mm")
    np.testing.assert_array_equal(found.positions[:, 0], KNEE)


def test_an_export_without_markers_says_what_to_turn_on(read):
    with pytest.raises(InputError, match="no Trajectories"):
        read(NEXUS[: NEXUS.index("Trajectories")])
    with pytest.raises(InputError, match="with Markers on"):
        read(MOTIVE.replace("Bone Marker", "Bone").replace("Marker", "Rigid Body"))


@pytest.mark.parametrize(
    "text",
    [
        "time,sensor,gx,gy,gz,ax,ay,az\n0,Pelvis,1,2,3,0,9,0\n0.1,pelvis,1,2,3,0,9,0",
        "time,Pelvis_gx,Pelvis_gy,pelvis_gz,PELVIS_ax,pelvis_ay,pelvis_az\n0,1,2,3,0,9,0\n0.1,1,2,3,0,9,0",
    ],
)
def test_a_sensors_name_may_change_its_case(read, text):
    found = read(text)
    assert found.names == ("Pelvis",) and found.gyroscope.tolist() == [[[1, 2, 3]]] * 2


def test_a_c3d_too_long_for_its_header_in_a_folder_with_accents(tmp_path, monkeypatch):
    c3d, short, count = ezc3d.c3d(), tmp_path / "short.c3d", 66_001
    for name, value in (("RATE", [100.0]), ("LABELS", ["LKNE"])):
        c3d["parameters"]["POINT"][name]["value"] = value
    c3d["data"]["points"] = np.ones((3, 1, 30_000))
    c3d.write(str(short))
    head = short.read_bytes()[: 512 * (short.read_bytes()[16] - 1)]
    frames = np.arange(1, 4 * count + 1, dtype="<f4").reshape(count, 4) * np.float32((1, 1, 1, 0))
    (folder := tmp_path / "Zoë").mkdir()
    (folder / "é.c3d").write_bytes(head + frames.tobytes() + bytes(240))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setitem(sys.modules, "ezc3d", Mock(c3d=(opened := Mock(wraps=ezc3d.c3d))))
    np.testing.assert_array_equal(read_capture(folder / "é.c3d").positions[:, 0], frames[:, :3])
    assert opened.call_args.args[0].isascii()
