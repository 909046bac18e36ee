import math

import numpy as np
import pytest

from cleansheet import Keeper, Match, Player, Shot
from cleansheet.control.controller import TICK
from cleansheet.keeper.replay import Replay
from cleansheet.keeper.simulated.disturbance import Disturbance
from cleansheet.keeper.simulated.recovery import recover
from cleansheet.motion import humanoid as h
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.body import build_body
from cleansheet.physics.simulation import Simulation

KEEPER = Keeper(engine="physics")


def run_to(x, z, *, heading=0.0, mass=1.0):
    """What became of it, his best speed over a second, and every joint's path."""
    start = Match(KEEPER).engine.sim.body, KEEPER.repertoire.saves[0].controls["start"]
    sim = Simulation(*start)
    Disturbance(mass=mass).apply(sim)
    result = recover(sim, start[1], goal=(x, heading, z))
    assert "run" in result.controllers and "fall" not in result.controllers
    assert not measure_standard(result.clip).failures and not sim.outside_impulse.any()
    paths, second = result.clip.world_positions(), round(1.0 / TICK)
    travel = np.linalg.norm(paths[second:, h.HIPS, ::2] - paths[:-second, h.HIPS, ::2], axis=1)
    return result, travel.max() / (second * TICK), paths


@pytest.mark.parametrize("x", [4.0, -4.0])
def test_he_shuffles_at_a_metre_and_a_half_a_second_and_never_crosses_his_feet(x):
    result, speed, paths = run_to(x, 0.0)
    assert speed >= 1.5 and result.settled < 4.5
    assert (paths[:, h.TOE[0], 0] > paths[:, h.TOE[1], 0]).all()


def test_he_jogs_at_two_and_a_half_with_both_feet_off_the_ground_and_his_arms_against_his_legs():
    _, speed, paths = run_to(0.0, 9.0)
    middle = paths[(paths[:, h.HIPS, 2] > 2.5) & (paths[:, h.HIPS, 2] < 6.5)]
    lifts = middle[:, list(h.TOE), 1] - paths[0, h.TOE[0], 1]
    legs, arms = (middle[:, pair[0], 2] - middle[:, pair[1], 2] for pair in (h.TOE, h.HAND))
    assert speed >= 2.5 and (lifts.min(axis=1) > 0.005).mean() > 0.1
    assert np.corrcoef(legs, arms)[0, 1] < -0.7


@pytest.mark.parametrize("mass", [0.9, 1.1])
@pytest.mark.parametrize(("x", "z", "heading"), [(0.5, -3.0, 0.0), (3.0, 3.0, 0.8), (-2.5, 1.0, 0.4)])
def test_he_runs_any_way_with_a_body_that_is_not_the_one_he_knows(x, z, heading, mass):
    assert run_to(x, z, heading=heading, mass=mass)[0].settled < 6.0


@pytest.mark.parametrize(("height", "strength"), [(1.88, 0.7), (1.5, 1.0), (2.15, 1.0)])
def test_a_weak_a_short_and_a_tall_body_run_too(height, strength):
    scale, start = height / h.STANDARD_HEIGHT, KEEPER.repertoire.saves[0].controls["start"].copy()
    start[:3] *= scale
    body = build_body(h.standard_skeleton(height), mass=85.0 * scale**2, strength=strength)
    result = recover(Simulation(body, start), start, goal=(3.0, 0.0, 3.0))
    assert "run" in result.controllers and "fall" not in result.controllers and result.settled < 8.0


def test_he_breaks_into_a_run_from_a_walk():
    match = Match(KEEPER)
    match.place_ball((0, 0, 60))
    x, _, z = match.step(0.0).body[h.HIPS, 4:]
    match.order("go", to=(x + 0.5, 0, z))
    assert match.step(0.4).activity == "shuffle"
    match.order("go", to=(x - 3.0, 0, z))
    assert match.step(0.7).activity == "run"


def test_a_run_goes_on_the_same_from_a_snapshot():
    match = Match(KEEPER)
    match.order("go", to=(3.0, 0.0, 5.0))
    match.step(0.1)
    match.order("go", to=(-1.0, 0.0, 1.0))
    assert match.step(1.2).activity == "run"
    snapshot, first = match.snapshot(), match.step(1.0).body
    match.restore(snapshot)
    np.testing.assert_array_equal(match.step(1.0).body, first)


@pytest.mark.parametrize(("time", "runs"), [(3.6, True), (2.2, False)])
def test_he_runs_across_for_a_slow_ball_only_if_he_will_get_there(time, runs):
    match, frames = Match(KEEPER), []
    match.shoot(Shot.at(2.2, 1.0, time=time))
    while match.contact_time is None and match.outcome is None:
        frames.append(match.step())
    assert any(frame.activity == "run" for frame in frames) == runs
    assert match.contact_time is not None and ("dive" in frames[-1].activity) != runs


def test_he_comes_out_to_a_dribbler_spreads_himself_and_is_soon_up():
    match, frames = Match(KEEPER), []
    match.place_ball((0.0, 0.0, 21.0))
    match.deflect((0.0, 0.0, -5.0))
    while not frames or frames[-1].activity != "spread":
        if frames:
            match.deflect((0.0, 0.0, -5.0))
        z = frames[-1].ball[2] if frames else 21.0
        frames.append(match.step(players=[Player((0.0, 0.0, z + 0.5), (0.0, 0.0, -5.0), has_ball=True)]))
        assert z > 3.0
    match.place_ball((0.0, 0.0, 21.0))
    frames += [match.step() for _ in range(100)]
    low = frames[-70].body[:, 4:]
    assert low[h.HIPS, 2] > frames[0].body[h.HIPS, 6] + 0.5 and low[h.HIPS, 1] < 0.6
    assert math.dist(*low[list(h.TOE)]) > 1.1 and math.dist(*low[list(h.HAND)]) > 1.1
    assert frames[-1].body[h.HIPS, 5] > 0.75
    assert not Replay.of(match, frames, undecided=True).quality().failures
