"""A save between two others.

It has the footwork, the landing and the name of one, its *lead*. On the way to the ball its pose and its
travel are drawn a share of the way to those of a *partner*, phase for phase.
"""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.editing.feet import ease, lock_feet, place_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.editing.smoothing import smoothed
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare.moves import PhasedSave, falling_truly, played_as
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.mass import GRAVITY

_SETTING_OFF = 0.2  # s over which he leaves the lead's set position
_RETURN = 0.45  # s after the ball in which he comes back to the lead's pose, if he has no landing to make
_PUSH = 0.35  # s before the take-off over which his legs make up the speed of the leap
_LEAST_FALL = 0.1  # s from the ball to the landing
_SKID = 0.2  # s over which speed that the lead did not have is lost on the ground
_SLACK = 0.5  # m by which a planted toe may be held back from where the blended legs would put it
_LYING = 0.06  # m above their lowest within which his hips are when he lies


class _Phases(NamedTuple):
    """Times on one clip's clock. With no flight, moments before and after the ball stand in for its ends."""

    take_off: float
    contact: float
    landing: float


def blended(lead: PhasedSave, partner: PhasedSave, share: float, build: Build) -> Reference:
    """`share` of the way from `lead` to `partner`. If he goes down it ends there, and a get-up follows."""
    fps = lead.clip.fps
    ours, theirs, new, rise = _timing(lead, partner, share)
    tail = max(_last_moment(lead) - ours.landing, 1.0 / fps)
    times = np.arange(math.ceil((new.landing + tail) * fps) + 1) / fps
    clock = _clock(times, new, ours)
    first = retime(lead.clip, clock, fps=fps)
    second = retime(partner.clip, _clock(times, new[:2], theirs[:2]), fps=fps)

    weight = share * ease(times / _SETTING_OFF) * ease((new.landing - times) / (new.landing - new.contact))
    rotations = quaternions.slerp(first.rotations, second.rotations, weight[:, None])
    clip = Clip.from_root(build.skeleton, np.zeros(3), rotations, fps=fps, name=lead.clip.name)
    centres, others = (body.all_centres(body.bodies_of(each), build.masses) for each in (first, second))
    path = centres + weight[:, None] * (others - centres)
    _coast(path, centres, *((new.take_off, new.landing) if lead.launched else (new.contact,) * 2), fps)
    bodies = body.bodies_of(clip)
    bodies[..., 4:] += (path - body.all_centres(bodies, build.masses))[:, None]
    if lead.launched:
        bodies = _leaping(bodies, path[:, 1], new, rise, fps)
    else:  # Two poses that are both on the ground may blend into one that is off it.
        gaps = [contacts.clearance(each, build.shape) for each in (bodies, body.bodies_of(first))]
        bodies[..., 5] -= smoothed(np.maximum(gaps[0] - gaps[1], 0.0), 2.0)[:, None]

    planted = lead.planted[[lead.frame(time) for time in clock]]
    clip = lock_feet(body.with_bodies(clip, bodies), planted, slack=_SLACK)
    clip = falling_truly(keep_above_ground(clip, shape=build.shape), build, propped=True)
    return played_as(lead.reference, clip, new.contact)


def _timing(lead: PhasedSave, partner: PhasedSave, share: float) -> tuple[_Phases, _Phases, _Phases, float]:
    """The phases of the lead, the partner and the blend, and the blend's upward speed as it takes off.

    A partner who stays on the ground has no say in the timing or the speed of a leap.
    """

    def mixed(a: float, b: float, share: float = share * (lead.launched == partner.launched)) -> float:
        return float(a + share * (b - a))

    ours = _Phases(0.5 * lead.contact, lead.contact, lead.contact + _RETURN)
    if lead.launched:
        ours = _Phases(lead.take_off, lead.contact, lead.landing)
    push = partner.take_off if partner.launched else ours.take_off * partner.contact / lead.contact
    theirs, fps = _Phases(push, partner.contact, partner.landing), lead.clip.fps
    take_off = round(mixed(ours.take_off, push) * fps) / fps
    contact = take_off + mixed(ours.contact - ours.take_off, theirs.contact - push)
    if not lead.launched:
        return ours, theirs, _Phases(take_off, contact, contact + _RETURN), 0.0
    rise = mixed(lead.launch_velocity()[1], partner.launch_velocity()[1])
    start, end = lead.centres[[lead.frame(lead.take_off), lead.frame(lead.landing)], 1]
    drop = mixed(start, partner.centres[partner.frame(push), 1], share) - end
    flight = (rise + math.sqrt(max(rise**2 + 2.0 * GRAVITY * drop, 0.0))) / GRAVITY
    landing = round(max(take_off + flight, contact + _LEAST_FALL) * fps) / fps
    return ours, theirs, _Phases(take_off, contact, landing), rise


def _clock(times: Floats, keys: tuple[float, ...], its_keys: tuple[float, ...]) -> Floats:
    """The time in a clip whose `its_keys` fall at `keys`, and which then plays at its own pace."""
    return smoothed(np.interp(times, (0.0, *keys), (0.0, *its_keys)) + np.maximum(times - keys[-1], 0.0), 1.0)


def _coast(path: Floats, leads: Floats, start: float, down: float, fps: float) -> None:
    """Let `path` keep its level speed from `start` until he is `down`, and then move as `leads` does."""
    last, times = max(round(start * fps), 1), np.arange(len(path)) / fps
    speed = np.gradient(leads, axis=0)[:, ::2]
    speed += ((path[last] - path[last - 1])[::2] - speed) * ease(1.0 - (times - down) / _SKID)[:, None]
    path[last + 1 :, ::2] = path[last, ::2] + np.cumsum(speed[last + 1 :], axis=0)


def _leaping(bodies: Floats, heights: Floats, phases: _Phases, rise: float, fps: float) -> Floats:
    """`bodies` with the centre of mass, now at `heights`, leaving the ground at `rise` m/s.

    He dips first by as much as it takes to gather that speed.
    """
    last, air = round(phases.take_off * fps), np.arange(len(bodies)) / fps - phases.take_off
    flying = (air > 0.0) & (air < phases.landing - phases.take_off)
    parabola = heights[last] + rise * air - 0.5 * GRAVITY * air**2
    bodies[..., 5] += np.where(flying, parabola - heights, 0.0)[:, None]
    feet, before = bodies[:, list(h.FOOT)], np.clip(-air, 0.0, _PUSH)
    lacking = max(rise - (heights[last] - heights[max(last - 1, 0)]) * fps, 0.0)
    bodies[..., 5] -= (lacking * before * (1.0 - before / _PUSH) ** 2)[:, None]
    return place_feet(bodies, feet, fps, sink=0.0)


def _last_moment(save: PhasedSave) -> float:
    """When he lies stillest, in a save that goes on to get up. Else its end."""
    hips, times = save.bodies[:, h.HIPS, 5], save.clip.times
    lying = (hips < hips.min() + _LYING) & (times > save.landing)
    if save.ends_down or not save.goes_down or not lying.any():
        return save.clip.duration
    moving = contacts.speeds(save.bodies[..., 4:], save.clip.fps).mean(axis=1)
    return float(times[lying][moving[lying].argmin()])
