"""Bake a repertoire: solve each target and learn its feedback, and keep both for a bake that is stopped."""

import hashlib
import inspect
import io
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from cleansheet import files
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import costs
from cleansheet.keeper.bake.attempt import Attempt, SetPosition, set_position
from cleansheet.keeper.bake.script import Target
from cleansheet.keeper.bake.solve import solve, stages
from cleansheet.keeper.bake.targets import SCRIPTS, TARGETS
from cleansheet.keeper.bake.teaching import learn_policies
from cleansheet.keeper.repertoire import Reference, Repertoire
from cleansheet.motion.character import Character
from cleansheet.motion.fitting import character_rig
from cleansheet.motion.humanoid import HIPS, STANDARD_HEIGHT, standard_skeleton
from cleansheet.physics import optimiser, posing, rollouts
from cleansheet.physics.body import STANDARD_MASS, Body, build_body, height_of
from cleansheet.physics.tracking.physique import body_for
from cleansheet.workers import MAX_JOBS, Workers

HEIGHTS = (1.4, 2.2)  # m
BUILDS = (15.0, 35.0)  # kg/m², mass over the square of height
STRENGTHS = (0.5, 1.5)  # of a professional's peak torques

_SEARCHING = 0.7  # the share of a bake's time that goes on the saves, before their feedback is learned
_MAX_MISS = 0.5  # m
_STANDING_HIPS = 0.7  # m

Progress = Callable[[str, float], None]
"""Told the name of the save in hand, and the share of the whole bake that is done."""


def bake_repertoire(
    *,
    height: float | None = None,
    character: Character | None = None,
    mass: float | None = None,
    strength: float = 1.0,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    targets: Sequence[Target] = TARGETS,
    effort: float = 1.0,
    tries: int = 6,
    checkpoints: Path | None = None,
    progress: Progress = lambda name, share: None,
) -> Repertoire:
    """Optimise `targets` for the standard keeper at some `height`, or for a `character`, and learn feedback.

    With no `mass` he has the standard keeper's build. `effort` scales the length of every search, and a
    poor one is made up to `tries` times. Solutions are kept in the folder `checkpoints`, and those found
    there for the same body, seed, script and code are not sought again. Neither that, nor the number of
    threads `jobs`, nor sharing the saves among the workers of the Dask scheduler at `cluster` changes the
    result.
    """
    require_number("jobs", jobs, low=1, high=MAX_JOBS)
    require_number("seed", seed, low=0)
    baker = _Baker(_body(height, character, mass, strength), seed, effort, tries, jobs)
    solutions: dict[str, Floats] = {}

    def report(target: Target, share: float) -> None:
        progress(target.name, _SEARCHING * (len(solutions) + share) / len(targets))

    with Workers(cluster=cluster) as workers:
        while len(solutions) < len(targets):
            ready = [t for t in targets if t.name not in solutions and t.after in (None, *solutions)]
            if not ready:
                raise InputError(
                    "Each target needs its own name, and may only start `after` another of them."
                )
            tasks = [(target, solutions.get(target.after or "")) for target in ready]
            places = [checkpoints and checkpoints / baker.file_name(task) for task in tasks]
            kept = [_recall(place) for place in places]
            sought = [task for task, old in zip(tasks, kept, strict=True) if old is None]
            found: Iterator[Floats]
            if cluster is None:
                found = (_solve(baker, task, partial(report, task[0])) for task in sought)
            else:
                found = workers.map(_solve, baker, sought)
            for target, place, solution in zip(ready, places, kept, strict=True):
                report(target, 0.0)
                if solution is None:
                    solution = next(found)
                    _keep(place, solution)
                report(target, 1.0)
                solutions[target.name] = solution
        repertoire = _gather(baker, targets, solutions)
        policies = learn_policies(
            repertoire,
            workers,
            seed=seed,
            effort=effort,
            checkpoints=checkpoints,
            progress=lambda name, share: progress(name, 1.0 - (1.0 - _SEARCHING) * (1.0 - share)),
        )
    progress("", 1.0)
    return replace(repertoire, policies=policies)


_Task = tuple[Target, Floats | None]
"""A target, and the solution that its search starts from."""


