"""Learned feedback: from what he feels of his own body to corrections of his servo targets.

A motion is cut into fragments of 60 ms, each with a linear law (Liu, van de Panne and Yin 2016). The laws
are for a motion to his left, and `bake.regulator` finds them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.control.routine import mirrored
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.keeper.bake import poses
from cleansheet.keeper.repertoire import Policy
from cleansheet.keeper.skill import Skill
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS, ROOT, STEP
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

FRAGMENT = 4  # ticks
CORRECTED = frozen(
    np.flatnonzero(joints.select([*poses.SPINE, *poses.ARMS, *poses.LEGS, "ankle_inversion"])), np.int64
)
"""The hinges that a policy feels and corrects."""

_VECTORS = 8
FEATURES = 3 * _VECTORS + len(CORRECTED) + 1
"""His centre of mass, its velocity and his angular momentum; his hips' left, front and spin; each toe from
the centre of mass; the angles; and whether he holds a ball.
"""

_MOST = 0.45  # rad that feedback adds to any target
_OVERDRIVE = 0.08  # rad by which it may take one beyond the hinge's range
_LOWEST, _HIGHEST = frozen(joints.LOWER - _OVERDRIVE), frozen(joints.UPPER + _OVERDRIVE)
# A save's lessons all start with the arms set, so its first laws know nothing of arms that are elsewhere.
_KNOWN = 0.03, 2.0  # rad by which they may count as off at first, and that more for each s²
_ARM_ANGLES = 3 * _VECTORS + np.flatnonzero(joints.select(poses.ARMS)[CORRECTED])
_GYRATION = 0.4  # m, which turns angular momentum into about radians a second
# Assumed, for a professional: 3 mm, 2 cm/s, 0.03 rad/s and 0.005 rad.
_NOISE = np.concatenate(
    [np.repeat([0.003, 0.02, 0.03, 0.005, 0.005, 0.03, 0.003, 0.003], 3), np.full(len(CORRECTED), 0.005), [0]]
)
_CENTRE, _LEFT, _FORWARD = (READINGS.index(name) for name in ("centre_of_mass", "hips_left", "hips_forward"))
_TOES = READINGS.index("left_toe"), READINGS.index("right_toe")
_OTHER = mirrored(np.arange(1.0, len(joints.NAMES) + 1.0))[CORRECTED]
_OPPOSITE, _SIGNS = frozen(np.abs(_OTHER) - 1, np.int64), frozen(np.sign(_OTHER))

Shares = Sequence[tuple[Policy, float, float]]
"""Policies to mix, each with the time on its own clock and its weight."""


@dataclass(frozen=True, kw_only=True)
class Senses:
    """How well he feels his own body."""

    lag: int = 0
    """Ticks."""
    noise: float = 0.0
    """As a share of a professional's."""
    seed: int = 0

    @classmethod
    def of(cls, skill: Skill, seed: int) -> "Senses":
        return cls(seed=seed) if skill.knows_the_shot else cls(lag=1, noise=1.0, seed=seed)


KEEN = Senses()


class Feedback:
    """The corrections of one playing of a motion, toward +X for a `side` of 1 and mirrored for -1."""

    def __init__(self, senses: Senses, side: int) -> None:
        self._senses, self._side = senses, side
        self.tick = 0
        """Of the motion. Each `correct` moves it on, and a motion whose clock is put back sets it."""
        self._error, self._change = np.zeros(FEATURES), np.zeros(len(CORRECTED))

    def correct(self, targets: Floats, sim: Simulation, place: Place | None, shares: Shares) -> Floats:
        """A tick's `targets` (steps, hinges), corrected. Call it every tick. `place` is as for `feel`."""
        senses, tick, self.tick = self._senses, self.tick, self.tick + 1
        if (tick + senses.lag) % FRAGMENT == 0:
            usual = sum(weight * between(policy.states, clock / TICK) for policy, clock, weight in shares)
            self._error = feel(sim, place, self._side) - usual
            if senses.noise:
                rng = np.random.default_rng([senses.seed, round(sim.time / TICK)])
                self._error += senses.noise * _NOISE * rng.normal(size=FEATURES)
            if place is not None:
                most = _KNOWN[0] + _KNOWN[1] * shares[0][1] ** 2
                self._error[_ARM_ANGLES] = np.clip(self._error[_ARM_ANGLES], -most, most)
        if tick % FRAGMENT == 0:
            change = np.zeros(len(CORRECTED))
            for policy, clock, weight in shares:
                if clock < (len(policy.states) - 1.5) * TICK:
                    change += weight * (between(policy.gains, clock / (FRAGMENT * TICK)) @ self._error)
            self._change = limited(change)
        changes = np.empty((len(targets), len(CORRECTED)))
        changes[:] = self._change
        for policy, clock, weight in shares:
            add_nudges(changes, policy.nudges, clock, weight)
        return corrected(targets, changes, self._side)


