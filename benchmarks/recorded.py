"""Motion for the benchmarks: real capture where it is at hand, and a built-in dive, both at any length."""

import os
import sys
from pathlib import Path

import numpy as np

from cleansheet.formats import load, write
from cleansheet.geometry import quaternions
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import Clip
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import retime
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import Database, tracks

DATA = Path(os.environ.get("CLEANSHEET_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")


def diving(seconds, fps):
    """A built-in dive on all 52 joints, played forward and back."""
    repertoire = built_in_repertoire()
    dive = next(save.clip for save in repertoire.saves if "dive" in save.name)
    times = np.arange(round(seconds * fps) + 1) / fps
    body = retime(dive, dive.duration - np.abs(times % (2 * dive.duration) - dive.duration), fps=fps)
    rotations = np.hstack((body.rotations, quaternions.identity(len(body), len(h.ROLES) - h.BODY)))
    return Clip.from_root(repertoire.skeleton, body.translations[:, h.HIPS], rotations, fps=fps)


def bvh_file(scratch):
    """The file named on the command line, or CMU's 01_01.bvh, or else a dive written in `scratch`."""
    if sys.argv[1:]:
        return Path(sys.argv[1])
    if not (file := DATA / "cmu" / "bvh" / "01_01.bvh").is_file():
        print(f"There is no {file}, for which the targets are set. A built-in dive stands in.")
        write(diving(23, 120), file := Path(scratch) / "dive.bvh")
    return file


def subject_16():
    """The clips of CMU subject 16, from the folder on the command line or the test data. Else it exits."""
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else DATA / "cmu" / "amc"
    if not (files := sorted(folder.glob("16_*.amc"))):
        print(f"Skipped: {folder} has no 16_*.amc. Name a folder with CMU subject 16 (mocap.cs.cmu.edu).")
        sys.exit(len(sys.argv) > 1)
    return [load(file) for file in files]


def enlarged(clips, frames, *, seed):
    """About `frames` frames: the clips again and again, each time at another pace and bend."""
    random, rig, takes = np.random.default_rng(seed), Rig.of(clips[0]), []
    sources = [rig.to_standard(clip) for clip in clips]
    while frames > 0:
        source = sources[random.integers(len(sources))]
        take = retime(source, np.arange(0.0, source.duration, random.uniform(0.8, 1.25) / 60), fps=60)
        track = tracks.track_of(take)
        steps = tracks.between(track[:-1], track[1:])
        steps[:, tracks.HEADING] += random.normal(0.0, 0.3) * np.hypot(steps[:, 0], steps[:, 2])
        take = tracks.carried(take, track, tracks.walk(track[0], steps))
        # What is left over must be long enough to count as a clip.
        takes.append(take[: frames if len(take) >= frames or frames < 40 else frames - 20])
        frames -= len(takes[-1])
    return Database.of(takes, mirror=False)
