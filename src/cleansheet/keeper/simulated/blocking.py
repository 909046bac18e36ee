"""The leg block: no time to get down, so he throws out a foot."""

from dataclasses import replace

import numpy as np

from cleansheet.control.controller import TICK, Controller, Situation
from cleansheet.control.routine import Routine, rows_at
from cleansheet.football.flight import crossing
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.bake import poses
from cleansheet.keeper.bake.script import pose
from cleansheet.keeper.engine import PATH_STEP
from cleansheet.keeper.simulated.tactics import Tactics
from cleansheet.keeper.warp.planning import seen_from
from cleansheet.physics import joints
from cleansheet.physics.body import STEP

_CLOSE_RANGE, _TOO_LATE = 0.45, 0.17  # s: with less time, and his hands later than this, he uses a leg
_ACROSS, _HIGHEST, _DEPTH = (0.45, 1.1), 0.5, 0.15  # m to the side, up and in front, where a leg meets a ball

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
_SHIN = 0.08  # m inside it that the ball should come


class LegBlock(Controller):
    """It outbids a save that would come too late. The footing controllers catch him afterwards."""

    name = "leg block"

    def __init__(self, tactics: Tactics) -> None:
        self._tactics = tactics

    def preconditions(self, now: Situation) -> bool:
        plan, tactics = self._tactics.plan, self._tactics
        if plan is None or tactics.begun or plan.start > now.sim.time + TICK or not now.sim.foot_forces.any():
            return False
        time, (x, y, _) = plan.meeting - plan.start, self._ball()
        late = tactics.athlete.moves.contacts[plan.move] - time
        return time < _CLOSE_RANGE and late > _TOO_LATE and _ACROSS[0] < abs(x) < _ACROSS[1] and y < _HIGHEST

    def bid(self, now: Situation) -> float:
        return 0.95

    def begin(self, now: Situation) -> None:
        tactics, x = self._tactics, self._ball()[0]
        assert tactics.decision
        routine = Routine(_TIMES, _NEAR + np.interp(abs(x) + _SHIN, _HEELS, (0.0, 1.0)) * (_FAR - _NEAR))
        self._targets = (routine if x > 0.0 else routine.mirrored()).targets(now.sim)
        tactics.begun = True
        tactics.decision = replace(tactics.decision, clip="leg_block", side=int(np.sign(x)))

    def act(self, now: Situation) -> Floats:
        return rows_at(self._targets, now.elapsed)

    def postconditions(self, now: Situation) -> bool:
        done = now.elapsed > (len(self._targets) - 0.5) * STEP
        if done:
            self._tactics.finish()
        return done

    def _ball(self) -> Vec:
        """Where it will pass his legs, for a keeper of the standard size."""
        plan, path, size = self._tactics.plan, self._tactics.path, self._tactics.athlete.body.size
        assert plan and path is not None
        x, y, z = crossing(seen_from(plan.place, path), PATH_STEP, _DEPTH * size)[1]
        return x / size, y / size, z / size
