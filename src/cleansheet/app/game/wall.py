"""The defenders' wall at a free kick. The ball meets the capsules of their bodies, wherever those are."""

import math

import numpy as np

from cleansheet.app.game.outfield.footballer import Appointment, Footballer, bearing
from cleansheet.app.game.outfield.moves import moves, outfield_cast
from cleansheet.football import collisions
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.synthesis import facing

_TEN_YARDS = 9.15  # m
_APART = 0.54  # m from one man to the next
_OUTSIDE = 0.2  # m by which the end man stands outside the line from the ball to the near post
_MEN = ((25.0, 4), (45.0, 3), (180.0, 2))  # Up to so many degrees from straight on, so many stand in it.
_LATER = (0.0, 0.05, 0.02, 0.07)  # s by which each jumps late
_RESTITUTION = 0.3  # Assumed: a braced body.
_FRICTION = 0.5  # Assumed: cloth.
_NEAR = 3.0  # m from the first man beyond which the ball cannot touch any


class Wall:
    """It covers the near post, which is on `side`: +1 or -1 along x."""

    def __init__(self, ball: Vec, goal: Goal) -> None:
        self.side, self._goal = math.copysign(1.0, ball[0]), goal
        line = ball[0], bearing(ball, (0.5 * self.side * goal.width, 0.0, 0.0)), ball[2]
        count = next(men for most, men in _MEN if math.degrees(math.atan2(abs(ball[0]), ball[2])) <= most)
        places = [
            facing.to_world(line, (self.side * (man * _APART - _OUTSIDE), 0.0, _TEN_YARDS))
            for man in range(count)
        ]
        self.men = [Footballer(place, ball, stance=moves().wall_jump) for place in places]
        self._before = [man.body for man in self.men]

    def jump(self, kick: float) -> None:
        """For a kick at that time."""
        for man, late in zip(self.men, _LATER, strict=False):
            man.appointment = Appointment(moves().wall_jump, kick + late, man.position, man.heading)

    def step(self, time: float, dt: float) -> None:
        self._before = [man.body for man in self.men]
        for man in self.men:
            man.step(time, dt)

    def block(self, ball: Floats, dt: float) -> float | None:
        """Move a `ball` state through their last step. If it hits one of them, returns its closing speed."""
        if vec.distance(vec.of(ball[0]), self.men[0].position) > _NEAR + dt * math.hypot(*ball[1]):
            return None
        shape, hits = outfield_cast().build.shape, np.zeros(collisions.MAX_HITS, collisions.Hit.dtype)
        before, after = (
            body.all_capsules(np.array(bodies), shape.joints, shape.ends).reshape(-1, 2, 3)
            for bodies in (self._before, [man.body for man in self.men])
        )
        radii = np.tile(shape.radii, len(self.men))
        surfaces = np.full_like(radii, _RESTITUTION), np.full_like(radii, _FRICTION)
        count = collisions.advance(ball, dt, self._goal.size, before, after, radii, *surfaces, hits)  # type: ignore[arg-type]
        return max((float(hit["closing"]) for hit in hits[:count] if hit["what"] >= 0), default=None)
