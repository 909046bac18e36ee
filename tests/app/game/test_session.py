import math
from itertools import product

import numpy as np
import pytest

from cleansheet import formats
from cleansheet.app.game import net, overlays
from cleansheet.app.game.hud import scoreboard
from cleansheet.app.game.kick import DIPPING, DRIVEN, Aim, kick
from cleansheet.app.game.run import for_a_player
from cleansheet.app.game.session import Game
from cleansheet.errors import InputError
from cleansheet.football import Goal
from cleansheet.football.flight import crossing, predict
from cleansheet.football.shot import PENALTY_SPOT
from cleansheet.keeper.coverage import coverage
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.referee import Event
from cleansheet.motion import body
from cleansheet.render.zone_map import zone_image


def take(game, x, y, **gesture):
    game.shoot(x, y, **gesture)
    while game.waiting or game.in_doubt:
        game.step()
    return game.take.verdict


@pytest.mark.parametrize("spot", [(0, 11), (-22, 17), (22, 32), (0, 3), (14, 20)])
@pytest.mark.parametrize(("power", "curl"), [(0, 0), (0, 1), (0, -1), (1, -1), (1, 0)])
def test_every_gesture_is_a_shot_that_reaches_its_target(spot, power, curl):
    for (x, y), drill, how in product(((3.3, 2.2), (-3.3, 0.15)), (False, True), (DRIVEN, DIPPING)):
        shot = kick((spot[0], 0.11, spot[1]), Aim(x, y, power, curl), how, drill=drill)
        assert crossing(predict(shot.state(), 1 / 60, 300), 1 / 60, 0.0)[1][:2] == pytest.approx(
            (x, y), abs=0.02
        )


def test_power_is_pace_and_curl_bows_the_way_of_the_pull():
    gestures = (0, 0, False), (0, 0, True), (1, 0, False), (0, 1, True)
    usual, soft, hard, curled = (kick(PENALTY_SPOT, Aim(0, 1, *how), drill=drill) for *how, drill in gestures)
    assert 25 < usual.speed < 27 and soft.speed < 15 and 31 < hard.speed < 33
    assert predict(curled.state(), 1 / 60, 31)[30, 0, 0] > 0.2


def test_nonsense_is_refused_and_changes_nothing():
    game = Game(Keeper())
    for nonsense in (
        lambda: game.shoot(None, 1),
        lambda: game.dive(0, math.nan),
        lambda: game.steer("left"),
        lambda: game.place_ball(math.inf, 20),
        lambda: game.choose(["corner"]),
    ):
        with pytest.raises(InputError):
            nonsense()
    assert game.mode == "shoot-out" and game.waiting is None


def test_a_shoot_out_is_five_shots_each_with_its_reason():
    game = Game(Keeper(), drill=True)
    shots = [(0.1, 1.3, 0), (3.4, 2.2, 1), (5.5, 1, 1), (0, 4.4, 1), (-3.4, 2.2, 1)]
    said = [take(game, x, y, power=power) for x, y, power in shots]
    assert game.results == ["caught", "goal", "wide", "wide", "goal"]
    assert said[1].reason.startswith("Beaten for pace")
    assert (said[2].reason, said[3].reason) == ("Wide of the post.", "Over the bar.")
    speed = kick(PENALTY_SPOT, Aim(3.4, 2.2, 1)).speed
    assert said[1].figures == (f"{3.6 * speed:.0f} km/h", "He waited, and went to your right")
    assert scoreboard(game)["final"] == "The keeper wins 3-2"
    take(game, 0.1, 1.3)
    assert game.results == ["caught"] and scoreboard(game)["final"] == ""


def test_another_keeper_or_a_restart_begins_a_new_shoot_out_and_a_ghost_does_not():
    game = Game(Keeper())
    for change, kept in (
        (lambda: game.change_keeper(game.keeper, game.keeper), 1),
        (lambda: game.change_keeper(game.keeper.replace(level="amateur")), 0),
        (game.restart, 0),
    ):
        take(game, 5.5, 1.0)
        change()
        assert len(game.results) == kept


def test_a_notice_gives_no_advice_for_the_command_line():
    said = for_a_player(
        "a --b.glb is 9 m tall. Rescale it with `cleansheet convert`. Give --units. Or pick another."
    )
    assert said == "a --b.glb is 9 m tall. Or pick another."


