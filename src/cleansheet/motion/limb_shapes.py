"""The arms and legs that a skeleton's shape alone reveals.

Every pair of like branches is read as arms and as legs, and each reading is scored by how far its
proportions are from a person's, in squared spreads. The best whole body wins, unless another is as good.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations, product

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.branches import Tree

_TWINS = 0.8  # The shorter of two twin bones is at least this share of the longer.
_MOST_BRANCHES = 12  # Only a joint's longest branches are compared, so that hair and cloth cost little.
_MOST_JOINTS = 12  # of a limb that are followed
_MOST_PAIRS = 12  # of the longest, that are read as limbs
_STRAIGHT = math.cos(math.radians(8.0))  # A twist joint bends its bone by less.
_TWIST_COST = 1.5  # for each joint that is taken for a twist joint
_HEADLESS_COST = 4.0  # for arms with nothing above them, as plaits have
_CLEAR = 1.5  # by which the best reading must beat any other
_HANDLESS_COST = 2.0  # for a limb with no joint at its end
_BEHIND = 0.12  # arms: the spread of the shoulders' place before or behind the spine
_RAISED = 0.25  # the spread of the sine of an upper arm's rise
_MOST_END = 0.45  # limbs; a hand or a foot is seldom longer

# Each is a ratio as the standard skeleton has it, and the spread of its logarithm among characters.
_LOWER_TO_UPPER = {"arm": (0.89, 0.25), "leg": (1.0, 0.25)}
_GAP_TO_LIMB = {"arm": (0.68, 0.5), "leg": (0.21, 0.6)}
_ARM_TO_LEG = (0.65, 0.35)
_TRUNK_TO_LEG = (0.6, 0.4)

_Pair = tuple[int, int]


@dataclass(frozen=True)
class _Limbs:
    """One reading of two like branches."""

    joints: tuple[_Pair | None, ...]
    """The joints before the upper bone, at its top, at the hinge, at the end and after that."""
    cost: float
    clear: bool
    """Whether no other choice of twist joints is nearly as likely."""
    length: float
    fork: int
    tops: Floats
    hinges: Floats


def limbs_by_shape(tree: Tree) -> dict[str, int]:
    """The joints of both arms and both legs, if the skeleton clearly has them and stands on the legs."""
    lines = _twin_lines(tree)
    readings = [{kind: _read(tree, line, kind) for kind in ("leg", "arm")} for line in lines]
    bodies = [
        (_body_cost(tree, legs, arms), legs, arms)
        for one, other in permutations(readings, 2)
        if (legs := one["leg"]) and (arms := other["arm"])
    ]
    bodies = sorted((body for body in bodies if body[0] < math.inf), key=lambda body: body[0])
    if not bodies or (len(bodies) > 1 and bodies[1][0] < bodies[0][0] + _CLEAR):
        return {}
    _, legs, arms = bodies[0]
    if not (legs.clear and arms.clear):
        return {}
    up = unit(arms.tops.mean(axis=0) - legs.tops.mean(axis=0))
    ankles, toes = legs.joints[3] or (), legs.joints[4] or (None, None)
    ahead = sum((toes_ahead(tree, *foot) for foot in zip(ankles, toes, strict=False)), np.zeros(3))
    level = ahead - up * (ahead @ up)
    leftward = np.cross(up, level if np.linalg.norm(level) > 0.01 * legs.length else (0.0, 0.0, 1.0))
    roles: dict[str, int] = {}
    for limbs, parts in (
        (arms, ("Shoulder", "Arm", "ForeArm", "Hand", "")),
        (legs, ("", "UpLeg", "Leg", "Foot", "ToeBase")),
    ):
        sides = h.SIDES if (limbs.tops[0] - limbs.tops[1]) @ leftward > 0.0 else h.SIDES[::-1]
        for part, pair in zip(parts, limbs.joints, strict=True):
            if part and pair:
                roles |= {side + part: joint for side, joint in zip(sides, pair, strict=True)}
    return roles


def toes_ahead(tree: Tree, foot: int, toe: int | None) -> Floats:
    """From an ankle toward its toes: by the mesh where that is known, or else by the joints."""
    members = [foot, *tree.descendants(foot)]
    if (radii := tree.radii[members]).any():
        return np.asarray(np.average(tree.centres[members], axis=0, weights=radii) - tree.positions[foot])
    return np.asarray(tree.tips[foot if toe is None else toe] - tree.positions[foot])


def _twin_lines(tree: Tree) -> list[tuple[_Pair, ...]]:
    """Like branches, each followed for as long as the two stay alike. A prop in one hand is so left out."""
    slack = 1e-3 * float(tree.reach.max())

    def longest(joint: int) -> list[int]:
        return sorted(tree.children[joint], key=lambda child: -tree.reach[child])[:_MOST_BRANCHES]

    def alike(pair: _Pair) -> bool:
        return bool(tree.bones[list(pair)].min() >= _TWINS * tree.bones[list(pair)].max() - slack)

    def likeness(line: tuple[_Pair, ...]) -> float:
        bones = tree.bones[np.array(line, np.int64).reshape(-1, 2)]
        return float(bones.min(axis=1).sum() - 3.0 * np.ptp(bones, axis=1).sum())

    @cache
    def follow(pair: _Pair, depth: int) -> tuple[_Pair, ...]:
        below = filter(alike, product(longest(pair[0]), longest(pair[1]))) if depth < _MOST_JOINTS else ()
        return (pair, *max((follow(child, depth + 1) for child in below), key=likeness, default=()))

    pairs = (pair for joint in range(len(tree.parents)) for pair in combinations(longest(joint), 2))
    lines, used = [], set[int]()
    for line in sorted((follow(pair, 1) for pair in filter(alike, pairs)), key=likeness, reverse=True):
        if len(line) > 1 and not used & set(line[0]):
            lines.append(line)
            used.update(line[0])
    return lines[:_MOST_PAIRS]


def _read(tree: Tree, line: tuple[_Pair, ...], kind: str) -> _Limbs | None:
    """The likeliest top, hinge and end of a limb."""
    points, last = tree.positions[np.array(line)], list(line[-1])
    ends = tree.tips[last]
    if np.allclose(ends, points[-1]):
        ends = 2.0 * tree.centres[last] - points[-1]
    shorter, longer = np.sort(np.linalg.norm(ends - points[-1], axis=1))
    if shorter >= _TWINS * longer:  # Or one of them holds something.
        points = np.concatenate((points, ends[None]))
    options = sorted(_options(tree, line, points, kind))
    if not options:
        return None
    cost, top, hinge, end = options[0]
    clear = end - top == 2 or len(options) == 1 or options[1][0] > cost + _CLEAR
    joints = tuple(line[at] if 0 <= at < len(line) else None for at in (top - 1, top, hinge, end, end + 1))
    length = math.dist(points[top, 0], points[hinge, 0]) + math.dist(points[hinge, 0], points[end, 0])
    return _Limbs(joints, cost, clear, length, tree.parents[line[0][0]], points[top], points[hinge])


def _options(
    tree: Tree, line: tuple[_Pair, ...], both: Floats, kind: str
) -> Iterator[tuple[float, int, int, int]]:
    points = both[:, 0]
    ways = unit(np.diff(points, axis=0))
    for top, hinge, end in combinations(range(len(points)), 3):
        twists = [at for at in range(top + 1, end) if at != hinge]
        if any(ways[at - 1] @ ways[at] < _STRAIGHT or len(tree.children[line[at][0]]) > 2 for at in twists):
            continue
        upper, lower = math.dist(points[top], points[hinge]), math.dist(points[hinge], points[end])
        gap = math.dist(*both[top])
        if min(upper, lower, gap) > 1e-6:
            beyond = max(math.dist(points[end], points[-1]) / (upper + lower) - _MOST_END, 0.0)
            cost = _oddness(lower / upper, _LOWER_TO_UPPER[kind]) + _oddness(
                gap / (upper + lower), _GAP_TO_LIMB[kind]
            )
            cost += _HANDLESS_COST * (end == len(line))
            yield cost + _TWIST_COST * len(twists) + (beyond / 0.25) ** 2, top, hinge, end


def _body_cost(tree: Tree, legs: _Limbs, arms: _Limbs) -> float:
    trunk = arms.tops.mean(axis=0) - legs.tops.mean(axis=0)
    up, across = unit(trunk), [unit(limbs.tops[0] - limbs.tops[1]) for limbs in (legs, arms)]
    standing = unit((legs.hinges - legs.tops).sum(axis=0)) @ up < -0.5
    shared = {joint for pair in arms.joints if pair for joint in pair} & set(tree.lineage(legs.fork))
    if not standing or shared or abs(across[0] @ across[1]) < 0.7:
        return math.inf
    above = (tree.positions[tree.descendants(arms.fork)] - arms.tops.mean(axis=0)) @ np.column_stack(
        (up, across[1])
    )
    headed = ((above[:, 0] > 0.0) & (np.abs(above[:, 1]) < 0.1 * math.dist(*arms.tops))).any()
    proportions = _oddness(arms.length / legs.length, _ARM_TO_LEG) + _oddness(
        float(np.linalg.norm(trunk)) / legs.length, _TRUNK_TO_LEG
    )
    # Wings start behind the spine and rise, as arms do not.
    behind = (arms.tops.mean(axis=0) - tree.positions[arms.fork]) @ np.cross(across[1], up) / arms.length
    raised = max(float(unit(arms.hinges[0] - arms.tops[0]) @ up), 0.0)
    place = (float(behind) / _BEHIND) ** 2 + (raised / _RAISED) ** 2
    return legs.cost + arms.cost + proportions + place + (0.0 if headed else _HEADLESS_COST)


def _oddness(ratio: float, usual: tuple[float, float]) -> float:
    return (math.log(ratio / usual[0]) / usual[1]) ** 2
