"""Every save that the simulated keeper can make: the baked ones, and blends of neighbours in a family."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from cleansheet.control.controller import STEPS, TICK
from cleansheet.control.routine import mirrored
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.keeper.bake.costs import PALM_DEPTH
from cleansheet.keeper.repertoire import Policy, Reference
from cleansheet.keeper.simulated.feedback import KEEN, Feedback, Shares, between
from cleansheet.keeper.simulated.limb_reflexes import guard
from cleansheet.physics.body import READINGS, ROOT, STEP, Body
from cleansheet.physics.rollouts import servo_targets
from cleansheet.physics.simulation import Simulation
from cleansheet.synthesis.facing import Place

PHASES = frozen(np.linspace(0.0, 1.5, 61))
"""When a move's tracks are sampled, as shares of its time to the ball."""
LEFT_SHOULDER, RIGHT_SHOULDER, HANDS, CENTRE, VELOCITY, LEFT_TOE, RIGHT_TOE = range(7)
"""The tracks. `HANDS` is the middle of a ball in them, and `VELOCITY` that of the centre of mass."""
ENDS_DOWN = ("collapse", "dive", "step_dive")
FAMILIES = ("catch", "jump", *ENDS_DOWN)
"""A scoop is a kind of catch."""

_NEIGHBOURS = 0.75  # m between the balls of two saves that can be blended
_SHARES = (0.25, 0.5, 0.75)
_MIRRORED = [RIGHT_SHOULDER, LEFT_SHOULDER, HANDS, CENTRE, VELOCITY, RIGHT_TOE, LEFT_TOE]
_SENSED = "left_shoulder right_shoulder left_palm centre_of_mass right_palm left_toe right_toe"
_MARKERS = [READINGS.index(name) for name in _SENSED.split()]


@dataclass(frozen=True)
class Blend:
    """`share` of the way from one baked save to another, toward +X for a `side` of 1 and mirrored for -1."""

    first: Reference
    second: Reference
    share: float
    side: int

    @property
    def nearest(self) -> Reference:
        return self.second if self.share > 0.5 else self.first

    @property
    def ends_down(self) -> bool:
        return self.first.kind in ENDS_DOWN

    @cached_property
    def times(self) -> Floats:
        """Of its keys."""
        return self._mixed("times")

    @property
    def contact_time(self) -> float:
        return (1.0 - self.share) * self.first.contact_time + self.share * self.second.contact_time

    @property
    def length(self) -> float:
        """Seconds until he has curled up, or stood up. The last key only waits for him to be still."""
        return float(self.times[-2])

    def targets(self) -> Floats:
        """(steps, hinges), from the first movement until he is at rest."""
        return servo_targets(self.times, self.sided(self._mixed("targets")), round(self.times[-1] / STEP))

    def shares(self, policies: Mapping[str, Policy], clock: float) -> Shares:
        """The policy of each baked save in it, that save's own time at `clock`, and its weight."""
        return [
            (
                policies[save.name],
                float(np.interp(clock, self.times, save.controls["times"])) if self.share else clock,
                weight,
            )
            for save, weight in ((self.first, 1.0 - self.share), (self.second, self.share))
            if weight and save.name in policies
        ]

    def _mixed(self, name: str) -> Floats:
        return (1.0 - self.share) * self.first.controls[name] + self.share * self.second.controls[name]

    def sided(self, angles: Floats) -> Floats:
        """Angles (..., hinges) that were written for a save to his left, on this move's side."""
        return angles if self.side > 0 else mirrored(angles)


