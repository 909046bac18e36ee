"""From markers or 3D keypoints to a clip."""

import math
import warnings
from dataclasses import replace

import numpy as np
from scipy.ndimage import median_filter

from cleansheet.capture import calibration, repair
from cleansheet.capture.fitter import bent_by_ground, fit
from cleansheet.capture.recognition import recognise
from cleansheet.capture.segments import segment_frames
from cleansheet.capture.sites import MarkerSet
from cleansheet.capture.solution import Solution
from cleansheet.capture.subject import Subject, distances, spread, typical
from cleansheet.capture.wrists import with_wrists_sorted
from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.formats.capture.measurements import Points
from cleansheet.formats.space import TO_Y_UP, UNITS, Units, metres_per_unit, up_axis
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import standing_toe_heights

KEYPOINT_CUTOFF = 7.0  # Hz; a detector's jitter is above it, and most of a person's movement below

_HEIGHTS = (0.9, 2.4)  # m
_FILLED = 0.1  # The weight of a filled sample.
_RUN_UP = 4  # Each frame starts from the last, so the first is solved this many times more.
_POOR = 0.04  # m of mean residual that is worth a warning
_MIRRORED = 0.002  # m²: a quarter of what a face's keypoints alone would show
_SOLE = 0.025  # m by which his feet may stand higher or lower than the usual ones
_OFF_FLOOR = 0.12  # m, likewise, beyond which the data's floor is not at zero
_STANCE = 0.2  # s: a foot that is low for less than half of this is not standing there


def solve_points(
    points: Points,
    *,
    markers: MarkerSet | None = None,
    subject: str | None = None,
    units: Units | None = None,
    up: str | None = None,
    smooth: float | None = None,
) -> Solution:
    """Repair `points`, calibrate the subject from them and fit his skeleton to every frame.

    `markers` is needed for a set that is not known, and `subject` (a prefix) where there are several.
    `units` and `up` are found if not given. `smooth` is a cut-off in Hz, or 0 for none; by default only
    keypoints are smoothed.
    """
    chosen, sites, strays = recognise(points, markers, subject)
    names, fps = tuple(points.names[column] for column in sites), points.fps
    raw = points.positions[:, [*sites, *(strays if chosen.on_skin else ())]]
    person = Subject.usual(list(sites.values()))
    size, height = _size(person, raw, units, points.units)
    person = Subject.usual(list(sites.values()), height)
    turn = TO_Y_UP[_up(person, size * raw) if up is None else up_axis(up)]
    raw = repair.without_spikes(quaternions.rotate(turn, size * raw), fps)

    sources = repair.relabel(person, raw, fps, sides_only=not chosen.on_skin)
    missing = sources < 0
    if missing.all(axis=0).any():
        raise InputError(f"{names[missing.all(axis=0).argmax()]} is too erratic to follow. Delete it.")
    measured = np.where(missing[..., None], np.nan, np.take_along_axis(raw, sources[..., None], axis=1))
    missing |= repair.adrift(person, measured)
    measured[missing] = np.nan
    positions = repair.fill(person, measured, fps)
    default = 0.0 if chosen.on_skin else KEYPOINT_CUTOFF
    positions = _smoothed(positions, default if smooth is None else smooth, fps)

    weights = np.maximum(repair.presence(~missing, fps), _FILLED)
    busy = np.flatnonzero(missing.sum(axis=1) <= np.median(missing.sum(axis=1)))
    few = busy[spread(len(busy), calibration.FRAMES)]
    _check_handedness(person, positions[few])
    person = with_wrists_sorted(person, names, positions[few])
    person = calibration.calibrate(person, positions[few], weights[few])
    order = np.maximum(np.arange(-_RUN_UP, len(positions)), 0)
    root, frames = segment_frames(person, positions[order], np.ones(len(names)))
    clip = fit(person, root, frames, fps=fps, positions=positions[order], weights=weights[order]).motion[
        _RUN_UP:
    ]

    places, turns = (values[:, person.segments] for values in clip.world_transforms())
    residuals = np.linalg.norm(places + quaternions.rotate(turns, person.local) - measured, axis=2)
    if poor := [
        name for name, mean in zip(names, np.nanmean(residuals, axis=0), strict=True) if mean > _POOR
    ]:
        message = f"{', '.join(poor)} fit the skeleton badly. Check their labels and how they were fixed."
        warnings.warn(message, InputWarning, stacklevel=2)
    kind, relabelled = "markers" if chosen.on_skin else "keypoints", sources != np.arange(len(names))
    bare = [foot for foot in h.FOOT if foot not in person.segments]
    clip = bent_by_ground(_standing(clip, h.FOOT if bare else h.TOE), [*bare, *h.TOE, *h.HAND])
    return Solution(clip, kind, names, residuals, relabelled & ~missing)


