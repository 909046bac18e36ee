"""Large motion databases for the locomotion benchmarks, made from a folder of real capture."""

import os
import sys
from pathlib import Path

import numpy as np

from cleansheet.formats import load
from cleansheet.motion.clip import retime
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import Database, tracks


def subject_16():
    """The clips of CMU subject 16, from the folder given on the command line or the test data."""
    data = Path(os.environ.get("CLEANSHEET_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else data / "cmu" / "amc"
    if not (files := sorted(folder.glob("16_*.amc"))):
        sys.exit(f"{folder} has no 16_*.amc. Name a folder with CMU subject 16 (mocap.cs.cmu.edu).")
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
