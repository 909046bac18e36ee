"""What the runtime knows of each save: its phases, how far it may be bent, and where that takes his hands."""

from collections.abc import Sequence

import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare import bounds
from cleansheet.keeper.prepare.moves import PhasedSave
from cleansheet.motion import humanoid as h
from cleansheet.runtime.asset import POCKET, SHOULDER, TRACK_SAMPLES, Move, Zone

_COMFORT = 0.86  # share of his full reach at which he likes to meet the ball
# The same in a built-in dive, a fit to real elbows; and in a user's, a fit to the saves of four clips.
_LONG_ARMS = (1.02, 0.95)
_SPARE = 0.015  # m that such arms still have in hand
_FILLING = 40.0  # The cost by which a built-in save must beat one of the user's.
_AWKWARD = (70.0, 15.0)  # The cost that is worth a step, for a built-in save and for one of the user's few.


def zones_of(saves: Sequence[PhasedSave], build: Build) -> list[Move]:
    """One for each save. Its `track` is left for `packing`."""
    mixed = any(save.from_clips for save in saves)
    return [
        Move.new(
            zone=_zone(save, build, save.handicap + _FILLING * (mixed and not save.from_clips)),
            side=save.side,
            direction=save.direction,
            ball=save.reference.ball,
            landing=save.landing,
            landed=save.centres[save.frame(save.landing)],
            key_times=bounds.key_times(save),
            steps=save.stride is not None,
            stride=save.stride or (0.0, max(save.take_off, 0.05)),
            stride_share=save.stride is not None,
            leaves=save.leaves,
            goes_down=save.goes_down,
            ends_down=save.ends_down,
        )
        for save in saves
    ]


def _zone(save: PhasedSave, build: Build, handicap: float) -> Zone:
    reach = 0.97 * build.arm + 1.1 * abs(build.pockets[0, 0])
    take_off, start = save.bodies[save.frame(save.take_off)], save.centres[save.frame(save.take_off)]
    liked = _LONG_ARMS[save.from_clips] if save.goes_down else _COMFORT
    pivot, tracks = start, _tracks(save, liked * reach)
    if not save.from_clips:  # It was baked to get both hands there. A user's may reach with only one.
        reach = max(reach, np.linalg.norm(tracks[SHOULDER:, -1] - tracks[POCKET, -1], axis=1).max() + _SPARE)
    if save.launched and save.stride:
        pivot = take_off[h.TOE[save.side], 4:]
    elif save.launched or save.lunges or np.isinf(save.leaves[0]):
        pivot = take_off[list(h.TOE), 4:].mean(axis=0)
    return Zone.new(
        take_off=max(save.take_off, 0.05),
        contact=save.contact,
        flight=save.landing - save.take_off,
        launched=save.launched,
        reach=reach,
        fastest=bounds.fastest_wind_up(save),
        hardest_landing=bounds.hardest_landing(save),
        landing_height=save.centres[save.frame(save.landing), 1],
        handicap=handicap,
        awkward=_AWKWARD[save.from_clips],
        pivot=pivot,
        start=start,
        velocity=save.launch_velocity(),
        bounds=bounds.edit_bounds(save, build),
        tracks=tracks,
    )


def _tracks(save: PhasedSave, furthest: float) -> Floats:
    frames = [save.frame(time) for time in np.linspace(0.0, save.contact, TRACK_SAMPLES)]
    chest, shoulders = save.bodies[frames, h.CHEST, :4], save.bodies[frames][:, list(h.ARM), 4:]
    middle = shoulders.mean(axis=1)
    out = quaternions.rotate(quaternions.inverse(chest[-1]), np.subtract(save.reference.ball, middle[-1]))
    out *= min(1.0, furthest / max(float(np.linalg.norm(out)), 1e-6))
    return np.stack(
        [save.centres[frames], middle + quaternions.rotate(chest, out), *shoulders.swapaxes(0, 1)]
    )
