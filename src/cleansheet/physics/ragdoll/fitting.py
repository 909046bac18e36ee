"""Links for any skeleton: a person's build and limits if it is a humanoid, plain rods if not."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cleansheet.editing.human_limits import BOUNDS
from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions as q
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import standard_shape
from cleansheet.physics.ragdoll.links import Capsule, Link, centre_and_inertia

_DENSITY = 1000.0  # kg/m³, about that of flesh
_BUILD = 24.0  # kg/m², a fit adult's body mass index
_SHORTEST = 0.005  # of the skeleton's size; a shorter bone rides on its parent
_THICKNESS = 0.15  # a rod's radius over its length
_RADII = (0.008, 0.05)  # of the skeleton's size
_ROD_RANGE = np.radians(60.0)
_MOTOR_PACE = 25.0  # rad/s: how fast a motor would swing all that hangs from it
_DRAG = 2.5  # 1/s: how fast a limp joint loses its speed
_LEG_STIFFNESS = 15.0  # N·m/rad for each kg of the body, since a leg carries more than hangs from it
_LEGS = (*h.THIGH, *h.SHIN, *h.FOOT)
_HUMAN_LINKS = sorted((h.HIPS, h.SPINE, h.CHEST, h.HEAD, *h.ARM, *h.FOREARM, *h.HAND, *_LEGS))
# These also bend for a neighbour that has no link of its own.
_WIDER = {h.SPINE: 1.5, h.CHEST: 1.5, h.HEAD: 1.8}


@dataclass(frozen=True)
class Fit:
    """Links, and the skeleton's joint that each one is."""

    links: tuple[Link, ...]
    joints: tuple[int, ...]


def humanoid_of(clip: Clip) -> Rig | None:
    try:
        return Rig.of(clip)
    except InputError:
        return None


def fit_links(clip: Clip, *, mass: float | None = None, only: Collection[int] | None = None) -> Fit:
    """Links for the clip's first pose, with limits wide enough for all its others.

    With `only`, just those joints become links, as rods.
    """
    rig = humanoid_of(clip) if only is None else None
    fit = (
        _rods(clip, range(len(clip.skeleton)) if only is None else only)
        if rig is None
        else _person(clip, rig)
    )
    natural = sum(link.mass for link in fit.links)
    total = natural if rig is None else _BUILD * rig.height**2
    total = total if mass is None else require_number("mass", mass, low=1e-3, high=1e6)
    links = [replace(link, mass=link.mass * total / natural) for link in fit.links]
    positions, rotations = (each[:, fit.joints] for each in clip.world_transforms())
    legs = [] if rig is None else rig.joints[list(_LEGS)].tolist()
    for index, inertia in enumerate(_hanging_inertias(links, positions[0], rotations[0])):
        link = links[index]
        stiffness = max(inertia * _MOTOR_PACE**2, _LEG_STIFFNESS * total * (fit.joints[index] in legs))
        link = replace(link, stiffness=stiffness, damping=2 * stiffness / _MOTOR_PACE, drag=_DRAG * inertia)
        links[index] = _widened(link, rotations[:, link.parent], rotations[:, index])
    return Fit(tuple(links), fit.joints)


def _plain(values: Floats) -> Any:
    return tuple(values.tolist())


