import subprocess
import sys

import pytest
from formats.samples import BVH, dressed, save, tangle

from cleansheet.errors import InputError
from cleansheet.formats import load, load_character, read_asset, write


@pytest.mark.parametrize(
    ("name", "options", "says"),
    [
        ("walk.c3d", {}, "walk.c3d is C3D.*cleansheet solve"),
        ("walk.dae", {}, r"walk.dae is not a kind.*\.bvh"),
        ("walk.glb", {}, "walk.glb, line 1.*not glTF"),
        ("walk.bvh", {"units": "furlongs"}, "Units must be"),
        ("walk.bvh", {"up": "w"}, "up axis must be"),
        ("walk.bvh", {"fps": 0}, "fps must be"),
        ("walk.bvh", {"skeleton": "a.asf"}, "Only an AMC"),
    ],
)
def test_refusals(tmp_path, name, options, says):
    with pytest.raises(InputError, match=says):
        read_asset(save(tmp_path, name, BVH), **options)


def test_asking_a_file_for_what_it_lacks(tmp_path):
    with pytest.raises(InputError, match="no mesh"):
        load_character(save(tmp_path, "a.bvh", BVH))
    write((), tmp_path / "a.glb", character=dressed(tangle().skeleton))
    with pytest.raises(InputError, match="no animation"):
        load(tmp_path / "a.glb")


@pytest.mark.parametrize(("name", "says"), [("a.bvh", "holds one clip"), ("a.fbx", r"\.bvh, \.glb")])
def test_a_refused_write_leaves_the_old_file(tmp_path, name, says):
    path = save(tmp_path, name, "precious")
    with pytest.raises(InputError, match=f"{name}.*{says}"):
        write([tangle(), tangle()], path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "precious")


def test_writing_a_glb_imports_nothing_heavy():
    code = (
        "import sys; import cleansheet.formats.gltf.writer;"
        "print([name for name in ('scipy.spatial', 'PIL', 'cleansheet.formats.fbx') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
