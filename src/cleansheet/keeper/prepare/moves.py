"""Reference saves made ready to be bent: mended, mirrored, and split into their phases."""

import math
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.editing.feet import lock_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.editing.smoothing import smoothed, soften
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats, frozen
from cleansheet.keeper.build import Build
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.mass import GRAVITY
from cleansheet.motion.mirror import mirror_standard
from cleansheet.motion.shape import PARTS

AIRBORNE = 0.012  # m between the body and the ground
_ARMS = [part.endswith(("forearm", "palm", "fingers")) for part in PARTS]
_WHOLE_ARMS = [part.endswith(("arm", "palm", "fingers")) for part in PARTS]
_GRAZE = 0.025  # s; a touch of the ground this brief does not end a flight
_FLIGHT = 0.09  # s, the shortest time in the air that counts as one
_LAUNCH = 0.04  # s; the ball must be met this long before landing for the flight to be worth steering
_SOFTEN = 0.016  # s, which rounds off a knee's snap and a landing's jolt
_CENTRAL = 0.3  # m either side of the middle within which a save goes to neither side
_STEPPED = 0.3  # m between the toes when the ball-side foot comes down, if that was a step
_DOWN = 0.5  # share of the hips' standing height below which he has to get up
_LYING = 0.3  # m under which hips and chest are on the ground, at the built-in size
_LOW = 0.45  # m under which a centre of mass that is not falling is held up by something
_FALLING = 0.5  # m/s
_SUPPORT = 0.04  # s over which that is judged
_SETTLING = 0.14  # s after that, and after the ball, in which he has finished landing


@dataclass(frozen=True, eq=False, kw_only=True)
class PhasedSave:
    """One reference save to one side. Times are on its clip's clock."""

    reference: Reference
    from_clips: bool
    """Whether it is the user's."""
    side: int
    """The ball's: 0 for his left, 1 for his right."""
    planted: Bools
    """(frames, 2)."""
    airborne: Bools
    bodies: Floats
    centres: Floats
    """(frames, 3): the centre of mass."""
    take_off: float
    """When he leaves the ground to meet the ball. If he never does, when he meets it."""
    landing: float
    """When he is down again. With no flight it is `take_off`."""
    stride: tuple[float, float] | None
    """When the ball-side foot lifts and is planted before the take-off, if it steps."""
    leaves: tuple[float, float]
    """When each foot stops standing for good."""
    goes_down: bool
    ends_down: bool
    handicap: float = 0.0
    """For one that was made from others, the cost by which it must beat them."""

    @property
    def clip(self) -> Clip:
        return self.reference.clip

    @property
    def contact(self) -> float:
        return self.reference.contact_time

    @property
    def launched(self) -> bool:
        """Whether he meets the ball in the air, so that his take-off decides where."""
        return self.take_off < self.contact < self.landing - _LAUNCH

    @property
    def lunges(self) -> bool:
        """Whether he meets the ball with a foot still down and his hips still up, and falls afterward."""
        height = self.bodies[self.frame(self.contact), h.HIPS, 5] / self.clip.skeleton.offsets[h.HIPS, 1]
        return bool(self.goes_down and self.landing == self.take_off and height > _DOWN)

    @property
    def direction(self) -> int:
        """+1 toward +X, -1 toward -X, or 0 for a central save."""
        return 0 if abs(self.reference.ball[0]) <= _CENTRAL else 1 - 2 * self.side

    def frame(self, time: float) -> int:
        return min(round(time * self.clip.fps), len(self.clip) - 1)

    def launch_velocity(self) -> Floats:
        """Of the centre of mass, at the start of a parabola from the take-off to the landing."""
        time = max(self.landing - self.take_off, _GRAZE)
        travel = self.centres[self.frame(self.landing)] - self.centres[self.frame(self.take_off)]
        return np.asarray(travel / time + (0.0, 0.5 * GRAVITY * time, 0.0))


def mended(reference: Reference, build: Build, *, from_clips: bool) -> Reference:
    """With its feet locked, its jolts rounded off, nothing in the ground, and each flight a parabola.

    One that ends on the ground is cut as soon as he is down, since a get-up takes over from there.
    """
    clip = keep_above_ground(soften(lock_feet(reference.clip), _SOFTEN), shape=build.shape)
    clip = falling_truly(_grounded(clip, build) if from_clips else clip, build, propped=from_clips)
    highest = clip.world_positions()[:, [h.HIPS, h.CHEST], 1].max(axis=1) / build.size
    down = np.flatnonzero((highest < _LYING) & (clip.times >= reference.contact_time))
    if len(down) and highest[-1] < _LYING:
        clip = clip[: down[0] + round(_SETTLING * clip.fps) + 1]
    return replace(reference, clip=clip)


def _grounded(clip: Clip, build: Build) -> Clip:
    """`clip` let down onto the turf wherever he lies on air, as one made for a thicker body has him do."""
    bodies = body.bodies_of(clip)
    lying = _lying(bodies, build, clip.fps)
    gaps = np.maximum(_clearance(bodies, build, _WHOLE_ARMS), 0.0)
    bodies[..., 5] -= np.minimum(smoothed(np.where(lying, 2.0 * gaps, 0.0), _SUPPORT * clip.fps), gaps)[
        :, None
    ]
    return keep_above_ground(body.with_bodies(clip, bodies), shape=build.shape)


