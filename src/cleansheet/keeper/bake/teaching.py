"""The bake's second stage: learn feedback round each save, and then how to get up after them."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from cleansheet.errors import InputError
from cleansheet.keeper.bake import blemishes, costs, regulator
from cleansheet.keeper.bake.floor_lesson import FloorLesson
from cleansheet.keeper.bake.floor_teaching import learn_routine
from cleansheet.keeper.bake.regulator import Schedule
from cleansheet.keeper.bake.save_lesson import SaveLesson
from cleansheet.keeper.build import Build
from cleansheet.keeper.repertoire import (
    Kind,
    Policy,
    Repertoire,
    built_in_repertoire,
    load_policies,
    write_policies,
)
from cleansheet.keeper.simulated import (
    arms,
    curling,
    feedback,
    floor_poses,
    getting_up,
    limb_reflexes,
    moves,
    reaching,
    trials,
)
from cleansheet.keeper.simulated.athlete import Athlete, athlete_for
from cleansheet.keeper.simulated.moves import ENDS_DOWN
from cleansheet.workers import Workers

_DIVE = Schedule(rounds=44, rollouts=52, noise=(0.055, 0.022), stride=1.0, memory=0.86)
_STEP_DIVE = replace(_DIVE, rounds=36, rollouts=60, noise=(0.035, 0.02), stride=1.3)
_LONG_DIVE = replace(_DIVE, rollouts=64, noise=(0.045, 0.02))
_SHORT = replace(_DIVE, rounds=28, noise=(0.05, 0.025))
_SAVES: Mapping[Kind, tuple[Schedule, float]] = {
    "catch": (_SHORT, 0.1),
    "scoop": (_SHORT, 0.06),
    "jump": (_SHORT, 0.08),
    "collapse": (_SHORT, 0.15),
    "dive": (_DIVE, 0.17),
    "step_dive": (_STEP_DIVE, 0.04),
}
"""And the share of its time to the ball that he learns to cut from each."""
_LONGEST = (0.91, 1.02), (1.0, 0.5)  # s to the ball, and the share of that cut which such long dives bear


def learn_policies(
    repertoire: Repertoire,
    workers: Workers,
    *,
    seed: int = 0,
    effort: float = 1.0,
    checkpoints: Path | None = None,
    progress: Callable[[str, float], None] = lambda name, share: None,
    may_borrow: bool = True,
) -> dict[str, Policy]:
    """A policy for each save and, if any goes to ground, for each routine there.

    The arguments are those of `bake_repertoire`, and the folder `checkpoints` must exist. If he
    `may_borrow` the built-in body's way of getting up, he does when it serves him better than his own.
    """
    saves = [save.name for save in repertoire.saves]
    routines = list(floor_poses.ROUTINES) if any(save.kind in ENDS_DOWN for save in repertoire.saves) else []
    policies: dict[str, Policy] = {}
    for names in (saves, routines):
        teacher = _Teacher(replace(repertoire, policies=dict(policies)), seed, effort, may_borrow)
        places = {name: checkpoints and checkpoints / teacher.file_name(name) for name in names}
        kept = {name: _recall(place).get(name) for name, place in places.items()}
        found = workers.map(_teach, teacher, [name for name in names if kept[name] is None])
        for name, place in places.items():
            progress(name, len(policies) / len(saves + routines))
            policies[name] = kept[name] or next(found)
            if place and not kept[name]:
                write_policies({name: policies[name]}, place)
    return policies


@dataclass(frozen=True)
class _Teacher:
    """All that a worker needs besides a name."""

    repertoire: Repertoire
    seed: int
    effort: float
    may_borrow: bool

    @cached_property
    def athlete(self) -> Athlete:
        return athlete_for(self.repertoire, Build.of(self.repertoire.skeleton, self.repertoire.shape))

    def file_name(self, name: str) -> str:
        repertoire = self.repertoire
        digest = hashlib.sha256(
            repr(
                (_method(), self.seed, self.effort, self.may_borrow, repertoire.mass, repertoire.strength)
            ).encode()
        )
        for save in repertoire.saves:  # A lesson borrows starts from the other saves.
            digest.update(b"".join(values.tobytes() for values in save.controls.values()))
        if self.may_borrow and name in floor_poses.ROUTINES:
            digest.update(built_in_repertoire().policies[name].gains.tobytes())
        return f"{name}-{digest.hexdigest()[:16]}.npz"


@cache
def _method() -> str:
    """The source of all that makes a policy, so that a change to it outdates those kept."""
    parts = (
        arms,
        blemishes,
        costs,
        curling,
        feedback,
        floor_poses,
        getting_up,
        limb_reflexes,
        moves,
        reaching,
        regulator,
        trials,
        FloorLesson,
        SaveLesson,
        learn_routine,
        _teach,
    )
    return "".join(inspect.getsource(inspect.getmodule(part) or costs) for part in parts)


def _teach(teacher: _Teacher, name: str) -> Policy:
    rng, athlete = np.random.default_rng([teacher.seed, *name.encode()]), teacher.athlete
    lead = 0.0
    with threadpool_limits(1):  # BLAS rounds differently on each number of threads.
        if name in floor_poses.ROUTINES:
            policy = learn_routine(
                name, athlete, teacher.repertoire, rng, effort=teacher.effort, may_borrow=teacher.may_borrow
            )
        else:
            save = next(save for save in teacher.repertoire.saves if save.name == name)
            schedule, hurry = _SAVES[save.kind]
            if save.kind == "dive":
                borne = float(np.interp(save.contact_time / np.sqrt(athlete.body.size), *_LONGEST))
                schedule, hurry = _LONG_DIVE if borne < 0.9 else schedule, borne * hurry
            lead = float(np.float16(hurry * save.contact_time * min(teacher.effort, 1.0)))
            policy = regulator.learn(
                SaveLesson(athlete, save, rng, lead=lead), schedule.scaled(teacher.effort), rng
            )
    # As a file keeps it, so that a bake that was stopped ends as one that was not.
    parts = (
        values.astype(np.float16).astype(np.float64)
        for values in (policy.states, policy.nudges, policy.gains)
    )
    return Policy(states=next(parts), nudges=next(parts), gains=next(parts), lead=lead)


def _recall(file: Path | None) -> Mapping[str, Policy]:
    try:
        return {} if file is None else load_policies(file)
    except InputError:
        return {}
