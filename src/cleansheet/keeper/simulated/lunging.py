"""The body of a reflex save: it sways, sinks or rises, and tips toward the ball, under whole-body control.

For a wide ball the near foot steps out. The far leg then has all his weight and drives him across, until the
near foot lands beyond the capture point and stops him.
"""

import math

import numpy as np

from cleansheet.control.gait import Gait
from cleansheet.control.step_placement import Footprint, direction
from cleansheet.control.swing import Swing
from cleansheet.control.whole_body import WholeBody
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated.feedback import between
from cleansheet.motion.mass import GRAVITY
from cleansheet.synthesis.facing import Place

# For the standard body. All are a fit to open play.
_WITHIN_ARMS = 0.3  # m to the side within which the arms do it all
_FULL_STRETCH = 0.86  # m to the side for which he tips as far as he can
_FOLLOWING, _MOST_SHIFT = (
    0.53,
    0.28,
)  # the share of the rest of the way that his weight goes, and the most in m
_HEIGHTS = (0.1, 0.5, 1.0, 1.45, 2.0)  # m of ball, for the next five
_RISES = (-0.24, -0.18, -0.05, 0.02, 0.17)  # m that his weight goes up
_BOWS = (0.35, 0.15, -0.05, -0.15, -0.36)  # rad that his hips tip forward
_ROLLS = (0.15, 0.25, 0.3, 0.25, 0.12)  # rad that they tip toward a ball at full stretch
_STOOPS = (0.45, 0.15, 0.0, 0.0, 0.0)  # rad that his spine bends forward
_LEANS = (0.5, 0.5, 0.5, 0.45, 0.25)  # rad that it leans toward a ball at full stretch
_POSTURES = frozen(np.transpose([_RISES, _BOWS, _ROLLS, _STOOPS, _LEANS]))
_STRADDLING = 0.68  # the share of a rise that he gives up at full stretch, to keep his knees bent
_INSIDE = 0.18  # m inside a foot that the capture point is kept
_WORTH_A_STEP = 0.5  # the share of the way to that foot from which his weight needs a step
_SWINGS = 0.185, 0.225  # s, the least and the most that the foot is in the air
_NARROWEST, _WIDEST = 0.8, 1.08  # m between the feet after it
_STRIDE, _TOE_OUT = 0.45, 0.3  # m for which it is lifted, and rad that it turns out
_STEERING = 5.0  # how far beyond the capture point the pressure goes, per metre of its error
_LEG_REACH = 1.05  # m from his weight to a foot, at the most
_LIFT_RATE, _MOST_LIFT = 11.0, 0.7 * GRAVITY  # rad/s, and m/s²
_TIP_RATE = 9.0  # rad/s of the critically damped spring that his hips' tilt is seen to follow
_EASING = 0.15  # the share of the way back that his aims go in a tick
_COMMITTED = 0.04  # s before it lands, after which a step is not changed


