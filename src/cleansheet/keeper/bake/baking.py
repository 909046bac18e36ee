"""Bake a repertoire: solve every target in turn, keeping each solution so that a stopped bake can go on."""

import hashlib
import io
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from cleansheet import files
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake.attempt import Attempt, set_position
from cleansheet.keeper.bake.script import Target
from cleansheet.keeper.bake.solve import solve, stages
from cleansheet.keeper.bake.targets import SCRIPTS, TARGETS
from cleansheet.keeper.repertoire import Reference, Repertoire
from cleansheet.motion.humanoid import HIPS, STANDARD_HEIGHT, standard_skeleton
from cleansheet.physics.body import STANDARD_MASS, build_body

HEIGHTS = (1.4, 2.2)  # m
BUILDS = (15.0, 35.0)  # kg/m², mass over the square of height
MAX_JOBS = 256

_MAX_MISS = 0.5  # m
_STANDING_HIPS = 0.7  # m

Progress = Callable[[str, float], None]
"""Told the name of the save in hand, and the share of the whole bake that is done."""


def bake_repertoire(
    *,
    height: float = STANDARD_HEIGHT,
    mass: float | None = None,
    seed: int = 0,
    jobs: int = 1,
    targets: Sequence[Target] = TARGETS,
    effort: float = 1.0,
    tries: int = 3,
    checkpoints: Path | None = None,
    progress: Progress = lambda name, share: None,
) -> Repertoire:
    """Optimise `targets` for one body. With no `mass` he has the standard keeper's build.

    `effort` scales the length of every search, and a poor one is made up to `tries` times. Solutions
    are kept in the folder `checkpoints`, and those found there for the same body, seed and script are
    not sought again. Neither that nor `jobs`, the number of threads, changes the result.
    """
    height = require_number("height", height, low=HEIGHTS[0], high=HEIGHTS[1])
    mass = STANDARD_MASS * (height / STANDARD_HEIGHT) ** 2 if mass is None else mass
    mass = require_number("mass", mass, low=round(BUILDS[0] * height**2), high=round(BUILDS[1] * height**2))
    require_number("jobs", jobs, low=1, high=MAX_JOBS)
    require_number("seed", seed, low=0)
    body = build_body(standard_skeleton(height), mass=mass)
    start = set_position(body)
    solutions: dict[str, Floats] = {}
    saves = []
    for number, target in enumerate(targets):

        def report(share: float, name: str = target.name, done: int = number) -> None:
            progress(name, (done + share) / len(targets))

        report(0.0)
        attempt = Attempt(body, start, target, SCRIPTS[target.kind](target))
        guess = attempt.unchanged() if target.after is None else solutions[target.after]
        plan = stages(attempt, effort=effort)
        digest = hashlib.sha256(
            repr((height, mass, seed, tries, target, attempt.keys, plan, guess.tolist())).encode()
        )
        file = checkpoints and checkpoints / f"{target.name}-{digest.hexdigest()[:16]}.npy"
        rng = np.random.default_rng([seed, *target.name.encode()])
        solutions[target.name] = _kept(
            file, partial(solve, attempt, guess, plan, rng=rng, tries=tries, jobs=jobs, progress=report)
        )
        save = attempt.reference(solutions[target.name])
        if fault := _fault(attempt, save):
            message = f"{target.name} is left out, because this keeper {fault}. Try another seed."
            warnings.warn(message, InputWarning, stacklevel=2)
        else:
            saves.append(save)
        report(1.0)
    if not saves:
        raise InputError(f"A keeper of {height:g} m and {mass:g} kg made no save. Try a lighter one.")
    return Repertoire(skeleton=body.skeleton, saves=tuple(saves), mass=mass)


def _fault(attempt: Attempt, save: Reference) -> str | None:
    """Why a save is of no use. One that falls a little short still is: its `ball` is where it got to."""
    size = attempt.body.size
    if np.linalg.norm(np.divide(save.ball, size) - attempt.target.ball) > _MAX_MISS:
        return "does not get near the ball"
    if attempt.ends_standing and save.clip.translations[-1, HIPS, 1] < _STANDING_HIPS * size:
        return "falls over"
    return None


def _kept(file: Path | None, find: Callable[[], Floats]) -> Floats:
    """The array in `file`. If there is none to be read, it is found and written there."""
    if file is None:
        return find()
    try:
        return np.asarray(np.load(io.BytesIO(files.read_bytes(file)), allow_pickle=False))
    except (InputError, ValueError, EOFError):
        found, buffer = find(), io.BytesIO()
    np.save(buffer, found)
    try:
        file.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {file.parent}: {error.strerror}. Choose another place."
        ) from error
    files.write_bytes(file, buffer.getvalue())
    return found
