"""The controllers that keep him on his feet between saves, or bring him back to them."""

from collections.abc import Mapping
from functools import cache
from importlib import resources

import numpy as np

from cleansheet.control.preconditions import Precondition, load_preconditions
from cleansheet.control.standing import Balance, Legs, ProtectiveStep, Shuffle, Skill, Turn
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.simulated.getting_up import GetUp, ProtectiveFall, RollOver
from cleansheet.physics import joints
from cleansheet.physics.body import ROOT, Body
from cleansheet.physics.simulation import Simulation

FILE = "preconditions.npz"

SKILLS = (Balance, ProtectiveStep, Shuffle, Turn, ProtectiveFall, RollOver, GetUp)


def skills(body: Body, set_qpos: Floats, learned: Mapping[str, Precondition] | None = None) -> list[Skill]:
    """Fresh controllers for one simulation of `body`. The `learned` preconditions are the built-in ones."""
    carrying = np.where(joints.select(poses.HOLDING_ARMS), joints.angles(poses.HOLDING_ARMS), set_qpos[ROOT:])
    legs = Legs(
        Simulation(body, set_qpos), carrying, built_in_preconditions() if learned is None else learned
    )
    return [skill(legs) for skill in SKILLS]


@cache
def built_in_preconditions() -> Mapping[str, Precondition]:
    with resources.as_file(resources.files(__package__) / FILE) as path:
        return load_preconditions(path)
