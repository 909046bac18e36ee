import struct
import tracemalloc
import warnings

import numpy as np
import pytest
from formats import fbx_inputs as fbx
from hypothesis import given, settings
from hypothesis import strategies as st

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats.fbx.reader import read_fbx

MEMORY = 20 << 20
ENCODINGS = pytest.mark.parametrize("encode", [fbx.File.binary, fbx.File.text])
ODD_VALUES = [0, 1, 2, 3, -1, 2**31, 2**62, -(2**63), 1e-300, 1e14, 1e308, np.nan, np.inf, "", "Mesh", b"?"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("fbx") / "bad.fbx"
    path.write_bytes(fbx.arm().binary())
    read_fbx(path)  # Compiling kernels takes memory that no file is to blame for.
    return path


def refusal(path, data):
    """Why `data` is refused, or nothing if it loads. Any other exception, or much memory, is a failure."""
    path.write_bytes(data)
    tracemalloc.start()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            warnings.simplefilter("ignore", InputWarning)
            read_fbx(path)
        message = ""
    except InputError as error:
        message = str(error)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < MEMORY
    assert not message or (message.startswith(f"{path}: ") and "\n" not in message)
    return message


def walk(records):
    for record in records:
        yield record
        yield from walk(record.children)


@ENCODINGS
@given(share=st.floats(0.0, 0.999))
def test_a_truncated_file_is_refused(path, encode, share):
    data = encode(fbx.arm())
    message = refusal(path, data[: int(share * len(data))])
    assert any(cause in message for cause in ("cut short", "header", "only 7100 to 7700"))


def test_a_text_file_that_ends_at_a_sections_name_is_refused(path):
    data = fbx.arm().text()
    assert "cut short" in refusal(path, data[: data.index(b"Connections:") + len("Connections:")])


@ENCODINGS
@settings(max_examples=100)
@given(seed=st.integers(0, 2**32))
def test_garbled_bytes_load_or_are_refused(path, encode, seed):
    data, rng = bytearray(encode(fbx.arm())), np.random.default_rng(seed)
    for at in rng.integers(len(data), size=rng.integers(1, 4)):
        data[at : at + rng.choice([0, 1, 1, 1, 1, 9])] = rng.bytes(1)
    refusal(path, data)


@ENCODINGS
@settings(max_examples=100)
@given(seed=st.integers(0, 2**32))
def test_well_formed_nonsense_loads_or_is_refused(path, encode, seed):
    file, rng = fbx.arm(), np.random.default_rng(seed)
    slots = [(r.values, i) for r in walk(file.objects + file.links) for i in range(len(r.values))]
    arrays = [slot for slot in slots if isinstance(slot[0][slot[1]], np.ndarray)]
    for pool in (slots, slots, arrays)[rng.integers(3) :]:
        values, index = pool[rng.integers(len(pool))]
        old, odd = values[index], ODD_VALUES[rng.integers(len(ODD_VALUES))]
        values[index] = odd
        if isinstance(old, np.ndarray) and not isinstance(odd, str | bytes):
            with np.errstate(all="ignore"):
                spoilt = np.where(rng.random(len(old)) < 0.3, np.array(odd).astype(old.dtype), old)
            values[index] = spoilt[: rng.choice([None, None, None, -1, 0])]
        if rng.random() < 0.5:
            break
    refusal(path, encode(file))


@ENCODINGS
@pytest.mark.parametrize("version", [6100, 7000, 8000])
def test_other_versions_are_refused_with_a_cure(path, encode, version):
    message = refusal(path, encode(fbx.arm(version=version)))
    assert f"FBX {version}" in message and "Converter" in message


def cycle(file):
    file.node("B", file.node("A", parent=2))


def deep_records(file):
    nest = fbx.record("Nest")
    for _ in range(70):
        nest = fbx.record("Nest", nest)
    file.objects.append(nest)


def deep_bones(file):
    for parent in range(600):
        file.node("Bone", parent)


def endless_take(file):
    file.curve(file.take(stop=1e8), file.node("Hips"), "LclTranslation", "X", {0: 0, 1e8: 1})


def long_take_without_keys(file):
    bones = [file.node("Bone") for _ in range(25)]
    file.curve(file.take(stop=1e5), bones[0], "LclTranslation", "X", {0: 0, 1e5: 1})


def many_instances(file):
    geometry = file.geometry(file.node("Box", kind="Mesh"), np.zeros((20_000, 3)))
    for _ in range(501):
        file.link(geometry, file.node("Box", kind="Mesh"))


def stray_corner(file):
    file.geometry(file.node("Box", kind="Mesh"), polygons=[(0, 1, 9)])


def only_a_camera(file):
    file.node("Camera", kind="Camera")


@ENCODINGS
@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (cycle, "its own ancestor"),
        (deep_records, "nested more than 64"),
        (deep_bones, "levels of nesting"),
        (endless_take, "frames and the limit"),
        (long_take_without_keys, "only 2 keys"),
        (many_instances, "vertices and the limit"),
        (stray_corner, "polygons of mesh 'Box'"),
        (only_a_camera, "no bones and no meshes"),
    ],
)
def test_the_refusal_names_the_cause(path, encode, build, cause):
    file = fbx.File()
    build(file)
    assert cause in refusal(path, encode(file))


@pytest.mark.parametrize(("claim", "cause"), [(5_000_000, "unpack to more"), (12, "another size")])
def test_a_compression_bomb_is_not_unpacked(path, claim, cause):
    file = fbx.File()
    file.add("Geometry", Vertices=np.zeros(5_000_000))
    data = file.binary().replace(b"d" + struct.pack("<I", 5_000_000), b"d" + struct.pack("<I", claim))
    assert cause in refusal(path, data)


def test_a_text_array_is_not_sized_by_its_claim(path):
    data = fbx.arm().text().replace(b"Vertices: *12", b"Vertices: *9000000000")
    assert "has 12 numbers, not 9000000000" in refusal(path, data)
