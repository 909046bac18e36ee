"""What a game must know of each clip. `docs/engines.md` describes every key."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.football.ball import RADIUS
from cleansheet.football.goal import Goal
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.pack import joins
from cleansheet.keeper.pack.cutting import Cut
from cleansheet.keeper.pack.takes import Take, palms_of
from cleansheet.keeper.replay import FPS
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime

VERSION = 1

_SIDES = ("left", "right")
_AIRBORNE, _FLIGHT = 0.015, 0.08  # m and s for which he must be off the ground for it to be a take-off
_ADJACENT = 1.5  # spacings within which two targets are next to each other, diagonals included
_BLEND_GAP, _BLEND_SINK = 0.06, 0.04  # m by which a blend may miss its ball, and sink into the turf
_BLEND_TIMES = np.linspace(-0.6, 0.9, 16)  # s from the contact, at which a blend is checked
_AT_CONTACT = int(np.abs(_BLEND_TIMES).argmin())


def index_of(keeper: Keeper, goal: Goal, cuts: Sequence[Cut], spacings: dict[str, float]) -> dict[str, Any]:
    """`spacings` are the metres between the targets of each kind of save that blends."""
    cast, build = keeper.cast, keeper.build
    get_ups = {cut.poses[0]: cut.clip for cut in cuts if cut.kind == "get_up"}
    neighbours = _neighbours(cuts, build, spacings)
    clips = []
    for cut in cuts:
        entry = {
            "name": cut.clip.name,
            "kind": cut.kind,
            "duration": rounded(cut.clip.duration),
            "from": cut.poses[0],
            "to": cut.poses[1],
            "end": rounded(cut.end),
        }
        if cut.take:
            get_up = get_ups.get(cut.poses[1])
            entry |= _save(cut, cut.take, build)
            entry["recovery"] = rounded(cut.clip.duration + (get_up.duration if get_up else 0.0))
            entry["neighbours"] = neighbours[cut]
        clips.append(entry)
    pose = cuts[0].clip[:1]
    return {
        "version": VERSION,
        "fps": pose.fps,
        "goal": list(goal.size),
        "ball_radius": RADIUS,
        "handling": keeper.skill.handling,
        "hips": cast.rig.roles["Hips"],
        "palms": {
            name: _socket(cast, pose, side, build.shape.palms[side]) for side, name in enumerate(_SIDES)
        },
        "hold": _socket(cast, pose, 0, build.pockets[0]),
        "humanoid": dict(cast.rig.roles),
        "clips": clips,
    }


def rounded(values: Floats | float) -> Any:
    """As JSON, to a tenth of a millimetre or of a millisecond."""
    return (np.round(values, 4) + 0.0).tolist()


def _save(cut: Cut, take: Take, build: Build) -> dict[str, Any]:
    bodies = body.bodies_of(retime(cut.clip, np.arange(0.0, cut.clip.duration, 1.0 / FPS), fps=FPS))
    frame = round(cut.contact * FPS)
    flights = contacts.flights(
        contacts.clearance(bodies, build.shape), FPS, height=_AIRBORNE, duration=_FLIGHT
    )
    # A hop in his run-up, or a bounce as he lands, is further from the contact than the leap is.
    flight = min(flights, key=lambda run: max(run[0] - frame, frame - run[1]), default=None)
    return {
        "source": take.source,
        "target": list(take.target),
        "take_off": flight and rounded(flight[0] / FPS),
        "contact": rounded(cut.contact),
        "landing": flight and rounded(flight[1] / FPS),
        "ball": rounded(take.ball),
        "hands": dict(zip(_SIDES, rounded(palms_of(bodies, build)[frame]), strict=True)),
    }


def _socket(cast: Cast, pose: Clip, side: int, point: Floats) -> dict[str, Any]:
    """A point in the frame of a standard hand, as a bone of the character and a point in its frame."""
    hand = body.bodies_of(pose)[0, h.HAND[side]]
    joint = int(cast.rig.joints[h.HAND[side] if cast.rig.present[h.HAND[side]] else h.FOREARM[side]])
    positions, rotations = cast.rig.from_standard(pose).pose(0.0).world_transforms()
    away = hand[4:] + quaternions.rotate(hand[:4], point) - positions[joint]
    offset = quaternions.rotate(quaternions.inverse(rotations[joint]), away)
    return {"bone": cast.rig.skeleton.names[joint], "offset": rounded(offset)}


def _neighbours(cuts: Sequence[Cut], build: Build, spacings: dict[str, float]) -> dict[Cut, list[str]]:
    """The saves next to each whose even blend with it, aligned at the contact, is itself a sound save."""
    found: dict[Cut, list[str]] = {cut: [] for cut in cuts}
    saves = [
        (cut, cut.take, retime(cut.clip, cut.contact + _BLEND_TIMES, fps=1.0))
        for cut in cuts
        if cut.take and cut.kind in spacings
    ]
    for count, (one, take, poses) in enumerate(saves):
        for other, other_take, other_poses in saves[:count]:
            alike = (one.kind, one.poses) == (other.kind, other.poses)
            if not alike or math.dist(take.target, other_take.target) > _ADJACENT * spacings[one.kind]:
                continue
            if _blends(poses, other_poses, 0.5 * (take.ball + other_take.ball), build):
                found[one].append(other.clip.name)
                found[other].append(one.clip.name)
    return found


def _blends(one: Clip, other: Clip, ball: Floats, build: Build) -> bool:
    hips = 0.5 * (joins.hips_of(one) + joins.hips_of(other))
    turns = quaternions.slerp(one.rotations, other.rotations, 0.5)
    bodies = body.bodies_of(Clip.from_root(one.skeleton, hips, turns, fps=1.0))
    gap = np.linalg.norm(palms_of(bodies, build)[_AT_CONTACT] - ball, axis=1).min() - RADIUS
    return bool(gap < _BLEND_GAP and bodies[..., 5].min() > -_BLEND_SINK)
