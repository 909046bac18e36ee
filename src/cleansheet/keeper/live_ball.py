"""The ball in a match: at rest, in play against the keeper's body, or in his hands."""

import math

import numpy as np

from cleansheet.football import collisions
from cleansheet.football.ball import POSITION, SPIN, VELOCITY
from cleansheet.football.goal import Goal
from cleansheet.football.knuckle import Wake
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS

# Assumed. Latex foam on a yielding wrist is dead and grippy; boots and bones are livelier than flesh.
_SURFACES = {
    "palm": (0.32, 0.7),
    "fingers": (0.2, 0.5),
    "foot": (0.55, 0.5),
    "shin": (0.5, 0.4),
    "head": (0.55, 0.4),
}
_IN_THE_HANDS = 0.1  # m from each palm's pocket within which a ball that has touched both can be held
_FLESH = (0.35, 0.5)
_RESTITUTION, _FRICTION = (
    frozen(row) for row in zip(*(_SURFACES.get(p.split("_")[-1], _FLESH) for p in PARTS), strict=True)
)


class LiveBall:
    def __init__(self, centre: Vec, build: Build, goal: Goal, pose: Floats) -> None:
        self.state = np.array([centre, vec.ZERO, vec.ZERO])
        self.rotation = quaternions.identity(2)
        """Its rotation in the world, and while it is held, in the left hand's frame."""
        self.held = False
        self.wake: Wake | None = None
        self._build, self._goal, self._hits = build, goal.size, collisions.new_hits()
        self._before, self._after = np.empty((2, len(PARTS), 2, 3))
        self._follow(pose)

    @property
    def centre(self) -> Vec:
        x, y, z = self.state[POSITION].tolist()
        return x, y, z

    @property
    def velocity(self) -> Vec:
        x, y, z = self.state[VELOCITY].tolist()
        return x, y, z

    def advance(self, pose: Floats, dt: float, *, pinned: bool) -> list[list[float]]:
        """Follow the keeper to `pose`, and return the rows of hits. A `pinned` ball stays put."""
        if self.held:
            _carry(self.state, self.rotation, pose, self._build.pockets, dt)
            return []
        self._follow(pose)
        if pinned:
            return []
        if self.wake:
            self.wake.buffet(self.state, 0.5 * dt)
        count = collisions.advance(
            self.state,
            dt,
            self._goal,
            self._before,
            self._after,
            self._build.shape.radii,
            _RESTITUTION,
            _FRICTION,
            self._hits,
        )
        if self.wake:
            self.wake.buffet(self.state, 0.5 * dt)
        _spin(self.rotation, self.state, dt)
        return self._hits[:count].tolist() if count else []

    def pocket_at(self, pose: Floats, part: int, centre: Vec, share: float) -> Vec | None:
        """The place between the palms for a ball that met `part` at `centre`, `share` of the way through
        this tick. None if it is at the fingertips, or the hands are too far apart to close on it.
        """
        carried = centre + (1.0 - share) * (self._after[part] - self._before[part]).mean(axis=0)
        left, right = (body.point(pose, h.HAND[side], vec.at(self._build.pockets, side)) for side in (0, 1))
        near = max(math.dist(left, carried), math.dist(right, carried)) < _IN_THE_HANDS
        return vec.lerp(left, right, 0.5) if near else None

    def hold(self, pose: Floats) -> None:
        self.held = True
        quat.put(
            self.rotation,
            1,
            quat.mul(quat.inverse(body.rotation(pose, h.HAND[0])), quat.at(self.rotation, 0)),
        )
        _carry(self.state, self.rotation, pose, self._build.pockets, np.inf)

    def let_go(self, pose: Floats) -> None:
        """A held ball hits nothing, so his body has not been followed meanwhile."""
        self.held = False
        self._follow(pose)

    def _follow(self, pose: Floats) -> None:
        self._before, self._after = self._after, self._before
        body.place_capsules(pose, self._build.shape.joints, self._build.shape.ends, self._after)


@kernel
def _carry(state: Floats, rotation: Floats, pose: Floats, pockets: Floats, dt: float) -> None:
    """A held ball is wherever the two palms have it."""
    left, right = (
        body.point(pose, h.HAND[0], vec.at(pockets, 0)),
        body.point(pose, h.HAND[1], vec.at(pockets, 1)),
    )
    centre = vec.lerp(left, right, 0.5)
    vec.put(state, VELOCITY, vec.scale(vec.sub(centre, vec.at(state, POSITION)), 1.0 / dt))
    vec.put(state, POSITION, centre)
    vec.put(state, SPIN, vec.ZERO)
    quat.put(rotation, 0, quat.mul(body.rotation(pose, h.HAND[0]), quat.at(rotation, 1)))


@kernel
def _spin(rotation: Floats, state: Floats, dt: float) -> None:
    turn = quat.from_rotvec(vec.scale(vec.at(state, SPIN), dt))
    quat.put(rotation, 0, quat.normalise(quat.mul(turn, quat.at(rotation, 0))))
