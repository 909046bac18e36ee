"""Quick feet: a side shuffle, a jog and a back-pedal, with flight between the steps.

The feet keep to a timetable. `footfalls` says where each must land, and how the one that is down must push.
Lengths and times are the standard body's, and the figures are a fit, as those of `course` are.
"""

import cmath
import math

import numpy as np

from cleansheet.control import footfalls
from cleansheet.control import step_placement as f
from cleansheet.control.balance_state import BalanceState
from cleansheet.control.controller import TICK
from cleansheet.control.course import JOG, Course, Outlook, Style, foresee
from cleansheet.control.footfalls import COUNT, DOWN, NEXT, OFF_X, OFF_Z, UP, VELOCITY_X, VELOCITY_Z, X, Z
from cleansheet.control.routine import present_targets
from cleansheet.control.step_placement import Pair
from cleansheet.control.swing import RunningSwing
from cleansheet.control.whole_body import POSTURE_RATE, Priorities, WholeBody
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.physics import joints

_PRIORITIES = Priorities(
    centre=(10.7, 7.07, 10.7),
    hips=(0.517, 0.213, 0.517),
    hips_rate=10.7,
    swing=6.3,
    most_pull=120.0,
    sole=0.03,
    twist=0.155,
)
_RAMP, _PUSH, _PRESSURE = 0.0382, 9.5e-05, 6.69  # as `footfalls.Weights`
_FIRST_STEP = (0.181, 0.7)  # the share of a period that it takes, straight ahead and sideways
_COMMITTED = 0.14  # s before it lands, after which a step is not changed
_REACH, _SIDE_REACH = 0.342, 0.461  # m: the most from his weight to a foot, ahead and across
_GAP = 0.142  # m, the least across between the feet
_ON_MARK = (0.0419, 0.414)  # m ahead and across, within which a foot goes to its mark instead
_ARRIVING = 0.325  # m from the goal within which it may
_TRIMMING, _FORGETTING = 0.121, 1.11  # 1/s
_TOE_DIP, _DANGLE = 0.03, 0.39  # rad of any foot, and more of one that swings in a jog
_EASING = 0.12  # the share of the way to a new posture that he goes in a tick
_JOGGING = joints.angles(
    dict(shoulder_flexion=-42, shoulder_abduction=-5, elbow=8, pronation=-25, wrist_extension=-20)
    | dict(neck_flexion=22, spine_flexion=-4)
)
_ARMS = joints.angles(
    dict(left_shoulder_flexion=-40, right_shoulder_flexion=40, left_elbow=-12, right_elbow=12)
)
_ARMS_LEAD, _TRUNK = 0.39, cmath.rect(0.21, -0.17)  # rad by which they lead the legs; and the trunk's twist
_HEAD = joints.select(["neck_flexion", "neck_lean", "neck_twist"])
_TWIST, _NECK = joints.NAMES.index("spine_twist"), joints.NAMES.index("neck_twist")


