"""Fixing one pose of a clip on a standard skeleton, by hand or by IK, and warping the clip through it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.clearance import clear_arms
from cleansheet.editing.human_limits import LIMITS, STIFFNESS
from cleansheet.editing.rebalance import build_of, settle
from cleansheet.editing.warping import SPAN, through, warp
from cleansheet.editing.whole_body import BodySolver
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, Pose

HINGES = {h.ROLES[joint]: joint for joint in (*h.FOREARM, *h.SHIN)}
"""The elbows and knees. The joints before and after each are the ends of its limb."""

_FAR = 100.0  # m
_STAY = 30.0  # how much more it matters that a planted foot stays than that a hand arrives


def fix_pose(
    clip: Clip,
    time: float,
    *,
    places: Mapping[str, ArrayLike],
    turns: Mapping[str, ArrayLike],
    span: float = SPAN,
    stiffness: Mapping[str, float] = STIFFNESS,
) -> Clip:
    """`clip` with roles turned by world rotation vectors `turns`, then brought to `places`, at `time`.

    Feet on the ground stay there unless their leg is named. A place out of reach is got as near as can be.
    """
    was, build, source = clip.pose(time), build_of(clip.skeleton), body.bodies_of(clip)
    positions, rotations = was.world_transforms()
    local = was.rotations.copy()
    for role, turn in turns.items():
        joint = h.ROLES.index(role)
        own = quaternions.rotate(quaternions.inverse(rotations[joint]), turn)
        local[joint] = quaternions.multiply(local[joint], quaternions.from_rotvec(own))
    pose, holds = Pose(clip.skeleton, was.translations, local), build.holds(source)
    for side in (0, 1):
        holds[:, side] *= {*places, *turns}.isdisjoint(h.ROLES[h.THIGH[side] : h.TOE[side] + 1])
    if places:
        planted = [
            foot for foot, hold in zip(h.FOOT, holds[round(time * clip.fps)], strict=True) if hold > 0.9
        ]
        feet = [h.ROLES[foot] for foot in planted]
        solver = BodySolver(
            clip.skeleton,
            points=[*places, *feet],
            orientations=feet,
            limits=LIMITS,
            stiffness=stiffness,
            travel=bool(feet) or "Hips" in places,  # In the air there is nothing to push against.
        )
        pose = solver.solve(
            pose,
            positions=np.array([*places.values(), *positions[planted]]),
            rotations=rotations[planted],
            weights=[1.0] * len(places) + [_STAY] * 2 * len(feet),
        ).motion
        # Those legs have told the hips how far to go. Two-bone IK bends them, and keeps the knees apart.
        legs, solved = [foot - bone for foot in planted for bone in range(3)], pose.rotations.copy()
        solved[legs] = local[legs]
        pose = Pose(clip.skeleton, pose.translations, solved)
    warped = warp(clip, {time: pose}, span=span)
    bodies = body.bodies_of(warped)
    moved = np.flatnonzero((bodies != source).any(axis=(1, 2)))
    if not len(moved):
        return clip
    near = slice(moved[0], moved[-1] + 1)
    # A trunk that bends must not swallow an idle arm. With the palms far apart, the hands are not paired.
    unpaired = replace(build.shape, palms=build.shape.palms + np.array([[_FAR], [0.0]]))
    cleared = clear_arms(bodies[near], build.shape, source[near], unpaired, clip.fps)
    for side in (0, 1):
        arm = slice(h.SHOULDER[side], h.HAND[side] + 1)
        if {*places, *turns}.isdisjoint(h.ROLES[arm]):
            bodies[near, arm] = cleared[:, arm]
    anywhere = np.full((len(clip), 3), np.nan)
    settle(bodies[near], source[near], anywhere[near], holds[near], build.masses, build.floors)
    return body.with_bodies(warped, bodies)


def swivel(clip: Clip, time: float, angles: Mapping[str, float], *, span: float = SPAN) -> Clip:
    """`clip` with elbows or knees swung by `angles`, in radians, about the line between the limb's ends.

    The swing fades over `span` seconds either side of `time`. Hands and feet do not move in any frame.
    """
    if unknown := [role for role in angles if role not in HINGES]:
        raise InputError(f"{unknown[0]} cannot swivel. Use {', '.join(HINGES)}.")
    if not any(angles.values()):
        return clip
    key, reach = round(time * clip.fps), max(round(span * clip.fps), 1)
    fade = through([key - reach, key, key + reach], np.array([[0.0], [1.0], [0.0]]), np.arange(len(clip)))
    bodies = body.bodies_of(clip)
    for role, angle in angles.items():
        joint = HINGES[role]
        root, line = bodies[:, joint - 1, 4:], bodies[:, joint + 1, 4:] - bodies[:, joint - 1, 4:]
        turn = quaternions.from_rotvec(angle * fade * line / np.linalg.norm(line, axis=1, keepdims=True))
        bones = bodies[:, joint - 1 : joint + 1]
        bones[..., :4] = quaternions.multiply(turn[:, None], bones[..., :4])
        bodies[:, joint, 4:] = root + quaternions.rotate(turn, bodies[:, joint, 4:] - root)
    return body.with_bodies(clip, bodies)
