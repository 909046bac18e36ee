"""A skeleton as a tree of branches."""

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.motion.skeleton import Skeleton


class Tree:
    """Who hangs from whom, and where each joint rests."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.parents: list[int] = skeleton.parents.tolist()
        self.positions, rotations = skeleton.rest_transforms()
        self.tips = self.positions + quaternions.rotate(rotations, skeleton.tips)
        self.children: list[list[int]] = [[] for _ in self.parents]
        self.bones = np.linalg.norm(skeleton.offsets, axis=1)
        self.reach = np.linalg.norm(skeleton.tips, axis=1) + self.bones
        """The longest way from each joint's parent, through it, to an end."""
        balls = np.array([(skeleton.flesh or {}).get(name, np.zeros(4)) for name in skeleton.names])
        self.centres = self.positions + quaternions.rotate(rotations, balls[:, :3])
        self.radii = balls[:, 3]
        """With `centres`: a ball round the mesh that each joint moves. Zero if it moves none."""
        for joint, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                self.children[parent].insert(0, joint)
                self.reach[parent] = max(self.reach[parent], self.bones[parent] + self.reach[joint])

    def height(self) -> float:
        """From the lowest joint or tip to the highest, at rest."""
        return float(np.ptp(np.concatenate((self.positions, self.tips))[:, 1]))

    def lineage(self, joint: int) -> list[int]:
        """The joints from a root down to `joint`."""
        line = []
        while joint >= 0:
            line.append(joint)
            joint = self.parents[joint]
        return line[::-1]

    def path(self, above: int, below: int) -> list[int]:
        """The joints after `above` as far as `below`; none unless `below` hangs from `above`."""
        line = self.lineage(below)
        return line[line.index(above) + 1 :] if above in line else []

    def fork(self, *joints: int) -> int:
        """The lowest joint that all of `joints` hang from, or -1."""
        return max(set.intersection(*(set(self.lineage(joint)) for joint in joints)), default=-1)

    def descendants(self, joint: int) -> list[int]:
        found = list(self.children[joint])
        for member in found:
            found += self.children[member]
        return sorted(found)

    def longest(self, joint: int) -> list[int]:
        """`joint` and those on its longest way to an end."""
        line = [joint]
        while self.children[line[-1]]:
            line.append(max(self.children[line[-1]], key=lambda child: self.reach[child]))
        return line
