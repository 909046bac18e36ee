import itertools

import numpy as np
import pytest

from cleansheet import InputError, Keeper, Match, Shot, record
from cleansheet.geometry.vec import ZERO
from cleansheet.keeper.simulated.athlete import athlete_for
from cleansheet.keeper.simulated.choosing import SOUND, choose, steer
from cleansheet.keeper.simulated.hedging import handicaps, hedged
from cleansheet.keeper.simulated.moves import FAMILIES, LEFT_SHOULDER, RIGHT_SHOULDER, hurried
from cleansheet.runtime.flights import PATH_STEP, at_depth

KEEPER = Keeper(engine="physics")


@pytest.fixture(scope="module")
def moves():
    return athlete_for(KEEPER.repertoire, KEEPER.build).moves


def level_flight(x, y, time):
    return np.array([[(x, y, 15.0 * (time - t)), (0.0, 0.0, -15.0)] for t in np.arange(90) * PATH_STEP])


def chosen(moves, x, y, time, handicaps=0.0):
    costs = np.zeros(len(moves.moves)) + handicaps
    return choose(moves, level_flight(x, y, time), 0.0, ZERO, earliest=0.0, size=1.0, handicaps=costs)


def steered(moves, first, second, clock, *, free=True):
    """The plans for one ball, and for another that he reads `clock` seconds into his move."""
    plan, costs = chosen(moves, *first, 1.0), np.full(len(moves.moves), 0.0 if free else np.inf)
    state, time = moves.expected(plan.move, clock), plan.start + clock
    return plan, steer(
        moves, level_flight(*second, 1.0), 0.0, plan, state, time=time, size=1.0, handicaps=costs
    )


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
    plan, free = chosen(moves, 1.4, 0.9, 1.0), np.zeros(len(moves.moves))
    given = moves, level_flight(1.4, 1.3, 1.0), 0.0, plan, moves.expected(plan.move, 0.05)
    fresh, weary = (
        steer(*given, time=plan.start + 0.05, size=1.0, handicaps=free, changes=n) for n in (0, 20)
    )
    assert fresh.move != plan.move == weary.move


def test_a_far_high_ball_is_met_at_arms_length(moves):
    for ball in ((2.4, 1.6), (2.6, 2.0), (3.1, 1.7)):
        plan = chosen(moves, *ball, 1.3)
        shoulders = moves.expected(plan.move, plan.meeting - plan.start)[[LEFT_SHOULDER, RIGHT_SHOULDER]]
        assert np.linalg.norm(shoulders - (*ball, plan.depth), axis=1).min() > moves.arm


@pytest.mark.parametrize(
    ("across", "left", "wider"), [(2.5, 1.0, True), (-2.5, 1.0, True), (2.5, 0.2, False), (0.8, 1.0, False)]
)
def test_only_a_rough_reading_of_a_wide_ball_is_taken_to_be_wider(across, left, wider):
    path = level_flight(across, 1.0, left)
    change = hedged(path, across, 1.0, left) - path
    assert (np.sign(change[:, 0, 0]) == wider * np.sign(across)).all()
    assert change.any() == (left > 0.3) and not change[:, 1].any()


def test_he_sets_off_on_a_step_and_dive_only_after_a_good_look(moves):
    plans = (chosen(moves, 3.3, 1.9, 1.3, handicaps(None, seen)[moves.families]) for seen in (0.1, 0.6))
    assert [moves.moves[plan.move].nearest.kind for plan in plans] == ["dive", "step_dive"]


def test_a_move_that_has_begun_never_becomes_a_more_upright_one():
    def open_to(begun):
        return {
            kind
            for kind, cost in zip(FAMILIES, handicaps(FAMILIES.index(begun), 1.0), strict=True)
            if cost < np.inf
        }

    assert open_to("catch") == set(FAMILIES) and open_to("jump") == set(FAMILIES) - {"catch"}
    assert open_to("collapse") == open_to("dive") == {"collapse", "dive", "step_dive"}


def misreadings(spin, start, end):
    """By how much his own flight and the filter's miss a shot across the goal, between two times."""
    errors, shot = [], Shot.at(1.0, 1.2, speed=26, origin=(0, 0, 25), spin=(0, spin, 0))
    for seed in range(12):
        match = Match(KEEPER.replace(level="pro"), seed=seed)
        match.shoot(shot)
        match.step(np.interp(seed, (0, 11), (start, end)))
        both = match.engine.state.mind.intent.flight, match.engine.state.belief.flight
        errors.append([abs(at_depth(flight, 0.0)[1][0] - 1.0) for flight in both])
    return np.median(errors, axis=0)


def test_he_does_not_take_his_own_blur_for_a_curl_and_believes_a_real_one():
    own, filtered = misreadings(0.0, 0.3, 0.45)
    assert own < 0.5 * filtered
    assert misreadings(45.0, 0.55, 0.7)[0] < 0.25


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


def test_a_dive_that_he_stops_leaves_him_on_his_feet():
    upright = []
    for x, y in itertools.product((-3.0, -2.2, 2.0, 2.8), (0.5, 1.1, 1.7)):
        match = Match(KEEPER)
        match.shoot(Shot.at(x, y, time=1.1))
        while match.step().activity not in ("collapse", "dive", "step dive"):
            pass
        ball = match.step(0.12).ball
        match.deflect(Shot.at(-0.2 * x, 1.2, time=1.2, origin=tuple(ball)).velocity)
        upright.append(min(match.step().body[0, 5] for _ in range(40)) > 0.5)
    assert sum(upright) >= 11


def test_he_parries_a_ball_that_his_dive_would_carry_over_the_line():
    outcomes, wide = [], (11, 0.11, 13.5)
    for x, y in itertools.product((2.9, 3.2), (0.7, 1.2, 1.6)):
        match = Match(KEEPER)
        match.place_ball(wide)
        outcomes.append(record(match, Shot.at(x, y, time=0.95, origin=wide)).outcome)
    assert outcomes.count("parried") + outcomes.count("blocked") >= 4


@pytest.mark.parametrize(("order", "to"), [("rush", None), ("punt", (0, 0, 40)), ("kick", (0, 0, 20))])
def test_an_order_that_this_body_cannot_do_says_so(order, to):
    match = Match(KEEPER)
    before = match.snapshot()
    with pytest.raises(InputError, match="Only the warp engine"):
        match.order(order, to=to)
    assert match.snapshot() == before
