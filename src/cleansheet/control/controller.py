"""What a controller promises, after Faloutsos, van de Panne and Terzopoulos (2001)."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Protocol

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis.facing import Place

STEPS = 3
TICK = STEPS * STEP
"""Seconds between a controller's decisions."""


@dataclass(eq=False)
class Situation:
    """All that a controller is shown."""

    sim: Simulation
    goal: Place = ZERO
    """Where he should stand and face: the place that the set position's own frame is to be carried to."""
    elapsed: float = 0.0
    """Seconds for which the active controller has been in charge."""


class Controller(Protocol):
    """One skill. Subclass it, and write `name`, `preconditions` and `act` at least."""

    name: str

    @abstractmethod
    def preconditions(self, now: Situation) -> bool:
        """Whether it could take over from here."""

    def bid(self, now: Situation) -> float:
        """Its confidence that it is the one for the job, from 0 to 1. Asked if the preconditions hold."""
        return 0.5

    def commitment(self, now: Situation) -> float:
        """While it is in charge, the bid that another must beat to interrupt it. At 1 nobody is asked."""
        return 1.0

    def begin(self, now: Situation) -> None:
        """It has been put in charge."""
        return

    @abstractmethod
    def act(self, now: Situation) -> Floats:
        """Servo targets for the next `TICK`: (hinges,), or a row for each of its `STEPS`.

        To ask for a torque, add it to the targets divided by `now.sim.stiffness`.
        """

    def as_expected(self, now: Situation) -> bool:
        """Its expected performance: whether it is still on course. False reports its failure."""
        return True

    def postconditions(self, now: Situation) -> bool:
        """Whether it has done its job."""
        return False
