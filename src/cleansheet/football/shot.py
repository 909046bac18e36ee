"""A kick, and aiming one at a point of the goal."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.football.aim import STEP, arrival, kick_for_speed, kick_for_time
from cleansheet.football.ball import RADIUS, VELOCITY
from cleansheet.football.knuckle import Wake
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO, Vec

PENALTY_SPOT: Vec = (0.0, RADIUS, 11.0)
DEFAULT_TIME = 1.1  # s: from the penalty spot, a ball of about 10 m/s.

MAX_SPEED = 70.0  # m/s: twice a hard penalty.
MAX_SPIN = 130.0  # rad/s: twice a hard curler's 10 turns a second.
MAX_TIME = 10.0  # s: longer than a kick at MAX_SPEED stays up.
MAX_DISTANCE = 120.0  # m along each axis: the longest pitch.
_WOBBLE_TRIES, _WOBBLE_MISS = 12, 0.002  # and m


@dataclass(frozen=True)
class Shot:
    """The ball as it leaves the foot: its centre (m), velocity (m/s) and spin (rad/s, right-handed).

    A position lower than the ball's radius, down to zero, means a ball that lies on the turf.
    """

    position: Vec
    velocity: Vec
    spin: Vec = ZERO
    knuckle: int | None = None
    """The seed of its wobble, if it is struck so as to knuckle. Only a fast ball without spin does."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", _origin(self.position))
        object.__setattr__(self, "velocity", _limited("velocity", self.velocity, MAX_SPEED, "m/s"))
        object.__setattr__(self, "spin", _limited("spin", self.spin, MAX_SPIN, "rad/s"))
        if self.knuckle is not None and (not isinstance(self.knuckle, int | np.integer) or self.knuckle < 0):
            raise InputError(f"knuckle is a seed: a whole number, 0 or more, not {self.knuckle!r}.")

    @classmethod
    def at(
        cls,
        x: float,
        y: float,
        *,
        time: float | None = None,
        speed: float | None = None,
        origin: Iterable[float] = PENALTY_SPOT,
        spin: Iterable[float] = ZERO,
        knuckle: int | None = None,
    ) -> "Shot":
        """The kick from `origin` whose ball has its centre at (x, y) as it reaches z = 0, with no bounce.

        Give the flight `time` (1.1 s by default) or the `speed` off the foot, which takes the flatter
        of the two arcs.
        """
        start, target, turning = _origin(origin), _target(x, y), _limited("spin", spin, MAX_SPIN, "rad/s")
        if speed is None:
            time = _positive("flight time", DEFAULT_TIME if time is None else time, MAX_TIME, "s")
            velocity = _in_time(start, target, turning, time)
        elif time is None:
            speed = _positive("speed", speed, MAX_SPEED, "m/s")
            velocity, time = _at_speed(start, target, turning, speed)
        else:
            raise InputError("Give a shot its flight time or its speed, not both.")
        _check_path(start, velocity, turning, time)
        return _allow_for_wobble(cls(start, velocity, turning, knuckle), target, time, speed)

    @property
    def speed(self) -> float:
        """Off the foot, in m/s."""
        return math.hypot(*self.velocity)

    def state(self) -> Floats:
        """A new, writable (3, 3) array of position, velocity and spin."""
        return np.array((self.position, self.velocity, self.spin))

    def wake(self) -> Wake | None:
        """What makes it wobble, if it knuckles."""
        return None if self.knuckle is None else Wake(self.knuckle, self.position)


def _allow_for_wobble(shot: Shot, target: Vec, time: float, speed: float | None) -> Shot:
    """Aim off by as much as the wobble takes the ball, until it arrives at `target`."""
    if (wake := shot.wake()) is None:
        return shot
    aim = np.array(target)
    for _ in range(_WOBBLE_TRIES):
        miss = np.subtract(target, wake.arrival(shot.velocity, shot.spin, time))
        if np.abs(miss).max() < _WOBBLE_MISS:
            return shot
        aim += miss
        point = aim[0], aim[1], aim[2]
        if speed is None:
            velocity = _in_time(shot.position, point, shot.spin, time)
        else:
            velocity, time = _at_speed(shot.position, point, shot.spin, speed)
        shot = replace(shot, velocity=velocity)
    raise InputError("That wobble takes the ball into the turf. Aim higher, or give knuckle another seed.")


