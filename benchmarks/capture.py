"""Accuracy and speed of `cleansheet solve`: real markers, and keypoints and sensors made from CMU clips.

Run as `python benchmarks/capture.py [DATA]`. Times are CPU time, after a first solve has loaded the kernels.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np

from cleansheet.capture import read_capture, solve_points, solve_sensors
from cleansheet.capture.triangulation import triangulate
from cleansheet.formats import load
from cleansheet.motion.clip import resample
from cleansheet.motion.rig import Rig

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "capture"))
import synthetic  # noqa: E402

CLIPS = ("16_15", "16_35", "16_01", "09_12", "127_13", "127_23", "49_06")


def markers(folder):
    solve_points(read_capture(folder / "85_02.c3d"))
    for name in ("135_02", "85_02"):
        start = time.process_time()
        points = read_capture(folder / f"{name}.c3d")
        clean = solve_points(points)
        speed = clean.clip.duration / (time.process_time() - start)
        print(
            f"{name}: residual {100 * clean.mean_residual:.2f} cm (under 2), {speed:.0f} times real time "
            f"(10 or more), largest step {synthetic.largest_step(clean.clip):.0f}°"
        )
        if (amc := folder / f"{name}.amc").exists():
            errors = synthetic.hinge_errors(clean.clip, load(amc))
            print("  from CMU's solve (under 8°):", ", ".join(f"{k} {v:.1f}°" for k, v in errors.items()))
        repaired = (solve_points(synthetic.damaged(points, seed=seed)).clip for seed in range(5))
        errors = [100 * synthetic.joint_error(clip, clean.clip) for clip in repaired]
        print("  with gaps and swaps, five seeds (under 2 cm):", np.round(errors, 2))


def synthesised(folder):
    print("\nMean errors: joints (under 3 cm) and segments (under 6°). Sensors' joints are from the hips.")
    print(
        "clip   ",
        *(f"{kind:>15}" for kind in ("3D CSV", "4 cameras", "2 cameras", "9 axes", "6 axes")),
        " travel",
    )
    for seed, name in enumerate(CLIPS):
        source = load(folder / f"{name}.amc")
        clip = Rig.of(source).to_standard(source)
        film, worn = resample(clip, 60), synthetic.after_standing(clip)
        exact = synthetic.keypoints_on(film, seed=seed)
        views = [synthetic.filmed(exact, cameras=count, seed=seed) for count in (4, 2)]
        points = [
            synthetic.keypoints_on(film, noise=0.01, seed=seed),
            *(triangulate(v, fps=60) for v in views),
        ]
        results = [(solve_points(each).clip, film) for each in points]
        for magnetometer in (True, False):
            readings = synthetic.sensed(worn, magnetometer=magnetometer, seed=seed)
            results.append((solve_sensors(readings, skeleton=worn.skeleton).clip, worn))
        cells = [
            f"{100 * synthetic.joint_error(solved, truth, from_hips=truth is worn):6.1f} cm "
            f"{synthetic.turn_error(solved, truth):4.1f}°"
            for solved, truth in results
        ]
        path = worn.translations[:, 0]
        off = np.linalg.norm(results[3][0].translations[-1, 0] - path[-1])
        print(
            f"{name:7}",
            *cells,
            f" {off:.2f} m off after {np.linalg.norm(np.diff(path, axis=0), axis=1).sum():.1f}",
        )


if __name__ == "__main__":
    data = Path([*sys.argv[1:], os.environ.get("CLEANSHEET_TEST_DATA") or ROOT.parent / "shared" / "data"][0])
    if not (data / "markers").is_dir():
        sys.exit(f"{data} has no markers/. Name a folder with CMU's trials in markers/ and cmu/amc/.")
    markers(data / "markers")
    synthesised(data / "cmu" / "amc")
