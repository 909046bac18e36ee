"""A ragdoll in motion."""

import copy
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.ragdoll import records
from cleansheet.physics.ragdoll.links import Box, Link, centre_and_inertia
from cleansheet.physics.ragdoll.records import Table
from cleansheet.physics.ragdoll.stepping import advance

Drift = Literal["impulses", "projection"]

STEP = 1 / 240  # s
ITERATIONS = 8
FRICTION = 0.8
_FASTEST = 1000.0  # m/s; beyond it the simulation has diverged
_MOST_BALLS = 12  # along one capsule


class Ragdoll:
    """Links joined by impulses, starting at rest with each link's axes along the world's.

    `drift` says how joints are kept shut: by `impulses`, which conserve momentum, or by `projection`,
    which is exact at any number of `iterations`. A `planar` ragdoll's root stays in its YZ plane.
    """

    def __init__(
        self,
        links: Sequence[Link],
        *,
        boxes: Sequence[Box] = (),
        ground: float | None = 0.0,
        friction: float = FRICTION,
        gravity: float = GRAVITY,
        step: float = STEP,
        iterations: int = ITERATIONS,
        drift: Drift = "impulses",
        planar: bool = False,
    ) -> None:
        if drift not in ("impulses", "projection"):
            raise InputError(f"drift must be impulses or projection, not {drift!r}.")
        self.links = tuple(links)
        self.step = require_number("step", step, low=1e-5, high=0.05)
        self._bodies, self._balls = _tables(self.links)
        self._boxes, self._grasps = np.zeros(len(boxes), records.BOX), np.zeros(0, records.GRASP)
        for row, box in zip(self._boxes, boxes, strict=True):
            row["centre"], row["half"] = box.centre, np.divide(box.size, 2)
            row["rotation"] = np.divide(box.rotation, np.linalg.norm(box.rotation))
        self._memory = np.zeros((len(self._balls), len(boxes) + 1, 3))
        self._touching = np.zeros(self._memory.size // 3 + len(links), records.CONTACT)
        places = np.array([link.offset for link in links], float)
        for index, link in enumerate(links):
            places[index] += places[link.parent] * (link.parent >= 0)
        self._settings = np.zeros(1, records.SETTINGS)
        for name, value in dict(
            iterations=int(require_number("iterations", iterations, low=1, high=1000)),
            project=drift == "projection",
            planar=planar,
            step=step,
            friction=require_number("friction", friction, low=0.0),
            ground=-np.inf if ground is None else require_number("ground", ground),
            mass=self._bodies["mass"].sum(),
            size=np.linalg.norm(np.ptp(places, axis=0)) + self._bodies["reach"].max(),
            gravity=(0.0, -require_number("gravity", gravity), 0.0),
        ).items():
            self._settings[name] = value
        self.place(places, quaternions.identity(len(links)))

    def place(
        self,
        positions: ArrayLike,
        rotations: ArrayLike,
        *,
        velocities: ArrayLike = 0.0,
        spins: ArrayLike = 0.0,
    ) -> None:
        """Put each link's origin and axes in the world, with that origin's velocity and the link's spin."""
        bodies = self._bodies
        bodies["rotation"], bodies["spin"] = rotations, spins
        levers, axes = quaternions.rotate(rotations, bodies["anchor"]), quaternions.to_matrix(rotations)
        bodies["centre"] = np.subtract(positions, levers)
        bodies["velocity"] = np.subtract(velocities, np.cross(bodies["spin"], levers))
        bodies["momentum"] = np.einsum("nij,njk,nlk,nl->ni", axes, bodies["inertia"], axes, bodies["spin"])

    def drive(self, targets: ArrayLike, *, spins: ArrayLike = 0.0) -> None:
        """Aim each motor at a rotation (links, 4) and a spin (links, 3), both in its parent's frame."""
        self._bodies["target"], self._bodies["target_spin"] = targets, spins

    def set_strength(self, strength: float) -> None:
        """Scale every motor's stiffness and torque. At 0 the ragdoll is limp."""
        require_number("strength", strength, low=0.0, high=1e4)
        for field, factor in (("stiffness", strength), ("damping", strength**0.5), ("torque", strength or 1)):
            self._bodies[field] = [factor * getattr(link, field) for link in self.links]

    def pin(self, which: Bools, positions: ArrayLike, rotations: ArrayLike) -> None:
        """Have the next `advance` carry the links marked in `which` to these places, and free the others."""
        bodies = self._bodies
        bodies["pinned"], bodies["goal_position"], bodies["goal_rotation"] = which, positions, rotations

    def push(self, link: int, impulse: ArrayLike) -> None:
        """Give a link an impulse, in N·s, at its centre of mass."""
        self._bodies["velocity"][link] += np.divide(impulse, self.links[link].mass)

    def grasp(self, link: int, point: ArrayLike, place: ArrayLike) -> None:
        """Hold `point` of a link's frame at `place` in the world until `release`."""
        self.release(link)
        row = np.zeros(1, records.GRASP)
        row["body"], row["point"], row["place"] = link, np.add(point, self._bodies["anchor"][link]), place
        self._grasps = np.concatenate([self._grasps, row], dtype=records.GRASP)

    def release(self, link: int) -> None:
        self._grasps = self._grasps[self._grasps["body"] != link]

    def advance(self, steps: int = 1) -> None:
        """Move on by `steps` times `step` seconds."""
        tables = self._bodies, self._balls, self._boxes, self._grasps, self._settings
        advance(*tables, self._memory, self._touching, steps)
        if not np.abs(self._bodies["velocity"]).max() < _FASTEST:
            raise InputError(
                "The simulation diverged. Use gentler pushes, a shorter step or more iterations."
            )

    def copy(self) -> "Ragdoll":
        """A ragdoll in the same state, that goes on by itself."""
        twin = copy.copy(self)
        twin._bodies, twin._memory = self._bodies.copy(), self._memory.copy()
        twin._touching = np.zeros_like(self._touching)
        return twin

    @property
    def rotations(self) -> Floats:
        """(links, 4), in the world."""
        return np.array(self._bodies["rotation"])

    @property
    def positions(self) -> Floats:
        """(links, 3): each link's origin, in the world."""
        return np.asarray(self._bodies["centre"] + quaternions.rotate(self.rotations, self._bodies["anchor"]))

    @property
    def centre(self) -> Floats:
        """The centre of mass."""
        return np.asarray(np.average(self._bodies["centre"], axis=0, weights=self._bodies["mass"]))

    @property
    def touching(self) -> Bools:
        """(links,): whether the ground or a box pushed on each in the last step."""
        return np.asarray(np.logical_or.reduceat(self._memory.any(axis=(1, 2)), self._bodies["first_ball"]))

    def momentum(self) -> tuple[Floats, Floats]:
        """Linear momentum, and angular momentum about the centre of mass."""
        bodies = self._bodies
        linear = bodies["mass"][:, None] * bodies["velocity"]
        angular = bodies["momentum"] + np.cross(bodies["centre"] - self.centre, linear)
        return linear.sum(axis=0), angular.sum(axis=0)

    def widest_gap(self) -> float:
        """How far the most open joint is from its socket, in metres."""
        positions, parents = self.positions, self._bodies["parent"]
        offsets = quaternions.rotate(self.rotations[parents], [link.offset for link in self.links])
        gaps = np.linalg.norm(positions[parents] + offsets - positions, axis=1)
        return float(gaps[parents >= 0].max(initial=0.0))


def _tables(links: Sequence[Link]) -> tuple[Table, Table]:
    if not links:
        raise InputError("A ragdoll needs at least one link.")
    bodies, balls = np.zeros(len(links), records.BODY), list[tuple[bool, float, Floats]]()
    for index, (body, link) in enumerate(zip(bodies, links, strict=True)):
        _check(link, index)
        for field in ("parent", "mass", "low", "high", "parent_frame", "child_frame"):
            body[field] = getattr(link, field)
        for field in ("stiffness", "damping", "torque", "drag"):
            body[field] = getattr(link, field)
        centre, body["inertia"] = centre_and_inertia(link.capsules, link.mass)
        body["anchor"], body["socket"] = -centre, link.offset + bodies["anchor"][link.parent]
        body["heft"], body["first_ball"] = np.trace(body["inertia"]), len(balls)
        for capsule in link.capsules:
            count = min(int(np.ceil(capsule.length / capsule.radius)) + 1, _MOST_BALLS)
            row = np.linspace(capsule.start, capsule.end, count) - centre
            balls += [(0 < number < count - 1, capsule.radius, place) for number, place in enumerate(row)]
            body["reach"] = max(body["reach"], np.linalg.norm(row, axis=1).max() + capsule.radius)
        body["last_ball"] = len(balls)
    bodies["target"] = quaternions.identity()
    return bodies, np.array(balls, records.BALL)


def _check(link: Link, index: int) -> None:
    if not -1 <= link.parent < index or not link.capsules:
        raise InputError(f"Link {link.name!r} needs a capsule, and a parent that is listed before it or -1.")
    if not np.less_equal(link.low, link.high).all():
        raise InputError(f"Link {link.name!r} has a low limit above its high one. Swap them.")
    require_number(f"The mass of {link.name!r}", link.mass, low=1e-9)
    for capsule in link.capsules:
        require_number(f"A radius of {link.name!r}", capsule.radius, low=1e-6)
        require_number(f"A length of {link.name!r}", capsule.length)
    for value in (link.stiffness, link.damping, link.drag):
        require_number(f"A gain of {link.name!r}", value, low=0.0)
