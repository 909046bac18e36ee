import csv
import runpy
from dataclasses import replace
from pathlib import Path

import mujoco
import numpy as np
import pytest

from cleansheet import Goal, InputError, Keeper, Match, Shot, record
from cleansheet.cli import main
from cleansheet.football.ball import MASS
from cleansheet.keeper.evaluation import suite
from cleansheet.keeper.figure import figure
from cleansheet.keeper.referee import SAVES
from cleansheet.keeper.simulated.disturbance import Disturbance
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY

KEEPER = Keeper(engine="physics")


def until_touched(match, shot):
    """Whether he has kept `shot` out, a second after it was due."""
    match.shoot(shot)
    match.step(2.4)
    return match.contact_time is not None and match.outcome != "goal"


def rally(match, shots, *, dt=1.0 / 60.0):
    outcomes = []
    for shot in shots:
        match.shoot(shot)
        while not match.over:
            match.step(dt)
        outcomes.append(match.outcome)
    return outcomes


@pytest.mark.parametrize(
    ("x", "y", "family"),
    [
        (0.0, 1.2, "catch"),
        (-0.4, 0.15, "scoop"),
        (0.0, 2.2, "jump"),
        (1.1, 0.4, "collapse"),
        (-2.6, 1.0, "dive"),
        (3.3, 1.5, "step dive"),
    ],
)
def test_each_family_catches_its_ball_within_the_quality_bounds(x, y, family):
    match = Match(KEEPER)
    replay = record(match, Shot.at(x, y, time=1.4))
    assert replay.outcome == "caught"
    assert (family, "done") in [(turn.name, turn.ending) for turn in match.engine.supervisor.history]
    assert replay.quality().failures == ()
    assert match.engine.standing


def test_a_ball_beyond_both_hands_is_met_with_one():
    match = Match(KEEPER)
    match.shoot(Shot.at(3.3, 1.06, time=1.0))
    touched = {event.part.split("_")[0] for event in match.step(1.3).events if event.kind == "touch"}
    assert len(touched) == 1
    assert match.outcome != "goal"


@pytest.mark.parametrize(("x", "y"), [(-1.33, 1.41), (1.62, 1.47), (-1.53, 1.17), (2.47, 1.31)])
def test_he_keeps_a_caught_ball_in_front_of_his_line_and_gets_up_at_the_first_try(x, y):
    match = Match(KEEPER)
    replay = record(match, Shot.at(x, y, time=1.2))
    assert replay.outcome == "caught" and replay.ball[replay.held, 2].min() > -0.1
    assert "fall" not in [turn.name for turn in match.engine.supervisor.history]


def test_after_a_landing_that_rolls_him_back_he_curls_up_before_he_rises():
    match = Match(KEEPER)
    replay = record(match, suite("grid", time=1.4)[7].shot)
    assert replay.outcome == "caught"
    assert [turn.ending for turn in match.engine.supervisor.history if turn.name == "get up"] == ["done"]


def test_a_parrying_hand_moves_into_the_ball():
    replay = record(
        Match(KEEPER.replace(level="pro"), seed=1), Shot.at(0.3, 1.5, speed=36, origin=(0, 0, 25))
    )
    met = round(60 * replay.contact_time)
    forward = 60 * (replay.bodies[met - 1] - replay.bodies[met - 2])[list(h.HAND), 6]
    assert replay.outcome == "parried" and forward.max() > 1.0


@pytest.mark.parametrize(("x", "leg"), [(0.8, "left"), (-0.7, "right")])
def test_at_close_range_he_blocks_with_a_leg_and_stays_up(x, leg):
    match = Match(KEEPER.replace(level="pro"), seed=1)
    replay = record(match, Shot.at(x, 0.15, speed=14, origin=(0, 0, 7)))
    assert (replay.decision.clip, replay.outcome) == ("leg_block", "blocked")
    assert next(event.part for event in replay.events if event.part) in (f"{leg}_shin", f"{leg}_foot")
    assert replay.quality().failures == () and replay.bodies[:, h.HIPS, 5].min() > 0.6


def test_he_fetches_a_ball_that_stops_near_him_and_leaves_one_that_does_not():
    for z, fetched in ((3.0, True), (6.5, True), (10.0, False)):
        match = Match(KEEPER)
        rally(match, [Shot((1.5, 0.11, z), (0.0, 0.0, -1.5))], dt=0.25)
        assert match.step().held == fetched and match.time < 15.0


