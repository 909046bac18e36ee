import json
from dataclasses import replace

import numpy as np
import pytest
from formats.samples import dressed, gap, png, save, standing, tangle
from hypothesis import given
from hypothesis import strategies as st

from cleansheet.errors import InputError
from cleansheet.formats import Prop, encode, load, read_asset, write
from cleansheet.motion.character import skin


def ball(clip, shift=0.0):
    mesh = replace(dressed(clip.skeleton).meshes[0], name="Leather")
    return Prop("Ball", (mesh,), clip.translations[:, 0] + shift, clip.rotations[:, 1])


def swelling(clip):
    return replace(clip, scales=np.random.default_rng(0).uniform(0.5, 2.0, clip.translations.shape))


@given(
    seed=st.integers(0, 1000), frames=st.integers(1, 9), fps=st.sampled_from([7.5, 30.0, 30 / 1.001, 120.0])
)
def test_a_round_trip_moves_no_joint(tmp_path_factory, seed, frames, fps):
    clip = tangle(seed, frames, fps)
    back = load(save(tmp_path_factory.getbasetemp(), "trip.glb", encode(clip, ".glb")))
    assert (back.skeleton.names, back.name, back.fps) == (clip.skeleton.names, clip.name, fps)
    assert gap(clip, back) < 1e-5
    np.testing.assert_array_equal(back.skeleton.tips, clip.skeleton.tips)


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
@pytest.mark.parametrize("clip", [tangle(), swelling(tangle())])
def test_a_character_keeps_its_meshes_textures_and_names(tmp_path, suffix, clip):
    character = dressed(clip.skeleton)
    write(clip, tmp_path / f"hero{suffix}", character=character)
    asset = read_asset(tmp_path / f"hero{suffix}")
    assert asset.skeleton.names == clip.skeleton.names
    assert [(m.name, m.material) for m in asset.character.meshes] == [
        (m.name, m.material) for m in character.meshes
    ]
    assert asset.character.meshes[0].material.textures == {"color": png()}
    np.testing.assert_allclose(asset.character.meshes[0].uvs, character.meshes[0].uvs, atol=1e-7)
    before, after = (
        [vertices for vertices, _ in skin(who, c.pose(0.1), scales=None if c.scales is None else c.scales[3])]
        for who, c in ((character, clip), (asset.character, asset.clips[0]))
    )
    np.testing.assert_allclose(after, before, atol=1e-4)


def test_given_roles_survive(tmp_path):
    write(standing(), tmp_path / "a.glb")
    assert load(tmp_path / "a.glb").skeleton.roles == standing().skeleton.roles


def test_a_save_is_one_animation_of_the_keeper_and_the_ball():
    clip = standing()
    document = json.loads(encode(clip, "gltf", character=dressed(clip.skeleton), props=[ball(clip)]))
    (animation,) = document["animations"]
    moved = {
        (document["nodes"][c["target"]["node"]]["name"], c["target"]["path"]) for c in animation["channels"]
    }
    assert {("Ball", "translation"), ("Hips", "translation"), ("Ball", "rotation")} <= moved


def test_each_clip_is_a_named_animation_with_its_own_flight(tmp_path):
    clips = [tangle(), replace(tangle()[:3], name="short", fps=24.0), tangle()[2:]]
    props = [ball(clip, shift) for shift, clip in enumerate(clips)]
    write(clips, tmp_path / "pack.glb", props=props)
    back = read_asset(tmp_path / "pack.glb").clips
    assert [clip.name for clip in back] == ["take 0", "short", "take 0_2"]
    for clip, prop in zip(back, props, strict=True):
        assert clip.skeleton.names[-1] == "Ball"
        np.testing.assert_allclose(clip.world_positions()[:, -1], prop.positions, atol=1e-6)


@pytest.mark.parametrize("kind", ["bare", "one frame", "still", "everything"])
def test_the_khronos_validator_finds_no_error(tmp_path, validate_glb, kind):
    clip, character = tangle(), dressed(tangle().skeleton)
    clips, options = {
        "bare": (clip, {}),
        "one frame": (clip[:1], {"props": [ball(clip[:1])]}),
        "still": ((), {"character": character}),
        "everything": ([clip, swelling(clip)], {"character": character, "props": [ball(clip)]}),
    }[kind]
    write(clips, tmp_path / "a.glb", **options)
    assert validate_glb(tmp_path / "a.glb") == []


def test_things_that_do_not_belong_together_are_refused():
    with pytest.raises(InputError, match="Retarget it first"):
        encode(standing(), ".glb", character=dressed(tangle().skeleton))
    with pytest.raises(InputError, match="'Ball' has 3 frames"):
        encode(tangle(), ".glb", props=[ball(tangle()[:3])])
