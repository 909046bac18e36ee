"""Telling a side step, a walk, a run and a back-pedal from their motion. Lengths are the built-in keeper's.

The clip may travel or stay in place, and may be one loop or a longer recording.
"""

import math
from typing import NamedTuple

import numpy as np

from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.clips.study import Study
from cleansheet.motion import contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.mirror import mirror_standard
from cleansheet.synthesis import facing, gait_cycles
from cleansheet.synthesis.gait_cycles import Cycle

KINDS = ("side_step", "jog", "sprint", "walk", "back_pedal")

_SLOTS = dict(zip(KINDS, (gait_cycles.SIDE_STEP, *range(gait_cycles.JOG, gait_cycles.COUNT)), strict=True))
_UPRIGHT = 0.65  # m that his hips stay above
_SEAM = 0.12  # m between a joint's first and last places in a loop
_GROUNDED = 0.04  # m above its lowest within which a toe is on the ground
_SLOWEST = 0.5  # m/s
_RUNNING = 2.0  # m/s
_STRIDE_TIMES = (0.3, 1.6)  # s for two steps
_IRREGULAR = 0.09  # m, the RMS by which his hands and feet may miss the cycle
_RECURRING = 0.45  # share of a recording that must be whole steps
_ASKEW = math.radians(28.0)  # by which his hips and chest may point off the gait's own way
_TOE_OFF = 0.035  # s from a foot's lifting until it is furthest behind him


class Stepping(NamedTuple):
    kind: str
    askew: float
    """Radians by which he is turned from the way that this gait has him."""
    rotations: Floats
    phases: Floats
    """Those two are as for `gait_cycles.fit`. A side step is to his left."""


def recognise(study: Study, kind: str | None = None) -> Stepping | None:
    """The gait of a clip that is nothing but regular steps. One of a given `kind` may be at any angle."""
    clip, size = study.clip, study.build.size
    if len(clip) < 5 or study.bodies[:, h.HIPS, 5].min() < _UPRIGHT * size:
        return None
    joints = (study.bodies[..., 4:] - study.bodies[:, h.HIPS, None, 4:] * (1.0, 0.0, 1.0)) / size
    frames = np.arange(len(clip))
    loops = np.linalg.norm(joints[-1] - joints[0], axis=-1).max() < _SEAM
    if loops:
        frames = np.tile(frames[:-1], 3)
    travel = _travel(joints[frames], clip.fps)
    speed, way = math.hypot(*travel[::2]) * math.sqrt(size), math.atan2(*travel[::2])
    phases = _phases(joints[frames] @ vec.unit(tuple(travel)), clip.fps) if speed > _SLOWEST else None
    if phases is None or np.isfinite(phases).mean() < _RECURRING:
        return None
    frames, phases = frames[np.isfinite(phases)], phases[np.isfinite(phases)]
    if _irregularity(joints[frames][:, [*h.HAND, *h.TOE]], phases) > _IRREGULAR:
        return None
    fronts = quaternions.rotate(study.bodies[frames][:, [h.HIPS, h.CHEST], :4], vec.Z).mean(axis=0)
    angles = [facing.wrapped(way - math.atan2(x, z)) for x, _, z in fronts]
    found = kind or _kind(abs(angles[0]), speed)
    own_way = {"side_step": math.copysign(0.5 * math.pi, angles[0]), "back_pedal": math.pi}.get(found, 0.0)
    rotations = clip.rotations[frames]
    square = quaternions.from_rotvec((0.0, own_way - way, 0.0))
    rotations[:, h.HIPS] = quaternions.multiply(square, rotations[:, h.HIPS])
    askew = max(abs(facing.wrapped(angle - own_way)) for angle in angles)
    left, right = (joints[:, list(h.FOOT)] @ vec.unit(tuple(travel))).T
    if found == "side_step" and (own_way * (left - right)).min() < 0.0:
        askew = math.inf  # His feet cross: it is a run.
    stepping = Stepping(found, 0.0 if kind else askew, rotations, phases)
    return _mirrored(stepping) if own_way < 0.0 else stepping


def usable(stepping: Stepping) -> bool:
    return stepping.askew < _ASKEW


def cycles_of(steppings: tuple[Stepping, ...]) -> tuple[Cycle, ...]:
    """For `gait_cycles.lay_over`: the straightest of each kind."""
    cycles = [Cycle.new() for _ in range(gait_cycles.COUNT)]
    for one in sorted(steppings, key=lambda one: one.askew)[::-1]:
        cycles[_SLOTS[one.kind]] = gait_cycles.fit(one.rotations, one.phases)
        if one.kind == "side_step":
            cycles[gait_cycles.STEP_RIGHT] = gait_cycles.fit(*_mirrored(one)[2:])
    return tuple(cycles)


def _kind(angle: float, speed: float) -> str:
    if angle > 0.25 * math.pi:
        return "side_step" if angle < 0.75 * math.pi else "back_pedal"
    return "walk" if speed < _RUNNING else "jog" if speed < gait_cycles.SPRINTS_FROM[0] else "sprint"


def _mirrored(stepping: Stepping) -> Stepping:
    skeleton, rotations = h.without_fingers(h.standard_skeleton()), stepping.rotations
    other = mirror_standard(Clip.from_root(skeleton, np.zeros((len(rotations), 3)), rotations, fps=1.0))
    return stepping._replace(rotations=other.rotations, phases=stepping.phases + math.pi)


def _travel(joints: Floats, fps: float) -> Floats:
    """His velocity over the toe that he stands on, which holds for a clip in place too."""
    toes = joints[:, list(h.TOE)]
    heights = toes[..., 1] - toes[..., 1].min(axis=0)
    standing = (heights < _GROUNDED) & (heights <= heights[:, ::-1])
    return np.asarray(-np.median(np.gradient(toes, axis=0)[standing], axis=0) * (fps, 0.0, fps))


def _phases(ahead: Floats, fps: float) -> Floats | None:
    """From how far `ahead` of the hips each joint is: NaN outside the steps, and None without a stride."""
    lifts = []
    for side, toe in enumerate(h.TOE):
        behind = ahead[:, toe] < np.mean(np.percentile(ahead[:, toe], (10, 90)))
        for start, stop in contacts.runs(behind):
            frame = start + int(ahead[start:stop, toe].argmin())
            if 0 < frame < len(ahead) - 1:
                lifts.append((frame - _TOE_OFF * fps, side))
    lifts.sort()
    if len(lifts) < 3:
        return None
    frames, sides = np.transpose(lifts)
    strides = (frames[2:] - frames[:-2]) / fps
    if not np.diff(sides).all() or strides.min() < _STRIDE_TIMES[0] or strides.max() > _STRIDE_TIMES[1]:
        return None
    phases = math.pi * (np.arange(len(frames)) + 1.0 - sides[0])
    return np.asarray(np.interp(np.arange(len(ahead)), frames, phases, left=math.nan, right=math.nan))


def _irregularity(points: Floats, phases: Floats) -> float:
    """The RMS distance of the worst of `points` from a cycle in `phases`."""
    basis, flat = gait_cycles.basis(phases), points.reshape(len(points), -1)
    misses = (flat - basis @ np.linalg.lstsq(basis, flat)[0]).reshape(points.shape)
    return float(np.sqrt(np.square(misses).sum(axis=-1).mean(axis=0)).max())
