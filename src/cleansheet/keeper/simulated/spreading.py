"""The spread: he drops, throws one leg wide, and holds out his arms. Then he hops up.

Lengths and times are the standard body's. The figures are a fit, for width without a fall.
"""

import math

import numpy as np

from cleansheet.control import step_placement as f
from cleansheet.control.controller import Controller, Situation
from cleansheet.control.routine import mirrored, present_targets
from cleansheet.control.standing import Legs
from cleansheet.control.swing import RunningSwing
from cleansheet.control.whole_body import Priorities, WholeBody
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import poses
from cleansheet.keeper.bake.script import pose
from cleansheet.keeper.simulated.reaching import SPINE, UPPER_BODY
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints

SPREADING = 0.3
"""Seconds in which he is down."""

# To his left. Each pair is for the left foot and the right.
_FEET = (0.07 + 0.67j, -0.06 - 0.5j)  # m from where his weight will stop: forward, and to his left
_TURNED = (0.32, -0.2)  # rad
_BIG = joints.angles(
    pose(
        poses.SET,
        dict(spine_flexion=-6, neck_flexion=-10, shoulder_flexion=25, shoulder_abduction=52, elbow=14),
        dict(shoulder_rotation=45, pronation=-40, wrist_extension=5),
    )
)
_HEIGHT, _PITCH = 0.55, 0.46  # m of his centre of mass, and rad of his hips
_DROP, _STAYS, _PUSH, _HOP, _LANDING = 0.19, 0.6, 0.165, 0.2, 0.2  # s
_SPRING = 1.3  # m/s at which he leaves the ground
_FORESIGHT, _STEERING = 0.345, 1.9  # s that his balance looks ahead, and its gain
_BRAKING = 0.18  # s of his speed by which his feet land ahead of him
_CATCHING = 0.23  # and the same for the feet of the hop
_SINKING = 15.0  # rad/s
_LIFT, _HEEL = 0.068, 0.67  # m, and rad that a shin leans before its heel rises
_EASING = 0.2  # the share of the way to a new posture that he goes in a tick
_SLOW, _NEARLY_DOWN = 0.6, 0.03  # m/s, and m that a foot is up, from which he can begin
_UNSTEADY, _TOPPLED = 0.03, 0.3  # m of overbalance
_PRIORITIES = Priorities(
    centre=(4.9, 6.6, 4.9), hips=(0.26, 0.2, 0.26), swing=3.0, most_pull=80.0, sole=0.016, twist=0.3
)


class Spread(Controller):
    """He stays on his feet throughout."""

    name = "spread"
    highest_bid = 0.93

    def __init__(self, legs: Legs) -> None:
        self._legs = legs
        self.wanted: tuple[int, float] | None = None
        """The side whose leg goes out, and the heading."""

    def preconditions(self, now: Situation) -> bool:
        if self.wanted is None:
            return False
        gait = self._legs.gait(now)
        return gait.risen and abs(gait.velocity) < _SLOW and max(map(min, gait.lifts)) < _NEARLY_DOWN

    def bid(self, now: Situation) -> float:
        return self.highest_bid

    def begin(self, now: Situation) -> None:
        assert self.wanted
        gait, size, (side, heading) = self._legs.gait(now), now.sim.body.size, self.wanted
        self._heading = gait.heading + f.within(f.turn_between(gait.heading, heading), 0.3)
        self._solver, self._angles = WholeBody(now.sim, _PRIORITIES), present_targets(now.sim)
        self._big, self._pace, self._hopped = mirrored(_BIG) if side else _BIG, math.sqrt(size), False
        stop, out = gait.centre + gait.velocity * self._pace * (_DROP + _BRAKING), h.OUTWARD[side]
        self._swings = [RunningSwing(gait, 0), RunningSwing(gait, 1)]
        for foot, off, turn in zip((side, 1 - side), _FEET, _TURNED, strict=True):
            middle = stop + f.direction(self._heading) * size * complex(off.real, out * off.imag)
            self._swings[foot].end = f.Footprint(middle, self._heading + out * turn - gait.stride.splay(foot))
        self._lands, self._rises = gait.time + self._pace * _DROP, self._pace * (_DROP + _STAYS)

    def act(self, now: Situation) -> Floats:
        gait, size = self._legs.gait(now), now.sim.body.size
        if gait.overbalance > _UNSTEADY and now.elapsed > self._pace * SPREADING:
            self._rises = min(self._rises, now.elapsed)  # The hop will put his feet under him.
        clock = (now.elapsed - self._rises) / self._pace
        if clock > _PUSH and not self._hopped:
            stop = gait.centre + gait.velocity * self._pace * (_HOP + _CATCHING)
            place = gait.stance_under(stop, self._heading)
            self._swings = [RunningSwing(gait, 0), RunningSwing(gait, 1)]
            self._swings[0].end, self._swings[1].end = gait.stride.marks(place, self._heading)
            self._hopped, self._lands = True, gait.time + self._pace * _HOP
        self._angles = self._angles + _EASING * (
            (self._big if clock < 0.0 else gait.stance.angles) - self._angles
        )
        rises = [gait.shin(side) - _HEEL for side in (0, 1)]
        if gait.time < self._lands:
            push, lift = 0j, -GRAVITY
            aims = [
                one.advance(gait.time, self._lands, size * _LIFT, max(rise, 0.0), 0.0)
                for one, rise in zip(self._swings, rises, strict=True)
            ]
        else:
            height, rate = gait.stance.height if self._hopped else size * _HEIGHT, _SINKING / self._pace
            lift = rate * (rate * (height - gait.height) - 2.0 * gait.climb)
            if 0.0 < clock <= _PUSH:
                lift = _SPRING / _PUSH
            lift = vec.clamp(lift, -0.8 * GRAVITY, 1.5 * GRAVITY)
            (left, _), (right, _) = gait.pads
            coming = gait.centre + _FORESIGHT * self._pace * gait.velocity
            rest = left + vec.clamp(f.share_along(left, right, coming), 0.33, 0.67) * (right - left)
            pressure = gait.on_both(coming + _STEERING * (coming - rest))
            push = gait.push_from(pressure, lift)
            aims = [gait.planted(side, max(rise, 0.0)) for side, rise in enumerate(rises)]
        pitch = _PITCH if clock < 0.0 else gait.stance.pitch
        targets = self._solver.targets(
            (push.imag, lift, push.real), (self._heading, pitch, 0.0), np.array(aims), self._angles
        )
        targets[:, SPINE:UPPER_BODY] = self._angles[SPINE:UPPER_BODY]
        return targets

    def as_expected(self, now: Situation) -> bool:
        gait = self._legs.gait(now)
        return gait.time < self._lands + SPREADING or gait.overbalance < _TOPPLED

    def postconditions(self, now: Situation) -> bool:
        return self._hopped and now.sim.time > self._lands + self._pace * _LANDING