def _person(clip: Clip, rig: Rig) -> Fit:
    positions, rotations = clip.pose(0.0).world_transforms()
    places, turns = rig.to_standard(clip[:1]).pose(0.0).world_transforms()
    roles, shape = [role for role in _HUMAN_LINKS if rig.present[role]], standard_shape(rig.standard)

    def carrier(role: int) -> int:
        return role if role in roles or role < 0 else carrier(int(h.PARENTS[role]))

    links = []
    for role in roles:
        joint, back = rig.joints[role], q.inverse(rotations[rig.joints[role]])
        capsules = []
        for owner, ends, radius in zip(shape.joints, shape.ends, shape.radii, strict=True):
            if carrier(int(owner)) == role:
                start, end = q.rotate(back, places[owner] + q.rotate(turns[owner], ends) - positions[joint])
                capsules.append(Capsule(_plain(start), _plain(end), float(radius)))
        # The trunk's capsules overlap, so their volumes overstate it about as much as the limbs' do.
        mass = _DENSITY * sum(capsule.volume for capsule in capsules)
        link = Link(clip.skeleton.names[joint], -1, _plain(positions[joint]), tuple(capsules), mass)
        if role != h.HIPS:
            above = carrier(int(h.PARENTS[role]))
            into_parent = q.inverse(rotations[rig.joints[above]])
            low, high = BOUNDS[:, role] * _WIDER.get(role, 1.0)
            # Measured from the middle of the range, no rotation vector comes near its wrap at half a turn.
            middle = q.multiply(turns[above], q.from_rotvec((low + high) / 2))
            link = replace(
                link,
                parent=roles.index(above),
                offset=_plain(q.rotate(into_parent, positions[joint] - positions[rig.joints[above]])),
                low=_plain((low - high) / 2),
                high=_plain((high - low) / 2),
                parent_frame=_plain(q.multiply(into_parent, middle)),
                child_frame=_plain(q.multiply(back, turns[role])),
            )
        links.append(link)
    return Fit(tuple(links), tuple(rig.joints[roles].tolist()))


def _rods(clip: Clip, wanted: Collection[int]) -> Fit:
    skeleton, pose = clip.skeleton, clip.pose(0.0)
    positions, rotations = pose.world_transforms()
    tips = positions + q.rotate(rotations, skeleton.tips)
    size = float(np.linalg.norm(np.ptp([*positions, *tips], axis=0)))
    links, joints = list[Link](), list[int]()
    for joint in sorted(wanted):
        bones = [*pose.translations[skeleton.parents == joint], skeleton.tips[joint]]
        above = int(skeleton.parents[joint])
        while above >= 0 and above not in joints:
            above = int(skeleton.parents[above])
        capsules = [
            Capsule(
                (0.0, 0.0, 0.0), _plain(bone), float(np.clip(_THICKNESS * length, *np.multiply(_RADII, size)))
            )
            for bone in bones
            if (length := np.linalg.norm(bone)) > _SHORTEST * size
        ]
        if not capsules and above < 0 and len(bones) > 1 and size > 0.0:  # A hub that holds its children.
            capsules = [Capsule((0.0, 0.0, 0.0), (0.0, 0.0, 0.0), _RADII[1] * size)]
        if not capsules:
            continue
        mass = _DENSITY * sum(capsule.volume for capsule in capsules)
        link = Link(skeleton.names[joint], -1, _plain(positions[joint]), tuple(capsules), mass)
        if above >= 0:
            into_parent = q.inverse(rotations[above])
            link = replace(
                link,
                parent=joints.index(above),
                offset=_plain(q.rotate(into_parent, positions[joint] - positions[above])),
                low=_plain(np.full(3, -_ROD_RANGE)),
                high=_plain(np.full(3, _ROD_RANGE)),
                parent_frame=_plain(q.multiply(into_parent, rotations[joint])),
            )
        links.append(link)
        joints.append(joint)
    if not links:
        raise InputError(
            "No bone of this skeleton has a length, so it cannot be a ragdoll. Check its offsets."
        )
    return Fit(tuple(links), tuple(joints))


def _hanging_inertias(links: Sequence[Link], positions: Floats, rotations: Floats) -> Floats:
    """About each joint, of its link and all below it."""
    inertias = np.zeros(len(links))
    for index, link in enumerate(links):
        centre, own = centre_and_inertia(link.capsules, link.mass)
        centre, above = positions[index] + q.rotate(rotations[index], centre), index
        while above >= 0:
            inertias[above] += np.trace(own) / 2 + link.mass * np.square(centre - positions[above]).sum()
            above = links[above].parent
    return inertias


def _widened(link: Link, parents: Floats, rotations: Floats) -> Link:
    if link.parent < 0:
        return link
    frames = q.inverse(q.multiply(parents, link.parent_frame))
    angles = q.to_rotvec(q.multiply(frames, q.multiply(rotations, link.child_frame))).round(3)
    low, high = np.minimum(link.low, angles.min(axis=0)), np.maximum(link.high, angles.max(axis=0))
    return replace(link, low=_plain(low), high=_plain(high))
