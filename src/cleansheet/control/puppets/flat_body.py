"""A flat figure's body, on the impulse solver."""

import copy
from typing import Self

import numpy as np

from cleansheet.control.puppets.figure import SIDES, Figure
from cleansheet.control.puppets.limbs import TICK, Arm
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton
from cleansheet.physics.ragdoll import Ragdoll

_STEPS = 5  # in a tick
_FRICTION = 1.0
_AXIS = np.array([1.0, 0.0, 0.0])


class FlatBody:
    """Hinged links that stay in the YZ plane, standing on the ground at the given `angles`."""

    right = (0.0, 0.0, 1.0)
    """The screen's right, in the world."""
    ahead = (0.0, 0.0, 0.0)
    """From a shoulder to the middle of where the pointer reaches."""

    def __init__(self, figure: Figure, angles: Floats) -> None:
        links, self._hands = figure.links, figure.hands
        self._parents = np.array([link.parent for link in links])
        self.skeleton = Skeleton(
            [link.name for link in links], self._parents, [link.offset for link in links]
        )
        self.low, self.high = np.array([(link.low[0], link.high[0]) for link in links[1:]]).T
        self._targets = quaternions.identity(len(links))
        posed = self.clip(np.array([[*links[0].offset, figure.pitch, *angles]]))
        positions, rotations = posed.pose(0.0).world_transforms()
        lowest = [
            min(quaternions.rotate(turn, [c.start, c.end])[:, 1].min() - c.radius for c in link.capsules)
            for link, turn in zip(links, rotations, strict=True)
        ] + positions[:, 1]
        self._feet = [
            min(range(len(links)), key=lambda n: (not links[n].name.startswith(side), lowest[n]))
            for side in SIDES
        ]
        self.doll = Ragdoll(links, boxes=figure.boxes, friction=_FRICTION, step=TICK / _STEPS, planar=True)
        self.doll.place(positions - (0.0, lowest.min(), 0.0), rotations)
        self._sense()

    def step(self, targets: Floats) -> None:
        self._targets[1:, 0], self._targets[1:, 3] = np.sin(targets / 2), np.cos(targets / 2)
        self.doll.drive(self._targets)
        self.doll.advance(_STEPS)
        self._sense()

    def _sense(self) -> None:
        turns, self._positions, self.centre = self.doll.rotations, self.doll.positions, self.doll.centre
        self._pitches = 2.0 * np.arctan2(turns[:, 0], turns[:, 3])
        self.angles = _wrapped(self._pitches - self._pitches[self._parents])[1:]
        self.tilt = float(_wrapped(self._pitches[0]))

    def foot(self, side: int) -> Floats:
        return np.asarray(self._positions[self._feet[side]])

    def arms(self) -> list[Arm]:
        arms = []
        for hand, point in self._hands.items():
            chain = [hand]
            while np.count_nonzero(self._parents == (above := self._parents[chain[0]])) == 1 and above:
                chain.insert(0, above)
            tip = self._positions[hand] + quaternions.rotate(self.doll.rotations[hand], point)
            arms.append(
                Arm(np.subtract(chain, 1), self._positions[chain], np.tile(_AXIS, (len(chain), 1)), tip)
            )
        return arms

    def grasp(self, arm: int, place: Floats) -> None:
        hand = list(self._hands)[arm]
        self.doll.grasp(hand, self._hands[hand], place)

    def release(self) -> None:
        for hand in self._hands:
            self.doll.release(hand)

    def frame(self) -> Floats:
        return np.concatenate([self._positions[0], self._pitches[:1], self.angles])

    def clip(self, frames: Floats, name: str = "") -> Clip:
        rotations = quaternions.continuous(quaternions.from_rotvec(frames[:, 3:, None] * _AXIS))
        return Clip.from_root(self.skeleton, frames[:, :3], rotations, fps=1 / TICK, name=name)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.doll = self.doll.copy()
        return twin


def _wrapped(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi
