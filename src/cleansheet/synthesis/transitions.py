"""Joining two clips. They may be of any humanoids at any rates: the result is like the first in both."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cleansheet.editing.feet import ease, lock_feet
from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.contacts import foot_contacts, runs
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import standard, tracks
from cleansheet.synthesis.player import Playback, Player

EASINGS: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda share: share,
    "smooth": ease,
    "in": lambda share: share**2,
    "out": lambda share: 1.0 - (1.0 - share) ** 2,
}

_FINE = 200  # Samples of a fade from which its timing is worked out.


def align(clip: Clip, *, after: Clip) -> Clip:
    """`clip` moved and turned so that it starts where `after` ends, facing the same way."""
    rig, leader = Rig.of(clip), Rig.of(after).to_standard(after[-1:])
    return rig.from_standard(_behind(rig.to_standard(clip), leader))


def crossfade(
    first: Clip, second: Clip, *, duration: float = 0.3, easing: str = "smooth", in_step: bool = True
) -> Clip:
    """`first`, whose last `duration` seconds fade into `second`, with the feet locked.

    `easing` is "smooth", "linear", "in" or "out". With `in_step`, where both clips have footfalls,
    `second` is entered at the same point of its stride and the two are kept in step during the fade.
    """
    if easing not in EASINGS:
        raise InputError(f"There is no easing {easing!r}. Choose from {', '.join(EASINGS)}.")
    rig = Rig.of(first)
    a, b = rig.to_standard(first), standard.onto(second, rig, first.fps)
    frames = max(round(require_number("duration", duration, low=0.0) * a.fps), 1)
    if frames >= min(len(a), len(b)):
        raise InputError(
            f"A fade of {duration:g} s is longer than a clip of {min(a.duration, b.duration):.2f} s. "
            "Shorten the fade."
        )
    contacts, shares = (foot_contacts(a), foot_contacts(b)), np.linspace(0.0, 1.0, _FINE)
    in_a = len(a) - 1 - frames + frames * shares
    in_b = _in_step(in_a, *contacts) if in_step else None
    in_b = frames * shares if in_b is None else in_b
    # The fade's clock runs at the first clip's rate to begin with, and at the second's in the end.
    weights = EASINGS[easing](shares)
    clock = np.concatenate(([0.0], np.cumsum(np.diff(in_a) + np.diff(in_b - in_a) * weights[1:])))
    ticks = np.linspace(0.0, clock[-1], max(round(clock[-1]), 1) + 1)
    in_a, in_b, weights = (np.interp(ticks, clock, values) for values in (in_a, in_b, weights))
    lead_in, run_out = np.arange(in_a[0]), np.arange(in_b[-1] + 1.0, len(b) - 1 + 1e-6)
    fade = _blend(retime(a, in_a / a.fps, fps=a.fps), retime(b, in_b / b.fps, fps=b.fps), weights)
    rest = _behind(retime(b, np.append(in_b[-1], run_out) / b.fps, fps=b.fps), fade)
    whole = standard.joined([a[: len(lead_in) + 1], *([fade[1:-1]] if len(fade) > 2 else []), rest])
    from_a, from_b = (
        planted[np.rint(np.concatenate(at)).astype(np.int64)]
        for planted, at in zip(contacts, ((lead_in, in_a), (in_b, run_out)), strict=True)
    )
    lead = len(lead_in)
    from_a[lead:] = np.where(weights[:, None] < 0.5, from_a[lead:], from_b[: len(fade)])
    return rig.from_standard(lock_feet(whole, np.concatenate((from_a, from_b[len(fade) :]))))


def inertialize(first: Clip, second: Clip, *, half_life: float = 0.1) -> Clip:
    """`first` and then `second`, with the feet locked. Their difference halves in `half_life` seconds."""
    half_life, rig = require_number("half_life", half_life, low=1e-3), Rig.of(first)
    a = rig.to_standard(first)
    b, dt = _behind(standard.onto(second, rig, a.fps), a), 1.0 / a.fps
    contacts = foot_contacts(a), foot_contacts(b)
    player = Player(rig.standard, Playback(a, contacts[0], time=a.duration - dt), lock_feet=False)
    player.advance(dt)
    player.play(Playback(b, contacts[1]), half_life=half_life)
    bodies = [player.pose.copy()]
    for _ in b.times[1:]:
        player.advance(dt)
        bodies.append(player.pose.copy())
    played = standard.recording(rig.standard, bodies, a.fps)
    fingers = standard.settled(a.rotations[-1, h.BODY :], b.rotations[:, h.BODY :], b.times, half_life)
    played = replace(played, rotations=np.concatenate((played.rotations[:, : h.BODY], fingers), axis=1))
    whole = standard.joined([a, played[1:]]) if len(b) > 1 else a
    return rig.from_standard(lock_feet(whole, np.concatenate((contacts[0], contacts[1][1:]))))


def _behind(clip: Clip, leader: Clip) -> Clip:
    return tracks.carried(clip, tracks.track_of(clip)[0], tracks.track_of(leader)[-1])


def _blend(a: Clip, b: Clip, weights: Floats) -> Clip:
    """From `a` to `b` frame by frame. Steps are blended and not places, so that he never slides sideways."""
    paths = tracks.track_of(a), tracks.track_of(b)
    steps = [tracks.between(path[:-1], path[1:]) for path in paths]
    track = tracks.walk(paths[0][0], steps[0] + (steps[1] - steps[0]) * weights[1:, None])
    a, b = tracks.carried(a, paths[0], track), tracks.carried(b, paths[1], track)
    roots = a.translations + (b.translations - a.translations) * weights[:, None, None]
    return replace(
        a, translations=roots, rotations=quaternions.slerp(a.rotations, b.rotations, weights[:, None])
    )


def _in_step(frames: Floats, first: Bools, second: Bools) -> Floats | None:
    """The second clip's earliest frames at the same points of a stride as the first's `frames`."""
    strides = _strides(first), _strides(second)
    if strides[0] is None or strides[1] is None:
        return None
    phases = np.interp(frames, np.arange(len(first)), strides[0])
    phases += np.ceil(strides[1][0] - phases[0] - 1e-9)
    return np.interp(phases, strides[1], np.arange(len(second))) if phases[-1] <= strides[1][-1] else None


def _strides(planted: Bools) -> Floats | None:
    """(frames,): the count of strides, whole as the left foot lands and a half as the right does."""
    falls: list[tuple[int, int]] = []
    for frame, side in sorted((at, foot) for foot in (0, 1) for at, _ in runs(planted[:, foot]) if at > 0):
        if not falls or (falls[-1][1] != side and falls[-1][0] < frame):
            falls.append((frame, side))
    if len(falls) < 2:
        return None
    frames, at = np.arange(len(planted)), np.array(falls)[:, 0]
    # Before the first footfall and after the last he keeps his mean rhythm.
    rate = 0.5 * (len(at) - 1) / (at[-1] - at[0])
    phases = np.interp(frames, at, 0.5 * (falls[0][1] + np.arange(len(at))))
    return np.asarray(phases + rate * (frames - np.clip(frames, at[0], at[-1])))
