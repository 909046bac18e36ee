"""Walks that need no outside data, and measures of them."""

from functools import cache

import numpy as np

from cleansheet.editing.retarget import retarget_standard
from cleansheet.geometry import quaternions
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion import humanoid as h
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import Database, simple_walk, tracks

DT = 1 / 60
STANDARD = h.standard_skeleton()

walk = cache(simple_walk)


@cache
def database():
    clips = [walk(), walk(speed=1.1, turn=0.4), walk(speed=1.0, turn=0.9), walk(speed=0.6)]
    named = [
        Clip(c.skeleton, c.translations, c.rotations, fps=c.fps, name=name)
        for c, name in zip(clips, ("straight", "veer", "turn", "stroll"), strict=True)
    ]
    return Database.of(named, tags={"slow": "stroll", "brisk": ["straight", "veer", "tu*"]})


def foreign(clip):
    """The same motion on a shorter body with other names, under a turned root that never moves."""
    short = retarget_standard(clip, h.standard_skeleton(1.6))
    own, tilt = short.skeleton, quaternions.from_rotvec((0.0, 0.7, 0.0))
    back = quaternions.inverse(tilt)
    translations = np.insert(short.translations, 0, 0.0, axis=1)
    rotations = np.insert(short.rotations, 0, tilt, axis=1)
    translations[:, 1] = quaternions.rotate(back, translations[:, 1])
    rotations[:, 1] = quaternions.multiply(back, rotations[:, 1])
    skeleton = Skeleton(
        ["Armature", *(f"mixamorig:{name}" for name in own.names)],
        [-1, *(own.parents + 1)],
        np.insert(own.offsets, 0, 0.0, axis=0),
        rotations=np.vstack((tilt, back, own.rotations[1:])),
        tips=np.insert(own.tips, 0, 0.0, axis=0),
    )
    return Clip(skeleton, translations, rotations, fps=clip.fps)


def elsewhere(clip, place=(3.0, 2.5, -7.0)):
    return tracks.carried(clip, np.zeros(3), np.array(place))


def track(clip):
    return tracks.track_of(Rig.of(clip).to_standard(clip))


def pop(clip):
    return np.linalg.norm(np.diff(clip.world_positions(), 2, axis=0), axis=-1).max()


def clip_of(poses, fps=60.0):
    return Clip(poses[0].skeleton, [p.translations for p in poses], [p.rotations for p in poses], fps=fps)
