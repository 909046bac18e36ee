"""The turns that bring a humanoid from the pose it was built in to the standard T-pose."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.geometry import quaternions as q
from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.geometry.surfaces import unit
from cleansheet.motion import humanoid as h
from cleansheet.motion.branches import Tree
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import speeds
from cleansheet.motion.skeleton import Skeleton

X, Y, Z = np.eye(3)
_LEVEL = np.array([1.0, 0.0, 1.0])
_UPRIGHT = np.cos(np.radians(25.0))  # A trunk this near an axis was built along it; the rest is posture.
_SQUARE = np.cos(np.radians(5.0))  # Hips or shoulders measured on a person are never quite abreast.
_CLEAR_BEND = np.sin(np.radians(15.0))  # A limb that is bent less does not show its hinge.
_MOST_ROLL = np.cos(np.radians(120.0))  # A limb that must roll further to fold is built bent backward.
_MOST_SOLE_TILT = np.cos(np.radians(30.0))  # A foot that is never flatter than this is never stood on.
_FRAMES_STUDIED = 2000


@dataclass(frozen=True, eq=False)
class Figure:
    """A humanoid in one pose, seen role by role. The rows of roles that it lacks mean nothing."""

    joints: Ints
    """(52,): each role's joint, or -1."""
    positions: Floats
    rotations: Floats
    ends: Floats
    """(52, 3): from each role's joint to the far end of all that hangs from it."""

    @classmethod
    def at_rest(cls, skeleton: Skeleton, joints: Ints) -> "Figure":
        tree = Tree(skeleton)
        positions, rotations = skeleton.rest_transforms()
        ends = tree.tips[[tree.longest(joint)[-1] for joint in joints]] - positions[joints]
        return cls(joints, positions[joints], rotations[joints], ends)

    @property
    def present(self) -> Bools:
        return self.joints >= 0

    def bone(self, role: int) -> Floats:
        """From a role's joint to the next role's in its chain, or to its end if there is none."""
        follows = role + 1 < len(h.ROLES) and h.PARENTS[role + 1] == role and self.joints[role + 1] >= 0
        return np.asarray(self.positions[role + 1] - self.positions[role] if follows else self.ends[role])

    def leg_length(self) -> float:
        """From hip to ankle, by the thigh, which every humanoid has."""
        return 2.0 * float(np.linalg.norm(self.bone(h.THIGH[0])))


