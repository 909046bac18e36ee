"""Making one clip on a standard skeleton fit for a motion database."""

import math

import numpy as np

from cleansheet.editing.feet import place_feet
from cleansheet.editing.smoothing import smoothed
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body, contacts, quality
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.mirror import mirror_standard
from cleansheet.motion.skeleton import Skeleton
from cleansheet.synthesis import tracks
from cleansheet.synthesis.loops import loop_standard
from cleansheet.synthesis.root_motion import track_from_feet
from cleansheet.synthesis.tracks import GROUND

FPS = quality.RATE
MOVING = 0.4  # m/s for a person of ordinary size; slower than this is standing about

_USUAL_HIPS = 0.95  # m
_UPPER_BODY = slice(h.SPINE, h.THIGH[0])
_TWITCH = 0.02  # s
_ON_THE_SPOT = 0.3  # m within which the hips of an in-place clip stay
_SLOWEST_RATE = 24.0  # fps; some tools leave out a cycle's last key, which is the first again
_SEAM = 0.01  # m
_CYCLE = 2.5  # s; a clip this short that ends as it began is a cycle, and is repeated to last longer


def size_of(standard: Skeleton) -> float:
    """The length of a body's legs, as a share of an ordinary person's."""
    return float(standard.offsets[h.HIPS, 1] / _USUAL_HIPS)


def prepared(clip: Clip, bare: Skeleton) -> Clip:
    """`clip`, which is at `FPS`, on the same skeleton without fingers. Game cycles become like capture."""
    clip = Clip.from_root(bare, clip.translations[:, h.HIPS], clip.rotations[:, : h.BODY], fps=FPS)
    size, track = size_of(bare), tracks.track_of(clip)
    if clip.duration <= _CYCLE and _seam(clip, track) < _SEAM * size:
        clip = loop_standard(clip, 1 + math.ceil(_CYCLE / clip.duration))
    if np.ptp(track[:, GROUND], axis=0).max() < _ON_THE_SPOT * size:
        travel = track_from_feet(clip)
        if np.linalg.norm(travel[-1]) > MOVING * size * clip.duration:
            clip = tracks.carried(clip, np.zeros(3), travel)
    return _tidied(clip)


def _seam(clip: Clip, track: Floats) -> float:
    """The root mean square distance from his joints at the end, or up to a frame later, to the first pose."""
    first, second, before, last = tracks.seen_from(track[:, None], clip.world_positions())[[0, 1, -2, -1]]
    frames = np.linspace(0.0, FPS / _SLOWEST_RATE, 11)[:, None, None]
    gaps = last + 0.5 * (second - first + last - before) * frames - first
    return float(np.sqrt(np.square(gaps).sum(axis=2).mean(axis=1).min()))


def _tidied(clip: Clip) -> Clip:
    """`clip` without twitches, and with his resting toes on the ground: capture floors differ."""
    root, rotations = clip.translations[:, h.HIPS], quaternions.continuous(clip.rotations)
    positions, turns = clip.world_transforms()
    # In the world's frame, because the spine often undoes a twitch of the hips.
    turns[:, _UPPER_BODY] = _steadied(quaternions.continuous(turns[:, _UPPER_BODY]))
    above = quaternions.inverse(turns[:, h.PARENTS[_UPPER_BODY]])
    rotations[:, _UPPER_BODY] = quaternions.multiply(above, turns[:, _UPPER_BODY])
    toes = positions[:, list(h.TOE)]
    heights = toes[..., 1] - contacts.standing_toe_heights(clip.skeleton)
    resting = (contacts.speeds(toes, FPS) < 0.4 * contacts.PLANTED_SPEED) & (np.abs(heights) < 0.1)
    floor = np.median(heights[resting]) if resting.any() else 0.0
    return Clip.from_root(clip.skeleton, root - (0.0, floor, 0.0), rotations, fps=FPS)


def _steadied(rotations: Floats) -> Floats:
    """Rotations without the twitches of lost markers, which would come round again at every stride."""
    padded = np.pad(rotations.reshape(len(rotations), -1), ((2, 2), (0, 0)), "reflect")
    medians = np.median(np.lib.stride_tricks.sliding_window_view(padded, 5, axis=0), axis=-1)
    steady = smoothed(medians, _TWITCH * FPS).reshape(rotations.shape)
    return np.asarray(steady / np.linalg.norm(steady, axis=-1, keepdims=True))


def mirrored(clip: Clip) -> Clip:
    """Few bodies are quite symmetrical, so each toe of the image is brought to the height of its twin."""
    image = mirror_standard(clip)
    bodies, standing = body.bodies_of(image), contacts.standing_toe_heights(clip.skeleton)
    feet = bodies[:, list(h.FOOT)]
    feet[..., 5] += (body.bodies_of(clip)[:, h.TOE, 5] - standing)[:, ::-1] - (bodies[:, h.TOE, 5] - standing)
    return body.with_bodies(image, place_feet(bodies, feet, FPS, sink=0.0))
