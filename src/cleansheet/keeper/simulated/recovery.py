"""Leave a body to the footing controllers until it is back in the set position, and say how that went."""

import math
from dataclasses import dataclass

import numpy as np

from cleansheet.control.controller import TICK, Situation
from cleansheet.control.supervisor import Supervisor
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO
from cleansheet.keeper.simulated.balance_controllers import skills
from cleansheet.motion.clip import Clip
from cleansheet.physics.body import to_clip
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis.facing import Place, wrapped

_FACING = math.radians(20.0)
_SETTLED = 0.6  # s of unbroken balance


@dataclass(frozen=True, eq=False, kw_only=True)
class Recovery:
    """Times are in seconds from the start, and infinite for what never came about."""

    controllers: tuple[str, ...]
    """Those that were in charge, in order."""
    facing: float
    """When he was up for good, with his hips within 20° of the goal's heading."""
    settled: float
    """When he was back on his marks."""
    hit_head: bool
    """Whether it touched the ground in a fall."""
    clip: Clip


def recover(sim: Simulation, set_qpos: Floats, *, goal: Place = ZERO, seconds: float = 15.0) -> Recovery:
    """Step `sim` for `seconds` at most."""
    controllers = skills(sim.body, set_qpos)
    supervisor, now, poses = Supervisor(controllers), Situation(sim, goal), [sim.qpos.copy()]
    names: list[str] = []
    facing = settled = math.inf
    hit_head = False
    for tick in range(1, round(seconds / TICK) + 1):
        supervisor.step(now)
        poses.append(sim.qpos.copy())
        gait, name = controllers[0].legs.gait(now), supervisor.active.name if supervisor.active else ""
        if names[-1:] != [name]:
            names.append(name)
        if name == "fall":
            facing, hit_head = math.inf, hit_head or "head" in sim.grounded()
        elif gait.risen and abs(wrapped(gait.heading - goal[1])) < _FACING:
            facing = min(facing, tick * TICK)
        if name == "balance" and now.elapsed > _SETTLED:
            settled = tick * TICK - now.elapsed
            break
    clip = to_clip(sim.body, np.array(poses), fps=1.0 / TICK)
    return Recovery(controllers=tuple(names), facing=facing, settled=settled, hit_head=hit_head, clip=clip)
