"""Check that Blender puts the joints of our GLB and BVH files where we do, within a millimetre.

    python scripts/check_blender.py [--bpy PYTHON] [FILE...]

Each FILE's first animation is written in both formats and imported by Blender's own add-ons, and every
joint is compared on up to 20 frames. With no FILE, a random motion on the standard skeleton is used.
Needs `blender` on the path, and NumPy in its Python (on Debian: blender and python3-numpy),
or a Python in which Blender's `bpy` package is installed.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from cleansheet.formats import read_asset, write
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip
from cleansheet.motion.humanoid import standard_skeleton

TOLERANCE = 1e-3  # m
FRAMES = 20

IN_BLENDER = """
import builtins, json, sys, bpy, numpy
# The add-ons of Debian's Blender 3.4 use an alias that NumPy 1.24 dropped, and a mode that Python 3.11 did.
if "bool" not in vars(numpy):
    numpy.bool = bool
plain_open = open
builtins.open = lambda file, mode="r", *rest, **named: plain_open(file, mode.replace("U", ""), *rest, **named)
jobs = json.load(open(sys.argv[-1]))
for job in jobs:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, job["version"] = bpy.context.scene, bpy.app.version_string
    scene.render.fps = round(job["fps"]) or 1
    try:
        if job["path"].endswith(".glb"):
            bpy.ops.import_scene.gltf(filepath=job["path"])
            first, step = 0, scene.render.fps / job["fps"]
        else:
            bpy.ops.import_anim.bvh(filepath=job["path"], global_scale=0.01, frame_start=1)
            first, step = 1, 1.0
    except RuntimeError as error:
        job["error"] = next(line for line in reversed(str(error).splitlines()) if "Error" in line)
        continue
    (armature,) = [item for item in scene.objects if item.type == "ARMATURE"]
    job["joints"] = {bone.name: [] for bone in armature.pose.bones}
    for frame in job["frames"]:
        place = first + frame * step
        scene.frame_set(int(place), subframe=place % 1.0)
        for bone in armature.pose.bones:
            x, y, z = armature.matrix_world @ bone.head
            job["joints"][bone.name].append((x, z, -y))
with open(sys.argv[-1], "w") as file:
    json.dump(jobs, file)
"""


def random_motion():
    skeleton, random = standard_skeleton(), np.random.default_rng(0)
    turns = random.normal(0.0, 0.1, (60, len(skeleton), 3)).cumsum(axis=0)
    root = skeleton.offsets[0] + random.normal(0.0, 0.05, (60, 3)).cumsum(axis=0)
    return Clip.from_root(skeleton, root, quaternions.from_rotvec(turns), fps=30.0, name="random")


def sources(files):
    if not files:
        yield "random motion", random_motion(), None
    for file in files:
        asset = read_asset(file)
        if not asset.clips:
            sys.exit(f"{file} has no animation to compare.")
        yield Path(file).name, asset.clips[0], asset.character


def largest_gap(clip, job):
    """Blender's BVH add-on joins the words of a name with underscores."""
    found = {"_".join(name.split()): places for name, places in job["joints"].items()}
    theirs = np.array([found["_".join(name.split())] for name in clip.skeleton.names]).swapaxes(0, 1)
    return np.linalg.norm(theirs - clip.world_positions()[job["frames"]], axis=2).max()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--bpy", metavar="PYTHON", help="a Python that has bpy, to use in place of `blender`")
    options = parser.parse_args()
    if options.bpy:
        command = [options.bpy, "-c"]
    elif blender := shutil.which("blender"):
        command = [blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
    else:
        sys.exit("Blender is not on the path. On Debian: apt install blender python3-numpy")
    jobs, clips = [], []
    with tempfile.TemporaryDirectory() as folder:
        for label, clip, character in sources(options.files):
            frames = np.unique(np.linspace(0, len(clip) - 1, FRAMES).astype(int)).tolist()
            for suffix in (".glb", ".bvh"):
                path = Path(folder, f"{len(jobs)}{suffix}")
                write(clip, path, character=character)
                jobs.append(
                    {"label": f"{label} as {suffix}", "path": str(path), "fps": clip.fps, "frames": frames}
                )
                clips.append(clip)
        exchange = Path(folder, "jobs.json")
        exchange.write_text(json.dumps(jobs))
        run = subprocess.run([*command, IN_BLENDER, "--", exchange], capture_output=True, text=True)
        if run.returncode:
            sys.exit(f"Blender failed:\n{run.stdout[-2000:]}{run.stderr[-2000:]}")
        jobs = json.loads(exchange.read_text())
    gaps = [
        np.inf if "error" in job else largest_gap(clip, job) for clip, job in zip(clips, jobs, strict=True)
    ]
    print(f"Blender {jobs[0]['version']}")
    for job, gap in zip(jobs, gaps, strict=True):
        result = f"the importer failed: {job['error']}" if "error" in job else f"{1e3 * gap:.4f} mm"
        print(f"{'ok  ' if gap <= TOLERANCE else 'FAIL'} {job['label']}: {result}")
    return 0 if np.max(gaps) <= TOLERANCE else 1


if __name__ == "__main__":
    sys.exit(main())
