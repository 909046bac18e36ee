from dataclasses import replace
from pathlib import Path

import mujoco
import numpy as np
import pytest

from cleansheet import Keeper, Match, Shot, record
from cleansheet.control.controller import TICK
from cleansheet.control.routine import mirrored
from cleansheet.keeper.bake import regulator
from cleansheet.keeper.bake.floor_lesson import FloorLesson
from cleansheet.keeper.bake.regulator import Schedule
from cleansheet.keeper.bake.save_lesson import SaveLesson
from cleansheet.keeper.simulated import feedback, floor_poses, trials
from cleansheet.keeper.simulated.aiming import carried
from cleansheet.keeper.simulated.athlete import athlete_for
from cleansheet.keeper.simulated.disturbance import Disturbance
from cleansheet.keeper.simulated.feedback import FRAGMENT, KEEN, Feedback, Senses
from cleansheet.keeper.skill import LEVELS
from cleansheet.physics.simulation import Simulation

KEEPER = Keeper(engine="physics")
SAVES = {save.name: save for save in KEEPER.repertoire.saves}


@pytest.fixture(scope="module")
def athlete():
    return athlete_for(KEEPER.repertoire, KEEPER.build)


def standing(athlete):
    return Simulation(athlete.body, athlete.set_qpos, targets=athlete.set_targets)


def cost(lesson, policy, count=12):
    """The median over mishaps that it was not learned from."""
    batch = regulator.practise(lesson, policy, count, 0.0, np.random.default_rng(2718))
    return np.median(np.square(batch.residuals).sum(axis=(1, 2)))


def test_every_save_and_routine_has_a_policy_of_its_own_length(athlete):
    policies = KEEPER.repertoire.policies
    assert set(policies) == {*SAVES, *floor_poses.ROUTINES}
    for name, (script, holding) in floor_poses.ROUTINES.items():
        assert (len(policies[name].states) - 1) * TICK == pytest.approx(
            script(holding=holding)[-1].time, abs=0.031
        )
    for move in athlete.moves.moves:
        if not move.share:
            assert -1e-6 <= (len(policies[move.first.name].states) - 1) * TICK - move.length < 0.061


@pytest.mark.parametrize("name", ["dive_long_high", "jump"])
def test_a_built_in_policy_withstands_mishaps_far_better_than_playback(athlete, name):
    lesson = SaveLesson(athlete, SAVES[name], np.random.default_rng(1), lead=athlete.policies[name].lead)
    assert cost(lesson, athlete.policies[name]) < 0.25 * cost(lesson, regulator.untaught(lesson))


def test_a_few_rounds_of_learning_improve_a_roll(athlete):
    rng = np.random.default_rng(0)
    starts = [trials.sprawled(athlete.body, rng, roll=roll, holding=False).snapshot() for roll in (170, 180)]
    lesson = FloorLesson(athlete.body, floor_poses.roll_from_back(holding=False), starts)
    learned = regulator.learn(lesson, Schedule(rounds=4, rollouts=30, noise=(0.1, 0.08), memory=0.7), rng)
    assert cost(lesson, learned, 4) < 0.8 * cost(lesson, regulator.untaught(lesson), 4)


def test_what_he_feels_is_the_same_on_either_side_and_at_any_place(athlete):
    felt, script = [], athlete.moves.moves[0].targets()[:60]
    for side, place in ((1, (0.0, 0.0, 0.0)), (-1, (1.5, 0.7, 2.0))):
        sim = Simulation(athlete.body, carried(athlete.set_qpos, place), targets=athlete.set_targets)
        sim.step(script if side > 0 else mirrored(script))
        felt.append(feedback.feel(sim, place, side))
    assert felt[0][3] > 0.3
    np.testing.assert_allclose(*felt, atol=0.05)


def corrections(athlete, senses, *, shove_at=None):
    sim, law, policy = standing(athlete), Feedback(senses, 1), athlete.policies["catch_chest"]
    rows = np.tile(athlete.set_targets, (3, 1))
    for tick in range(FRAGMENT + 1):
        if tick == shove_at:
            sim.shove((0.0, 0.0, -5.0), duration=TICK)
        result = law.correct(rows, sim, (0.0, 0.0, 0.0), [(policy, tick * TICK, 1.0)])
        sim.step(rows)
    return result


def test_below_perfect_he_feels_his_body_late_and_with_noise(athlete):
    assert Senses.of(LEVELS["perfect"], 0) == KEEN
    pro, last = Senses.of(LEVELS["pro"], 0), FRAGMENT - 1
    assert not np.array_equal(corrections(athlete, KEEN), corrections(athlete, KEEN, shove_at=last))
    assert np.array_equal(corrections(athlete, pro), corrections(athlete, pro, shove_at=last))
    assert not np.array_equal(corrections(athlete, pro), corrections(athlete, pro, shove_at=last - 1))
    assert not np.array_equal(corrections(athlete, pro), corrections(athlete, replace(pro, seed=1)))


def test_he_never_simulates_ahead(monkeypatch):
    match, stepped = Match(KEEPER), []
    for name in ("mj_step", "mj_step2"):
        step = getattr(mujoco, name)
        monkeypatch.setattr(
            mujoco, name, lambda model, data, step=step: stepped.append(data) or step(model, data)
        )
    assert record(match, Shot.at(2.6, 1.5)).outcome != "goal"
    assert all(data is match.engine.sim.data for data in stepped)
    assert len(stepped) == round(match.engine.sim.time / match.engine.sim.model.opt.timestep)


def test_his_controllers_are_not_told_that_he_is_heavier(athlete):
    usual, heavy = standing(athlete), standing(athlete)
    Disturbance(mass=1.1).apply(heavy)
    assert heavy.data.qfrc_bias[1] == pytest.approx(1.1 * usual.data.qfrc_bias[1])
    for known, own in zip(heavy.dynamics(), usual.dynamics(), strict=True):
        np.testing.assert_allclose(known, own, atol=1e-6)


def test_a_released_repertoire_has_no_policies_and_still_plays():
    keeper = KEEPER.replace(repertoire=Path(__file__).parents[2] / "stored" / "1" / "repertoire.npz")
    assert not keeper.repertoire.policies
    match = Match(keeper)
    assert record(match, Shot.at(0.0, 0.9)).outcome in ("caught", "parried") and match.engine.standing


def test_saves_without_policies_dive_and_borrow_the_built_in_get_up():
    match = Match(KEEPER.replace(repertoire=replace(KEEPER.repertoire, policies={})))
    assert record(match, Shot.at(2.6, 0.9)).contact_time is not None
    assert ("get up", "done") in [(turn.name, turn.ending) for turn in match.engine.supervisor.history]
