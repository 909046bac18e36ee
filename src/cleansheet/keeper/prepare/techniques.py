"""From the key poses of `technique_keys` to clips on a keeper's body, and where each meets the ball."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.editing.feet import ease, lock_feet
from cleansheet.editing.foot_lock import place_toe
from cleansheet.editing.ground import keep_above_ground, raise_body
from cleansheet.football.ball import GRAVITY, RADIUS
from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.curves import Curve
from cleansheet.geometry.jit import kernel
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare import technique_keys
from cleansheet.keeper.prepare.technique_keys import Keyed
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import foot_contacts, standing_toe_heights
from cleansheet.motion.mirror import mirror_standard
from cleansheet.motion.quality import at_rate
from cleansheet.runtime import techniques
from cleansheet.runtime.techniques import JUMP, KICK, PUNCH, PUNT, SMOTHER

_FPS = 60.0
_FOOTFALL = 0.2  # s before and after a foot stands, over which it leaves the leg's own swing
_STEP_HEIGHT = 0.05  # m that it clears the turf by meanwhile
_NEAR = 0.1  # s either side of its rough moment within which a ball is sent
_DROP = 0.4  # s for which a ball falls, before a punt of the user's
_ROOM_TO_ADJUST = 0.16  # share of his reach that he keeps in hand for a catch
_KNUCKLES = 0.5  # share of the way from the wrist to the fingertips


@dataclass(frozen=True, eq=False, kw_only=True)
class Performed:
    """A technique on one body. The fields are as those of `asset.Technique`."""

    clip: Clip
    planted: Bools
    airborne: Bools
    centres: Floats
    """(frames, 3), of mass."""
    moment: float
    ball: Floats
    velocity: Floats
    let_go: float
    flight: tuple[float, float]


def all_techniques(build: Build) -> tuple[Performed, ...]:
    """In the order of `Header.techniques`."""
    first = [_performed(kind, keyed, build) for kind, keyed in enumerate(technique_keys.ALL)]
    return *first, *map(_mirrored, first[JUMP:])


def from_clip(kind: int, clip: Clip, moment: float, build: Build) -> Performed:
    """One of the user's, on `build`, that sends the ball at about `moment`."""
    clip = keep_above_ground(lock_feet(at_rate(clip)), shape=build.shape)
    bodies = body.bodies_of(clip)
    bodies[..., 4::2] -= bodies[0, h.HIPS, 4::2].copy()
    moment, ball, velocity = _meeting(kind, technique_keys.ALL[kind]._replace(moment=moment), bodies, build)
    return Performed(
        clip=body.with_bodies(clip, bodies),
        planted=foot_contacts(clip),
        airborne=np.zeros(len(clip), np.bool_),
        centres=body.all_centres(bodies, build.masses),
        moment=moment,
        ball=ball,
        velocity=velocity,
        let_go=moment - _DROP,
        flight=(0.0, 0.0),
    )


def _performed(kind: int, keyed: Keyed, build: Build) -> Performed:
    times = np.arange(round(keyed.keys[-1].time * _FPS) + 1) / _FPS
    clip = _swung(keyed, times, build, techniques.NAMES[kind])
    bodies = body.bodies_of(clip)
    spots, weights = _footing(keyed, times, build)
    _stand_on(bodies, spots, weights, build.floors)
    centres = body.all_centres(bodies, build.masses)
    if keyed.flight[1]:
        first, last = (round(time * _FPS) for time in keyed.flight)
        air = times[first : last + 1] - times[first]
        path = np.linspace(centres[first], centres[last], len(air))
        path[:, 1] += 0.5 * GRAVITY * air * (air[-1] - air)
        bodies[first : last + 1, :, 4:] += (path - centres[first : last + 1])[:, None]
        centres[first : last + 1] = path
    moment, ball, velocity = _meeting(kind, keyed, bodies, build)
    return Performed(
        clip=body.with_bodies(clip, bodies),
        planted=weights >= 1.0,
        airborne=(keyed.flight[0] < times) & (times < keyed.flight[1]),
        centres=centres,
        moment=moment,
        ball=ball,
        velocity=velocity,
        let_go=keyed.let_go,
        flight=keyed.flight,
    )


