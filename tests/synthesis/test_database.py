import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from synthesis.walkers import database, foreign, track, walk

from cleansheet import synthesis
from cleansheet.errors import InputError
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import Database, Route, follow, load_database, store, write_database
from cleansheet.synthesis.database import clips_of


def test_mirror_images_turn_the_other_way_and_share_tags():
    clips = {clip.name: clip for clip in clips_of(database())}
    assert track(clips["veer mirrored"]) == pytest.approx(track(clips["veer"]) * (-1, -1, 1), abs=1e-6)
    assert [database().names[clip] for clip in database().tags["slow"]] == ["stroll", "stroll mirrored"]


def test_a_raised_floor_is_levelled():
    clip = walk()
    moves = clip.translations.copy()
    moves[:, h.HIPS, 1] += 0.04
    level, raised = clips_of(Database.of([clip, replace(clip, translations=moves)], mirror=False))
    assert raised.translations == pytest.approx(level.translations)


def test_a_jump_is_not_on_foot():
    clip = walk()
    moves = clip.translations.copy()
    moves[:, h.HIPS, 1] += np.maximum(0.4 - 4.9 * (clip.times - 2.0) ** 2, 0.0)
    on_foot = Database.of([replace(clip, translations=moves)], mirror=False).on_foot
    assert on_foot[:80].all() and not on_foot[100:140].any() and on_foot[160:].all()


@pytest.mark.parametrize("skeleton", [None, h.standard_skeleton(1.7)])
def test_a_reloaded_database_gives_the_same_walk(tmp_path, skeleton):
    clips = [replace(foreign(walk(fps=30.0)), name="ü"), walk(turn=0.4)]
    saved = Database.of(clips, skeleton=skeleton, tags={"plain": "ü"})
    write_database(saved, tmp_path / "walks.npz")
    loaded = load_database(tmp_path / "walks.npz")
    assert (loaded.names, loaded.tags) == (saved.names, saved.tags)
    before, after = (follow(one, Route([(0, 0), (0, 2), (1, 4)])) for one in (saved, loaded))
    assert after.skeleton.names == (skeleton or clips[0].skeleton).names
    assert after.world_positions() == pytest.approx(before.world_positions())


def test_a_newer_or_damaged_file_is_refused(tmp_path, monkeypatch):
    file = tmp_path / "walks.npz"
    with monkeypatch.context() as patch:
        patch.setattr(store, "VERSION", 2)
        write_database(Database.of([walk(duration=0.5)]), file)
    with pytest.raises(InputError, match=r"version 2 motion database\. Upgrade"):
        load_database(file)
    whole = file.read_bytes()
    np.savez(file, version=1, index="{}")
    for data in (file.read_bytes(), whole[: len(whole) // 2], b"", b"x,z\n"):
        file.write_bytes(data)
        with pytest.raises(InputError, match=r"walks\.npz is not a motion database"):
            load_database(file)


def test_mistakes_are_named():
    with pytest.raises(InputError, match="needs a clip of at least"):
        Database.of([walk()[:3]])
    with pytest.raises(InputError, match=r"'run' fits no clip\. The clips are walk"):
        Database.of([walk()], tags={"run": "sprint*"})


def test_every_public_name_exists_and_none_loads_scipy_or_is_loaded_for_the_keeper():
    assert all(getattr(synthesis, name) for name in synthesis.__all__)
    code = """
import sys, cleansheet.synthesis.player
assert "cleansheet.synthesis.database" not in sys.modules
from cleansheet.synthesis import *
assert "scipy.sparse" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
