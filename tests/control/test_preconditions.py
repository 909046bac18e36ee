import numpy as np
import pytest

from cleansheet.control.preconditions import learn, load_preconditions, write_preconditions
from cleansheet.errors import InputError


@pytest.fixture(scope="module")
def disc():
    """Success inside a circle, beside a feature in other units that means nothing and one that is fixed."""
    pytest.importorskip("sklearn")
    features = np.random.default_rng(0).uniform(-1.0, 1.0, (400, 4)) * (1.0, 1.0, 500.0, 0.0)
    return learn(features, np.hypot(features[:, 0], features[:, 1]) < 0.75)


def test_it_learns_a_region_and_beats_guessing(disc):
    found, accuracy = disc
    assert accuracy.held_out == 100
    assert accuracy.machine > 0.9 > 0.7 > accuracy.commoner_answer
    assert found.confidence(np.array([0.1, 0.0, 200.0, 0.0])) > 0.9
    assert found.confidence(np.array([0.9, -0.9, 200.0, 0.0])) < 0.1


def test_trials_with_random_outcomes_are_not_reported_as_learned():
    pytest.importorskip("sklearn")
    rng = np.random.default_rng(1)
    _, accuracy = learn(rng.normal(size=(240, 6)), rng.uniform(size=240) < 0.5)
    assert max(accuracy.machine, accuracy.nearest_neighbour) < 0.7


def test_trials_that_all_succeed_are_refused():
    pytest.importorskip("sklearn")
    with pytest.raises(InputError, match="failures"):
        learn(np.eye(40), np.ones(40, dtype=bool))


def test_a_stored_precondition_gives_the_same_confidence(disc, tmp_path):
    write_preconditions({"roll over": disc[0]}, tmp_path / "learned.npz")
    edge = np.array([0.75, 0.0, 0.0, 0.0])
    loaded = load_preconditions(tmp_path / "learned.npz")["roll over"]
    assert loaded.confidence(edge) == pytest.approx(disc[0].confidence(edge), abs=1e-3)


def test_other_files_and_newer_versions_are_refused(tmp_path):
    (tmp_path / "notes.npz").write_text("not arrays")
    np.savez(tmp_path / "new.npz", version=99)
    with pytest.raises(InputError, match=r"notes\.npz does not hold"):
        load_preconditions(tmp_path / "notes.npz")
    with pytest.raises(InputError, match="version 99"):
        load_preconditions(tmp_path / "new.npz")
