"""The modes' rules, and the taker and the wall. Nothing here depends on which save the keeper picks."""

import contextlib
import math

import numpy as np
import pytest

from cleansheet.app.game.hud import scoreboard
from cleansheet.app.game.kick import Aim
from cleansheet.app.game.modes import MODES, Corner, FreeKick, InGoal, OneOnOne
from cleansheet.app.game.outfield.moves import outfield_cast
from cleansheet.app.game.overlays import OVERLAYS
from cleansheet.app.game.play import Play
from cleansheet.app.game.run import GamePage
from cleansheet.app.game.session import Game
from cleansheet.app.server import serve, ticks
from cleansheet.football.ball import RADIUS
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS

PRO = Keeper(level="pro")


def played(kind, aim, *, each=lambda play: None, keeper=PRO, seed=0, **options):
    """The play, and for each frame that frame and the outfield players' bodies."""
    play = kind(Match(keeper, seed=seed), seed=seed, **options)
    play.start(aim)
    film = []
    while play.result is None:
        each(play)
        film.append((play.step(1 / 60), np.array([one.body for one in play.attackers + play.defenders])))
    return play, film


def gaps(bodies, ball):
    """(players, parts): metres between the ball and each capsule."""
    shape = outfield_cast().build.shape
    ends = body.all_capsules(bodies, shape.joints, shape.ends)
    along = np.linspace(ends[:, :, 0], ends[:, :, 1], 20)
    return np.linalg.norm(along - ball, axis=-1).min(axis=0) - shape.radii - RADIUS


def gap_at(event, film, part, player=0):
    _, bodies = min(film, key=lambda shown: abs(shown[0].time - event.time))
    return gaps(bodies, event.position)[player, PARTS.index(part)]


@pytest.mark.parametrize("kind", [Play, FreeKick, InGoal])
def test_the_taker_runs_up_and_his_boot_is_on_the_ball_at_the_kick(kind):
    play, film = played(kind, Aim(4.5, 3.5))
    assert abs(gap_at(play.shots[0], film, "right_foot")) < 0.05
    taker = np.array([bodies[0] for _, bodies in film])[..., 4:]
    assert np.linalg.norm(taker[0, h.HIPS, ::2] - play.spot[::2]) > 2.5
    assert np.linalg.norm(np.diff(taker[:, h.HIPS], axis=0), axis=1).max() < 6.0 / 60
    toes = taker[:, list(h.TOE)]
    down = toes[..., 1] < 0.03
    slides = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1)[down[1:] & down[:-1]]
    assert toes[..., 1].min() > 0.0 and np.percentile(slides, 90) < 0.005


def test_a_low_free_kick_comes_back_off_the_wall_and_a_gentle_high_one_clears_it():
    play, film = played(FreeKick, Aim(-2.6, 0.6, 1.0))
    assert play.result == "wall" and film[-1][0].ball[2] > play.defenders[0].position[2]
    assert -0.03 < min(gaps(bodies[1:], frame.ball).min() for frame, bodies in film) < 0.15
    assert all(math.dist(film[0][1][man, h.HIPS, 4::2], play.spot[::2]) > 9.1 for man in (1, 2, 3, 4))
    play, film = played(FreeKick, Aim(-2.6, 2.2))
    assert play.result != "wall" and min(frame.ball[2] for frame, _ in film) < 3.0


@pytest.mark.parametrize("spot", [(-99, 0, 0), (99, 0, 99), (0, 0, 0), (12, 0, 18)])
def test_wherever_the_ball_is_put_the_wall_hides_the_near_post(spot):
    play = FreeKick(Match(PRO), spot=spot)
    x, _, z = play.spot
    shadow = [x + (man.position[0] - x) * z / (z - man.position[2]) for man in play.defenders]
    assert z > 16.5 and min(shadow) < math.copysign(3.66, x) < max(shadow)


def test_a_dribbler_keeps_the_ball_goes_where_he_is_steered_and_shoots_when_told():
    ends = []
    for side in (-1, 1):

        def control(play, side=side):
            play.steer(side)
            if play.control == "dribble" and play.spot[2] < 18.0:
                play.aim = Aim(5.5, 3.0 + side)

        play, film = played(OneOnOne, Aim(0, 1), each=control, seed=1)
        (shot,) = play.shots
        carried = [(frame.ball, bodies[0]) for frame, bodies in film[60:] if frame.time < shot.time]
        assert max(math.dist(ball[::2], runner[h.HIPS, 4::2]) for ball, runner in carried) < 1.3
        assert 14.5 < shot.position[2] < 18.0 and abs(gap_at(shot, film, "right_foot")) < 0.08
        assert (max(frame.ball[1] for frame, _ in film) > 3.0) == (side > 0)  # A chip.
        ends.append(shot.position[0])
    assert ends[1] - ends[0] > 2.5