@dataclass(frozen=True, eq=False)
class Moves:
    """The moves, and what each is expected to do, in the frame of the set position."""

    moves: tuple[Blend, ...]
    tracks: Floats
    """(moves, `PHASES`, tracks, 3)."""
    contacts: Floats
    """Seconds to the ball."""
    balls: Floats
    arm: float
    courses: tuple[Floats, ...]
    """For each move, the `qpos` at each tick of its tracks."""

    @property
    def table(self) -> tuple[Floats, Floats, Floats, float]:
        return self.tracks, self.contacts, self.balls, self.arm

    @cached_property
    def families(self) -> Ints:
        """Of each move, as an index of `FAMILIES`."""
        return frozen([FAMILIES.index(_family(move.first)[0]) for move in self.moves], np.int64)

    @classmethod
    def of(
        cls, saves: tuple[Reference, ...], policies: Mapping[str, Policy], body: Body, arm: float
    ) -> "Moves":
        saves = tuple(hurried(s, policies[s.name].lead) if s.name in policies else s for s in saves)
        pairs = [
            pair
            for pair in combinations(saves, 2)
            if _family(pair[0]) == _family(pair[1])
            and math.dist(pair[0].ball, pair[1].ball) < _NEIGHBOURS * body.size
        ]
        blends = [(save, save, 0.0) for save in saves] + [(*pair, s) for pair in pairs for s in _SHARES]
        moves = tuple(Blend(*blend, side) for side in (1, -1) for blend in blends)
        played = [_play(move, policies, body) for move in moves[: len(blends)]]
        left = np.array([tracks for tracks, _ in played])
        right = left[:, :, _MIRRORED] * (-1.0, 1.0, 1.0)
        both, courses = np.concatenate([left, right]), [course for _, course in played]
        return cls(
            moves,
            frozen(both),
            frozen([move.contact_time for move in moves]),
            frozen(both[:, np.searchsorted(PHASES, 0.999), HANDS]),
            arm,
            (*courses, *map(_mirrored_course, courses)),
        )

    def expected(self, move: int, clock: float) -> Floats:
        """(tracks, 3), `clock` seconds into a move."""
        return between(self.tracks[move], clock / self.contacts[move] / PHASES[1])


def hurried(save: Reference, lead: float) -> Reference:
    """With controls that get to the last key before the ball `lead` seconds sooner. Its clip is as it was."""
    times = save.controls["times"]
    push = times[times < save.contact_time - 0.5 * STEP][-1]
    controls = {**save.controls, "times": times - lead * np.minimum(times / push, 1.0)}
    return replace(save, controls=controls, contact_time=save.contact_time - lead)


def state_of(sim: Simulation, place: Place) -> Floats:
    """(tracks, 3) as he is now, in the frame of `place`."""
    x, heading, z = place
    state, cos, sin = sim.readings[_MARKERS] - (x, 0.0, z), math.cos(heading), math.sin(heading)
    state[HANDS], state[VELOCITY] = 0.5 * (state[HANDS] + state[VELOCITY]), sim.velocity
    return np.asarray(state @ np.array([[cos, 0.0, sin], [0.0, 1.0, 0.0], [-sin, 0.0, cos]]))


def _family(save: Reference) -> tuple[str, int]:
    return "catch" if save.kind == "scoop" else save.kind, len(save.controls["times"])


def _mirrored_course(course: Floats) -> Floats:
    return np.hstack([course[:, :ROOT] * (-1.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0), mirrored(course[:, ROOT:])])


def _play(move: Blend, policies: Mapping[str, Policy], body: Body) -> tuple[Floats, Floats]:
    """Its tracks and its course, when nothing goes wrong. A blend's are not the blend of its saves'."""
    controls, ticks = move.first.controls, math.ceil(PHASES[-1] * move.contact_time / TICK) + 1
    sim, feedback = Simulation(body, controls["start"], targets=controls["targets"][0]), Feedback(KEEN, 1)
    script, states, course = move.targets().take(range(STEPS * ticks), axis=0, mode="clip"), [], []
    for tick, rows in enumerate(script.reshape(ticks, STEPS, -1)):
        states.append(state_of(sim, vec.ZERO))
        course.append(sim.qpos.copy())
        if shares := move.shares(policies, tick * TICK):
            rows[:] = feedback.correct(rows, sim, vec.ZERO, shares)
            guard(rows, sim, hands=False)
        sim.step(rows)
    sampled = np.array(states)
    tracks = np.array([between(sampled, place) for place in PHASES * move.contact_time / TICK])
    tracks[:, HANDS, 2] += PALM_DEPTH * body.size
    return tracks, np.array(course)
