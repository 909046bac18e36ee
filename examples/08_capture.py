"""A built-in dive as a markerless tracker would report it, with jitter and a gap, solved back into a clip."""

import numpy as np

import cleansheet as cs
from cleansheet import capture
from cleansheet.render.capture_plot import write_plot

JOINTS = {"shoulder": "Arm", "elbow": "ForeArm", "wrist": "Hand"}
JOINTS |= {"hip": "UpLeg", "knee": "Leg", "ankle": "Foot", "toe": "ToeBase"}

dive = max(
    (save.clip for save in cs.Keeper().repertoire.saves), key=lambda clip: clip.translations[:, 0, 1].max()
)
names = [f"{side}_{name}" for side in ("left", "right") for name in JOINTS]
joints = [dive.skeleton.index(side + joint) for side in ("Left", "Right") for joint in JOINTS.values()]
truth = dive.world_positions()[:, joints]

seen = truth + np.random.default_rng(0).normal(0.0, 0.01, truth.shape)
seen[20:35, names.index("left_elbow")] = np.nan
seen[40:60, [4, 11]] = seen[40:60, [11, 4]]  # The tracker confuses his knees.

# With a file of your own: capture.read_capture("dive.c3d")
solution = capture.solve_points(capture.Points(names, seen, fps=dive.fps))

error = np.linalg.norm(solution.clip.world_positions()[:, joints] - truth, axis=2).mean()
print(f"{solution.gaps.sum()} samples filled and {solution.relabelled.sum()} relabelled.")
print(f"He is {solution.height:.2f} m tall, and his joints are {100 * error:.1f} cm from the truth.")
cs.write(solution.clip, "solved.glb")
write_plot(solution, "solved.png")
