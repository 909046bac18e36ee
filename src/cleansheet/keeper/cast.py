"""Who plays the keeper: the user's character, or the built-in figure."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cleansheet.errors import InputWarning
from cleansheet.formats.sizing import checked_height, sized
from cleansheet.geometry.arrays import Floats, seal
from cleansheet.keeper.build import Build
from cleansheet.keeper.repertoire import Repertoire
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip, Pose
from cleansheet.motion.fingers import finger_rotations
from cleansheet.motion.fitting import character_rig, fit_shape
from cleansheet.motion.rig import Rig
from cleansheet.motion.skeleton import Skeleton
from cleansheet.motion.trial import warn_of_doubts
from cleansheet.runtime.asset import GRIPS
from cleansheet.runtime.character import pose_character, pose_standard

SAME_BONE = 0.002  # m by which a character's bone may differ from the one that saves were baked for


@dataclass(frozen=True, eq=False)
class Cast:
    """Carries the engines' bodies to the character that is shown."""

    rig: Rig
    build: Build
    own: Character | None

    @classmethod
    def of_character(cls, character: Character, height: float | None = None) -> "Cast":
        """At `height` metres, or else at his own size if a keeper could be. It warns of a doubtful rig."""
        character = sized(character, height)
        rig = character_rig(character)
        warn_of_doubts(rig, character)
        return cls(rig, Build.of(rig.standard, fit_shape(character, rig)), character)

    @classmethod
    def of_baked(cls, character: Character, repertoire: Repertoire) -> "Cast":
        """For the physics engine. If the saves were baked for him as he is in his file, he keeps that body.

        He is known by his legs, which are the same however the rest of him was mapped or grounded.
        """
        rig, baked = character_rig(character), repertoire.skeleton
        apart = np.abs(baked.offsets - rig.standard.offsets)[: h.BODY].max(axis=1)
        if repertoire.shape is None or apart[[*h.SHIN, *h.FOOT]].max() > SAME_BONE:
            return cls.of_character(character)
        warn_of_doubts(rig, character)
        if apart.max() <= SAME_BONE:
            return cls(rig, Build.of(rig.standard, fit_shape(character, rig)), character)
        warnings.warn(
            f"These saves were baked for a body up to {100 * apart.max():.0f} cm unlike this character's, so "
            "his hands or feet may be out by as much. `cleansheet bake --character FILE` makes them anew.",
            InputWarning,
            stacklevel=2,
        )
        return cls(replace(rig, standard=baked), Build.of(baked, repertoire.shape), character)

    @classmethod
    def of_standard(
        cls, standard: Skeleton, names: dict[str, str] | None = None, height: float | None = None
    ) -> "Cast":
        """The built-in figure on these proportions, `height` metres tall. `names` renames joints, by role."""
        if height is not None:
            factor = checked_height(height) / Rig.of(standard).height
            standard = replace(standard, offsets=factor * standard.offsets, tips=factor * standard.tips)
        if not names:
            return cls(Rig.of(standard), Build.of(standard), None)
        # A made-up joint keeps its role's name, unless one of the user's already has that.
        taken = set(names.values())
        roles = {role: names.get(role, f"{role}_added" if role in taken else role) for role in h.ROLES}
        named = replace(standard, names=tuple(roles.values()), roles=roles)
        rig = Rig.of(named)
        return cls(rig, Build.of(rig.standard), None)

    @cached_property
    def character(self) -> Character:
        if self.own is not None:
            return self.own
        from cleansheet.keeper.figure import figure  # Evaluation never draws him.

        return replace(figure(self.rig.standard), skeleton=self.rig.skeleton)

    def pose(self, pose: Floats, grip: float) -> Pose:
        """A body (see `motion.body`) on the character's skeleton."""
        skeleton = self.rig.skeleton
        translations, rotations = np.empty(skeleton.offsets.shape), np.empty(skeleton.rotations.shape)
        if skeleton is self.rig.standard:
            pose_standard(skeleton.offsets, self.fingers, pose, grip, translations, rotations)
        else:
            spare = np.empty((len(h.ROLES) + len(skeleton), 7))
            pose_character(*self.rig.linkage, self.fingers, pose, grip, spare, translations, rotations)
        posed = Pose.__new__(Pose)  # Its constructor's checks would cost a tenth of a frame.
        posed.__dict__.update(skeleton=skeleton, translations=seal(translations), rotations=seal(rotations))
        return posed

    def standard_clip(self, bodies: Floats, grips: Floats, *, fps: float, name: str) -> Clip:
        """Bodies (frames, 22, 7) as a clip on `rig.standard`, with fingers."""
        rotations = self.fingers[np.rint(grips * GRIPS).astype(np.int64)]
        still = Clip.from_root(self.rig.standard, np.zeros(3), seal(rotations), fps=fps, name=name)
        return body.with_bodies(still, bodies)

    @cached_property
    def fingers(self) -> Floats:
        """As `Header.fingers`."""
        table = np.zeros((GRIPS + 1, len(h.ROLES), 4))
        table[:, h.BODY :] = [
            finger_rotations(self.rig.standard, grip) for grip in np.linspace(0, 1, GRIPS + 1)
        ]
        return table
