"""The impulse ragdoll against MuJoCo: the same links, limits, step and fall."""

import sys
import time
from pathlib import Path

import mujoco
import numpy as np

from cleansheet.physics.ragdoll import Ragdoll

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from ragdoll_models import in_mujoco, person, thrown

SECONDS, REPEATS = 3.0, 7


def main() -> None:
    links = person()
    doll = thrown(links)
    steps = round(SECONDS / doll.step)
    model = in_mujoco(links, doll.step)
    doll.copy().advance()
    ours, theirs = [], []
    for _ in range(REPEATS):
        twin, data = doll.copy(), mujoco.MjData(model)
        data.qpos[1] += 0.3
        data.qvel[:6] = 0.5, 0.0, 2.0, 2.0, 1.0, 0.0
        start = time.process_time()
        twin.advance(steps)
        middle = time.process_time()
        mujoco.mj_step(model, data, steps)
        ours.append(middle - start)
        theirs.append(time.process_time() - middle)
    print(f"{len(links)} links, {steps} steps. Centre of mass at the end, m above the ground:")
    print(f"  impulses {twin.centre[1]:.3f}, MuJoCo {data.subtree_com[0, 1]:.3f}")
    print(f"A step: impulses {min(ours) / steps * 1e6:.1f} us, MuJoCo {min(theirs) / steps * 1e6:.1f} us")
    print(f"{min(theirs) / min(ours):.1f} times as fast (target 2)")
    for iterations in (2, 4, 8, 16):
        gap = widest_gap(thrown(links, iterations=iterations), steps)
        print(f"{iterations:2} iterations: widest joint gap {gap * 1e3:.4f} mm")


def widest_gap(doll: Ragdoll, steps: int) -> float:
    gaps = []
    for _ in range(steps):
        doll.advance()
        gaps.append(doll.widest_gap())
    return float(np.max(gaps))


if __name__ == "__main__":
    main()
