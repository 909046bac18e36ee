"""Carrying any humanoid to a standard skeleton (see `humanoid`) and back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, Ints, frozen, seal
from cleansheet.motion import humanoid as h
from cleansheet.motion import quality
from cleansheet.motion.branches import Tree
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.contacts import standing_toe_heights
from cleansheet.motion.linkage import Linkage, drive, link
from cleansheet.motion.mapping import roles_of
from cleansheet.motion.proportions import grounded, proportioned
from cleansheet.motion.reference import Figure, Habits, t_pose_turns, uprightness
from cleansheet.motion.shape import Shape
from cleansheet.motion.skeleton import Skeleton

_STANDING = 0.7  # `uprightness` below which a rest pose is no pose that a person stands in
_ON_GROUND = (-0.03, 0.2)  # leg lengths between which the lowest joint of a standing foot lies
_SHORTEST_AIMED = 0.01  # of the height; a shorter bone has no direction worth following
_LIMB_BONES = [role + bone for role in (*h.ARM, *h.THIGH) for bone in (0, 1)]
# The bones that are aimed, each at the first of these roles that the rig has.
_AIMED = {h.SPINE: (h.SPINE1, h.CHEST)} | {r: (r + 1,) for r in (h.SPINE1, h.NECK, *h.SHOULDER, *_LIMB_BONES)}


@dataclass(frozen=True, eq=False, repr=False)
class Rig:
    """A humanoid skeleton, and the standard skeleton of the same proportions. Make one with `Rig.of`."""

    skeleton: Skeleton
    standard: Skeleton
    """All 52 roles. Those that `skeleton` lacks are made up."""
    joints: Ints
    """(52,): each role's joint in `skeleton`, or -1."""
    linkage: Linkage

    @staticmethod
    def of(source: Skeleton | Clip) -> "Rig":
        """The rig of a skeleton or of a clip's, or an `InputError` that names the roles it lacks.

        A rest pose that stands on the ground says all there is to know. Where it does not, a clip shows
        how he stands, where the ground is and which way his elbows and knees fold.
        """
        if isinstance(source, Skeleton):
            return _of_skeleton(source)[0]
        if source not in _OF_CLIP:
            _OF_CLIP[source] = _of_clip(source)
        return _OF_CLIP[source]

    def __repr__(self) -> str:
        return f"Rig({len(self.skeleton)} joints, {self.present.sum()} roles, {self.height:.2f} m)"

    @property
    def present(self) -> Bools:
        """(52,): whether `skeleton` has a joint for each role."""
        return self.joints >= 0

    @property
    def roles(self) -> Mapping[str, str]:
        """Role to joint name."""
        names = self.skeleton.names
        return {role: names[joint] for role, joint in zip(h.ROLES, self.joints, strict=True) if joint >= 0}

    @property
    def height(self) -> float:
        """Metres from the ground to the top of the head, standing."""
        return float(self.standard.offsets[: h.HEAD + 1, 1].sum() + self.standard.tips[h.HEAD, 1])

    def to_standard(self, clip: Clip) -> Clip:
        """A clip of `skeleton`, on `standard`. Made-up joints do not turn."""
        if len(clip.skeleton) != len(self.skeleton):
            raise InputError("The clip is for another skeleton than the rig's. Retarget it first.")
        if clip.skeleton is self.standard:
            return clip
        positions, rotations = clip.world_transforms()
        offsets, present = self.standard.offsets, self.present
        reference = self.linkage.reference[self.joints]
        turns = quaternions.multiply(rotations[:, self.joints], quaternions.inverse(reference))
        places = positions[:, self.joints]
        for role in range(1, len(h.ROLES)):
            above = h.PARENTS[role]
            if not present[role]:
                turns[:, role] = turns[:, above]
            if role >= h.BODY:
                continue
            places[:, role] = places[:, above] + quaternions.rotate(turns[:, above], offsets[role])
            goal = next((goal for goal in _AIMED.get(role, ()) if present[goal] and present[role]), role)
            bone = offsets[role + 1 : goal + 1].sum(axis=0)
            if np.linalg.norm(bone) > _SHORTEST_AIMED * self.height:
                # Joints between two roles bend too, so each bone points at where the next joint really is.
                wanted = positions[:, self.joints[goal]] - places[:, role]
                swing = quaternions.between(quaternions.rotate(turns[:, role], bone), wanted)
                turns[:, role] = quaternions.multiply(swing, turns[:, role])
        turns[:, 1:] = quaternions.multiply(quaternions.inverse(turns[:, h.PARENTS[1:]]), turns[:, 1:])
        local = seal(quaternions.continuous(turns))
        return Clip.from_root(self.standard, places[:, h.HIPS], local, fps=clip.fps, name=clip.name)

    def from_standard(self, clip: Clip, *, exact: bool = True) -> Clip:
        """A clip of `standard`, on `skeleton`. Joints without a role rest, as do fingers if it has none.

        Every joint with a role lands where the standard's is. Where the role above it is made up, that
        takes a small slide from its offset; turn `exact` off to keep every bone's length instead.
        """
        if clip.skeleton is self.skeleton is self.standard:
            return clip
        translations, rotations = self._drive(clip.translations[:, h.HIPS], clip.rotations, exact)
        return Clip(self.skeleton, translations, rotations, fps=clip.fps, name=clip.name)

    def pose(self, root: Floats, rotations: Floats) -> Pose:
        """`from_standard` for one frame: the hips' position (3,) and local rotations (52, 4) or (22, 4)."""
        if self.skeleton is self.standard and len(rotations) == len(h.ROLES):
            offsets = self.standard.offsets.copy()
            offsets[h.HIPS] = root
            return Pose(self.skeleton, seal(offsets), rotations)
        translations, turns = self._drive(root[None], rotations[None], True)
        return Pose(self.skeleton, translations[0], turns[0])

    def _drive(self, roots: Floats, rotations: Floats, exact: bool) -> tuple[Floats, Floats]:
        if rotations.shape[1:] not in ((h.BODY, 4), (len(h.ROLES), 4)) or roots.shape[1:] != (3,):
            raise InputError(f"A standard pose is a position and {h.BODY} or {len(h.ROLES)} rotations.")
        translations, turns = drive(*self.linkage, frozen(roots), frozen(rotations), exact)
        return seal(translations), seal(turns)