@dataclass(frozen=True, eq=False)
class Habits:
    """What a clip shows of a humanoid that its rest pose does not."""

    positions: Floats
    """(frames, 52, 3), by role."""
    rotations: Floats
    fps: float

    @classmethod
    def of(cls, clip: Clip, joints: Ints) -> "Habits":
        step = -(-len(clip) // _FRAMES_STUDIED)
        few = Clip(clip.skeleton, clip.translations[::step], clip.rotations[::step], fps=clip.fps / step)
        positions, rotations = few.world_transforms()
        return cls(positions[:, joints], rotations[:, joints], few.fps)

    def standing_frame(self) -> int:
        """The frame in which he stands straightest."""
        return int(np.argmax(uprightness(self.positions) + _trunk_axes(self.positions)[0][:, 1]))

    def folding(self, figure: Figure, limb: int) -> Floats:
        """The way that the limb's lower bone folds, in `figure`'s pose; zero if it is hardly bent."""
        lower = q.rotate(q.inverse(figure.rotations[limb + 1]), unit(figure.bone(limb + 1)))
        seen = q.rotate(q.inverse(self.rotations[:, limb]), q.rotate(self.rotations[:, limb + 1], lower))
        folds = _across(q.rotate(figure.rotations[limb], seen), figure.bone(limb))
        clear = folds[np.linalg.norm(folds, axis=1) > 2.0 * _CLEAR_BEND]
        return np.asarray(clear.mean(axis=0)) if len(clear) else np.zeros(3)

    def stance(self, figure: Figure, side: int) -> Bools:
        """The frames in which he stands on this foot with its heel down."""
        leg = figure.leg_length()
        ankle = self.positions[:, h.FOOT[side]]
        under = self.positions[:, h.THIGH[side], 1] - ankle[:, 1] > 0.6 * leg
        still = under & (speeds(ankle, self.fps) < 0.5 * leg)
        if not figure.present[h.FOOT[side]] or not still.any():
            return np.zeros(len(ankle), bool)
        return np.asarray(still & (ankle[:, 1] < np.percentile(ankle[still, 1], 20) + 0.015 * leg))


def uprightness(positions: Floats) -> Floats:
    """For poses (..., 52, 3) by role: 1 if the thighs continue the trunk and the shoulders are square."""
    up, left = _trunk_axes(positions)
    thighs = unit(positions[..., h.THIGH, :] - positions[..., h.SHIN, :])
    shoulders = unit(positions[..., h.ARM[0], :] - positions[..., h.ARM[1], :])
    return np.asarray(np.minimum((thighs * up[..., None, :]).sum(-1).min(-1), (shoulders * left).sum(-1)))


def t_pose_turns(figure: Figure, habits: Habits | None, *, flat_feet: bool) -> Floats:
    """(52, 4): the world rotation that takes each role's bone from `figure` to the T-pose.

    `flat_feet` says that the figure is known to stand on its soles.
    """
    turns = np.tile(_stand_up(figure), (len(h.ROLES), 1))
    shoulders = unit(figure.positions[h.ARM[0]] - figure.positions[h.ARM[1]])
    if q.rotate(turns[h.HIPS], shoulders)[0] < _SQUARE:
        chest = h.CHEST if figure.present[h.CHEST] else h.SPINE
        turns[[*range(chest, h.NECK), *h.SHOULDER]] = _aim(turns[h.HIPS], shoulders, X)
    for side in (0, 1):
        arm, hand, thigh = h.ARM[side], h.HAND[side], h.THIGH[side]
        outward = h.OUTWARD[side] * X
        raised = _straighten(figure, habits, turns, arm, outward, Z)
        turns[hand] = _level_hand(figure, side, raised, outward)
        for role in range(h.BODY + 15 * side, h.BODY + 15 * (side + 1)):
            turns[role] = turns[h.PARENTS[role]]
            if figure.present[role]:
                turns[role] = _aim(turns[role], figure.bone(role), _standard_bone(role))
        _straighten(figure, habits, turns, thigh, -Y, -Z)
        turns[[h.FOOT[side], h.TOE[side]]] = _level_foot(figure, habits, side, turns, flat_feet)
    return turns


def _trunk_axes(positions: Floats) -> tuple[Floats, Floats]:
    up = unit(positions[..., h.ARM, :].sum(axis=-2) - positions[..., h.THIGH, :].sum(axis=-2))
    return up, unit(positions[..., h.THIGH[0], :] - positions[..., h.THIGH[1], :])


def _across(vectors: Floats, axis: Floats) -> Floats:
    axis = unit(axis)
    return np.asarray(vectors - (vectors @ axis)[..., None] * axis)


def _aim(turn: Floats, bone: Floats, onto: ArrayLike) -> Floats:
    """`turn`, and then the least that points `bone` along `onto`."""
    return q.multiply(q.between(q.rotate(turn, bone), onto), turn)


def _roll(turn: Floats, axis: Floats, spoke: Floats, onto: Floats) -> Floats:
    """`turn`, and then the turn about `axis` that brings `spoke` nearest to `onto`."""
    have = _across(q.rotate(turn, spoke), axis)
    if np.linalg.norm(have) < 1e-9:
        return turn
    return q.multiply(q.from_rotvec(axis * np.arctan2(np.cross(have, onto) @ axis, have @ onto)), turn)


def _stand_up(figure: Figure) -> Floats:
    up, left = _trunk_axes(figure.positions)
    nearest = int(np.abs(up).argmax())
    if abs(up[nearest]) > _UPRIGHT:
        up = np.sign(up[nearest]) * np.eye(3)[nearest]
    nearest = int(np.abs(left).argmax())
    if abs(left[nearest]) > _SQUARE:
        left = np.sign(left[nearest]) * np.eye(3)[nearest]
    return _roll(q.between(up, Y), Y, left, X)


def _straighten(
    figure: Figure, habits: Habits | None, turns: Floats, limb: int, along: Floats, folds: Floats
) -> Floats:
    """Lay a limb `along` an axis and roll it until it `folds` rightly. Returns the turn of its end."""
    upper, lower = figure.bone(limb), figure.bone(limb + 1)
    swung = _aim(turns[h.HIPS], upper, along)
    at_rest = _across(unit(lower), upper)
    seen = np.zeros(3) if habits is None else habits.folding(figure, limb)
    bend, standing = (seen if seen.any() else at_rest), habits is None
    # A bird's knee is not one that faces backward: rolling it half a turn would wring the mesh.
    backward = standing and q.rotate(swung, unit(bend)) @ folds < _MOST_ROLL
    rolled = np.linalg.norm(bend) > _CLEAR_BEND and not backward
    turns[limb] = _roll(swung, along, bend, folds) if rolled else swung
    turns[limb + 1] = _aim(turns[limb], lower, along)
    # At the end of a straight arm the palm was laid flat, however the elbow is rolled.
    return np.asarray(turns[limb + 1]) if np.linalg.norm(at_rest) > _CLEAR_BEND else _aim(swung, lower, along)


def _level_hand(figure: Figure, side: int, turn: Floats, outward: Floats) -> Floats:
    """Fingers outward and palm down, as far as the knuckles show it."""
    thumb = h.BODY + 15 * side
    knuckles = figure.positions[[role for role in range(thumb + 3, thumb + 15, 3) if figure.present[role]]]
    if len(knuckles) < 2:
        return turn
    turn = _aim(turn, knuckles.mean(axis=0) - figure.positions[h.HAND[side]], outward)
    return _roll(turn, outward, knuckles[0] - knuckles[-1], Z)


def _level_foot(figure: Figure, habits: Habits | None, side: int, turns: Floats, flat: bool) -> Floats:
    foot = h.FOOT[side]
    if not figure.present[foot]:
        return np.asarray(turns[foot - 1])
    turn = turns[h.HIPS]
    if not flat:  # Where a rest pose splays the legs in the air, the soles tilt with them.
        turn = _roll(turn, Z, figure.bone(foot - 1), -Y)
    other = h.FOOT[1 - side]
    raised = q.rotate(turns[h.HIPS], figure.positions[foot] - figure.positions[other])[1]
    if figure.present[other] and raised > 0.05 * figure.leg_length():
        # He was built in mid-stride, and the lower foot shows what flat is.
        turn = _aim(turn, figure.bone(foot), q.rotate(turns[h.HIPS], figure.bone(other)) * (-1.0, 1.0, 1.0))
    if habits is not None and (stance := habits.stance(figure, side)).any():
        seen = q.rotate(q.inverse(habits.rotations[stance, foot]), Y).mean(axis=0)
        up = unit(q.rotate(figure.rotations[foot], seen))
        if q.rotate(turn, up)[1] > _MOST_SOLE_TILT:
            turn = _aim(turn, up, Y)
    toes = figure.ends[foot] if figure.ends[foot].any() else figure.bone(foot)
    ahead = np.linalg.norm(q.rotate(turn, toes) * _LEVEL) > 0.05 * figure.leg_length()
    return _roll(turn, Y, toes, Z) if ahead else turn


def _standard_bone(finger: int) -> Floats:
    standard = h.standard_skeleton()
    return np.asarray(standard.tips[finger] if standard.tips[finger].any() else standard.offsets[finger + 1])
