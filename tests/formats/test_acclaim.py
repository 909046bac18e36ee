import numpy as np
import pytest
from formats.samples import AMC, ASF, gap, save

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import load, read_asset


def pair(folder, asf=ASF, amc=AMC, **options):
    save(folder, "leg.asf", asf)
    return load(save(folder, "leg_01.amc", amc), **options)


def test_turns_are_in_each_bone_s_own_axes_and_order(tmp_path):
    clip = pair(tmp_path)
    assert (clip.skeleton.names, clip.fps) == (("root", "thigh", "shin"), 120.0)
    knees = [(0.0, 0.5, 0.0), (0.0, 1.0, 0.0), (-0.5, 1.0, 0.0)]
    np.testing.assert_allclose(clip.world_positions()[:, 2], knees, atol=1e-9)
    np.testing.assert_allclose(clip.skeleton.tips[2], (0.0, -0.4, 0.0))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").replace(" ", "\t").rstrip(),
        lambda text: text.replace(".", ","),
        lambda text: text.upper() if text == AMC else text,
    ],
)
def test_files_saved_otherwise_read_the_same(tmp_path, change):
    assert gap(pair(tmp_path), pair(tmp_path, change(ASF), change(AMC))) == 0.0


def test_radians_and_a_stated_rate(tmp_path):
    amc = AMC.replace(":DEGREES", ":RADIANS\n:SAMPLES-PER-SECOND 60").replace("90.0", str(np.pi / 2))
    clip = pair(tmp_path, amc=amc)
    assert clip.fps == 60.0
    assert gap(pair(tmp_path), clip) < 1e-9
    assert pair(tmp_path, amc=amc, fps=25).fps == 25.0


def test_a_bone_that_a_frame_leaves_out_holds_still(tmp_path):
    clip = pair(tmp_path, amc=AMC.replace("shin 10.5\n", "").replace("shin 0.0", "shin 45.0"))
    np.testing.assert_allclose(clip.rotations[:2, 2, 0], np.sin(np.pi / 8))


@pytest.mark.parametrize("name", ["walk_fast.asf", "WALK.ASF", "anna.asf"])
def test_the_skeleton_is_found_beside_the_motion(tmp_path, name):
    save(tmp_path, name, ASF)
    save(tmp_path, "another.asf", "not this one")
    assert len(load(save(tmp_path, "walk_fast.amc", AMC))) == 3


def test_otherwise_it_must_be_named(tmp_path):
    motion = save(tmp_path, "walk.amc", AMC)
    with pytest.raises(InputError, match=r"no ASF file is beside it.*--skeleton"):
        load(motion)
    only = save(tmp_path, "a.asf", ASF)
    assert len(load(motion)) == 3
    save(tmp_path, "b.asf", ASF)
    with pytest.raises(InputError, match="several ASF files"):
        load(motion)
    assert len(load(motion, skeleton=only)) == 3
    assert len(read_asset(only).skeleton) == 3


@pytest.mark.parametrize("lost", [5, 7, 10, 15, 50])
def test_a_last_frame_that_is_cut_short_is_left_out(tmp_path, lost):
    with pytest.warns(InputWarning, match="2 complete frames"):
        assert len(pair(tmp_path, amc=AMC[:-lost])) == 2


@pytest.mark.parametrize(
    ("asf", "amc", "says"),
    [
        (ASF, AMC.replace("shin 10.5", "arm 10.5"), "line 11: 'arm' is not a bone"),
        (ASF, AMC.replace("thigh 90.0 0.0", "thigh 90.0"), "line 10: 'thigh' has 1 numbers"),
        (ASF, AMC.replace("10.5", "nan"), "line 11: 'nan'"),
        (ASF, AMC.replace("\n2\n", "\n"), "line 4: this frame lists a bone twice"),
        (ASF, "", "no frame 1"),
        (ASF.replace("root thigh", "shin thigh"), AMC, "cycle"),
        (ASF.replace("thigh shin", ""), AMC, "lacks 'shin'"),
        (ASF.replace("length 0.4", "length far"), AMC, "line 26: length needs 1 number"),
        (ASF[:300], AMC, "cut short"),
    ],
)
def test_a_fault_is_refused_with_its_place(tmp_path, asf, amc, says):
    with pytest.raises(InputError, match=says):
        pair(tmp_path, asf, amc)