def test_he_is_said_to_go_the_wrong_way_only_when_he_does():
    game, wrong = Game(Keeper(level="pro"), drill=True), 0
    for _ in range(10):
        said = take(game, 3.0, 0.5, power=0.7)
        game.finish_take()
        if said.reason == "He went the wrong way.":
            wrong += 1
            assert min(moment.frame.body[0, 4] for moment in game.take.moments) < -0.3
    assert 0 < wrong < 10


def test_rapid_clicks_take_one_shot_and_keep_one_waiting():
    game = Game(Keeper(), drill=True)
    take(game, 2.0, 1.0)
    first = game.take
    for _ in range(20):
        game.shoot(-2.0, 1.0)
    while game.take is first:
        game.step()
    assert first.finished
    while game.in_doubt:
        game.shoot(0.0, 1.0)
        game.place_ball(9.0, 20.0)
        game.replay()
        game.step()
    assert len(game.results) == 2 and not game.waiting and not game.playhead


def test_a_replay_scrubs_and_slows_between_frames_and_ends_paused():
    game = Game(Keeper(), drill=True)
    take(game, 2.5, 1.0)
    game.replay(time=1.5, speed=0.25)
    before, after = (moment.frame.ball for moment in game.take.moments[90:92])
    game.step()
    assert game.moment.frame.ball == pytest.approx(0.75 * before + 0.25 * after)
    game.replay(time=99.0)
    game.step()
    assert game.playhead.time == game.take.duration and not game.playhead.playing
    game.replay(playing=True)
    assert game.playhead.time == 0.0


def test_two_engines_face_one_shot_and_a_change_mid_shot_loses_nothing(tmp_path):
    keeper = Keeper()
    game = Game(keeper, drill=True)
    game.change_keeper(keeper, keeper.replace(engine="thesis"))
    game.shoot(2.4, 1.7)
    while game.waiting:
        game.step()
    game.change_keeper(keeper.replace(level="beginner"))
    moment = game.take.moments[110]
    assert moment.rival.ball == pytest.approx(moment.frame.ball) and game.take.rival_result
    assert np.abs(moment.rival.body - moment.frame.body).max() > 0.01
    (tmp_path / "save.glb").write_bytes(game.take.glb())
    assert formats.load(tmp_path / "save.glb").duration == pytest.approx(game.take.duration, abs=0.02)


def test_the_overlays_show_the_save_that_was_made():
    game = Game(Keeper(), drill=True)
    take(game, -2.7, 1.2)
    moment, build = game.take.moments[116], game.keeper.build
    centre = body.centre_of_mass(moment.frame.body, build.masses)
    before, after = overlays.centre_paths(moment.dive, build)
    assert np.linalg.norm(after - centre, axis=1).min() < 0.15
    reference = body.centre_of_mass(overlays.reference_body(moment.dive, moment.dive_time), build.masses)
    assert np.linalg.norm(before - reference, axis=1).min() < 0.05 and math.dist(reference, centre) < 0.8
    picture, legend = zone_image(coverage(game.keeper, game.goal))
    assert len({color for _, color in legend}) == len(legend) > 3
    assert {color for _, color in legend} <= set(map(tuple, picture[..., :3].reshape(-1, 3).tolist()))


def test_the_net_bulges_where_it_is_hit_stays_on_its_frame_and_settles():
    goal = Goal()
    knots, _ = net.knots_and_cords(goal)
    blow = [Event("net", 1.0, (2.0, 1.2, -1.89), 20.0)]
    moved = net.bulged(knots, goal, blow, 1.12) - knots
    assert moved[:, 2].min() < -0.3 and math.dist(knots[moved[:, 2].argmin()], blow[0].position) < 0.3
    assert not moved[knots[:, 2] == knots[:, 2].max()].any()
    assert np.abs(net.bulged(knots, goal, blow, 2.6) - knots).max() < 0.02


def test_the_simulated_keeper_faces_every_shot_on_his_feet():
    game = Game(Keeper(engine="physics"), drill=True)
    for x in (2.5, -2.5):
        take(game, x, 1.0)
        start = game.take.moments[5]
        assert start.frame.body[0, 5] > 0.7 and start.ground_forces[:, 1].sum() > 300
