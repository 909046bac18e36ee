"""One animation curve: constant, linear and cubic keys, with weighted tangents."""

from dataclasses import dataclass

import numpy as np

from cleansheet.formats.fbx.records import LARGEST, Record, damaged
from cleansheet.formats.fbx.tangents import CONSTANT, CUBIC, slopes_of
from cleansheet.geometry.arrays import Floats, Ints

# Bits of a key's flags, from FbxAnimCurveDef in Autodesk's reference. They describe the span after the key.
_HOLD_NEXT = 0x100
_WEIGHTED = np.array([0x1000000, 0x2000000])
_SLOPE_ON, _REPEAT, _MIRROR, _ACCUMULATE = "KRMA"  # What a curve does beyond its keys.
_ENDLESS = 1 << 31  # repetitions
_WEIGHT_UNIT = 9999
_SAME_TIME = 1e-5  # s. A frame this near a key is on it, whichever way the exporter rounded.
_HALVINGS = 30


@dataclass(frozen=True, eq=False)
class Keys:
    """A curve. Before its first key and after its last it holds, slopes on, or cycles."""

    times: Floats
    values: Floats
    record: Record

    @classmethod
    def read(cls, record: Record, ticks_per_second: int) -> "Keys":
        times = record.child("KeyTime").integers() / ticks_per_second
        values = record.child("KeyValueFloat").floats()[:, 0]
        if len(times) != len(values):
            raise damaged(f"a curve has {len(times)} key times and {len(values)} values")
        if (times[1:] < times[:-1]).any():
            raise damaged("a curve's keys are out of order")
        return cls(times, values, record)

    def __call__(self, times: Floats) -> Floats:
        result = self._within(times)
        for name, end, way in (("Pre-Extrapolation", 0, -1.0), ("Post-Extrapolation", -1, 1.0)):
            rule, beyond = self.record.child(name), way * (times - self.times[end])
            if rule.children and self.times[-1] > self.times[0] and (outside := beyond > _SAME_TIME).any():
                result[outside] = self._extrapolated(rule, beyond[outside], end, way)
        return result

    def _extrapolated(self, rule: Record, beyond: Floats, end: int, way: float) -> Floats | float:
        """The values `beyond` seconds past the key `end`, which is the `way` that time runs from the rest."""
        code, most = rule.child("Type").integer(), rule.child("Repetition").integer()
        kind = rule.child("Type").text() if code is None else chr(code % 256)
        if kind == _SLOPE_ON:
            slopes = self._spans()[1]
            return np.asarray(self.values[end] + way * beyond * (slopes[-2, 1] if end else slopes[0, 0]))
        if kind not in (_REPEAT, _MIRROR, _ACCUMULATE) or most == 0:
            return float(self.values[end])
        period = self.times[-1] - self.times[0]
        cycles = np.floor((beyond + _SAME_TIME) / period)
        if most is not None and 0 < most < _ENDLESS:
            cycles = np.minimum(cycles, most - 1)
        phase = np.clip(beyond - cycles * period, 0.0, period)
        if kind == _MIRROR:
            phase = np.where(cycles % 2, phase, period - phase)
        gained = way * (cycles + 1.0) * (self.values[-1] - self.values[0]) if kind == _ACCUMULATE else 0.0
        return np.asarray(self._within(self.times[-1 - end] + way * phase) + gained)

    def _within(self, times: Floats) -> Floats:
        before = np.maximum(np.searchsorted(self.times, times + _SAME_TIME) - 1, 0)
        result = self.values[before]
        between = (times > self.times[before] + _SAME_TIME) & (before < len(self.times) - 1)
        if between.any():  # Baked motion has a key on every frame and never needs its tangents.
            result[between] = self._between(before[between], times[between])
        return result

    def _between(self, before: Ints, times: Floats) -> Floats:
        flags, slopes, weights = self._spans()
        flags, slopes, weights = flags[before], slopes[before], weights[before]
        start, end = self.values[before], self.values[before + 1]
        span = self.times[before + 1] - self.times[before]
        share = along = (times - self.times[before]) / span
        if (flags[:, None] & _WEIGHTED).any():
            along = _solve(weights[:, 0], 1.0 - weights[:, 1], share)
        rises = slopes * weights * span[:, None]
        cubic = _bezier(start, start + rises[:, 0], end - rises[:, 1], end, along)
        held = np.where(flags & _HOLD_NEXT, end, start)
        straight = start + share * (end - start)
        return np.where(flags & CONSTANT, held, np.where(flags & CUBIC, cubic, straight))

    def _spans(self) -> tuple[Ints, Floats, Floats]:
        """For the span after each key: its flags, and the slopes and handle lengths (2) at its ends."""
        count = len(self.times)
        flags = self.record.child("KeyAttrFlags").integers()
        if not len(flags):
            return np.zeros(count, np.int64), np.zeros((count, 2)), np.zeros((count, 2))
        data = self.record.child("KeyAttrDataFloat").array()
        repeats = self.record.child("KeyAttrRefCount").integers()
        fits = len(data) == 4 * len(flags) == 4 * len(repeats) and repeats.sum() == count
        if not fits or repeats.min() < 0 or repeats.max() > count:
            raise damaged("a curve's tangents do not match its keys")
        # Text files write each of these floats as the integer that has the same bits.
        bits = data.astype(np.float32).view(np.uint32) if data.dtype.kind == "f" else data.astype(np.uint32)
        flags, bits = np.repeat(flags, repeats), np.repeat(bits.reshape(-1, 4), repeats, axis=0)
        stored = bits.view(np.float32)[:, :3].astype(np.float64)
        stored[~(np.abs(stored) <= LARGEST)] = 0.0
        weights = np.column_stack((bits[:, 2] & 0xFFFF, bits[:, 2] >> 16)) / _WEIGHT_UNIT
        weights = np.where(flags[:, None] & _WEIGHTED, np.minimum(weights, 1.0), 1 / 3)
        return flags, slopes_of(self.times, self.values, flags, stored, weights), weights


def _bezier(a: Floats | float, b: Floats, c: Floats, d: Floats | float, s: Floats) -> Floats:
    r = 1.0 - s
    return r * r * (r * a + 3.0 * s * b) + s * s * (3.0 * r * c + s * d)


def _solve(first: Floats, second: Floats, share: Floats) -> Floats:
    """Where a Bézier curve from 0 to 1, with handles at `first` and `second`, reaches `share`."""
    along = np.full(len(share), 0.5)
    for halving in range(2, _HALVINGS):
        along += np.sign(share - _bezier(0.0, first, second, 1.0, along)) * 0.5**halving
    return along
