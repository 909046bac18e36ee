"""Putting one humanoid's motion on another."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cleansheet.editing.clearance import clear_arms
from cleansheet.editing.feet import ease, lock_feet, place_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.editing.retarget_contacts import (
    leg_gap,
    leg_size,
    levelled,
    planted_feet,
    settling,
    sole_heights,
)
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body, contacts, mass
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.fitting import character_rig, fit_shape
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton

_FLIGHT_HEIGHT, _FLIGHT_TIME = 0.015, 0.1  # m, s
_CUT = 0.15  # m: a first step this long, and far longer than the next, is no motion
_ALOFT = 0.15  # m above which the ground has no say in a foot's height
_CUSHION = 0.05  # s before and after a hand meets the ground over which the arm gives
_SINK = 0.06  # m that the hips of the built-in keeper may sink so that his feet reach


def retarget(clip: Clip, target: Skeleton | Character | Clip) -> Clip:
    """`clip`, of any humanoid, on another humanoid's skeleton, frame for frame.

    A character's mesh also tells how much room his body takes, and a clip tells how its skeleton stands.
    Joints that `clip` has nothing for, such as fingers and hair, keep their rest pose.
    """
    source = Rig.of(clip)
    rig = character_rig(target) if isinstance(target, Character) else Rig.of(target)
    shape = fit_shape(target, rig) if isinstance(target, Character) else None
    parts = [retarget_standard(part, rig.standard, shape=shape) for part in _shots(source.to_standard(clip))]
    root = np.concatenate([part.translations[:, h.HIPS] for part in parts])
    turns = np.concatenate([part.rotations for part in parts])
    moved = Clip.from_root(rig.standard, root, turns, fps=clip.fps, name=clip.name)
    result = rig.from_standard(moved, exact=False)
    idle = rig.joints[h.BODY :][(rig.present & ~source.present)[h.BODY :]]
    rotations = result.rotations.copy()
    rotations[:, idle] = rig.skeleton.rotations[idle]
    return replace(result, rotations=rotations)


def retarget_standard(clip: Clip, standard: Skeleton, *, shape: Shape | None = None) -> Clip:
    """A clip of one standard skeleton on another, whose build is `shape`.

    Distances scale with the legs and timing is kept, except that a jump keeps its height: in the air
    he falls as fast as he did. Planted feet stay planted, and the arms stay out of the body.
    """
    if clip.skeleton is standard and shape is None:
        return clip
    shape, source_shape = shape or standard_shape(standard), standard_shape(clip.skeleton)
    size = leg_size(standard)
    clip, scale = levelled(clip), size / leg_size(clip.skeleton)
    source, planted = body.bodies_of(clip), planted_feet(clip)
    moved = _copy_rotations(clip, source, standard, scale)
    bodies = body.bodies_of(moved)

    # Thicker legs or narrower hips need a wider stance, and longer feet a higher ankle.
    wider = max(scale * leg_gap(clip.skeleton, source_shape) - leg_gap(standard, shape), 0.0)
    shifts = quaternions.rotate(bodies[:, h.HIPS, None, :4], 0.5 * wider * np.outer(h.OUTWARD, vec.X))
    soles = scale * sole_heights(source, clip.skeleton)
    shifts[..., 1] = shifts[..., 1] * ease(soles / (_ALOFT * size)) + soles - sole_heights(bodies, standard)
    for side, toe in enumerate(h.TOE):
        shifts[:, side] += settling(bodies[:, toe, 4:] + shifts[:, side], planted[:, side], clip.fps)
    feet = bodies[:, list(h.FOOT)]
    feet[..., 4:] += shifts
    bodies = place_feet(bodies, feet, clip.fps, sink=_SINK * size, weight_on=planted)
    bodies = clear_arms(bodies, shape, source, source_shape, clip.fps)
    moved = lock_feet(body.with_bodies(moved, bodies), planted, sink=_SINK * size)
    return _out_of_ground(_fall_as_before(moved, source, clip.skeleton, source_shape), shape)


def _shots(clip: Clip) -> list[Clip]:
    """The clip, with a reference pose at its start set apart so that nothing is smoothed across the cut."""
    steps = np.linalg.norm(np.diff(clip[:3].world_positions(), axis=0), axis=-1).max(axis=1)
    if len(steps) == 2 and steps[0] > max(_CUT * leg_size(clip.skeleton), 5.0 * steps[1]):
        return [clip[:1], clip[1:]]
    return [clip]


def _copy_rotations(clip: Clip, source: Floats, standard: Skeleton, scale: float) -> Clip:
    """The same rotations, with the point between the hip joints on a scaled path."""
    rotations = quaternions.identity(len(clip), len(standard))
    shared = min(len(standard), len(clip.skeleton))
    rotations[:, :shared] = clip.rotations[:, :shared]
    seat = quaternions.rotate(rotations[:, h.HIPS], standard.offsets[h.THIGH, :].mean(axis=0))
    root = scale * source[:, h.THIGH, 4:].mean(axis=1) - seat
    return Clip.from_root(standard, root, rotations, fps=clip.fps, name=clip.name)


def _out_of_ground(clip: Clip, shape: Shape) -> Clip:
    """`keep_above_ground`, with the arms giving way in good time rather than in one frame."""
    arms, radius = slice(h.SHOULDER[0], h.HAND[1] + 1), max(round(_CUSHION * clip.fps), 1)
    raised, rotations = keep_above_ground(clip, shape=shape), clip.rotations.copy()
    give = quaternions.multiply(raised.rotations[:, arms], quaternions.inverse(rotations[:, arms]))
    padded = np.pad(quaternions.to_rotvec(give), ((radius, radius), (0, 0), (0, 0)), mode="edge")
    mean = sliding_window_view(padded, 2 * radius + 1, axis=0).mean(axis=-1)
    rotations[:, arms] = quaternions.multiply(quaternions.from_rotvec(mean), rotations[:, arms])
    return keep_above_ground(replace(clip, rotations=rotations), shape=shape)


def _fall_as_before(clip: Clip, source: Floats, skeleton: Skeleton, shape: Shape) -> Clip:
    """`clip` with the arc of each flight as in `source`, since scaling a fall would scale gravity."""
    gaps = contacts.clearance(source, shape)
    before = body.all_centres(source, mass.segment_masses(skeleton))[:, 1]
    now = body.all_centres(body.bodies_of(clip), mass.segment_masses(clip.skeleton))[:, 1]
    root = clip.translations[:, h.HIPS].copy()
    for start, stop in contacts.flights(gaps, clip.fps, height=_FLIGHT_HEIGHT, duration=_FLIGHT_TIME):
        fall = (
            -2.0 * np.polyfit(clip.times[: stop - start], before[start:stop], 2)[0]
            if stop - start > 2
            else 0.0
        )
        if fall > 0.5 * mass.GRAVITY:  # Anything slower is held up by something.
            lift = (before - now)[start:stop]
            root[start:stop, 1] += lift - np.linspace(lift[0], lift[-1], stop - start)
    return Clip.from_root(clip.skeleton, root, clip.rotations, fps=clip.fps, name=clip.name)
