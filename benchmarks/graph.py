"""How well paths are followed, and the cost of building large motion graphs: python benchmarks/graph.py"""

import time
import tracemalloc

import numpy as np
from recorded import enlarged, subject_16

from cleansheet.motion import humanoid
from cleansheet.motion.rig import measure
from cleansheet.synthesis import Database, MotionGraph, Route, follow


def main():
    clips, route = subject_16(), Route.eight(4.0)
    database = Database.of(clips)
    skate = np.average([measure(clip).skate for clip in clips], weights=[clip.duration for clip in clips])
    print(f"A figure of eight of 4 m radius. The clips themselves skate {skate:.1%}.")
    for method in ("graph", "matching", "bend"):
        for speed in (None, 2.6):
            walk = follow(database, route, method=method, speed=speed)
            errors = route.errors(database.rig.to_standard(walk).translations[:, humanoid.HIPS])
            quality = measure(walk, rig=database.rig)
            print(
                f"{method:9} {route.length / walk.duration:.1f} m/s  error {errors.mean():.3f} m, at most "
                f"{errors.max():.2f}  pop {quality.pop:.3f} m  skate {quality.skate:.1%}"
            )

    print("\nBuilding a graph")
    for frames in (5_000, 20_000, 80_000):
        large = enlarged(clips, frames, seed=0)
        tracemalloc.start()
        start, cpu = time.perf_counter(), time.process_time()
        graph = MotionGraph.of(large)
        wall, cpu = time.perf_counter() - start, time.process_time() - cpu
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"{wall:6.1f} s  {cpu:6.1f} CPU s  {peak / 1e6:5.0f} MB  {graph}")


if __name__ == "__main__":
    main()
