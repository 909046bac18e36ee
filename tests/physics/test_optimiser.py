import numpy as np

from cleansheet.physics.optimiser import Search, minimise

SEARCH = Search(rounds=25, spread=(0.1, 0.005))


def run(residuals, start, prior=0.0, seed=0):
    return minimise(residuals, start, prior=prior, search=SEARCH, rng=np.random.default_rng(seed))


def test_finds_the_ridge_solution_of_a_linear_problem():
    rng = np.random.default_rng(1)
    matrix, wanted = rng.normal(size=(30, 12)), rng.normal(size=30)
    exact = np.linalg.solve(matrix.T @ matrix + 4.0 * np.eye(12), matrix.T @ wanted)
    found = run(lambda points: points @ matrix.T - wanted, np.zeros(12), prior=2.0)
    np.testing.assert_allclose(found, exact, atol=1e-3)


def test_descends_a_staircase_whose_true_slope_is_zero():
    found = run(lambda points: 5.0 * (np.round(points * 50.0) / 50.0 - 1.0), np.zeros(8))
    np.testing.assert_allclose(found, 1.0, atol=0.03)


def test_never_leaves_a_start_that_nothing_beats():
    start = np.full(5, 0.3)
    found = run(lambda points: np.where((points == start).all(axis=1, keepdims=True), 0.99, 1.0), start)
    np.testing.assert_array_equal(found, start)
