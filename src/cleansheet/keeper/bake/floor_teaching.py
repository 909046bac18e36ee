"""Learn a routine on the ground, from the landings of his own dives and from poses at random."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Situation
from cleansheet.keeper.bake import regulator
from cleansheet.keeper.bake.floor_lesson import FloorLesson
from cleansheet.keeper.bake.regulator import Schedule
from cleansheet.keeper.bake.save_lesson import SaveLesson
from cleansheet.keeper.repertoire import Policy, Repertoire, built_in_repertoire
from cleansheet.keeper.simulated import floor_poses, trials
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.balance_controllers import skills
from cleansheet.keeper.simulated.curling import Curl, needs_curling
from cleansheet.keeper.simulated.getting_up import way_up
from cleansheet.keeper.simulated.moves import ENDS_DOWN
from cleansheet.physics.simulation import Simulation

_FIRST_HALF = Schedule(rounds=20, rollouts=48, noise=(0.1, 0.06), stride=1.3, memory=0.75)
_WHOLE = Schedule(rounds=26, rollouts=56, noise=(0.08, 0.035), stride=1.2, memory=0.8)
_ROLL = Schedule(rounds=12, rollouts=36, noise=(0.1, 0.05), stride=1.3, memory=0.7)
_LANDINGS, _SPRAWLS = 10, 40  # starts: from each dive, and from poses at random
_SLOPPY = 0.06  # rad of noise in the targets of those dives, at most
_JOSTLE = 25.0  # N·s, the most that a sprawling body is pushed
_ROLLS = {  # degrees from face down at which he sprawls: the mean, and about that
    floor_poses.get_up: (88.0, 10.0),
    floor_poses.get_up_from_front: (20.0, 18.0),
    floor_poses.roll_from_back: (160.0, 18.0),
}


def learn_routine(
    name: str,
    athlete: Athlete,
    repertoire: Repertoire,
    rng: np.random.Generator,
    *,
    effort: float,
    may_borrow: bool,
) -> Policy:
    """`repertoire` has its saves' policies. The last two are as for `teaching.learn_policies`."""
    body, (script, holding) = athlete.body, floor_poses.ROUTINES[name]
    keys, rolls = script(holding=holding), rng.normal(*_ROLLS[script], max(round(effort * _SPRAWLS), 2))
    if script is floor_poses.roll_from_back:
        starts = [trials.sprawled(body, rng, roll=roll, holding=holding).snapshot() for roll in rolls]
        return regulator.learn(FloorLesson(body, keys, starts), _ROLL.scaled(effort), rng)
    starts = [
        sim.snapshot()
        for sim in _landings(athlete, repertoire, holding, rng, effort)
        if way_up(sim) is script
    ]
    for number, roll in enumerate(rolls):
        sim = trials.sprawled(body, rng, roll=roll, holding=holding)
        if script is floor_poses.get_up or number % 2:  # Curled on his front, he is on his knees and elbows.
            sim.step(floor_poses.SETTLE.targets(sim))
        trials.shove(sim, _JOSTLE * rng.uniform(), rng.uniform(0.0, 360.0))
        sim.step(sim.targets.copy(), steps=8 * STEPS)
        if (way_up(sim) is script and sim.reading("hips_left")[1] < 0.0) or not starts:
            starts.append(sim.snapshot())
    # The hop onto his feet cannot be learned until he comes to it from all fours.
    kneeling = keys[: 1 + [key.rest for key in keys].index(True)]
    half = regulator.learn(FloorLesson(body, kneeling, starts), _FIRST_HALF.scaled(effort), rng)
    own = regulator.learn(FloorLesson(body, keys, starts), _WHOLE.scaled(effort), rng, start=half)
    rivals = (own, built_in_repertoire().policies[name]) if may_borrow else (own,)
    return max(rivals, key=lambda policy: sum(gets_up(athlete, {name: policy}, one) for one in starts))


def gets_up(athlete: Athlete, policies: dict[str, Policy], start: Any) -> bool:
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


def _landings(
    athlete: Athlete, repertoire: Repertoire, holding: bool, rng: np.random.Generator, effort: float
) -> Iterator[Simulation]:
    """Him, as the saves and any curling up leave him after their mishaps, if that is toward his left side."""
    for save in repertoire.saves:
        if save.kind in ENDS_DOWN:
            policy = repertoire.policies[save.name]
            lesson = SaveLesson(athlete, save, rng, lead=policy.lead, held=float(holding))
            for _ in range(max(round(effort * _LANDINGS), 1)):
                regulator.practise(lesson, policy, 1, _SLOPPY * rng.uniform(), rng)
                curl = Curl(lesson.sim) if needs_curling(lesson.sim) else None
                while curl and not curl.is_over(lesson.sim):
                    lesson.sim.step(curl.act(lesson.sim), steps=STEPS)
                if lesson.sim.reading("hips_left")[1] < 0.0:
                    yield lesson.sim
