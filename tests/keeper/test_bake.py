from dataclasses import replace
from functools import partial
from importlib import resources

import numpy as np
import pytest

from cleansheet.cli import main
from cleansheet.errors import InputWarning
from cleansheet.geometry import quaternions
from cleansheet.keeper.bake import baking, solve, teaching
from cleansheet.keeper.bake.attempt import Attempt, set_position
from cleansheet.keeper.bake.replay import measure_leap, replay
from cleansheet.keeper.bake.targets import SCRIPTS, TARGETS
from cleansheet.keeper.repertoire import built_in_repertoire, load_repertoire, write_repertoire
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.body import STEP, build_body

NAMED = {target.name: target for target in TARGETS}
CATCHES = (NAMED["catch_chest"], NAMED["catch_head"])
quick_bake = partial(baking.bake_repertoire, targets=CATCHES, effort=0.1, tries=1)


@pytest.fixture(scope="module")
def body():
    return build_body(built_in_repertoire().skeleton, mass=built_in_repertoire().mass)


@pytest.fixture(scope="module")
def saves():
    return {save.name: save for save in built_in_repertoire().saves}


@pytest.fixture(scope="module")
def baked():
    return quick_bake()


def same(first, second):
    pairs = zip(first.saves, second.saves, strict=True)
    return all(
        np.array_equal(a.controls["targets"], b.controls["targets"])
        and np.array_equal(first.policies[a.name].gains, second.policies[b.name].gains)
        for a, b in pairs
    )


def test_the_built_in_file_is_small_and_has_every_target(saves):
    assert len((resources.files("cleansheet.keeper") / "repertoire.npz").read_bytes()) < 5e6
    assert list(saves) == list(NAMED)


@pytest.mark.parametrize("name", NAMED)
def test_a_built_in_save_reaches_its_ball_within_the_quality_bounds(saves, name):
    save, target = saves[name], NAMED[name]
    assert np.linalg.norm(np.subtract(save.ball, target.ball)) < 0.1
    assert save.contact_time == pytest.approx(target.time)
    assert measure_standard(save.clip).failures == ()


@pytest.mark.parametrize("name", NAMED)
def test_a_built_in_save_goes_from_the_set_position_to_rest_facing_the_field(saves, name):
    positions, rotations = saves[name].clip.world_transforms()
    np.testing.assert_allclose(positions[0], saves["scoop"].clip.world_positions()[0], atol=1e-5)
    np.testing.assert_allclose(positions[0, h.OPPOSITE[: h.BODY]] * (-1, 1, 1), positions[0], atol=1e-3)
    left, up, forward = quaternions.rotate(rotations[-1, h.CHEST], np.eye(3))
    assert forward[2] > 0.8
    assert np.linalg.norm(positions[-1, h.HIPS] - positions[-2, h.HIPS]) * saves[name].clip.fps < 0.2
    if saves[name].kind in ("catch", "scoop", "jump"):
        assert up[1] > 0.8
        assert positions[-1, h.HIPS, 1] > 0.85
    else:
        assert left[1] < -0.85
        assert positions[-1, h.HIPS, 1] < 0.25
    from_post = np.linalg.norm(positions[..., ::2] - (3.72, -0.06), axis=-1)
    assert from_post.min() > 0.15


@pytest.mark.parametrize("name", NAMED)
def test_the_stored_controls_make_the_stored_motion(body, saves, name):
    save = saves[name]
    hips = replay(body, save).qpos[0, round(save.contact_time / STEP), :3]
    stored = save.clip.translations[round(save.contact_time * save.clip.fps), h.HIPS]
    np.testing.assert_allclose(hips, stored, atol=0.03)


@pytest.mark.parametrize("name", ["dive_far_high", "step_dive_high", "step_dive_top"])
def test_far_high_dives_take_off_as_real_keepers_do(body, saves, name):
    leap = measure_leap(body, saves[name])
    assert 3.1 <= leap.speed <= 4.1
    assert 18.0 <= leap.degrees <= 33.0
    assert leap.far_foot < leap.near_foot
    assert leap.landing < 9.0


def test_a_standing_catch_is_no_leap(body, saves):
    assert measure_leap(body, saves["catch_chest"]) is None


def test_every_script_can_be_scored_and_follows_the_one_it_starts_from(body):
    start, seen = set_position(body), {}
    for target in TARGETS:
        keys = SCRIPTS[target.kind](target)
        assert (np.diff([0.0, *(key.time for key in keys)]) > 0.02).all()
        names = [key.name for key in keys]
        assert target.after is None or seen[target.after] == names
        if names not in seen.values():
            attempt = Attempt(body, start, target, keys)
            residuals = attempt.residuals(attempt.unchanged()[None], len(keys) - 1)
            assert all(np.isfinite(values).all() for values in residuals.values())
        seen[target.name] = names


def test_a_shorter_keeper_makes_the_same_save_to_scale():
    repertoire = quick_bake(height=1.6, targets=CATCHES[:1], effort=0.3)
    assert repertoire.mass == pytest.approx(85.0 * (1.6 / 1.88) ** 2)
    np.testing.assert_allclose(repertoire.saves[0].ball, np.multiply(CATCHES[0].ball, 1.6 / 1.88), atol=0.02)


