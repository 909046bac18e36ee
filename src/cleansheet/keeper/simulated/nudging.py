"""A get-up is open loop, and from some landings it topples. He rehearses it as he goes, and nudges it."""

from dataclasses import dataclass

from cleansheet.control.routine import mirrored
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.simulated import faults
from cleansheet.keeper.simulated.rollout_search import Course, RolloutSearch, Stage, changes
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

# For getting up from his left side, in degrees.
_ONTO_HIS_KNEES = changes(
    {"left_hip_abduction": -30},
    {"shoulder_flexion": -42},
    {"right_shoulder_abduction": -30},
    {"shoulder_flexion": -25},
    {"left_shoulder_abduction": 30},
    {"shoulder_flexion": -35, "left_elbow": 20, "spine_twist": 15},
    {"left_hip_flexion": 25, "right_hip_flexion": -30, "right_hip_abduction": 10},
    {"shoulder_flexion": -25, "elbow": -35},
    {"spine_flexion": -20},
    {"right_hip_abduction": 25},
    {"shoulder_flexion": 12},
)
"""Most help the lower arm out from under him."""
_ONTO_HIS_FEET = changes(
    {"hip_flexion": 5},
    {"left_hip_abduction": 5, "right_hip_abduction": -5},
    {"ankle_flexion": 7},
    {"knee": 7},
    {"shoulder_flexion": 10},
    {"hip_abduction": 5},
    {"left_knee": 6, "right_knee": -6},
    either_way=True,
)
_KNEELING, _SPRINGING = 0.5, 0.66  # shares of the routine


def nudging(sim: Simulation, targets: Floats, *, on_right: bool) -> RolloutSearch:
    """The search for a sounder get-up than `targets`."""
    length = len(targets) * STEP
    knees, feet = (mirrored(nudges) if on_right else nudges for nudges in (_ONTO_HIS_KNEES, _ONTO_HIS_FEET))
    stages = (
        Stage(changes=knees, onset=0.15, end=_KNEELING * length, fade=0.3),
        Stage(changes=feet, start=_SPRINGING * length, onset=0.15, end=0.95 * length, fade=0.5),
    )
    return RolloutSearch(sim, targets, stages, _Soundly(sim.body.size), check=_SPRINGING * length)


@dataclass(frozen=True)
class _Soundly:
    size: float

    def __call__(self, course: Course) -> float:
        return faults.near_the_line(course) + faults.toppled(course) + faults.unready(self.size, course)
