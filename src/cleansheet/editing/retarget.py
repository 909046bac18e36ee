"""Putting one humanoid's motion on another."""

from dataclasses import replace

import numpy as np

from cleansheet.editing.clearance import clear_arms
from cleansheet.editing.feet import lock_feet, place_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body, contacts, mass
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.fitting import fit_shape
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton

_FLIGHT_HEIGHT, _FLIGHT_TIME = 0.015, 0.1  # m, s
_SINK = 0.06  # m that the hips of the built-in keeper may sink so that his feet reach


def retarget(clip: Clip, target: Skeleton | Character) -> Clip:
    """`clip`, of any humanoid, on another humanoid's skeleton, frame for frame.

    A character's mesh also tells how much room his body takes. Joints that the clip has nothing for,
    such as fingers, hair and twist bones, keep their rest pose.
    """
    source = Rig.of(clip)
    rig = Rig.of(target if isinstance(target, Skeleton) else target.skeleton)
    shape = None if isinstance(target, Skeleton) else fit_shape(target, rig)
    moved = retarget_standard(source.to_standard(clip), rig.standard, shape=shape)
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
    size, source_size = _leg_size(standard), _leg_size(clip.skeleton)
    scale, source = size / source_size, body.bodies_of(clip)
    moved = _copy_rotations(clip, source, standard, scale)
    bodies = body.bodies_of(moved)
    feet = bodies[:, list(h.FOOT)]
    feet[..., 5] += scale * _sole_heights(source, clip.skeleton) - _sole_heights(bodies, standard)
    planted = contacts.foot_contacts(
        clip, height=contacts.PLANTED_HEIGHT * source_size, speed=contacts.PLANTED_SPEED * source_size
    )
    bodies = place_feet(bodies, feet, clip.fps, sink=_SINK * size, weight_on=planted)
    bodies = clear_arms(bodies, shape, source, source_shape, clip.fps)
    moved = lock_feet(body.with_bodies(moved, bodies), planted, sink=_SINK * size)
    moved = keep_above_ground(moved, shape=shape)
    return _fall_as_before(moved, source, clip.skeleton, source_shape)


def _leg_size(standard: Skeleton) -> float:
    """The height of the hip joints, as a share of the built-in keeper's."""
    own, usual = (
        s.offsets[h.HIPS, 1] + s.offsets[h.THIGH, 1].mean() for s in (standard, h.standard_skeleton())
    )
    return float(own / usual)


def _copy_rotations(clip: Clip, source: Floats, standard: Skeleton, scale: float) -> Clip:
    """The same rotations, with the point between the hip joints on a scaled path."""
    rotations = quaternions.identity(len(clip), len(standard))
    shared = min(len(standard), len(clip.skeleton))
    rotations[:, :shared] = clip.rotations[:, :shared]
    seat = quaternions.rotate(rotations[:, h.HIPS], standard.offsets[h.THIGH, :].mean(axis=0))
    root = scale * source[:, h.THIGH, 4:].mean(axis=1) - seat
    return Clip.from_root(standard, root, rotations, fps=clip.fps, name=clip.name)


def _sole_heights(bodies: Floats, standard: Skeleton) -> Floats:
    """(frames, 2): how far the lower of each foot's ankle and toe is above its standing height."""
    toes = contacts.standing_toe_heights(standard)
    ankles = toes - standard.offsets[h.TOE, 1]
    return np.asarray(np.minimum(bodies[:, h.FOOT, 5] - ankles, bodies[:, h.TOE, 5] - toes))


def _fall_as_before(clip: Clip, source: Floats, skeleton: Skeleton, shape: Shape) -> Clip:
    """`clip` with the arc of each flight as in `source`, since scaling a fall would scale gravity."""
    gaps = contacts.clearance(source, shape)
    before = body.all_centres(source, mass.segment_masses(skeleton))[:, 1]
    now = body.all_centres(body.bodies_of(clip), mass.segment_masses(clip.skeleton))[:, 1]
    root = clip.translations[:, h.HIPS].copy()
    for start, stop in contacts.flights(gaps, clip.fps, height=_FLIGHT_HEIGHT, duration=_FLIGHT_TIME):
        if start > 0 and stop < len(clip):
            lift = (before - now)[start:stop]
            root[start:stop, 1] += lift - np.linspace(lift[0], lift[-1], stop - start)
    return Clip.from_root(clip.skeleton, root, clip.rotations, fps=clip.fps, name=clip.name)
