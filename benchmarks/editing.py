"""How long an edit takes, warm and on one core: python benchmarks/editing.py

The clip is a built-in dive on all 52 joints, played forward and back for as long as is wanted.
"""

import timeit
import tracemalloc
from time import process_time

import numpy as np

from cleansheet.editing import Recipe, apply_recipe
from cleansheet.geometry import quaternions
from cleansheet.keeper.repertoire import built_in_repertoire
from cleansheet.motion import Clip, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import retime

SLIDERS = {
    "height": {"kind": "trajectory", "height": 1.5},
    "stride": {"kind": "trajectory", "stride": 1.2},
    "style": {"kind": "style", "minimum": 1.3, "overall": 1.2},
    "speed": {"kind": "time", "speed": 0.8},
    "drag": {"kind": "pose", "time": 0.4, "move": {"LeftHand": [0.1, 0.2, 0.1]}},
}


def diving(seconds, fps):
    repertoire = built_in_repertoire()
    dive = next(save.clip for save in repertoire.saves if "dive" in save.name)
    times = np.arange(round(seconds * fps) + 1) / fps
    body = retime(dive, dive.duration - np.abs(times % (2 * dive.duration) - dive.duration), fps=fps)
    rotations = np.hstack((body.rotations, quaternions.identity(len(body), len(h.ROLES) - h.BODY)))
    return Clip.from_root(repertoire.skeleton, body.translations[:, h.HIPS], rotations, fps=fps)


def goals(clip):
    """A hand moved by 20 cm every 2.5 s, every step planted, and the body above the ground."""
    times, planted = clip.times.tolist(), contacts.foot_contacts(clip, speed=0.3)
    hands = {
        t: clip.pose(t).world_positions()[h.HAND[0]] + (0, 0.2, 0) for t in np.arange(0.8, times[-1], 2.5)
    }
    steps = [(toe, *run) for side, toe in enumerate(h.TOE) for run in contacts.runs(planted[:, side])]
    return {
        "kind": "constraints",
        "at": [{"joint": "LeftHand", "time": t, "position": place.tolist()} for t, place in hands.items()],
        "planted": [{"joint": h.ROLES[toe], "start": times[a], "stop": times[b - 1]} for toe, a, b in steps],
        "ground": True,
    }


def report(name, clip, edit, repeat):
    recipe = Recipe([edit])
    apply_recipe(recipe, clip)
    best = min(timeit.repeat(lambda: apply_recipe(recipe, clip), timer=process_time, number=1, repeat=repeat))
    tracemalloc.start()
    apply_recipe(recipe, clip)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{name:10} {clip.duration:3.0f} s at {clip.fps:3.0f} fps {best * 1e3:8.1f} ms {peak / 1e6:6.1f} MB"
    )


def main():
    for seconds, fps in ((5, 60), (5, 120), (50, 60)):
        clip = diving(seconds, fps)
        for name, edit in SLIDERS.items():
            report(name, clip, edit, 7)
        report("spacetime", clip, goals(clip), 2)


if __name__ == "__main__":
    main()
