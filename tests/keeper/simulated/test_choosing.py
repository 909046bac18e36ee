import numpy as np
import pytest

from cleansheet import InputError, Keeper, Match, Shot
from cleansheet.geometry.vec import ZERO
from cleansheet.keeper.simulated.athlete import athlete_for
from cleansheet.keeper.simulated.choosing import SOUND, choose, steer
from cleansheet.keeper.simulated.moves import hurried
from cleansheet.runtime.flights import PATH_STEP

KEEPER = Keeper(engine="physics")


@pytest.fixture(scope="module")
def moves():
    return athlete_for(KEEPER.repertoire, KEEPER.build).moves


def level_flight(x, y, time):
    return np.array([[(x, y, 15.0 * (time - t)), (0.0, 0.0, -15.0)] for t in np.arange(90) * PATH_STEP])


def steered(moves, first, second, clock, *, free=True):
    """The plans for one ball, and for another that he reads `clock` seconds into his move."""
    plan = choose(moves, level_flight(*first, 1.0), 0.0, ZERO, earliest=0.0, size=1.0)
    state, time = moves.expected(plan.move, clock), plan.start + clock
    return plan, steer(moves, level_flight(*second, 1.0), 0.0, plan, state, time=time, size=1.0, free=free)


def test_on_his_course_he_keeps_to_his_move(moves):
    before, after = steered(moves, (2.0, 1.5), (2.0, 1.5), 0.2)
    assert (after.move, after.start) == (before.move, before.start) and after.cost < SOUND


def test_early_in_a_collapse_he_can_make_it_a_dive(moves):
    before, after = steered(moves, (1.4, 0.9), (1.4, 1.7), 0.05)
    assert [moves.moves[plan.move].nearest.kind for plan in (before, after)] == ["collapse", "dive"]
    assert after.cost < SOUND and after.start >= before.start


@pytest.mark.parametrize(("clock", "free"), [(0.6, True), (0.05, False)])
def test_in_the_air_or_under_orders_he_cannot_change_his_move(moves, clock, free):
    before, after = steered(moves, (2.0, 1.5), (2.0, 0.3), clock, free=free)
    assert (after.move, after.start) == (before.move, before.start)


def test_each_change_of_mind_makes_him_slower_to_change_it_again(moves):
    plan = choose(moves, level_flight(1.4, 0.9, 1.0), 0.0, ZERO, earliest=0.0, size=1.0)
    given = moves, level_flight(1.4, 1.3, 1.0), 0.0, plan, moves.expected(plan.move, 0.05)
    fresh, weary = (steer(*given, time=plan.start + 0.05, size=1.0, free=True, changes=n) for n in (0, 20))
    assert fresh.move != plan.move == weary.move


@pytest.mark.parametrize(("time", "start"), [(0.6, -0.04), (0.95, 0.0)])
def test_he_cuts_the_start_of_a_move_only_for_a_ball_that_comes_soon(moves, time, start):
    plan = choose(moves, level_flight(3.2, 2.0, time), 0.0, ZERO, earliest=0.0, size=1.0, cut=0.04)
    assert plan.start == pytest.approx(start)


def test_a_hurried_save_has_a_shorter_wind_up_and_the_same_flight():
    save = KEEPER.repertoire.saves[0]
    quick, flying = hurried(save, 0.08), save.controls["times"] >= save.contact_time - 1e-6
    assert quick.contact_time == pytest.approx(save.contact_time - 0.08)
    assert quick.controls["times"][flying] == pytest.approx(save.controls["times"][flying] - 0.08)
    assert quick.controls["times"][0] == 0.0 and (np.diff(quick.controls["times"]) > 0.0).all()


def test_he_stops_a_dive_for_a_ball_that_is_deflected_the_other_way():
    match = Match(KEEPER)
    match.shoot(Shot.at(2.6, 1.0, time=1.1))
    while match.step().activity != "dive":
        pass
    ball = match.step(0.1).ball
    match.deflect(Shot.at(-0.6, 1.2, time=1.2, origin=tuple(ball)).velocity)
    frames = [match.step() for _ in range(80)]
    assert match.contact_time is not None and match.outcome != "goal"
    assert max(frame.body[0, 4] for frame in frames) < 0.5


@pytest.mark.parametrize(("order", "to"), [("rush", None), ("punt", (0, 0, 40)), ("kick", (0, 0, 20))])
def test_an_order_that_this_body_cannot_do_says_so(order, to):
    match = Match(KEEPER)
    before = match.snapshot()
    with pytest.raises(InputError, match="Only the warp engine"):
        match.order(order, to=to)
    assert match.snapshot() == before
