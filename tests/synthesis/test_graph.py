import tracemalloc

import numpy as np
import pytest
from scipy.ndimage import minimum_filter
from synthesis.walkers import database, elsewhere, track, walk

from cleansheet.errors import InputError
from cleansheet.motion.rig import measure
from cleansheet.synthesis import Database, MotionGraph, Route, distances


def test_distance_ignores_where_he_is_and_repeats_with_the_stride():
    clouds = distances.clouds_of(Database.of([walk(), elsewhere(walk())], mirror=False))
    across = distances.distance_map(clouds[:241], clouds[241:])
    assert np.diag(across).max() < 1e-3
    assert across[100, 160] < 1e-3 < 0.15 < across[100, 130]


def test_the_strips_find_the_minima_of_the_whole_map():
    speeding = walk(speed=1.0, turn=0.3, duration=2.4)
    small = Database.of([walk(duration=1.4), speeding, walk(speed=0.9, duration=1.3)], mirror=False)
    clouds = distances.clouds_of(small)
    whole = np.linalg.norm(clouds[:, None] - clouds, axis=-1)
    for edge in small.edges:
        rim = slice(max(edge - distances.WINDOW, 0), edge + distances.WINDOW)
        whole[rim] = whole[:, rim] = np.inf
    lowest = minimum_filter(whole, 3)
    sources, targets, found = distances.local_minima(small, 0.08)
    assert found == pytest.approx(whole[sources, targets], abs=1e-3)
    assert (whole[sources, targets] ** 2 <= lowest[sources, targets] ** 2 + 1e-6).all()
    expected = (whole == lowest) & (whole < 0.08) & (small.clip_of[:, None] != small.clip_of)
    assert expected.sum() > 20
    assert set(zip(*np.nonzero(expected), strict=True)) <= set(zip(sources, targets, strict=True))


def test_every_kept_frame_reaches_every_other():
    graph = MotionGraph.of(database())
    onward = {frame: [frame + 1] for frame in np.flatnonzero(np.diff(database().clip_of) == 0).tolist()}
    for source, target in zip(graph.sources.tolist(), graph.targets.tolist(), strict=True):
        onward[source].append(target + 1)
    kept = set(np.flatnonzero(graph.kept).tolist())
    assert 0.8 * len(database()) < len(kept) < len(database())
    for start in np.flatnonzero(graph.kept)[::150].tolist():
        seen, waiting = set(), [start]
        while waiting:
            fresh = set(onward.get(waiting.pop(), [])) - seen
            seen |= fresh
            waiting += fresh
        assert kept <= seen


def test_speed_chooses_among_parts():
    parts = Database.of([walk(speed=0.5, duration=6.0), walk(speed=1.5)], mirror=False)
    for speed, clip in ((None, 0), (1.4, 1)):
        assert set(parts.clip_of[MotionGraph.of(parts, threshold=0.03, speed=speed).kept]) == {clip}


def test_random_walks_are_smooth_and_seeded():
    graph = MotionGraph.of(database())
    first, again, other = (graph.random_walk(15.0, seed=seed) for seed in (1, 1, 2))
    quality = measure(first)
    assert first.duration == 15.0 and quality.pop < 0.1 and quality.skate < 0.05
    assert np.array_equal(first.rotations, again.rotations)
    assert np.abs(track(first) - track(other)).max() > 1.0


def test_memory_grows_with_the_frames_and_not_their_square():
    def peak(copies):
        large = Database.of([walk()] * copies, mirror=False)
        MotionGraph.of(large)
        tracemalloc.start()
        MotionGraph.of(large)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(20) < 5 * peak(5)


def test_a_graph_with_no_cycle_says_what_is_missing():
    with pytest.raises(InputError, match=r"no cycle.*two full strides"):
        MotionGraph.of(Database.of([walk(duration=0.7)], mirror=False))


def test_a_turn_that_the_clips_lack_is_named():
    left_only = MotionGraph.of(Database.of([walk(), walk(turn=0.5)], mirror=False))
    with pytest.raises(InputError, match=r"cannot be followed 5.\d m along.*turns \d+° right.*add clips"):
        left_only.follow(Route([(0, 0), (0, 5.5), (-8, 5.5)]), speed=1.2)
