"""A skeleton as a tree of branches, and the arms and legs that its shape alone reveals."""

from itertools import combinations

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.skeleton import Skeleton

_TWINS = 0.8  # The shorter of two twin limbs is at least this share of the longer.
_MOST_BRANCHES = 12  # Only a joint's longest branches are compared, so that hair and cloth cost nothing.
_APART = {"arm": 0.5, "leg": 0.15}  # Least gap between the two shoulders or hips, in upper bones.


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
        self.sizes = np.ones(len(skeleton), np.int64)
        for joint, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                self.children[parent].insert(0, joint)
                self.reach[parent] = max(self.reach[parent], self.bones[parent] + self.reach[joint])
                self.sizes[parent] += self.sizes[joint]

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


def limbs_by_shape(tree: Tree) -> dict[str, int]:
    """The joints of both arms and both legs, if the skeleton has two pairs of limbs and stands on one."""
    pairs = _twin_branches(tree)
    if len(pairs) < 2:
        return {}
    legs, arms = sorted(pairs[:2], key=lambda pair: _rank_as_legs(tree, pair))
    leg_lines, arm_lines = _limbs(tree, legs, "leg"), _limbs(tree, arms, "arm")
    if not leg_lines or not arm_lines:
        return {}
    hips, shoulders = (tree.positions[[a[1], b[1]]].mean(axis=0) for a, b in (leg_lines, arm_lines))
    up = unit(shoulders - hips)
    if unit(tree.positions[[line[2] for line in leg_lines]].mean(axis=0) - hips) @ up > -0.5:
        return {}  # On all fours.
    leftward = np.cross(up, _facing(tree, leg_lines, up))
    roles: dict[str, int] = {}
    for lines, parts in (
        (arm_lines, ("Shoulder", "Arm", "ForeArm", "Hand")),
        (leg_lines, ("", "UpLeg", "Leg", "Foot", "ToeBase")),
    ):
        lines.sort(key=lambda line: -tree.positions[line[2]] @ leftward)
        for side, line in zip(h.SIDES, lines, strict=True):
            roles |= {
                side + part: joint for part, joint in zip(parts, line, strict=False) if part and joint >= 0
            }
    return roles


def _twin_branches(tree: Tree) -> list[tuple[int, int]]:
    """The best pair of like branches at each fork, the longest pairs first."""
    found = []
    for children in tree.children:
        longest = sorted(children, key=lambda child: -tree.reach[child])[:_MOST_BRANCHES]
        twins = [
            (a, b)
            for a, b in combinations(longest, 2)
            if tree.sizes[a] == tree.sizes[b] > 1
            and tree.reach[b] > _TWINS * tree.reach[a]
            and min(tree.bones[[a, b]]) >= _TWINS * max(tree.bones[[a, b]]) - 1e-6
        ]
        found += twins[:1]
    return sorted(found, key=lambda pair: -tree.reach[pair[0]])


def _rank_as_legs(tree: Tree, pair: tuple[int, int]) -> tuple[int, float]:
    """Legs fork nearer the root than arms do, or failing that, lower down."""
    return len(tree.lineage(pair[0])), float(tree.positions[pair[0], 1])


def _limbs(tree: Tree, pair: tuple[int, int], kind: str) -> list[list[int]]:
    """Both limbs, each from the joint before its upper bone (or -1). A limb's two bones are its longest."""
    lines = [tree.longest(joint) for joint in pair]
    points = np.concatenate((tree.positions[lines[0]], tree.tips[lines[0][-1:]]))
    bones = np.linalg.norm(np.diff(points, axis=0), axis=1)
    scores = [
        bones[i]
        * bones[i + 1]
        * (np.linalg.norm(points[i] - tree.positions[lines[1][i]]) > _APART[kind] * bones[i])
        for i in range(min(map(len, lines)) - 1)
    ]
    if not any(scores):
        return []
    return [[-1, *line][int(np.argmax(scores)) :] for line in lines]


def _facing(tree: Tree, legs: list[list[int]], up: Floats) -> Floats:
    """The way the toes point; +Z if there are none."""
    toes = np.sum([tree.tips[line[-1]] - tree.positions[line[3]] for line in legs if len(line) > 3], axis=0)
    level = toes - up * np.sum(toes * up)
    return np.asarray(level if np.linalg.norm(level) > 1e-6 else (0.0, 0.0, 1.0))