def _swung(keyed: Keyed, times: Floats, build: Build, name: str) -> Clip:
    """The angles and the hips' path, through their keys. The feet have yet to be put down."""
    key_times = np.array([key.time for key in keyed.keys])

    def angle(degrees: Mapping[str, float], named: str) -> float:
        return degrees.get(named, degrees.get(named.removeprefix("left_").removeprefix("right_"), 0.0))

    angles = {
        named: Curve.through(key_times, [angle(key.degrees, named) for key in keyed.keys])(times)
        for named in sorted({named for key in keyed.keys for named in key.degrees})
    }
    hips = np.stack(
        [Curve.through(key_times, axis)(times) for axis in np.array([k.hips for k in keyed.keys]).T], 1
    )
    hips[:, 1] *= build.skeleton.offsets[h.HIPS, 1] / h.standard_skeleton().offsets[h.HIPS, 1]
    hips[:, ::2] *= build.size
    return Clip.from_root(build.skeleton, hips, rotations_from_angles(angles), fps=_FPS, name=name)


def _footing(keyed: Keyed, times: Floats, build: Build) -> tuple[Floats, Floats]:
    """For each frame and foot: the nearest footfall's toe and heading (4), and how far it holds the foot."""
    spots, weights = np.zeros((len(times), 2, 4)), np.zeros((len(times), 2))
    heights = standing_toe_heights(build.skeleton)
    for side, start, end, x, z, heading in keyed.footfalls:
        weight = ease(1.0 - np.maximum(start - times, times - end) / _FOOTFALL)
        total = weights[:, side] + weight
        share = (weight / np.maximum(total, 1e-9))[:, None]
        spot = build.size * x, heights[side], build.size * z, math.radians(heading)
        spots[:, side] += share * (spot - spots[:, side])
        weights[:, side] = np.minimum(total, np.maximum(np.maximum(weights[:, side], weight), 0.99))
    return spots, weights


@kernel
def _stand_on(bodies: Floats, spots: Floats, weights: Floats, floors: Floats) -> None:
    for frame, pose in enumerate(bodies):
        for side in range(2):
            weight, (x, y, z, heading) = weights[frame, side], quat.at(spots[frame], side)
            if weight > 0.0:
                toe = vec.lerp(body.position(pose, h.TOE[side]), (x, y, z), weight)
                turn = quat.slerp(body.rotation(pose, h.FOOT[side]), quat.about(vec.Y, heading), weight)
                body.orient(pose, h.FOOT[side], turn)
                clear = y + _STEP_HEIGHT * math.sqrt(4.0 * weight * (1.0 - weight))
                place_toe(pose, side, (toe[0], max(toe[1], clear), toe[2]))
        raise_body(pose, floors)


def _meeting(kind: int, keyed: Keyed, bodies: Floats, build: Build) -> tuple[float, Floats, Floats]:
    """When and where he meets the ball, and the velocity of the hand or boot that does."""

    def path(joint: int, point: Floats) -> Floats:
        return bodies[:, joint, 4:] + quaternions.rotate(bodies[:, joint, :4], point)

    if kind in (PUNT, KICK):
        track = path(h.FOOT[1], techniques.INSTEP * build.skeleton.offsets[h.TOE[1]])
    elif kind == PUNCH:
        track = np.mean([path(hand, _KNUCKLES * build.skeleton.tips[hand]) for hand in h.HAND], axis=0)
    else:
        pockets = [path(hand, pocket) for hand, pocket in zip(h.HAND, build.pockets, strict=True)]
        track = pockets[1] if kind < JUMP else np.mean(pockets, axis=0)
    velocities, frame = np.gradient(track, axis=0) * _FPS, round(keyed.moment * _FPS)
    if kind < JUMP:
        near = np.arange(frame - round(_NEAR * _FPS), frame + round(_NEAR * _FPS) + 1)
        rising = np.degrees(np.arctan2(velocities[near, 1], velocities[near, 2]))
        frame = int(near[np.abs(rising - keyed.rising).argmin()])
    ball, velocity = track[frame].copy(), velocities[frame]
    if kind in (PUNT, KICK, PUNCH):
        ball += (RADIUS + techniques.BOOT) * velocity / np.linalg.norm(velocity)
    if kind == JUMP:
        ball += _ROOM_TO_ADJUST * (bodies[frame, list(h.ARM), 4:].mean(axis=0) - ball)
    if kind in (KICK, SMOTHER):
        ball[1] = RADIUS
    return frame / _FPS, ball, velocity


def _mirrored(one: Performed) -> Performed:
    flip = np.array([-1.0, 1.0, 1.0])
    return replace(
        one,
        clip=mirror_standard(one.clip),
        planted=one.planted[:, ::-1],
        centres=one.centres * flip,
        ball=one.ball * flip,
        velocity=one.velocity * flip,
    )
