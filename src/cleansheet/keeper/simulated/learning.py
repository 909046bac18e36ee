"""Trials from which each footing controller's precondition is learned.

A trial disturbs a usual start by offsets to the joints and a push, puts one controller in charge
whether it bids or not, and runs it until it reports success or failure.
"""

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Situation
from cleansheet.control.standing import Skill
from cleansheet.control.supervisor import Supervisor
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.repertoire import Repertoire
from cleansheet.keeper.simulated import trials
from cleansheet.keeper.simulated.balance_controllers import skills
from cleansheet.physics import joints
from cleansheet.physics.body import Body
from cleansheet.physics.simulation import Simulation

_OFFSETS = 0.04  # rad
_STAYING = 1.2  # s for which balance, which is never done, has to last
_SHOVES = {"balance": 80.0, "step": 190.0, "shuffle": 170.0, "turn": 170.0, "fall": 340.0}  # N·s, the most
_RISEN = 1.9  # s from a landing
_NUDGE = 40.0  # N·s, the most that he is pushed on the ground


def run_trials(
    body: Body, repertoire: Repertoire, name: str, *, count: int, seed: int = 0
) -> tuple[Floats, Bools]:
    """The features (count, features) of random starts for a controller, and whether it succeeded."""
    rng, controls = np.random.default_rng(seed), repertoire.saves[0].controls
    skill = next(skill for skill in skills(body, controls["start"], {}) if skill.name == name)
    features, outcomes = [], []
    for _ in range(count):
        now = _start(body, repertoire, name, rng)
        features.append(skill.features(now))
        outcomes.append(_succeeds(skill, now))
    return np.array(features), np.array(outcomes)


def _start(body: Body, repertoire: Repertoire, name: str, rng: np.random.Generator) -> Situation:
    if name not in _SHOVES:
        return _on_ground(body, repertoire, name, rng)
    controls = repertoire.saves[0].controls
    if name != "fall" and rng.integers(2):
        return _on_way_back(body, repertoire, name, rng)
    return _on_feet(body, controls["start"], controls["targets"][0], name, rng)


def _on_way_back(body: Body, repertoire: Repertoire, name: str, rng: np.random.Generator) -> Situation:
    """Just up from a dive, or in the turn and the steps that follow, and pushed."""
    now = Situation(trials.random_landing(body, repertoire, rng, holding=bool(rng.integers(2))))
    supervisor = Supervisor(skills(body, repertoire.saves[0].controls["start"], {}))
    for _ in range(round((_RISEN + 2.0 * rng.uniform() ** 3) / TICK)):
        supervisor.step(now)
    trials.shove(now.sim, rng.uniform() ** 3 * _SHOVES[name], rng.uniform(0.0, 360.0))
    for _ in range(7):
        supervisor.step(now)
    return Situation(now.sim, (now.sim.centre[0], 0.0, now.sim.centre[2]))


def _on_feet(body: Body, qpos: Floats, targets: Floats, name: str, rng: np.random.Generator) -> Situation:
    sim = Simulation(body, qpos)
    targets = targets + rng.normal(0.0, _OFFSETS, len(joints.NAMES)) * rng.uniform()
    sim.step(targets, steps=STEPS * int(rng.integers(1, 12)))
    trials.shove(sim, rng.uniform(0.25 * (name == "fall"), 1.0) * _SHOVES[name], rng.uniform(0.0, 360.0))
    sim.step(targets, steps=STEPS * 7)
    x, z = rng.uniform(-0.6, 0.6, 2)
    return Situation(sim, (x, rng.uniform(-2.0, 2.0) * (name == "turn"), z))


def _on_ground(body: Body, repertoire: Repertoire, name: str, rng: np.random.Generator) -> Situation:
    holding = bool(rng.integers(2))
    if name == "get up" and rng.integers(2):
        sim = trials.random_landing(body, repertoire, rng, holding=holding)
    else:
        roll = rng.uniform(0.0, 120.0) if name == "get up" else rng.uniform(60.0, 180.0)
        sim = trials.sprawled(body, rng, roll=roll * rng.choice([-1, 1]), holding=holding)
    trials.shove(sim, _NUDGE * rng.uniform() ** 2, rng.uniform(0.0, 360.0))
    sim.step(sim.targets + rng.normal(0.0, _OFFSETS, len(joints.NAMES)), steps=STEPS * 7)
    return Situation(sim)


def _succeeds(skill: Skill, now: Situation) -> bool:
    skill.begin(now)
    while True:
        now.sim.step(skill.act(now), steps=STEPS)
        now.elapsed += TICK
        if skill.name == "fall" and "head" in now.sim.grounded():
            return False
        if skill.postconditions(now) or (skill.name == "balance" and now.elapsed > _STAYING):
            return True
        if not skill.as_expected(now):
            return False
