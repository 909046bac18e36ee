"""A damaged or oversized file is read or refused in plain words, and never costs much memory."""

import json
import os
import tracemalloc
import warnings
from dataclasses import replace

import numpy as np
import pytest
from formats.samples import AMC, ASF, BVH, Gltf, dressed, save, standing, tangle
from hypothesis import given, settings
from hypothesis import strategies as st

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats import encode, limits, read_asset

MOST_MEMORY = 100 << 20
VALID = {
    "small.bvh": BVH.encode(),
    "person.bvh": encode(standing(frames=3), ".bvh").replace(b"333333333333333", b"333"),
    "leg.amc": AMC.encode(),
    "leg.asf": ASF.encode(),
    "hero.glb": encode(tangle(), ".glb", character=dressed(tangle().skeleton)),
    "hero.gltf": encode(tangle(), ".gltf", character=dressed(tangle().skeleton)),
}
JUNK = [
    b"",
    b"-",
    b"{",
    b"}",
    b"\n",
    b"\0",
    b"nan",
    b"1e308",
    b"1e-308",
    b"9" * 14,
    b"\xff\xff\xff\x7f",
    b" 0 ",
]
JSON_JUNK = [
    None,
    -1,
    0,
    1,
    2,
    1.5,
    1e-300,
    2**31,
    10**14,
    10**400,
    float("nan"),
    True,
    "",
    "\0\ud800",
    [],
    [0, 0],
    {},
    [{}],
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damage")
    for name in sorted(VALID, reverse=True):  # This also compiles the kernels, before memory is watched.
        read_asset(save(folder, name, VALID[name]))
    return folder


def outcome(path):
    """The message with which a file is refused, or None if it is read."""
    tracemalloc.start()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", InputWarning)
            read_asset(path)
        message = None
    except InputError as error:
        message = str(error)
        assert path.name in message
        assert len(message) < 1000
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < MOST_MEMORY
    return message


@pytest.mark.parametrize("name", VALID)
@settings(max_examples=100)
@given(seed=st.integers(0, 2**32))
def test_mutated_bytes(folder, name, seed):
    random, data = np.random.default_rng(seed), VALID[name]
    for _ in range(random.integers(1, 4)):
        at, other = random.integers(len(data) + 1, size=2)
        new = [JUNK[random.integers(len(JUNK))], random.bytes(1), data[other : other + 40]][
            random.integers(3)
        ]
        replaced = [len(new), len(new), random.integers(30), len(data)][random.integers(4)]
        data = data[:at] + new + data[at + replaced :]
    save(folder, "leg.asf", ASF)
    save(folder, "leg.amc", AMC)
    save(folder, name, data)
    outcome(folder / name.replace(".asf", ".amc"))


def slots(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from slots(item)


@settings(max_examples=200)
@given(seed=st.integers(0, 2**32))
def test_mutated_json(folder, seed):
    random, document = np.random.default_rng(seed), json.loads(VALID["hero.gltf"])
    places = list(slots(document))
    owner, key = places[random.integers(len(places))]
    owner[key] = JSON_JUNK[random.integers(len(JSON_JUNK))]
    outcome(save(folder, "hero.gltf", json.dumps(document)))


def test_every_truncated_glb_is_refused(folder):
    for length in range(4, len(VALID["hero.glb"]), 97):
        assert "cut short" in outcome(save(folder, "hero.glb", VALID["hero.glb"][:length]))


JOINT = "JOINT a\n{\nOFFSET 0 0 0\n"


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("deep.bvh", "HIERARCHY\n" + JOINT * 100_000, "levels of nesting"),
        ("wide.bvh", "HIERARCHY\n" + JOINT + (JOINT + "}\n") * 100_000, "joints and the limit"),
        (
            "long.bvh",
            f"HIERARCHY\n{JOINT}CHANNELS 1 Xposition\n"
            + (JOINT + "}\n") * 4000
            + "}\nMOTION\nFrames: 1\nFrame Time: 1\n"
            + "0\n" * 20_000,
            "joint poses",
        ),
        ("deep.gltf", "[" * 100_000, "levels of nesting"),
    ],
    ids=lambda value: value[:12],
)
def test_text_beyond_a_limit(folder, name, text, says):
    assert says in outcome(save(folder, name, text))


def test_gltf_beyond_a_limit(folder):
    assert "levels of nesting" in outcome(
        Gltf(*[{"children": [n + 1]} for n in range(2000)], {}).save(folder)
    )
    assert "joints and the limit" in outcome(Gltf(*[{}] * 5000).save(folder))
    assert "frames and the limit" in outcome(
        Gltf({}).animate(0, "scale", [0, 1e9], np.ones((2, 3))).save(folder)
    )
    for count, says in ((10**12, "vertices and the limit"), (9_000_000, "more elements than the file holds")):
        file = Gltf({"mesh": 0})
        file.mesh({"POSITION": file.accessor(np.eye(3), bufferView=None, count=count)})
        assert says in outcome(file.save(folder))


def test_amc_beyond_a_limit(folder, monkeypatch):
    monkeypatch.setattr(limits, "FRAMES", replace(limits.FRAMES, most=2))
    save(folder, "leg.asf", ASF)
    assert "frames and the limit" in outcome(save(folder, "leg.amc", AMC))


def test_a_file_beyond_the_limit_is_not_read(tmp_path):
    os.truncate(path := save(tmp_path, "huge.bvh", BVH), limits.FILE_BYTES.most + 1)
    assert "the limit is 2048 MB" in outcome(path)


def test_an_hour_at_120_fps_is_within_the_limits(tmp_path):
    frames = 120 * 3600
    limits.check_motion(frames, 115, "an hour")
    head, _, rows = BVH.replace("Frames: 3", f"Frames: {frames}").partition("0.0333333\n")
    clip = read_asset(save(tmp_path, "hour.bvh", head + "0.00833333\n" + rows * (frames // 3))).clips[0]
    assert (len(clip), clip.fps) == (frames, 120.0)
