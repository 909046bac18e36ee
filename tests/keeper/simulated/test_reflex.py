import numpy as np
import pytest

from cleansheet import Keeper, Match, Shot, record
from cleansheet.keeper.referee import SAVES
from cleansheet.motion import humanoid as h

PRO = Keeper(engine="physics", level="pro")


def turns(match):
    return [turn.name for turn in match.engine.supervisor.history]


@pytest.mark.parametrize(("x", "y"), [(0.7, 1.5), (-0.8, 1.2)])
def test_with_no_time_for_a_move_he_saves_with_an_arm_and_stays_up(x, y):
    match = Match(PRO, seed=1)
    replay = record(match, Shot.at(x, y, speed=18, origin=(0, 0, 9)))
    assert replay.decision.clip == "reflex" and replay.outcome in SAVES
    assert next(event.part for event in replay.events if event.part).endswith(("palm", "fingers", "forearm"))
    assert replay.quality().failures == () and replay.bodies[:, h.HIPS, 5].min() > 0.6


@pytest.mark.parametrize("side", [1, -1])
def test_he_throws_a_hand_at_a_ball_that_has_beaten_him_and_does_not_dive_after_it(side):
    match = Match(PRO, seed=1)
    replay = record(match, Shot.at(3.0 * side, 1.3, speed=22, origin=(0, 0, 9)))
    assert replay.outcome == "goal" and "reflex" in turns(match)
    hands = side * replay.bodies[:, list(h.HAND), 4].T
    assert np.max(hands) > hands[:, 0].max() + 0.2 and replay.bodies[:, h.HIPS, 5].min() > 0.6


def test_he_saves_the_next_shot_after_a_reflex_save():
    match = Match(PRO, seed=1)
    record(match, Shot.at(3.0, 1.3, speed=22, origin=(0, 0, 9)))
    assert record(match, Shot.at(2.0, 1.0, speed=20, origin=(0, 0, 22))).outcome in SAVES
    assert turns(match).index("reflex") < turns(match).index("dive")


@pytest.mark.parametrize("side", [1, -1])
def test_in_a_lunge_the_near_foot_steps_out_and_his_hips_follow(side):
    replay = record(Match(PRO, seed=1), Shot.at(3.0 * side, 1.0, speed=22, origin=(0, 0, 9)))
    moved = side * (replay.bodies[:54, :, 4] - replay.bodies[0, :, 4])
    near, far = h.TOE[::side]
    assert replay.decision.clip == "reflex" and replay.bodies[:, h.HIPS, 5].min() > 0.6
    assert moved[:, near].max() > 0.15 and moved[:, h.HIPS].max() > 0.15
    assert np.abs(moved[:24, far]).max() < 0.05


def test_with_time_in_hand_he_gathers_a_near_ball_on_his_feet():
    shots = [Shot.at(x, y, speed=17, origin=(0, 0, 15)) for x in (-0.5, 0.1, 0.5) for y in (0.9, 1.5)]
    replays = [record(Match(PRO, seed=1), shot) for shot in shots]
    assert sum(replay.outcome == "caught" for replay in replays) >= 4
    assert sum(replay.bodies[:, h.HIPS, 5].min() > 0.6 for replay in replays) >= 5
