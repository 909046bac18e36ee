"""Props that are animated beside a body, such as a ball, kept with it when the body is edited.

A prop that hangs from a joint follows it anyway. A loose one has its own path in the world, so we find
where the body touches it, move those moments with the body, and spread the change over the flights between.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import uniform_filter1d

from cleansheet.editing.feet import ease
from cleansheet.editing.rebalance import build_of
from cleansheet.editing.warping import Edited
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, Ints, seal
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime

_LEAST_TRAVEL = 0.05  # m: a node that moves less is scenery
_IN_HAND = 0.3  # m from a wrist to the origin of what it holds: a hand's length, and a football's radius
_ON_WRIST = 0.02  # m: a node that is always this near a wrist is the rig's IK target, and no prop
_SLIP = 1.0  # m/s at which a held prop may move in the hand
_SHORTEST_HOLD = 0.1  # s, which is also how long it takes to change hands
_BLOW = 2.0  # m/s by which a touch changes a prop's velocity in one frame; gravity gives 0.4 at 24 fps
_ON_SKIN = 0.2  # m from the skin to the origin of a prop that strikes it
_ON_GROUND = 0.25  # m up, below which a prop that stops falling has met the ground
_GRIP_GIVES, _GRIP_PARTS = 0.02, 0.1  # m by which an edit parts two hands, over which one lets go


@dataclass(frozen=True, eq=False)
class LooseProp:
    """A joint outside the body, and what touches it in each frame of the source."""

    joint: int
    held: Bools
    """(frames, 2): by the left hand and the right."""
    struck: dict[int, int]
    """The role that it bounces off, by frame."""
    grounded: Bools
    """(frames,)."""


def find_loose_props(source: Clip, standard: Clip, joints: Ints) -> list[LooseProp]:
    """The props in `source` that its body touches. `joints` has each role's joint in it, or -1."""
    parents, in_body = source.skeleton.parents, set(joints[joints >= 0].tolist())
    above = {joint for role in in_body for joint in _lineage(parents, role)}
    outside = [j for j in range(len(parents)) if j not in above and in_body.isdisjoint(_lineage(parents, j))]
    if not outside or len(source) < 3:
        return []
    paths, bodies = source.world_positions(), body.bodies_of(standard)
    found: dict[int, LooseProp] = {}
    for joint in outside:
        path = paths[:, joint]
        to_wrists = np.linalg.norm(bodies[:, h.HAND, 4:] - path[:, None], axis=2)
        moves = np.ptp(path, axis=0).max() > _LEAST_TRAVEL and to_wrists.max(axis=0).min() > _ON_WRIST
        if moves and found.keys().isdisjoint(_lineage(parents, joint)):
            held, grounded = _holds(path, bodies, source.fps), _groundings(path)
            struck = {
                frame: role
                for frame, role in _blows(path, standard, grounded).items()
                if not held[frame].any()
            }
            if held.any() or struck:
                found[joint] = LooseProp(joint, held, struck, grounded)
    return list(found.values())


def carry_prop(prop: LooseProp, source: Clip, edited: Edited, before: Floats, after: Floats) -> Clip:
    """`edited.clip` with the prop touching the body `after` as it touched the body `before`.

    Both are (frames, BODY, 7), on the edited clock.
    """
    clip, frames = edited.clip, np.arange(len(edited.clip))
    shown = edited.source_times * source.fps  # The frame of the source, not a whole number.
    weights = np.zeros((len(clip), h.BODY))
    for hand, held in zip(h.HAND, prop.held.T, strict=True):
        weights[:, hand] = np.interp(shown, np.arange(len(source)), held) > 1.0 - 1e-6
    moments = shown.copy()
    for frame, role in prop.struck.items():
        at = np.abs(shown - frame).argmin()
        weights[at, role], moments[at] = 1.0, frame
    touched = np.flatnonzero(weights.any(axis=1))
    if not len(touched):
        return clip

    # Between touches it flies evenly, even where a jump has been stretched.
    flown, ends = np.cumsum(np.broadcast_to(edited.pace, len(clip))), np.union1d(touched, (0, len(clip) - 1))
    moments = np.interp(flown, flown[ends], moments[ends])
    positions, rotations = retime(source, moments / source.fps, fps=clip.fps).world_transforms()
    path, parent = positions[:, prop.joint], int(source.skeleton.parents[prop.joint])

    turns = quaternions.multiply(after[..., :4], quaternions.inverse(before[..., :4]))
    moves = after[..., 4:] + quaternions.rotate(turns, path[:, None] - before[..., 4:]) - path[:, None]
    weights[:, h.HAND] = _grips(weights[:, h.HAND], moves, clip.fps)
    weights = weights[touched] / weights[touched].sum(axis=1, keepdims=True)
    turns = turns[touched]
    main = turns[np.arange(len(touched)), weights.argmax(axis=1)]
    turn = np.einsum("fj,fji->fi", weights * np.sign(np.einsum("fji,fi->fj", turns, main)), turns)
    move = np.einsum("fj,fji->fi", weights, moves[touched])

    # The change grows with the way travelled, so a prop at rest stays still and a shot keeps its origin.
    way = np.cumsum(np.linalg.norm(np.diff(path, axis=0, prepend=path[:1]), axis=1) + 1e-9)
    knots = dict(zip(touched.tolist(), np.hstack((quaternions.continuous(turn), move)), strict=True))
    knots.setdefault(0, np.array([0.0, 0.0, 0.0, np.copysign(1.0, knots[touched[0]][3]), 0.0, 0.0, 0.0]))
    change = _between(way, knots)
    landings = np.interp(np.flatnonzero(prop.grounded), moments, frames)
    heights = dict.fromkeys(landings.round().astype(int).tolist(), np.zeros(1))
    change[:, 5:6] = _between(way, heights | {frame: knot[5:6] for frame, knot in knots.items()})

    turn = change[:, :4] / np.linalg.norm(change[:, :4], axis=1, keepdims=True)
    place, spin = path + change[:, 4:], quaternions.multiply(turn, rotations[:, prop.joint])
    if parent >= 0:
        origins, axes = (part[:, parent] for part in clip.world_transforms())
        place = quaternions.rotate(quaternions.inverse(axes), place - origins)
        spin = quaternions.multiply(quaternions.inverse(axes), spin)
    translations, rotations = clip.translations.copy(), clip.rotations.copy()
    translations[:, prop.joint], rotations[:, prop.joint] = place, spin
    return replace(clip, translations=seal(translations), rotations=seal(rotations))


