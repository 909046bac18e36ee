"""Coming down well: what he may change about a landing, and what makes one good enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated import faults
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.moves import Blend
from cleansheet.keeper.simulated.rollout_search import Course, Judge, RolloutSearch, Stage, changes
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

# For a save to his left, in degrees.
_IN_THE_AIR = changes(
    {"knee": 40, "hip_flexion": 18},
    {"left_shoulder_abduction": -25, "left_elbow": 15},
    {"spine_twist": -20, "spine_flexion": -10},
    {"knee": -35},
    {"knee": 35},
    {"shoulder_flexion": -25, "elbow": -35},
    {"shoulder_flexion": -45},
    {"spine_lean": -15},
    {"left_shoulder_abduction": 25},
    {"left_hip_flexion": 30},
    {"right_hip_abduction": 25},
    {"spine_twist": 20},
    {"right_hip_abduction": -25},
    {"left_hip_abduction": 25, "right_hip_abduction": -18},
    {"spine_lean": 15},
    {"left_hip_abduction": -25},
    {"left_hip_rotation": 25, "right_hip_rotation": -25},
    {"spine_flexion": 12, "hip_flexion": 22},
    {"right_hip_flexion": -30},
)
"""Most of them part the moments at which hip and shoulder come down."""
_ON_THE_GROUND = changes(
    {"shoulder_flexion": -25, "elbow": -35},
    {"shoulder_flexion": -25, "spine_flexion": 15},
    {"spine_twist": 20},
    {"right_hip_flexion": 45, "right_hip_abduction": -20, "right_knee": -40},
    {"hip_flexion": 30, "knee": -30, "right_hip_abduction": -10},
    {"left_hip_flexion": -25, "right_hip_flexion": 30, "right_hip_abduction": -10},
    {"spine_twist": -20},
    {"shoulder_flexion": -25, "right_hip_flexion": -15},
    {"hip_flexion": -20},
    {"knee": 30},
)
"""His arms and legs are counterweights, that keep him from rolling off his side."""
_FROM_A_JUMP = changes(
    {"ankle_flexion": 12, "hip_flexion": -7},
    {"left_hip_abduction": 5, "right_hip_abduction": -5},
    {"ankle_flexion": 8},
    {"hip_flexion": -7},
    {"hip_abduction": 5},
    {"knee": 10, "hip_flexion": 5},
    {"ankle_inversion": 10},
    either_way=True,
)
"""The ball knocks him backward, so the first brings his feet back under him."""
_LYING, _ON_TOES = 0.2, 1.05  # m, the height of the centre of mass as a dive meets the ground, and a jump
_SETTLING = 0.6  # s after that which are rehearsed


def landing(
    athlete: Athlete, goal: Goal, move: Blend, sim: Simulation, targets: Floats, past: Sequence[Floats]
) -> RolloutSearch:
    """The search for a better end to `move`, of which `targets` are left. `past` is the ticks' `qpos`."""
    height = (_LYING if move.ends_down else _ON_TOES) * athlete.body.size
    rise, drop = float(sim.velocity[1]), max(sim.centre[1] - height, 0.0)
    impact = (rise + math.sqrt(rise * rise + 2.0 * GRAVITY * drop)) / GRAVITY
    if move.ends_down:
        stages = [
            Stage(changes=move.sided(_IN_THE_AIR), onset=0.08, end=impact + 0.08, fade=0.25),
            Stage(changes=move.sided(_ON_THE_GROUND), onset=0.12, end=impact + 0.45, fade=0.3),
        ]
        judge: Judge = _OnHisSide(athlete, goal, athlete.poses(np.array(past)))
    else:
        stages = [Stage(changes=move.sided(_FROM_A_JUMP), onset=0.06, end=impact + 0.1, fade=0.25)]
        judge = _OnHisFeet(athlete)
    rehearsed = targets[: round((impact + _SETTLING) / STEP)]
    return RolloutSearch(sim, rehearsed, stages, judge, check=impact + 12 * TICK)


@dataclass(frozen=True, eq=False)
class _OnHisSide:
    athlete: Athlete
    goal: Goal
    before: Floats
    """His bodies in the last half second."""

    def __call__(self, course: Course) -> float:
        athlete, poses = self.athlete, self.athlete.poses(course.qpos)
        return (
            faults.hard(athlete, course)
            + faults.floating(athlete, np.concatenate([self.before, poses]))
            + faults.ungainly(athlete, self.goal, poses)
            + faults.near_the_line(course)
            + faults.rolling(course)
        )


@dataclass(frozen=True, eq=False)
class _OnHisFeet:
    athlete: Athlete

    def __call__(self, course: Course) -> float:
        athlete = self.athlete
        return faults.slipping(athlete, athlete.poses(course.qpos)) + faults.off_balance(athlete, course)