_OF_CLIP: WeakKeyDictionary[Clip, Rig] = WeakKeyDictionary()


def measure(clip: Clip, *, rig: Rig | None = None, shape: Shape | None = None) -> quality.Quality:
    """The quality measures of any humanoid's clip. Stretch and penetration are those of its own joints."""
    rig, clip = rig or Rig.of(clip), quality.at_rate(clip)
    positions = clip.world_positions()[:, rig.joints]
    bones = np.array([role for role in _LIMB_BONES if rig.present[role + 1]])
    return replace(
        quality.measure_standard(rig.to_standard(clip), shape=shape),
        penetration=float(positions[:, rig.present, 1].min()),
        stretch=quality.stretch(positions[:, bones + 1], positions[:, bones]),
    )


@lru_cache(maxsize=64)
def _of_skeleton(skeleton: Skeleton) -> tuple[Rig, bool]:
    """The rig by the rest pose alone, and whether that pose stands on the ground."""
    joints = _joints(skeleton)
    figure = Figure.at_rest(skeleton, joints)
    if _is_standard(skeleton):
        return Rig(
            skeleton, skeleton, joints, link(skeleton, figure, quaternions.identity(52), skeleton)
        ), True
    feet = figure.positions[[role for role in (*h.FOOT, *h.TOE) if joints[role] >= 0], 1]
    low, high = np.multiply(_ON_GROUND, figure.leg_length())
    stands = bool(
        uprightness(figure.positions) > _STANDING
        and low < feet.min(initial=np.inf) < high
        and abs(np.diff(figure.positions[h.FOOT, 1])[0]) < 0.02 * figure.leg_length()
        and -figure.bone(h.THIGH[0])[1] > 0.4 * figure.leg_length()
    )
    return _build(skeleton, skeleton, figure, None, stands=stands), stands


def _of_clip(clip: Clip) -> Rig:
    skeleton = posed = clip.skeleton
    # Position channels replace offsets, which some files then leave at zero.
    lengths = np.linalg.norm(clip.translations[0], axis=1)
    changed = np.abs(lengths - np.linalg.norm(skeleton.offsets, axis=1)) > 0.02 * lengths + 1e-6
    if changed.sum() > 0.5 * np.count_nonzero(lengths):
        posed = replace(skeleton, offsets=clip.translations[0])
    elif skeleton.offsets[1:].any() and (known := _of_skeleton(skeleton))[1]:
        return known[0]
    joints = _joints(posed)
    habits = Habits.of(clip, joints)
    figure = Figure.at_rest(posed, joints)
    if uprightness(figure.positions) <= _STANDING:
        pose = clip.pose(habits.standing_frame() / habits.fps)
        above = Tree(posed).lineage(int(joints[h.HIPS]))[:-1]
        offsets, rotations = pose.translations.copy(), pose.rotations.copy()
        offsets[above], rotations[above] = skeleton.offsets[above], skeleton.rotations[above]
        posed = replace(skeleton, offsets=offsets, rotations=rotations)
        figure = Figure.at_rest(posed, joints)
    return _build(skeleton, posed, figure, habits, stands=False)


def _build(
    skeleton: Skeleton, posed: Skeleton, figure: Figure, habits: Habits | None, *, stands: bool
) -> Rig:
    for role in (*h.ARM, *h.THIGH):
        if np.linalg.norm(figure.bone(role)) < 1e-6:
            name = skeleton.names[figure.joints[role]]
            raise InputError(f"{h.ROLES[role]} is joint {name!r}, which has no length. Check its role.")
    turns = t_pose_turns(figure, habits, flat_feet=stands)
    standard = proportioned(figure, turns)
    if stands or habits is not None:
        standard = grounded(standard, figure, habits)
    return Rig(skeleton, standard, figure.joints, link(posed, figure, turns, standard))


def _joints(skeleton: Skeleton) -> Ints:
    roles = roles_of(skeleton)
    return frozen([skeleton.index(roles[role]) if role in roles else -1 for role in h.ROLES], np.int64)


def _is_standard(skeleton: Skeleton) -> bool:
    if skeleton.names != h.ROLES or skeleton.roles != h.standard_skeleton().roles:
        return False
    bones = np.add(_LIMB_BONES, 1)
    askew = np.cross(skeleton.offsets[bones], h.standard_skeleton().offsets[bones])
    unturned = not skeleton.rotations[:, :3].any() and np.array_equal(skeleton.parents, h.PARENTS)
    return bool(
        unturned and np.abs(askew).max() < 1e-6 and np.abs(standing_toe_heights(skeleton)).max() < 0.2
    )
