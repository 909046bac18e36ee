"""What the keeper makes of the ball. He is shown its positions and nothing else, unless he is perfect."""

import math
from collections import deque

import numpy as np

from cleansheet.football.ball import POSITION, RADIUS, VELOCITY, bounce, travel
from cleansheet.football.flight import predict
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.engine import PATH_STEP, Reading
from cleansheet.keeper.skill import Skill

_HORIZON = 240  # steps of a reading
_GLIMPSE = 1.0 / 60.0  # s between two sights of the ball
_FIRST_SIGHT = 3  # glimpses of a new flight that he needs before he acts on it
_RETHINK = 4  # glimpses between readings
_SURPRISE = 5.0  # standard deviations from where it should be at which a ball must have been struck
_KICKED, _SWERVE = 25.0, 2.5  # m/s and m/s²: how unsure he is of a new flight's velocity, and of its bend
_WOBBLE = 20.0  # m²/s⁵: how fast he allows that bend to change
_ROUGHLY, _NO_TIME = 0.45, 0.5  # m within which he must know where it is going, and s of flight
_MOVING = 1.5  # m/s
_REFERENCE_SPEED = 20.0  # m/s at which `Skill.hand_error` is stated

# At a penalty he commits sideways before he can know (Higueras-Herbada et al. 2020).
_GOES_EARLY, _HEAD_START = 0.615, 0.22  # share of penalties, and s before the kick (after Bransen 2025)
_STAYS = 0.08  # Assumed: the share for which he stands and waits. For the rest he goes as the ball is struck.
# The kick that he expects: this share of the goal's width to the side, this low in m, and this soon in s.
_GUESS = (0.33, 0.38, 0.51)


class Eyes:
    """Turns sights of the ball into readings. `offset` displaces each hand's target by that many metres."""

    def __init__(self, skill: Skill, offset: float, ball: Vec, rng: np.random.Generator) -> None:
        self.ball = ball
        """Where he believes it to be."""
        self.reading: Reading | None = None
        self._skill, self._offset, self._rng = skill, offset, rng
        self._delay = max(skill.reaction - _FIRST_SIGHT * _GLIMPSE, 0.0)
        self._seen: deque[tuple[float, Vec]] = deque()
        self._estimate, self._doubt = np.array([ball, vec.ZERO, vec.ZERO]), np.zeros((3, 3))
        self._next_glimpse, self._last, self._glimpses = 0.0, 0.0, _FIRST_SIGHT
        self._errors, self._rethink = np.zeros((2, 3)), 0.0
        self._guess: tuple[float, Reading] | None = None

    def know(self, time: float, state: Floats, *, new_shot: bool) -> None:
        """For a perfect keeper alone: the ball's true position, velocity and spin."""
        if new_shot:
            self._errors = self._hand_errors(float(np.linalg.norm(state[VELOCITY])))
        self.reading = Reading(predict(state, PATH_STEP, _HORIZON), time, self._errors)

    def face_penalty(self, kick: float, goal: Goal) -> None:
        """The taker runs up, to kick at the time `kick`. The keeper may pick a side, knowing nothing."""
        habit, side = self._rng.random(), self._rng.choice((-1.0, 1.0))
        if habit < 1.0 - _STAYS:
            shot = Shot.at(side * _GUESS[0] * goal.width, _GUESS[1], time=_GUESS[2])
            path = predict(shot.state(), PATH_STEP, _HORIZON)
            self._guess = (
                kick - _HEAD_START * (habit < _GOES_EARLY),
                Reading(path, kick, np.zeros((2, 3)), guess=True),
            )

    def see(self, time: float, ball: Vec, eye: Vec) -> None:
        """Show him where the ball is. It reaches him late, and blurred by its distance from his `eye`."""
        if self._skill.knows_the_shot:
            self.ball = ball
            return
        if self._guess and time >= self._guess[0]:
            self.reading, self._guess = self._guess[1], None
        if time >= self._next_glimpse - 1e-9:
            self._next_glimpse = max(self._next_glimpse, time - _GLIMPSE) + _GLIMPSE
            self._seen.append((time, ball))
        while self._seen and self._seen[0][0] <= time - self._delay + 1e-9:
            self._take_in(*self._seen.popleft(), eye)

    def forget(self) -> None:
        """The shot is done with."""
        self.reading, self._guess = None, None

    def _take_in(self, time: float, ball: Vec, eye: Vec) -> None:
        noise = self._skill.reading * max(math.dist(ball, eye), 1.0) + 1e-4
        dx, dy, dz = self._rng.normal(0.0, noise, 3).tolist()
        glimpse = ball[0] + dx, ball[1] + dy, ball[2] + dz
        struck = _filter(self._estimate, self._doubt, glimpse, noise, time - self._last)
        self._last, self._glimpses = time, 1 if struck else self._glimpses + 1
        (x, y, z), velocity, _ = self._estimate.tolist()
        if self._glimpses < _FIRST_SIGHT:
            return
        # He knows that what he sees is old, and looks for the ball where it must be by now.
        self.ball = vec.step((x, y, z), tuple(velocity), self._delay)
        speed = math.hypot(*velocity)
        if self._glimpses == _FIRST_SIGHT:
            self._errors, self._rethink = self._hand_errors(speed), time
        if speed < _MOVING:
            self.reading = self.reading if self.reading and self.reading.guess else None
        elif time >= self._rethink and self._sure_enough(math.dist((x, y, z), eye) / speed):
            self._rethink = time + (_RETHINK - 0.5) * _GLIMPSE
            self.reading = Reading(_expected(self._estimate), time, self._errors)

    def _sure_enough(self, flight: float) -> bool:
        """He does not act on a first blur, unless the ball is upon him."""
        return bool(math.sqrt(self._doubt[1, 1]) * min(flight, 1.0) < _ROUGHLY or flight < _NO_TIME)

    def _hand_errors(self, speed: float) -> Floats:
        directions, slips = self._rng.normal(size=(2, 2, 3))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        slips = 0.95 * slips[0] + 0.3 * slips  # Most of a misjudgement is common to both hands.
        return np.asarray(
            self._offset * directions + self._skill.hand_error * speed / _REFERENCE_SPEED * slips
        )


