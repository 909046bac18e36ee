import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from motion.posing import posed

from cleansheet.synthesis import facing, tracks

places = st.tuples(st.floats(-20, 20), st.floats(-7, 7), st.floats(-20, 20))


@pytest.mark.parametrize("turn", [0, 40, -170, 180])
@pytest.mark.parametrize("tilt", [{"pitch": 80}, {"roll": -60}])
def test_the_heading_leaves_tilt_out(turn, tilt):
    heading = facing.place_of(posed(turn=turn, **tilt))[1]
    assert facing.wrapped(heading - math.radians(turn)) == pytest.approx(0, abs=1e-9)


def test_a_quarter_turn_faces_his_left():
    assert facing.turned((0.0, 0.0, 1.0), math.pi / 2) == pytest.approx((1, 0, 0))


@given(places, places)
def test_local_undoes_world(place, point):
    assert facing.to_local(place, facing.to_world(place, point)) == pytest.approx(point, abs=1e-9)


@given(places)
def test_aligning_lands_a_body_on_a_place_without_changing_it(target):
    before = posed(turn=25, pitch=20, knee=40)
    pose = before.copy()
    facing.move(pose, facing.aligning(facing.place_of(pose), target))
    x, heading, z = facing.place_of(pose)
    assert (x, facing.wrapped(heading - target[1]), z) == pytest.approx((target[0], 0, target[2]), abs=1e-9)
    assert pose[:, 5] == pytest.approx(before[:, 5])


@given(places, places)
def test_arrays_of_places_agree_with_the_kernels(place, point):
    assert tracks.seen_from(np.array(place), np.array(point)) == pytest.approx(
        facing.to_local(place, point), abs=1e-9
    )


def test_walking_a_tracks_steps_gives_it_back():
    track = np.random.default_rng(0).normal(size=(20, 3))
    assert tracks.walk(track[0], tracks.between(track[:-1], track[1:])) == pytest.approx(track)