def test_the_seed_changes_the_result_and_the_number_of_jobs_does_not(baked):
    assert same(baked, quick_bake(jobs=3))
    assert not same(baked, quick_bake(seed=1))


def test_a_cluster_gives_the_same_result(baked):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        worker_dashboard_address=None,
    ) as cluster:
        assert same(baked, quick_bake(cluster=cluster.scheduler_address))


def test_his_strength_changes_the_saves_and_is_stored(baked, tmp_path):
    write_repertoire(quick_bake(targets=CATCHES[:1], strength=0.6), tmp_path / "weak.npz")
    weak = load_repertoire(tmp_path / "weak.npz")
    assert weak.strength == 0.6
    assert not same(weak, replace(baked, saves=baked.saves[:1]))


def test_a_stopped_bake_goes_on_where_it_was(baked, tmp_path):
    def stop(name, share):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick_bake(checkpoints=tmp_path, progress=stop)
    shares = []
    assert same(baked, quick_bake(checkpoints=tmp_path, progress=lambda name, share: shares.append(share)))
    assert shares[:2] == [0.0, 0.5 * baking._SEARCHING]
    assert shares == sorted(shares)
    assert shares[-1] == 1.0


def test_a_bake_that_is_stopped_as_it_learns_keeps_what_it_has_learned(baked, tmp_path, monkeypatch):
    def stop(name, share):
        if share > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick_bake(checkpoints=tmp_path, progress=stop)
    taught, teach = [], teaching._teach
    teaching._method()
    monkeypatch.setattr(teaching, "_teach", lambda teacher, name: taught.append(name) or teach(teacher, name))
    assert same(baked, quick_bake(checkpoints=tmp_path))
    assert taught == ["catch_head"]


def test_a_damaged_checkpoint_or_another_bodys_is_not_used(baked, tmp_path):
    quick_bake(checkpoints=tmp_path, targets=CATCHES[:1])
    for kept in tmp_path.iterdir():
        kept.write_bytes(kept.read_bytes()[:200])
    quick_bake(checkpoints=tmp_path, targets=CATCHES[1:], mass=70.0)
    assert same(baked, quick_bake(checkpoints=tmp_path))


def test_a_checkpoint_is_outdated_by_a_change_to_the_costs_or_the_search(tmp_path, monkeypatch):
    assert "def strain(" in baking._method() and "def stages(" in baking._method()
    quick_bake(checkpoints=tmp_path, targets=CATCHES[:1])
    assert "def _improved(" in teaching._method() and "def residuals(" in teaching._method()
    for stage in (baking, teaching):
        monkeypatch.setattr(stage, "_method", lambda: "another")
    quick_bake(checkpoints=tmp_path, targets=CATCHES[:1])
    assert len(list(tmp_path.iterdir())) == 4


def test_a_flawed_save_is_sought_again_until_it_is_sound(monkeypatch):
    seen = []

    def flawed_at_first(attempt, save):
        seen.append(save)
        return ("skate",) * (len(seen) < 3)

    monkeypatch.setattr(solve, "flaws", flawed_at_first)
    (save,) = quick_bake(targets=CATCHES[:1], tries=6).saves
    assert len(seen) == 3
    np.testing.assert_array_equal(save.controls["targets"], seen[-1].controls["targets"])


def test_a_save_that_is_beyond_him_is_left_out_with_a_warning():
    too_high = replace(CATCHES[1], ball=(0.0, 3.5, 0.4))
    with pytest.warns(InputWarning, match="catch_head is left out"):
        repertoire = quick_bake(targets=(CATCHES[0], too_high))
    assert [save.name for save in repertoire.saves] == ["catch_chest"]


def run(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["bake", *map(str, arguments)])
    return stop.value.code


def test_the_command_writes_one_file_and_clears_up(baked, tmp_path, monkeypatch):
    monkeypatch.setattr(baking, "bake_repertoire", quick_bake)
    assert run("-o", tmp_path / "mine.npz") == 0
    assert [file.name for file in tmp_path.iterdir()] == ["mine.npz"]
    assert same(baked, load_repertoire(tmp_path / "mine.npz"))


@pytest.mark.parametrize(
    ("arguments", "name", "message"),
    [
        (("--height", 188), "a.npz", "height must be between 1.4 and 2.2"),
        (("--mass", "nan"), "a.npz", "mass must be a number"),
        (("--mass", 300), "a.npz", "mass must be between"),
        (("--strength", 80), "a.npz", "strength must be between 0.5 and 1.5"),
        (("--cluster", " "), "a.npz", "address is empty"),
        (("--jobs", 0), "a.npz", "jobs must be between"),
        (("--seed", -1), "a.npz", "seed must be at least 0"),
        ((), "a.glb", "End its name with .npz"),
        ((), "missing/a.npz", "there is no folder"),
    ],
)
def test_bad_input_is_refused_before_any_work(tmp_path, capsys, arguments, name, message):
    assert run(*arguments, "-o", tmp_path / name) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