@dataclass(frozen=True)
class _Baker:
    """All that a worker needs besides its task."""

    body: Body
    seed: int
    effort: float
    tries: int
    jobs: int

    @cached_property
    def start(self) -> SetPosition:
        return set_position(self.body)

    def attempt(self, target: Target) -> Attempt:
        return Attempt(self.body, self.start, target, SCRIPTS[target.kind](target))

    def file_name(self, task: _Task) -> str:
        (target, guess), model = task, self.body.model
        numbers = (model.body_pos, model.body_mass, model.geom_size, model.actuator_forcerange, guess)
        search = _method(), self.seed, self.effort, self.tries, target, SCRIPTS[target.kind](target)
        digest = hashlib.sha256(repr((search, [np.asarray(array).tolist() for array in numbers])).encode())
        return f"{target.name}-{digest.hexdigest()[:16]}.npy"


@cache
def _method() -> str:
    """The source of all that turns a script into a solution, so that a change to it outdates those kept."""
    parts = costs, Attempt, solve, optimiser, posing, rollouts
    return "".join(inspect.getsource(inspect.getmodule(part) or costs) for part in parts)


def _body(height: float | None, character: Character | None, mass: float | None, strength: float) -> Body:
    if character is None:
        height = STANDARD_HEIGHT if height is None else height
        height = require_number("height", height, low=HEIGHTS[0], high=HEIGHTS[1])
        skeleton, shape = standard_skeleton(height), None
    elif height is None:
        fitted = body_for(character_rig(character), character)
        skeleton, shape = fitted.skeleton, fitted.shape
        height = require_number(
            "The character's height", height_of(skeleton), low=HEIGHTS[0], high=HEIGHTS[1]
        )
    else:
        raise InputError("A character has his own height. Give --character or --height, not both.")
    mass = STANDARD_MASS * (height / STANDARD_HEIGHT) ** 2 if mass is None else mass
    mass = require_number("mass", mass, low=round(BUILDS[0] * height**2), high=round(BUILDS[1] * height**2))
    strength = require_number("strength", strength, low=STRENGTHS[0], high=STRENGTHS[1])
    return build_body(skeleton, mass=mass, shape=shape, strength=strength)


def _solve(baker: _Baker, task: _Task, progress: Callable[[float], None] = lambda share: None) -> Floats:
    target, guess = task
    with threadpool_limits(1):  # BLAS rounds differently on each number of threads.
        attempt = baker.attempt(target)
        return solve(
            attempt,
            attempt.unchanged() if guess is None else guess,
            stages(attempt, effort=baker.effort),
            rng=np.random.default_rng([baker.seed, *target.name.encode()]),
            tries=baker.tries,
            jobs=baker.jobs,
            progress=progress,
        )


def _gather(baker: _Baker, targets: Sequence[Target], solutions: Mapping[str, Floats]) -> Repertoire:
    body, saves = baker.body, []
    for target in targets:
        attempt = baker.attempt(target)
        save = attempt.reference(solutions[target.name])
        if fault := _fault(attempt, save):
            message = f"{target.name} is left out, because this keeper {fault}. Try another seed."
            warnings.warn(message, InputWarning, stacklevel=3)
        else:
            saves.append(save)
    if not saves:
        raise InputError(f"This keeper of {body.mass:g} kg made no save. Try a lighter or a stronger one.")
    return Repertoire(
        skeleton=body.skeleton, saves=tuple(saves), mass=body.mass, strength=body.strength, shape=body.shape
    )


def _fault(attempt: Attempt, save: Reference) -> str | None:
    """Why a save is of no use. One that falls a little short still is: its `ball` is where it got to."""
    size = attempt.body.size
    if np.linalg.norm(np.divide(save.ball, size) - attempt.target.ball) > _MAX_MISS:
        return "does not get near the ball"
    if attempt.ends_standing and save.clip.translations[-1, HIPS, 1] < _STANDING_HIPS * size:
        return "falls over"
    return None


def _recall(file: Path | None) -> Floats | None:
    """The array in `file`, if there is one to be read."""
    if file is None:
        return None
    try:
        return np.asarray(np.load(io.BytesIO(files.read_bytes(file)), allow_pickle=False))
    except (InputError, ValueError, EOFError):
        return None


def _keep(file: Path | None, solution: Floats) -> None:
    if file is None:
        return
    buffer = io.BytesIO()
    np.save(buffer, solution)
    try:
        file.parent.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {file.parent}: {error.strerror}. Choose another place."
        ) from error
    files.write_bytes(file, buffer.getvalue())
