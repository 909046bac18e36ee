"""The keeper's own simulated body as a puppet's. Nothing holds him up but his feet."""

import copy
from typing import Self

import numpy as np

from cleansheet.control.puppets.figure import SIDES, Figure
from cleansheet.control.puppets.limbs import TICK, Arm
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.physics import joints
from cleansheet.physics.body import STEP, build_body, to_clip
from cleansheet.physics.posing import settle
from cleansheet.physics.simulation import Simulation

_ARM_HINGES = ("shoulder_flexion", "shoulder_abduction", "elbow")


class KeeperBody:
    """He faces the viewer. Its members are those of `FlatBody`."""

    right = (1.0, 0.0, 0.0)
    ahead = (0.0, 0.0, 0.35)
    low, high = joints.LOWER, joints.UPPER

    def __init__(self, figure: Figure, angles: Floats) -> None:
        body = build_body(h.standard_skeleton())
        self.skeleton = h.without_fingers(body.skeleton)
        qpos = np.array([0.0, 2.0, 0.0, np.cos(figure.pitch / 2), np.sin(figure.pitch / 2), 0, 0, *angles])
        aloft = Simulation(body, qpos)
        sole = min(aloft.reading(f"{side}_{part}")[1] for side in SIDES for part in ("heel", "toe"))
        qpos[1] -= sole - self.skeleton.rest_transforms()[0][h.TOE[0], 1]
        self.simulation = Simulation(body, settle(body, qpos, angles), targets=angles)

    def step(self, targets: Floats) -> None:
        self.simulation.step(targets, steps=round(TICK / STEP))

    @property
    def angles(self) -> Floats:
        return self.simulation.angles

    @property
    def centre(self) -> Floats:
        return np.array(self.simulation.centre)

    @property
    def tilt(self) -> float:
        return float(-np.arcsin(np.clip(self.simulation.reading("hips_left")[1], -1.0, 1.0)))

    def foot(self, side: int) -> Floats:
        return self.simulation.reading(f"{SIDES[side]}_heel")

    def arms(self) -> list[Arm]:
        data, arms = self.simulation.data, []
        for side in SIDES:
            names = [f"{side}_{hinge}" for hinge in _ARM_HINGES]
            pivots, axes = np.swapaxes([(data.joint(n).xanchor, data.joint(n).xaxis) for n in names], 0, 1)
            hinges = np.array([joints.NAMES.index(name) for name in names])
            arms.append(Arm(hinges, pivots, axes, self.simulation.reading(f"{side}_palm")))
        return arms

    def frame(self) -> Floats:
        return self.simulation.qpos.copy()

    def clip(self, frames: Floats, name: str = "") -> Clip:
        return to_clip(self.simulation.body, frames, fps=1 / TICK, name=name)

    def copy(self) -> Self:
        twin = copy.copy(self)
        # A simulation lends out one copy at a time, so each is taken from a stand-in.
        twin.simulation = copy.copy(self.simulation).rehearsal()
        return twin
