import numpy as np
import pytest
from football.flying import GOAL_SIZE, ball, energy, fly

from cleansheet.football import Goal, Shot
from cleansheet.football.ball import MASS, POSITION, RADIUS, SPIN, TURF_RESTITUTION, VELOCITY
from cleansheet.football.collisions import Hit, advance
from cleansheet.football.goal import NET_DEPTH, POST_RADIUS
from cleansheet.football.obstacles import FRAME, FRAME_RESTITUTION, GOAL, GROUND, NET, OUT

STEPS = (1 / 10, 1 / 60, 1 / 240)
POST_X = Goal().frame[1, 0, 0]
BAR_Y = Goal().frame[2, 0, 1]


def restitution(hit):
    return hit["impulse"] @ hit["normal"] / (MASS * hit["closing"]) - 1.0


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize(
    ("z", "floor", "capsules", "expected"),
    [
        (5.0, 0.0, (), TURF_RESTITUTION),
        (-POST_RADIUS, BAR_Y + POST_RADIUS, (), FRAME_RESTITUTION),
        (5.0, 1.05, [((-1, 1, 5), (1, 1, 5))], 0.5),
    ],
    ids=["turf", "bar", "body"],
)
def test_a_dropped_ball_rebounds_to_the_height_that_its_restitution_gives(z, floor, capsules, expected, dt):
    drop = 0.3  # m: so low that the air takes under 2% of the speed.
    states, hits = fly(ball((0, floor + RADIUS + drop, z)), 0.3, dt=dt, capsules=capsules)
    assert len(hits) == 1
    assert restitution(hits[0]) == pytest.approx(expected)
    apex = energy(states)[-1] / 9.81 - floor - RADIUS
    assert np.sqrt(apex / drop) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("dt", STEPS)
def test_at_40_metres_a_second_a_finger_is_never_missed(dt):
    finger = [((0.0, 0.96, 1.0), (0.0, 1.04, 1.0))]
    for start in np.linspace(1.2, 1.9, 15):
        for x, touches in ((0.0, 1), (0.118, 1), (0.122, 0)):
            _, hits = fly(ball((x, 1, start), (0, 0, -40)), 0.025, dt=dt, capsules=finger, radius=0.01)
            assert hits["what"].tolist() == [0] * touches


@pytest.mark.parametrize("dt", STEPS)
def test_at_40_metres_a_second_a_post_is_never_missed(dt):
    for start in np.linspace(0.3, 1.0, 15):
        states, hits = fly(ball((POST_X, 1, start), (0, 0, -40)), 0.1, dt=dt)
        assert hits["what"].tolist() == [FRAME]
        assert states[-1, VELOCITY, 2] == pytest.approx(40 * FRAME_RESTITUTION, rel=0.06)
        for gap, first in ((-0.002, FRAME), (0.002, GOAL)):
            x = POST_X - POST_RADIUS - RADIUS - gap
            assert fly(ball((x, 1, start), (0, 0, -40)), 0.1, dt=dt)[1][0]["what"] == first


def test_a_hand_that_crosses_the_path_within_one_step_is_met():
    state, hand = ball((0, 1, 1.33), (0, 0, -40)), [((-0.2, 0.9, 1), (-0.2, 1.1, 1))]
    assert len(fly(state, 1 / 60, capsules=hand, moving=(24, 0, 0))[1]) == 1
    assert len(fly(state, 1 / 60, capsules=hand)[1]) == 0


def test_a_punch_sends_the_ball_off_and_is_reported():
    fist = [((9, 9, 9), (9, 9, 9)), ((0, 0.5, 2), (0, 1.5, 2))]
    states, (hit,) = fly(ball((0, 1, 2.21)), 1 / 60, capsules=fist, moving=(0, 0, 6))
    assert (hit["what"], hit["time"], hit["closing"]) == pytest.approx((1, 0.05 / 6, 6), rel=1e-3)
    np.testing.assert_allclose([hit["centre"], hit["normal"]], [(0, 1, 2.21), (0, 0, 1)], atol=1e-3)
    assert states[-1, VELOCITY, 2] == pytest.approx(1.5 * 6, rel=0.01)


def test_topspin_kicks_on_and_backspin_checks():
    speeds = [
        -fly(ball((0, 0.2, 9), (0, -5, -8), (spin, 0, 0)), 0.05)[0][-1, VELOCITY, 2] for spin in (-90, 0, 60)
    ]
    assert speeds[0] > 8.0 > speeds[1] > speeds[2]


@pytest.mark.parametrize("speed", [16.0, 40.0, 70.0])
@pytest.mark.parametrize("origin", [(0, 0, 11), (12, 0, 5), (0, 0, 2)], ids=["back", "side", "roof"])
def test_the_net_stops_the_ball_and_keeps_it(origin, speed):
    states, hits = fly(Shot.at(-2.0 if origin[0] else 0.5, 1.9, speed=speed, origin=origin).state(), 12.0)
    assert hits[0]["what"] == GOAL
    assert NET in hits["what"]
    x, y, z = states[states[:, POSITION, 2] < 0.0, POSITION].T
    assert abs(x).max() < POST_X and y.max() < BAR_Y and z.min() > -NET_DEPTH
    assert states[-1, POSITION, 2] < 0.0
    assert not states[-1, VELOCITY].any()


def test_the_side_netting_is_no_goal():
    states, hits = fly(ball((6, 1, 0.6), (-20, 0, -12)), 2.0)
    assert hits["what"][:2].tolist() == [OUT, NET]
    assert states[:, POSITION, 0].min() > POST_X