@kernel
def _filter(estimate: Floats, doubt: Floats, glimpse: Vec, noise: float, dt: float) -> bool:
    """A Kalman step for the ball's position, velocity and bend (3, 3). Returns whether it has been struck.

    The bend is any acceleration beyond gravity and drag. The three axes share one covariance, `doubt`.
    """
    ball, left = (vec.at(estimate, 0), vec.at(estimate, 1), vec.ZERO), dt
    while left > 0.0:
        ball, taken = travel(ball, left)
        left -= taken
        if left > 0.0:
            ball = bounce(ball)
    bend = vec.at(estimate, 2)
    vec.put(estimate, 0, vec.step(ball[POSITION], bend, 0.5 * dt * dt))
    vec.put(estimate, 1, vec.step(ball[VELOCITY], bend, dt))
    for _ in range(2):  # F doubt Fᵀ, as F (F doubt)ᵀ.
        for column in range(3):
            doubt[0, column] += dt * doubt[1, column] + 0.5 * dt * dt * doubt[2, column]
            doubt[1, column] += dt * doubt[2, column]
        for row, column in ((0, 1), (0, 2), (1, 2)):
            doubt[row, column], doubt[column, row] = doubt[column, row], doubt[row, column]
    doubt[2, 2] += _WOBBLE * dt * min(vec.length(ball[VELOCITY]) / _KICKED, 1.0)

    surprise, spread = vec.sub(glimpse, vec.at(estimate, 0)), doubt[0, 0] + noise * noise
    if vec.dot(surprise, surprise) > _SURPRISE**2 * spread:
        estimate[:], doubt[:] = 0.0, 0.0
        vec.put(estimate, 0, glimpse)
        doubt[0, 0], doubt[1, 1], doubt[2, 2] = noise * noise, _KICKED**2, _SWERVE**2
        return True
    gains = vec.scale(vec.at(doubt, 0), 1.0 / spread)
    for row in range(3):
        vec.put(estimate, row, vec.step(vec.at(estimate, row), surprise, gains[row]))
        for column in range(3):
            doubt[row, column] -= gains[row] * gains[column] * spread
    return False


@kernel
def _expected(estimate: Floats) -> Floats:
    """The path of a ball that goes on bending as it has, for as long as a shot lasts."""
    state = estimate.copy()
    state[2] = 0.0
    path = predict(state, PATH_STEP, _HORIZON)
    for index in range(len(path)):
        time = index * PATH_STEP
        bending = min(time, 1.0)
        for axis in range(3):
            path[index, POSITION, axis] += estimate[2, axis] * bending * (time - 0.5 * bending)
            path[index, VELOCITY, axis] += estimate[2, axis] * bending
        path[index, POSITION, 1] = max(path[index, POSITION, 1], RADIUS)
    return path
