import numpy as np
import pytest
from synthesis.walkers import database, elsewhere, foreign, track, walk

from cleansheet.errors import InputError
from cleansheet.formats import load
from cleansheet.motion import humanoid as h
from cleansheet.motion.contacts import foot_contacts
from cleansheet.motion.quality import BOUNDS
from cleansheet.motion.rig import measure
from cleansheet.synthesis import Database, Route, bend, follow, in_place

METHODS = pytest.mark.parametrize("method", ["graph", "matching", "bend"])


def check(clip, route, *, skate):
    path, quality = track(clip), measure(clip)
    assert route.errors(path).mean() < 0.25
    assert np.hypot(*(path[-1] - route.at(route.length))[::2]) < 0.5
    assert np.hypot(*np.diff(path[::30, ::2], axis=0).T).sum() == pytest.approx(route.length, rel=0.1)
    assert quality.pop <= BOUNDS["pop"][1] and quality.skate <= skate and quality.stretch < 1e-3


def test_an_eight_is_two_circles():
    route = Route.eight(4.0)
    assert route.length == pytest.approx(16 * np.pi, rel=1e-4)
    quarters = route.at(route.length * np.array([0.25, 0.5, 0.75]))
    assert quarters[:, ::2] == pytest.approx(np.array([(8, 0), (0, 0), (-8, 0)]), abs=1e-3)


def test_errors_are_taken_in_order_so_a_short_cut_shows():
    route = Route.eight(4.0)
    wide = route.at(np.arange(0, 25, 0.1)) * (1.05, 1, 1.05) - (0.2, 0, 0)
    assert route.errors(wide) == pytest.approx(0.2, abs=1e-3)
    assert route.errors(route.at(np.arange(25.2, 50, 0.1))).mean() > 2.0


@pytest.mark.parametrize(
    "points", [[(0, 0)], [(1, 1), (1, 1)], [(0, 0), (0, 9000)], [(0, 0), (np.nan, 1)], [1, 2]]
)
def test_what_is_no_path_is_refused(points):
    with pytest.raises(InputError, match="path"):
        Route(points)


@METHODS
def test_each_method_follows_an_eight(method):
    route = Route.eight(2.0)
    check(follow(database(), route, method=method), route, skate=measure(walk()).skate + 0.02)


@METHODS
def test_other_skeletons_and_rates_work_together(method):
    first = foreign(walk(fps=30.0))
    route = Route(Route.circle(3.0).places[:200, ::2] * (-1, 1) + (5, -2))
    clip = follow(Database.of([first, elsewhere(walk(turn=0.6, fps=100.0))]), route, method=method)
    assert clip.skeleton is first.skeleton
    check(clip, route, skate=0.05)


@METHODS
@pytest.mark.parametrize("frames", [30, 31])
def test_one_in_place_cycle_is_enough_for_a_straight_path(method, frames):
    cycle, route = in_place(walk(fps=30.0))[45 : 45 + frames], Route([(0, 0), (4, 4)])
    clip = follow(Database.of([cycle]), route, method=method)
    check(clip, route, skate=0.05)
    assert route.length / clip.duration == pytest.approx(1.2, abs=0.1)


@pytest.mark.parametrize("length", [3.0, 12.0])
def test_a_bent_walk_keeps_its_feet_planted(length):
    route = Route(Route.circle(2.0).at(np.linspace(0, length, 100))[:, ::2])
    clip = bend(elsewhere(walk(fps=50.0)), route)
    toes, planted = clip.world_positions()[:, h.TOE], foot_contacts(clip, speed=0.2)
    assert clip.fps == 50.0 and planted.mean() > 0.5
    assert np.median(np.linalg.norm(np.diff(toes, axis=0), axis=-1)[planted[1:]]) < 1e-4
    assert route.errors(track(clip)).max() < 0.1
    assert track(clip)[-1, 1] == pytest.approx(length / 2.0, abs=0.25)


def test_bend_says_what_it_lacks():
    with pytest.raises(InputError, match="round the corner"):
        bend(walk(), Route([(0, 0), (0, 4), (0.2, 0)]))
    with pytest.raises(InputError, match="whole straight stride"):
        bend(walk(turn=0.9), Route.circle())


@pytest.fixture(scope="module")
def subject_16(data):
    clips = [load(file) for file in sorted((data / "cmu" / "amc").glob("16_*.amc"))]
    skate = np.average([measure(clip).skate for clip in clips], weights=[clip.duration for clip in clips])
    return Database.of(clips), skate


@METHODS
@pytest.mark.parametrize("speed", [None, 2.6])
def test_subject_16_walks_and_runs_an_eight(subject_16, method, speed):
    route = Route.eight(4.0)
    clip = follow(subject_16[0], route, method=method, speed=speed)
    check(clip, route, skate=subject_16[1] + 0.02)
    assert route.length / clip.duration == pytest.approx(speed or 1.1, rel=0.15)
