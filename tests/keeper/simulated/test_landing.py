import numpy as np
import pytest

from cleansheet import Keeper, Match, Shot, record
from cleansheet.control import Situation
from cleansheet.control.landing import Landing
from cleansheet.geometry import quaternions
from cleansheet.keeper.referee import SAVES
from cleansheet.keeper.simulated.balance_controllers import skills
from cleansheet.keeper.simulated.recovery import recover
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import build_body
from cleansheet.physics.simulation import Simulation

PRO = Keeper(engine="physics", level="pro")
SET = PRO.repertoire.saves[0].controls["start"]
SEEDS = range(1, 11)


def replays(x, y, speed, distance):
    return [
        record(Match(PRO, seed=seed), Shot.at(x, y, speed=speed, origin=(0, 0, distance))) for seed in SEEDS
    ]


@pytest.mark.parametrize("impulse", [(0, 0, 0), (0, 0, -25), (0, 0, 25), (35, 0, 0)])
def test_pushed_in_the_air_he_puts_his_feet_where_his_weight_is_going(impulse):
    body = build_body(PRO.repertoire.skeleton)
    sim = Simulation(body, SET + 0.5 * np.eye(len(SET))[1])
    now, legs = Situation(sim), skills(body, SET)[0].legs
    before = sum(legs.gait(now).toes) / 2
    sim.shove(impulse, duration=0.03)
    landing = Landing(legs.gait(now), 0.0)
    while not landing.is_over(legs.gait(now)) and sim.time < 1.0:
        sim.step(landing.act(legs.gait(now), legs.gait(now).stance.angles))
    moved, way = sum(legs.gait(now).toes) / 2 - before, complex(impulse[2], impulse[0])
    assert (moved / way * abs(way)).real > 0.1 if way else abs(moved) < 0.1
    assert sim.time < 1.0 and "fall" not in recover(sim, SET).controllers


def test_after_a_jump_that_parries_a_hard_shot_he_lands_on_his_feet():
    played = replays(0.2, 2.2, 27, 18)
    assert sum("jump" in replay.activities and replay.outcome in SAVES for replay in played) >= 8
    assert sum(replay.bodies[:, h.HIPS, 5].min() > 0.6 for replay in played) >= 9


def test_after_a_dive_at_hip_height_he_seldom_rolls_onto_his_back():
    played = replays(2.0, 1.0, 24, 20)
    face_up = [quaternions.rotate(replay.bodies[:, h.HIPS, :4], (0, 0, 1))[:, 1].max() for replay in played]
    assert all("dive" in replay.activities for replay in played)
    assert sum(sine < 0.7 for sine in face_up) >= 8


def test_he_does_not_step_away_from_a_ball_at_his_chest():
    for replay in replays(0.0, 1.2, 24, 18):
        hips = replay.bodies[: round(60 * replay.contact_time), h.HIPS]
        assert replay.outcome in SAVES and np.abs(hips[:, 4]).max() < 0.2
