"""Controllers that each do one thing with a simulated body, and a supervisor that chooses among them."""

from typing import TYPE_CHECKING

from cleansheet import lazy
from cleansheet.control.controller import TICK, Controller, Situation
from cleansheet.control.supervisor import Supervisor

if TYPE_CHECKING:
    from cleansheet.control.reactions import Reactor

__all__ = ["TICK", "Controller", "Reactor", "Situation", "Supervisor"]

lazy.export(__name__, {"reactions": ("Reactor",)})
