"""How long an edit takes, warm and on one core: python benchmarks/editing.py

The clip is a built-in dive on all 52 joints, played forward and back for as long as is wanted.
"""

import numpy as np
from recorded import diving
from timing import cost

from cleansheet.editing import Recipe, apply_recipe
from cleansheet.motion import contacts
from cleansheet.motion import humanoid as h

SLIDERS = {
    "height": {"kind": "trajectory", "height": 1.5},
    "stride": {"kind": "trajectory", "stride": 1.2},
    "style": {"kind": "style", "minimum": 1.3, "overall": 1.2},
    "speed": {"kind": "time", "speed": 0.8},
    "drag": {"kind": "pose", "time": 0.4, "move": {"LeftHand": [0.1, 0.2, 0.1]}},
}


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
    seconds, peak = cost(lambda: apply_recipe(recipe, clip), rounds=repeat)
    print(f"{name:10} {clip.duration:3.0f} s at {clip.fps:3.0f} fps {seconds * 1e3:8.1f} ms {peak:6.1f} MB")


def main():
    for seconds, fps in ((5, 60), (5, 120), (50, 60)):
        clip = diving(seconds, fps)
        for name, edit in SLIDERS.items():
            report(name, clip, edit, 7)
        report("spacetime", clip, goals(clip), 2)


if __name__ == "__main__":
    main()
