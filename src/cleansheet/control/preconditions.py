"""Learned preconditions: support vector machines that say where a controller is likely to succeed."""

import io
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from cleansheet import files
from cleansheet.errors import InputError
from cleansheet.extras import import_extra
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel

VERSION = 1

_HELD_OUT = 0.25  # of the trials
_FOLDS = 4
_PENALTIES, _WIDTHS = (1.0, 10.0, 100.0), (0.1, 0.3, 1.0)  # C, and gamma times the number of features
_SHARPNESS = 2.0  # A state on the margin gets a confidence of 0.88.


@dataclass(frozen=True, eq=False, kw_only=True)
class Precondition:
    """A support vector machine with a Gaussian kernel, as plain arrays."""

    scales: Floats
    """(features,): what each is multiplied by, so that the kernel has unit width."""
    vectors: Floats
    """(vectors, features), scaled."""
    weights: Floats
    """(vectors + 1,): the last is the offset."""

    def confidence(self, features: Floats) -> float:
        """From 0 to 1, and over a half where it expects success."""
        return 0.5 + 0.5 * math.tanh(
            0.5 * _SHARPNESS * _score(features * self.scales, self.vectors, self.weights)
        )


@kernel
def _score(point: Floats, vectors: Floats, weights: Floats) -> float:
    score = float(weights[-1])
    for vector in range(len(vectors)):
        apart = 0.0
        for axis in range(len(point)):
            apart += (vectors[vector, axis] - point[axis]) ** 2
        score += weights[vector] * math.exp(-apart)
    return score


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    """The shares of held-out trials that three ways of guessing get right."""

    machine: float
    nearest_neighbour: float
    commoner_answer: float
    held_out: int


def learn(features: Floats, succeeded: Bools, *, seed: int = 0) -> tuple[Precondition, Accuracy]:
    """Train on three quarters of some trials (trials, features), and test on the rest."""
    import_extra("sklearn", "Learning preconditions", extra="learn")
    from sklearn.model_selection import GridSearchCV
    from sklearn.svm import SVC

    order = np.random.default_rng(seed).permutation(len(features))
    test, train = np.split(order, [round(_HELD_OUT * len(order))])
    wins = int(np.count_nonzero(succeeded[train]))
    if min(wins, len(train) - wins) < _FOLDS:
        raise InputError(
            f"{wins} of {len(train)} training trials succeeded. Learning needs at least {_FOLDS} successes "
            f"and {_FOLDS} failures: run more trials, or disturb them by another amount."
        )
    spreads = features[train].std(axis=0)
    scales = 1.0 / np.where(spreads > 1e-9, spreads, np.inf)
    points = features * scales
    grid = {"C": _PENALTIES, "gamma": [width / len(scales) for width in _WIDTHS]}
    machine = GridSearchCV(SVC(), grid, cv=_FOLDS).fit(points[train], succeeded[train]).best_estimator_
    found = Precondition(
        scales=scales * math.sqrt(machine.gamma),
        vectors=machine.support_vectors_ * math.sqrt(machine.gamma),
        weights=np.append(machine.dual_coef_[0], machine.intercept_),
    )
    guesses = np.array([found.confidence(row) > 0.5 for row in features[test]])
    nearest = [train[np.square(points[train] - point).sum(axis=1).argmin()] for point in points[test]]
    return found, Accuracy(
        machine=float(np.mean(guesses == succeeded[test])),
        nearest_neighbour=float(np.mean(succeeded[nearest] == succeeded[test])),
        commoner_answer=float(np.mean(succeeded[test] == (2 * wins >= len(train)))),
        held_out=len(test),
    )


def write_preconditions(preconditions: Mapping[str, Precondition], path: files.PathLike) -> None:
    """Store preconditions as `.npz`, by their controllers' names."""
    buffer, arrays = io.BytesIO(), {"version": np.array(VERSION)}
    for name, found in preconditions.items():
        arrays |= {f"{name}.{part}": values.astype(np.float32) for part, values in vars(found).items()}
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    files.write_bytes(path, buffer.getvalue())


def load_preconditions(path: files.PathLike) -> dict[str, Precondition]:
    """Read a file written by `write_preconditions`."""
    data, parts = files.read_bytes(path), [field.name for field in fields(Precondition)]
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            version = int(arrays["version"])
            if version <= VERSION:
                names = {key.rpartition(".")[0] for key in arrays if key != "version"}
                return {
                    name: Precondition(**{part: arrays[f"{name}.{part}"].astype(float) for part in parts})
                    for name in sorted(names)
                }
    except (ValueError, KeyError, TypeError, OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path} does not hold preconditions. Train and write them again.") from error
    raise InputError(f"{path} holds version {version} preconditions. Upgrade cleansheet to read them.")
