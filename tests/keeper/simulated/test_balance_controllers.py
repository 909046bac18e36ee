from types import SimpleNamespace

import numpy as np
import pytest

from cleansheet.control.controller import STEPS, Situation
from cleansheet.control.supervisor import Supervisor
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.keeper.simulated import trials
from cleansheet.keeper.simulated.balance_controllers import SKILLS, built_in_preconditions, skills
from cleansheet.keeper.simulated.learning import run_trials
from cleansheet.keeper.simulated.recovery import recover
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.body import ROOT, build_body
from cleansheet.physics.simulation import Simulation

REPERTOIRE = built_in_repertoire()
SAVES = {save.name: save for save in REPERTOIRE.saves}
SET = REPERTOIRE.saves[0].controls["start"]


@pytest.fixture(scope="module")
def body():
    return build_body(REPERTOIRE.skeleton, mass=REPERTOIRE.mass)


@pytest.fixture
def sim(body):
    return Simulation(body, SET, targets=REPERTOIRE.saves[0].controls["targets"][0])


def test_he_stays_near_the_set_position_and_is_not_a_statue(sim):
    supervisor, now, heights = Supervisor(skills(sim.body, SET)), Situation(sim), []
    for _ in range(400):
        supervisor.step(now)
        heights.append(sim.centre[1])
        assert np.abs(sim.qpos[:3] - SET[:3]).max() < 0.02
        assert np.abs(sim.angles - SET[ROOT:]).max() < 0.08
    assert not supervisor.history
    assert np.ptp(heights[100:]) > 0.005


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_he_keeps_his_feet_after_a_shove(sim, degrees):
    trials.shove(sim, 40.0, degrees)
    result = recover(sim, SET)
    assert "fall" not in result.controllers
    assert result.settled < 5.0
    assert ("step" in result.controllers) or degrees not in (0, 180)


def test_he_leans_into_a_step_back_and_is_soon_set(sim):
    supervisor, now = Supervisor(skills(sim.body, SET)), Situation(sim, goal=(0.0, 0.0, -0.6))
    start = sim.reading("left_toe")[2]
    while sim.time < 1.8:
        supervisor.step(now)
    assert supervisor.active.name == "balance"
    assert sim.reading("left_toe")[2] - start == pytest.approx(-0.6, abs=0.04)


def test_after_a_fall_in_any_direction_he_seldom_needs_a_second_try_to_get_up(body):
    tries = []
    for degrees in range(0, 360, 15):
        sim = Simulation(body, SET, targets=REPERTOIRE.saves[0].controls["targets"][0])
        trials.shove(sim, 150.0, degrees)
        tries.append(recover(sim, SET, seconds=12.0).controllers.count("get up"))
    assert tries.count(1) >= 23


def test_a_protective_step_lands_with_the_foot_at_rest(body):
    skates = []
    for degrees in range(0, 360, 45):
        sim = Simulation(body, SET, targets=REPERTOIRE.saves[0].controls["targets"][0])
        trials.shove(sim, 60.0, degrees)
        skates.append(measure_standard(recover(sim, SET).clip).skate)
    assert np.mean(skates) < 0.01


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_a_hard_shove_fells_him_and_he_guards_his_head_and_gets_up(sim, degrees):
    trials.shove(sim, 150.0, degrees)
    result = recover(sim, SET, seconds=20.0)
    assert {"fall", "get up"} <= set(result.controllers)
    assert not result.hit_head
    assert np.isfinite(result.settled)
    assert np.linalg.norm(sim.outside_impulse) == pytest.approx(150.0)


@pytest.mark.parametrize("goal", [(2.0, 0.0, 0.0), (0.0, 0.0, 1.2), (-0.5, 0.0, -1.0), (0.6, -2.5, 0.4)])
def test_he_steps_to_a_place_and_heading(sim, goal):
    x, heading, z = goal
    turn = np.array([[np.cos(heading), np.sin(heading)], [-np.sin(heading), np.cos(heading)]])
    marks = [turn @ sim.reading(f"{side}_toe")[::2] + (x, z) for side in ("left", "right")]
    result = recover(sim, SET, goal=goal)
    assert result.settled < 6.0
    assert ("turn" in result.controllers) == (heading != 0.0)
    for side, mark in zip(("left", "right"), marks, strict=True):
        assert sim.reading(f"{side}_toe")[::2] == pytest.approx(mark, abs=0.04)
    assert not measure_standard(result.clip).failures


@pytest.mark.parametrize("holding", [False, True])
@pytest.mark.parametrize(("name", "mirror"), [("dive_high", False), ("collapse_low", True)])
def test_he_gets_up_from_a_dive_and_goes_back(body, name, mirror, holding):
    sim = trials.after_save(body, SAVES[name], holding=holding, mirror=mirror)
    result = recover(sim, SET)
    assert result.facing < 4.0
    assert result.settled < 9.0
    assert sim.holding == holding
    assert not sim.outside_impulse.any()


@pytest.mark.parametrize("holding", [False, True])
@pytest.mark.parametrize("roll", [-10.0, 180.0])
def test_he_gets_up_from_his_front_and_rolls_over_from_his_back_first(body, roll, holding):
    sim = trials.sprawled(body, np.random.default_rng(7), roll=roll, holding=holding)
    result = recover(sim, SET, seconds=20.0)
    assert ("roll over" in result.controllers[: result.controllers.index("get up")]) == (roll > 90.0)
    assert np.isfinite(result.settled)


@pytest.mark.parametrize("name", ["jump", "step_catch_chest"])
def test_he_settles_after_a_save_on_his_feet(body, name):
    result = recover(trials.after_save(body, SAVES[name], holding=True), SET)
    assert "fall" not in result.controllers
    assert result.settled < 4.0


def test_a_learned_precondition_lowers_the_bid_for_a_hopeless_step(sim):
    def confidence(impulse):
        shoved = Simulation(sim.body, SET, targets=sim.targets)
        trials.shove(shoved, impulse, 180.0)
        shoved.step(sim.targets, steps=7 * STEPS)
        step = next(one for one in skills(sim.body, SET) if one.name == "step")
        return step.bid(Situation(shoved))

    assert confidence(40.0) > 0.6 > 0.2 > confidence(140.0)


def test_the_stored_preconditions_predict_fresh_trials(body):
    assert set(built_in_preconditions()) == {skill.name for skill in SKILLS}
    features, succeeded = run_trials(body, REPERTOIRE, "step", count=40, seed=99)
    guesses = [built_in_preconditions()["step"].confidence(row) > 0.5 for row in features]
    assert np.mean(guesses == succeeded) > max(0.8, succeeded.mean(), 1.0 - succeeded.mean())


def test_he_tries_to_get_up_in_the_end_however_he_doubts_it(body):
    sim = trials.after_save(body, SAVES["dive_high"], holding=False)
    hopeless = {"get up": SimpleNamespace(confidence=lambda features: 0.0)}
    supervisor, now = Supervisor(skills(body, SET, hopeless)), Situation(sim)
    for _ in range(300):
        supervisor.step(now)
    names = [turn.name for turn in supervisor.history]
    assert "get up" in names and names.index("roll over") < names.index("get up")
