"""Controllers that each do one thing with a simulated body, and a supervisor that chooses among them."""

from cleansheet.control.controller import TICK, Controller, Situation
from cleansheet.control.supervisor import Supervisor

__all__ = ["TICK", "Controller", "Situation", "Supervisor"]
