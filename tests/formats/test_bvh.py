import itertools
from dataclasses import replace

import numpy as np
import pytest
from formats.samples import BVH, gap, save, standing, tangle
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import encode, load, read_asset, write
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip

SAVED_OTHERWISE = {
    "no spaces": BVH.replace("Frames: ", "Frames:").replace("Time: ", "Time:"),
    "other case": BVH.swapcase().replace("hIPS", "Hips").replace("sPINE", "Spine"),
    "brace on the line": BVH.replace("Hips\n{", "Hips {")
    .replace("Spine\n  {", "Spine{")
    .replace("Site\n", "Site"),
    "hierarchy on one line": " ".join(BVH.split("\n")[:16]) + "\n" + "\n".join(BVH.split("\n")[16:]),
    "BOM": BVH.encode("utf-8-sig"),
    "UTF-16": BVH.encode("utf-16"),
    "UTF-16 unmarked": BVH.encode("utf-16-be"),
    "CRLF": BVH.replace("\n", "\r\n"),
    "mixed ends": BVH.replace("0\n", "0\r").replace("}\n", "}\r\n"),
    "tabs": BVH.replace(" ", "\t"),
    "blank lines": "\n" + BVH.replace("\n", " \n\n"),
    "no final newline": BVH.rstrip(),
    "exponents": BVH.replace("0.0000004", "4.0E-7").replace("-0.5 1.0", "-.5 +1").replace("20.5", "2.05e+1"),
    "decimal commas": BVH.replace(".", ","),
    "run together": BVH.replace(" -", "-"),
    "typographic minus": BVH.replace("-", "−"),
}


def single(channels, row, offset="1 2 3"):
    listed = f"CHANNELS {len(channels)} {' '.join(channels)}"
    joint = f"JOINT b\n{{\nOFFSET {offset}\n{listed}\n}}"
    root = f"ROOT a\n{{\nOFFSET 0 0 0\nCHANNELS 1 Yposition\n{joint}\n}}"
    return f"HIERARCHY\n{root}\nMOTION\nFrames: 1\nFrame Time: 0.1\n7 {' '.join(map(str, row))}\n"


def test_the_clean_file(tmp_path):
    clip = load(save(tmp_path, "clean.bvh", BVH))
    assert (clip.name, clip.fps, clip.skeleton.names) == ("clean", 30.0, ("Hips", "Spine"))
    np.testing.assert_allclose(
        clip.world_positions()[1], [[0.015, 0.9, -0.075], [-0.19, 0.9, -0.075]], atol=1e-9
    )
    np.testing.assert_allclose(clip.skeleton.tips[1], (0.0, 0.3, 0.0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("how", SAVED_OTHERWISE)
def test_a_file_saved_otherwise_reads_like_the_clean_one(tmp_path, how):
    clean, other = load(save(tmp_path, "a.bvh", BVH)), load(save(tmp_path, "b.BVH", SAVED_OTHERWISE[how]))
    assert (other.skeleton.names, other.fps) == (clean.skeleton.names, clean.fps)
    np.testing.assert_array_equal(other.rotations, clean.rotations)
    np.testing.assert_array_equal(other.translations, clean.translations)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_names_are_kept_whole(tmp_path, encoding):
    text = BVH.replace("Hips", "Bip01 Bassin:é.L").replace("Spine", "End Site_End")
    assert load(save(tmp_path, "a.bvh", text.encode(encoding))).skeleton.names == (
        "Bip01 Bassin:é.L",
        "End Site_End",
    )


@pytest.mark.parametrize(
    "order", ["".join(axes) for n in (1, 2, 3) for axes in itertools.permutations("XYZ", n)]
)
def test_every_order_of_turns(tmp_path, order):
    degrees = [179.0, -410.5, 33.0][: len(order)]
    clip = load(save(tmp_path, "a.bvh", single([f"{axis}rotation" for axis in order], degrees)))
    expected = Rotation.from_euler(order, [degrees], degrees=True).as_matrix()[0]
    np.testing.assert_allclose(quaternions.to_matrix(clip.rotations[0, 1]), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("channels", "row", "expected"),
    [
        ([], [], (1, 2, 3)),
        (["Zposition"], [9], (1, 2, 9)),
        (
            ["Zrotation", "Xrotation", "Yrotation", "Yposition", "Xposition", "Zposition"],
            [1, 2, 3, 4, 5, 6],
            (5, 4, 6),
        ),
    ],
)
def test_position_channels_replace_the_offset(tmp_path, channels, row, expected):
    clip = load(save(tmp_path, "a.bvh", single(channels, row)), units="m")
    np.testing.assert_array_equal(clip.translations[0], [(0, 7, 0), expected])


@pytest.mark.parametrize(
    ("text", "frames", "says"),
    [
        (BVH.replace("Frames: 3", "Frames: 99999999999"), 3, "99999999999 frames but has 3"),
        (BVH.replace("Frames: 3", "Frames: 1"), 3, "1 frames but has 3"),
        (BVH[:-12], 2, "3 frames but has 2"),
    ],
)
def test_a_wrong_count_gives_the_complete_rows_and_a_warning(tmp_path, text, frames, says):
    with pytest.warns(InputWarning, match=says):
        assert len(load(save(tmp_path, "a.bvh", text))) == frames


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (BVH.replace("1.5 90.0", "1.5"), "line 20: the row has 8 numbers"),
        (BVH.replace("1.5 90.0", "1.5 1 90.0"), "line 20: the row has 10 numbers"),
        (BVH.replace("1.5 90.0", "nan 90.0"), "line 20: 'nan'"),
        (BVH.replace("20.5", "inf"), "line 8: expected three numbers"),
        (BVH.replace("CHANNELS 3", "CHANNELS 4"), "line 10: expected 4 channels"),
        (BVH.replace("3 Zrotation", "3 Xrotation"), "line 9: expected each channel only once"),
        (BVH.replace("}\nMOTION", "MOTION"), "line 15: .* closes 'Hips'"),
        (BVH.replace("0.0333333", "0"), "Frame Time of 0"),
        (BVH[:150], "cut short"),
        (BVH.partition("0.0 90.0")[0], "none of its 3 frames"),
        ("", "not a BVH file"),
    ],
)
def test_a_fault_is_refused_with_its_place(tmp_path, text, says):
    with pytest.raises(InputError, match=rf"bad\.bvh.*{says}"):
        load(save(tmp_path, "bad.bvh", text))