def test_a_dribbler_who_never_shoots_still_gets_a_result():
    game = Game(PRO)
    game.choose("one-on-one")
    game.start()
    while game.waiting or game.in_doubt:
        game.step()
    assert len(game.results) == 1 and game.take.verdict.figures == ()


def test_a_corner_far_from_the_keeper_is_met_with_the_forehead():
    play, film = played(Corner, Aim(2.5, 1.0), spot=(2.0, 0.0, 13.0))
    cross = next(event for frame, _ in film for event in frame.events)
    assert abs(gap_at(cross, film, "right_foot", player=1)) < 0.05 and cross.position[0] < -33
    assert play.shots[0].kind == "header" and abs(gap_at(play.shots[0], film, "head")) < 0.06


def test_a_rebound_is_shot_again_only_if_the_player_asks():
    def follow_up(play):
        if play.loose:
            play.aim = Aim(3.0, 2.0)

    again = 0
    for x in np.linspace(-3.0, -0.8, 8):
        left, _ = played(FreeKick, Aim(x, 0.9, 0.5))
        play, film = played(FreeKick, Aim(x, 0.9, 0.5), each=follow_up)
        assert len(left.shots) == 1
        again += len(play.shots) > 1
        assert all(gap_at(shot, film, "right_foot") < 0.15 for shot in play.shots)
    assert again


def test_in_goal_he_stands_until_the_player_dives_and_a_timely_dive_saves():
    def dive(play):
        if play.mark and play.match.time > play.run_up - 0.2:
            play.dive(*play.mark[:2])

    goals = np.zeros(2)
    for seed in range(10):
        idle, film = played(InGoal, Aim(0, 1), seed=seed, keeper=PRO if seed % 2 else Keeper())
        assert max(abs(frame.body[h.HIPS, 4]) for frame, _ in film) < 0.3
        goals += idle.result == "goal", played(InGoal, Aim(0, 1), seed=seed, each=dive)[0].result == "goal"
    assert goals[0] >= 8 and goals[1] <= 5


def test_in_goal_a_goal_counts_against_the_player():
    game = Game(PRO)
    game.choose("keeper")
    game.results = ["goal", "caught", "parried", "goal", "woodwork"]
    assert scoreboard(game)["final"] == "You win 3-2" and scoreboard(game)["results"][0] == ("goal", False)


def test_a_penalty_in_the_corner_scores_more_than_one_within_his_reach():
    corner, within_reach = (
        sum(played(Play, aim, seed=seed)[0].result == "goal" for seed in range(24))
        for aim in (Aim(3.3, 2.1), Aim(1.8, 0.7))
    )
    assert corner >= 22 and within_reach <= corner - 4


def test_many_plays_of_every_mode_are_drawn_with_every_overlay():
    rng = np.random.default_rng(0)
    with serve("test", port=0) as server, contextlib.closing(GamePage(server, PRO)) as page:
        for _ in ticks():
            page.tick()
            if page.game:
                break
        game = page.game
        for name in OVERLAYS:
            page.obey({"do": "overlay", "name": name, "on": True})
        for mode in MODES:
            page.obey({"do": "mode", "mode": mode})
            takes = set()
            while len(takes) < 8:
                x, y, power, curl = rng.uniform((-4.2, 0.0, 0.0, -1.0), (4.2, 2.8, 1.0, 1.0)).tolist()
                if rng.random() < 0.1:
                    what = rng.choice(["shoot", "steer", "dive", "place", "replay"], p=[0.4, *[0.15] * 4])
                    numbers = {"x": x, "y": y, "z": 10 * y, "power": power, "curl": curl, "side": curl}
                    page.obey({"do": what, "time": 2 * y, **numbers})
                for _ in range(4):
                    game.step()
                page.tick()
                if game.take and game.take.verdict:
                    takes.add(game.take)
            assert len(game.results) == 3
