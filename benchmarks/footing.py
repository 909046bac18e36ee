"""How reliably the simulated keeper gets up, keeps his feet and goes back.

python benchmarks/footing.py [ROW...]    rows are numbered from 0
"""

import sys
import time
from collections import Counter

import numpy as np

from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.keeper.simulated import trials
from cleansheet.keeper.simulated.recovery import recover
from cleansheet.motion.quality import measure_standard
from cleansheet.physics.body import build_body
from cleansheet.physics.simulation import Simulation

repertoire = built_in_repertoire()
body, controls = build_body(repertoire.skeleton, mass=repertoire.mass), repertoire.saves[0].controls


def shoved(impulse, degrees):
    sim = Simulation(body, controls["start"], targets=controls["targets"][0])
    trials.shove(sim, impulse, degrees)
    return recover(sim, controls["start"])


def walked(rng):
    x, heading, z = rng.uniform((-2.5, -np.pi, -1.0), (2.5, np.pi, 1.0))
    return recover(Simulation(body, controls["start"]), controls["start"], goal=(x, heading, z))


def landed(rng, holding):
    return recover(trials.random_landing(body, repertoire, rng, holding=holding), controls["start"])


def sprawled(rng, roll, holding):
    return recover(trials.sprawled(body, rng, roll=roll, holding=holding), controls["start"], seconds=20.0)


def row(label, results):
    results = list(results)
    facing, settled = np.array([(result.facing, result.settled) for result in results]).T
    faults = Counter(fault for result in results for fault in measure_standard(result.clip).failures)
    cells = (
        *(label, len(results), sum("fall" in result.controllers for result in results)),
        *(sum(result.hit_head for result in results), f"{np.sum(facing <= 4.0)} ({np.median(facing):.1f} s)"),
        f"{np.isfinite(settled).sum()} ({np.median(settled):.1f} s)",
        ", ".join(f"{fault} {count}" for fault, count in faults.items()) or "none",
    )
    print("|", " | ".join(map(str, cells)), "|", flush=True)


ROWS = (
    ("Dive's landing, with the ball", lambda rng: (landed(rng, True) for _ in range(100))),
    ("Dive's landing, without", lambda rng: (landed(rng, False) for _ in range(100))),
    ("Any lying pose", lambda rng: (sprawled(rng, roll, roll % 2 == 0) for roll in range(-175, 180, 9))),
    ("Shove of 40 N·s", lambda rng: (shoved(40, degrees) for degrees in range(0, 360, 15))),
    ("Shove of 150 N·s", lambda rng: (shoved(150, degrees) for degrees in range(0, 360, 15))),
    ("Sent to a place and heading", lambda rng: (walked(rng) for _ in range(30))),
)
print("| Start | Trials | Fell | Hit head | Up and facing in 4 s | Back on his marks | Out of bounds |")
print("|---|---|---|---|---|---|---|")
for number in map(int, sys.argv[1:] or range(len(ROWS))):
    label, run = ROWS[number]
    row(label, run(np.random.default_rng([2024, number])))
start, result = time.process_time(), walked(np.random.default_rng(0))
print(f"\nStepping runs at {result.clip.duration / (time.process_time() - start):.0f} times real time.")
