"""The thesis's ragdoll experiment: python examples/06_ragdoll_experiment.py [FILE.png]

An active ragdoll copies a dive under each balance aid. Do stiffer legs launch it further?
"""

import sys

import numpy as np
from matplotlib.figure import Figure

import cleansheet as cs
from cleansheet.physics import Gains, Physique, simulate

STIFFNESSES = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0]
AIDS = {"hips": "Hips locked vertically", "spring": "Spring to an anchor", "upright": "Upright torque"}

# With a dive of your own: cs.load("dive.fbx")
dive = next(save.clip for save in cs.Keeper().repertoire.saves if save.name == "dive_long_mid")
dive = cs.retarget(dive, cs.Keeper().character.skeleton)
physique = Physique.of(dive, masses="thesis")


def launch(clip):
    """How far the hips get from where they start, over the ground."""
    hips = clip.world_positions()[:, physique.rig.joints[0], ::2]
    return np.linalg.norm(hips - hips[0], axis=1).max()


figure = Figure(figsize=(15, 3.8), layout="constrained")
panels = figure.subplots(1, 4)
for balance, label in AIDS.items():
    runs = [
        simulate(dive, physique=physique, balance=balance, gains=Gains(parts={"legs": Gains(strength=legs)}))
        for legs in STIFFNESSES
    ]
    table = np.array([(launch(run.clip), 100 * run.error, run.force, run.torque) for run in runs])
    for panel, column in zip(panels, table.T, strict=True):
        panel.plot(STIFFNESSES, column, "o-", label=label)
    print(
        f"{label}: launched {table[0, 0]:.2f} m on the softest legs, and {table[-1, 0]:.2f} m on the stiffest"
    )

print(f"The clip travels {launch(dive):.2f} m")
panels[0].axhline(launch(dive), color="grey", linestyle=":", label="The clip")
titles = ("Launch distance (m)", "Joint error (cm)", "Outside force (N)", "Outside torque (N·m)")
for panel, title in zip(panels, titles, strict=True):
    panel.set(title=title, xlabel="Leg stiffness", xscale="log", ylim=(0.0, None))
panels[0].legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "ragdoll_experiment.png", dpi=110)
