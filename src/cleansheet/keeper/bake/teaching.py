"""The bake's second stage: learn feedback round each save, and then how to get up after them."""

import hashlib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from cleansheet.control.controller import STEPS, TICK, Situation
from cleansheet.errors import InputError
from cleansheet.keeper.bake import blemishes, costs, regulator
from cleansheet.keeper.bake.floor_lesson import FloorLesson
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
from cleansheet.keeper.simulated import arms, feedback, floor_poses, limb_reflexes, moves, reaching, trials
from cleansheet.keeper.simulated.athlete import Athlete, athlete_for
from cleansheet.keeper.simulated.balance_controllers import skills
from cleansheet.keeper.simulated.moves import ENDS_DOWN
from cleansheet.physics.simulation import Simulation
from cleansheet.workers import Workers

_DIVE = Schedule(rounds=26, rollouts=44, noise=(0.06, 0.025), stride=1.1, memory=0.8)
_STEP_DIVE = replace(_DIVE, rounds=22, rollouts=56, noise=(0.035, 0.02), stride=1.3)
_LONG_DIVE = replace(_DIVE, rollouts=60, noise=(0.045, 0.02))
_SHORT = replace(_DIVE, rounds=16, noise=(0.05, 0.025), stride=1.1)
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
_FIRST_HALF = Schedule(rounds=20, rollouts=40, noise=(0.1, 0.07), stride=1.3, memory=0.7)
_WHOLE = Schedule(rounds=24, rollouts=48, noise=(0.08, 0.04), stride=1.2, memory=0.75)
_ROLL = Schedule(rounds=12, rollouts=36, noise=(0.1, 0.05), stride=1.3, memory=0.7)
_LANDINGS, _SPRAWLS = 6, 30  # starts on the ground: from each dive, and from poses at random
_ON_SIDE = 0.75  # the sine of the hips' roll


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
        return f"{name}-{digest.hexdigest()[:16]}.npz"

    def scaled(self, schedule: Schedule) -> Schedule:
        rounds, rollouts = (
            max(round(self.effort * n), least) for n, least in ((schedule.rounds, 1), (schedule.rollouts, 4))
        )
        return replace(schedule, rounds=rounds, rollouts=rollouts)


@cache
def _method() -> str:
    """The source of all that makes a policy, so that a change to it outdates those kept."""
    parts = (
        arms,
        blemishes,
        costs,
        feedback,
        floor_poses,
        limb_reflexes,
        moves,
        reaching,
        regulator,
        trials,
        FloorLesson,
        SaveLesson,
        _teach,
    )
    return "".join(inspect.getsource(inspect.getmodule(part) or costs) for part in parts)


def _teach(teacher: _Teacher, name: str) -> Policy:
    rng, athlete = np.random.default_rng([teacher.seed, *name.encode()]), teacher.athlete
    lead = 0.0
    with threadpool_limits(1):  # BLAS rounds differently on each number of threads.
        if name in floor_poses.ROUTINES:
            policy = _routine(teacher, name, rng)
        else:
            save = next(save for save in teacher.repertoire.saves if save.name == name)
            schedule, hurry = _SAVES[save.kind]
            if save.kind == "dive":
                borne = float(np.interp(save.contact_time / np.sqrt(athlete.body.size), *_LONGEST))
                schedule, hurry = _LONG_DIVE if borne < 0.9 else schedule, borne * hurry
            lead = float(np.float16(hurry * save.contact_time * min(teacher.effort, 1.0)))
            policy = regulator.learn(SaveLesson(athlete, save, rng, lead=lead), teacher.scaled(schedule), rng)
    # As a file keeps it, so that a bake that was stopped ends as one that was not.
    parts = (
        values.astype(np.float16).astype(np.float64)
        for values in (policy.states, policy.nudges, policy.gains)
    )
    return Policy(states=next(parts), nudges=next(parts), gains=next(parts), lead=lead)


def _routine(teacher: _Teacher, name: str, rng: np.random.Generator) -> Policy:
    body, (script, holding), count = (
        teacher.athlete.body,
        floor_poses.ROUTINES[name],
        max(round(teacher.effort * _SPRAWLS), 2),
    )
    keys = script(holding=holding)
    if script is not floor_poses.get_up:
        rolls = rng.normal(160.0 if script is floor_poses.roll_from_back else 20.0, 18.0, count)
        starts = [trials.sprawled(body, rng, roll=roll, holding=holding).snapshot() for roll in rolls]
        return regulator.learn(FloorLesson(body, keys, starts), teacher.scaled(_ROLL), rng)
    starts = list(_landings(teacher, holding, rng))
    for roll in rng.normal(88.0, 10.0, count):
        sim = trials.sprawled(body, rng, roll=roll, holding=holding)
        sim.step(floor_poses.SETTLE.targets(sim))
        if sim.reading("hips_left")[1] < -_ON_SIDE or not starts:
            starts.append(sim.snapshot())
    # The hop onto his feet cannot be learned until he comes to it from all fours.
    kneeling = keys[: 1 + [key.rest for key in keys].index(True)]
    half = regulator.learn(FloorLesson(body, kneeling, starts), teacher.scaled(_FIRST_HALF), rng)
    own = regulator.learn(FloorLesson(body, keys, starts), teacher.scaled(_WHOLE), rng, start=half)
    rivals = (own, built_in_repertoire().policies[name]) if teacher.may_borrow else (own,)
    return max(
        rivals, key=lambda policy: sum(_gets_up(teacher.athlete, {name: policy}, one) for one in starts)
    )


def _gets_up(athlete: Athlete, policies: Mapping[str, Policy], start: Any) -> bool:
    """Whether he does at the first try, from a snapshot."""
    now = Situation(Simulation(athlete.body, athlete.set_qpos))
    now.sim.restore(start)
    get_up = next(
        one for one in skills(athlete.body, athlete.set_qpos, policies=policies) if one.name == "get up"
    )
    get_up.begin(now)
    while get_up.as_expected(now) and not get_up.postconditions(now):
        now.sim.step(get_up.act(now), steps=STEPS)
        now.elapsed += TICK
    return get_up.postconditions(now)


def _landings(teacher: _Teacher, holding: bool, rng: np.random.Generator) -> Iterator[Any]:
    """Snapshots of him on his side, as the saves leave him after their mishaps."""
    for save in teacher.repertoire.saves:
        if save.kind in ENDS_DOWN:
            policy = teacher.repertoire.policies[save.name]
            lesson = SaveLesson(teacher.athlete, save, rng, lead=policy.lead, held=float(holding))
            for _ in range(max(round(teacher.effort * _LANDINGS), 1)):
                regulator.practise(lesson, policy, 1, 0.01, rng)
                if lesson.sim.reading("hips_left")[1] < -_ON_SIDE:
                    yield lesson.sim.snapshot()


def _recall(file: Path | None) -> Mapping[str, Policy]:
    try:
        return {} if file is None else load_policies(file)
    except InputError:
        return {}
