"""Any humanoid's clip as the editor sees it: a standard body whose changes are carried back to it."""

import difflib
import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from cleansheet.editing.human_limits import STIFFNESS
from cleansheet.editing.loose_props import LooseProp, carry_prop, find_loose_props
from cleansheet.editing.warping import Edited
from cleansheet.errors import InputError
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats, Ints, frozen, seal
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.rig import Rig

_ROLES = h.ROLES[: h.BODY]


@dataclass(frozen=True, eq=False)
class Subject:
    """Get one with `subject_of`."""

    source: Clip
    standard: Clip
    """The same motion on a standard skeleton without fingers."""
    joints: Ints
    """(BODY,): each role's joint in `source`, or -1."""

    @property
    def stiffness(self) -> dict[str, float]:
        """For the solvers. A joint that the source lacks cannot turn."""
        return STIFFNESS | {
            role: math.inf for role, joint in zip(_ROLES, self.joints, strict=True) if joint < 0
        }

    @cached_property
    def props(self) -> list[LooseProp]:
        """What he holds or strikes that is not part of his skeleton's tree, such as a ball."""
        return find_loose_props(self.source, self.standard, self.joints)

    def role(self, name: str) -> str:
        """The role that a joint's name, or a role's own, stands for."""
        names = self.source.skeleton.names
        known = {names[joint]: role for role, joint in zip(_ROLES, self.joints, strict=True) if joint >= 0}
        known |= dict(zip(_ROLES, _ROLES, strict=True))  # A role first, so that a recipe suits every rig.
        if name not in known:
            near = ", ".join(difflib.get_close_matches(name, known, n=5, cutoff=0.0))
            raise InputError(f"There is no joint {name!r} to edit. The nearest names are {near}.")
        return known[name]

    def gap(self, role: str, time: float) -> Floats:
        """From a role's joint in `source` to the standard's, at a time. Extra neck joints leave one."""
        index = h.ROLES.index(role)
        if self.joints[index] < 0:
            return np.zeros(3)
        own, standard = (clip.pose(time).world_positions() for clip in (self.source, self.standard))
        return np.asarray(standard[index] - own[self.joints[index]])

    def carry_back(self, edited: Edited) -> Edited:
        """The source with the changes that made `edited` of `standard`.

        Only the change goes back, so fingers, twist bones and hair keep their own motion. Props stay
        with whatever touched them.
        """
        clip, before = self.source, self.standard
        if edited.clip is before:
            return Edited(clip, clip.times)
        if not np.array_equal(edited.source_times, clip.times):
            clip, before = (retime(motion, edited.source_times, fps=clip.fps) for motion in (clip, before))
        translations, rotations = clip.translations.copy(), clip.rotations.copy()
        bodies = body.bodies_of(before), body.bodies_of(edited.clip)
        _carry(clip.skeleton.parents, self._links(), *bodies, translations, rotations)
        result = replace(
            edited, clip=replace(clip, translations=seal(translations), rotations=seal(rotations))
        )
        for prop in self.props:
            result = replace(result, clip=carry_prop(prop, self.source, result, *bodies))
        return result

    def _links(self) -> Ints:
        """(joints, 2): each joint's role or -1, and whether it must slide since it hangs from elsewhere."""
        roles = {joint: role for role, joint in enumerate(self.joints.tolist())}
        carriers, links = {-1: -1}, []
        for joint, parent in enumerate(self.source.skeleton.parents.tolist()):
            role = roles.get(joint, -1)
            carriers[joint], above = role if role >= 0 else carriers[parent], h.PARENTS[max(role, 0)]
            while above >= 0 and self.joints[above] < 0:
                above = h.PARENTS[above]
            links.append((role, role == h.HIPS or carriers[parent] != above))
        return frozen(links, np.int64)


@lru_cache(maxsize=4)
def subject_of(clip: Clip) -> Subject:
    skeleton = clip.skeleton
    standard = skeleton.names == _ROLES and skeleton.roles == dict(zip(_ROLES, _ROLES, strict=True))
    if standard and not skeleton.rotations[:, :3].any():
        return Subject(clip, clip, np.arange(h.BODY))
    rig = Rig.of(clip)
    moved = rig.to_standard(clip)
    root, rotations = moved.translations[:, h.HIPS], moved.rotations[:, : h.BODY]
    plain = Clip.from_root(h.without_fingers(rig.standard), root, rotations, fps=clip.fps, name=clip.name)
    return Subject(clip, plain, rig.joints[: h.BODY])


@kernel
def _carry(
    parents: Ints, links: Ints, before: Floats, after: Floats, translations: Floats, rotations: Floats
) -> None:
    # World transforms, laid out as a body's. The spare last row is the parent of a root.
    old, new = np.zeros((len(parents) + 1, 7)), np.zeros((len(parents) + 1, 7))
    old[-1, 3] = new[-1, 3] = 1.0
    for frame in range(len(before)):
        was, now, offsets, turns = before[frame], after[frame], translations[frame], rotations[frame]
        for joint in range(len(parents)):
            parent, role = parents[joint], links[joint, 0]
            offset, turn = vec.at(offsets, joint), quat.at(turns, joint)
            _hang(old, joint, parent, offset, turn)
            if role >= 0:
                change = quat.mul(body.rotation(now, role), quat.inverse(body.rotation(was, role)))
                world = quat.mul(change, body.rotation(old, joint))
                turn = quat.normalise(quat.mul(quat.inverse(body.rotation(new, parent)), world))
                quat.put(turns, joint, turn)
                if links[joint, 1]:
                    moved = vec.sub(body.position(now, role), body.position(was, role))
                    offset = body.seen_from(new, parent, vec.add(body.position(old, joint), moved))
                    vec.put(offsets, joint, offset)
            _hang(new, joint, parent, offset, turn)


@kernel
def _hang(world: Floats, joint: int, parent: int, offset: vec.Vec, turn: quat.Quat) -> None:
    world[joint, 4], world[joint, 5], world[joint, 6] = body.point(world, parent, offset)
    quat.put(world, joint, quat.mul(body.rotation(world, parent), turn))
