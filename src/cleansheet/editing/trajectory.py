"""Trajectory control: more or less force in the jumps and steps of a clip on a standard skeleton."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from cleansheet.editing.feet import ease, lock_feet, place_feet
from cleansheet.editing.momentum import conserve_spin
from cleansheet.editing.rebalance import Build, build_of, settle
from cleansheet.editing.warping import Edited
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.mass import GRAVITY

_LONGEST_PUSH = 0.4  # s from the bottom of a crouch to take-off
_CLEAN = 0.2  # s either side of a take-off or landing in which the toes are cleaned, and again to fade
_SHORTEST_DIP = 0.2  # s
_DEEPEST_DIP = 0.14  # of the hips' standing height
_DIP_PEAK = 4.0 / 27.0  # the largest value of s (1 − s)², which it takes at a third
_SINK = 0.15  # of the hips' standing height, by which they drop so that a long stride reaches
_FORCE_WINDOW = 0.04  # s either side over which an acceleration is taken


def change_trajectory(
    clip: Clip,
    *,
    height: float = 1.0,
    distance: float = 1.0,
    push: ArrayLike = vec.ZERO,
    stride: float = 1.0,
    gravity: float | None = None,
) -> Edited:
    """`clip` with every flight on a new parabola, and its take-off and landing adapted.

    `height` multiplies the rise of the centre of mass, `distance` its speed over the ground in the air,
    and `push` adds a velocity at take-off. `stride` multiplies all travel, steps included. A flight lasts
    the whole number of frames nearest to what `gravity` gives it.
    """
    if (height, distance, stride, gravity) == (1.0, 1.0, 1.0, None) and not np.any(push):
        return Edited(clip, clip.times)
    build, bodies, fps = build_of(clip.skeleton), body.bodies_of(clip), clip.fps
    flights, fall, extra = build.flights(bodies, fps), gravity or GRAVITY, np.asarray(push, dtype=float)
    if stride != 1.0:
        clip = body.with_bodies(clip, _lengthen_strides(clip, bodies, build, stride))
    if not flights:
        return Edited(clip, clip.times)
    clip = _clean_steps(clip, flights)
    before = build.centres(body.bodies_of(clip))
    counts = [max(round(fps * _airtime(before[a : b + 1, 1], height, extra[1], fall)), 2) for a, b in flights]
    frames, spans = _new_frames(len(clip), flights, counts)
    clip = retime(clip, frames / fps, fps=fps)
    source = body.bodies_of(clip)
    centres, holds = build.centres(source), build.holds(source)
    bodies, dips = source.copy(), np.zeros_like(centres)
    edges = [0, *(frame for span in spans for frame in span), len(clip) - 1]
    for index, ((a, b), (start, stop)) in enumerate(zip(flights, spans, strict=True)):
        times = np.arange(stop - start + 1)[:, None] / fps
        velocity = distance * (before[b] - before[a]) * fps / (b - a) + extra
        velocity[1] = (before[b, 1] - before[a, 1]) / times[-1, 0] + 0.5 * fall * times[-1, 0]
        arc = centres[start] + velocity * times - 0.5 * fall * times**2 * vec.Y
        further = arc[-1] - centres[stop]
        centres[stop:] += further
        source[stop:, :, 4:] += further
        centres[start : stop + 1], holds[start + 1 : stop] = arc, 0.0
        conserve_spin(bodies[start : stop + 1], build.masses, fps)
        # Going away from the flight in either direction, the ground must make up the change in velocity.
        for away, new, old in (
            (np.arange(start, edges[2 * index] - 1, -1), arc[0] - arc[1], before[a] - before[a + 1]),
            (np.arange(stop, edges[2 * index + 3] + 1), arc[-1] - arc[-2], before[b] - before[b - 1]),
        ):
            dips[away] += _dip(centres[away, 1], (new - old) * fps, fps, build)
    settle(bodies, source, centres + dips, holds, build.masses, build.floors)
    return Edited(body.with_bodies(clip, bodies), frames / fps)


def standard_ground_force(clip: Clip) -> Floats:
    """(frames, 3): the force from the ground, in body weights, that would move the centre of mass so."""
    centres = build_of(clip.skeleton).centres(body.bodies_of(clip))
    gap = max(round(_FORCE_WINDOW * clip.fps), 1)
    if len(clip) <= 2 * gap:
        return np.tile(vec.Y, (len(clip), 1))
    acceleration = (centres[2 * gap :] - 2.0 * centres[gap:-gap] + centres[: -2 * gap]) * (
        clip.fps / gap
    ) ** 2
    return np.asarray(np.pad(acceleration, ((gap, gap), (0, 0)), mode="edge") / GRAVITY + vec.Y)


def _airtime(heights: Floats, scale: float, push: float, gravity: float) -> float:
    """Seconds in the air, once the rise above the higher end of a flight is scaled and pushed."""
    ledge = max(heights[0], heights[-1])
    rise = ledge + scale * (heights.max() - ledge) - heights[0]
    upward = math.sqrt(2.0 * gravity * rise) + push
    return (
        float(upward + math.sqrt(max(upward**2 - 2.0 * gravity * (heights[-1] - heights[0]), 0.0))) / gravity
    )


def _new_frames(
    length: int, flights: list[tuple[int, int]], counts: list[int]
) -> tuple[Floats, list[tuple[int, int]]]:
    """The old frame that each new one shows, when each flight takes `counts` steps, and the new flights."""
    old, new = [0], [0]
    for (start, stop), count in zip(flights, counts, strict=True):
        take_off = new[-1] + start - old[-1]
        old, new = [*old, start, stop], [*new, take_off, take_off + count]
    last = new[-1] + length - 1 - old[-1]
    frames = np.interp(np.arange(last + 1), [*new, last], [*old, length - 1])
    return frames, list(zip(new[1::2], new[2::2], strict=True))


def _dip(heights: Floats, velocity: Floats, fps: float, build: Build) -> Floats:
    """(frames, 3): a detour that sets off at `velocity` and is furthest out at the bottom of the crouch.

    `heights` are those of the centre of mass, from the edge of a flight on.
    """
    crouch = int(heights[: round(_LONGEST_PUSH * fps) + 1].argmin()) / fps
    longest = _DEEPEST_DIP * build.hips / max(_DIP_PEAK * float(np.linalg.norm(velocity)), 1e-9)
    duration = max(min(max(3.0 * crouch, _SHORTEST_DIP), longest, (len(heights) - 1) / fps), 1.0 / fps)
    share = np.minimum(np.arange(len(heights)) / (fps * duration), 1.0)[:, None]
    return np.asarray(velocity * duration * share * (1.0 - share) ** 2)


def _clean_steps(clip: Clip, flights: list[tuple[int, int]]) -> Clip:
    """`clip` with no toe in the ground or scraping along it near a flight, where more force shows it."""
    away = np.abs(np.arange(len(clip))[:, None] - np.ravel(flights)).min(axis=1) / clip.fps
    lifted = lock_feet(clip, np.zeros((len(clip), 2), bool), sink=0.0).rotations
    return replace(
        clip, rotations=quaternions.slerp(clip.rotations, lifted, ease(2.0 - away / _CLEAN)[:, None])
    )


def _lengthen_strides(clip: Clip, bodies: Floats, build: Build, stride: float) -> Floats:
    """`bodies` with the path over the ground scaled, and each footprint as far beside it as it was."""
    centres, planted = build.centres(bodies), contacts.foot_contacts(clip)
    scale, feet = (stride - 1.0) * np.array([1.0, 0.0, 1.0]), bodies[:, h.FOOT]
    for side, toe in enumerate(h.TOE):
        toes = bodies[:, toe, 4:]
        middles = [(start + stop) // 2 for start, stop in contacts.runs(planted[:, side])] or [0]
        swung = np.cumsum(contacts.speeds(toes[:, ::2], clip.fps) * ~planted[:, side])
        beside = [np.interp(swung, swung[middles], axis) for axis in (toes - centres)[middles].T]
        feet[:, side, 4:] += scale * (toes - np.transpose(beside) - centres[0])
    moved = bodies.copy()
    moved[..., 4:] += (scale * (centres - centres[0]))[:, None]
    return place_feet(moved, feet, clip.fps, sink=_SINK * build.hips, weight_on=build.holds(bodies) > 0.9)