class Lunge:
    """For one save. Points on the ground are complex, as in `step_placement`."""

    def __init__(self, gait: Gait) -> None:
        self._solver, self._size = WholeBody(gait.sim), gait.stride.size
        self._swing: Swing | None = None
        self._stepped = False
        self._place, self._left, self._across, self._height = vec.ZERO, 0.0, 0.0, gait.stance.height
        self._pitch, self._roll = gait.stance.pitch, 0.0
        self.bend = np.zeros(3)
        """The radians that he wants of his spine's hinges."""
        self.to_come = np.zeros(6)
        """How much further he expects his hips to go and to turn before the ball, in the world."""

    @property
    def stepping(self) -> bool:
        return self._swing is not None

    def aim(self, gait: Gait, place: Place, ball: Vec, left: float) -> None:
        """The ball will be there, in the frame of `place`, in `left` seconds."""
        size, way, y = self._size, math.copysign(1.0, ball[0]), ball[1] / self._size
        beyond = max(abs(ball[0]) / size - _WITHIN_ARMS, 0.0)
        rise, bow, roll, stoop, lean = between(
            _POSTURES, np.interp(y, _HEIGHTS, range(len(_HEIGHTS)))
        ).tolist()
        self._place, self._left = place, left
        self._across = way * size * min(_FOLLOWING * beyond, _MOST_SHIFT)
        stretch = way * min(beyond / (_FULL_STRETCH - _WITHIN_ARMS), 1.0)
        upright = 1.0 - _STRADDLING * abs(stretch)
        self._height = gait.stance.height + size * min(rise, upright * rise)
        self._pitch = gait.stance.pitch + max(bow, upright * bow)
        self._roll, self.bend = stretch * roll, np.array([stoop, stretch * lean, 0.0])
        self._foresee(gait)

    def recover(self, gait: Gait) -> None:
        """The ball has come, and he makes for his usual posture between his feet."""
        self._across = self._local(0.5 * (gait.feet[0].middle + gait.feet[1].middle)).imag
        self._left, self._stepped = math.inf, True
        self._height += _EASING * (gait.stance.height - self._height)
        self._pitch += _EASING * (gait.stance.pitch - self._pitch)
        self._roll *= 1.0 - _EASING

    def act(self, gait: Gait, posture: Floats) -> Floats:
        """A tick's servo targets. `posture` is the angles that the upper body is being given."""
        if self._swing and self._swing.has_landed(gait):
            self._swing = None
        wanted = self._wanted_capture(gait)
        if not self._stepped and all(gait.grounded):
            self._step(gait, wanted)
        aims, feet = [gait.planted(side) for side in (0, 1)], list(gait.feet)
        if swing := self._swing:
            pressure = self._drive(gait, swing)
            aims[swing.side], feet[swing.side] = swing.advance(), swing.end
        else:
            right, left = (self._local(foot.middle).imag for foot in gait.feet[::-1])
            inside = min(_INSIDE * self._size, 0.5 * (left - right))
            middle = self._local(0.5 * (gait.feet[0].middle + gait.feet[1].middle)).real
            goal = self._world(
                complex(middle + gait.weight, vec.clamp(wanted, right + inside, left - inside))
            )
            pressure = gait.on_both(gait.capture + _STEERING * (gait.capture - goal))
        spread = max(abs(foot.middle - gait.centre) for foot in feet)
        height = min(self._height, math.sqrt(max((_LEG_REACH * self._size) ** 2 - spread**2, 0.0)))
        lift = _LIFT_RATE * (_LIFT_RATE * (height - gait.height) - 2.0 * gait.climb)
        lift = vec.clamp(lift, -_MOST_LIFT * (0.5 if swing else 1.0), _MOST_LIFT)
        push = (gait.centre - pressure) * gait.rate**2 * (1.0 + lift / GRAVITY)
        hips = self._place[1], self._pitch, 0.0
        return self._solver.targets((push.imag, lift, push.real), hips, np.array(aims), posture, self._roll)

    def _wanted_capture(self, gait: Gait) -> float:
        """How far across it must be held, to draw his weight to its place in time."""
        lack = self._across - self._local(gait.centre).imag
        return self._across + lack / math.expm1(gait.rate * max(self._left, 0.15))

    def _step(self, gait: Gait, wanted: float) -> None:
        """Lift the near foot, if his weight has far to go and a step can still stop it."""
        side, way = int(self._across < 0.0), math.copysign(1.0, self._across)
        near, far = (way * self._local(gait.feet[each].middle).imag for each in (side, 1 - side))
        lever = way * self._local(gait.capture).imag - far
        pace, room = math.sqrt(self._size), (_WIDEST - _INSIDE) * self._size
        safe = 0.0 < lever * math.exp(gait.rate * pace * _SWINGS[0]) < room
        if safe and way * self._across > _WORTH_A_STEP * near:
            duration = math.log(vec.clamp(way * wanted - far, lever, room) / lever) / gait.rate
            duration = vec.clamp(duration, pace * _SWINGS[0], pace * _SWINGS[1])
            foot, out = gait.feet[side], 1j * way * direction(self._place[1])
            step = Footprint(foot.middle + _STRIDE * self._size * out, foot.heading + way * _TOE_OUT)
            self._swing, self._stepped = Swing(gait, side, step, gait.capture, duration), True

    def _drive(self, gait: Gait, swing: Swing) -> complex:
        """The pressure on the far foot. The near one makes for where that will leave the capture point."""
        stand, left = gait.feet[1 - swing.side], swing.duration - swing.elapsed
        ahead, way = direction(self._place[1]), 1.0 - 2.0 * swing.side
        along = ((gait.capture - stand.middle) / ahead).real
        pressure = gait.on_one(1 - swing.side, stand.middle + ahead * (along + 2.0 * (along - gait.weight)))
        if left > _COMMITTED:
            capture = pressure + (gait.capture - pressure) * math.exp(gait.rate * left)
            step = (capture - stand.middle) / ahead + complex(-gait.weight, way * _INSIDE * self._size)
            step = complex(step.real, way * max(way * step.imag, _NARROWEST * self._size))
            step *= min(_WIDEST * self._size / abs(step), 1.0)
            swing.end = Footprint(stand.middle + ahead * step, swing.aim.heading)
        return pressure

    def _foresee(self, gait: Gait) -> None:
        left, sim, ahead = self._left, gait.sim, direction(self._place[1])
        centre, speed = self._local(gait.centre).imag, (gait.velocity / ahead).imag
        growth, drift = math.cosh(gait.rate * left), speed / gait.rate * math.sinh(gait.rate * left)
        ends = [
            centre + (centre - self._local(foot.middle).imag) * (growth - 1.0) + drift for foot in gait.feet
        ]
        across = 1j * ahead * (vec.clamp(self._across, min(ends), max(ends)) - centre)
        rise = (self._height - gait.height) * _followed(_LIFT_RATE * left)
        roll = self._roll + math.asin(sim.reading("hips_left")[1])
        pitch = self._pitch + math.asin(sim.reading("hips_forward")[1])
        turn = ahead * complex(-roll, pitch) * _followed(_TIP_RATE * left)
        self.to_come = np.array([across.imag, rise, across.real, turn.imag, 0.0, turn.real])

    def _local(self, point: complex) -> complex:
        x, heading, z = self._place
        return (point - complex(z, x)) / direction(heading)

    def _world(self, point: complex) -> complex:
        x, heading, z = self._place
        return complex(z, x) + point * direction(heading)


def _followed(phase: float) -> float:
    """The share of its way that a critically damped spring has gone from rest."""
    return 1.0 - (1.0 + phase) * math.exp(-phase)