def _in_time(origin: Vec, target: Vec, spin: Vec, time: float) -> Vec:
    velocity = kick_for_time(origin, target, spin, time)
    if math.hypot(*velocity) <= MAX_SPEED:
        return velocity
    _, quickest = _at_speed(origin, target, spin, MAX_SPEED)
    cure = f"at least {math.ceil(quickest * 100) / 100:g} s" if time < quickest else "less time"
    raise InputError(f"A flight of {time:g} s needs a kick faster than {MAX_SPEED:g} m/s. Give it {cure}.")


def _at_speed(origin: Vec, target: Vec, spin: Vec, speed: float) -> tuple[Vec, float]:
    (x, y, z), time = kick_for_speed(origin, target, spin, speed)
    needed = math.hypot(x, y, z)
    if abs(needed - speed) < 1e-3:
        exact = speed / needed * (1.0 - 1e-15)  # Never a rounding error above the limit.
        return (x * exact, y * exact, z * exact), time
    if needed <= MAX_SPEED:
        raise InputError(
            f"At {speed:g} m/s the ball falls short of ({target[0]:g}, {target[1]:g}). "
            f"Kick it at {math.ceil(needed * 10) / 10:g} m/s or more."
        )
    cure = "Shoot from nearer or with less spin." if any(spin) else "Shoot from nearer."
    raise InputError(f"No kick of up to {MAX_SPEED:g} m/s reaches ({target[0]:g}, {target[1]:g}). {cure}")


def _check_path(origin: Vec, velocity: Vec, spin: Vec, time: float) -> None:
    """Spin can bend the only path to a target through the turf, or round behind the line."""
    end, lowest, deepest = arrival((origin, velocity, spin), time, STEP)
    if lowest < RADIUS - 1e-4 or (origin[1] == RADIUS and velocity[1] < 0.0):
        raise InputError("That backspin lifts the ball over the target. Use less, or aim higher.")
    if deepest < 0.0 or end[VELOCITY][2] >= 0.0:
        raise InputError("That spin curls the ball over the line before the target. Use less, or reverse it.")


def _target(x: float, y: float) -> Vec:
    x = require_number("The target's x", x, low=-MAX_DISTANCE, high=MAX_DISTANCE)
    if require_number("The target's y", y) < RADIUS:
        raise InputError(f"The target is the ball's centre, so its y must be at least {RADIUS:g} m, not {y}.")
    return x, require_number("The target's y", y, low=RADIUS, high=MAX_DISTANCE), 0.0


def _origin(values: Iterable[float]) -> Vec:
    x, y, z = three_numbers("origin", values)
    if z <= 0.0:
        raise InputError(f"A shot starts in front of the goal line: its z must be more than 0, not {z:g}.")
    if y < 0.0:
        raise InputError(f"A shot starts on or above the turf: its y must be at least 0, not {y:g}.")
    if max(abs(x), y, z) > MAX_DISTANCE:
        raise InputError(f"({x:g}, {y:g}, {z:g}) is off the pitch. Shoot from within {MAX_DISTANCE:g} m.")
    return x, max(y, RADIUS), z


def _positive(name: str, value: float, limit: float, unit: str) -> float:
    number = require_number(f"The {name}", value)
    if not 0.0 < number <= limit:
        raise InputError(f"The {name} must be more than 0 and at most {limit:g} {unit}, not {number:g}.")
    return number


def _limited(name: str, values: Iterable[float], limit: float, unit: str) -> Vec:
    vector = three_numbers(name, values)
    if (size := math.hypot(*vector)) > limit:
        raise InputError(f"The {name} must be at most {limit:g} {unit}, not {size:g}.")
    return vector


def three_numbers(name: str, values: Iterable[float]) -> Vec:
    """`values` as a finite vector, or an `InputError` about the `name`."""
    try:
        x, y, z = () if isinstance(values, str | bytes) else values
    except (TypeError, ValueError):
        raise InputError(f"The {name} must be three numbers, x, y and z, not {values!r}.") from None
    return (
        require_number(f"The {name}'s x", x),
        require_number(f"The {name}'s y", y),
        require_number(f"The {name}'s z", z),
    )