def test_nothing_but_gravity_contact_and_his_joints_acts_on_him_through_a_rally(monkeypatch):
    match = Match(KEEPER)
    sim, step, left, blows = match.engine.sim, mujoco.mj_step2, [], []
    ground_and_posts = np.flatnonzero(sim.model.geom_bodyid == 0)

    def watched(model, data):
        if data is not sim.data:
            return step(model, data)
        assert not left or np.array_equal(left.pop(), np.concatenate([data.qpos, data.qvel]))
        step(model, data)
        left.append(np.concatenate([data.qpos, data.qvel]))
        assert not (data.xfrc_applied.any() or data.qfrc_passive[:6].any() or data.qfrc_actuator[:6].any())
        assert (np.abs(data.actuator_force) <= model.actuator_forcerange[:, 1]).all()
        if not np.isin(data.contact.geom, ground_and_posts).any():
            assert np.abs(data.qfrc_constraint[:3]).max() < 1e-6
        if data.qfrc_applied.any():
            blows.append((data.time, np.linalg.norm(data.qfrc_applied[:3]) * model.opt.timestep))

    monkeypatch.setattr(mujoco, "mj_step2", watched)
    touches, shots = [], [Shot.at(-3.3, 1.06), Shot.at(2.4, 1.5, time=1.3), Shot.at(0.2, 1.0, speed=16)]
    for shot in shots:
        match.shoot(shot)
        while not match.over:
            touches += [event.time for event in match.step().events if event.kind == "touch"]
        assert match.outcome in SAVES
    match.order("throw", to=(5.0, 0.0, 15.0))
    assert not match.step(6.0).held
    assert {"run", "send"} <= {turn.name for turn in match.engine.supervisor.history}
    assert tuple(sim.model.opt.gravity) == (0.0, -GRAVITY, 0.0)
    assert all(min(abs(time - touch) for touch in touches) < 0.05 for time, _ in blows)
    assert 2.0 < sum(impulse for _, impulse in blows) < 2.0 * MASS * sum(shot.speed for shot in shots)


def test_one_seed_gives_one_rally_however_it_is_stepped():
    ends = []
    for dt in (1.0 / 60.0, 0.25):
        match = Match(KEEPER.replace(level="pro"), seed=3)
        for shot in (Shot.at(-1.5, 0.6, speed=16), Shot.at(0.5, 1.6, speed=20)):
            match.shoot(shot)
            for _ in range(round(3.0 / dt)):
                match.step(dt)
        ends.append(match.engine.sim.qpos.copy())
    np.testing.assert_array_equal(*ends)


@pytest.mark.parametrize(
    "disturbance",
    [Disturbance(metres=0.01, radians=0.02), Disturbance(mass=1.05), Disturbance(friction=-0.1)],
)
def test_he_saves_with_a_body_that_is_not_quite_the_baked_one(disturbance):
    for x, y in ((2.6, 1.7), (-1.8, 0.3)):
        match = Match(KEEPER)
        disturbance.apply(match.engine.sim)
        assert until_touched(match, Shot.at(x, y, time=1.4))
    with pytest.raises(RuntimeError, match="Only the start"):
        disturbance.apply(match.engine.sim)


def test_he_saves_from_where_he_stands_in_open_play():
    match = Match(KEEPER)
    assert until_touched(match, Shot.at(-1.0, 1.0, time=1.2, origin=(12.0, 0.11, 14.0)))
    assert match.decision.side != 0


def test_he_changes_his_save_for_a_deflection():
    match = Match(KEEPER)
    match.shoot(Shot.at(2.0, 1.0, time=1.4))
    ball = match.step(0.3).ball
    match.deflect(Shot.at(-2.0, 0.8, time=1.1, origin=tuple(ball)).velocity)
    assert match.step(1.4).held
    assert match.decision.side == -1


def test_a_keeper_who_cannot_get_up_does_not_hang_the_match():
    match = Match(KEEPER, goal=Goal())
    controllers = match.engine.supervisor.controllers
    controllers[:] = [one for one in controllers if one.name not in ("get up", "roll over", "fall")]
    assert rally(match, [Shot.at(2.0, 1.0)], dt=0.5) == ["caught"]
    assert not match.engine.standing


def test_a_body_that_was_not_baked_for_is_refused_with_the_command():
    for keeper in (
        KEEPER.replace(character=figure(h.standard_skeleton(1.7))),
        KEEPER.replace(repertoire=replace(KEEPER.repertoire, saves=())),
    ):
        with pytest.raises(InputError, match="cleansheet bake"):
            Match(keeper)


def test_the_table_of_a_save_obeys_newton(tmp_path):
    with pytest.raises(SystemExit) as stop:
        main(["save", "2.6", "1.5", "--engine", "physics", "-o", str(tmp_path / "x.csv")])
    assert stop.value.code == 0
    with (tmp_path / "x.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if float(row["time_s"]) < 0.95]
    table = {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}
    pushed = np.trapezoid(table["left_foot_force_x_N"] + table["right_foot_force_x_N"], table["time_s"])
    speed = np.gradient(table["centre_of_mass_x_m"], table["time_s"])[-1]
    assert speed > 2.0
    assert pushed == pytest.approx(KEEPER.repertoire.mass * speed, rel=0.1)
    assert table["left_knee_deg"][0] == pytest.approx(62.0, abs=10.0)
    assert table["left_knee_torque_Nm"].min() < -100.0


def test_the_warp_engine_has_no_table(tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["save", "1", "1", "-o", str(tmp_path / "x.csv")])
    assert stop.value.code == 2
    assert "--engine physics" in capsys.readouterr().err


def test_the_example_adds_a_controller(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "03_controller.py"))
    assert "salute: done" in capsys.readouterr().out
