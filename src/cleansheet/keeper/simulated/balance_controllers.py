"""The controllers that keep him on his feet between saves, or bring him back to them."""

from collections.abc import Mapping
from functools import cache
from importlib import resources

import numpy as np

from cleansheet.control.preconditions import Precondition, load_preconditions
from cleansheet.control.standing import Balance, Legs, ProtectiveStep, Run, Shuffle, Skill, Turn
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import Policy, built_in_repertoire
from cleansheet.keeper.simulated.feedback import KEEN, Senses
from cleansheet.keeper.simulated.getting_up import GetUp, ProtectiveFall, RollOver
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT, Body
from cleansheet.physics.simulation import Simulation

FILE = "preconditions.npz"

_ON_FEET, _ON_GROUND = (Balance, ProtectiveStep, Shuffle, Turn, ProtectiveFall), (RollOver, GetUp)
SKILLS = (*_ON_FEET, *_ON_GROUND)
"""Those that have a learned precondition."""


def skills(
    body: Body,
    set_qpos: Floats,
    learned: Mapping[str, Precondition] | None = None,
    *,
    policies: Mapping[str, Policy] | None = None,
    senses: Senses = KEEN,
) -> list[Skill]:
    """Fresh controllers for one simulation of `body`. Preconditions and policies default to the built-in."""
    carrying = np.where(joints.select(poses.HOLDING_ARMS), joints.angles(poses.HOLDING_ARMS), set_qpos[ROOT:])
    legs = Legs(
        Simulation(body, set_qpos), carrying, built_in_preconditions() if learned is None else learned
    )
    policies = built_in_repertoire().policies if policies is None else policies
    on_feet = (skill(legs) for skill in _ON_FEET)
    return [*on_feet, *(skill(legs, policies, senses) for skill in _ON_GROUND), Run(legs)]


@cache
def built_in_preconditions() -> Mapping[str, Precondition]:
    with resources.as_file(resources.files(__package__) / FILE) as path:
        return load_preconditions(path)
