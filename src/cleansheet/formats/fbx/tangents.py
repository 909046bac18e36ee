"""The slopes of an animation curve at its keys, most of which a file leaves for its reader to work out."""

import numpy as np

from cleansheet.geometry.arrays import Floats, Ints

# Bits of a key's flags, from FbxAnimCurveDef in Autodesk's reference.
CONSTANT, CUBIC = 0x2, 0x8
_TCB, _USER = 0x200, 0x400
_CLAMP = 0x1000  # flat beside a key of the same value
_TIME_INDEPENDENT = 0x2000  # the slope from the key before to the key after
_NO_OVERSHOOT = 0x4000

# MotionBuilder stores an automatic key's bias, in per cent, where a slope would be.
_FULL_BIAS = 100.0
_STEEP_BIAS = 5.0  # full biases beyond which the slope grows by `_STEEPNESS` times the square of the excess
_STEEPNESS = 40.0


def slopes_of(times: Floats, values: Floats, flags: Ints, data: Floats, weights: Floats) -> Floats:
    """(keys, 2): the slopes at the start and the end of the span after each key.

    `data` (keys, 3) is what the file stores for each key, and `weights` (keys, 2) the lengths of the span's
    handles as shares of it.
    """
    spans, rises = np.diff(times, append=times[-1]), np.diff(values, append=values[-1])
    after = np.divide(rises, spans, out=np.zeros(len(times)), where=spans > 0.0)
    before, cubic = np.roll(after, 1), (flags & CUBIC != 0) & (flags & CONSTANT == 0)
    inner = (spans > 0.0) & (np.roll(spans, 1) > 0.0)
    tcb = cubic & (flags & _TCB != 0)
    automatic = cubic & ~tcb & (flags & _USER == 0)

    stored = np.where(cubic[:, None], data[:, :2], np.where(flags & CONSTANT, 0.0, after)[:, None])
    stored[tcb] = 0.0
    arriving, leaving = np.roll(stored[:, 1], 1), stored[:, 0]
    arriving[0] = 0.0
    sides = np.column_stack((before, after))
    lengths = np.column_stack((np.roll(spans, 1), spans))
    handles = np.column_stack((np.roll(weights[:, 1], 1), weights[:, 0]))
    biases = np.column_stack((-arriving, leaving))
    biases[~inner] = np.where(spans > 0.0, leaving, -arriving)[~inner, None]
    slopes = np.column_stack((arriving, leaving))
    slopes[automatic] = _automatic(sides, lengths, handles, biases / _FULL_BIAS, flags)[automatic]
    slopes[tcb] = (_kochanek_bartels(sides, data) * np.where(inner, 1.0, 2.0)[:, None])[tcb]
    return np.column_stack((slopes[:, 1], np.roll(slopes[:, 0], -1)))


def _kochanek_bartels(sides: Floats, data: Floats) -> Floats:
    """(keys, 2): the slopes into and out of each key, from those of the chords on its two `sides`."""
    tension, continuity, bias = data.T[:, :, None]
    corner = continuity * (-1.0, 1.0)
    early, late = (1.0 + bias) * sides[:, :1], (1.0 - bias) * sides[:, 1:]
    return np.asarray(0.5 * (1.0 - tension) * ((1.0 + corner) * early + (1.0 - corner) * late))


def _automatic(sides: Floats, lengths: Floats, handles: Floats, biases: Floats, flags: Ints) -> Floats:
    """As `_kochanek_bartels`, for Catmull-Rom slopes. All but `flags` are (keys, 2), before and after."""
    present, total = lengths > 0.0, np.maximum(lengths.sum(axis=1, keepdims=True), 1e-30)
    inner = present.all(axis=1, keepdims=True)
    chord = (sides * lengths).sum(axis=1, keepdims=True) / total
    # Halfway between the chord and the parabola through the three keys, which is the mean of the sides.
    usual = np.where(inner, sides.mean(axis=1, keepdims=True), chord)
    pull = np.where(inner, np.where(biases > 0.0, sides[:, 1:], sides[:, :1]) - usual, 0.0)
    way = np.sign(np.where(np.abs(pull) > 1e-5, pull, biases))
    biased = (
        usual + np.abs(biases) * pull + way * _STEEPNESS * np.maximum(np.abs(biases) - _STEEP_BIAS, 0.0) ** 2
    )
    slopes = np.where(flags[:, None] & _TIME_INDEPENDENT, chord, biased)

    # A handle may not reach past the next key's value, on either side.
    steepest = np.divide(sides, handles, out=np.zeros(sides.shape), where=handles > 0.0)
    most = np.maximum((np.sign(slopes)[:, :, None] * steepest[:, None, :]).min(axis=2), 0.0)
    slopes = np.where(flags[:, None] & _NO_OVERSHOOT, np.clip(slopes, -most, most), slopes)
    level = (present & (sides == 0.0)).any(axis=1) & (flags & _CLAMP != 0)
    return np.where(level[:, None], 0.0, slopes)
