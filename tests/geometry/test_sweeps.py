import math

import numpy as np
import pytest

from cleansheet.geometry.sweeps import sweep_box, sweep_segment

UPRIGHT = (0.0, -1.0, 0.0), (0.0, 1.0, 0.0)
SHEET = (-1.0, -1.0, 0.0), (1.0, 1.0, 0.0)


def test_a_sweep_finds_the_first_touch_that_small_steps_find():
    shares, touched = np.linspace(0.0, 1.0, 1001), 0
    for before, after in np.random.default_rng(0).uniform(-1, 1, (400, 2, 3, 3)):
        point, start, end = np.linspace(before, after, len(shares)).swapaxes(0, 1)
        along = ((point - start) * (end - start)).sum(axis=1) / ((end - start) ** 2).sum(axis=1)
        gaps = np.linalg.norm(start + along.clip(0, 1)[:, None] * (end - start) - point, axis=1) - 0.3
        if gaps[0] > 0.0 and abs(gaps.min()) > 0.002:
            (p, *first), (q, *last) = map(tuple, before), map(tuple, after)
            share = sweep_segment((p, q), tuple(first), tuple(last), 0.3)[0]
            assert share == pytest.approx(min(shares[gaps < 0.0], default=math.inf), abs=0.002)
            touched += share <= 1.0
    assert touched > 50


def test_a_swinging_segment_gives_the_motion_of_the_place_touched():
    still, swung = ((0.0, 0.0, 0.5),) * 2, (UPRIGHT[0], (0.0, 1.0, 2.0))
    share, normal, move = sweep_segment(still, UPRIGHT, swung, 0.0)
    assert share == pytest.approx(0.5, abs=1e-5)
    assert move == pytest.approx((0.0, 0.0, 1.0), abs=1e-4)
    assert normal[2] > 0.0


def test_a_point_within_reach_counts_only_while_it_closes():
    closing, leaving = (((0.0, 0.0, 0.1), (0.0, 0.0, z)) for z in (0.05, 0.15))
    assert sweep_segment(closing, UPRIGHT, UPRIGHT, 0.2)[0] == sweep_box(closing, SHEET, 0.2)[0] == 0.0
    assert sweep_segment(leaving, UPRIGHT, UPRIGHT, 0.2)[0] == sweep_box(leaving, SHEET, 0.2)[0] == math.inf


@pytest.mark.parametrize(
    ("x", "share", "normal"),
    [(0.0, 0.45, (0, 0, 1)), (1.3, 0.46, (0.6, 0, 0.8)), (1.51, math.inf, (0, 0, 0))],
)
def test_a_flat_box_is_met_on_its_face_or_its_edge(x, share, normal):
    found, facing = sweep_box(((x, 0.0, 5.0), (x, 0.0, -5.0)), SHEET, 0.5)
    assert (found, *facing) == pytest.approx((share, *normal), abs=1e-5)
