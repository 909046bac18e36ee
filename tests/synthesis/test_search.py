import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from synthesis.walkers import database

from cleansheet.synthesis import Weights
from cleansheet.synthesis.features import features_of, scales_of
from cleansheet.synthesis.search import FEATURES, build_index, nearest


def check(vectors, queries):
    index = build_index(vectors, np.arange(len(vectors)) + 100)
    for query in queries:
        costs = np.square(vectors - query).sum(axis=1)
        label, cost = nearest(index, query)
        assert [cost, costs[label - 100]] == pytest.approx([costs.min()] * 2, rel=1e-5, abs=1e-5)


@given(
    count=st.sampled_from([1, 2, 15, 16, 17, 256, 257, 4097]) | st.integers(1, 3000),
    rank=st.integers(0, FEATURES),
    repeats=st.booleans(),
    seed=st.integers(0, 2**32),
)
def test_the_best_cost_is_that_of_brute_force(count, rank, repeats, seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(count, rank)) @ random.normal(size=(rank, FEATURES)) + 3.0
    if repeats:
        vectors = vectors[random.integers(1 + count // 20, size=count)]
    noise = random.normal(size=(4, FEATURES)) * [[0.0], [0.1], [1.0], [30.0]]
    check(vectors, vectors[random.integers(count, size=4)] + noise)


def test_so_it_is_on_motion():
    features = features_of(database())
    features = features * scales_of(features, Weights())
    check(features, features[::17] + np.random.default_rng(0).normal(0.0, 0.5, features[::17].shape))


def test_nothing_is_found_beyond_the_bound():
    index = build_index(np.eye(FEATURES), np.arange(FEATURES))
    query = 3.0 * np.eye(FEATURES)[5]
    assert nearest(index, query, 3.9) == (-1, 3.9)
    assert nearest(index, query, 4.1) == (5, pytest.approx(4.0))