@pytest.mark.parametrize(
    ("x", "y", "size", "what"), [(0, 3, GOAL_SIZE, OUT), (2, 1, GOAL_SIZE, GOAL), (2, 1, (3.0, 2.0), OUT)]
)
def test_the_verdict_depends_on_the_goal(x, y, size, what):
    assert fly(Shot.at(x, y, speed=25).state(), 0.6, size=size)[1][0]["what"] == what


@pytest.mark.parametrize(("further", "goals"), [(-0.003, 0), (0.003, 1)])
def test_a_goal_needs_the_whole_ball_over_the_whole_line(further, goals):
    rolling = (0, 0, -1), (-1 / RADIUS, 0, 0)
    distance = 5.0 - fly(ball((0, RADIUS, 5), *rolling), 3.0)[0][-1, POSITION, 2]
    _, hits = fly(ball((0, RADIUS, distance - 0.12 - RADIUS - further), *rolling), 3.0)
    assert hits["what"].tolist() == [GOAL] * goals


def test_a_goal_counts_though_the_ball_is_out_again_within_the_step():
    states, hits = fly(ball((0, 1, -0.1), (0, 0, -40)), 1 / 60, capsules=[((0, 0, -0.4), (0, 2, -0.4))])
    assert hits["what"].tolist() == [GOAL, 0]
    assert states[-1, POSITION, 2] > -0.1


def test_a_goal_is_reported_however_little_room_there_is():
    state, hits = ball((0, 0.12, -0.1), (0, -10, -20)), np.zeros(1, Hit.dtype)
    nobody, nothing = np.zeros((0, 2, 3)), np.zeros(0)
    assert fly(state, 1 / 60)[1]["what"].tolist() == [GROUND, GOAL]
    assert advance(state, 1 / 60, GOAL_SIZE, nobody, nobody, nothing, nothing, nothing, hits) == 1
    assert hits[0]["what"] == GOAL


def goalmouth(random):
    """A ball of any speed and spin, and a heap of capsules in its way beside a post."""
    ends = random.uniform((2.6, 0.0, -0.5), (3.9, 1.0, 0.8), (8, 2, 3))
    start = random.uniform((2.0, RADIUS, 1.2), (4.0, 2.0, 3.0))
    toward = ends[0, 0] - start
    return ball(start, toward / np.linalg.norm(toward) * random.uniform(1, 45), random.normal(0, 30, 3)), ends


@pytest.mark.parametrize("dt", [1 / 30, 1 / 120])
def test_still_things_never_give_the_ball_energy(dt):
    random, met = np.random.default_rng(3), set()
    for _ in range(60):
        state, ends = goalmouth(random)
        states, hits = fly(state, 3.0, dt=dt, capsules=ends, bounce=0.9)
        levels = energy(states)
        assert (levels - np.minimum.accumulate(levels)).max() < 0.01  # J/kg: a millimetre of height.
        met.update(hits["what"])
    assert met > {GROUND, FRAME, NET, 0}


def test_a_scramble_keeps_the_ball_finite_and_above_the_turf():
    random = np.random.default_rng(4)
    for _ in range(100):
        state, ends = goalmouth(random)
        states, hits = fly(state, 1.0, capsules=ends, moving=random.uniform(-3, 3, ends.shape))
        assert np.isfinite(states).all() and all(np.isfinite(hits[name]).all() for name in Hit.dtype.names)
        assert states[:, POSITION, 1].min() >= RADIUS - 1e-9
        assert (np.diff(hits["time"]) >= -1e-12).all()


@pytest.mark.parametrize("x", [0.0, 0.01, 0.08])
def test_a_ball_squeezed_against_the_turf_is_not_fired_out(x):
    states, hits = fly(ball((x, RADIUS, 3)), 0.15, capsules=[((0, 0.3, 2), (0, 0.3, 4))], moving=(0, -2, 0))
    assert 0 in hits["what"]
    assert np.linalg.norm(states[:, VELOCITY], axis=1).max() < 2 * 2.0


@pytest.mark.parametrize(
    ("position", "capsules"),
    [
        ((0, 1, 3), [((0, 1, 3), (0, 1, 3))]),
        ((POST_X, 1, -POST_RADIUS), ()),
        ((0, 1, -NET_DEPTH), ()),
        ((0, -1, 3), ()),
    ],
    ids=["a limb", "a post", "the net", "the turf"],
)
def test_a_ball_that_starts_inside_something_comes_out_gently(position, capsules):
    states, _ = fly(ball(position), 1.0, capsules=capsules)
    assert np.linalg.norm(states[:, VELOCITY], axis=1).max() < 5.0
    assert np.linalg.norm(states[-1, POSITION] - position) > RADIUS


def test_a_ball_comes_to_rest_and_then_reports_nothing():
    states, hits = fly(ball((0, 2, 9), (1, 0, 0), (0, 40, 0)), 8.0)
    assert hits[-1]["time"] < 4.0
    assert states[-1, POSITION, 1] == RADIUS
    assert not states[-1, [VELOCITY, SPIN]].any()


@pytest.mark.parametrize("x", [0.0, 0.005, -0.03])
def test_a_ball_that_he_falls_on_slips_out_from_under_him(x):
    trunk = [((0, 0.5, 2.7), (0, 0.5, 3.3))]
    states, _ = fly(ball((x, RADIUS, 3)), 0.1, capsules=trunk, moving=(0, -3.7, 0), radius=0.13)
    across, height, _ = states[-1, POSITION]
    assert np.hypot(across, height - 0.13) > 0.13 + 0.03
    assert height >= RADIUS and np.linalg.norm(states[-1, VELOCITY]) < 2 * 3.7
