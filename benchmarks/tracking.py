"""Tracking with no outside force, and hit reactions, against their targets. It needs CMU's clips.

python benchmarks/tracking.py [walk] [run] [jump] [kick] [cartwheel] [pushes]
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import cleansheet as cs
from cleansheet.app.simulate import built_in_get_ups
from cleansheet.control import Reactor
from cleansheet.physics import Physique, simulate

DATA = Path(os.environ.get("CLEANSHEET_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data") / "cmu"
CLIPS = {"walk": "amc/16_15.amc", "run": "amc/16_35.amc", "jump": "amc/16_01.amc"}
CLIPS |= {"kick": "kicks/10_02.bvh", "cartwheel": "amc/49_06.amc"}
BODIES = ("chest", "chest", "Hips", "Head", "LeftArm", "RightArm")


def unaided(name: str) -> None:
    clip = cs.load(DATA / CLIPS[name])
    aided, start = simulate(clip), time.process_time()
    done = simulate(clip, balance="none")
    print(
        f"{name:10} {'FELL' if done.fell else 'no fall'}, {100 * done.error:.1f} cm (target 6), "
        f"{(time.process_time() - start) / clip.duration:.0f} CPU s per second (target 60). "
        f"With the spring: {100 * aided.error:.1f} cm and {aided.force:.0f} N",
        flush=True,
    )


def pushes(count: int = 100) -> None:
    walk, rng = cs.load(DATA / CLIPS["walk"]), np.random.default_rng(0)
    physique = Physique.of(walk)
    reactor = Reactor([walk], get_ups=built_in_get_ups(physique), physique=physique)

    def play(frames: int) -> np.ndarray:
        return np.array([reactor.step() and reactor.body[:, 4:].copy() for _ in range(frames)])

    calm, rows = play(200), []
    for _ in range(count):
        frame, size, heading = (
            int(rng.integers(30, 150)),
            rng.uniform(5.0, 150.0),
            rng.uniform(0.0, 2 * np.pi),
        )
        reactor.restart()
        path, states = list(play(frame)[-2:]), set()
        reactor.push(str(rng.choice(BODIES)), size * np.array([np.sin(heading), 0.0, np.cos(heading)]))
        while reactor.state != "playing" and len(path) < 900:
            states.add(reactor.state)
            path.extend(play(1))
        back = reactor.state == "playing"
        joints = np.concatenate((path, play(40)))
        stray = np.linalg.norm(joints[2:32] - calm[frame : frame + 30], axis=-1).mean()
        pop = np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max()
        rows.append((size, stray, pop, back, "falling" in states))
    sizes, strays, pops, backs, falls = np.array(rows).T
    print(
        f"{backs.sum():.0f} of {count} pushes end in a clip. Largest pop {100 * pops.max():.1f} cm (bound 10)"
    )
    print(f"Rank correlation of push and reaction: {spearmanr(sizes, strays).statistic:.2f}")
    for low in range(0, 150, 30):
        band = (sizes >= low) & (sizes < low + 30)
        print(
            f"{low:4} to {low + 30:3} N·s: {100 * strays[band].mean():4.1f} cm from the walk in the first "
            f"half second, {falls[band].sum():.0f} of {band.sum()} fall, pop {100 * pops[band].max():.1f} cm"
        )


for chosen in sys.argv[1:] or (*CLIPS, "pushes"):
    pushes() if chosen == "pushes" else unaided(chosen)