def _size(usual: Subject, raw: Floats, given: Units | None, stated: str | None) -> tuple[float, float]:
    """Metres per unit, and the subject's rough height."""
    pairs = usual.rigid_pairs()
    lengths = distances(usual.rest, *pairs)
    ratios = typical(distances(raw[spread(len(raw), 200)], *pairs) / np.maximum(lengths, 1e-3))
    if not (known := np.flatnonzero(ratios > 0.0)).size:
        raise InputError("No two markers are seen apart at one time. Export a trial that shows the body.")
    # The median by length, since a marker's thickness distorts the short pairs.
    order = known[np.argsort(ratios[known])]
    total = np.cumsum(lengths[order] ** 2)
    tall = h.STANDARD_HEIGHT * float(ratios[order[np.searchsorted(total, 0.5 * total[-1])]])
    likely = min(("m", "cm", "mm", "in"), key=lambda unit: abs(math.log(tall * UNITS[unit] / 1.7)))
    size = metres_per_unit(likely if given is None else given)
    if given is None and (claim := UNITS.get((stated or "").strip().lower())):
        if _HEIGHTS[0] < tall * claim < _HEIGHTS[1]:
            size = claim
        else:
            warnings.warn(f"The file says {stated}, but is read as {likely}.", InputWarning, stacklevel=3)
    if not _HEIGHTS[0] < tall * size < _HEIGHTS[1]:
        raise InputError(f"The subject would be {tall * size:.3g} m tall. Give the right --units.")
    return size, tall * size


def _up(person: Subject, raw: Floats) -> str:
    """Of the axes along which he ever stands, the one along which his lowest point moves least."""
    sample = raw[spread(len(raw), 200), : len(person.segments)]
    chest, feet = (
        typical(sample[:, np.isin(person.segments, segments)].swapaxes(0, 1))
        for segments in ((h.CHEST, *h.SHOULDER), (*h.SHIN, *h.FOOT))
    )
    if not (whole := np.isfinite(chest + feet)[:, 0]).any():
        raise InputError("The chest and the feet are never seen together. Give the up axis with --up.")
    sample, spine = sample[whole], (chest - feet)[whole]
    axes = quaternions.rotate(quaternions.inverse(list(TO_Y_UP.values())), (0.0, 1.0, 0.0))
    upright = np.quantile(spine @ axes.T / np.linalg.norm(spine, axis=1, keepdims=True), 0.95, axis=0)
    wander = np.ptp(np.quantile(np.nanmin(sample @ axes.T, axis=1), (0.05, 0.9), axis=0), axis=0)
    return list(TO_Y_UP)[np.where(upright > 0.8 * upright.max(), wander, np.inf).argmin()]


def _check_handedness(usual: Subject, positions: Floats) -> None:
    """Calibration would make a mirror image fit, with its face and toes behind it."""
    rest, segments = usual.rest, usual.segments

    def direction(axis: int, *parts: int) -> Floats:
        """(frames, 3): the way that an axis of the T-pose runs through the points of some segments."""
        mine = np.isin(segments, parts) & ~usual.loose
        spans = rest[mine, axis] - rest[mine, axis].sum() / max(mine.sum(), 1)
        return np.asarray(spans @ positions[:, mine])

    ahead = np.cross(direction(0, h.HIPS), direction(1, h.HIPS, h.CHEST, *h.SHOULDER))
    fronts = sum(direction(2, part) for part in (h.HIPS, h.HEAD, *h.FOOT))
    agreement = (ahead * fronts).sum(axis=1) / (np.linalg.norm(ahead, axis=1) + 1e-12)
    if np.median(agreement) < -_MIRRORED:
        raise InputError(
            "The subject is a mirror image. Export it with right-handed axes, or negate one horizontal axis, "
            "and check that left and right are his own."
        )


def _smoothed(positions: Floats, cutoff: float, fps: float) -> Floats:
    if not 0.0 < require_number("smooth", cutoff, low=0.0) < 0.5 * fps:
        return positions
    from scipy.signal import butter, sosfiltfilt

    padding = min(len(positions) - 1, round(2.0 * fps / cutoff))
    sections = butter(2, max(cutoff, 0.1), fs=fps, output="sos")
    return np.asarray(sosfiltfilt(sections, positions, axis=0, padlen=padding))


def _standing(clip: Clip, feet: tuple[int, ...]) -> Clip:
    """`clip` with its floor at zero, and a rest pose whose joints `feet` are as high as when he stands."""
    skeleton, translations = clip.skeleton, clip.translations.copy()
    rest, offsets = skeleton.rest_transforms()[0], skeleton.offsets.copy()
    offsets[h.HIPS, 1] += (lift := standing_toe_heights(h.standard_skeleton())[0] - rest[h.TOE[0], 1])
    heights = clip.world_positions()[:, feet, 1].min(axis=1) - rest[feet[0], 1] - lift
    if abs(rise := np.quantile(heights, 0.25)) > _OFF_FLOOR:
        # He may spend most of the trial on a box or in the air. The floor is the lowest level that he keeps.
        lowest = median_filter(heights, 2 * round(0.5 * _STANCE * clip.fps) + 1, mode="nearest").min()
        rise = np.quantile(heights[heights < lowest + _OFF_FLOOR], 0.25)
    if abs(rise) > _OFF_FLOOR:
        translations[:, h.HIPS, 1] -= rise
    else:
        offsets[h.HIPS, 1] += np.clip(rise, -_SOLE, _SOLE)
    return replace(clip, skeleton=replace(skeleton, offsets=offsets), translations=translations)