class Running:
    """One run, from both feet on the ground. `state` must be up to date at every tick."""

    def __init__(self, state: BalanceState, marks: Pair) -> None:
        self._state, self._size, self._pace = state, state.sim.body.size, math.sqrt(state.sim.body.size)
        self._solver, self._angles = WholeBody(state.sim, _PRIORITIES), present_targets(state.sim)
        self.course = Course(state.heading, state.velocity, self._size, state.sim.body.strength)
        self._swings: list[RunningSwing | None] = [None, None]
        self._trim = 0j  # It moves his feet against a lasting error of speed.
        across, style = math.sin(cmath.phase(self.way(marks) / state.ahead)), self.course.style()
        self._side = int(across < 0.0)  # of the next footfall
        period, (straight, sideways) = self._pace * style.period, _FIRST_STEP
        lands = state.time + TICK + period * (straight + abs(across) * (sideways - straight))
        self._downs = [state.time - 1.0, state.time - 1.0, lands, lands + period]
        self._ups = [state.time, lands - self._pace * style.flight]

    @property
    def planted(self) -> bool:
        """Whether both feet are meant to be down."""
        return not any(self._swings)

    def way(self, marks: Pair) -> complex:
        """From his weight to where it would be on `marks`."""
        middle = 0.5 * (marks[0].middle + marks[1].middle)
        return middle + self._state.weight * f.direction(marks[0].heading) - self._state.centre

    def act(self, marks: Pair, carrying: Floats | None) -> Floats:
        """A tick's servo targets. With the angles for `carrying` a ball, his arms do not swing."""
        state, course, way = self._state, self.course, self.way(marks)
        course.advance(way, marks[0].heading, state.velocity)
        self._trim += TICK * (_TRIMMING * (state.velocity - course.velocity) - _FORGETTING * self._trim)
        style = course.style()
        self._keep_time(style)
        falls, headings = self._timetable(style, way)
        push, aims = self._plan(falls, style), {}
        for fall, heading in enumerate(headings[NEXT : NEXT + 2].tolist(), NEXT):
            side = (self._side + fall) % 2
            if (swing := self._swings[side]) and falls[fall, DOWN] > self._pace * _COMMITTED:
                swing.end = self._footprint(falls[fall], side, heading, style, marks)
            aims[side] = self._foot(side, self._downs[fall], style)
        posture = self._posture(style, carrying)
        hips = course.heading, style.pitch * state.stance.pitch, course.turn
        return self._solver.targets(push, hips, np.array([aims[0], aims[1]]), posture, servoed=_HEAD)

    def _keep_time(self, style: Style) -> None:
        time = self._state.time + 0.5 * TICK
        if time > self._downs[NEXT]:
            self._swings[self._side], self._side = None, 1 - self._side
            self._downs = [*self._downs[1:], self._downs[-1] + self._pace * style.period]
            self._ups = [self._ups[1], self._downs[NEXT] - self._pace * style.flight]
        for fall, up in enumerate(self._ups):
            side = (self._side + fall) % 2
            if time > up and not self._swings[side]:
                self._swings[side] = RunningSwing(self._state, side)

    def _timetable(self, style: Style, way: complex) -> tuple[Floats, Floats]:
        """The footfalls for `footfalls.plan`, and his heading at each."""
        state, side = self._state, self._side
        times = np.array([*self._downs, *self._ups]) - state.time
        pads = state.pads[side][0] - state.centre, state.pads[1 - side][0] - state.centre
        off = self._size * complex(style.ahead, h.OUTWARD[side] * style.width)
        beat = self._pace * style.period, self._pace * style.flight
        return _footfalls(self.course.outlook(way), times, beat, pads, off, self._trim)

    def _plan(self, falls: Floats, style: Style) -> Vec:
        """Place the footfalls. Returns the acceleration that the feet are to give him now."""
        state, ahead = self._state, f.direction(self.course.heading)
        weights = footfalls.Weights(self._pace * _RAMP, _PUSH, self._size * style.urge, _PRESSURE)
        going, height = state.velocity / ahead, style.height * state.stance.height
        velocity, gap = (going.imag, state.climb, going.real), self._size * _GAP
        (rate, lift, _), (x, _, z) = footfalls.plan(falls, state.height, velocity, height, gap, weights)
        pressure, stands_on = state.centre + ahead * complex(z, x), int(self._swings[0] is not None)
        pressure = state.on_both(pressure) if self.planted else state.on_one(stands_on, pressure)
        level = rate * (state.centre + 0.5 * TICK * state.velocity - pressure)
        return level.imag, lift, level.real

    def _footprint(self, row: Floats, side: int, heading: float, style: Style, marks: Pair) -> f.Footprint:
        """A planned footfall, within reach of his legs. Near the goal it may be his mark."""
        state, ahead = self._state, f.direction(self.course.heading)
        middle = state.centre + ahead * complex(row[Z], row[X])
        middle -= (1.0 - style.pad) * abs(state.stride.left_toe) * f.direction(heading)
        weight = state.centre + state.velocity * 0.5 * float(row[DOWN] + row[UP])
        outward = 1j * ahead * h.OUTWARD[side]  # Inside his weight, only a crossed step could follow it.
        middle -= outward * min(((middle - weight) / outward).real, 0.0)
        middle = weight + (middle - weight) / max(self._stretch(middle - weight), 1.0)
        off = (marks[side].middle - middle) / (ahead * self._size)
        arriving = abs(self.way(marks)) < _ARRIVING * self._size
        if arriving and f.clamp(off, *_ON_MARK) == off and self._stretch(marks[side].middle - weight) <= 1.0:
            return f.Footprint(marks[side].middle, heading)
        return f.Footprint(middle, heading - (1.0 - style.splay) * state.stride.splay(side))

    def _stretch(self, leg: complex) -> float:
        """Of a leg that goes so far along the ground, as a share of his reach."""
        leg /= f.direction(self.course.heading) * self._size
        return math.hypot(leg.real / _REACH, leg.imag / _SIDE_REACH)

    def _foot(self, side: int, lands: float, style: Style) -> list[Vec]:
        state, rise = self._state, self._state.shin(side) - style.heel
        if swing := self._swings[side]:
            return swing.advance(
                state.time, lands, self._size * style.lift, _TOE_DIP, rise + style.jog * _DANGLE
            )
        return state.planted(side, max(rise, _TOE_DIP))

    def _posture(self, style: Style, carrying: Floats | None) -> Floats:
        """His arms and trunk swing against his legs, and his head keeps still."""
        state, course = self._state, self.course
        wanted = state.stance.angles + style.jog * _JOGGING if carrying is None else carrying
        self._angles = self._angles + _EASING * (wanted - self._angles)
        rate = math.pi / (self._pace * style.period)
        forward = (course.velocity / f.direction(course.heading)).real / (JOG * self._pace)
        beat = cmath.rect(h.OUTWARD[self._side] * forward, rate * (state.time - self._downs[NEXT]))
        beat *= (1.0 + 1j * rate / POSTURE_RATE) ** 2  # which undoes the lag of the posture's spring
        posture = self._angles + (carrying is None) * (beat * f.direction(_ARMS_LEAD)).real * _ARMS
        posture[_TWIST] += (beat * _TRUNK).real
        posture[_NECK] -= state.sim.angles[_TWIST] + f.turn_between(course.heading, state.heading)
        return np.asarray(posture)


