"""The leg block: no time to get down, so he throws out a foot."""

import numpy as np

from cleansheet.control.controller import Controller, Situation
from cleansheet.control.routine import Routine, rows_at
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.bake.script import pose
from cleansheet.keeper.simulated.planner import Planner
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.runtime.intent import BLOCK, LEG_BLOCK

_ARMS_WIDE = pose(poses.SET, shoulder_flexion=15, shoulder_abduction=45, elbow=25, pronation=-50)


def _legs(*degrees: float) -> Floats:
    names = (*poses.LEFT_LEG, "left_ankle_inversion", *poses.RIGHT_LEG)
    return joints.angles(pose(_ARMS_WIDE, dict(zip(names, degrees, strict=True))))


# To his left: the foot lifts, goes out and comes down. Each leg's row is the hip's flexion, abduction and
# rotation, the knee and the ankle. They were found with `physics.optimiser`, to end in balance with no skid.
_TIMES = np.array([0.09, 0.2, 0.33, 0.45])
# fmt: off
_NEAR = np.array([
    _legs(91, 34, -12, 79, 34, -4,    68, 33,  -6, 58, 14),
    _legs(68, 43,   2, 56, 34, -2,    72, 32,   1, 72, 14),
    _legs(64, 45,   4, 57, 16,  7,    70, 45,   8, 73,  9),
    _legs(67, 43,   2, 50,  9, 14,    66, 40,  -4, 67, 15)])
_FAR = np.array([
    _legs(88, 36,  -8, 78, 34, -7,    62, 36, -11, 58, 14),
    _legs(60, 45,  -2, 46, 29, -3,    71, 36,   3, 64, 10),
    _legs(55, 45,  -6, 31, 17, 17,    81, 45,   5, 74, -2),
    _legs(53, 41, -13, 48, 10, 22,    68, 37,  -1, 66,  6)])
# fmt: on
_HEELS = (0.68, 0.98)  # m to the side, where each puts his heel
# A foot that has less time than it needs is sent further, and so faster. These three are a fit to open play.
_OUT_BY, _KICK = 0.23, 3.0  # s, and m further for each second less
_FURTHEST = 1.5  # times the way from the near block to the far one
_SHIN = 0.08  # m inside it that the ball should come


class LegBlock(Controller):
    """It outbids a save that would come too late. The footing controllers catch him afterwards."""

    name = "leg block"

    def __init__(self, planner: Planner) -> None:
        self._planner = planner

    def preconditions(self, now: Situation) -> bool:
        planner = self._planner
        return (
            planner.action == BLOCK
            and bool(planner.plan)
            and not planner.begun
            and bool(now.sim.foot_forces.any())
        )

    def bid(self, now: Situation) -> float:
        return 0.95

    def begin(self, now: Situation) -> None:
        planner, x = self._planner, self._planner.point[0] / now.sim.body.size
        assert planner.plan
        heel = abs(x) + _SHIN + _KICK * max(_OUT_BY - planner.plan.meeting + now.sim.time, 0.0)
        share = vec.clamp((heel - _HEELS[0]) / (_HEELS[1] - _HEELS[0]), 0.0, _FURTHEST)
        routine = Routine(_TIMES, _NEAR + share * (_FAR - _NEAR))
        self._targets = (routine if x > 0.0 else routine.mirrored()).targets(now.sim)
        planner.begun = True
        planner.choice = LEG_BLOCK, int(np.sign(x)), now.sim.time

    def act(self, now: Situation) -> Floats:
        return rows_at(self._targets, now.elapsed)

    def postconditions(self, now: Situation) -> bool:
        done = now.elapsed > (len(self._targets) - 0.5) * STEP
        if done:
            self._planner.finish()
        return done
