"""How hard a body's servos pull, and what holds it up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion import humanoid as h
from cleansheet.physics.tracking.angles import OWNERS

Balance = Literal["hips", "spring", "upright", "none"]
Space = Literal["parent", "world"]

_ARMS = [tuple(range(h.SHOULDER[side], h.HAND[side] + 1)) for side in (0, 1)]
_LEGS = [tuple(range(h.THIGH[side], h.TOE[side])) for side in (0, 1)]
_PARTS = {
    **{"spine": (h.SPINE1,), "neck": (h.HEAD,), "arms": _ARMS[0] + _ARMS[1], "legs": _LEGS[0] + _LEGS[1]},
    **{"left_arm": _ARMS[0], "right_arm": _ARMS[1], "left_leg": _LEGS[0], "right_leg": _LEGS[1]},
}

# Each aid is a critically damped spring on the hips. These are its rates in rad/s: along x, y and z, and
# about each axis. The lock is as stiff as the step allows.
_SPRING, _LOCK = 12.0, 60.0
_AIDS = {
    "hips": (0.0, _LOCK, 0.0, _SPRING),
    "spring": (_SPRING, _SPRING, _SPRING, _SPRING),
    "upright": (0.0, 0.0, 0.0, _SPRING),
    "none": (0.0, 0.0, 0.0, 0.0),
}
_GYRATION = 0.4  # m, about the hips of the built-in keeper when he stands


@dataclass(frozen=True, kw_only=True)
class Gains:
    """The servos' tuning."""

    strength: float = 1.0
    """Stiffness, as a share of an athlete's. At 0 he is limp. His peak torques stay the same."""
    damping: float = 1.0
    """The damping ratio: below 1 a limb overshoots."""
    space: Space = "parent"
    """Whether a link aims for the clip's angle to its parent, or for the clip's direction in the world."""
    parts: Mapping[str, "Gains"] = field(default_factory=dict)
    """Other gains for spine, neck, arms, legs, left_arm and so on. Later ones win."""

    def __post_init__(self) -> None:
        require_number("strength", self.strength, low=0.0, high=10.0)
        require_number("damping", self.damping, low=0.1, high=5.0)
        if self.space not in get_args(Space):
            raise InputError(f"There is no space {self.space!r}. Use {' or '.join(get_args(Space))}.")
        for part in self.parts:
            if part not in _PARTS:
                raise InputError(f"There is no part {part!r}. Use {', '.join(_PARTS)}.")

    def by_angle(self) -> tuple[Floats, Floats, Bools]:
        """Each angle's strength, its damping ratio, and whether its target is in world space."""
        table = np.empty((len(OWNERS), 3))
        for joints, gains in (
            (tuple(range(h.BODY)), self),
            *((_PARTS[part], own) for part, own in self.parts.items()),
        ):
            table[np.isin(OWNERS, joints)] = gains.strength, gains.damping, gains.space == "world"
        return table[:, 0], table[:, 1], table[:, 2] > 0.0


def aid(balance: Balance, mass: float, size: float) -> tuple[Floats, Floats]:
    """The stiffness and the damping (6,) with which `balance` pulls the hips to the clip's."""
    if balance not in _AIDS:
        raise InputError(f"There is no balance {balance!r}. Use {', '.join(_AIDS)}.")
    rates = np.repeat(_AIDS[balance], (1, 1, 1, 3))
    inertias = mass * np.repeat((1.0, (_GYRATION * size) ** 2), 3)
    return inertias * rates**2, 2.0 * inertias * rates
