import numpy as np
import pytest
from motion.posing import CROUCH, SKELETON, held

from cleansheet.editing import freedoms
from cleansheet.editing.human_limits import BOUNDS, LIMITS
from cleansheet.editing.whole_body import BodySolver
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Pose, Skeleton
from cleansheet.motion import humanoid as h

ENDS = [*h.HAND, *h.FOOT, h.HEAD]
NAMES = [h.ROLES[joint] for joint in ENDS]


def chain(links=4):
    return Skeleton([f"link{i}" for i in range(links)], range(-1, links - 1), [(0, 0.3, 0)] * links)


def rest(skeleton):
    return Pose(skeleton, skeleton.offsets, skeleton.rotations)


def random_pose(random):
    turns = np.clip(random.normal(0, 0.5, (h.BODY, 3)), *BOUNDS)
    return Clip.from_root(SKELETON, random.normal(0, 0.3, 3), [quaternions.from_rotvec(turns)], fps=1).pose(0)


def test_the_jacobian_agrees_with_finite_differences():
    random, count = np.random.default_rng(0), 4
    parents = freedoms.freedoms(chain(count), [count - 1]).parents
    bases, values = quaternions.from_rotvec(random.normal(size=(count, 3))), random.normal(size=(count, 6))
    values[1, 3:] = 0.0

    def end(values):
        places, turns, twists = np.empty((count, 3)), np.empty((count, 4)), np.empty((6 * count, 6))
        freedoms.articulate(parents, bases, values, places, turns, twists)
        return places[-1] + quaternions.rotate(turns[-1], (0.1, 0.2, 0.3)), turns[-1], twists

    point, _, twists = end(values)
    for value, step in enumerate(1e-5 * np.eye(6 * count).reshape(-1, count, 6)):
        (ahead, turned, _), (behind, was, _) = end(values + step), end(values - step)
        spin = quaternions.to_rotvec(quaternions.multiply(turned, quaternions.inverse(was)))
        assert freedoms.velocity(twists, value, tuple(point)) == pytest.approx(
            (ahead - behind) / 2e-5, abs=1e-6
        )
        assert twists[value, :3] == pytest.approx(spin / 2e-5, abs=1e-6)


def test_reachable_positions_and_orientations_are_met_within_the_limits():
    solver = BodySolver(SKELETON, points=NAMES, orientations=NAMES[2:], limits=LIMITS)
    random = np.random.default_rng(1)
    for _ in range(40):
        positions, rotations = random_pose(random).world_transforms()
        reached = solver.solve(
            held(**CROUCH).pose(0), positions=positions[ENDS], rotations=rotations[ENDS[2:]]
        )
        places, turns = reached.motion.world_transforms()
        assert np.linalg.norm(places[ENDS] - positions[ENDS], axis=1).max() < 1e-3
        assert np.abs(np.sum(turns * rotations, axis=1)[ENDS[2:]]).min() > np.cos(0.002)
        angles = quaternions.to_rotvec(reached.motion.rotations)
        assert (angles > BOUNDS[0] - 1e-9).all() and (angles < BOUNDS[1] + 1e-9).all()


def test_a_pose_that_meets_its_targets_is_untouched_even_beyond_a_limit():
    pose = held(knee=150).pose(0)
    reached = BodySolver(SKELETON, points=NAMES, limits=LIMITS).solve(
        pose, positions=pose.world_positions()[ENDS]
    )
    assert np.array_equal(reached.motion.rotations, pose.rotations)


def test_an_unreachable_target_gives_the_nearest_pose_and_the_distance_left():
    solver = BodySolver(chain(), points=["link3"], travel=False)
    reached = solver.solve(rest(chain()), positions=[(2.0, 0.3, 0.0)])
    assert reached.distances == pytest.approx([1.1], abs=1e-3)
    assert reached.motion.world_positions()[3] == pytest.approx((0.9, 0.3, 0.0), abs=0.01)


def test_a_straight_leg_folds_the_right_way_to_a_target_in_line_with_it():
    solver = BodySolver(SKELETON, points=["LeftFoot"], limits=LIMITS, root="LeftUpLeg", travel=False)
    before = rest(SKELETON).world_positions()
    reached = solver.solve(rest(SKELETON), positions=[before[h.FOOT[0]] + (0, 0.2, 0)])
    after = reached.motion.world_positions()
    assert reached.distances[0] < 1e-3 and after[h.SHIN[0], 2] > 0.2
    assert np.array_equal(after[: h.THIGH[0] + 1], before[: h.THIGH[0] + 1])


def test_spare_freedom_returns_to_the_original_pose():
    skeleton, still = chain(6), quaternions.identity(60, 6)
    still[:, 1:] = quaternions.from_rotvec((0.0, 0.0, 0.4))
    clip = Clip.from_root(skeleton, (0, 0, 0), still, fps=60)
    angles = np.linspace(0, 6 * np.pi, 50)
    path = clip.world_positions()[:, 5]
    path[:50] += 0.3 * np.stack((1 - np.cos(angles), 0 * angles, np.sin(angles)), axis=1)
    reached = BodySolver(skeleton, points=["link5"], travel=False).solve_clip(clip, positions=path[:, None])
    assert reached.distances.max() < 1e-3
    assert np.abs(reached.motion.rotations[-1] - still[-1]).max() < 0.01


def test_weights_share_out_a_disagreement():
    solver = BodySolver(chain(), points=["link3", "link3"])
    reached = solver.solve(rest(chain()), positions=[(0, 1, 0), (0.4, 1, 0)], weights=[3, 1])
    assert reached.distances == pytest.approx([0.1, 0.3], abs=2e-3)


def test_markers_with_gaps_are_followed_through_two_somersaults():
    random, share = np.random.default_rng(2), np.linspace(0, 1, 120)[:, None]
    turns = quaternions.slerp(random_pose(random).rotations, random_pose(random).rotations, share)
    turns[:, h.HIPS] = quaternions.from_rotvec(share * (4 * np.pi, 0, 0))
    true = Clip.from_root(SKELETON, share * (3, 1, 0), turns, fps=60)
    joints, offsets = np.repeat(np.arange(h.BODY), 3), random.normal(0, 0.08, (3 * h.BODY, 3))
    positions, rotations = true.world_transforms()
    markers = positions[:, joints] + quaternions.rotate(rotations[:, joints], offsets)
    markers[40:60, 5] = np.nan
    solver = BodySolver(SKELETON, points=[(h.ROLES[j], o) for j, o in zip(joints, offsets, strict=True)])
    start = Clip.from_root(SKELETON, (0, 1, 0), quaternions.identity(120, h.BODY), fps=60)
    reached = solver.solve_clip(start, positions=markers, memory=0.9)
    assert np.abs(reached.motion.world_positions() - positions).max() < 1e-3
    assert np.isnan(reached.distances).sum() == 20


def test_mistakes_are_named():
    with pytest.raises(InputError, match=r"no joint 'LeftHnd'.*LeftHand"):
        BodySolver(SKELETON, points=["LeftHnd"])
    with pytest.raises(InputError, match=r"positions must have shape \(1, 3\)"):
        BodySolver(SKELETON, points=["Head"]).solve(rest(SKELETON), positions=(1, 2))