def _lying(bodies: Floats, build: Build, fps: float) -> Bools:
    """The frames in which he is low, and neither falling nor starting to."""
    heights = smoothed(body.all_centres(bodies, build.masses)[:, 1], _SUPPORT * fps)
    speeds = np.gradient(heights) * fps
    falling = (speeds < -_FALLING) | (np.gradient(speeds) * fps < -0.5 * GRAVITY)
    return np.asarray((heights < _LOW * build.size) & ~falling)


def _clearance(bodies: Floats, build: Build, ignored: list[bool]) -> Floats:
    return contacts.clearance(
        bodies, replace(build.shape, radii=np.where(ignored, -np.inf, build.shape.radii))
    )


def played_as(save: Reference, clip: Clip, contact_time: float) -> Reference:
    """`save` with another clip. The ball keeps its place relative to his palms."""
    x, y, z = (save.ball + _palms(clip, contact_time) - _palms(save.clip, save.contact_time)).tolist()
    return replace(save, clip=clip, contact_time=contact_time, ball=(x, y, z))


def _palms(clip: Clip, time: float) -> Floats:
    (positions, rotations), hands = clip.pose(time).world_transforms(), list(h.HAND)
    palms = positions[hands] + quaternions.rotate(rotations[hands], 0.4 * clip.skeleton.tips[hands])
    return np.asarray(palms.mean(axis=0))


def both_sides(reference: Reference, build: Build, *, from_clips: bool) -> list[PhasedSave]:
    """The save to either side, or the one of a central save."""
    x, y, z = reference.ball
    sides = [reference]
    if abs(x) > 0.1:
        sides.append(replace(reference, clip=mirror_standard(reference.clip), ball=(-x, y, z)))
    return [_phases(side, build, from_clips) for side in sides]


def flights(bodies: Floats, build: Build, fps: float, *, propped: bool = False) -> list[tuple[int, int]]:
    """The last frame on the ground before each flight, and the first after it.

    A forearm that touches down first does not end the flight, since the hands may be sent elsewhere.
    Nor does an upper arm, in a clip that may land `propped` on an elbow, as the built-in ones do not.
    Lying on that elbow is no flight.
    """
    air = _clearance(bodies, build, _WHOLE_ARMS if propped else _ARMS) > AIRBORNE
    if propped:
        air &= ~_lying(bodies, build, fps)
    for start, stop in contacts.runs(~air):
        if start > 0 and stop < len(air) and stop - start <= _GRAZE * fps:
            air[start:stop] = True
    return [
        (start - 1, stop)
        for start, stop in contacts.runs(air)
        if start > 0 and stop < len(air) and stop - start >= _FLIGHT * fps
    ]


def falling_truly(clip: Clip, build: Build, *, propped: bool) -> Clip:
    """`clip` with the centre of mass on a true parabola in each of its `flights`."""
    bodies = body.bodies_of(clip)
    centres = body.all_centres(bodies, build.masses)
    for first, last in flights(bodies, build, clip.fps, propped=propped):
        times = np.arange(last - first + 1) / clip.fps
        path = np.linspace(centres[first], centres[last], len(times))
        path[:, 1] += 0.5 * GRAVITY * times * (times[-1] - times)
        bodies[first : last + 1, :, 4:] += (path - centres[first : last + 1])[:, None]
    return body.with_bodies(clip, bodies)


def _phases(reference: Reference, build: Build, from_clips: bool) -> PhasedSave:
    clip, contact, side = reference.clip, reference.contact_time, int(reference.ball[0] < 0.0)
    bodies, planted = body.bodies_of(clip), contacts.foot_contacts(clip)
    in_air = flights(bodies, build, clip.fps, propped=from_clips)
    airborne = np.zeros(len(clip), dtype=np.bool_)
    for first, last in in_air:
        airborne[first + 1 : last] = True
    # The flight that matters is the last to begin before the ball is met, if he has not long been down.
    timed = [(first / clip.fps, last / clip.fps) for first, last in in_air]
    earlier = [(start, stop) for start, stop in timed if start < contact < stop + 2.0 * _FLIGHT]
    take_off, landing = earlier[-1] if earlier else (contact, contact)
    ends_down = bool(bodies[-1, h.HIPS, 5] < _DOWN * build.skeleton.offsets[h.HIPS, 1])
    goes_down = bool(bodies[:, h.HIPS, 5].min() < _DOWN * build.skeleton.offsets[h.HIPS, 1])
    stands = [
        [
            (start / clip.fps, stop / clip.fps)
            for start, stop in contacts.runs(foot)
            if start / clip.fps < take_off
        ]
        or [(0.0, 0.0)]
        for foot in planted.T
    ]
    left, right = (min(foot[-1][1], take_off) if goes_down or earlier else math.inf for foot in stands)
    near = stands[side]
    apart = np.subtract(*bodies[round(near[-1][0] * clip.fps), list(h.TOE), 4])
    steps = len(near) > 1 and apart > _STEPPED * build.size
    if not steps:  # A leg that folds under him must pass the other where the reference has it.
        left = right = max(left, right)
    return PhasedSave(
        reference=reference,
        from_clips=from_clips,
        side=side,
        planted=frozen(planted & ~airborne[:, None], np.bool_),
        airborne=airborne,
        bodies=bodies,
        centres=frozen(body.all_centres(bodies, build.masses)),
        take_off=take_off,
        landing=landing,
        stride=(near[-2][1], near[-1][0]) if steps else None,
        leaves=(left, right),
        goes_down=goes_down,
        ends_down=ends_down,
    )
