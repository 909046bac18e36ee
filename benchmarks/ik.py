"""Whole-body IK beside mink, on one body and the same targets: python benchmarks/ik.py

Both start from a crouch and stop when the hands, feet and head are within 1 mm, and the feet within
0.2° of their orientations. Both keep to the same joint ranges, which mink reads as a row of hinges.
"""

import sys

import mujoco
import numpy as np
from timing import compare, race

from cleansheet.editing import BodySolver
from cleansheet.editing.human_limits import BOUNDS, LIMITS
from cleansheet.editing.least_squares import LEVER
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip
from cleansheet.motion import humanoid as h

try:
    import mink
except ImportError:
    sys.exit('This benchmark needs mink: pip install ".[bench]"')

SKELETON = h.without_fingers(h.standard_skeleton())
POINTS, FEET = [*h.FOOT, *h.HAND, h.HEAD], list(h.FOOT)
TOLERANCE, TRIALS, ROUNDS, MOST_STEPS = 1e-3, 100, 5, 60
AXES = [(joint, axis) for joint in range(1, h.BODY) for axis in range(3) if np.ptp(BOUNDS[:, joint, axis])]

CROUCH = np.zeros((h.BODY, 3))
CROUCH[h.THIGH, 0], CROUCH[h.SHIN, 0], CROUCH[h.FOOT, 0] = -0.6, 1.0, -0.4
CROUCH[h.ARM, 2], CROUCH[h.FOREARM, 1] = (-1.0, 1.0), (-0.8, 0.8)


def pose(root, turns):
    return Clip.from_root(SKELETON, root, [quaternions.from_rotvec(turns)], fps=1).pose(0)


def mujoco_body(joint):
    def text(numbers):
        return " ".join(map(str, numbers))

    hinges = "".join(
        f'<joint axis="{text(np.eye(3)[axis])}" range="{text(BOUNDS[:, joint, axis])}"/>'
        for owner, axis in AXES
        if owner == joint
    )
    children = "".join(mujoco_body(child) for child in range(h.BODY) if h.PARENTS[child] == joint)
    inside = f'{hinges or "<freejoint/>"}<geom size="0.03"/>{children}'
    return f'<body name="{h.ROLES[joint]}" pos="{text(SKELETON.offsets[joint])}">{inside}</body>'


def ours():
    names = [h.ROLES[joint] for joint in POINTS]
    solver = BodySolver(SKELETON, points=names, orientations=names[:2], limits=LIMITS, tolerance=TOLERANCE)
    start = pose((0, 0.93, 0), CROUCH)

    def solve(positions, rotations):
        reached = solver.solve(start, positions=positions, rotations=rotations)
        return max(reached.distances.max(), LEVER * reached.angles.max())

    return solve


def theirs():
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><compiler angle="radian"/><worldbody>{mujoco_body(0)}</worldbody></mujoco>'
    )
    configuration, limits = mink.Configuration(model), [mink.ConfigurationLimit(model)]
    start = np.array([0, 0.93, 0, 1, 0, 0, 0, *(CROUCH[place] for place in AXES)])
    tasks = [
        mink.FrameTask(h.ROLES[joint], "body", 1.0, LEVER * (joint in FEET), lm_damping=0.1)
        for joint in POINTS
    ]
    bodies = [model.body(h.ROLES[joint]).id for joint in POINTS]

    def solve(positions, rotations):
        configuration.update(start)
        turns = np.roll(rotations, 1, axis=1)
        for task, position, turn in zip(tasks, positions, [*turns, *[(1, 0, 0, 0)] * 3], strict=True):
            task.set_target(mink.SE3(np.concatenate((turn, position))))
        data = configuration.data
        for _ in range(MOST_STEPS):
            for task, body, position in zip(tasks[2:], bodies[2:], positions[2:], strict=True):
                # mink's error is a screw, so a free orientation must follow the body or it bends the path.
                task.set_target(mink.SE3(np.concatenate((data.xquat[body], position))))
            velocity = mink.solve_ik(configuration, tasks, 1.0, "daqp", damping=1e-6, limits=limits)
            configuration.integrate_inplace(velocity, 1.0)
            distance = np.linalg.norm(data.xpos[bodies] - positions, axis=1).max()
            cosine = np.abs(np.sum(data.xquat[bodies[:2]] * turns, axis=1)).min()
            if (error := max(distance, LEVER * 2 * np.arccos(min(cosine, 1.0)))) <= TOLERANCE:
                break
        return error

    return solve


def main():
    random, targets = np.random.default_rng(0), []
    for _ in range(TRIALS):
        turns = np.clip(CROUCH + random.normal(0, 0.3, CROUCH.shape), *BOUNDS)
        positions, rotations = pose(random.normal((0, 0.93, 0), 0.1), turns).world_transforms()
        targets.append((positions[POINTS], rotations[FEET]))
    solvers = {"cleansheet": ours(), "mink": theirs()}
    met = {name: np.array([solve(*t) <= TOLERANCE for t in targets]) for name, solve in solvers.items()}
    shared = [target for target, both in zip(targets, met["cleansheet"] & met["mink"], strict=True) if both]
    mine, other = race(
        *(lambda solve=solve: [solve(*target) for target in shared] for solve in solvers.values()),
        rounds=ROUNDS,
    )
    reached = " and ".join(f"{name} {hits.sum()}" for name, hits in met.items())
    print(f"Of {TRIALS} targets, {reached} are within 1 mm. The {len(shared)} that both reach are timed.")
    compare("Whole-body IK, a solve", mine / len(shared), "mink", other / len(shared), target=15)


if __name__ == "__main__":
    main()