def _lineage(parents: Ints, joint: int) -> list[int]:
    """A joint and all those above it."""
    line = [joint]
    while parents[line[-1]] >= 0:
        line.append(int(parents[line[-1]]))
    return line


def _holds(path: Floats, bodies: Floats, fps: float) -> Bools:
    held = np.zeros((len(path), 2), bool)
    for side, hand in enumerate(h.HAND):
        seen = quaternions.rotate(quaternions.inverse(bodies[:, hand, :4]), path - bodies[:, hand, 4:])
        steady = np.linalg.norm(np.diff(seen, axis=0), axis=1) * fps < _SLIP
        near = np.linalg.norm(seen, axis=1) < _IN_HAND
        for start, stop in contacts.runs(steady & near[:-1] & near[1:]):
            held[start : stop + 1, side] = stop - start >= _SHORTEST_HOLD * fps
    return held


def _groundings(path: Floats) -> Bools:
    """The frames in which it lies, rolls or bounces on the ground."""
    heights = np.pad(path[:, 1], 1, mode="edge")
    return (path[:, 1] < _ON_GROUND) & (path[:, 1] <= np.minimum(heights[:-2], heights[2:]) + 1e-3)


def _blows(path: Floats, standard: Clip, grounded: Bools) -> dict[int, int]:
    """The role that it is nearest to at each sudden change of course beside the body."""
    steps, shape = np.diff(path, axis=0), build_of(standard.skeleton).shape
    jolts = np.pad(np.diff(steps, axis=0), ((1, 1), (0, 0))) * standard.fps
    # A bounce accounts for a change upwards, but not for a low shot that is turned away.
    jolts[grounded, 1] = 0.0
    capsules = body.all_capsules(body.bodies_of(standard), shape.joints, shape.ends)
    starts, along = capsules[:, :, 0], capsules[:, :, 1] - capsules[:, :, 0]
    shares = np.sum((path[:, None] - starts) * along, axis=2) / np.maximum(np.sum(along**2, axis=2), 1e-12)
    closest = starts + np.clip(shares, 0.0, 1.0)[..., None] * along
    gaps = np.linalg.norm(path[:, None] - closest, axis=2) - shape.radii
    blows = {}
    for start, stop in contacts.runs(np.linalg.norm(jolts, axis=1) > _BLOW):
        frame, part = np.unravel_index(gaps[start:stop].argmin(), (stop - start, len(shape.radii)))
        # The touch itself falls between two frames.
        if gaps[start + frame, part] < _ON_SKIN + 0.5 * np.linalg.norm(steps[start - 1]):
            blows[start + int(frame)] = int(shape.joints[part])
    return blows


def _grips(held: Floats, moves: Floats, fps: float) -> Floats:
    """(frames, 2): each hand's share of a prop. If an edit parts them, the one that moved less has it."""
    either = held.sum(axis=1) > 0.0
    shares = uniform_filter1d(held, max(round(_SHORTEST_HOLD * fps), 1), axis=0) * either[:, None]
    shares[either] /= shares[either].max(axis=1, keepdims=True)
    hands = moves[:, h.HAND]
    parted = np.linalg.norm(hands[:, 0] - hands[:, 1], axis=1)
    letting_go = ease((parted - _GRIP_GIVES) / (_GRIP_PARTS - _GRIP_GIVES))
    for start, stop in contacts.runs(either):
        strays = np.linalg.norm(hands[start:stop] - moves[start:stop, [h.CHEST]], axis=2).sum(axis=0)
        side = int(strays.argmax())
        shares[start:stop, side] *= 1.0 - letting_go[start:stop] * shares[start:stop, 1 - side]
    return np.asarray(shares)


def _between(way: Floats, knots: dict[int, Floats]) -> Floats:
    """(frames, n): straight lines through the values at some frames, against `way`."""
    frames = sorted(knots)
    columns = np.transpose([knots[frame] for frame in frames])
    return np.transpose([np.interp(way, way[frames], column) for column in columns])
