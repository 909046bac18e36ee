from dataclasses import replace

import numpy as np
import pytest
from editing.jumping import hop, place
from motion.posing import along, held

from cleansheet.editing import Above, At, Planted, constrain
from cleansheet.editing.human_limits import BOUNDS, LIMITS
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion import humanoid as h

CLIP = hop()


def test_a_reach_planted_feet_and_the_ground_are_met_together_within_the_limits():
    sliding = held(along("x", np.linspace(0, 0.2, 90)) - (0, 0.02, 0), knee=30, hip_flex=15, ankle=15)
    feet = [Planted(h.ROLES[foot]) for foot in h.FOOT]
    goals = [At("RightHand", 0.81, (-0.3, 1.6, 0.7)), *feet, Above(height=0.03)]
    solved = constrain(sliding, goals, limits=LIMITS)
    positions, angles = solved.world_positions(), quaternions.to_rotvec(solved.rotations)
    assert np.linalg.norm(place(solved, 0.81, "RightHand") - (-0.3, 1.6, 0.7)) < 1e-3
    assert np.ptp(positions[:, h.FOOT], axis=0).max() < 1e-3
    assert positions[..., 1].min() > 0.029
    assert (angles > BOUNDS[0] - 0.02).all() and (angles < BOUNDS[1] + 0.02).all()
    assert np.abs(np.diff(positions, 2, axis=0)).max() < 0.02


def test_the_displacement_is_the_least_there_is():
    point = Clip.from_root(
        Skeleton(["point"], [-1], [(0, 0, 0)]), (0, 0, 0), quaternions.identity(201, 1), fps=100
    )
    moved = constrain(point, [At("point", 1.0, (1, 0, 0))], smoothness=0.1).world_positions()[:, 0, 0]
    away = np.abs(point.times - 1.0) / 0.1
    assert moved == pytest.approx((1 + away) * np.exp(-away), abs=0.005)  # Euler-Lagrange, by hand.


def test_with_no_smoothness_only_the_goal_s_frame_moves():
    solved = constrain(CLIP, [At("LeftHand", 0.5, (0.5, 1.2, 0.3))], smoothness=0.0)
    assert np.flatnonzero(np.abs(solved.rotations - CLIP.rotations).max(axis=(1, 2)) > 1e-9).tolist() == [30]


def test_goals_that_are_already_met_change_nothing():
    assert constrain(CLIP, [Planted("LeftToeBase", stop=0.7), Above()]) is CLIP


@pytest.mark.parametrize("limits", [None, LIMITS])
def test_effort_calms_jitter(limits):
    noise = quaternions.from_rotvec(np.random.default_rng(0).normal(0, 0.01, (len(CLIP), h.BODY, 3)))
    shaky = replace(CLIP, rotations=quaternions.multiply(CLIP.rotations, noise))
    calm = constrain(shaky, [], smoothness=0.0, effort=0.03, limits=limits)
    before, after = (np.abs(np.diff(c.rotations[:, h.ARM], 2, axis=0)).mean() for c in (shaky, calm))
    assert after < 0.25 * before
    assert np.abs(calm.rotations - CLIP.rotations).max() < 0.05


def test_a_conflict_names_the_constraints_in_it_and_no_others():
    goals = [
        Planted("LeftFoot", stop=0.7),
        At("Head", 0.5, (0, 3, 0)),
        At("RightHand", 2.0, (-0.4, 1.2, 0.2)),
    ]
    with pytest.raises(
        InputError, match=r"LeftFoot planted from 0 s to 0.7 s; Head at \(0, 3, 0\) at 0.5 s\."
    ) as caught:
        constrain(CLIP, goals, limits=LIMITS)
    assert "RightHand" not in str(caught.value)
    with pytest.raises(InputError, match=r"LeftHand at \(0, -1, 0\) at 1 s; every joint above 0 m"):
        constrain(CLIP, [At("LeftHand", 1.0, (0, -1, 0)), Above()])


def test_an_unknown_joint_and_a_time_outside_the_clip_are_named():
    with pytest.raises(InputError, match="no joint 'Tail'"):
        constrain(CLIP, [Planted("Tail")])
    with pytest.raises(InputError, match="7 s is outside the clip"):
        constrain(CLIP, [At("Head", 7, (0, 1, 0))])
