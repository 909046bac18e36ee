"""Make a built-in dive higher and bolder, put a hand on a chosen spot, and write the result."""

import numpy as np

import cleansheet as cs
from cleansheet import editing

dive = next(save for save in cs.Keeper().repertoire.saves if save.name == "dive_long_high")
hand = dive.clip.skeleton.index("LeftHand")
spot = dive.clip.pose(dive.contact_time).world_positions()[hand] + (0.0, 0.1, 0.15)

recipe = editing.Recipe(
    [
        {"kind": "style", "minimum": 1.3, "part": "legs"},
        {"kind": "trajectory", "height": 2.0, "distance": 1.1},
        {
            "kind": "constraints",
            "at": [{"joint": "LeftHand", "time": dive.contact_time, "position": [*spot]}],
        },
    ]
)
edited = editing.replay(recipe, dive.clip)

contact = edited.time_of(dive.contact_time)
miss = np.linalg.norm(edited.clip.pose(contact).world_positions()[hand] - spot)
print(
    f"At {contact:.2f} s (it was {dive.contact_time:.2f} s) the hand is {1000 * miss:.1f} mm from its spot."
)
for name, clip in (("source", dive.clip), ("edit", edited.clip)):
    print(
        f"The {name} needs up to {np.linalg.norm(editing.ground_force(clip), axis=1).max():.1f} body weights."
    )
cs.write(edited.clip, "higher_dive.glb")