@pytest.mark.parametrize(
    ("time", "fps"),
    [
        (".0083333", 120),
        ("0.0333", 30),
        ("0.016667", 60),
        ("0.0417", 24),
        ("0.008", 125),
        ("0.0333667", 30 / 1.001),
        ("3.33e-2", 30),
    ],
)
def test_a_rounded_frame_time_means_the_usual_rate(tmp_path, time, fps):
    assert load(save(tmp_path, "a.bvh", BVH.replace("0.0333333", time))).fps == pytest.approx(fps, rel=1e-9)


def test_overrides(tmp_path):
    asset = read_asset(save(tmp_path, "a.bvh", BVH), units="inches", up="Z", fps=50)
    assert (asset.units, asset.up, asset.clips[0].fps, len(asset.clips[0])) == (0.0254, "z", 50.0, 3)
    np.testing.assert_allclose(asset.clips[0].translations[1, 0], 0.0254 * np.array([1.5, -7.5, -90.0]))


def test_a_hierarchy_alone_is_a_skeleton(tmp_path):
    asset = read_asset(save(tmp_path, "a.bvh", BVH.partition("MOTION")[0]))
    assert (len(asset.skeleton), asset.clips) == (2, ())


@given(
    seed=st.integers(0, 1000), frames=st.integers(1, 9), fps=st.sampled_from([12.5, 30.0, 30 / 1.001, 120.0])
)
def test_a_round_trip_moves_no_joint(tmp_path_factory, seed, frames, fps):
    clip = tangle(seed, frames, fps)
    back = load(save(tmp_path_factory.getbasetemp(), "trip.bvh", encode(clip, ".bvh")))
    assert gap(clip, back) < 1e-5
    assert back.fps == pytest.approx(fps, rel=1e-9)


@pytest.mark.parametrize("height", [0.02, 0.7, 1.88, 18.0])
def test_a_toy_or_a_giant_keeps_its_size_in_a_round_trip(tmp_path, height):
    write(clip := standing(height), tmp_path / "a.bvh")
    assert gap(clip, load(tmp_path / "a.bvh")) < 1e-5


@pytest.mark.parametrize("axis", range(3))
def test_written_angles_do_not_jump_in_a_somersault(tmp_path, axis):
    clip = standing(frames=100)
    turns = clip.rotations.copy()
    turns[:, 0] = quaternions.from_rotvec(np.linspace(0.0, 12.0, 100)[:, None] * np.eye(3)[axis])
    write(clip := replace(clip, rotations=turns), tmp_path / "a.bvh")
    rows = np.loadtxt((tmp_path / "a.bvh").read_text().splitlines()[-100:])
    assert np.abs(np.diff(rows, axis=0)).max() < 10.0
    back = load(tmp_path / "a.bvh")
    assert gap(clip, back) < 1e-5
    assert (back.rotations[1:] * back.rotations[:-1]).sum(axis=2).min() > 0.9


def test_a_turn_at_gimbal_lock_is_written_exactly(tmp_path):
    skeleton = standing().skeleton
    turns = np.tile(quaternions.from_euler("ZXY", [0.4, np.pi / 2, -1.0]), (2, len(skeleton), 1))
    write(clip := Clip.from_root(skeleton, (0, 1, 0), turns, fps=30), tmp_path / "a.bvh")
    assert gap(clip, load(tmp_path / "a.bvh")) < 1e-5
