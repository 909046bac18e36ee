"""Going for a rebound: he steps up behind a loose ball, stoops, and closes his hands on it."""

import math

import numpy as np

from cleansheet.control.controller import Controller, Situation
from cleansheet.control.poise import Posture
from cleansheet.control.standing import Legs
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.bake import poses
from cleansheet.keeper.bake.script import pose
from cleansheet.keeper.simulated import reaching
from cleansheet.keeper.simulated.reaching import UPPER_BODY
from cleansheet.keeper.simulated.tactics import Tactics
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_WORTH_A_WALK = 2.5  # m. He cannot run.
_DEPTH, _NEAR_ENOUGH = 0.38, 0.1  # m in front of him that a ball is picked up, give or take
_AT_REST = 0.02  # m from where it will stop
_STOOPED = joints.angles(
    pose(poses.SET, poses.SCOOPING_ARMS, spine_flexion=42, neck_flexion=-25, hip_flexion=110, knee=98)
)
_STOOP = (0.62, math.radians(52.0))  # the height of his centre of mass, and the pitch of his hips
_STOOPING, _CLOSING, _PATIENCE = 0.8, 0.35, 1.8  # s
_OPEN, _SQUEEZE = 0.1, -0.03  # m by which each palm is aimed wide of the ball, at first and at last
_INSISTENCE = 2.0  # times as far again as his arms lag that they are aimed
_SIDES = math.radians(88.0)  # from the back of the ball round to each palm
_ARMS = joints.select(poses.HOLDING_ARMS)


def behind(rest: Vec, place: Place, size: float) -> Place | None:
    """Where to stand to pick up a ball at `rest`, or None if it is too far from his `place`."""
    x, heading, z = place
    distance = math.hypot(rest[0] - x, rest[2] - z)
    if distance > _WORTH_A_WALK:
        return None
    if distance > 2.0 * _DEPTH * size:
        heading = math.atan2(rest[0] - x, rest[2] - z)
    return facing.aligning((0.0, 0.0, _DEPTH * size), (rest[0], heading, rest[2]))


class PickUp(Controller):
    """His legs balance him by feedback, while inverse kinematics takes his palms to the ball."""

    name = "pick up"

    def __init__(self, tactics: Tactics, legs: Legs) -> None:
        self._tactics, self._legs = tactics, legs

    def preconditions(self, now: Situation) -> bool:
        ball = self._ball(now.sim)
        if ball is None:
            return False
        gait, size = self._legs.gait(now), now.sim.body.size
        x, _, z = facing.to_local(self._tactics.place(now.sim), ball)
        near = math.hypot(x, z - _DEPTH * size) < _NEAR_ENOUGH * size
        return near and gait.risen and gait.swing is None and gait.overbalance == 0.0

    def bid(self, now: Situation) -> float:
        return 0.5

    def commitment(self, now: Situation) -> float:
        return 0.85

    def act(self, now: Situation) -> Floats:
        sim, gait, reading = now.sim, self._legs.gait(now), self._tactics.reading
        if self._rising(now) or reading is None:
            return gait.act(self._legs.moving(now), None)
        athlete, (x, y, z) = self._tactics.athlete, reading.path[0, 0].tolist()
        body, closed = athlete.pose(sim.qpos), vec.smoothstep((now.elapsed - _STOOPING) / _CLOSING)
        heading = self._tactics.place(sim)[1]
        wide = np.outer(h.OUTWARD, facing.turned(vec.X, heading)) * (_OPEN + closed * (_SQUEEZE - _OPEN))
        grip = reaching.catching(body, (x, y, z), facing.turned((0.0, 0.4, -1.0), heading), wide, cup=_SIDES)
        angles = _STOOPED.copy()
        angles[:UPPER_BODY] = reaching.reach(athlete.build, body, sim.qpos, _STOOPED, grip)[0]
        angles[_ARMS] += _INSISTENCE * closed * (angles - sim.angles)[_ARMS]
        return gait.act(Posture(angles=angles, height=_STOOP[0] * sim.body.size, pitch=_STOOP[1]), None)

    def as_expected(self, now: Situation) -> bool:
        return now.elapsed < 2.0 * _PATIENCE and self._legs.gait(now).overbalance < _NEAR_ENOUGH

    def postconditions(self, now: Situation) -> bool:
        return self._rising(now) and self._legs.gait(now).risen

    def _rising(self, now: Situation) -> bool:
        reading = self._tactics.reading
        return now.sim.holding or reading is None or not reading.loose or now.elapsed > _PATIENCE

    def _ball(self, sim: Simulation) -> Vec | None:
        """A loose ball that has come to rest."""
        reading = self._tactics.reading
        if reading is None or not reading.loose or sim.holding:
            return None
        (x, y, z), rest = reading.path[0, 0].tolist(), reading.path[-1, 0]
        return (x, y, z) if math.dist((x, y, z), rest) < _AT_REST else None
