"""The way that a runner means to go, and the style of step that suits it.

Lengths and times are the standard body's. The figures are a fit, for quickness without a slip or a fall.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from cleansheet.control import step_placement as f
from cleansheet.control.controller import TICK
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel

SHUFFLE, JOG, BACK_PEDAL = 1.7, 2.8, 1.5  # m/s

_ACCELERATION, _BRAKING, _HOMING = 2.8, 3.37, 2.8  # m/s², m/s², and m/s for each of the last metres
_TURN, _AIMING, _TURNING = 1.3, 1.68, 0.248  # rad/s, that for each rad to go, and the share of it in a tick
_IN_STYLE = 1.14  # times its share of top speed that a style counts
_CRABBING = 1.03  # m/s to his side, beyond which he does not turn away from a jog
_TETHER = 1.44  # m/s
_WEAKENING = 1.5  # the power of his strength by which a weaker body is slower
_FORWARD = 0.8  # rad from straight ahead within which he is jogging
_TURNING_COST, _WORTH_IT = 0.5, 0.2  # s that a radian of turning loses him, and that he must gain in all
_LAST_STRIDE, _TURNS_BACK = 0.8, 1.3  # m from the end at which he turns back, and more for each radian


class Style(NamedTuple):
    period: float
    """From one footfall to the next."""
    flight: float
    """Between them. If it is negative, both feet are down for that long."""
    width: float
    ahead: float
    """From his weight to a foot, halfway through its stance."""
    lift: float
    """Of a swinging foot."""
    height: float
    pitch: float
    splay: float
    """Those three are shares of the stance's."""
    heel: float
    """Radians that a shin leans before the heel rises."""
    pad: float
    """How far the pressure is behind the toe, in half soles."""
    urge: float
    """As `footfalls.Weights.velocity`."""
    jog: float
    """How far his arms are down and pumping."""


# fmt: off
_STYLES = np.array([
    [0.239, -0.068, 0.281, -0.009, 0.075, 1.004, 0.9, 1.0, 0.59,  0.88, 0.171, 0.0],  # on the spot
    [0.200,  0.080, 0.252,  0.033, 0.084, 1.013, 0.8, 0.7, 0.60,  1.08, 0.086, 0.0],  # sideways
    [0.293,  0.087, 0.108, -0.045, 0.125, 1.079, 0.4, 0.3, 0.34, -0.42, 0.035, 1.0],  # forward
    [0.238,  0.028, 0.175,  0.048, 0.091, 1.037, 0.8, 0.5, 0.69,  0.19, 0.096, 0.0]])  # back
# fmt: on

Outlook = tuple[complex, complex, float, float, float, float]
"""His way, velocity and heading, the turn that he has yet to make, and his pace and vigour."""


class Course:
    """Points on the ground are complex numbers, as in `step_placement`."""

    def __init__(self, heading: float, velocity: complex, size: float, strength: float) -> None:
        self._vigour = min(strength, 1.0) ** _WEAKENING
        self.heading, self.turn, self.velocity = heading, 0.0, velocity
        self._size, self._pace, self._aim, self._jogs = size, math.sqrt(size), heading, False

    def advance(self, way: complex, heading: float, actual: complex) -> None:
        """One tick along `way`, to end with that `heading`. He faces his way if that is quicker.

        The velocity that he means to have keeps near his `actual` one.
        """
        distance, bearing = abs(way) / self._size, cmath.phase(way)
        there, back = (abs(f.turn_between(one, bearing)) for one in (self.heading, heading))
        gain = distance * (1.0 / _top(way, heading) - 1.0 / JOG) - _TURNING_COST * (there + back)
        self._jogs = (self._jogs or gain > _WORTH_IT) and distance > _LAST_STRIDE + _TURNS_BACK * back
        self._aim = bearing if self._jogs else heading
        speed, going = abs(self.velocity) / self._pace, cmath.phase(self.velocity)
        if speed > _CRABBING and abs(f.turn_between(self.heading, going)) < _FORWARD:
            self._aim = going + f.within(f.turn_between(going, self._aim), math.asin(_CRABBING / speed))
        wanted = f.within(_AIMING * f.turn_between(self.heading, self._aim), _TURN) / self._pace
        self.turn += _TURNING * (wanted - self.turn)
        self.heading += TICK * self.turn
        self.velocity = _toward(way, self.velocity, self.heading, TICK, self._pace, self._vigour)
        self.velocity = actual + (self.velocity - actual) / max(abs(self.velocity - actual) / _TETHER, 1.0)

    def outlook(self, way: complex) -> Outlook:
        """For `foresee`."""
        turn = f.turn_between(self.heading, self._aim)
        return way, self.velocity, self.heading, turn, self._pace, self._vigour

    def stopping(self) -> complex:
        """How far he goes if he brakes as hard as he can."""
        return self.velocity * abs(self.velocity) / (2.0 * _ACCELERATION)

    def style(self) -> Style:
        own = self.velocity / (f.direction(self.heading) * self._pace)
        shares = own.imag / SHUFFLE, own.real / (JOG if own.real > 0.0 else BACK_PEDAL)
        across, along = (min(_IN_STYLE * abs(share), 1.0) for share in shares)
        style = _STYLES[0] + along * (_STYLES[2 if own.real > 0.0 else 3] - _STYLES[0])
        return Style(*(style + across * (_STYLES[1] - style)).tolist())  # Or one leg would meet the other.


@kernel
def foresee(outlook: Outlook, times: Floats) -> list[tuple[complex, float]]:
    """His velocity and heading so many seconds on."""
    (way, velocity, facing, turn, pace, vigour), clock, found = outlook, 0.0, []
    for time in times:
        most, half = time * _TURN / pace, 0.5 * (time - clock)
        heading = facing + vec.clamp(turn, -most, most)
        for _ in range(2):
            before, velocity = velocity, _toward(way, velocity, heading, half, pace, vigour)
            way -= 0.5 * half * (before + velocity)
        found.append((velocity, heading))
        clock = time
    return found


@kernel
def _top(way: complex, heading: float) -> float:
    """The standard body's speed."""
    own = cmath.rect(1.0, cmath.phase(way) - heading)
    return 1.0 / math.hypot(own.imag / SHUFFLE, own.real / (JOG if own.real > 0.0 else BACK_PEDAL))


@kernel
def _toward(
    way: complex, velocity: complex, heading: float, seconds: float, pace: float, vigour: float
) -> complex:
    lag = _BRAKING * pace / _HOMING
    speed = min(vigour * pace * _top(way, heading), math.sqrt(2.0 * _BRAKING * abs(way) + lag**2) - lag)
    change = cmath.rect(speed, cmath.phase(way)) - velocity
    return velocity + change * min(vigour * _ACCELERATION * seconds / max(abs(change), 1e-9), 1.0)