def feel(sim: Simulation, place: Place | None, side: int) -> Floats:
    """`FEATURES` in the frame of `place`, scaled to the standard body, and mirrored for a `side` of -1.

    With no `place`, the frame lies under him and along his spine, as suits a body on the ground.
    """
    felt, frame = np.empty(FEATURES), place or (0.0, math.nan, 0.0)
    _feel(felt, sim.readings, sim.qpos, sim.qvel, sim.velocity, sim.momentum, frame, side, sim.body.size)
    felt[-1] = sim.holding
    return felt


@kernel
def add_nudges(changes: Floats, nudges: Floats, clock: float, weight: float) -> None:
    """To each step from `clock` on. They lie on a line from the middle of each fragment to the next."""
    for step in range(len(changes)):
        place = vec.clamp((clock + (step + 0.5) * STEP) / (FRAGMENT * TICK) - 0.5, 0.0, len(nudges) - 1.001)
        first = int(place)
        for index in range(len(CORRECTED)):
            before, after = nudges[first, index], nudges[first + 1, index]
            changes[step, index] += weight * (before + (place - first) * (after - before))


@kernel
def between(rows: Floats, place: float) -> Floats:
    """What lies at a fractional index, or at the nearer end."""
    place = vec.clamp(place, 0.0, len(rows) - 1.001)
    first = int(place)
    return np.asarray(rows[first] + (place - first) * (rows[first + 1] - rows[first]))


def limited(change: Floats) -> Floats:
    """Far from the motion a linear law means little, so it is scaled back whole."""
    return change * (_MOST / max(float(np.abs(change).max()), _MOST))


@kernel
def corrected(targets: Floats, changes: Floats, side: int) -> Floats:
    """`targets` (steps, hinges) with `changes` (steps, `CORRECTED`), which are mirrored for a `side` of -1.

    They take none far beyond its hinge's range.
    """
    result = targets.copy()
    for index in range(len(CORRECTED)):
        hinge, sign = (CORRECTED[index], 1.0) if side > 0 else (_OPPOSITE[index], _SIGNS[index])
        for step in range(len(targets)):
            plain = targets[step, hinge]
            low, high = min(_LOWEST[hinge], plain), max(_HIGHEST[hinge], plain)
            result[step, hinge] = vec.clamp(plain + sign * changes[step, index], low, high)
    return result


@kernel
def _feel(
    felt: Floats,
    readings: Floats,
    qpos: Floats,
    qvel: Floats,
    velocity: Floats,
    momentum: Floats,
    place: Place,
    side: int,
    size: float,
) -> None:
    centre, left, forward = vec.at(readings, _CENTRE), vec.at(readings, _LEFT), vec.at(readings, _FORWARD)
    if math.isnan(place[1]):
        up = vec.cross(forward, left)
        place = centre[0], math.atan2(up[0], up[2]), centre[2]
    back, pace, near = -place[1], math.sqrt(size), int(side < 0)
    vectors = (
        vec.scale(facing.to_local(place, centre), 1.0 / size),
        vec.scale(facing.turned(vec.of(velocity), back), 1.0 / pace),
        vec.scale(facing.turned(vec.of(momentum), back), side * pace / (_GYRATION * size) ** 2),
        vec.scale(facing.turned(left, back), side),
        facing.turned(forward, back),
        vec.scale((qvel[3], qvel[4], qvel[5]), side * pace),
        vec.scale(facing.turned(vec.sub(vec.at(readings, _TOES[near]), centre), back), 1.0 / size),
        vec.scale(facing.turned(vec.sub(vec.at(readings, _TOES[1 - near]), centre), back), 1.0 / size),
    )
    for index in range(_VECTORS):
        x, y, z = vectors[index]
        felt[3 * index], felt[3 * index + 1], felt[3 * index + 2] = side * x, y, z
    for index in range(len(CORRECTED)):
        angle = _SIGNS[index] * qpos[ROOT + _OPPOSITE[index]] if near else qpos[ROOT + CORRECTED[index]]
        felt[3 * _VECTORS + index] = angle