@kernel
def _footfalls(
    outlook: Outlook,
    times: Floats,
    beat: tuple[float, float],
    pads: tuple[complex, complex],
    off: complex,
    trim: complex,
) -> tuple[Floats, Floats]:
    """`times` are when the first four begin and the first two end, and `beat` is the period and the flight.

    The `pads` of those two are from his weight, and the next foot is to be `off` it.
    """
    (period, flight), falls, headings = beat, np.zeros((COUNT, 8)), np.full(COUNT, outlook[2])
    back = cmath.rect(1.0, -outlook[2])
    for fall in range(COUNT):
        falls[fall, DOWN] = times[min(fall, 3)] + max(fall - 3, 0) * period
        falls[fall, UP] = times[4 + fall] if fall < NEXT else times[3] + (fall - NEXT) * period - flight
    for fall in range(NEXT):
        falls[fall, Z], falls[fall, X] = (back * pads[fall]).real, (back * pads[fall]).imag
    for fall, (velocity, heading) in enumerate(
        foresee(outlook, 0.5 * (falls[NEXT:, DOWN] + falls[NEXT:, UP])), NEXT
    ):
        place, going = back * (cmath.rect(1.0, heading) * off + trim), back * velocity
        falls[fall, OFF_Z], falls[fall, OFF_X] = place.real, place.imag
        falls[fall, VELOCITY_Z], falls[fall, VELOCITY_X] = going.real, going.imag
        headings[fall], off = heading, off.conjugate()
    return falls, headings
