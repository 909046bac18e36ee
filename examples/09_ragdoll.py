"""Push the keeper down a flight of stairs, and write the fall as `stairs.glb`."""

import cleansheet as cs
from cleansheet.keeper.figure import figure
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.humanoid import standard_skeleton, without_fingers
from cleansheet.physics.ragdoll import Push, as_prop, simulate_ragdoll, stairs

skeleton = without_fingers(standard_skeleton())
pose = rotations_from_angles({"arm_abduct": 15, "elbow": 25})
standing = cs.Clip.from_root(skeleton, [(0.0, 2.0 + 1.04, -0.15)], pose[None], fps=60, name="Stairs")

steps = stairs(10, top=(0.0, 2.0, 0.0), rise=0.2, tread=0.25)
fall = simulate_ragdoll(
    standing,
    pushes=[Push(0.0, "Spine2", (0.0, 0.0, 110.0)), Push(0.0, "LeftArm", (0.0, 0.0, 25.0))],
    limp=0.1,
    duration=4.0,
    boxes=steps,
    friction=0.45,
)
cs.write(fall, "stairs.glb", character=figure(skeleton), props=[as_prop(steps)])
print(f"His hips fell from {fall.translations[0, 0, 1]:.2f} m to {fall.translations[-1, 0, 1]:.2f} m.")
