"""Picking up a loose ball: he stoops, and closes his hands on it."""

import math

import numpy as np

from cleansheet.control.balance_state import Posture
from cleansheet.control.controller import Controller, Situation
from cleansheet.control.standing import Legs
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.bake.script import pose
from cleansheet.keeper.simulated import reaching
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.keeper.simulated.reaching import UPPER_BODY
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints
from cleansheet.runtime.intent import FETCH, PICK_UP
from cleansheet.synthesis import facing

_OVERBALANCE = 0.1  # m at which he gives up, to catch himself
_STOOPED = joints.angles(
    pose(poses.SET, poses.SCOOPING_ARMS, spine_flexion=42, neck_flexion=-25, hip_flexion=110, knee=98)
)
_STOOP = (0.62, math.radians(52.0))  # the height of his centre of mass, and the pitch of his hips
_STOOPING, _CLOSING, _PATIENCE = 0.8, 0.35, 1.8  # s
_OPEN, _SQUEEZE = 0.1, -0.03  # m by which each palm is aimed wide of the ball, at first and at last
_INSISTENCE = 2.0  # times as far again as his arms lag that they are aimed
_SIDES = math.radians(88.0)  # from the back of the ball round to each palm
_ARMS = joints.select(poses.HOLDING_ARMS)


class PickUp(Controller):
    """His legs balance him by feedback, while inverse kinematics takes his palms to the ball."""

    name = "pick up"
    highest_bid = 0.5

    def __init__(self, planner: Planner, legs: Legs) -> None:
        self._planner, self._legs = planner, legs

    def preconditions(self, now: Situation) -> bool:
        if self._planner.action != PICK_UP or now.sim.holding:
            return False
        gait = self._legs.gait(now)
        return gait.risen and gait.swing is None and gait.overbalance == 0.0

    def bid(self, now: Situation) -> float:
        return 0.5

    def commitment(self, now: Situation) -> float:
        return 0.85

    def act(self, now: Situation) -> Floats:
        sim, gait = now.sim, self._legs.gait(now)
        if self._rising(now):
            return gait.act(self._legs.moving(now), None)
        athlete, (x, y, z) = self._planner.athlete, self._planner.point
        body, closed = athlete.pose(sim.qpos), vec.smoothstep((now.elapsed - _STOOPING) / _CLOSING)
        heading = self._planner.place(sim)[1]
        wide = np.outer(h.OUTWARD, facing.turned(vec.X, heading)) * (_OPEN + closed * (_SQUEEZE - _OPEN))
        grip = reaching.catching(body, (x, y, z), facing.turned((0.0, 0.4, -1.0), heading), wide, cup=_SIDES)
        angles = _STOOPED.copy()
        angles[:UPPER_BODY] = reaching.reach(athlete.build, body, sim.qpos, _STOOPED, grip)[0]
        angles[_ARMS] += _INSISTENCE * closed * (angles - sim.angles)[_ARMS]
        return gait.act(Posture(angles=angles, height=_STOOP[0] * sim.body.size, pitch=_STOOP[1]), None)

    def as_expected(self, now: Situation) -> bool:
        return now.elapsed < 2.0 * _PATIENCE and self._legs.gait(now).overbalance < _OVERBALANCE

    def postconditions(self, now: Situation) -> bool:
        return self._rising(now) and self._legs.gait(now).risen

    def _rising(self, now: Situation) -> bool:
        return now.sim.holding or self._planner.action not in (FETCH, PICK_UP) or now.elapsed > _PATIENCE
